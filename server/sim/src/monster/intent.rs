//! What a tactic asks for.

use pincer_nav::TileRect;
use pincer_protocol::{Angle, State, Vec2};

use crate::body::{Body, Handle};
use crate::rules::Permille;

#[derive(Clone, Copy)]
pub(super) struct Intent {
    pub(super) stance: State,
    /// `None` stands still.
    pub(super) goal: Option<Goal>,
    pub(super) may_attack: bool,
    pub(super) urgency: Urgency,
    /// Where it looks, if that is not where it walks or at its target.
    pub(super) facing: Option<Angle>,
}

/// Who gives way to whom in a crowd: the later to the earlier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Urgency {
    Fighting,
    Waiting,
    Returning,
    Strolling,
    Resting,
}

#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub(super) at: Vec2,
    /// The body that is there, whose hunters share one distance field.
    pub(super) quarry: Option<Handle>,
    /// How far short of the point to stop.
    pub(super) short_by: i32,
    /// Ground that the route must not cross.
    pub(super) avoid: Option<TileRect>,
    /// The tactic has already found that the gait can walk straight there.
    pub(super) is_in_plain_reach: bool,
    pub(super) pace: Permille,
}

impl Goal {
    pub(super) fn point(at: Vec2) -> Self {
        Self { at, quarry: None, short_by: 0, avoid: None, is_in_plain_reach: false, pace: 1000 }
    }

    /// A point that the actor [can walk](super::Actor::can_walk) to.
    pub(super) fn plain(at: Vec2) -> Self {
        Self { is_in_plain_reach: true, ..Self::point(at) }
    }

    pub(super) fn body(body: &Body, short_by: i32) -> Self {
        Self { quarry: Some(body.handle), short_by, ..Self::point(body.at) }
    }
}

impl Intent {
    pub(super) fn stand(stance: State) -> Self {
        let urgency = if stance == State::Idle { Urgency::Resting } else { Urgency::Fighting };
        Self { stance, goal: None, may_attack: true, urgency, facing: None }
    }

    pub(super) fn go(stance: State, goal: Goal) -> Self {
        let urgency = match stance {
            State::Idle => Urgency::Strolling,
            State::Return => Urgency::Returning,
            _ => Urgency::Fighting,
        };
        Self { stance, goal: Some(goal), may_attack: true, urgency, facing: None }
    }

    pub(super) fn without_attacking(self) -> Self {
        Self { may_attack: false, ..self }
    }

    pub(super) fn facing(self, facing: Angle) -> Self {
        Self { facing: Some(facing), ..self }
    }

    pub(super) fn waiting(self) -> Self {
        Self { urgency: Urgency::Waiting, ..self }
    }
}
