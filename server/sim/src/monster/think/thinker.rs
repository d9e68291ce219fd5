//! Carries out a standing intent, tick by tick.

use pincer_protocol::{State, TILE, Vec2};

use super::circle::{Circle, Circler, Move, may_visit};
use super::standing::{Anchor, Bearing, Movement, StandingIntent};
use crate::body::{Body, FACING_LENGTH, Handle};
use crate::monster::Actor;
use crate::monster::foothold::foothold;
use crate::monster::idle::IdleBehaviour;
use crate::monster::intent::{Goal, Intent};
use crate::rules::Permille;

const THINK_MS: u32 = 250;
/// How long it pushes toward a spot that is taken, and how near it must be to make do.
const PATIENCE_MS: u32 = 1000;
const THRONG: i32 = 3 * TILE;
/// How far from a point in a wall it looks for floor.
const NEAREST_FLOOR: i32 = 4 * TILE;

#[derive(Default, Hash)]
pub(in crate::monster) struct Thinker {
    movement: Movement,
    pace: Option<Permille>,
    face: Option<Bearing>,
    /// The target that it had at its last turn. `None` before its first.
    thought_of: Option<Option<Handle>>,
    next_turn: u32,
    /// The ticks that have ended with its turn due.
    overdue: u32,
    /// The floor that a [`Movement::Go`] leads to, if there is a way there.
    destination: Option<Vec2>,
    /// Where it stopped, at the end of that walk.
    settled: Option<Vec2>,
    is_blocked: bool,
    /// What its brain decided in the last tick: where it looks, and where it goes.
    has_a_say: bool,
    is_steering: bool,
    circler: Circler,
}

impl Thinker {
    /// If its turn is due, for how many ticks it has been put off. A new target cannot wait.
    pub(super) fn wait_for_turn(&mut self, body: &Body, tick: u32) -> Option<u32> {
        let is_due = self.overdue > 0 || self.next_turn <= tick || self.is_surprised(body);
        self.overdue += u32::from(is_due);
        self.overdue.checked_sub(1)
    }

    pub(super) fn take_up(&mut self, actor: &Actor, intent: &StandingIntent) {
        if !self.carries_on(intent.movement) {
            (self.settled, self.is_blocked, self.circler) = Default::default();
        }
        (self.movement, self.pace, self.face) = (intent.movement, intent.pace, intent.face);
        if let Movement::Go(point) = intent.movement {
            let floor = foothold(actor, point, || actor.body.radius + NEAREST_FLOOR);
            self.destination = floor.map(|floor| floor.at);
        }
        (self.thought_of, self.overdue) = (Some(actor.body.target), 0);
        self.next_turn = actor.world.next_beat(actor.body, THINK_MS);
    }

    pub(super) fn lapse(&mut self) {
        *self = Self { overdue: self.overdue, ..Self::default() };
    }

    pub(super) fn has_arrived(&self) -> bool {
        self.settled.is_some()
    }

    pub(super) fn is_blocked(&self) -> bool {
        self.is_blocked
    }

    /// The movement that it is carrying out, if it is not left to a tactic.
    pub(in crate::monster) fn steering(&self) -> Option<Movement> {
        self.is_steering.then_some(self.movement)
    }

    /// Whether it is slow by choice, and not because something holds it back.
    pub(in crate::monster) fn dawdles(&self, body: &Body) -> bool {
        self.is_steering && self.pace.is_some() && !body.steering.is_hindered()
    }

    /// `None` leaves it to its tactic, its search or its idling.
    pub(in crate::monster) fn intent(
        &mut self,
        actor: &Actor,
        target: Option<&Body>,
        idle: &IdleBehaviour,
        is_searching: bool,
    ) -> Option<Intent> {
        (self.has_a_say, self.is_steering) = (has_a_say(actor, target, idle), false);
        if !self.has_a_say {
            self.settled = None;
            return None;
        }
        let stance = if target.is_some() { State::Chase } else { State::Idle };
        // It does not strike a blow that its brain would forbid at the end of this tick.
        if self.is_surprised(actor.body) && self.overdue == 0 {
            return Some(Intent::stand(stance).without_attacking());
        }
        let step = match self.movement {
            Movement::Own | Movement::Tactic(_) => return self.stand_aside(is_searching),
            Movement::Keep { from: Anchor::Target, .. }
            | Movement::Orbit { centre: Anchor::Target, .. }
                if target.is_none() || is_searching =>
            {
                self.is_blocked = false;
                return self.stand_aside(is_searching);
            }
            Movement::Hold => Some(Move::Stand),
            Movement::Go(_) => self.go(actor, idle),
            Movement::Keep { from, band } => {
                circle(actor, target, idle, from).and_then(|it| self.circler.keep(&it, band))
            }
            Movement::Orbit { centre, radius, clockwise } => circle(actor, target, idle, centre)
                .and_then(|it| self.circler.orbit(&it, radius, clockwise)),
        };
        (self.is_blocked, self.is_steering) = (step.is_none(), step.is_some());
        let Some(step) = step else { return self.stand_aside(is_searching) };
        Some(match step {
            Move::Stand => Intent::stand(stance),
            Move::Walk(how, goal) => Intent::go(
                if target.is_some() { how } else { State::Idle },
                Goal { pace: self.pace.unwrap_or(goal.pace), ..goal },
            ),
        })
    }

    /// Where it looks, if its brain says. One that keeps a distance watches what it keeps it from.
    pub(in crate::monster) fn facing(&self, actor: &Actor, target: Option<&Body>) -> Option<Vec2> {
        let point = match (self.face, self.movement) {
            _ if !self.has_a_say => return None,
            (Some(Bearing::Angle(angle)), _) => return Some(angle.offset(FACING_LENGTH)),
            (Some(Bearing::Point(point)), _) => point,
            (Some(Bearing::Target), _) => target?.at,
            (
                None,
                Movement::Keep { from: anchor, .. } | Movement::Orbit { centre: anchor, .. },
            ) if self.is_steering => locate(actor, target, anchor)?.at,
            (None, _) => return None,
        };
        Some(point - actor.body.at)
    }

    /// One that searches must be free to look about.
    fn stand_aside(&mut self, is_searching: bool) -> Option<Intent> {
        self.has_a_say = !is_searching;
        None
    }

    fn is_surprised(&self, body: &Body) -> bool {
        self.thought_of != Some(body.target)
    }

    /// Whether its progress holds for `next`. A brain may move a circle at every turn.
    fn carries_on(&self, next: Movement) -> bool {
        match (self.movement, next) {
            (Movement::Keep { .. }, Movement::Keep { .. }) => true,
            (Movement::Orbit { clockwise: was, .. }, Movement::Orbit { clockwise, .. }) => {
                was == clockwise
            }
            (present, next) => present == next,
        }
    }

    fn go(&mut self, actor: &Actor, idle: &IdleBehaviour) -> Option<Move> {
        let point = self.destination.filter(|&point| !idle.is_past_leash(actor, point))?;
        let body = actor.body;
        self.settled.take_if(|spot| !body.at.is_within(*spot, body.radius + TILE / 2));
        let is_taken =
            actor.has_been_stalled(PATIENCE_MS) && body.at.is_within(point, body.radius + THRONG);
        if self.settled.is_none() && (is_taken || actor.has_reached(point)) {
            self.settled = Some(body.at);
        }
        Some(self.settled.map_or(Move::Walk(State::Flank, Goal::point(point)), |_| Move::Stand))
    }
}

/// A brain cannot hold up an order to go, the walk home that ends a hunt, or a pet whose owner has
/// left it behind. Nor does it stop one that is hurt enough to run.
fn has_a_say(actor: &Actor, target: Option<&Body>, idle: &IdleBehaviour) -> bool {
    match target {
        Some(_) => !actor.is_beaten(),
        None => {
            idle.is_home() && (idle.leader().is_none() || !idle.is_past_leash(actor, actor.body.at))
        }
    }
}

fn locate(actor: &Actor, target: Option<&Body>, anchor: Anchor) -> Option<Goal> {
    let body = match anchor {
        Anchor::Point(point) => return Some(Goal::point(point)),
        Anchor::Target => target?,
        Anchor::Body(id) => {
            let (bodies, me) = (actor.world.bodies, actor.body);
            bodies.find(id).filter(|it| it.handle != me.handle && !bodies.is_hidden_from(it, me))?
        }
    };
    Some(Goal::body(body, 0))
}

fn circle<'a>(
    actor: &'a Actor,
    target: Option<&Body>,
    idle: &'a IdleBehaviour,
    anchor: Anchor,
) -> Option<Circle<'a>> {
    let centre = locate(actor, target, anchor)?;
    // Its senses give up on a target that it cannot get at.
    let may_approach = anchor == Anchor::Target || may_visit(actor, idle, centre.at);
    Some(Circle { actor, idle, centre, may_approach })
}
