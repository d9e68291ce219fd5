//! One number for the state of a world, by which a replay finds the tick at which it went astray.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::World;
use crate::body::Body;
use crate::stable_hasher::StableHasher;

impl World {
    /// A hash of every body with its own rules and orders, of every item, bolt, area and door, of what is
    /// due, and of the random streams. It is comparable only within one release.
    pub fn state_hash(&self) -> u64 {
        let mut state = StableHasher::default();
        (self.tick, &self.doors, self.ground_changes.finish(), &self.schedule).hash(&mut state);
        let population = &self.population;
        (population.rng.fingerprint(), population.item_rng.fingerprint()).hash(&mut state);
        self.bodies.iter().for_each(|body| self.hash_body(body, &mut state));
        self.heroes.values().for_each(|hero| (hero.ack, hero.credit, hero.lag).hash(&mut state));
        self.monsters.hash_into(&mut state);
        self.items.iter().for_each(|item| item.hash(&mut state));
        for bolt in self.bolts() {
            (bolt.id, bolt.by, bolt.ability, bolt.launched, bolt.from, bolt.step).hash(&mut state);
        }
        self.combat.hash_into(&mut state);
        if !self.bodies.veils.is_empty() {
            self.bodies.veils.hash(&mut state);
        }
        state.finish()
    }

    fn hash_body(&self, body: &Body, state: &mut StableHasher) {
        (body.handle, body.kind, body.side, body.health, body.target, body.stance).hash(state);
        (body.at, body.z, body.facing, body.step, body.rush, body.steering.bound_for).hash(state);
        (body.winding_up, body.staggered_until, &body.ready_at, &body.effects).hash(state);
        if body.stats().mana > 0 {
            body.mana.hash(state);
        }
        if !Arc::ptr_eq(&body.profile, self.stage.profile(body.kind)) {
            body.profile.hash(state);
        }
    }
}
