//! One number for the state of a world, by which a replay finds the tick at which it went astray.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::World;
use crate::body::Body;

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

/// Unlike the standard library's hasher, this has no random key and no licence to change.
#[derive(Default)]
pub struct StableHasher(u64);

impl Hasher for StableHasher {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            self.write_u64(chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    fn write_u32(&mut self, word: u32) {
        self.write_u64(word.into());
    }

    // The defaults would hash the machine's own width and order of bytes.
    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    fn write_u16(&mut self, word: u16) {
        self.write_u64(word.into());
    }

    fn write_u64(&mut self, word: u64) {
        // Each step can be undone, so a difference in one word always shows.
        self.0 =
            (self.0 ^ word).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_is_the_same_with_every_toolchain() {
        let mut hasher = StableHasher::default();
        (7_u32, "wolf", 2_usize, Some(3_u16), -1_i32).hash(&mut hasher);
        assert_eq!(hasher.finish(), 0x6EADC0862F2AA925);
    }
}
