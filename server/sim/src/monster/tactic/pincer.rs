//! The tactic `pincer`: surround, but first take the way that the pack has given.

use pincer_protocol::{State, TILE, Vec2};

use super::approach::{close_in, interception};
use super::surround::take_place;
use super::{Behaviour, Hunt, Params, TacticOptions};
use crate::monster::Actor;
use crate::monster::intent::{Goal, Intent};
use crate::monster::pack::Part;

const MAX_DETOUR: f64 = 10.0;
/// The thousandths of its speed at which a target counts as bogged down.
const BOGGED: i32 = 250;
/// A target that passes this near to its reach is worth more than any ground.
const POUNCE: i32 = TILE * 3 / 4;

#[derive(Default)]
pub(super) struct Pincer;

impl Behaviour for Pincer {
    const TAKES_A_PLACE: bool = true;

    fn read(options: &mut dyn TacticOptions) -> Params {
        let about = "The longest second way, as a multiple of the first.";
        [options.ratio("detour", about, 1.0..=MAX_DETOUR, 2.0) as i32, 0, 0, 0]
    }

    fn intent(&mut self, _: Params, hunt: &mut Hunt) -> Intent {
        let Hunt { actor: Actor { world, .. }, target, .. } = *hunt;
        // Ground is not worth taking from one that is bogged down, and the way round it is slow.
        if world.rules().step_at(target.stats(), 1000, world.ground(), target.at) <= BOGGED {
            return close_in(hunt);
        }
        let at_target = Goal::body(hunt.target, 0);
        match hunt.assignment.part {
            Part::Flank { avoid } => {
                Intent::go(State::Flank, Goal { avoid: Some(avoid), ..at_target })
            }
            Part::Lead { pace: 0 } => Intent::stand(State::Chase),
            Part::Lead { pace } => Intent::go(State::Chase, Goal { pace, ..at_target }),
            Part::Cut { via, .. } => cut_off(hunt, via),
            Part::None => take_place(hunt),
        }
    }
}

fn cut_off(hunt: &mut Hunt, via: Vec2) -> Intent {
    let Hunt { actor, target, .. } = *hunt;
    let (attack, at) = (actor.closest_attack(), actor.body.at);
    let reach = actor.reach(attack, target, at - target.at);
    let can_pounce = at.is_within(target.at, reach + POUNCE) && actor.can_hit(target);
    if !can_pounce && !actor.has_reached(via) {
        return Intent::go(State::Flank, Goal::point(via));
    }
    let is_close = at.is_within(target.at, actor.contact(target) + 2 * TILE);
    match interception(actor, target).filter(|&it| is_close && actor.can_walk(actor.origin(), it)) {
        Some(point) => Intent::go(State::Chase, Goal::plain(point)),
        None => close_in(hunt),
    }
}
