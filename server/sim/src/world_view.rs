//! The read-only view of the world that minds, the crowd and combat work from.

use pincer_nav::{Layer, NavMap, can_see};
use pincer_protocol::{Grid, Ground, TILE, Vec2};

use crate::bodies::Bodies;
use crate::body::Body;
use crate::rules::Rules;
use crate::sightings::{Observer, Sightings, holds};
use crate::spatial_index::SpatialIndex;
use crate::stage::Stage;

/// How far one can see into cover, or through the cover that one stands in.
const COVER_DEPTH: i32 = 2 * TILE;

#[derive(Clone, Copy)]
pub(crate) struct WorldView<'a, B = &'a Bodies> {
    pub(crate) tick: u32,
    pub(crate) stage: &'a Stage,
    pub(crate) map: &'a NavMap,
    pub(crate) bodies: B,
    pub(crate) spatial: &'a SpatialIndex,
    /// Whether so many monsters are awake that passes are cut into parts for the [pool](crate::pool).
    /// It depends on the world alone, and so the result does not depend on the threads.
    pub(crate) is_large: bool,
}

/// A view with no bodies, for passes that read them and change them by turns.
pub(crate) type TickContext<'a> = WorldView<'a, ()>;

impl<'a> TickContext<'a> {
    pub(crate) fn with(self, bodies: &'a Bodies) -> WorldView<'a> {
        let Self { tick, stage, map, spatial, is_large, .. } = self;
        WorldView { tick, stage, map, bodies, spatial, is_large }
    }
}

impl<B> WorldView<'_, B> {
    /// The length of a pass's parts: `length` in a large world, and otherwise all of it.
    pub(crate) fn part(&self, length: usize) -> usize {
        if self.is_large { length } else { usize::MAX }
    }
}

impl<'a> WorldView<'a> {
    pub(crate) fn rules(&self) -> &'a Rules {
        self.stage.rules()
    }

    pub(crate) fn ground(&self) -> &'a Ground {
        self.map.ground()
    }

    /// What stops this body's walk.
    #[inline]
    pub(crate) fn walls_for(&self, body: &Body) -> &'a Grid {
        self.map.walls(body.layer)
    }

    /// What stops a line of sight.
    #[inline]
    pub(crate) fn sight(&self) -> &'a Grid {
        self.map.plane(self.stage.sight)
    }

    /// What stops a bolt.
    #[inline]
    pub(crate) fn shots(&self) -> &'a Grid {
        self.map.plane(self.stage.shots)
    }

    /// What stops a blow: ground that stops both bodies and bolts.
    #[inline]
    pub(crate) fn solid(&self) -> &'a Grid {
        self.map.plane(self.stage.solid)
    }

    /// The map as this body finds it.
    #[inline]
    pub(crate) fn layer(&self, body: &Body) -> &'a Layer {
        self.map.layer(body.layer)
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

    /// Terrain that blocks sight is cover: one who stands in it sees out, and is seen from close by.
    #[inline]
    pub(crate) fn can_see(&self, from: Vec2, to: Vec2) -> bool {
        can_see(self.sight(), from, to) || self.sees_through_cover(from, to)
    }

    fn sees_through_cover(&self, from: Vec2, to: Vec2) -> bool {
        let sight = self.sight();
        if self.stage.sight == self.stage.solid || !(sight.is_wall_at(from) || sight.is_wall_at(to))
        {
            return false;
        }
        let out = from + (to - from).at_most(COVER_DEPTH);
        self.can_hit(from, out) && (out == to || can_see(sight, out, to))
    }

    /// Whether nothing between two points would stop a blow or a hand.
    #[inline]
    pub(crate) fn can_hit(&self, from: Vec2, to: Vec2) -> bool {
        can_see(self.solid(), from, to)
    }

    /// Whether `user` knows where `target` is, so that aiming at it gives nothing away.
    #[inline]
    pub(crate) fn can_aim_at(&self, user: &Body, target: &Body) -> bool {
        let (rules, id) = (self.rules(), target.handle.id);
        let is_out_of_fog = |sightings: &Sightings| {
            let observer = Observer::of(user, rules);
            !sightings.leaders.must_see(observer, (id, Some(target.side.team)), rules)
                || sightings.seen.get(&observer).is_some_and(|seen| holds(seen, id, target.at))
                || user.at.is_within(target.at, rules.view) && self.can_see(user.at, target.at)
        };
        !self.bodies.is_hidden_from(target, user)
            && self.bodies.sightings.as_ref().filter(|_| user.is_hero()).is_none_or(is_out_of_fog)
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
