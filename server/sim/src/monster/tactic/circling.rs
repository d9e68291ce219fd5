//! Walking round a target, not through it, to a point beside it.

use pincer_protocol::{State, TILE, Vec2};

use crate::body::Body;
use crate::monster::Actor;
use crate::monster::intent::{Goal, Intent};
use crate::rules::Gait;

const DEGREE: i32 = 182;
/// How long it keeps to a leg, and how long it leaves off after walls have barred the way.
const RESOLVE_MS: u32 = 1500;
const PATIENCE_MS: u32 = 300;

/// The way is walked in legs, and a leg once chosen is kept, so that the monster does not waver
/// where two choices are equally good. Offsets are from the target, and move with it.
#[derive(Default)]
pub(in crate::monster) struct Circling {
    destination: Vec2,
    /// The end of the present leg; `None` if walls barred the way.
    leg: Option<Vec2>,
    until: u32,
}

impl Circling {
    /// `None` if walls are in the way.
    pub(super) fn toward(&mut self, actor: &Actor, target: &Body, point: Vec2) -> Option<Intent> {
        let (origin, destination) = (actor.origin(), point - target.at);
        let is_clear = |offset: &Vec2| {
            let end = target.at + *offset;
            actor.can_walk(origin, end) && !actor.layer().is_harmful(end)
        };
        let is_spent = |leg: Vec2| {
            // A free body rounds the bend; one on four ways must turn at the corner itself.
            let slack = if is_four_way(actor) { TILE / 16 } else { TILE / 3 };
            (leg != self.destination && origin.is_within(target.at + leg, slack))
                || actor.has_been_stalled(PATIENCE_MS)
                || !destination.is_within(self.destination, TILE / 3)
                || (target.drift != Vec2::ZERO && !is_clear(&leg))
        };
        // On four ways the last leg may begin by leading away, so it is seen through.
        let is_last = is_four_way(actor) && self.leg == Some(self.destination);
        if (actor.world.tick >= self.until && !is_last) || self.leg.is_some_and(is_spent) {
            let leg = next_legs(actor, origin - target.at, destination).into_iter().find(is_clear);
            *self = Self { destination, leg, until: actor.world.after(RESOLVE_MS) };
        }
        let leg = self.leg?;
        let is_last_leg = leg == self.destination && (origin - target.at).dot(destination) > 0;
        let stance = if is_last_leg { State::Chase } else { State::Flank };
        Some(Intent::go(
            stance,
            Goal::plain(if leg == self.destination { point } else { target.at + leg }),
        ))
    }
}

fn is_four_way(actor: &Actor) -> bool {
    matches!(actor.brain.gait, Gait::FourWay { .. })
}

/// Where to go next from `from`: by a lane outside those who stand round the target, or failing
/// that close in.
fn next_legs(actor: &Actor, from: Vec2, to: Vec2) -> [Vec2; 2] {
    let (distance, radius) = (from.length(), to.length());
    let lane = radius + 2 * actor.body.radius + TILE / 8;
    let turn = from.angle().turn_to(to.angle());
    let is_on_the_ring = distance < (radius + lane) / 2;
    if actor.is_on_tiles() || turn.abs() <= if is_on_the_ring { 45 * DEGREE } else { 20 * DEGREE } {
        return [to; 2];
    }
    if is_four_way(actor) {
        return [lane, radius].map(|lane| along_square(from, to, lane, turn.signum()));
    }
    // From farther off, the lane's tangent lies farther round.
    let ahead = 35 * DEGREE + 30 * DEGREE * (distance - lane).clamp(0, lane) / lane;
    [lane, radius].map(|lane| from.angle().turned(turn.clamp(-ahead, ahead)).offset(lane))
}

/// The next turning on a square lane, going clockwise if `way` is positive.
fn along_square(from: Vec2, to: Vec2, lane: i32, way: i32) -> Vec2 {
    let side_of = |offset: Vec2| offset.major_axis().with_length(lane);
    // At a corner, it is on the side that it is about to walk.
    let side = side_of(from + from.perpendicular() * way / 8);
    if from.major_axis().length() < lane - TILE / 8 {
        return side_of(from) + from - from.major_axis();
    }
    if side == side_of(to) {
        side + to - to.major_axis()
    } else {
        side + side.perpendicular() * way
    }
}
