//! When the room's characters, and its script's calls to the store, go to the matchmaker.

use std::mem::take;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_protocol::EntityId;
use pincer_records::Request;
use pincer_room::{Character, Image, NO_DATA, SeatId};

use super::RoomHost;
use super::seats::Participant;
use crate::close::CloseReason;
use crate::connection::Connection;
use crate::messages::{Change, Checkpoint, Departure, FromRoom, Occupant};

/// A checkpoint looks at every hero, so those that leaves and writes cause are this far apart for
/// each. A room of up to 500 can have one after every tick at the usual rate.
const PAUSE_PER_HERO: Duration = Duration::from_micros(100);
/// And this far for each kilobyte of saves: about ten times what it takes to look at one.
const PAUSE_PER_KILOBYTE: Duration = Duration::from_micros(30);

/// What waits for the next checkpoint.
pub(super) struct NextCheckpoint {
    checkpoint: Checkpoint,
    /// The script has written to the store, or may have taken something from it.
    pub(super) is_urgent: bool,
    /// The room has become unsaveable, so only its departures are handed over.
    pub(super) is_void: bool,
    since_any: Instant,
    since_full: Instant,
}

impl NextCheckpoint {
    pub(super) fn new(now: Instant) -> Self {
        let checkpoint = Checkpoint::default();
        Self { checkpoint, is_urgent: false, is_void: false, since_any: now, since_full: now }
    }

    /// Keeps a character if it differs from the one that the participant last had saved.
    pub(super) fn note(&mut self, seat: SeatId, owner: &mut Participant, character: Character) {
        if owner.saved.as_deref() == Some(&character) {
            return;
        }
        let is_there = |(map, at): &(String, _)| *map == character.map && *at == character.at;
        let is_blank = character.data == NO_DATA
            && character.class.is_none()
            && owner.entrance.as_ref().is_none_or(is_there);
        let character = owner.saved.insert(Arc::new(character)).clone();
        self.checkpoint.changed.push(Change {
            occupant: owner.occupant(seat),
            character,
            is_blank,
        });
    }

    pub(super) fn park(&mut self, image: Image) {
        self.checkpoint.image = Some(image);
    }

    pub(super) fn depart(&mut self, occupant: Occupant, departure: Departure) {
        self.checkpoint.departures.push((occupant, departure));
    }

    pub(super) fn close(&mut self, connection: Connection, reason: CloseReason) {
        self.checkpoint.closing.push((connection, reason));
    }
}

impl RoomHost {
    /// Whether [`Self::end_tick`] would look at the saves.
    pub fn is_checkpoint_due(&self, now: Instant) -> bool {
        let next = &self.next_checkpoint;
        let is_wanted = next.is_urgent || !next.checkpoint.departures.is_empty();
        self.is_interval_over(now) || is_wanted && now - next.since_any >= self.pause()
    }

    /// Hands over every character that has changed, with the seats that have emptied.
    pub fn checkpoint(&mut self, now: Instant) {
        self.next_checkpoint.since_full = now;
        self.hand_over(now, |_, _| true);
    }

    pub(super) fn checkpoint_if_due(&mut self, now: Instant) {
        if self.is_interval_over(now) {
            return self.checkpoint(now);
        }
        if self.is_checkpoint_due(now) {
            // One who has only walked took no part in a trade, and can wait for the interval.
            return self.hand_over(now, |saved, character| saved.data != character.data);
        }
        let NextCheckpoint { checkpoint, is_urgent, .. } = &mut self.next_checkpoint;
        if !*is_urgent && !checkpoint.calls.is_empty() {
            self.reports.push(FromRoom::Reads(take(&mut checkpoint.calls)));
        }
        if checkpoint.departures.is_empty() {
            checkpoint.closing.drain(..).for_each(|(connection, reason)| connection.close(reason));
        }
    }

    pub(super) fn call_store(&mut self, ticket: u32, request: Request) {
        // Whatever a letter has changed of its hero, such as its place, is saved as it is taken.
        if let Some((player, _)) = request.taken_mail() {
            let mut all = self.participants.iter_mut();
            let taker =
                all.find(|(seat, it)| it.saved.is_some() && *it.occupant(**seat).player == *player);
            taker.into_iter().for_each(|(_, taker)| taker.saved = None);
        }
        self.next_checkpoint.is_urgent |= request.is_write();
        self.next_checkpoint.checkpoint.calls.push((ticket, request));
    }

    pub(super) fn note_joined(&mut self, seat: SeatId, hero: EntityId) {
        let Some(participant) = self.participants.get_mut(&seat) else { return };
        // A hero with a class is worth keeping wherever it stands.
        let plain_keeps_position = self.room.blueprint().game().keep_position[0];
        let mut worlds = self.room.worlds().filter(|_| plain_keeps_position);
        participant.entrance =
            worlds.find_map(|(map, world)| Some((map.into(), world.entity(hero)?.at.to_tiles())));
        self.reports.push(FromRoom::Seated(participant.occupant(seat), hero));
    }

    fn is_interval_over(&self, now: Instant) -> bool {
        // The tick and the write that follow must fit in the interval too.
        let period = Duration::from_secs(1) / self.room.blueprint().tick_rate();
        let interval = (self.settings.save_interval * 9 / 10).saturating_sub(period);
        now - self.next_checkpoint.since_full >= interval
    }

    fn pause(&self) -> Duration {
        let saves = self.participants.values().filter_map(|it| it.saved.as_ref());
        let kilobytes = saves.map(|saved| saved.data.len()).sum::<usize>() / 1000;
        PAUSE_PER_HERO * self.room.hero_count() as u32 + PAUSE_PER_KILOBYTE * kilobytes as u32
    }

    fn hand_over(&mut self, now: Instant, is_due: impl Fn(&Character, &Character) -> bool) {
        if !self.is_parked {
            self.note_characters(is_due);
        }
        self.send_checkpoint(now);
    }

    pub(super) fn note_characters(&mut self, is_due: impl Fn(&Character, &Character) -> bool) {
        for (seat, character) in self.characters() {
            if let Some(participant) = self.participants.get_mut(&seat)
                && participant.saved.as_ref().is_none_or(|saved| is_due(saved, &character))
            {
                self.next_checkpoint.note(seat, participant, character);
            }
        }
    }

    pub(super) fn send_checkpoint(&mut self, now: Instant) {
        let next = &mut self.next_checkpoint;
        (next.since_any, next.is_urgent) = (now, false);
        let mut checkpoint = take(&mut next.checkpoint);
        if next.is_void {
            (checkpoint.changed, checkpoint.calls) = Default::default();
        }
        self.reports.push(FromRoom::Checkpoint(checkpoint));
    }
}
