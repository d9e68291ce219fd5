//! Interactions. A client shows its hero ahead of the server, so one may come before the inputs
//! that walk the hero into reach have been applied, or even sent. It then waits for them.

use pincer_protocol::{EntityId, Vec2};

use super::Room;
use crate::script::Hook;
use crate::state::{EntityType, Reaching};
use crate::{Command, SeatId};

/// Besides two ticks: the one that an input is made in, and the one that applies it.
const WAIT_MS: u32 = 200;

impl Room {
    pub(super) fn interact(&mut self, seat: SeatId, target: EntityId) {
        let Some(hero) = self.state.seats.hero_in(seat).filter(|_| !self.state.stands_still())
        else {
            return;
        };
        let Some(kind) = self.state.within_reach(hero, target) else {
            let until = self.state.tick + WAIT_MS * self.blueprint.tick_rate() / 1000 + 2;
            let reaching = self.position(hero).map(|from| Reaching { seat, from, until });
            return self.state.seats.reaching.extend(reaching.map(|it| ((hero, target), it)));
        };
        self.state.seats.reaching.remove(&(hero, target));
        let info = self.state.info.clone();
        let name = info.kind_name(kind);
        if self.state.type_of(kind) == EntityType::Item {
            return self.offer(hero, target, name);
        }
        let fields = [("hero", hero.into()), ("target", target.into()), ("kind", name.into())];
        self.fire(Hook::Interact, name, &fields);
    }

    /// Delivers each waiting interaction whose hero has walked into reach.
    pub(super) fn retry_interactions(&mut self) {
        if self.state.seats.reaching.is_empty() {
            return;
        }
        let mut waiting = std::mem::take(&mut self.state.seats.reaching);
        waiting.retain(|_, it| self.state.tick <= it.until);
        let arrived = Vec::from_iter(waiting.extract_if(.., |&(hero, target), it| {
            self.position(hero) != Some(it.from) && self.state.within_reach(hero, target).is_some()
        }));
        self.state.seats.reaching = waiting;
        // What the script has done so far in this tick is no player's to pay for.
        self.take_steps();
        for ((_, target), Reaching { seat, .. }) in arrived {
            self.apply(Command::Interact { seat, target });
        }
    }

    fn position(&self, hero: EntityId) -> Option<Vec2> {
        self.state.maps.find(hero).map(|(_, entity)| entity.at)
    }
}
