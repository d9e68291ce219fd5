//! Lag compensation: where bodies lately were, so that a blow is judged as its player saw it.

use std::collections::VecDeque;
use std::num::NonZeroI32;
use std::sync::OnceLock;

use pincer_protocol::{TILE, Vec2};

use super::shape::Pose;
use crate::bodies::Bodies;
use crate::body::Body;
use crate::spatial_hash::{Proxy, SpatialHash};
use crate::world_view::WorldView;

/// The last few ticks, the oldest first and with none missing.
#[derive(Default)]
pub(crate) struct History(VecDeque<HistoryFrame>);

/// The end of one tick.
struct HistoryFrame {
    tick: u32,
    /// By slot, the living that were awake. Sleepers stand still, far from any hero.
    past_poses: Vec<Option<PastPose>>,
    /// Sorted by the first blow that needs it.
    buckets: OnceLock<SpatialHash>,
}

#[derive(Clone, Copy)]
struct PastPose {
    at: Vec2,
    /// Never zero, so that an absent pose takes no more room.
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
        let mut past_poses = oldest.map(|frame| frame.past_poses).unwrap_or_default();
        past_poses.clear();
        past_poses.extend(bodies.by_slot().map(|body| {
            let body = body.filter(|body| body.is_alive() && !body.asleep)?;
            Some(PastPose { at: body.at, radius: NonZeroI32::new(body.radius)? })
        }));
        self.0.push_back(HistoryFrame { tick, past_poses, buckets: OnceLock::new() });
    }

    /// Frees the spatial hashes that no blow with up to so much lag will need.
    pub(crate) fn trim(&mut self, lag: u32) {
        for frame in self.0.iter_mut().rev().skip(lag as usize) {
            frame.buckets.take();
        }
    }

    /// The screen of a player who is `lag` ticks behind `tick`.
    pub(crate) fn viewpoint(&self, tick: u32, lag: u32) -> Viewpoint<'_> {
        let Some(oldest) = self.0.front().filter(|_| lag > 0) else { return Viewpoint::PRESENT };
        let frame = |age: u32| self.0.get(tick.checked_sub(age + oldest.tick)? as usize);
        Viewpoint(Some([lag + 1, lag, lag - 1].map(frame)))
    }
}

impl HistoryFrame {
    /// `None` also if the body has been teleported since, or the slot was another's.
    fn position(&self, body: &Body) -> Option<Vec2> {
        let past = (*self.past_poses.get(body.handle.slot as usize)?)?;
        (body.placed <= self.tick).then_some(past.at)
    }

    fn buckets(&self) -> &SpatialHash {
        self.buckets.get_or_init(|| {
            let mut buckets = SpatialHash::new(2 * TILE);
            for (slot, past) in (0..).zip(&self.past_poses) {
                if let Some(PastPose { at, radius }) = *past {
                    buckets.add(Proxy { at, radius: radius.get(), slot });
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
pub(crate) struct Viewpoint<'a>(Option<[Option<&'a HistoryFrame>; 3]>);

impl Viewpoint<'_> {
    pub(crate) const PRESENT: Self = Self(None);

    /// Where to aim at a body.
    pub(crate) fn position(self, body: &Body) -> Vec2 {
        self.0.map_or(body.at, |frames| poses(frames, body)[0].at)
    }

    /// Visits each body whose edge may have been within `distance` of `at`, once, with the ways in
    /// which it was seen. The dead are among them.
    #[inline]
    pub(super) fn for_each_near(
        self,
        world: &WorldView,
        at: Vec2,
        distance: i32,
        mut visit: impl FnMut(&Body, &[Pose]),
    ) {
        let Some(frames) = self.0 else {
            return world.for_each_near(at, distance, |body| visit(body, &[Pose::of(body)]));
        };
        let mut slots = Vec::new();
        world.for_each_near(at, distance, |body| slots.push(body.handle.slot));
        for frame in frames[1..].iter().flatten() {
            let distance = distance + world.spatial.staleness();
            frame.buckets().near(at, distance, |proxy| slots.push(proxy.slot));
        }
        slots.sort_unstable();
        slots.dedup();
        for body in slots.into_iter().filter_map(|slot| world.bodies.in_slot(slot)) {
            visit(body, &poses(frames, body));
        }
    }
}

/// Where there is no record of a body, it is taken to have been where it was next.
fn poses(frames: [Option<&HistoryFrame>; 3], body: &Body) -> [Pose; 2] {
    let [before, first, second] = frames.map(|frame| frame?.position(body));
    let second = second.unwrap_or(body.at);
    let first = first.unwrap_or(second);
    let pose = |was_at, at| Pose { was_at, at, radius: body.radius };
    [pose(before.unwrap_or(first), first), pose(first, second)]
}
