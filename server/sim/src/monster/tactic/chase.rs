//! The tactic `chase`: close on the target.

use pincer_protocol::State;

use super::approach::{close_in, interception};
use super::{Behaviour, Hunt, Params, TacticOptions};
use crate::monster::intent::{Goal, Intent};

#[derive(Default)]
pub(super) struct Chase;

impl Behaviour for Chase {
    fn read(options: &mut dyn TacticOptions) -> Params {
        let about = "Whether it heads for where a moving target will be.";
        [options.flag("lead", about, false).into(), 0, 0, 0]
    }

    fn intent(&mut self, [lead, ..]: Params, hunt: &mut Hunt) -> Intent {
        let Hunt { actor, target, .. } = *hunt;
        if lead != 0
            && !actor.can_strike(actor.closest_attack(), target)
            && let Some(point) = interception(actor, target)
            && actor.can_walk(actor.origin(), point)
        {
            return Intent::go(State::Chase, Goal::plain(point));
        }
        close_in(hunt)
    }
}
