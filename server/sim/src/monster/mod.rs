//! Monsters' minds.
//!
//! A mind reads the world through a [`WorldView`] and writes only its own memory. Each tick its
//! tactic says where it wants to be, its route finds the way, and its gait turns that into a
//! move request for the crowd to carry out.

mod actor;
mod aggro;
mod attack;
mod foothold;
mod gait;
mod hazards;
mod idle;
mod intent;
mod map_changes;
mod mind;
mod minds;
mod navigator;
mod orders;
mod pack;
mod patience;
mod route;
mod search;
mod senses;
mod stimuli;
mod tactic;
pub(crate) mod think;
mod trail;
mod worth;

use std::collections::BTreeSet;
use std::hash::Hasher;

use pincer_protocol::{State, Vec2};

use self::actor::Actor;
use self::attack::AttackTokens;
pub(crate) use self::idle::PET_LEASH;
pub(crate) use self::map_changes::MapChange;
use self::mind::{Milestone, Mind};
use self::minds::Minds;
use self::navigator::Navigator;
pub use self::orders::MonsterOrder;
use self::pack::Packs;
use self::senses::{CallForHelp, Lookout};
use crate::bodies::Bodies;
use crate::body::{Body, Handle};
use crate::combat::{Combat, Target};
use crate::events::{EventQueue, ScriptEvent};
use crate::rng::Rng;
use crate::rules::KindId;
use crate::world_view::{TickContext, WorldView};

/// Why a monster or an item is in the world, and so what replaces it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum SpawnSource {
    /// The level's spawn of this index.
    Spawn(usize),
    Pet {
        owner: Handle,
        kind: KindId,
    },
    /// A script or a drop, or it has come from another map. Nothing replaces it.
    Other,
}

impl SpawnSource {
    pub(crate) fn owner(self) -> Option<Handle> {
        if let Self::Pet { owner, .. } = self { Some(owner) } else { None }
    }
}

/// What a monster is about, where its state does not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// It walks its patrol.
    Patrolling,
    /// It holds back from its target, for a place on a ring or for the rest of its pack.
    Waiting,
    /// It looks about this spot, where it lost its target or heard a noise.
    Searching(Vec2),
    /// It makes for this point, to head off its target.
    CuttingOff(Vec2),
    /// It moves as its brain says.
    Steered(think::Movement),
}

pub(crate) struct Monsters {
    seed: u64,
    may_sleep: bool,
    minds: Minds,
    /// Each monster that has a [patron](Mind::patron), after that patron.
    followers: BTreeSet<(Handle, Handle)>,
    navigator: Navigator,
    lookout: Lookout,
    packs: Packs,
    tokens: AttackTokens,
    roll: think::Roll,
}

impl Monsters {
    pub(crate) fn new(seed: u64) -> Self {
        let (minds, followers, navigator, lookout, packs, tokens, roll) = Default::default();
        Self { seed, may_sleep: true, minds, followers, navigator, lookout, packs, tokens, roll }
    }

    pub(crate) fn keep_awake(&mut self) {
        self.may_sleep = false;
    }

    pub(crate) fn add(&mut self, body: &Body, origin: SpawnSource, tick: u32) {
        let Some(brain) = body.stats().brain() else { return };
        let mind = Mind::new(body, brain, origin, Rng::new(self.seed, body.handle.id.0), tick);
        self.followers.extend(mind.patron().map(|patron| (patron, body.handle)));
        self.minds.insert(mind);
        self.enrol(body);
    }

    /// Returns why it was there; `None` for a hero.
    pub(crate) fn remove(&mut self, monster: Handle) -> Option<SpawnSource> {
        let mind = self.minds.remove(monster)?;
        if let Some(patron) = mind.patron() {
            self.followers.remove(&(patron, monster));
        }
        Some(mind.origin)
    }

    /// `None` for a hero.
    pub(crate) fn origin(&self, body: Handle) -> Option<SpawnSource> {
        self.minds.get(body).map(|mind| mind.origin)
    }

    /// Each pet or follower, after its leader.
    pub(crate) fn followers(&self) -> impl Iterator<Item = (Handle, Handle)> {
        self.followers.iter().copied()
    }

    /// A body's pets, and those that follow it and are nobody's pets.
    pub(crate) fn followers_of(&self, patron: Handle) -> Vec<Handle> {
        let from_first = self.followers.range((patron, Handle::LEAST)..);
        from_first.take_while(|(other, _)| *other == patron).map(|&(_, member)| member).collect()
    }

    pub(crate) fn record_count(&self) -> usize {
        self.minds.capacity() + self.followers.len()
    }

    pub(crate) fn hash_into(&self, state: &mut impl Hasher) {
        self.minds.iter().for_each(|mind| mind.hash_into(state));
    }

    pub(crate) fn note_map_change(&mut self, change: MapChange) {
        self.navigator.note_map_change(change);
    }

    /// Call when a body crosses other ground than before.
    pub(crate) fn forget_route(&mut self, monster: Handle) {
        if let Some(mind) = self.minds.get_mut(monster) {
            mind.drop_plans();
            self.navigator.restart_search_of(monster);
        }
    }

    /// Lets the monsters whose turn it is look round, choose a target, and call their packs.
    pub(crate) fn sense(&mut self, context: TickContext, bodies: &mut Bodies) {
        self.navigator.begin_tick(context.tick, context.stage.rules(), self.minds.capacity());
        let mut calls: Vec<CallForHelp> = Vec::new();
        self.minds.for_each_due(context.tick, |mind| {
            let world = context.with(bodies);
            let Some(actor) = Actor::new(&world, mind.body) else { return };
            let target = mind.look(&actor, &mut self.lookout, &mut self.navigator);
            calls.extend(mind.senses.call(&actor, target));
            let heals = target.is_none() && mind.rest(context.tick);
            let asleep = self.may_sleep && target.is_none() && mind.may_sleep(&actor);
            mind.senses.wait(&actor, asleep);
            let body = &mut bodies[mind.body.slot];
            (body.target, body.asleep, mind.asleep) = (target, asleep, asleep);
            if heals {
                body.recover();
            }
        });
        for call in calls {
            self.spread(call, context, bodies);
        }
    }

    fn spread(&mut self, call: CallForHelp, context: TickContext, bodies: &mut Bodies) {
        let Some(caller) = self.minds.get_mut(call.by) else { return };
        if !caller.senses.try_call(&context.with(bodies)) {
            return;
        }
        context.spatial.near(call.from, call.distance, |proxy| {
            let (world, handle) = (context.with(bodies), bodies[proxy.slot].handle);
            if let (Some(mind), Some(actor)) =
                (self.minds.get_mut(handle), Actor::new(&world, handle))
                && mind.senses.hear(&actor, &mind.idle, &call, &self.navigator)
            {
                bodies[proxy.slot].target = Some(call.target);
                (bodies[proxy.slot].asleep, mind.asleep) = (false, false);
            }
        });
    }

    pub(crate) fn organise_packs(&mut self, world: &WorldView) {
        self.packs.organise(world, &mut self.minds, &mut self.navigator);
    }

    /// Gives each waking monster a move request, or starts its wind-up.
    pub(crate) fn act(
        &mut self,
        context: TickContext,
        bodies: &mut Bodies,
        combat: &mut Combat,
        events: &mut EventQueue,
    ) {
        let (rules, tick) = (context.stage.rules(), context.tick);
        self.minds.for_each_awake(|mind| {
            // It looks for another at once, so that it does not turn for home in between.
            if mind.has_lost_target(&bodies[mind.body.slot]) {
                let world = context.with(bodies);
                bodies[mind.body.slot].target = Actor::new(&world, mind.body).and_then(|actor| {
                    mind.look_again(&actor, &mut self.lookout, &mut self.navigator)
                });
            }
            let world = context.with(bodies);
            let Some(actor) = Actor::new(&world, mind.body) else { return };
            let decision = mind.decide(&actor, &combat.areas, &mut self.navigator);
            self.tokens.extend(decision.attack);
            if decision.milestone == Some(Milestone::Arrives) {
                events.raise(ScriptEvent::Arrived { id: mind.body.id, kind: actor.body.kind });
            }
            decision.apply(&mut bodies[mind.body.slot]);
        });
        for attack in self.tokens.grant(&context.with(bodies), combat) {
            let body = &mut bodies[attack.by.slot];
            let aim_at = attack.way.map_or(Target::Body(attack.target), Target::Direction);
            combat.begin(body, attack.ability, aim_at, 0, rules, tick);
            body.steering.request_move(Default::default());
            if let Some(mind) = self.minds.get_mut(attack.by) {
                mind.last_attack = tick;
                if body.profile.ability(attack.ability, rules).is_attack() {
                    mind.senses.patience.strike(tick);
                }
            }
        }
    }

    /// Searches for the routes that monsters have asked for, in turn, until the budget is spent.
    pub(crate) fn search_paths(&mut self, world: &WorldView) {
        while let Some(monster) = self.navigator.next_search() {
            match (self.minds.get_mut(monster), Actor::new(world, monster)) {
                (Some(mind), Some(actor)) => mind.router.take_turn(&actor, &mut self.navigator),
                _ => self.navigator.dequeue_search(),
            }
        }
    }

    /// A monster's route and its place on a ring, for the overlay.
    pub(crate) fn plans(
        &self,
        world: &WorldView,
        body: &Body,
    ) -> Option<(Vec<Vec2>, Option<Vec2>)> {
        let (mind, actor) = (self.minds.get(body.handle)?, Actor::new(world, body.handle)?);
        let place = mind
            .assignment
            .place
            .zip(actor.target())
            .and_then(|(place, target)| place.point(&actor, target));
        Some((mind.router.points(), place))
    }

    /// What a monster is about, where its state does not say.
    pub(crate) fn activity(&self, world: &WorldView, body: &Body) -> Option<Activity> {
        let (mind, actor) = (self.minds.get(body.handle)?, Actor::new(world, body.handle)?);
        if let Some(movement) = mind.thinker.as_ref().and_then(|thinker| thinker.steering()) {
            return Some(Activity::Steered(movement));
        }
        if let Some(point) = mind.assignment.cut_off_point().filter(|_| body.stance == State::Flank)
        {
            return Some(Activity::CuttingOff(point));
        }
        if let Some(spot) = mind.senses.search_spot() {
            return Some(Activity::Searching(spot));
        }
        let Some(target) = actor.target() else {
            return mind.idle.is_patrolling(&actor).then_some(Activity::Patrolling);
        };
        let holds_back =
            mind.is_waiting || (body.stance == State::Chase && mind.router.remaining() == 0);
        (holds_back && !actor.can_strike(actor.farthest_attack(), target))
            .then_some(Activity::Waiting)
    }
}
