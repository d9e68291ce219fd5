//! Going somewhere without walking: across a map, or to another.

use pincer_protocol::{EntityId, Vec2};

use super::World;
use super::calendar::Appointment;
use crate::body::{Body, Handle};
use crate::hero::Hero;
use crate::items::Item;
use crate::journal::Happening;
use crate::level::Place;
use crate::monster::{Origin, PET_LEASH, Task};
use crate::rules::KindId;

/// An entity between two worlds of one room, with its pets and followers.
pub struct Traveller {
    /// The tick at which it left, by which its times are counted.
    tick: u32,
    load: Load,
}

enum Load {
    Item { item: Item, expires: Option<u32> },
    Party(Box<Party>),
}

struct Party {
    body: Body,
    /// `None` for a monster.
    hero: Option<Hero>,
    revives: Option<u32>,
    /// Each with whether it is a pet.
    retinue: Vec<(Body, bool)>,
    /// When each comes back, its kind, and the id that it had.
    dead_pets: Vec<(u32, KindId, EntityId)>,
}

impl Traveller {
    /// Its own id, and then those of all that it brings.
    pub fn ids(&self) -> impl Iterator<Item = EntityId> + '_ {
        let (id, retinue) = match &self.load {
            Load::Item { item, .. } => (item.id, &[][..]),
            Load::Party(party) => (party.body.handle.id, &party.retinue[..]),
        };
        [id].into_iter().chain(retinue.iter().map(|(body, _)| body.handle.id))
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
        let Some(handle) = self.bodies.find(id).map(|body| body.handle) else { return false };
        let Some(at) = self.send(handle, place) else { return false };
        for member in self.monsters.retinue(handle) {
            let body = &self.bodies[member.slot];
            let keeps_up = body.at.is_within(at, PET_LEASH) && self.scene().can_see(body.at, at);
            if body.is_alive() && !keeps_up {
                self.send(member, Some(Place::At(at)));
            }
        }
        true
    }

    /// Takes an entity out whole, with its living pets and followers. Each that is one of the
    /// level's spawns is replaced as if it had died.
    pub fn take(&mut self, id: EntityId) -> Option<Traveller> {
        let load = match self.bodies.find(id).map(|body| body.handle) {
            Some(handle) => Load::Party(Box::new(self.take_party(handle)?)),
            None => self.extract_item(id).map(|(item, expires)| Load::Item { item, expires })?,
        };
        Some(Traveller { tick: self.tick, load })
    }

    /// Puts in what was taken from a world with the same rules, placed as by [`World::add`]. It
    /// returns false if that would have failed; then all who travel have [gone](Happening::Gone).
    pub fn put(&mut self, traveller: Traveller, place: Option<Place>) -> bool {
        self.skip_to(traveller.tick);
        let ids: Vec<EntityId> = traveller.ids().collect();
        let is_in = !self.contains(ids[0])
            && match traveller.load {
                Load::Item { item, expires } => self.put_item(item, expires, place),
                Load::Party(party) => self.put_party(*party, place),
            };
        for id in ids {
            if !self.contains(id) {
                self.journal.tell(Happening::Gone { id });
            }
        }
        is_in
    }

    /// Moves a body to a point where it fits.
    pub(super) fn relocate(&mut self, handle: Handle, to: Vec2) {
        self.bodies.teleport(handle.slot, to, self.tick);
        self.note_arrival(handle.id);
    }

    /// Teleports one body, and returns where to.
    fn send(&mut self, handle: Handle, place: Option<Place>) -> Option<Vec2> {
        self.population.placement.note_vacancy(&self.bodies[handle.slot]);
        let at = self.find_spot(self.bodies[handle.slot].kind, place, Some(handle))?;
        self.relocate(handle, at);
        self.monsters.move_home(&mut self.bodies[handle.slot]);
        Some(at)
    }

    fn take_party(&mut self, handle: Handle) -> Option<Party> {
        let mut retinue = Vec::new();
        for member in self.monsters.retinue(handle) {
            let is_pet = matches!(self.monsters.origin(member), Some(Origin::Pet { .. }));
            if self.bodies[member.slot].is_alive() {
                retinue.extend(self.embark(member).map(|body| (body, is_pet)));
            } else if is_pet {
                self.remove(member.id);
            }
        }
        Some(Party {
            retinue,
            dead_pets: self.calendar.cancel_pets(handle),
            revives: self.calendar.cancel(Appointment::Revive(handle)),
            hero: self.extract_hero(handle.id),
            body: self.embark(handle)?,
        })
    }

    /// Takes a body out, less all that refers to this world.
    fn embark(&mut self, handle: Handle) -> Option<Body> {
        let mut body = self.extract_body(handle)?;
        self.combat.disarm(&mut body);
        body.drop_target();
        (body.z, body.asleep) = (0, false);
        Some(body)
    }

    fn put_item(&mut self, item: Item, expires: Option<u32>, place: Option<Place>) -> bool {
        let Some(at) = self.admit(item.kind, place) else { return false };
        self.items.insert(Item { at, spawn: None, ..item });
        self.calendar.plan(expires, Appointment::Expire(item.id));
        true
    }

    fn put_party(&mut self, party: Party, place: Option<Place>) -> bool {
        let Party { body, hero, revives, retinue, dead_pets } = party;
        let Some(leader) = self.disembark(body, place, Origin::Other) else { return false };
        if let Some(mut hero) = hero {
            hero.body = leader;
            self.has_lagging_heroes |= hero.lag.is_some();
            self.heroes.insert(leader.id, hero);
            self.calendar.plan(revives, Appointment::Revive(leader));
            self.note_arrival(leader.id);
        }
        let beside = Some(Place::At(self.bodies[leader.slot].at));
        let pet = |kind| Origin::Pet { owner: leader, kind };
        for (body, is_pet) in retinue {
            let origin = if is_pet { pet(body.kind) } else { Origin::Other };
            if let Some(member) = self.disembark(body, beside, origin) {
                self.monsters.assign(&mut self.bodies[member.slot], Task::Follow(leader));
            }
        }
        for (tick, kind, id) in dead_pets {
            self.calendar.plan(Some(tick), Appointment::Spawn(pet(kind), id));
        }
        true
    }

    fn disembark(&mut self, body: Body, place: Option<Place>, origin: Origin) -> Option<Handle> {
        if self.contains(body.handle.id) {
            return None;
        }
        let at = self.admit(body.kind, place)?;
        self.census.allow_for(body.stats(), self.stage.rules());
        let is_corpse = !body.is_alive() && !body.is_hero();
        let handle = self.bodies.insert(body, at, self.tick);
        self.monsters.add(&self.bodies[handle.slot], origin, self.tick);
        if is_corpse {
            self.plan_burial(handle);
        }
        Some(handle)
    }
}
