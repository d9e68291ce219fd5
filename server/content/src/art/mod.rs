//! Finds the assets that a game's looks name. Nothing here stops a game: a fault is a warning, and
//! the client falls back on what it draws itself.

mod animation;
mod aseprite;
mod find;
mod sheet;
mod sprite;
mod style;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde_json::Value;

use self::find::Reach;
use crate::assets::Medium;
use crate::names::same;
use crate::problem::{MAX_PROBLEMS, Problem, choices, quoted};
use crate::reader::{Field, Table};
use crate::source::Source;
use crate::{Extra, Game};

const MAX_DECLARED: usize = 1024;
const MAX_PATH: usize = 1024;

/// What the built-in client can draw and play with no files. A test in `web/` holds it to these.
static BUILT_IN: LazyLock<BTreeMap<&str, Vec<&str>>> =
    LazyLock::new(|| serde_json::from_str(include_str!("names.json")).expect("lists of names"));

/// One entry of `[assets]`.
pub(crate) struct Declared<'a> {
    name: &'a str,
    path: &'a str,
    field: Field<'a>,
}

pub(crate) fn declared<'a>(top: &mut Table<'a>) -> Vec<Declared<'a>> {
    let about = "Names for images and sounds, for scripts and looks to use: NAME = \"PATH\".";
    let entries = top.get("assets", about).named(MAX_DECLARED).into_iter();
    let read = |(name, field): (_, Field<'a>)| {
        Some(Declared { name, path: field.line_of_text(MAX_PATH)?, field })
    };
    entries.filter_map(read).collect()
}

/// Call when the maps have been read, since a look may use their images.
pub(crate) fn gather(game: &mut Game, declared: &[Declared<'_>], source: &Source) {
    let (ids, faults) = Default::default();
    let mut gatherer = Gatherer { source, declared, ids, faults };
    for entry in declared {
        gatherer.declare(entry);
    }
    let mut look = |extra: &mut Extra, owner| gatherer.look(extra, owner);
    look(&mut game.extra, "game");
    game.modes.iter_mut().for_each(|mode| look(&mut mode.extra, "mode"));
    game.kinds.iter_mut().for_each(|extra| look(extra, "kind"));
    game.abilities.iter_mut().for_each(|extra| look(extra, "ability"));
    game.effects.iter_mut().for_each(|extra| look(extra, "effect"));
    game.terrains.iter_mut().for_each(|extra| look(extra, "terrain"));
    for map in &mut game.maps {
        look(&mut map.extra, "map");
        map.zones.iter_mut().for_each(|extra| look(extra, "zone"));
    }

    let warning = |(offset, message): (Option<usize>, _)| match offset {
        Some(offset) => source.problem(source.line_at(offset), message).headline(),
        None => Problem::in_file(&source.name, format!("in a map's zone, {message}")).headline(),
    };
    game.warnings.extend(gatherer.faults.into_iter().take(MAX_PROBLEMS).map(warning));
    game.assets = gatherer.ids;
}

struct Gatherer<'a> {
    source: &'a Source,
    declared: &'a [Declared<'a>],
    ids: BTreeMap<String, String>,
    /// Each with its place in the game file. A set, since classes repeat the hero's look.
    faults: BTreeSet<(Option<usize>, String)>,
}

impl Gatherer<'_> {
    fn declare(&mut self, &Declared { name, path, field }: &Declared<'_>) {
        let found = match Medium::of(split_region(path).0) {
            Some(medium @ (Medium::Image | Medium::Sound | Medium::Font)) => {
                self.file(medium, path)
            }
            _ => Err(format!("{} is not an image, a sound or a font", quoted(path))),
        };
        match found {
            Ok(id) => _ = self.ids.insert(name.into(), id),
            Err(fault) => field.warn(fault),
        }
    }

    /// `owner` is the sort of table that has it.
    fn look(&mut self, extra: &mut Extra, owner: &str) {
        let mut faults = Vec::new();
        for (key, value) in &extra.look {
            // `false` takes back what would be inherited.
            if *value == Value::Bool(false) {
                continue;
            }
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let mut note = |fault| faults.push((key.clone(), fault));
            let outcome = match (key.as_str(), owner) {
                ("figure", _) => built_in("figure", owner, &text),
                ("theme", "map") => built_in("theme", "theme", &text),
                ("icon", _) => self.name(Medium::Image, "icon", &text),
                ("music", _) => self.name(Medium::Sound, "music", &text),
                (key, _) if key == "sound" || key.starts_with("sound_") => {
                    self.name(Medium::Sound, "sound", &text)
                }
                ("style", "game") => self.code(Medium::Style, &text, &mut note),
                ("module", "game") => self.code(Medium::Module, &text, &mut note),
                ("sprite", "kind" | "ability" | "effect") => {
                    let path = self.path_of(&text).unwrap_or(&text);
                    let sprite = sprite::describe(self.source, path, &extra.look, &mut faults);
                    sprite.map(|id| extra.sprite = Some(id))
                }
                _ => Ok(()),
            };
            faults.extend(outcome.err().map(|fault| (key.clone(), fault)));
        }
        let placed = |(key, fault): (String, _)| (extra.offsets.get(&key).copied(), fault);
        self.faults.extend(faults.into_iter().map(placed));
    }

    fn path_of(&self, name: &str) -> Option<&str> {
        self.declared.iter().find(|entry| same(entry.name, name)).map(|entry| entry.path)
    }

    /// A name from `[assets]`, a path, or one of the built-in `list`.
    fn name(&mut self, medium: Medium, list: &str, text: &str) -> Result<(), String> {
        let id = match self.path_of(text) {
            Some(path) => self.file(medium, path)?,
            None if text.contains(['.', '/', '\\']) => self.file(medium, text)?,
            None => return built_in(list, list, text),
        };
        self.ids.insert(text.into(), id);
        Ok(())
    }

    /// Its id, and the part of an image that is meant.
    fn file(&self, medium: Medium, written: &str) -> Result<String, String> {
        let (path, Some(region)) = split_region(written) else {
            return self.source.asset(medium, written);
        };
        let image = self.source.image_within(Reach::Game, path)?;
        let numbers = region.split(',').map(|number| number.trim().parse::<u16>().map(u32::from));
        match numbers.collect::<Result<Vec<_>, _>>().as_deref() {
            Ok(&[x, y, w, h]) if w * h > 0 && x + w <= image.width && y + h <= image.height => {
                Ok(format!("{}#xywh={x},{y},{w},{h}", image.id))
            }
            _ => Err(format!(
                "{} is not the x, y, width and height of a part of {}, which is {} × {}",
                quoted(region),
                quoted(path),
                image.width,
                image.height
            )),
        }
    }

    /// Only its extension tells code for browsers from the game's secrets.
    fn code(
        &mut self,
        medium: Medium,
        path: &str,
        note: &mut impl FnMut(String),
    ) -> Result<(), String> {
        let id = match (medium, Medium::of(path) == Some(medium)) {
            (Medium::Style, true) => style::serve(self.source, path, note)?,
            (_, true) => self.source.asset(medium, path)?,
            (Medium::Style, false) => return Err(format!("{} is not a .css file", quoted(path))),
            (_, false) => return Err(format!("{} is not a .js file", quoted(path))),
        };
        self.ids.insert(path.into(), id);
        Ok(())
    }
}

/// A part of an image is written as a media fragment.
fn split_region(written: &str) -> (&str, Option<&str>) {
    written.rsplit_once("#xywh=").map_or((written, None), |(path, region)| (path, Some(region)))
}

/// Anything is allowed where there is no such `list`.
fn built_in(what: &str, list: &str, name: &str) -> Result<(), String> {
    match BUILT_IN.get(list).filter(|names| !names.contains(&name)) {
        Some(names) => {
            Err(format!("unknown {what} {} ({})", quoted(name), choices(names.iter().copied())))
        }
        None => Ok(()),
    }
}
