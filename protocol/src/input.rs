//! What a player does in one tick.

use crate::{Angle, EntityId, Vec2};

/// One tick of a player's controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Input {
    /// The client's number for this input, which snapshots acknowledge.
    pub seq: u32,
    /// Where to walk. A length of [`TILE`](crate::TILE) is full speed, and more is cut to that.
    pub movement: Vec2,
    /// Where to face. Without it the hero faces the way it walks.
    pub aim: Option<Angle>,
    /// An ability to use, as an index into the game's abilities.
    pub ability: Option<u16>,
    /// A point on the ground to aim at, which outranks `aim`.
    pub at: Option<Vec2>,
    /// An entity to aim at, which outranks `at`.
    pub target: Option<EntityId>,
    /// A bit mask whose meaning is the game's.
    pub buttons: u32,
    /// The tick that was on the player's screen.
    pub seen: Option<u32>,
}

impl Input {
    /// An input that only walks.
    pub fn new(seq: u32, movement: Vec2) -> Self {
        Self { seq, movement, ..Self::default() }
    }
}
