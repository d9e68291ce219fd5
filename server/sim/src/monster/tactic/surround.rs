//! The tactic `surround`: take the place on a ring that the pack has given.

use pincer_protocol::{State, TILE, Vec2};

use super::approach::close_in;
use super::{Behaviour, Hunt, Params};
use crate::monster::intent::{Goal, Intent};
use crate::monster::pack::Ring;

/// It stops this near to its place, or sooner if it is hindered, and sets off only from farther.
const NEAR_ENOUGH: i32 = TILE / 12;

#[derive(Default)]
pub(super) struct Surround;

impl Behaviour for Surround {
    const TAKES_A_PLACE: bool = true;

    fn intent(&mut self, _: Params, hunt: &mut Hunt) -> Intent {
        take_place(hunt)
    }
}

pub(super) fn take_place(hunt: &mut Hunt) -> Intent {
    let Hunt { actor, target, .. } = *hunt;
    let Some(place) = hunt.assignment.place else { return close_in(hunt) };
    let wait = || {
        let is_near = actor.body.at.is_within(target.at, place.radius + actor.body.radius)
            && actor.can_hit(target);
        if is_near {
            Intent::stand(State::Chase)
        } else {
            Intent::go(State::Chase, Goal::body(target, 0))
        }
        .waiting()
    };
    let Some(point) = place.point(actor, target) else { return wait() };
    if actor.would_shoot_a_wall(point, target) {
        return close_in(hunt);
    }

    let steering = &actor.body.steering;
    let tolerance = match (steering.request.wish, place.ring) {
        (Vec2::ZERO, Ring::Inner) => 2 * NEAR_ENOUGH,
        (wish, _) if wish == Vec2::ZERO || steering.stalled > 0 => NEAR_ENOUGH + actor.body.radius,
        _ => NEAR_ENOUGH,
    };
    let is_there = actor.body.at.is_within(point, tolerance)
        && (!actor.is_on_tiles() || actor.has_reached(point));
    match place.ring {
        Ring::Inner
            if is_there
                && (actor.is_on_tiles() || actor.can_strike(actor.closest_attack(), target)) =>
        {
            close_in(hunt)
        }
        Ring::Inner => hunt.circling.toward(actor, target, point).unwrap_or_else(|| close_in(hunt)),
        _ if is_there => Intent::stand(State::Chase).waiting(),
        _ => hunt.circling.toward(actor, target, point).map_or_else(wait, Intent::waiting),
    }
}
