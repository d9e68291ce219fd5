//! Keeps what looks like collision or terrain and was not used, with the lines that would use it.

use std::collections::BTreeSet;

use serde_json::Value;

use super::marker::is_false;
use super::options::Options;
use super::palette::terrain_words;
use super::report::Unused;
use super::rule::{Clue, Sort, Subject};
use super::vocabulary::{Collision, Stops, has_word, is_in, words};
use crate::names::{MAX_NAME, same};
use crate::problem::quoted;

/// Findings of one map.
const MAX_UNUSED: usize = 32;
const WALLS: &str = "collidable colliding impassable unwalkable unpassable fence cliff bound \
    boundary boundaries border iswall issolid isblocked isobstacle iscollider iscollidable";
/// Properties that mark a wall by being false.
const PASSABLE: [&str; 5] = ["walkable", "passable", "iswalkable", "canwalk", "traversable"];
/// Names of pictures that lie over or beside the thing itself.
const ART: &str = "shadow decor decoration deco detail top overlay background bg";
/// The words for kinds of ground, each with the key that it usually has.
const TERRAINS: [(&str, &str); 5] = [
    ("water river lake sea ocean pond lava pit hole chasm abyss iswater", r#"blocks = ["walk"]"#),
    ("mud swamp marsh bog quicksand shallows slow", "speed = 0.5"),
    ("bush bushes tallgrass smoke", r#"blocks = ["sight"]"#),
    ("bullet projectile shot", r#"blocks = ["shots"]"#),
    ("sight vision", r#"blocks = ["sight"]"#),
];

enum Use {
    Wall(Clue),
    /// The lines of a terrain's table.
    Terrain(Vec<String>),
}

pub(super) struct Survey<'a> {
    options: &'a Options<'a>,
    /// What marked walls. A key for walls replaces the conventions, so it must name these as well.
    used: BTreeSet<Clue>,
    found: Vec<(String, usize, Use)>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(options: &'a Options<'a>) -> Self {
        let layers = options.wall_layers.iter().map(|&it| Clue::Layer(it.into()));
        let properties = options.wall_properties.iter().map(|&it| Clue::Property(it.into()));
        Self { options, used: layers.chain(properties).collect(), found: Vec::new() }
    }

    pub(super) fn note_wall(&mut self, clue: &Clue) {
        let is_known = |known: &Clue| match (known, clue) {
            (Clue::Layer(known), Clue::Layer(new)) => same(known, new),
            _ => known == clue,
        };
        if self.used.len() < 8 * MAX_UNUSED && !self.used.iter().any(is_known) {
            self.used.insert(clue.clone());
        }
    }

    /// Looks at something that became neither wall nor terrain.
    pub(super) fn pass_over(&mut self, subject: Subject<'_>, line: usize) {
        let what = |clue: &Clue| describe(subject, clue);
        for (name, clue) in subject.names().chain(subject.traits()) {
            let what = what(&clue);
            if let Some(lines) = self.terrain(name) {
                self.add(what, line, Use::Terrain(lines));
            } else if looks_solid(name) {
                self.add(what, line, Use::Wall(clue));
            }
        }
        for (key, value) in subject.properties {
            if PASSABLE.contains(&words(key).concat().as_str()) && (is_false(value) || value == "0")
            {
                let clue = Clue::Property(format!("{key}={value}"));
                self.add(what(&clue), line, Use::Wall(clue));
            }
        }
    }

    /// Looks at a wall, which stops arrows and bats too, though it may be a river.
    pub(super) fn pass_over_wall(&mut self, subject: Subject<'_>, line: usize) {
        let asked_for = &self.options.wall_layers;
        let is_asked_for = |name| asked_for.iter().any(|it| same(it, name));
        for (name, clue) in subject.names().chain(subject.traits()).filter(|it| !is_asked_for(it.0))
        {
            if let Some(lines) = self.terrain(name) {
                let what = format!("{} (now plain wall)", describe(subject, &clue));
                self.add(what, line, Use::Terrain(lines));
            }
        }
    }

    /// Notes that tiles have collision shapes, which the game's keys leave out.
    pub(super) fn pass_over_shapes(&mut self, line: usize) {
        if self.options.wall_shapes.is_none() {
            self.add("tile shapes".into(), line, Use::Wall(Clue::Shapes));
        }
    }

    /// Looks at an IntGrid value that was left as floor.
    pub(super) fn pass_over_value(&mut self, layer: &str, value: u32, name: &str, line: usize) {
        let named = if name.is_empty() { String::new() } else { format!(" ({})", quoted(name)) };
        let what = format!("value {value}{named} of IntGrid layer {}", quoted(layer));
        let solid = || {
            let table = [
                format!("[terrain.{}]", key(&format!("{}_{value}", words(layer).join("_")))),
                format!("layers = [{}]", Value::from(layer)),
                format!("values = [{value}]"),
                r#"blocks = ["walk", "sight", "shots"]"#.into(),
            ];
            (looks_solid(name) || name.is_empty() && looks_solid(layer)).then(|| table.into())
        };
        if let Some(lines) = self.terrain(name).or_else(|| self.terrain(layer)).or_else(solid) {
            self.add(what, line, Use::Terrain(lines));
        }
    }

    pub(super) fn finish(self) -> Vec<Unused> {
        let unused = |(what, line, how)| {
            let lines = match how {
                Use::Wall(clue) => {
                    wall_keys(self.used.iter().filter(|it| **it != clue).chain([&clue]))
                }
                Use::Terrain(lines) => lines,
            };
            Unused { what, line, lines }
        };
        // A layer that was passed over may have been taken in the end, as a last resort.
        let is_used =
            |how: &Use| matches!(how, Use::Wall(it @ Clue::Layer(_)) if self.used.contains(it));
        self.found.into_iter().filter(|(_, _, how)| !is_used(how)).map(unused).collect()
    }

    fn add(&mut self, what: String, line: usize, how: Use) {
        if self.found.len() < MAX_UNUSED && self.found.iter().all(|(other, ..)| *other != what) {
            self.found.push((what, line, how));
        }
    }

    /// The table of a terrain that would take this name, if it looks like that of one.
    fn terrain(&self, name: &str) -> Option<Vec<String>> {
        let words = terrain_words(name);
        let is_ground = |list| words.iter().chain([&words.concat()]).any(|it| is_in(it, list));
        let (rank, (_, line)) = TERRAINS.iter().enumerate().find(|(_, it)| is_ground(it.0))?;
        // Shots and sight are terrain only as the objects of a word for collision.
        let is_meant = rank < 3 || Collision::named(name).is_some();
        let name = words.join("_");
        let is_new = self.options.setting.palette.paints().all(|(_, it)| !same(&it.name, &name));
        (is_meant && is_new && name.len() <= MAX_NAME && !has_word(&name, ART))
            .then(|| vec![format!("[terrain.{}]", key(&name)), (*line).into()])
    }
}

fn describe(subject: Subject<'_>, clue: &Clue) -> String {
    let owner = match subject.sort {
        Sort::TileLayer => "tile layer",
        Sort::ObjectLayer => "object layer",
        Sort::Tile => "tiles",
        Sort::Shape => "objects",
    };
    match clue {
        Clue::Layer(name) if name == subject.name => format!("{owner} {}", quoted(name)),
        Clue::Layer(class) => format!("{owner}s of the class {}", quoted(class)),
        Clue::Property(key) if subject.is_layer() => format!("{owner}s with {}", quoted(key)),
        Clue::Property(key) => format!("{owner} with {}", quoted(key)),
        Clue::Shapes => "tile shapes".into(),
    }
}

/// Whether a name is that of water, mud or the like.
pub(super) fn looks_like_terrain(name: &str) -> bool {
    TERRAINS[..3].iter().any(|(list, _)| has_word(name, list))
}

pub(super) fn is_art(name: &str) -> bool {
    has_word(name, ART) && !Collision::named(name).is_some_and(|it| it.is_stated)
}

fn looks_solid(name: &str) -> bool {
    let is_named = Collision::named(name).is_some_and(|it| it.stops != Stops::Nobody);
    (is_named || has_word(name, WALLS))
        && !is_art(name)
        && !has_word(name, "camera light no non not")
}

fn wall_keys<'a>(clues: impl Iterator<Item = &'a Clue>) -> Vec<String> {
    let (mut layers, mut properties, mut shapes) = (Vec::new(), Vec::new(), None);
    for clue in clues {
        match clue {
            Clue::Layer(name) => layers.push(Value::from(name.as_str()).to_string()),
            Clue::Property(name) => properties.push(Value::from(name.as_str()).to_string()),
            Clue::Shapes => shapes = Some("wall_shapes = true".into()),
        }
    }
    let lists = [("wall_layer", layers), ("wall_property", properties)].into_iter();
    let lists = lists.filter(|(_, names)| !names.is_empty());
    lists.map(|(key, names)| format!("{key} = [{}]", names.join(", "))).chain(shapes).collect()
}

/// A name as a key of TOML.
fn key(name: &str) -> String {
    if name.is_ascii() { name.into() } else { Value::from(name).to_string() }
}
