//! Taking back a spawn or a removal, for a script that failed after making it.

use pincer_protocol::EntityId;

use super::World;
use super::calendar::Appointment;
use crate::body::Body;
use crate::items::Item;
use crate::journal::Happening;
use crate::monster::Origin;

/// A monster or an item that has been removed, and can yet be put back.
pub struct Removed(Remains);

enum Remains {
    Monster { body: Box<Body>, origin: Origin },
    Item { item: Item, expires: Option<u32> },
}

impl World {
    /// As [`World::remove`], for a monster or an item, but it can be [restored](World::restore).
    pub fn withdraw(&mut self, id: EntityId) -> Option<Removed> {
        let remains = match self.bodies.find(id).map(|body| body.handle) {
            Some(handle) => {
                let origin = self.monsters.origin(handle)?;
                Remains::Monster { body: Box::new(self.extract_body(handle)?), origin }
            }
            None => self.extract_item(id).map(|(item, expires)| Remains::Item { item, expires })?,
        };
        self.journal.tell(Happening::Gone { id });
        Some(Removed(remains))
    }

    /// Puts back what was withdrawn since the happenings were last taken. A monster comes back
    /// with no orders.
    pub fn restore(&mut self, Removed(remains): Removed) {
        let id = match remains {
            Remains::Monster { body, origin } => {
                let (at, is_alive) = (body.at, body.is_alive());
                let handle = self.bodies.insert(*body, at, self.tick);
                self.monsters.add(&self.bodies[handle.slot], origin, self.tick);
                match is_alive {
                    true => drop(self.calendar.cancel(Appointment::Spawn(origin, handle.id))),
                    false => self.plan_burial(handle),
                }
                handle.id
            }
            Remains::Item { item, expires } => {
                if let Some(spawn) = item.spawn {
                    self.calendar.cancel(Appointment::Spawn(Origin::Spawn(spawn), item.id));
                }
                self.calendar.plan(expires, Appointment::Expire(item.id));
                self.items.insert(item);
                item.id
            }
        };
        self.journal.retract(|it| *it == Happening::Gone { id });
    }

    /// Keeps from the script that an entity appeared, if it has yet to hear of that.
    pub fn retract_appearance(&mut self, entity: EntityId) {
        self.journal.retract(|it| matches!(*it, Happening::Appeared { id, .. } if id == entity));
    }
}
