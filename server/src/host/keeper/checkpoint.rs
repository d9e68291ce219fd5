//! When the room's characters, and its script's calls to the store, are handed to the desk.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_protocol::EntityId;
use pincer_room::{Character, Command, NO_DATA, SeatId};
use pincer_store::Request;

use super::{Effect, Keeper};
use crate::desk::{Change, Checkpoint, Departure, Report};
use crate::session::Ending;

/// A checkpoint looks at every hero, so those that leaves and writes cause are this far apart for
/// each. A room of up to 500 can have one after every tick at the usual rate.
const PAUSE_PER_HERO: Duration = Duration::from_micros(100);
/// And this far for each kilobyte of saves: about ten times what it takes to look at one.
const PAUSE_PER_KILOBYTE: Duration = Duration::from_micros(30);

/// What waits for the next checkpoint.
pub(super) struct Pending<C> {
    changed: Vec<(SeatId, Arc<Character>)>,
    calls: Vec<(u32, Request)>,
    departures: Vec<(SeatId, Departure<C>)>,
    /// Held back so that a client that has seen its connection end can have the seat again.
    farewells: Vec<(C, Ending)>,
    /// The map and the place at which each hero began, if a save would keep another.
    entrances: BTreeMap<SeatId, (String, [f64; 2])>,
    /// The script has written to the store, or may have taken something from it.
    is_urgent: bool,
    /// The room has become unsaveable, so only its departures are handed over.
    pub(super) is_void: bool,
    since_any: Instant,
    since_full: Instant,
}

impl<C> Pending<C> {
    pub(super) fn new(now: Instant) -> Self {
        let (changed, calls, departures, farewells, entrances) = Default::default();
        let (is_urgent, is_void, since_any, since_full) = (false, false, now, now);
        Self {
            changed,
            calls,
            departures,
            farewells,
            entrances,
            is_urgent,
            is_void,
            since_any,
            since_full,
        }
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

    pub(super) fn call(&mut self, ticket: u32, request: Request) {
        self.is_urgent |= request.is_write();
        self.calls.push((ticket, request));
    }

    pub(super) fn hurry(&mut self) {
        self.is_urgent = true;
    }

    pub(super) fn depart(&mut self, seat: SeatId, departure: Departure<C>) {
        self.departures.push((seat, departure));
    }

    pub(super) fn farewell(&mut self, client: C, ending: Ending) {
        self.farewells.push((client, ending));
    }

    fn take_checkpoint(&mut self) -> Checkpoint<C> {
        if self.is_void {
            self.changed.clear();
            self.calls.clear();
        }
        let change = |(seat, character): (SeatId, Arc<Character>)| {
            let is_there = |(map, at): &(String, _)| *map == character.map && *at == character.at;
            let is_blank = character.data == NO_DATA
                && character.class.is_none()
                && self.entrances.get(&seat).is_none_or(is_there);
            Change { seat, character, is_blank }
        };
        let changed = self.changed.drain(..).map(change).collect();
        for (seat, _) in &self.departures {
            self.entrances.remove(seat);
        }
        Checkpoint { changed, calls: take(&mut self.calls), departures: take(&mut self.departures) }
    }
}

impl<C> Keeper<C> {
    pub(crate) fn is_checkpoint_due(&self, now: Instant) -> bool {
        let is_wanted = self.pending.is_urgent || !self.pending.departures.is_empty();
        self.is_interval_over(now) || is_wanted && now - self.pending.since_any >= self.pause()
    }

    /// To be called after each tick.
    pub(crate) fn checkpoint_if_due(&mut self, now: Instant) {
        if self.is_interval_over(now) {
            return self.checkpoint(now);
        }
        if self.is_checkpoint_due(now) {
            // One who has only walked took no part in a trade, and can wait for the interval.
            return self.hand_over(now, |saved, character| saved.data != character.data);
        }
        if !self.pending.is_urgent && !self.pending.calls.is_empty() {
            let reads = take(&mut self.pending.calls);
            self.report(Report::Reads(reads));
        }
        if self.pending.departures.is_empty() {
            self.say_farewells();
        }
    }

    /// Hands over every character that has changed, with the seats that have emptied.
    pub(crate) fn checkpoint(&mut self, now: Instant) {
        self.pending.since_full = now;
        self.hand_over(now, |_, _| true);
    }

    pub(super) fn note_entrance(&mut self, seat: SeatId, hero: EntityId) {
        // A hero with a class is worth keeping wherever it stands.
        let plain_keeps_position = self.room.blueprint().game().keep_position[0];
        let mut worlds = self.room.worlds().filter(|_| plain_keeps_position);
        let place = worlds.find_map(|(map, world)| Some((map, world.entity(hero)?.at.to_tiles())));
        self.pending.entrances.extend(place.map(|(map, at)| (seat, (map.to_owned(), at))));
    }

    fn is_interval_over(&self, now: Instant) -> bool {
        // The tick and the write that follow must fit in the interval too.
        let period = Duration::from_secs(1) / self.room.blueprint().tick_rate();
        now - self.pending.since_full >= (self.timing.save_interval * 9 / 10).saturating_sub(period)
    }

    fn pause(&self) -> Duration {
        let saves = self.seats.values().filter_map(|seat| seat.saved.as_ref());
        let kilobytes = saves.map(|saved| saved.data.len()).sum::<usize>() / 1000;
        PAUSE_PER_HERO * self.room.hero_count() as u32 + PAUSE_PER_KILOBYTE * kilobytes as u32
    }

    fn hand_over(&mut self, now: Instant, is_due: impl Fn(&Character, &Character) -> bool) {
        self.apply(Command::CheckSaves);
        let characters = self.room.characters();
        self.absorb();
        for (id, character) in characters {
            if let Some(seat) = self.seats.get_mut(&id)
                && seat.saved.as_ref().is_none_or(|saved| is_due(saved, &character))
            {
                self.pending.note(id, &mut seat.saved, Some(character));
            }
        }
        (self.pending.since_any, self.pending.is_urgent) = (now, false);
        let checkpoint = self.pending.take_checkpoint();
        let Checkpoint { changed, calls, departures } = &checkpoint;
        if !(changed.is_empty() && calls.is_empty() && departures.is_empty()) {
            self.report(Report::Checkpoint(checkpoint));
        }
        self.say_farewells();
    }

    fn say_farewells(&mut self) {
        let farewells = self.pending.farewells.drain(..);
        self.effects.extend(farewells.map(|(client, ending)| Effect::End(client, ending)));
    }
}
