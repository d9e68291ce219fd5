//! The read-only view of the world that minds, the crowd and combat work from.

use pincer_nav::{Layer, Terrain, can_see};
use pincer_protocol::{Grid, Vec2};

use crate::bodies::Bodies;
use crate::body::Body;
use crate::rules::Rules;
use crate::spatial_index::SpatialIndex;
use crate::stage::Stage;

#[derive(Clone, Copy)]
pub(crate) struct WorldView<'a, B = &'a Bodies> {
    pub(crate) tick: u32,
    pub(crate) stage: &'a Stage,
    pub(crate) terrain: &'a Terrain,
    pub(crate) bodies: B,
    pub(crate) spatial: &'a SpatialIndex,
}

/// A view with no bodies, for passes that read them and change them by turns.
pub(crate) type TickContext<'a> = WorldView<'a, ()>;

impl<'a> TickContext<'a> {
    pub(crate) fn with(self, bodies: &'a Bodies) -> WorldView<'a> {
        let Self { tick, stage, terrain, spatial, .. } = self;
        WorldView { tick, stage, terrain, bodies, spatial }
    }
}

impl<'a> WorldView<'a> {
    pub(crate) fn rules(&self) -> &'a Rules {
        self.stage.rules()
    }

    pub(crate) fn walls(&self) -> &'a Grid {
        self.terrain.walls()
    }

    /// The map as a body of this size finds it.
    pub(crate) fn layer(&self, body: &Body) -> &'a Layer {
        self.terrain.layer(body.profile.size)
    }

    /// Visits each living body whose edge is within `distance` of `at`, once, and some others. It
    /// holds at any point of a tick, whatever has come, gone or moved since the index was built.
    #[inline]
    pub(crate) fn for_each_near(&self, at: Vec2, distance: i32, mut visit: impl FnMut(&'a Body)) {
        let bodies = self.bodies;
        self.spatial.near(at, distance + self.spatial.staleness(), |proxy| {
            if let Some(body) = bodies.in_slot(proxy.slot).filter(|body| !body.is_unindexed) {
                visit(body);
            }
        });
        if bodies.has_unindexed() {
            bodies.unindexed_around(at, distance + self.stage.largest_body).for_each(visit);
        }
    }

    pub(crate) fn can_see(&self, from: Vec2, to: Vec2) -> bool {
        can_see(self.walls(), from, to)
    }

    /// The tick that is so many milliseconds from now.
    pub(crate) fn after(&self, milliseconds: u32) -> u32 {
        self.tick + self.rules().ticks(milliseconds)
    }

    /// The next tick of a beat with this period. Bodies are spread over the beat by id, so that
    /// their work is spread over the ticks.
    pub(crate) fn next_beat(&self, body: &Body, milliseconds: u32) -> u32 {
        let period = self.rules().ticks(milliseconds);
        self.tick + period - self.tick.wrapping_add(body.handle.id.0) % period
    }
}
