//! Going somewhere without walking: across a map, or to another.

use pincer_protocol::{EntityId, Vec2};

use super::World;
use super::schedule::Task;
use crate::body::{Body, Handle};
use crate::events::ScriptEvent;
use crate::hero::Hero;
use crate::items::Item;
use crate::level::Place;
use crate::monster::MonsterOrder::Follow;
use crate::monster::{PET_LEASH, SpawnSource};
use crate::rules::KindId;
use crate::veils::{Veils, VisibleTo};

/// An entity between two worlds of one room, with its pets and followers.
pub struct Traveller {
    /// The tick at which it left, by which its times are counted.
    tick: u32,
    payload: Payload,
    /// For each of its [ids](Self::ids).
    visible_to: Vec<VisibleTo>,
}

enum Payload {
    Item { item: Item, expires: Option<u32> },
    Group(Box<Group>),
}

struct Group {
    body: Body,
    /// `None` for a monster.
    hero: Option<Hero>,
    revives: Option<u32>,
    /// Each with whether it is a pet.
    followers: Vec<(Body, bool)>,
    /// When each comes back, its kind, and the id that it had.
    dead_pets: Vec<(u32, KindId, EntityId)>,
    /// Over those who laid their effects.
    veils: Veils,
}

impl Traveller {
    /// Its own id, and then those of all that it brings.
    pub fn ids(&self) -> impl Iterator<Item = EntityId> + '_ {
        let (id, followers) = match &self.payload {
            Payload::Item { item, .. } => (item.id, &[][..]),
            Payload::Group(group) => (group.body.handle.id, &group.followers[..]),
        };
        [id].into_iter().chain(followers.iter().map(|(body, _)| body.handle.id))
    }
}

impl World {
    /// Moves an entity to the free floor nearest to `place`; with none, a hero to an entry and
    /// anything else anywhere. That ends a dash, and is a monster's new home. Pets and followers
    /// come along, unless they are near the spot and can see it.
    pub fn teleport(&mut self, id: EntityId, place: Option<Place>) -> bool {
        if let Some(&item) = self.items.get(id) {
            let at = self.find_spot(item.kind, place, None);
            return at.map(|at| self.items.insert(Item { at, ..item })).is_some();
        }
        let Some(handle) = self.bodies.handle_of(id) else { return false };
        let Some(at) = self.send(handle, place) else { return false };
        for member in self.companions(handle) {
            let body = &self.bodies[member.slot];
            let keeps_up = body.at.is_within(at, PET_LEASH) && self.can_hit(body.at, at);
            if body.is_alive() && !keeps_up {
                self.send(member, Some(Place::At(at)));
            }
        }
        true
    }

    /// Takes an entity out whole, with its living pets and followers. Each that is one of the
    /// level's spawns is replaced as if it had died.
    pub fn take(&mut self, id: EntityId) -> Option<Traveller> {
        let payload = match self.bodies.handle_of(id) {
            Some(handle) => Payload::Group(Box::new(self.take_group(handle)?)),
            None => self.extract_item(id).map(|(item, expires)| Payload::Item { item, expires })?,
        };
        let mut traveller = Traveller { tick: self.tick, payload, visible_to: Vec::new() };
        traveller.visible_to = traveller.ids().map(|id| self.visible_to(id).clone()).collect();
        Some(traveller)
    }

    /// Puts in what was taken from a world with the same rules, placed as by [`World::add`]. It
    /// returns false if that would have failed; then all who travel have [gone](ScriptEvent::Gone).
    pub fn put(&mut self, traveller: Traveller, place: Option<Place>) -> bool {
        self.skip_to(traveller.tick);
        let ids: Vec<EntityId> = traveller.ids().collect();
        let is_in = !self.contains(ids[0])
            && match traveller.payload {
                Payload::Item { item, expires } => self.put_item(item, expires, place),
                Payload::Group(group) => self.put_group(*group, place),
            };
        for (id, visible_to) in ids.into_iter().zip(traveller.visible_to) {
            if !self.contains(id) {
                self.events.raise(ScriptEvent::Gone { id });
            } else if is_in {
                self.set_visible_to(id, visible_to);
            }
        }
        is_in
    }

    /// Moves a body to a point where it fits.
    pub(super) fn relocate(&mut self, handle: Handle, to: Vec2) {
        self.bodies.teleport(handle.slot, to, self.tick);
        self.note_arrival(handle.id);
    }

    /// A body's pets, and those of its followers from which it is not hidden.
    fn companions(&self, leader: Handle) -> Vec<Handle> {
        let mut members = self.monsters.followers_of(leader);
        members.retain(|&member| {
            matches!(self.monsters.origin(member), Some(SpawnSource::Pet { .. }))
                || !self.bodies.is_hidden_from(&self.bodies[leader.slot], &self.bodies[member.slot])
        });
        members
    }

    /// Teleports one body, and returns where to.
    fn send(&mut self, handle: Handle, place: Option<Place>) -> Option<Vec2> {
        self.population.placement.note_vacancy(&self.bodies[handle.slot]);
        let at = self.find_spot(self.bodies[handle.slot].kind, place, Some(handle))?;
        self.relocate(handle, at);
        self.monsters.move_home(&mut self.bodies[handle.slot]);
        Some(at)
    }

    fn take_group(&mut self, handle: Handle) -> Option<Group> {
        let mut followers = Vec::new();
        for member in self.companions(handle) {
            let is_pet = matches!(self.monsters.origin(member), Some(SpawnSource::Pet { .. }));
            if self.bodies[member.slot].is_alive() {
                followers.extend(self.detach(member).map(|body| (body, is_pet)));
            } else if is_pet {
                self.remove(member.id);
            }
        }
        let bodies = followers.iter().map(|(body, _)| body).chain([&self.bodies[handle.slot]]);
        Some(Group {
            veils: self.bodies.veils.select(bodies.flat_map(Body::effect_sources)),
            followers,
            dead_pets: self.schedule.cancel_pets(handle),
            revives: self.schedule.cancel(Task::Revive(handle)),
            hero: self.extract_hero(handle.id),
            body: self.detach(handle)?,
        })
    }

    /// Takes a body out, less all that refers to this world.
    fn detach(&mut self, handle: Handle) -> Option<Body> {
        let mut body = self.extract_body(handle)?;
        self.combat.disarm(&mut body, self.stage.rules(), self.tick);
        body.drop_target();
        (body.z, body.asleep) = (0, false);
        Some(body)
    }

    fn put_item(&mut self, item: Item, expires: Option<u32>, place: Option<Place>) -> bool {
        let Some(at) = self.admit(item.kind, place) else { return false };
        self.items.insert(Item { at, spawn: None, ..item });
        self.schedule.plan(expires, Task::Expire(item.id));
        true
    }

    fn put_group(&mut self, group: Group, place: Option<Place>) -> bool {
        let Group { body, hero, revives, followers, dead_pets, veils } = group;
        let Some(leader) = self.attach(body, place, SpawnSource::Other) else { return false };
        if let Some(mut hero) = hero {
            hero.body = leader;
            self.has_lagging_heroes |= hero.lag.is_some();
            self.heroes.insert(leader.id, hero);
            self.schedule.plan(revives, Task::Revive(leader));
            self.note_arrival(leader.id);
        }
        let beside = Some(Place::At(self.bodies[leader.slot].at));
        let pet = |kind| SpawnSource::Pet { owner: leader, kind };
        for (body, is_pet) in followers {
            let origin = if is_pet { pet(body.kind) } else { SpawnSource::Other };
            if let Some(member) = self.attach(body, beside, origin) {
                self.monsters.assign(&mut self.bodies[member.slot], Some(Follow(leader)));
            }
        }
        self.adopt_veils(&veils);
        for (tick, kind, id) in dead_pets {
            self.schedule.plan(Some(tick), Task::Spawn(pet(kind), id));
        }
        true
    }

    fn attach(&mut self, body: Body, place: Option<Place>, origin: SpawnSource) -> Option<Handle> {
        if self.contains(body.handle.id) {
            return None;
        }
        let at = self.admit(body.kind, place)?;
        self.spatial.allow_for(body.stats(), self.stage.rules());
        let is_corpse = !body.is_alive() && !body.is_hero();
        let (kind, handle) = (body.kind, self.insert_body(body, at));
        // With a boat, say, it can arrive where its kind cannot.
        if self.bodies[handle.slot].layer != self.stage.layer(kind)
            && let Some(at) = self.find_spot(kind, place, Some(handle))
        {
            self.bodies.teleport(handle.slot, at, self.tick);
        }
        self.monsters.add(&self.bodies[handle.slot], origin, self.tick);
        if is_corpse {
            self.plan_corpse_removal(handle);
        }
        Some(handle)
    }
}
