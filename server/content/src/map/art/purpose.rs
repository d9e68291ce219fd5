//! What a layer's or an object's names say of whether it is drawn, and of what it covers.

use crate::map::marker::{Marker, Properties, is_false, is_true, property};
use crate::map::role::{Role, is_spawn};
use crate::map::rule::Rule;
use crate::map::vocabulary::{has_word, is_only_collision};

const ABOVE: &str = "above over overhead foreground roof rooftop canopy ceiling treetop";
const FLAT: &str = "ground floor below under background decal rug carpet shadow";

/// Where something is drawn among the bodies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::map) enum Height {
    Flat,
    /// It hides those whose feet are behind its own.
    Standing,
    Above,
}

impl Height {
    /// What a layer or a group says, if anything.
    pub(in crate::map) fn stated(names: [&str; 2], properties: &Properties) -> Option<Self> {
        let has = |list| names.iter().any(|name| has_word(name, list));
        match flag(properties, "above") {
            Some(true) => Some(Self::Above),
            Some(false) => Some(Self::Flat),
            // `above ground` is only the next layer up, and may well hold trees.
            None if has(ABOVE) && has(FLAT) => Some(Self::Standing),
            None if has(ABOVE) => Some(Self::Above),
            None => has(FLAT).then_some(Self::Flat),
        }
    }
}

/// What the property `draw` says, which overrides every convention.
pub(in crate::map) fn is_drawn(properties: &Properties) -> Option<bool> {
    flag(properties, "draw")
}

/// A property that holds anything but a boolean is meant for something else.
fn flag(properties: &Properties, name: &str) -> Option<bool> {
    property(properties, name).filter(|value| is_true(value) || is_false(value)).map(is_true)
}

/// Whether a layer's tiles only mark something for the server.
pub(in crate::map) fn is_markup(name: &str) -> bool {
    is_only_collision(name) || is_spawn(name)
}

/// What an object that shows a tile is to a player.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::map) enum Purpose {
    Scenery,
    /// The picture of a door while it is shut.
    Door,
    /// It marks where something starts or happens, which players must not learn from the map.
    Secret,
}

impl Purpose {
    /// Nothing is put to use that is on a layer of walls.
    pub(in crate::map) fn of(marker: &Marker, rule: Rule<'_>, is_on_walls: bool) -> Self {
        let is_in_play = !is_on_walls && rule.is_in_play(marker);
        let is_loose = !is_on_walls && marker.is_loose() || marker.labels().any(is_spawn);
        let role = marker.role().filter(|_| is_in_play && !rule.names_a_kind(marker));
        match (is_drawn(&marker.properties), role) {
            (Some(false), _) => Self::Secret,
            (_, Some(Role::Door)) => Self::Door,
            (Some(true), _) | (_, Some(Role::Portal)) => Self::Scenery,
            _ if is_in_play || is_loose => Self::Secret,
            _ => Self::Scenery,
        }
    }
}
