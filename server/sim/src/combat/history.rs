//! Where bodies lately were, so that a hero's blow can be judged against what its player saw.

use std::collections::VecDeque;
use std::num::NonZeroI32;
use std::sync::OnceLock;

use pincer_protocol::{TILE, Vec2};

use super::shape::Pose;
use crate::bodies::Bodies;
use crate::body::Body;
use crate::buckets::{Buckets, Marker};
use crate::scene::Scene;

/// The last few ticks, the oldest first and with none missing.
#[derive(Default)]
pub(crate) struct History(VecDeque<Moment>);

/// The end of one tick.
struct Moment {
    tick: u32,
    /// By slot, the living that were awake. Sleepers stand still, far from any hero.
    sightings: Vec<Option<Sighting>>,
    /// Sorted by the first blow that needs it.
    buckets: OnceLock<Buckets>,
}

#[derive(Clone, Copy)]
struct Sighting {
    at: Vec2,
    /// Never zero, so that an absent sighting takes no more room.
    radius: NonZeroI32,
}

impl History {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// Keeps the end of `tick`, and the `rewind` ticks before it.
    pub(crate) fn record(&mut self, tick: u32, bodies: &Bodies, rewind: u32) {
        if self.0.back().is_some_and(|last| last.tick + 1 != tick) {
            self.clear();
        }
        let oldest = if self.0.len() > rewind as usize { self.0.pop_front() } else { None };
        let mut sightings = oldest.map(|moment| moment.sightings).unwrap_or_default();
        sightings.clear();
        sightings.extend(bodies.by_slot().map(|body| {
            let body = body.filter(|body| body.is_alive() && !body.asleep)?;
            Some(Sighting { at: body.at, radius: NonZeroI32::new(body.radius)? })
        }));
        self.0.push_back(Moment { tick, sightings, buckets: OnceLock::new() });
    }

    /// Frees the buckets that no blow with up to so much lag will need.
    pub(crate) fn trim(&mut self, lag: u32) {
        for moment in self.0.iter_mut().rev().skip(lag as usize) {
            moment.buckets.take();
        }
    }

    /// The screen of a player who is `lag` ticks behind `tick`.
    pub(crate) fn viewpoint(&self, tick: u32, lag: u32) -> Viewpoint<'_> {
        let Some(oldest) = self.0.front().filter(|_| lag > 0) else { return Viewpoint::PRESENT };
        let moment = |age: u32| self.0.get(tick.checked_sub(age + oldest.tick)? as usize);
        Viewpoint(Some([lag + 1, lag, lag - 1].map(moment)))
    }
}

impl Moment {
    /// `None` also if the body has been teleported since, or the slot was another's.
    fn position(&self, body: &Body) -> Option<Vec2> {
        let sighting = (*self.sightings.get(body.handle.slot as usize)?)?;
        (body.placed <= self.tick).then_some(sighting.at)
    }

    fn buckets(&self) -> &Buckets {
        self.buckets.get_or_init(|| {
            let mut buckets = Buckets::new(2 * TILE);
            for (slot, sighting) in (0..).zip(&self.sightings) {
                if let Some(Sighting { at, radius }) = *sighting {
                    buckets.add(Marker { at, radius: radius.get(), slot });
                }
            }
            buckets.sort();
            buckets
        })
    }
}

/// The moment against which a blow is judged. A screen shows a blend of two ticks, so one in the
/// past has the moments of both, after the moment before them.
#[derive(Clone, Copy)]
pub(crate) struct Viewpoint<'a>(Option<[Option<&'a Moment>; 3]>);

impl Viewpoint<'_> {
    pub(crate) const PRESENT: Self = Self(None);

    /// Where to aim at a body.
    pub(crate) fn position(self, body: &Body) -> Vec2 {
        self.0.map_or(body.at, |moments| poses(moments, body)[0].at)
    }

    /// Visits each body whose edge may have been within `distance` of `at`, once, with the ways in
    /// which it was seen. The dead are among them.
    #[inline]
    pub(super) fn for_each_near(
        self,
        scene: &Scene,
        at: Vec2,
        distance: i32,
        mut visit: impl FnMut(&Body, &[Pose]),
    ) {
        let Some(moments) = self.0 else {
            return scene.for_each_near(at, distance, |body| visit(body, &[Pose::of(body)]));
        };
        let mut slots = Vec::new();
        scene.for_each_near(at, distance, |body| slots.push(body.handle.slot));
        for moment in moments[1..].iter().flatten() {
            let distance = distance + scene.census.staleness();
            moment.buckets().near(at, distance, |marker| slots.push(marker.slot));
        }
        slots.sort_unstable();
        slots.dedup();
        for body in slots.into_iter().filter_map(|slot| scene.bodies.in_slot(slot)) {
            visit(body, &poses(moments, body));
        }
    }
}

/// Where there is no record of a body, it is taken to have been where it was next.
fn poses(moments: [Option<&Moment>; 3], body: &Body) -> [Pose; 2] {
    let [before, first, second] = moments.map(|moment| moment?.position(body));
    let second = second.unwrap_or(body.at);
    let first = first.unwrap_or(second);
    let pose = |was_at, at| Pose { was_at, at, radius: body.radius };
    [pose(before.unwrap_or(first), first), pose(first, second)]
}
