//! The tactic `chase`: close on the target.

use pincer_protocol::State;

use super::Hunt;
use super::approach::{close_in, interception};
use crate::monster::intent::{Goal, Intent};

pub(super) fn intent(hunt: &mut Hunt, lead: bool) -> Intent {
    let Hunt { actor, target, .. } = *hunt;
    let leads = lead && !actor.can_strike(actor.closest_attack(), target);
    match leads.then(|| interception(actor, target)).flatten() {
        Some(point) if actor.can_walk(actor.origin(), point) => {
            Intent::go(State::Chase, Goal::plain(point))
        }
        _ => close_in(hunt),
    }
}
