//! Whose brain thinks in this tick.

use std::cmp::Reverse;

use super::Room;
use crate::script::Hook;

impl Room {
    /// Gives monsters their turns until the quota is spent, those that have waited longest first.
    pub(super) fn think(&mut self) {
        if !self.listens_to(Hook::Think) {
            return;
        }
        // A monster's `spawn` comes before its first thought.
        self.dispatch_events();
        let mut turns = Vec::new();
        for map in self.state.maps.with_heroes() {
            turns.extend(self.state.world(map).call_thinkers().into_iter().map(|turn| (map, turn)));
        }
        turns.sort_by_key(|(_, turn)| Reverse(turn.waited));
        self.take_steps();
        for (map, turn) in turns {
            let Some(script) = self.script.as_mut().filter(|_| !self.quotas.brains.is_spent())
            else {
                return;
            };
            script.think(&mut self.state, map, turn);
            let steps = self.take_steps();
            self.quotas.brains.charge(steps);
        }
    }

    /// A reload may take monsters away with no event.
    pub(super) fn forget_missing_monsters(&mut self) {
        if let Some(script) = &self.script {
            script.retain_monsters(|id| self.state.maps.find(id).is_some());
        }
    }
}
