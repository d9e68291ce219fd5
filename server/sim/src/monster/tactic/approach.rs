//! The ways of coming at a target that several tactics share.

use pincer_nav::ray_end;
use pincer_protocol::{State, TILE, Vec2};

use super::Hunt;
use crate::body::Body;
use crate::combat::shape::time_to_meet;
use crate::monster::Actor;
use crate::monster::idle::IdleBehaviour;
use crate::monster::intent::{Goal, Intent};
use crate::rules::{Gait, Shape, Tactic};

/// The farthest ahead that a target's course is trusted.
const MAX_LEAD_MS: u32 = 5000;
/// A gap that a bolt crosses too soon to be dodged.
const POINT_BLANK: i32 = TILE / 4;

/// Goes at the target, and stands once it is well within reach.
pub(super) fn close_in(hunt: &mut Hunt) -> Intent {
    let Hunt { actor, target, .. } = *hunt;
    let (attack, offset) = (actor.closest_attack(), actor.body.at - target.at);
    if actor.can_strike(attack, target) {
        let standoff = actor.standoff(target, offset);
        let is_near_enough = actor.is_on_tiles()
            || actor.body.steering.stalled > 0
            || offset.length() <= standoff + TILE / 16;
        let is_ranged = standoff > actor.contact(target) + 2 * TILE;
        // It does not walk off to a bridge while it has a shot from the bank.
        if !is_near_enough
            && is_ranged
            && !actor.can_walk(actor.body.at, target.at + offset.with_length(standoff))
        {
            let nearer = actor.body.at - offset.with_length(TILE / 4);
            return if actor.can_walk(actor.body.at, nearer) {
                Intent::go(State::Chase, Goal::plain(nearer))
            } else {
                Intent::stand(State::Chase)
            };
        }
        return if is_near_enough {
            Intent::stand(State::Chase)
        } else {
            Intent::go(State::Chase, Goal::body(target, standoff))
        };
    }
    let bearing = workable_bearing(actor, target, offset);
    let is_near = actor.body.at.is_within(target.at, actor.contact(target) + 2 * TILE)
        || actor.body.stance == State::Flank;
    let round = (is_near && bearing != offset).then(|| {
        hunt.circling.toward(
            actor,
            target,
            target.at + bearing.with_length(actor.standoff(target, bearing)),
        )
    });
    round.flatten().unwrap_or(Intent::go(State::Chase, Goal::body(target, 0)))
}

/// Takes a shooter straight toward a target that dodges, as far as the ground and its leash allow.
#[cold]
pub(in crate::monster) fn shorten_the_range(
    actor: &Actor,
    target: &Body,
    idle: &IdleBehaviour,
) -> Option<Intent> {
    let bolt = actor.closest_attack().filter(|attack| attack.flies())?;
    if actor.tactic() == Tactic::EVADE || !actor.can_strike(Some(bolt), target) {
        return None;
    }
    let (from, offset) = (actor.origin(), target.at - actor.origin());
    // On four ways it would otherwise follow each dodge from side to side.
    let is_four_way = matches!(actor.brain.gait, Gait::FourWay { .. });
    let nearer = from + if is_four_way { offset.major_axis() } else { offset }.with_length(TILE);
    let goes_on = offset.length() > actor.contact(target) + POINT_BLANK
        && actor.can_walk(from, nearer)
        && !idle.is_past_leash(actor, nearer);
    Some(match goes_on {
        true => Intent::go(State::Chase, Goal::plain(nearer)),
        false => Intent::stand(State::Chase),
    })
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
    // On four ways it would line up along either axis, whatever its bearing now.
    let is_free =
        !matches!(actor.brain.gait, Gait::FourWay { .. }) || works(&(corner - corner.major_axis()));
    is_free
        .then_some(direction)
        .into_iter()
        .chain([corner.major_axis()])
        .find(works)
        .unwrap_or(corner)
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
    let ahead = course * (ticks as u32).min(actor.world.rules().ticks(MAX_LEAD_MS)) as i32;
    let end = ray_end(actor.world.walls_for(target), target.at, target.at + ahead);
    let length = target.at.distance(end) - if end == target.at + ahead { 0 } else { target.radius };
    (length > target.radius).then(|| target.at + course.with_length(length))
}
