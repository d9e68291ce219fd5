//! Routes: how a monster finds the way to its goal.

mod direct;
mod shortest;
mod survey;

use pincer_protocol::Vec2;

use self::direct::Direct;
use self::shortest::Shortest;
use self::survey::Survey;
use super::intent::Goal;
use super::navigator::Access;
use super::{Actor, Navigator, gait};
use crate::rules::{Permille, Route};

/// The most points of a route that the overlay is sent.
const MAX_POINTS_SHOWN: usize = 24;

/// The next point to make for.
#[derive(Clone, Copy)]
pub(super) struct Heading {
    pub(super) toward: Vec2,
    /// How far short of it to stop.
    pub(super) short_by: i32,
    pub(super) pace: Permille,
    /// Whether it leads out of a hazard or round one, which matters more than any blow.
    pub(super) shuns_hazard: bool,
    /// The length of the way on from there.
    beyond: i32,
}

impl Heading {
    pub(super) fn at_goal(goal: &Goal) -> Self {
        Self {
            toward: goal.at,
            short_by: goal.short_by,
            pace: goal.pace,
            shuns_hazard: false,
            beyond: 0,
        }
    }

    fn at_corner(corner: Vec2, beyond: i32, goal: &Goal) -> Self {
        Self { toward: corner, short_by: 0, pace: goal.pace, shuns_hazard: false, beyond }
    }
}

#[derive(Default)]
pub(super) struct Router {
    direct: Direct,
    shortest: Shortest,
    survey: Option<Box<Survey>>,
    toward: Option<Vec2>,
    remaining: i32,
}

impl Router {
    /// `None` with no goal, and while it waits.
    pub(super) fn steer(
        &mut self,
        actor: &Actor,
        goal: Option<&Goal>,
        navigator: &mut Access,
    ) -> Option<Heading> {
        let heading = match goal {
            Some(goal) if actor.brain.route == Route::Direct => self.direct.steer(actor, goal),
            Some(goal) if !goal.is_in_plain_reach || !gait::may_go_straight(actor, goal.at) => {
                self.find_way(actor, goal, navigator)
            }
            _ => {
                self.forget();
                goal.map(Heading::at_goal)
            }
        };
        self.follow(actor, goal, heading)
    }

    /// The rest of steering, for one that the navigator refused.
    pub(super) fn resume(
        &mut self,
        actor: &Actor,
        goal: &Goal,
        navigator: &mut Access,
    ) -> Option<Heading> {
        let heading = self.shortest.resume(actor, goal, navigator);
        self.follow(actor, Some(goal), heading)
    }

    #[inline]
    fn follow(
        &mut self,
        actor: &Actor,
        goal: Option<&Goal>,
        heading: Option<Heading>,
    ) -> Option<Heading> {
        self.toward = heading.map(|heading| heading.toward);
        let unrouted = || goal.map_or(0, |goal| actor.body.at.distance(goal.at));
        self.remaining = heading.map_or_else(unrouted, |heading| {
            actor.body.at.distance(heading.toward).saturating_add(heading.beyond)
        });
        heading
    }

    /// Drops the way that it has found.
    pub(super) fn forget(&mut self) {
        self.shortest.forget();
        self.survey = None;
    }

    fn find_way(&mut self, actor: &Actor, goal: &Goal, navigator: &mut Access) -> Option<Heading> {
        // Once it has fallen back on a search it sees that through, or it would waver between the two.
        if actor.brain.route == Route::Survey
            && goal.avoid.is_none()
            && !self.shortest.is_detouring()
        {
            if let Some(heading) = self.survey.get_or_insert_default().steer(actor, goal) {
                // It surveys walls, and leaves it to a search to weigh slow ground.
                if gait::may_go_straight(actor, heading.toward) {
                    self.shortest.forget();
                    return Some(heading);
                }
            }
        } else {
            self.survey = None;
        }
        self.shortest.steer(actor, goal, navigator)
    }

    /// Call when it is first in line for a long search.
    pub(super) fn take_turn(&mut self, actor: &Actor, navigator: &mut Navigator) {
        self.shortest.take_turn(actor, navigator);
    }

    /// The length of the way that is left.
    pub(super) fn remaining(&self) -> i32 {
        self.remaining
    }

    /// Whether there is no way to the goal.
    pub(super) fn is_lost(&self) -> bool {
        self.shortest.is_lost()
    }

    pub(super) fn points(&self) -> Vec<Vec2> {
        let legs = self.survey.iter().flat_map(|survey| survey.points());
        let mut points: Vec<Vec2> = self
            .toward
            .into_iter()
            .chain(legs)
            .chain(self.shortest.points())
            .take(MAX_POINTS_SHOWN)
            .collect();
        points.dedup();
        points
    }
}
