//! The state that snapshots carry as JSON objects. Each replaces the one before it whole.

use serde::{Deserialize, Serialize};

use crate::message::Ability;

/// Values that a game's script has set, by name.
pub type Fields = serde_json::Map<String, serde_json::Value>;

/// How one entity differs from its kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
#[non_exhaustive]
pub struct Details {
    /// The name of a monster or an item. A hero's is its player's, and is not here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The name of its team.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    /// Its full health.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_health: Option<u32>,
    /// The fields that all who see it are sent.
    #[serde(skip_serializing_if = "Fields::is_empty")]
    #[cfg_attr(test, ts(optional, type = "Fields"))]
    pub fields: Fields,
}

/// What everyone in a room is told of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct RoomDetails {
    /// The room's fields.
    #[serde(skip_serializing_if = "Fields::is_empty")]
    #[cfg_attr(test, ts(optional, type = "Fields"))]
    pub fields: Fields,
    /// Whether the world stands still. Inputs are then acked, and move nothing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<_>"))]
    pub paused: bool,
}

/// What only a hero's own player is told of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
#[non_exhaustive]
pub struct OwnDetails {
    /// The fields that only the owner is sent.
    #[serde(skip_serializing_if = "Fields::is_empty")]
    #[cfg_attr(test, ts(optional, type = "Fields"))]
    pub fields: Fields,
    /// All of the hero's abilities with their numbers, if they are no longer its kind's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub abilities: Option<Vec<Ability>>,
    /// The names of the terrains that the hero crosses, if they are no longer its kind's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crosses: Option<Vec<String>>,
}
