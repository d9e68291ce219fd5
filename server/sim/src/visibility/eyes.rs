//! The living members of one side, and whether any has a line to a point.

use pincer_nav::ray_end;
use pincer_protocol::{TILE, Vec2};

use crate::body::Slot;
use crate::spatial_hash::{Proxy, SpatialHash};
use crate::world_view::WorldView;

/// A client shows its hero ahead of the server, so a member also looks from this far to each side.
const LEAN: i32 = TILE * 3 / 4;
/// How far past a body's edge those sideways looks are aimed.
const FRINGE: i32 = TILE / 4;
/// The most members that try for a line to a body in one look, and to a point.
const MAX_TRIES: usize = 128;
const MAX_TRIES_FOR_POINT: usize = 32;

pub(super) struct Eyes {
    members: SpatialHash,
    /// The corners of the box that holds them all.
    bounds: Option<(Vec2, Vec2)>,
}

impl Eyes {
    pub(super) fn new() -> Self {
        Self { members: SpatialHash::new(8 * TILE), bounds: None }
    }

    pub(super) fn set(&mut self, members: impl Iterator<Item = (Slot, Vec2)>) {
        self.bounds = None;
        for (slot, at) in members {
            let (least, most) = self.bounds.get_or_insert((at, at));
            *least = Vec2::new(least.x.min(at.x), least.y.min(at.y));
            *most = Vec2::new(most.x.max(at.x), most.y.max(at.y));
            self.members.add(Proxy { at, radius: 0, slot });
        }
        self.members.sort();
    }

    /// A quick test that rules out most of a map for a small side.
    #[inline]
    pub(super) fn may_reach(&self, at: Vec2, range: i32) -> bool {
        self.bounds.is_some_and(|(least, most)| {
            (least.x - range..=most.x + range).contains(&at.x)
                && (least.y - range..=most.y + range).contains(&at.y)
        })
    }

    /// A member who sees a body, and how many tried. A crowd takes turns, by `turn`.
    pub(super) fn find_witness(
        &self,
        world: &WorldView,
        body: Target,
        turn: u32,
        near: &mut Vec<Proxy>,
    ) -> (Option<Slot>, usize) {
        self.gather(body.at, body.range(world), near);
        let Some((nearest, others)) = near.split_first() else { return (None, 0) };
        let shifts = others.len().div_ceil(MAX_TRIES).max(1);
        let others = others.iter().skip(turn as usize % shifts).step_by(shifts);
        let mut tries = 0;
        let witness = [nearest].into_iter().chain(others).find(|eye| {
            tries += 1;
            body.has_line_from(world, eye.at)
        });
        (witness.map(|eye| eye.slot), tries)
    }

    /// Whether a member has a straight line to a point, with no margin.
    pub(super) fn see(&self, world: &WorldView, point: Vec2) -> bool {
        let (range, mut near) = (Target { at: point, radius: 0 }.range(world), Vec::new());
        if self.may_reach(point, range) {
            self.gather(point, range, &mut near);
        }
        near.iter().take(MAX_TRIES_FOR_POINT).any(|eye| world.can_see(eye.at, point))
    }

    /// The members within `range` each way, led by the nearest.
    fn gather(&self, at: Vec2, range: i32, near: &mut Vec<Proxy>) {
        near.clear();
        self.members.near(at, range * 3 / 2, |eye| {
            near.extend((span(eye.at, at) <= range).then_some(*eye));
        });
        if let Some(nearest) = (0..near.len()).min_by_key(|&index| span(near[index].at, at)) {
            near.swap(0, nearest);
        }
    }
}

/// A body or an item that is looked for.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) at: Vec2,
    pub(super) radius: i32,
}

impl Target {
    /// How far off it can be seen, each way.
    #[inline]
    pub(super) fn range(self, world: &WorldView) -> i32 {
        world.rules().view + LEAN + self.radius
    }

    pub(super) fn is_seen_from(self, world: &WorldView, eye: Vec2) -> bool {
        span(eye, self.at) <= self.range(world) && self.has_line_from(world, eye)
    }

    /// The straight line, or one beside it that passes a corner. Cover gets no such margin.
    fn has_line_from(self, world: &WorldView, eye: Vec2) -> bool {
        let (walls, line) = (world.sight(), self.at - eye);
        let across = if line.x.abs() > line.y.abs() { Vec2::new(0, 1) } else { Vec2::new(1, 0) };
        let passes = |side: Vec2| {
            let from = ray_end(walls, eye, eye + side * LEAN);
            world.can_see(from, ray_end(walls, self.at, self.at + side * (self.radius + FRINGE)))
        };
        world.can_see(eye, self.at)
            || !walls.is_wall_at(self.at) && (passes(across) || passes(-across))
    }
}

/// The distance along the longer axis, since views are square.
#[inline]
fn span(one: Vec2, other: Vec2) -> i32 {
    (one.x - other.x).abs().max((one.y - other.y).abs())
}
