//! Gaits: how a monster's body moves toward the next point of its route.

mod four_way;
mod hop;
mod steps;
mod tile;

use pincer_nav::is_clear;
use pincer_protocol::{Tiling, Vec2};

use self::four_way::FourWay;
use self::hop::Hopper;
use self::steps::Steps;
use self::tile::TileWalker;
use super::Actor;
use super::route::Heading;
use crate::body::steering::{Mobility, MoveRequest};
use crate::rng::Rng;
use crate::rules::{Gait, Permille};

/// What a gait does with the body in one tick.
#[derive(Default)]
pub(super) struct Step {
    pub(super) request: MoveRequest,
    pub(super) z: i32,
    pub(super) bound_for: Option<Vec2>,
}

impl Step {
    fn new(wish: Vec2, mobility: Mobility) -> Self {
        Self { request: MoveRequest { wish, mobility, rank: 0 }, ..Self::default() }
    }
}

/// A gait, with what it remembers.
pub(super) enum GaitState {
    Free,
    FourWay(FourWay),
    Tile(TileWalker),
    Hop(Hopper),
}

impl GaitState {
    pub(super) fn new(gait: Gait, rng: &mut Rng, tick: u32) -> Self {
        match gait {
            Gait::Free => Self::Free,
            Gait::FourWay { first } => Self::FourWay(FourWay::new(first, rng)),
            Gait::Tile { diagonals } => Self::Tile(TileWalker::new(diagonals)),
            Gait::Hop(hop) => Self::Hop(Hopper::new(hop, rng, tick)),
        }
    }

    pub(super) fn step(&mut self, actor: &Actor, heading: Option<&Heading>, rng: &mut Rng) -> Step {
        let mut step = match self {
            Self::Free => Step::new(straight(actor, heading, 1000), Mobility::Free),
            Self::FourWay(gait) => Step::new(
                heading.map_or(Vec2::ZERO, |heading| gait.wish(actor, heading)),
                Mobility::OneAxis,
            ),
            Self::Tile(gait) => gait.step(actor, heading),
            Self::Hop(gait) => gait.step(actor, heading, rng),
        };
        if actor.body.step == 0 {
            step.request.mobility = Mobility::Fixed;
        }
        step
    }

    /// The step of one that winds up or reels. A hop is finished, but none is begun.
    pub(super) fn keep_still(&mut self, actor: &Actor, rng: &mut Rng) -> Step {
        let z =
            if let Self::Hop(gait) = self { gait.rise(actor.world.tick, false, rng) } else { 0 };
        Step { z, bound_for: actor.body.steering.bound_for, ..Step::default() }
    }

    /// Call after [`GaitState::step`].
    pub(super) fn can_attack(&self, actor: &Actor) -> bool {
        match self {
            Self::Free | Self::FourWay(_) => true,
            Self::Tile(_) => {
                actor.body.steering.bound_for.is_none() || actor.body.steering.stalled > 0
            }
            Self::Hop(gait) => gait.is_on_ground(),
        }
    }

    pub(super) fn always_faces_target(&self) -> bool {
        matches!(self, Self::Hop(_))
    }
}

/// Whether it takes a diagonal between square nodes as stairs.
pub(super) fn takes_stairs(actor: &Actor) -> bool {
    actor.brain.gait.has_four_ways() && actor.layer().tiling() == Tiling::Square
}

/// Whether it needs no route round slow ground to get to a point.
#[inline]
pub(super) fn may_go_straight(actor: &Actor, to: Vec2) -> bool {
    let (layer, from) = (actor.layer(), actor.origin());
    layer.is_uniform()
        || (layer.is_straight_quickest(from, to) && keeps_to_the_line(actor, from, to))
}

/// Whether a gait, given `to` as its heading, meets the same ground as a straight line would.
pub(super) fn keeps_to_the_line(actor: &Actor, from: Vec2, to: Vec2) -> bool {
    let (layer, Vec2 { x, y }) = (actor.layer(), to - from);
    matches!(actor.brain.gait, Gait::Free | Gait::Hop(_))
        || layer.is_plain(from, to)
        || from.is_within(to, layer.pitch() * 9 / 8)
        || layer.tiling() == Tiling::Square
            && (x == 0 || y == 0 || (x.abs() == y.abs() && !takes_stairs(actor)))
}

/// Whether a gait, given `to` as its heading, gets there without meeting a wall.
pub(super) fn can_walk(actor: &Actor, from: Vec2, to: Vec2) -> bool {
    match actor.brain.gait {
        Gait::Free | Gait::Hop(_) => is_clear(actor.walls(), from, to, actor.body.radius),
        Gait::FourWay { .. } => four_way::can_walk(actor, from, to),
        Gait::Tile { diagonals } => {
            let layer = actor.layer();
            Steps { layer, diagonals }.lead(layer.node_at(from), layer.node_at(to))
        }
    }
}

/// How far the body goes in a tick at a heading's pace.
fn pace(actor: &Actor, heading: &Heading) -> i32 {
    (actor.body.step * heading.pace as i32 + 999) / 1000
}

/// A step straight toward the heading, at a share of its pace.
fn straight(actor: &Actor, heading: Option<&Heading>, share: Permille) -> Vec2 {
    let Some(heading) = heading else { return Vec2::ZERO };
    let offset = heading.toward - actor.body.at;
    let length = pace(actor, heading) * share as i32 / 1000;
    match heading.short_by {
        0 => offset.at_most(length),
        short_by => offset.with_length(length.min(offset.length() - short_by).max(0)),
    }
}
