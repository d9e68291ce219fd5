//! When the room's characters are handed to the desk.

use std::mem::take;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_room::{Character, SeatId};

use super::{Effect, Keeper};
use crate::desk::{Checkpoint, Departure, Report};
use crate::session::Ending;

/// A checkpoint looks at every hero, so those that leaves cause are this far apart for each. A
/// room of up to 500 can have one after every tick at the usual rate.
const PAUSE_PER_HERO: Duration = Duration::from_micros(100);

/// What waits for the next checkpoint.
pub(super) struct Pending<C> {
    changed: Vec<(SeatId, Arc<Character>)>,
    departures: Vec<(SeatId, Departure<C>)>,
    /// Held back so that a client that has seen its connection end can have the seat again.
    farewells: Vec<(C, Ending)>,
    since: Instant,
}

impl<C> Pending<C> {
    pub(super) fn new(since: Instant) -> Self {
        Self { changed: Vec::new(), departures: Vec::new(), farewells: Vec::new(), since }
    }

    /// Keeps a character if it differs from what was `saved`, which it then becomes.
    pub(super) fn note(
        &mut self,
        seat: SeatId,
        saved: &mut Option<Arc<Character>>,
        character: Option<Character>,
    ) {
        if let Some(character) = character.filter(|now| saved.as_deref() != Some(now)) {
            self.changed.push((seat, saved.insert(Arc::new(character)).clone()));
        }
    }

    pub(super) fn depart(&mut self, seat: SeatId, departure: Departure<C>) {
        self.departures.push((seat, departure));
    }

    pub(super) fn farewell(&mut self, client: C, ending: Ending) {
        self.farewells.push((client, ending));
    }
}

impl<C> Keeper<C> {
    /// To be called after each tick.
    pub(crate) fn checkpoint_if_due(&mut self, now: Instant) {
        // The tick and the write that follow must fit in the interval too.
        let period = Duration::from_secs(1) / self.room.blueprint().tick_rate();
        let interval = (self.timing.save_interval * 9 / 10).saturating_sub(period);
        let pause = match self.pending.departures.is_empty() {
            true => interval,
            false => interval.min(PAUSE_PER_HERO * self.room.hero_count() as u32),
        };
        if now - self.pending.since >= pause {
            self.checkpoint(now);
        } else if self.pending.departures.is_empty() {
            self.say_farewells();
        }
    }

    /// Hands over every character that has changed, with the seats that have emptied.
    pub(crate) fn checkpoint(&mut self, now: Instant) {
        // After a panic, the room may still hold word of a hero that is no longer in it.
        self.absorb();
        for (id, character) in self.room.characters() {
            if let Some(seat) = self.seats.get_mut(&id) {
                self.pending.note(id, &mut seat.saved, Some(character));
            }
        }
        self.pending.since = now;
        let Pending { changed, departures, .. } = &mut self.pending;
        if !(changed.is_empty() && departures.is_empty()) {
            let checkpoint = Checkpoint { changed: take(changed), departures: take(departures) };
            self.report(Report::Checkpoint(checkpoint));
        }
        self.say_farewells();
    }

    fn say_farewells(&mut self) {
        let farewells = self.pending.farewells.drain(..);
        self.effects.extend(farewells.map(|(client, ending)| Effect::End(client, ending)));
    }
}
