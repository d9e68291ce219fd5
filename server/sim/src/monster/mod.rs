//! Monsters' minds.
//!
//! A mind reads the world through a [`Scene`] and writes only its own memory. Each tick its
//! tactic says where it wants to be, its route finds the way, and its gait turns that into a
//! stride for the crowd to carry out.

mod actor;
mod attack;
mod errand;
mod gait;
mod grudge;
mod intent;
mod mind;
mod navigator;
mod orders;
mod pack;
mod route;
mod senses;
mod tactic;

use std::collections::BTreeSet;
use std::hash::Hasher;

use pincer_protocol::Vec2;

use self::actor::Actor;
use self::attack::Turns;
pub(crate) use self::errand::PET_LEASH;
use self::mind::{Milestone, Mind};
use self::navigator::Navigator;
pub(crate) use self::orders::Task;
use self::pack::Packs;
use self::senses::{Call, Lookout};
use crate::bodies::Bodies;
use crate::body::{Body, Handle};
use crate::combat::{Combat, Mark, Wound};
use crate::dice::Dice;
use crate::journal::{Happening, Journal};
use crate::rules::KindId;
use crate::scene::{Backdrop, Scene};

/// Why a monster or an item is in the world, and so what replaces it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Origin {
    /// The level's spawn of this index.
    Spawn(usize),
    Pet {
        owner: Handle,
        kind: KindId,
    },
    /// A script or a drop, or it has come from another map. Nothing replaces it.
    Other,
}

impl Origin {
    pub(crate) fn owner(self) -> Option<Handle> {
        if let Self::Pet { owner, .. } = self { Some(owner) } else { None }
    }
}

/// Each monster's mind, at its body's slot.
#[derive(Default)]
struct Minds(Vec<Option<Mind>>);

impl Minds {
    fn get(&self, monster: Handle) -> Option<&Mind> {
        self.0.get(monster.slot as usize)?.as_ref().filter(|mind| mind.body == monster)
    }

    fn get_mut(&mut self, monster: Handle) -> Option<&mut Mind> {
        self.0.get_mut(monster.slot as usize)?.as_mut().filter(|mind| mind.body == monster)
    }

    fn iter_mut(&mut self) -> impl Iterator<Item = &mut Mind> {
        self.0.iter_mut().flatten()
    }
}

pub(crate) struct Monsters {
    seed: u64,
    may_sleep: bool,
    minds: Minds,
    /// Each monster that has a [patron](Mind::patron), after that patron.
    retinues: BTreeSet<(Handle, Handle)>,
    navigator: Navigator,
    lookout: Lookout,
    packs: Packs,
    turns: Turns,
}

impl Monsters {
    pub(crate) fn new(seed: u64) -> Self {
        let (minds, retinues, navigator, lookout, packs, turns) = Default::default();
        Self { seed, may_sleep: true, minds, retinues, navigator, lookout, packs, turns }
    }

    pub(crate) fn keep_awake(&mut self) {
        self.may_sleep = false;
    }

    pub(crate) fn add(&mut self, body: &Body, origin: Origin, tick: u32) {
        let Some(brain) = body.stats().brain() else { return };
        let slot = body.handle.slot as usize;
        if self.minds.0.len() <= slot {
            self.minds.0.resize_with(slot + 1, || None);
        }
        let mind = Mind::new(body, brain, origin, Dice::new(self.seed, body.handle.id.0), tick);
        self.retinues.extend(mind.patron().map(|patron| (patron, body.handle)));
        self.minds.0[slot] = Some(mind);
    }

    /// Returns why it was there; `None` for a hero.
    pub(crate) fn remove(&mut self, monster: Handle) -> Option<Origin> {
        let mind = self.minds.0.get_mut(monster.slot as usize)?.take_if(|it| it.body == monster)?;
        if let Some(patron) = mind.patron() {
            self.retinues.remove(&(patron, monster));
        }
        Some(mind.origin)
    }

    /// `None` for a hero.
    pub(crate) fn origin(&self, body: Handle) -> Option<Origin> {
        self.minds.get(body).map(|mind| mind.origin)
    }

    /// A body's pets, and those that follow it and are nobody's pets.
    pub(crate) fn retinue(&self, patron: Handle) -> Vec<Handle> {
        let from_first = self.retinues.range((patron, Handle::LEAST)..);
        from_first.take_while(|(other, _)| *other == patron).map(|&(_, member)| member).collect()
    }

    pub(crate) fn record_count(&self) -> usize {
        self.minds.0.len() + self.retinues.len()
    }

    pub(crate) fn hash_into(&self, state: &mut impl Hasher) {
        self.minds.0.iter().flatten().for_each(|mind| mind.hash_into(state));
    }

    /// Call when a door has moved.
    pub(crate) fn forget_the_map(&mut self) {
        self.navigator.forget_the_map();
    }

    /// Lets the monsters whose turn it is look round, choose a target, and call their packs.
    pub(crate) fn sense(&mut self, backdrop: Backdrop, bodies: &mut Bodies) {
        self.navigator.begin_tick(backdrop.tick, backdrop.stage.rules(), self.minds.0.len());
        let mut calls: Vec<Call> = Vec::new();
        for mind in self.minds.iter_mut().filter(|mind| mind.senses.is_due(backdrop.tick)) {
            let scene = backdrop.with(bodies);
            let Some(actor) = Actor::new(&scene, mind.body) else { continue };
            let target = mind.senses.look(
                &actor,
                &mind.errand,
                mind.walk_to_target(),
                &mut self.lookout,
                &mut self.navigator,
            );
            calls.extend(mind.senses.call(&actor, target));
            let asleep = self.may_sleep && target.is_none() && mind.may_sleep(&actor);
            mind.senses.wait(&actor, asleep);
            let body = &mut bodies[mind.body.slot];
            (body.target, body.asleep, mind.asleep) = (target, asleep, asleep);
        }
        for call in calls {
            self.spread(call, backdrop, bodies);
        }
    }

    fn spread(&mut self, call: Call, backdrop: Backdrop, bodies: &mut Bodies) {
        let Some(caller) = self.minds.get_mut(call.by) else { return };
        if !caller.senses.take_breath(&backdrop.with(bodies)) {
            return;
        }
        backdrop.census.near(call.from, call.distance, |marker| {
            let (scene, handle) = (backdrop.with(bodies), bodies[marker.slot].handle);
            if let (Some(mind), Some(actor)) =
                (self.minds.get_mut(handle), Actor::new(&scene, handle))
                && mind.senses.hear(&actor, &mind.errand, &call, &self.navigator)
            {
                bodies[marker.slot].target = Some(call.target);
                (bodies[marker.slot].asleep, mind.asleep) = (false, false);
            }
        });
    }

    pub(crate) fn organise_packs(&mut self, scene: &Scene) {
        self.packs.organise(scene, &mut self.minds, &mut self.navigator);
    }

    /// Gives each waking monster a stride, or starts its wind-up.
    pub(crate) fn act(
        &mut self,
        backdrop: Backdrop,
        bodies: &mut Bodies,
        combat: &mut Combat,
        journal: &mut Journal,
    ) {
        let (rules, tick) = (backdrop.stage.rules(), backdrop.tick);
        for mind in self.minds.iter_mut().filter(|mind| !mind.asleep) {
            let scene = backdrop.with(bodies);
            let Some(actor) = Actor::new(&scene, mind.body) else { continue };
            let decision = mind.decide(&actor, &mut self.navigator);
            self.turns.extend(decision.attack);
            if decision.milestone == Some(Milestone::Arrives) {
                journal.tell(Happening::Arrived { id: mind.body.id, kind: actor.body.kind });
            }
            decision.apply(&mut bodies[mind.body.slot]);
        }
        for bid in self.turns.grant(&backdrop.with(bodies), combat) {
            let body = &mut bodies[bid.by.slot];
            combat.begin(body, bid.ability, Mark::Body(bid.target), 0, rules, tick);
            body.footwork.set_stride(Default::default());
            if let Some(mind) = self.minds.get_mut(bid.by) {
                mind.last_attack = tick;
            }
        }
    }

    /// Searches for the routes that monsters have asked for, in turn, until the budget is spent.
    pub(crate) fn search_paths(&mut self, scene: &Scene) {
        while let Some(monster) = self.navigator.next_in_line() {
            match (self.minds.get_mut(monster), Actor::new(scene, monster)) {
                (Some(mind), Some(actor)) => mind.router.take_turn(&actor, &mut self.navigator),
                _ => self.navigator.leave_line(),
            }
        }
    }

    /// Whether `target` is a monster that takes no harm from `attacker`.
    pub(crate) fn shuns(&self, scene: &Scene, target: Handle, attacker: Handle) -> bool {
        let Some(mind) = self.minds.get(target) else { return false };
        Actor::new(scene, target).zip(scene.bodies.get(attacker)).is_some_and(
            |(actor, attacker)| mind.senses.shuns(&actor, &mind.errand, attacker, &self.navigator),
        )
    }

    pub(crate) fn remember_wounds(&mut self, scene: &Scene, wounds: &[Wound]) {
        for wound in wounds {
            if let (Some(mind), Some(actor)) =
                (self.minds.get_mut(wound.target), Actor::new(scene, wound.target))
            {
                mind.senses.feel(&actor, wound);
            }
        }
    }

    /// A monster's route and its place on a ring, for the overlay.
    pub(crate) fn plans(&self, scene: &Scene, body: &Body) -> Option<(Vec<Vec2>, Option<Vec2>)> {
        let (mind, actor) = (self.minds.get(body.handle)?, Actor::new(scene, body.handle)?);
        let place = mind
            .assignment
            .place
            .zip(actor.target())
            .and_then(|(place, target)| place.point(&actor, target));
        Some((mind.router.points(), place))
    }
}
