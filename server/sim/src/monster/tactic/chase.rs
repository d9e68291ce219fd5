//! The tactic `chase`: close on the target.

use pincer_protocol::State;

use super::approach::{close_in, interception};
use super::{Behaviour, Hunt, TacticOptions};
use crate::monster::intent::{Goal, Intent};

/// At its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chase {
    lead: bool,
}

impl Behaviour for Chase {
    type Memory = ();

    fn read(options: &mut dyn TacticOptions) -> Self {
        let about = "Whether it heads for where a moving target will be.";
        Self { lead: options.flag("lead", about, false) }
    }

    fn intent(self, (): &mut (), hunt: &mut Hunt) -> Intent {
        let Hunt { actor, target, .. } = *hunt;
        if self.lead
            && !actor.can_strike(actor.closest_attack(), target)
            && let Some(point) = interception(actor, target)
            && actor.can_walk(actor.origin(), point)
        {
            return Intent::go(State::Chase, Goal::plain(point));
        }
        close_in(hunt)
    }
}
