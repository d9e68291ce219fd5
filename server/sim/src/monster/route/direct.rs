//! The route `direct`: straight at the goal, whatever is in the way.

use pincer_nav::is_clear;
use pincer_protocol::{State, TILE, Vec2};

use super::Heading;
use crate::monster::Actor;
use crate::monster::intent::Goal;

const REST_MS: u32 = 2000;

#[derive(Default)]
pub(super) struct Direct {
    /// The direction in which it was last stuck, and until when it does not try that again.
    stuck: Option<(Vec2, u32)>,
}

impl Direct {
    /// Those that a wall has brought up together rest between tries, or they would jostle for ever.
    pub(super) fn steer(&mut self, actor: &Actor, goal: &Goal) -> Option<Heading> {
        let (body, world) = (actor.body, actor.world);
        let offset = goal.at - body.at;
        let ahead = if body.stance == State::Flee {
            offset.with_length(4 * TILE)
        } else {
            offset.at_most(2 * body.radius)
        };
        if body.steering.is_swerving() {
            self.stuck = Some((offset.with_length(TILE), world.after(REST_MS)));
        }
        self.stuck.take_if(|(direction, until)| {
            *until <= world.tick
                || !direction.is_within(offset.with_length(TILE), TILE / 4)
                || is_clear(actor.walls(), body.at, body.at + ahead, body.radius)
        });
        self.stuck.is_none().then(|| Heading::at_goal(goal))
    }
}
