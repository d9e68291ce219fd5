//! The tactic `surround`: take the place on a ring that the pack has given.

use pincer_protocol::{State, TILE, Vec2};

use super::Hunt;
use super::approach::{close_in, walk_round};
use crate::monster::intent::{Goal, Intent};
use crate::monster::pack::Ring;

/// It stops this near to its place, and sets off again at twice that.
const NEAR_ENOUGH: i32 = TILE / 8;

pub(super) fn intent(hunt: &Hunt) -> Intent {
    let Hunt { actor, target, .. } = *hunt;
    let Some(place) = hunt.orders.place else { return close_in(actor, target) };
    let wait = || {
        let is_near = actor.body.at.is_within(target.at, place.radius + actor.body.radius)
            && actor.can_see(target);
        if is_near {
            Intent::stand(State::Chase)
        } else {
            Intent::go(State::Chase, Goal::body(target, 0))
        }
        .waiting()
    };
    let Some(point) = place.point(actor, target) else { return wait() };

    let footwork = &actor.body.footwork;
    let tolerance = match footwork.stride.wish {
        _ if footwork.stalled > 0 => 2 * actor.body.radius,
        Vec2::ZERO => 2 * actor.body.radius,
        _ => NEAR_ENOUGH,
    };
    let is_there = actor.body.at.is_within(point, tolerance)
        && (!actor.is_on_tiles() || actor.has_reached(point));
    match place.ring {
        Ring::Inner
            if is_there
                && (actor.is_on_tiles() || actor.can_strike(actor.closest_attack(), target)) =>
        {
            close_in(actor, target)
        }
        Ring::Inner => walk_round(actor, target, point).unwrap_or_else(|| close_in(actor, target)),
        _ if is_there => Intent::stand(State::Chase).waiting(),
        _ => walk_round(actor, target, point).map_or_else(wait, Intent::waiting),
    }
}
