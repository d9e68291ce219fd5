//! Who may squeeze past whom.
//!
//! Routes ignore bodies, so one that plugs a passage would be a perfect shield. A hunter gets past
//! those that have no target, and those that fight from farther off than it does. It fights an enemy
//! that is in its way, and queues behind any other hunter.

use pincer_protocol::TILE;

use super::Body;
use crate::rules::{Rules, TeamId};

/// What decides it, of one body.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Claim {
    team: TeamId,
    precedence: Precedence,
}

/// Zero with no target, and otherwise higher the closer it must get to fight.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Precedence(u8);

impl Precedence {
    /// Of one that has a target, and no wish to get near it.
    pub(crate) const ALOOF: Self = Self(1);

    /// Of one whose attack reaches so far. Ranges that are within two tiles count as alike.
    pub(crate) fn of_range(range: i32) -> Self {
        Self(u8::MAX - ((range - 1) / (2 * TILE)).clamp(0, 200) as u8)
    }
}

impl Claim {
    pub(crate) fn of(body: &Body) -> Self {
        Self { team: body.side.team, precedence: body.steering.precedence }
    }

    /// Whether its body may squeeze past the other's, unless that is its target.
    #[inline]
    pub(crate) fn passes(self, other: Self, rules: &Rules) -> bool {
        // One that may hurt it and may not be hurt would never make way.
        let is_untouchable = || {
            self.team != other.team
                && self.precedence != Precedence::default()
                && rules.is_hostile(other.team, self.team)
        };
        (self.precedence > other.precedence || is_untouchable())
            && !rules.is_hostile(self.team, other.team)
    }
}
