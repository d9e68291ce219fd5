//! Monsters' comings and goings in zones, for the scripts that ask.

use std::collections::BTreeMap;

use pincer_protocol::EntityId;

use super::World;
use super::triggers::added;
use crate::events::ScriptEvent;
use crate::rules::KindId;

/// The monsters that were in some zone at the end of the last tick.
#[derive(Default)]
pub(super) struct Occupants(pub(super) BTreeMap<EntityId, (KindId, Vec<usize>)>);

impl World {
    /// Tells of the zones that living monsters have entered or left since the last call. One that
    /// has died or gone leaves all its zones, so that a script's counts add up.
    pub fn check_monster_zones(&mut self) {
        let zones = &self.stage.zones;
        if zones.is_empty() {
            return;
        }
        let monsters = self.bodies.iter().filter(|body| !body.is_hero() && body.is_alive());
        let places = monsters.map(|body| (body.handle.id, (body.kind, zones.at(body.at))));
        let now = Occupants(places.filter(|(_, (_, zones))| !zones.is_empty()).collect());
        let before = std::mem::replace(&mut self.occupants, now);
        for (id, kind, zone) in before.beyond(&self.occupants) {
            self.events.raise(ScriptEvent::MonsterLeftZone { id, kind, zone });
        }
        for (id, kind, zone) in self.occupants.beyond(&before) {
            self.events.raise(ScriptEvent::MonsterEnteredZone { id, kind, zone });
        }
    }
}

impl Occupants {
    /// Each monster with each zone that it is in here, and not in `other`.
    fn beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (EntityId, KindId, usize)> {
        self.0.iter().flat_map(|(&id, (kind, zones))| {
            let others = other.0.get(&id).map_or(&[][..], |(_, zones)| zones);
            added(others, zones).map(move |zone| (id, *kind, zone))
        })
    }
}
