//! The route `direct`: straight at the goal, whatever is in the way.

use pincer_nav::is_clear;
use pincer_protocol::{State, TILE, Vec2};

use super::Heading;
use crate::monster::Actor;
use crate::monster::intent::Goal;

const PATIENCE_MS: u32 = 250;
const REST_MS: u32 = 3000;

#[derive(Default)]
pub(super) struct Direct {
    /// The direction in which it was last stuck, and until when it does not try that again.
    stuck: Option<(Vec2, u32)>,
}

impl Direct {
    /// Stuck at a wall or cornered, it rests between tries, and does not shove those beside it.
    pub(super) fn steer(&mut self, actor: &Actor, goal: &Goal) -> Option<Heading> {
        let (body, scene) = (actor.body, actor.scene);
        let offset = goal.at - body.at;
        let is_barred = || body.stance == State::Flee || !is_clear(scene.walls(), body.at, body.at + offset.at_most(2 * body.radius), body.radius);
        if actor.has_been_stalled(PATIENCE_MS) {
            self.stuck = Some((offset.with_length(TILE), scene.after(REST_MS)));
        }
        self.stuck.take_if(|(direction, until)| *until <= scene.tick || !direction.is_within(offset.with_length(TILE), TILE / 6) || !is_barred());
        self.stuck.is_none().then(|| Heading::at_goal(goal))
    }
}
