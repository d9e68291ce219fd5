//! Who appears and who goes: joins, leaves, spawns, deaths, drops and respawns.

use pincer_protocol::{EntityId, TILE, Vec2};

use super::schedule::Task;
use super::{World, context};
use crate::body::{Body, Handle};
use crate::events::ScriptEvent;
use crate::hero::Hero;
use crate::items::Item;
use crate::level::Place;
use crate::monster::SpawnSource;
use crate::placement::Placement;
use crate::rng::Rng;
use crate::rules::{HERO, Kind, KindId};

/// How long a dead monster lies, so that clients can show it fall.
const CORPSE_MS: u32 = 500;
/// How far each way drops fall from each other.
const SCATTER: i32 = TILE / 2;

pub(super) struct Population {
    pub(super) placement: Placement,
    pub(super) rng: Rng,
    item_placement: Placement,
    /// Items have their own stream, so that adding drops to a game moves none of its monsters.
    pub(super) item_rng: Rng,
}

impl Population {
    pub(super) fn new(seed: u64) -> Self {
        let (placement, item_placement) = (Placement::default(), Placement::ignoring_bodies());
        Self { placement, rng: Rng::new(seed, 0), item_placement, item_rng: Rng::new(seed, !0) }
    }

    pub(super) fn placement_for(&mut self, kind: &Kind) -> (&mut Placement, &mut Rng) {
        match kind.item() {
            Some(_) => (&mut self.item_placement, &mut self.item_rng),
            None => (&mut self.placement, &mut self.rng),
        }
    }
}

impl World {
    /// Adds a hero with its pets, or a monster or an item that nothing will replace. With no place,
    /// a hero is put at one of the level's entries and anything else anywhere. `id` brings one back
    /// under its old id.
    ///
    /// `None` if there is no such kind, if the id is in use, if it fits nowhere, or if a monster or
    /// an item would be one too many. Where only shut doors keep a hero out, it is put in one.
    pub fn add(
        &mut self,
        kind: KindId,
        place: Option<Place>,
        id: Option<EntityId>,
    ) -> Option<EntityId> {
        let is_hero = self.stage.rules().kinds.get(usize::from(kind))?.hero().is_some();
        if id.is_some_and(|id| id == EntityId::default() || self.contains(id)) {
            return None;
        }
        let at = self.admit(kind, place)?;
        let id = id.inspect(|&id| self.ids.reserve(id)).unwrap_or_else(|| self.ids.next());
        if is_hero {
            let hero = self.enter(id, kind, at);
            self.add_pets(hero);
        } else {
            self.appear(id, kind, at, SpawnSource::Other);
        }
        Some(id)
    }

    /// As [`World::add`], but bodies that are in the way do not move it aside.
    pub fn add_overlapping(&mut self, kind: KindId, place: Option<Place>) -> Option<EntityId> {
        let usual = std::mem::replace(&mut self.population.placement, Placement::ignoring_bodies());
        let id = self.add(kind, place, None);
        self.population.placement = usual;
        id
    }

    /// Puts a plain hero at one of the level's entries, with its pets.
    pub fn add_hero(&mut self) -> EntityId {
        self.add(HERO, None, None).expect("there is always room for a hero")
    }

    /// Takes an entity out of the world, and a hero's pets with it. One of the level's spawns is
    /// replaced as if it had died.
    pub fn remove(&mut self, id: EntityId) -> bool {
        let is_hero = self.heroes.contains_key(&id);
        let is_found = match self.bodies.handle_of(id) {
            Some(body) => {
                self.extract_hero(id);
                self.extract_body(body);
                self.remove_pets(body);
                true
            }
            None => self.extract_item(id).is_some(),
        };
        if is_found && !is_hero {
            self.events.raise(ScriptEvent::Gone { id });
        }
        is_found
    }

    /// Raises a dead hero at full health: at `place`, or with none where it lies.
    pub fn revive(&mut self, hero: EntityId, place: Option<Place>) -> bool {
        let Some(body) = self.bodies.find(hero).filter(|body| body.is_hero() && !body.is_alive())
        else {
            return false;
        };
        let (handle, kind, lies_at) = (body.handle, body.kind, body.at);
        let at = place.and_then(|place| self.find_spot(kind, Some(place), None));
        self.schedule.cancel(Task::Revive(handle));
        self.bodies[handle.slot].revive();
        self.events.raise(ScriptEvent::Revived { hero });
        self.relocate(handle, at.unwrap_or(lies_at));
        true
    }

    /// For scenarios, whose heroes get their pets from [`World::populate`].
    pub(crate) fn add_hero_at(&mut self, at: Vec2) -> EntityId {
        let at = self.admit(HERO, Some(Place::At(at))).unwrap_or(at);
        self.enter(self.ids.next(), HERO, at).id
    }

    pub(crate) fn populate(&mut self) {
        for hero in self.heroes.values().map(|hero| hero.body).collect::<Vec<_>>() {
            self.add_pets(hero);
        }
        for (index, spawn) in self.stage.clone().level().spawns.iter().enumerate() {
            let kind = self.stage.rules().kind(spawn.kind);
            let (placement, rng) = self.population.placement_for(kind);
            let mut spots = placement.place_group(&context!(self).with(&self.bodies), spawn, rng);
            // Neighbours on the map become neighbours in memory, and mostly stay so.
            spots.sort_by_key(|at| (at.y / (16 * TILE), at.x));
            for at in spots {
                self.appear(self.ids.next(), spawn.kind, at, SpawnSource::Spawn(index));
            }
        }
        self.rebuild_index();
    }

    /// Puts what follows from a death in the schedule, and lets its drops fall.
    pub(super) fn handle_death(&mut self, dead: Handle) {
        self.bodies.has_lost_targets = true;
        self.population.placement.note_vacancy(&self.bodies[dead.slot]);
        match self.monsters.origin(dead) {
            Some(origin) => {
                self.plan_corpse_removal(dead);
                self.plan_replacement(origin, dead.id);
            }
            None => self.plan_revival(dead),
        }
        let Body { kind, at, .. } = self.bodies[dead.slot];
        if !self.stage.rules().kind(kind).drops.is_empty() {
            self.drop_items(kind, at);
        }
    }

    /// Does what the schedule holds for this tick.
    pub(super) fn run_schedule(&mut self) {
        while let Some(task) = self.schedule.take_due(self.tick) {
            match task {
                Task::RemoveCorpse(monster) => {
                    self.extract_body(monster);
                    self.events.raise(ScriptEvent::Gone { id: monster.id });
                }
                Task::Revive(hero) => {
                    let entry = self.draw_entry();
                    self.revive(hero.id, Some(entry));
                }
                Task::Spawn(origin, _) => self.spawn(origin),
                Task::Expire(item) => _ = self.remove(item),
            }
        }
    }

    pub(super) fn plan_corpse_removal(&mut self, monster: Handle) {
        let tick = self.tick + self.stage.rules().ticks(CORPSE_MS);
        self.schedule.plan(Some(tick), Task::RemoveCorpse(monster));
    }

    pub(super) fn plan_revival(&mut self, hero: Handle) {
        let tick = self.respawn_of(hero).map(|delay| self.tick + delay.max(1));
        self.schedule.plan(tick, Task::Revive(hero));
    }

    fn plan_replacement(&mut self, origin: SpawnSource, id: EntityId) {
        let delay = match origin {
            SpawnSource::Spawn(spawn) => self.stage.level().spawns[spawn].respawn,
            SpawnSource::Pet { owner, .. } => self.respawn_of(owner),
            SpawnSource::Other => None,
        };
        self.schedule.plan(delay.map(|delay| self.tick + delay), Task::Spawn(origin, id));
    }

    pub(super) fn respawn_of(&self, hero: Handle) -> Option<u32> {
        self.bodies.get(hero)?.stats().hero()?.respawn
    }

    pub(super) fn contains(&self, id: EntityId) -> bool {
        self.bodies.find(id).is_some() || self.items.get(id).is_some()
    }

    pub(super) fn enter(&mut self, id: EntityId, kind: KindId, at: Vec2) -> Handle {
        let hero = self.insert_body(Body::new(id, kind, self.stage.profile(kind)), at);
        self.heroes.insert(id, Hero::new(hero, self.stage.rules()));
        self.note_arrival(id);
        hero
    }

    pub(super) fn add_pets(&mut self, owner: Handle) {
        let pets = self.bodies[owner.slot].stats().hero().map(|hero| hero.pets.clone());
        for kind in pets.unwrap_or_default() {
            self.spawn(SpawnSource::Pet { owner, kind });
        }
    }

    /// Removes a hero's pets, and those that were to come back.
    pub(super) fn remove_pets(&mut self, owner: Handle) {
        self.schedule.cancel_pets(owner);
        let mut followers = self.monsters.followers_of(owner);
        followers.sort_unstable_by_key(|member| member.slot);
        for member in followers {
            if matches!(self.monsters.origin(member), Some(SpawnSource::Pet { .. })) {
                self.remove(member.id);
            }
        }
    }

    fn spawn(&mut self, origin: SpawnSource) {
        let (kind, place) = match origin {
            SpawnSource::Spawn(spawn) => {
                let spawn = self.stage.level().spawns[spawn];
                (spawn.kind, spawn.place)
            }
            SpawnSource::Pet { owner, kind } => (kind, Place::At(self.bodies[owner.slot].at)),
            SpawnSource::Other => return,
        };
        if let Some(at) = self.place(kind, place, None) {
            self.appear(self.ids.next(), kind, at, origin);
        }
    }

    /// Makes a monster or an item.
    pub(super) fn appear(&mut self, id: EntityId, kind: KindId, at: Vec2, origin: SpawnSource) {
        if let Some(rules) = self.stage.rules().kind(kind).item() {
            let spawn = if let SpawnSource::Spawn(spawn) = origin { Some(spawn) } else { None };
            let expiry = rules.lifetime.map(|ticks| self.tick + ticks.max(1));
            self.items.insert(Item { id, kind, at, spawn });
            self.schedule.plan(expiry, Task::Expire(id));
        } else {
            let body = Body::new(id, kind, self.stage.profile(kind));
            let monster = self.insert_body(body, at);
            self.monsters.add(&self.bodies[monster.slot], origin, self.tick);
            if let SpawnSource::Spawn(spawn) = origin
                && let Some(facing) = self.stage.level().spawns[spawn].facing
            {
                self.monsters.face(&mut self.bodies[monster.slot], facing);
            }
        }
        self.events.raise(ScriptEvent::Appeared { id, kind });
    }

    fn drop_items(&mut self, kind: KindId, at: Vec2) {
        let mut is_first = true;
        for drop in &self.stage.clone().rules().kind(kind).drops {
            if !self.population.item_rng.chance(drop.chance) {
                continue;
            }
            for _ in 0..drop.count {
                let corner = Vec2::new(SCATTER, SCATTER);
                let aside = at - corner + self.population.item_rng.point(corner * 2);
                let lies_aside = !std::mem::take(&mut is_first) && self.can_hit(at, aside);
                let place = Place::At(if lies_aside { aside } else { at });
                if self.add(drop.item, Some(place), None).is_none() {
                    break;
                }
            }
        }
    }

    /// Takes a hero's player out, and leaves its body.
    pub(super) fn extract_hero(&mut self, id: EntityId) -> Option<Hero> {
        let mut hero = self.heroes.remove(&id)?;
        for zone in std::mem::take(&mut hero.contacts).zones {
            self.events.raise(ScriptEvent::LeftZone { hero: id, zone });
        }
        Some(hero)
    }

    /// Takes a body out, with its mind and its place in the schedule.
    pub(super) fn extract_body(&mut self, handle: Handle) -> Option<Body> {
        let body = self.bodies.remove(handle)?;
        self.population.placement.note_vacancy(&body);
        let origin = self.monsters.remove(handle);
        if !body.is_alive() {
            self.schedule.cancel(Task::RemoveCorpse(handle));
            self.schedule.cancel(Task::Revive(handle));
        } else if let Some(origin @ SpawnSource::Spawn(_)) = origin {
            self.plan_replacement(origin, handle.id);
        }
        Some(body)
    }

    /// Returns the item, and the tick at which it would have expired.
    pub(super) fn extract_item(&mut self, id: EntityId) -> Option<(Item, Option<u32>)> {
        let item = self.items.remove(id)?;
        if let Some(spawn) = item.spawn {
            self.plan_replacement(SpawnSource::Spawn(spawn), id);
        }
        Some((item, self.schedule.cancel(Task::Expire(id))))
    }
}
