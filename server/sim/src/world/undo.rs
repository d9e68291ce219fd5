//! Taking back a spawn or a removal, for a script that failed after making it.

use pincer_protocol::EntityId;

use super::World;
use super::schedule::Task;
use crate::body::Body;
use crate::events::ScriptEvent;
use crate::items::Item;
use crate::monster::SpawnSource;

/// A monster or an item that has been removed, and can yet be put back.
pub struct Removed(Contents);

enum Contents {
    Monster { body: Box<Body>, origin: SpawnSource },
    Item { item: Item, expires: Option<u32> },
}

impl World {
    /// As [`World::remove`], for a monster or an item, but it can be [restored](World::restore).
    pub fn withdraw(&mut self, id: EntityId) -> Option<Removed> {
        let contents = match self.bodies.handle_of(id) {
            Some(handle) => {
                let origin = self.monsters.origin(handle)?;
                Contents::Monster { body: Box::new(self.extract_body(handle)?), origin }
            }
            None => {
                self.extract_item(id).map(|(item, expires)| Contents::Item { item, expires })?
            }
        };
        self.events.raise(ScriptEvent::Gone { id });
        Some(Removed(contents))
    }

    /// Puts back what was withdrawn since the script events were last taken. A monster comes back
    /// with no orders.
    pub fn restore(&mut self, Removed(contents): Removed) {
        let id = match contents {
            Contents::Monster { body, origin } => {
                let (at, is_alive) = (body.at, body.is_alive());
                let handle = self.insert_body(*body, at);
                self.monsters.add(&self.bodies[handle.slot], origin, self.tick);
                match is_alive {
                    true => drop(self.schedule.cancel(Task::Spawn(origin, handle.id))),
                    false => self.plan_corpse_removal(handle),
                }
                handle.id
            }
            Contents::Item { item, expires } => {
                if let Some(spawn) = item.spawn {
                    self.schedule.cancel(Task::Spawn(SpawnSource::Spawn(spawn), item.id));
                }
                self.schedule.plan(expires, Task::Expire(item.id));
                self.items.insert(item);
                item.id
            }
        };
        self.events.retract(|it| *it == ScriptEvent::Gone { id });
    }

    /// Keeps from the script that an entity appeared, if it has yet to hear of that.
    pub fn retract_appearance(&mut self, entity: EntityId) {
        self.events.retract(|it| matches!(*it, ScriptEvent::Appeared { id, .. } if id == entity));
    }
}
