//! What a player does in one tick.

use serde::{Deserialize, Serialize};

use crate::{Angle, EntityId, Vec2};

/// One tick of a player's controls. Its `serde` form is for storing it, and is not the wire's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Input {
    /// The client's number for this input, which snapshots acknowledge.
    pub seq: u32,
    /// Where to walk. A length of [`TILE`](crate::TILE) is full speed, and more is cut to that.
    pub movement: Vec2,
    /// Where to face. Without it the hero faces the way it walks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aim: Option<Angle>,
    /// An ability to use, as an index into the game's abilities.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ability: Option<u16>,
    /// A point on the ground to aim at, which outranks `aim`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Vec2>,
    /// An entity to aim at, which outranks `at`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<EntityId>,
    /// A bit mask whose meaning is the game's.
    pub buttons: u32,
    /// The tick that was on the player's screen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seen: Option<u32>,
}

impl Input {
    /// An input that only walks.
    pub fn new(seq: u32, movement: Vec2) -> Self {
        Self { seq, movement, ..Self::default() }
    }
}
