//! Going to where a target was lost or a noise was made, and looking about there.

use pincer_protocol::{Angle, State, TILE, Vec2};

use super::Actor;
use super::idle::IdleBehaviour;
use super::intent::{Goal, Intent};
use crate::rng::Rng;

/// How far from the spot it casts about.
const RADIUS: i32 = 3 * TILE;
/// How long it stands at each stop. One with a narrow view turns right round in that time.
const LOOK_MS: u32 = 1000;
const TRIES: usize = 4;

pub(super) struct Search {
    spot: Vec2,
    /// The way that the target was going, until it has been that way.
    course: Vec2,
    /// Where it is walking to, or stands.
    stop: Vec2,
    /// While it stands: since when, and which way it faced then.
    looking: Option<(u32, Angle)>,
    /// Whether the monster has set about it. One that runs does not, and a brain need not.
    has_begun: bool,
    has_looked: bool,
    /// It may not go there, and only stares.
    stays_put: bool,
}

impl Search {
    pub(super) fn new(spot: Vec2, course: Vec2) -> Self {
        Self {
            spot,
            course,
            stop: spot,
            looking: None,
            has_begun: false,
            has_looked: false,
            stays_put: false,
        }
    }

    pub(super) fn from_afar(spot: Vec2) -> Self {
        Self { stays_put: true, ..Self::new(spot, Vec2::ZERO) }
    }

    /// Where it believes that there is something to find.
    pub(super) fn spot(&self) -> Vec2 {
        self.spot
    }

    /// Whether it is on its way to the spot, or has yet to look round there.
    pub(super) fn is_pending(&self) -> bool {
        self.has_begun && !self.has_looked
    }

    pub(super) fn intent(
        &mut self,
        actor: &Actor,
        idle: &IdleBehaviour,
        is_stuck: bool,
        rng: &mut Rng,
    ) -> Intent {
        let (body, tick) = (actor.body, actor.world.tick);
        self.has_begun = true;
        if self.stays_put || actor.kind().step == 0 {
            self.has_looked = true;
            return Intent::stand(State::Chase).facing((self.spot - body.at).angle());
        }
        // Several may search one spot.
        let is_crowded_out =
            body.steering.is_hindered() && body.at.is_within(self.stop, body.radius + TILE);
        if self.looking.is_none() && (is_stuck || is_crowded_out || actor.has_reached(self.stop)) {
            let onward = std::mem::take(&mut self.course);
            match (onward != Vec2::ZERO).then(|| self.stop_toward(actor, idle, onward)).flatten() {
                Some(stop) => self.stop = stop,
                None => self.looking = Some((tick, body.facing.angle())),
            }
        }
        let Some((since, first)) = self.looking else {
            return Intent::go(State::Chase, Goal::point(self.stop));
        };
        let (elapsed, length) = (tick - since, actor.world.rules().ticks(LOOK_MS));
        if elapsed >= length {
            let stop = (0..TRIES).find_map(|_| {
                self.stop_toward(actor, idle, Angle(rng.below(1 << 16) as u16).offset(TILE))
            });
            self.looking = stop.is_none().then_some((tick, first));
            (self.stop, self.has_looked) = (stop.unwrap_or(self.stop), true);
        }
        let turn = actor.brain.half_view.map_or(0, |_| (elapsed.min(length) << 16) / length);
        Intent::stand(State::Chase).facing(first.turned(turn as i32))
    }

    /// A point that lies that way from the spot, and that it can walk straight to.
    fn stop_toward(&self, actor: &Actor, idle: &IdleBehaviour, way: Vec2) -> Option<Vec2> {
        [RADIUS, RADIUS / 2].map(|length| self.spot + way.with_length(length)).into_iter().find(
            |&stop| {
                !idle.is_past_leash(actor, stop)
                    && actor.would_stand(stop)
                    && actor.can_walk(actor.origin(), stop)
            },
        )
    }
}
