//! The tactic `pincer`: surround, but first take the way that the pack has given.

use pincer_nav::ray_end;
use pincer_protocol::{State, TILE};

use super::{Hunt, surround};
use crate::monster::intent::{Goal, Intent};
use crate::monster::pack::Role;

pub(super) fn intent(hunt: &mut Hunt) -> Intent {
    match hunt.orders.role {
        Role::Flank { avoid } => {
            Intent::go(State::Flank, Goal { avoid: Some(avoid), ..Goal::body(hunt.target, 0) })
        }
        Role::Lead { pace: 0 } => Intent::stand(State::Chase),
        Role::Lead { pace } => {
            Intent::go(State::Chase, Goal { pace, ..Goal::body(hunt.target, 0) })
        }
        Role::Wing { spread } => head_off(hunt, spread).unwrap_or_else(|| surround::intent(hunt)),
        Role::None => surround::intent(hunt),
    }
}

/// Makes for a point ahead of the target and to one side, the farther the farther behind it is.
fn head_off(hunt: &Hunt, spread: i32) -> Option<Intent> {
    let Hunt { actor, target, .. } = *hunt;
    let distance = Some(actor.body.at.distance(target.at))
        .filter(|&distance| distance > actor.contact(target) + TILE * 3 / 2)?;
    let ahead = target.drift.with_length(distance);
    let end = ray_end(
        actor.scene.walls(),
        target.at,
        target.at + ahead + ahead.perpendicular().scaled(spread, 1000),
    );
    let point = end - (end - target.at).at_most(2 * actor.body.radius);
    (point != target.at && actor.fits(point)).then(|| Intent::go(State::Flank, Goal::point(point)))
}
