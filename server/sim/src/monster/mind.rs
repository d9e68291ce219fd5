//! One monster's memory, and its decision in a tick.

use std::hash::{Hash, Hasher};

use pincer_protocol::{State, TILE, Vec2};

use super::attack::{self, Attack};
use super::decision::{Decision, Milestone, Motion, Plan, Progress};
use super::gait::GaitState;
use super::hazards::Caution;
use super::idle::{HomeState, IdleBehaviour};
use super::intent::{Goal, Intent, Urgency};
use super::navigator::Access;
use super::pack::{Assignment, hang_back};
use super::route::{Heading, Router};
use super::senses::{Candidates, Contest, Lookout, Senses, Verdict};
use super::tactic::{Circling, Hunt, TacticState, shorten_the_range};
use super::think::Thinker;
use super::trail::{Report, Reports};
use super::{Actor, Navigator, SpawnSource};
use crate::body::passing::Precedence;
use crate::body::{Body, FACING_LENGTH, Handle};
use crate::combat::Areas;
use crate::rng::Rng;
use crate::rules::{Brain, Tactic};

/// More than any walk that decides a right of way, so that urgency counts first.
const RANKS_PER_URGENCY: i32 = 1 << 28;
/// How long it gets nowhere before it makes do with where it is: in a search, and on its way home.
const SEARCH_STUCK_MS: u32 = 500;
const HOMEWARD_STUCK_MS: u32 = 3000;
/// How long it gets nowhere before it strikes at whoever is in its way.
const OBSTRUCTED_MS: u32 = 100;

/// The fields are in order of use, since a large world's minds do not fit in the cache.
#[repr(C)]
pub(super) struct Mind {
    pub(super) body: Handle,
    /// `None` unless the script gives its kind a brain.
    pub(super) thinker: Option<Box<Thinker>>,
    caution: Caution,
    /// The target and the tactic that `tactic_state` and `assignment` were made for.
    hunt: Option<(Handle, Tactic)>,
    /// The tick in which it last began a wind-up.
    pub(super) last_attack: u32,
    /// Whether it is holding back, for a place on a ring or for the rest of its pack.
    pub(super) is_waiting: bool,
    pub(super) assignment: Assignment,
    circling: Circling,
    /// An enemy that stood in its way at its last look.
    obstructor: Option<Handle>,
    tactic_state: TacticState,
    gait: GaitState,
    pub(super) idle: IdleBehaviour,
    pub(super) senses: Senses,
    pub(super) router: Router,
    rng: Rng,
    pub(super) origin: SpawnSource,
}

impl Mind {
    pub(super) fn new(
        body: &Body,
        brain: &Brain,
        origin: SpawnSource,
        mut rng: Rng,
        tick: u32,
    ) -> Self {
        Self {
            body: body.handle,
            origin,
            senses: Senses::default(),
            idle: IdleBehaviour::new(body.at, origin.owner()),
            assignment: Assignment::default(),
            router: Router::default(),
            thinker: None,
            last_attack: 0,
            is_waiting: false,
            obstructor: None,
            hunt: None,
            tactic_state: TacticState::new(brain.tactic),
            circling: Circling::default(),
            caution: Caution::default(),
            gait: GaitState::new(brain.gait, &mut rng, tick),
            rng,
        }
    }

    /// Whom it travels with: a pet's owner, or else the one that it follows.
    pub(super) fn patron(&self) -> Option<Handle> {
        self.origin.owner().or(self.idle.leader())
    }

    /// The tactic by which it last hunted `target`.
    pub(super) fn tactic_against(&self, target: Handle) -> Option<Tactic> {
        let hunt = self.hunt.filter(|(hunted, _)| *hunted == target && !self.is_steered());
        hunt.map(|(_, tactic)| tactic)
    }

    /// Whether its brain moves it, in place of a tactic.
    pub(super) fn is_steered(&self) -> bool {
        self.thinker.as_ref().is_some_and(|thinker| thinker.steering().is_some())
    }

    /// What is left of its way, if that is the shortest to its target.
    fn walk_to_target(&self) -> i32 {
        if self.assignment.is_direct()
            && !self.is_steered()
            && self.hunt.is_some_and(|(_, tactic)| tactic != Tactic::EVADE)
        {
            self.router.remaining()
        } else {
            0
        }
    }

    /// Looks round, and returns the target that it has from now on.
    pub(super) fn look(
        &mut self,
        actor: &Actor,
        lookout: &mut Lookout,
        navigator: &mut Navigator,
    ) -> Option<Handle> {
        let (verdict, sighted) = self.glance(actor, &lookout.reports, navigator);
        if let Some(target) = sighted {
            lookout.reports.add(Report::of(actor, target));
        }
        match verdict {
            Verdict::Settled(target) => target,
            Verdict::Open(contest) => {
                self.choose(actor, contest, &mut lookout.candidates, &mut Access::Sole(navigator))
            }
        }
    }

    /// See [`Senses::glance`].
    pub(super) fn glance<'a>(
        &mut self,
        actor: &Actor<'a>,
        reports: &Reports,
        navigator: &Navigator,
    ) -> (Verdict, Option<&'a Body>) {
        let dawdles = self.thinker.as_ref().is_some_and(|thinker| thinker.dawdles(actor.body));
        let is_walking = self.router.remaining() > 0 && !self.caution.will_wade() && !dawdles;
        self.senses.patience.note_headway(actor, is_walking);
        if actor.body.stance == State::Return
            && self.senses.patience.is_stuck(actor, HOMEWARD_STUCK_MS)
        {
            self.idle.settle();
        }
        let is_held_back = actor.body.steering.is_hindered()
            && self.senses.patience.is_stuck(actor, OBSTRUCTED_MS);
        self.obstructor = is_held_back.then(|| attack::obstructor(actor)).flatten();
        self.senses.glance(actor, &self.idle, self.walk_to_target(), reports, navigator)
    }

    /// See [`Senses::choose`].
    pub(super) fn choose(
        &mut self,
        actor: &Actor,
        contest: Contest,
        candidates: &mut Candidates,
        navigator: &mut Access,
    ) -> Option<Handle> {
        self.senses.choose(actor, &self.idle, contest, candidates, navigator)
    }

    /// Whether its target has died, gone or turned friendly since it last acted.
    pub(super) fn has_lost_target(&self, body: &Body) -> bool {
        self.hunt.is_some() && body.target.is_none()
    }

    /// Ends its hunt, and returns the next target if there is one to be had.
    pub(super) fn look_again(
        &mut self,
        actor: &Actor,
        lookout: &mut Lookout,
        navigator: &mut Navigator,
    ) -> Option<Handle> {
        self.note_target(actor, None);
        self.senses.trail.search = None;
        self.look(actor, lookout, navigator)
    }

    /// Call after a look that found no target. Returns whether it heals.
    pub(super) fn rest(&mut self, tick: u32) -> bool {
        self.idle.is_home() && self.senses.patience.rest(tick)
    }

    pub(super) fn may_sleep(&self, actor: &Actor) -> bool {
        let (world, body) = (actor.world, actor.body);
        let is_settled = self.idle.is_home() && body.z == 0 && body.winding_up.is_none();
        let leader = self.idle.leader().and_then(|leader| world.bodies.get(leader));
        is_settled
            && !self.senses.patience.needs_rest()
            && self.senses.search_spot().is_none()
            && leader.is_none_or(|leader| leader.asleep)
            && !world.spatial.has_hero_to_wake(body.at, actor.brain)
    }

    /// Has it look round and act in the next tick.
    pub(super) fn wake(&mut self, body: &mut Body) {
        body.asleep = false;
        self.senses.alert();
    }

    /// Forgets what it had planned from where it stood.
    pub(super) fn drop_plans(&mut self) {
        self.hunt = None;
        self.router.forget();
        self.senses.start_afresh();
    }

    pub(super) fn hash_into(&self, state: &mut impl Hasher) {
        (self.origin, &self.idle, self.last_attack, self.rng.fingerprint()).hash(state);
        self.thinker.iter().for_each(|thinker| thinker.hash(state));
    }

    /// Goes from its tactic through its route and its gait to one tick's step.
    pub(super) fn decide(
        &mut self,
        actor: &Actor,
        areas: &Areas,
        navigator: &mut Access,
    ) -> Progress {
        let body = actor.body;
        if !body.can_act(actor.world.tick) || body.winding_up.is_some() {
            return Progress::Decided(self.keep_still(actor));
        }
        let was_marching = matches!(self.idle.home_state(), HomeState::Marching { .. });
        let gives_up = self.heed_leash(actor, navigator);
        let intent = self.intend(actor, actor.target().filter(|_| !gives_up), navigator);
        if navigator.was_refused() {
            return Progress::None;
        }
        let arrives = was_marching && self.idle.is_home();
        let milestone =
            gives_up.then_some(Milestone::GivesUp).or(arrives.then_some(Milestone::Arrives));
        let mut heading = self.router.steer(actor, intent.goal.as_ref(), navigator);
        // One on tiles must see which tiles the others have claimed in this tick.
        let lacks_route = navigator.was_refused();
        if lacks_route || (navigator.is_shared() && actor.is_on_tiles()) {
            return Progress::Planned(Plan { intent, heading, lacks_route, milestone });
        }
        Progress::Decided(self.carry_out(actor, areas, &intent, &mut heading, milestone))
    }

    /// Finishes a decision that had to wait for a turn.
    pub(super) fn resume(
        &mut self,
        Plan { intent, mut heading, lacks_route, milestone }: Plan,
        actor: &Actor,
        areas: &Areas,
        navigator: &mut Access,
    ) -> Decision {
        if let Some(goal) = intent.goal.as_ref().filter(|_| lacks_route) {
            heading = self.router.resume(actor, goal, navigator);
        }
        self.carry_out(actor, areas, &intent, &mut heading, milestone)
    }

    // As a call, its copies stall the loop over a crowd.
    #[inline(always)]
    fn carry_out(
        &mut self,
        actor: &Actor,
        areas: &Areas,
        intent: &Intent,
        heading: &mut Option<Heading>,
        milestone: Option<Milestone>,
    ) -> Decision {
        let body = actor.body;
        self.caution.steer(actor, areas, heading);
        let mut step = self.gait.step(actor, heading.as_ref(), &mut self.rng);
        // It neither strikes nor looks at a target that it has lost.
        let has_target =
            milestone != Some(Milestone::GivesUp) && self.senses.search_spot().is_none();
        let target = actor.target().filter(|_| has_target);
        let attack = self.caution.vet(actor, self.choose_attack(actor, intent, target));
        self.is_waiting = intent.urgency == Urgency::Waiting;

        let to_target = match target {
            Some(target) if intent.stance != State::Flee => Some(target.at - body.at),
            _ => None,
        };
        step.request.rank = self.rank(body, intent, to_target);
        let thinker = self.thinker.as_ref().filter(|_| attack.is_none());
        let gaze = thinker.and_then(|thinker| thinker.facing(actor, target));
        let facing = (gaze.or(intent.facing.map(|facing| facing.offset(FACING_LENGTH))))
            .unwrap_or(self.facing(step.request.wish, to_target, attack.is_some()));
        let motion =
            Motion { stance: intent.stance, precedence: self.precedence(actor), step, facing };
        Decision { motion, attack, milestone }
    }

    /// The decision of one that winds up, reels or rushes. Only a wind-up follows its target.
    fn keep_still(&mut self, actor: &Actor) -> Decision {
        let (body, tick) = (actor.body, actor.world.tick);
        if body.is_staggered(tick) {
            self.tactic_state.interrupt(tick);
        }
        let target =
            actor.target().filter(|_| body.can_act(tick) && self.senses.search_spot().is_none());
        let facing = target.map_or(Vec2::ZERO, |target| target.at - body.at);
        let step = self.gait.keep_still(actor, &mut self.rng);
        let (stance, precedence) = (body.stance, body.steering.precedence);
        Decision {
            motion: Motion { stance, precedence, step, facing },
            attack: None,
            milestone: None,
        }
    }

    /// Turns for home if a hunt has taken it past its leash, and returns whether it has.
    fn heed_leash(&mut self, actor: &Actor, navigator: &Navigator) -> bool {
        if self.idle.is_past_leash(actor, actor.body.at)
            && let Some(target) = actor.target()
        {
            self.idle.recall();
            self.senses.trail.search = None;
            self.senses.patience.give_up_on(target, true, navigator);
            return true;
        }
        false
    }

    fn choose_attack(
        &self,
        actor: &Actor,
        intent: &Intent,
        target: Option<&Body>,
    ) -> Option<Attack> {
        if !intent.may_attack || !self.gait.can_attack(actor) {
            return None;
        }
        attack::choose(actor, target, self.last_attack).or_else(|| {
            let obstructor = actor.world.bodies.living(self.obstructor?)?;
            attack::choose(actor, target.and(Some(obstructor)), self.last_attack)
        })
    }

    /// It looks where it is going, and at its target when it stands or strikes.
    fn facing(&self, wish: Vec2, to_target: Option<Vec2>, attacks: bool) -> Vec2 {
        let faces_target = attacks || wish == Vec2::ZERO || self.gait.always_faces_target();
        to_target.filter(|_| faces_target).unwrap_or(wish)
    }

    fn precedence(&self, actor: &Actor) -> Precedence {
        let Some((_, tactic)) = self.hunt else { return Precedence::default() };
        let attack = actor.farthest_attack().filter(|_| tactic != Tactic::EVADE);
        attack.map_or(Precedence::ALOOF, |attack| Precedence::of_range(attack.range))
    }

    /// Its right of way in a crowd: by urgency, and then by how far it has to go.
    fn rank(&self, body: &Body, intent: &Intent, to_target: Option<Vec2>) -> i32 {
        let distance = match (intent.goal, to_target) {
            (Some(Goal { quarry: None, .. }) | None, Some(to_target)) => to_target.length(),
            _ => self.router.remaining(),
        };
        // One that fights from afar must not plug the way of those that have to get close.
        let stands_off =
            intent.goal.is_none() && to_target.is_some() && distance > body.radius + 3 * TILE;
        let urgency = if stands_off { Urgency::Waiting } else { intent.urgency };
        urgency as i32 * RANKS_PER_URGENCY + distance.min(RANKS_PER_URGENCY - TILE)
    }

    fn intend(&mut self, actor: &Actor, target: Option<&Body>, navigator: &mut Access) -> Intent {
        self.note_target(actor, target);
        if target.is_some() {
            self.idle.leave();
        }
        if let Some(thinker) = &mut self.thinker
            && let is_searching = self.senses.search_spot().is_some()
            && let Some(intent) = thinker.intent(actor, target, &self.idle, is_searching)
        {
            return intent;
        }
        // One that runs has no wish to find what it has lost.
        if let Some(search) = &mut self.senses.trail.search
            && (target.is_none() || actor.tactic() != Tactic::EVADE)
        {
            self.idle.leave();
            let is_stuck = self.senses.patience.is_stuck(actor, SEARCH_STUCK_MS);
            if let Some(point) = self.assignment.blind_run(actor)
                && !self.idle.is_past_leash(actor, point)
            {
                return Intent::go(State::Flank, Goal::point(point));
            }
            return search.intent(actor, &self.idle, is_stuck, &mut self.rng);
        }
        let Some(target) = target else {
            return self.idle.intent(actor, self.router.is_lost(), &mut self.rng);
        };
        if self.senses.patience.is_outshot(actor)
            && let Some(intent) = shorten_the_range(actor, target, &self.idle)
        {
            return intent;
        }
        let is_provoked = self.senses.patience.is_provoked(actor);
        let intent = self.tactic_state.intent(&mut Hunt {
            actor,
            target,
            lost_at: self.senses.search_spot(),
            // It does not keep to its place or its part while it is being worn down.
            assignment: if is_provoked { &Assignment::NONE } else { &self.assignment },
            is_provoked,
            idle: &self.idle,
            last_attack: self.last_attack,
            circling: &mut self.circling,
            rng: &mut self.rng,
            navigator,
        });
        let intent = match self.assignment.rear_pace.filter(|_| !is_provoked) {
            Some(pace) => hang_back(actor, target, intent, pace),
            None => intent,
        };
        // Going round a target must not lure it past its leash while the target itself is within.
        let strays = |goal: Goal| goal.quarry.is_none() && self.idle.is_past_leash(actor, goal.at);
        if intent.stance != State::Flee && intent.goal.is_some_and(strays) {
            let standoff = actor.standoff(target, target.at - actor.body.at);
            return Intent::go(State::Chase, Goal::body(target, standoff));
        }
        intent
    }

    /// Starts afresh if its target or its tactic has changed.
    fn note_target(&mut self, actor: &Actor, target: Option<&Body>) {
        let hunt = target.map(|target| (target.handle, actor.tactic()));
        if hunt == self.hunt {
            return;
        }
        if hunt.is_none() || self.hunt.is_none() {
            self.senses.patience.drop_anchor(actor);
        }
        self.hunt = hunt;
        self.tactic_state = TacticState::new(actor.tactic());
        (self.assignment, self.circling) = Default::default();
    }
}
