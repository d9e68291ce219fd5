//! Monsters' minds.
//!
//! A mind reads the world through a [`WorldView`] and writes only its own memory. Each tick its
//! tactic says where it wants to be, its route finds the way, and its gait turns that into a
//! move request for the crowd to carry out.
//!
//! In a small world minds take turns. In a [large](WorldView::is_large) one they work at once, on
//! any number of threads, and only what needs the navigator or claims a tile is left for turns.

mod acting;
mod actor;
mod aggro;
mod attack;
mod decision;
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
mod sensing;
mod stimuli;
mod tactic;
pub(crate) mod think;
mod trail;
mod worth;

use std::collections::BTreeSet;
use std::hash::Hasher;

use pincer_protocol::{State, Vec2};

use self::acting::Decisions;
use self::actor::Actor;
use self::attack::Attack;
pub(crate) use self::idle::PET_LEASH;
pub(crate) use self::map_changes::MapChange;
use self::mind::Mind;
use self::minds::Minds;
use self::navigator::Navigator;
pub use self::orders::MonsterOrder;
use self::pack::Packs;
use self::senses::Lookout;
use self::sensing::Looks;
use crate::body::{Body, Handle};
use crate::rng::Rng;
use crate::rules::KindId;
use crate::world_view::WorldView;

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

#[derive(Default)]
pub(crate) struct Monsters {
    seed: u64,
    may_sleep: bool,
    minds: Minds,
    /// How many were awake in the last tick.
    awake: usize,
    /// Each monster that has a [patron](Mind::patron), after that patron.
    followers: BTreeSet<(Handle, Handle)>,
    navigator: Navigator,
    lookout: Lookout,
    packs: Packs,
    /// This tick's, before they are granted.
    attacks: Vec<Attack>,
    roll: think::Roll,
    /// One for each part of a large world.
    looks: Vec<Looks>,
    decisions: Vec<Decisions>,
}

impl Monsters {
    pub(crate) fn new(seed: u64) -> Self {
        Self { seed, may_sleep: true, ..Self::default() }
    }

    pub(crate) fn awake(&self) -> usize {
        self.awake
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

    pub(crate) fn organise_packs(&mut self, world: &WorldView) {
        self.packs.organise(world, &mut self.minds, &mut self.navigator);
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
