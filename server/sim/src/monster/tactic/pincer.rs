//! The tactic `pincer`: surround, but first take the way that the pack has given.

use pincer_protocol::State;

use super::{Hunt, surround};
use crate::monster::intent::{Goal, Intent};
use crate::monster::pack::Role;

pub(super) fn intent(hunt: &Hunt) -> Intent {
    match hunt.orders.role {
        Role::Flank { avoid } => {
            Intent::go(State::Flank, Goal { avoid: Some(avoid), ..Goal::body(hunt.target, 0) })
        }
        Role::Lead { pace } => {
            Intent::go(State::Chase, Goal { pace, ..Goal::body(hunt.target, 0) })
        }
        Role::None => surround::intent(hunt),
    }
}
