//! The answer to a join. Distances are tiles and times are seconds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Terrain;
use super::{Ability, Effect, Map};
use crate::EntityId;
use crate::movement::HeroGait;

/// A game file's `look`: strings, numbers and booleans that only clients read.
pub type Appearance = serde_json::Map<String, serde_json::Value>;

/// All that a client needs to know before its first snapshot. It may come again at any time, and
/// the client then starts afresh.
// The fields that vary by player are first, so that the server can share the text of the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Welcome {
    /// The client's hero, unless it is a spectator.
    #[cfg_attr(test, ts(optional = false))]
    pub hero: Option<EntityId>,
    /// The room's code.
    pub room: String,
    /// Whether only those who have the code can join it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<_>"))]
    pub private: bool,
    /// The room's tick now.
    pub tick: u32,
    /// The player's id, which lasts as long as its token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<String>,
    /// Says who the player is next time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// Takes the same hero back after a lost connection.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resume: Option<String>,
    /// How long the hero is held after a lost connection.
    #[serde(default)]
    pub grace: f64,
    /// The map that the hero or the view is on.
    pub map: Map,
    /// The game's name.
    #[serde(default)]
    pub game: String,
    /// The room's mode.
    #[serde(default)]
    pub mode: String,
    /// The names of that mode's maps.
    #[serde(default)]
    pub maps: Vec<String>,
    /// Ticks a second.
    pub tick_rate: u32,
    /// The client is sent at least everything this far from its hero each way.
    pub view: f64,
    /// How far back an input's `seen` is believed.
    #[serde(default)]
    pub rewind: f64,
    /// How far `interact` works, from the hero's edge to the target's.
    #[serde(default)]
    pub reach: f64,
    /// Every kind of entity. The first is the plain hero.
    pub kinds: Vec<Kind>,
    /// Every ability.
    pub abilities: Vec<Ability>,
    /// Every named effect.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(optional, as = "Option<_>"))]
    pub effects: Vec<Effect>,
    /// Every team.
    pub teams: Vec<Team>,
    /// Every terrain. The first is surface 2, after floor and wall.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(optional, as = "Option<_>"))]
    pub terrains: Vec<Terrain>,
    /// Whether the operator allows the `inspect` message.
    #[serde(default)]
    pub inspect: bool,
    /// Whether the client is sent only the enemies and items that its team sees.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<_>"))]
    pub fog: bool,
    /// How to show the game, as the game file says.
    #[serde(default, skip_serializing_if = "Appearance::is_empty")]
    #[cfg_attr(test, ts(optional, type = "Appearance"))]
    pub look: Appearance,
    /// The ids of assets, by their names in the game file and by their paths as looks write them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(test, ts(optional, type = "Record<string, string>"))]
    pub assets: BTreeMap<String, String>,
    /// What is probably not meant in the game's files, if the server is watching them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(optional, as = "Option<_>"))]
    pub warnings: Vec<String>,
}

/// What the entities of one kind have in common.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Kind {
    /// `hero`, `item`, or a monster's name.
    pub name: String,
    /// For a hero, its class, unless it is the plain hero.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    /// For an item, which it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    /// For an item, how it is picked up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pickup: Option<Pickup>,
    /// The name of its team.
    pub team: String,
    /// The size of its round body.
    pub radius: f64,
    /// How far it walks in a second.
    pub speed: f64,
    /// Its full health.
    pub health: u32,
    /// Its full mana, if it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mana: Option<u32>,
    /// The mana that comes back in a second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mana_regen: Option<f64>,
    /// The names of its abilities.
    pub abilities: Vec<String>,
    /// The names of the terrains that neither block nor slow it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(optional, as = "Option<_>"))]
    pub crosses: Vec<String>,
    /// How its body moves.
    pub gait: Gait,
    /// On tiles, whether it has eight directions rather than four.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagonals: Option<bool>,
    /// For a hero, how long it stays down. Without it, a hero stays down for good.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub respawn: Option<f64>,
    /// How to draw it, as the game file says.
    #[serde(default, skip_serializing_if = "Appearance::is_empty")]
    #[cfg_attr(test, ts(optional, type = "Appearance"))]
    pub look: Appearance,
    /// The id of the asset that describes its look's `sprite`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub sprite: Option<String>,
}

impl Kind {
    /// The `name` of the plain hero and of every class.
    pub const HERO: &str = "hero";
    /// The `name` of every item.
    pub const ITEM: &str = "item";

    /// The gait to give [`walk`](crate::movement::walk), if a hero can have this kind's.
    pub fn hero_gait(&self) -> Option<HeroGait> {
        match self.gait {
            Gait::Free => Some(HeroGait::Free),
            Gait::FourWay => Some(HeroGait::FourWay),
            Gait::Tile if self.diagonals == Some(false) => Some(HeroGait::TileFourWay),
            Gait::Tile => Some(HeroGait::Tile),
            Gait::Hop | Gait::Unknown => None,
        }
    }
}

/// How a hero takes an item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Pickup {
    /// By walking over it.
    #[default]
    Touch,
    /// By an `interact` message.
    Interact,
    /// A way from a later release.
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
    Unknown,
}

/// How a body moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Gait {
    /// In any direction.
    #[default]
    Free,
    /// Along one axis at a time.
    FourWay,
    /// From tile centre to tile centre.
    Tile,
    /// In jumps.
    Hop,
    /// A gait from a later release.
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
    Unknown,
}

/// A side in the fight.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Team {
    /// Its name.
    pub name: String,
    /// The names of the teams that it can hurt.
    pub hostile: Vec<String>,
}

impl Team {
    /// From a name, and those of the teams that it can hurt.
    pub fn new(name: impl Into<String>, hostile: Vec<String>) -> Self {
        Self { name: name.into(), hostile }
    }
}
