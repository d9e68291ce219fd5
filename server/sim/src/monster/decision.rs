//! What a mind hands back in a tick.

use pincer_protocol::{State, Vec2};

use super::attack::Attack;
use super::gait::Step;
use super::intent::Intent;
use super::route::Heading;
use crate::body::Body;
use crate::body::passing::Precedence;

/// How far a mind has got. Only one that shares the navigator can stop short.
pub(super) enum Progress {
    None,
    Planned(Plan),
    Decided(Decision),
}

/// A decision as far as its route.
pub(super) struct Plan {
    pub(super) intent: Intent,
    pub(super) heading: Option<Heading>,
    /// Whether the navigator refused it, so that the heading is not final.
    pub(super) lacks_route: bool,
    pub(super) milestone: Option<Milestone>,
}

pub(super) struct Decision {
    pub(super) motion: Motion,
    pub(super) attack: Option<Attack>,
    pub(super) milestone: Option<Milestone>,
}

/// What a mind does to its own body.
pub(super) struct Motion {
    pub(super) stance: State,
    pub(super) precedence: Precedence,
    pub(super) step: Step,
    pub(super) facing: Vec2,
}

/// The end of a hunt or of a walk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Milestone {
    /// It has passed its leash.
    GivesUp,
    /// It is where it was sent.
    Arrives,
}

impl Motion {
    #[inline]
    pub(super) fn apply(&self, body: &mut Body) {
        (body.stance, body.z, body.steering.bound_for) =
            (self.stance, self.step.z, self.step.bound_for);
        body.steering.precedence = self.precedence;
        body.steering.request_move(self.step.request);
        body.face(self.facing);
    }
}
