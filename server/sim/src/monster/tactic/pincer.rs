//! The tactic `pincer`: surround, but first take the way that the pack has given.

use pincer_nav::ray_end;
use pincer_protocol::{State, TILE};

use super::surround::take_place;
use super::{Behaviour, Hunt, Params, TacticOptions};
use crate::monster::intent::{Goal, Intent};
use crate::monster::pack::Part;

const MAX_DETOUR: f64 = 10.0;

#[derive(Default)]
pub(super) struct Pincer;

impl Behaviour for Pincer {
    const TAKES_A_PLACE: bool = true;

    fn read(options: &mut dyn TacticOptions) -> Params {
        let about = "The longest second way, as a multiple of the first.";
        [options.ratio("detour", about, 1.0..=MAX_DETOUR, 2.0) as i32, 0, 0, 0]
    }

    fn intent(&mut self, _: Params, hunt: &mut Hunt) -> Intent {
        let at_target = Goal::body(hunt.target, 0);
        match hunt.assignment.part {
            Part::Flank { avoid } => {
                Intent::go(State::Flank, Goal { avoid: Some(avoid), ..at_target })
            }
            Part::Lead { pace: 0 } => Intent::stand(State::Chase),
            Part::Lead { pace } => Intent::go(State::Chase, Goal { pace, ..at_target }),
            Part::Wing { spread } => head_off(hunt, spread).unwrap_or_else(|| take_place(hunt)),
            Part::None => take_place(hunt),
        }
    }
}

/// Makes for a point ahead of the target and to one side, the farther the farther behind it is.
fn head_off(hunt: &Hunt, spread: i32) -> Option<Intent> {
    let Hunt { actor, target, .. } = *hunt;
    let distance = actor.body.at.distance(target.at);
    if distance <= actor.contact(target) + TILE * 3 / 2 {
        return None;
    }
    let ahead = target.drift.with_length(distance);
    let end = ray_end(
        actor.world.walls_for(target),
        target.at,
        target.at + ahead + ahead.perpendicular().scaled(spread, 1000),
    );
    let point = end - (end - target.at).at_most(2 * actor.body.radius);
    (point != target.at && actor.fits(point)).then(|| Intent::go(State::Flank, Goal::point(point)))
}
