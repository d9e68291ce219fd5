//! Which values of an IntGrid layer are wall, and which are terrain.

use std::collections::BTreeMap;

use pincer_protocol::Surface;

use super::definitions::Definitions;
use crate::map::marker::Properties;
use crate::map::palette::Sources;
use crate::map::rule::{Rule, Sort, Subject};
use crate::map::survey::{is_art, looks_like_terrain};
use crate::map::vocabulary::{Collision, Stops, has_word, is_alike};
use crate::names::same;

const WALL_WORDS: &str = "wall collision collider solid obstacle blocked";
const FLOOR_WORDS: &str = "floor ground walkable grass path road";

pub(super) struct Values<'a> {
    pub(super) layer: String,
    names: Option<&'a BTreeMap<u32, [String; 2]>>,
    rule: Rule<'a>,
    /// Whether the layer itself is named as walls, or is taken for them.
    pub(super) is_for_walls: bool,
    /// Whether any of its values is named as wall.
    names_a_wall: bool,
}

impl<'a> Values<'a> {
    pub(super) fn new(layer: String, known: &'a Definitions, rule: Rule<'a>) -> Self {
        let wanted = &rule.0.wall_layers;
        let is_listed = wanted.iter().any(|it| same(it.trim(), &layer));
        let names = known.values.get(&layer);
        let stops_all = Collision::named(&layer).is_none_or(|it| it.stops == Stops::Everyone);
        let may_have_walls = is_listed || wanted.is_empty() && stops_all && !is_art(&layer);
        let mut all = names.into_iter().flatten().flat_map(|(_, names)| names);
        Self {
            is_for_walls: is_listed || may_have_walls && is_wall(&layer),
            names_a_wall: may_have_walls && all.any(|name| is_wall(name)),
            layer,
            names,
            rule,
        }
    }

    pub(super) fn name(&self, value: u32) -> &'a str {
        self.names(value)[0]
    }

    pub(super) fn has_walls(&self) -> bool {
        let known = self.names.into_iter().flat_map(BTreeMap::keys);
        let mut values = known.chain(&self.rule.0.wall_values).chain(&[1]);
        values.any(|&value| self.surface(value) == Some(Surface::WALL))
    }

    /// Whether value 1 may be taken for walls, though nothing says that it is.
    pub(super) fn may_be_guessed(&self) -> bool {
        let says_otherwise = |name: &str| {
            has_word(name, FLOOR_WORDS)
                || looks_like_terrain(name)
                || Collision::named(name).is_some()
        };
        let name = Some(self.name(1)).filter(|name| !name.is_empty()).unwrap_or(&self.layer);
        !self.rule.0.wall_values.is_empty() || self.surface(1).is_none() && !says_otherwise(name)
    }

    /// `None` if nothing says what it is.
    pub(super) fn surface(&self, value: u32) -> Option<Surface> {
        let (rule, names) = (self.rule, self.names(value));
        let listed = &rule.0.wall_values;
        if (self.is_for_walls || self.names_a_wall) && listed.contains(&value) {
            return Some(Surface::WALL);
        }
        let is_source = |sources: &Sources| {
            let is_named = |it: &String| {
                *it == value.to_string()
                    || names.iter().any(|name| !name.is_empty() && is_alike(it, name))
            };
            let is_on_layer =
                sources.layers.is_empty() || sources.layers.iter().any(|it| same(it, &self.layer));
            (is_on_layer && sources.values.iter().any(is_named)).then_some(())
        };
        let exception = |name: &str| rule.exception(Collision::named(name)?.stops);
        let by_name = || {
            let is_wall = self.names_a_wall && listed.is_empty() && names.into_iter().any(is_wall);
            is_wall.then_some(Surface::WALL)
        };
        let by_layer = || {
            let (name, properties) = (&self.layer, &Properties::new());
            let subject = Subject { sort: Sort::TileLayer, name, class: "", properties };
            let is_listed = self.is_for_walls && !rule.0.wall_layers.is_empty();
            rule.terrain(subject).map(|it| it.surface).or(exception(name)).filter(|_| !is_listed)
        };
        let is_floor = self.names_a_wall && has_word(names[0], FLOOR_WORDS);
        let is_first = value == 1 && self.is_for_walls && listed.is_empty() && !is_floor;
        (rule.palette().listed(is_source).map(|(surface, ())| surface))
            .or_else(|| names.into_iter().find_map(|name| rule.palette().named(name)))
            .or_else(|| names.into_iter().find_map(exception))
            .or_else(by_name)
            .or_else(by_layer)
            .or(is_first.then_some(Surface::WALL))
    }

    fn names(&self, value: u32) -> [&'a str; 2] {
        let names = self.names.and_then(|names| names.get(&value));
        names.map_or([""; 2], |names| names.each_ref().map(String::as_str))
    }
}

fn is_wall(name: &str) -> bool {
    let stops_all = Collision::named(name).is_some_and(|it| it.stops == Stops::Everyone);
    stops_all && has_word(name, WALL_WORDS) && !is_art(name)
}
