//! How a pack's target has lately been moving.

use pincer_protocol::{TILE, Vec2};

use crate::body::Body;
use crate::world_view::WorldView;

/// A target is on the move once it has gone so far, and has left its haunt at the second distance.
const STROLL: i32 = 2 * TILE;
pub(super) const HAUNT: i32 = 8 * TILE;
/// How long either is remembered.
pub(super) const SETTLE_MS: u32 = 8000;
/// How long one that is moving when the hunt begins has to show that it is going somewhere.
const GRACE_MS: u32 = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Conduct {
    Standing,
    /// It moves about in one place, such as a room.
    Milling,
    Running,
}

pub(super) struct Quarry {
    stroll: Tether,
    haunt: Tether,
    pub(super) last_review: u32,
}

/// Notes when a body last went some distance.
struct Tether {
    anchor: Vec2,
    slipped_until: u32,
}

impl Quarry {
    pub(super) fn new(world: &WorldView, target: &Body) -> Self {
        let tether = |slipped_until| Tether { anchor: target.at, slipped_until };
        let grace = if target.drift == Vec2::ZERO { 0 } else { world.after(GRACE_MS) };
        Self { stroll: tether(grace), haunt: tether(0), last_review: world.tick }
    }

    pub(super) fn review(&mut self, world: &WorldView, target: &Body) -> Conduct {
        self.last_review = world.tick;
        let is_moving = self.stroll.has_slipped(world, target, STROLL);
        match self.haunt.has_slipped(world, target, HAUNT) {
            true => Conduct::Running,
            false if is_moving => Conduct::Milling,
            false => Conduct::Standing,
        }
    }
}

impl Tether {
    fn has_slipped(&mut self, world: &WorldView, target: &Body, length: i32) -> bool {
        if !target.at.is_within(self.anchor, length) {
            *self = Self { anchor: target.at, slipped_until: world.after(SETTLE_MS) };
        }
        world.tick < self.slipped_until
    }
}
