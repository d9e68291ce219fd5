//! The ways of coming at a target that several tactics share.

use pincer_nav::ray_end;
use pincer_protocol::{Angle, State, TILE, Vec2};

use crate::body::Body;
use crate::combat::shape::time_to_meet;
use crate::monster::Actor;
use crate::monster::intent::{Goal, Intent};
use crate::rules::Shape;

const DEGREE: i32 = 182;
/// The farthest ahead that a target's course is trusted.
const MAX_LEAD_MS: u32 = 5000;

/// Goes at the target, and stands once it is well within reach.
pub(in crate::monster) fn close_in(actor: &Actor, target: &Body) -> Intent {
    let (attack, offset) = (actor.closest_attack(), actor.body.at - target.at);
    if actor.can_strike(attack, target) {
        let standoff = actor.standoff(target, offset);
        let is_near_enough = actor.is_on_tiles()
            || actor.body.footwork.stalled > 0
            || offset.length() <= standoff + TILE / 16;
        return if is_near_enough {
            Intent::stand(State::Chase)
        } else {
            Intent::go(State::Chase, Goal::body(target, standoff))
        };
    }
    let bearing = workable_bearing(actor, target, offset);
    let is_near = actor.body.at.is_within(target.at, actor.contact(target) + 2 * TILE);
    let round = (is_near && bearing != offset).then(|| {
        walk_round(actor, target, target.at + bearing.with_length(actor.standoff(target, bearing)))
    });
    round.flatten().unwrap_or(Intent::go(State::Chase, Goal::body(target, 0)))
}

/// `direction` from the target, or the nearest one from which a blow can land. A low box does not
/// reach past the two bodies from above or below.
pub(in crate::monster) fn workable_bearing(actor: &Actor, target: &Body, direction: Vec2) -> Vec2 {
    let attack = actor.closest_attack();
    let Some(Shape::Box { size }) = attack.map(|attack| attack.shape) else { return direction };
    let sign = |part: i32| if part < 0 { -1 } else { 1 };
    let corner = Vec2::new(
        (size.x / 2 + target.radius) * sign(direction.x),
        (size.y / 2 + target.radius) * sign(direction.y),
    );
    let works = |way: &Vec2| actor.reach(attack, target, *way) > actor.contact(target) + TILE / 32;
    [direction, corner.major_axis()].into_iter().find(works).unwrap_or(corner)
}

/// Goes to a point beside the target by walking round the target and those beside it, not
/// through them. `None` if walls are in the way.
pub(super) fn walk_round(actor: &Actor, target: &Body, point: Vec2) -> Option<Intent> {
    let (origin, to_point) = (actor.origin(), point - target.at);
    let offset = origin - target.at;
    let (bearing, distance, radius) = (offset.angle(), offset.length(), to_point.length());
    let turn = bearing.turn_to(to_point.angle());
    let lane = radius + 2 * actor.body.radius + TILE / 16;
    let go =
        |stance, to: Vec2| actor.can_walk(origin, to).then(|| Intent::go(stance, Goal::plain(to)));

    let is_on_the_ring = distance < (radius + lane) / 2;
    if turn.abs() <= if is_on_the_ring { 45 * DEGREE } else { 20 * DEGREE } {
        return go(State::Chase, point);
    }
    if actor.is_on_tiles() {
        return go(State::Flank, point);
    }
    // From farther off, the lane's tangent lies farther round.
    let ahead = 35 * DEGREE + 30 * DEGREE * (distance - lane).clamp(0, lane) / lane;
    let next: Angle = bearing.turned(turn.clamp(-ahead, ahead));
    [lane, radius].into_iter().find_map(|radius| go(State::Flank, target.at + next.offset(radius)))
}

/// Where to meet a target that keeps its course, or else to come nearest to it.
pub(super) fn interception(actor: &Actor, target: &Body) -> Option<Vec2> {
    let (offset, course) = (target.at - actor.body.at, target.drift);
    if course.length() * 8 <= actor.body.step {
        return None;
    }
    let nearest_pass = -offset.dot(course) as f64 / course.dot(course) as f64;
    let catching_up = f64::from(offset.length()) / f64::from(actor.body.step.max(1));
    let ticks =
        time_to_meet(offset, course, actor.body.step).unwrap_or(nearest_pass.max(catching_up));
    let ahead = course * (ticks as u32).min(actor.scene.rules().ticks(MAX_LEAD_MS)) as i32;
    let end = ray_end(actor.scene.walls(), target.at, target.at + ahead);
    let length = target.at.distance(end) - if end == target.at + ahead { 0 } else { target.radius };
    (length > target.radius).then(|| target.at + course.with_length(length))
}
