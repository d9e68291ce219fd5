//! The node's front desk: who sits where, and which saves are owed. No I/O and no clock.
//!
//! Each call is one event. What must then be done waits in [`Desk::take_effects`]. The desk never
//! looks inside a connection, `C`; it only hands each on, to a room or to a refusal.

mod holdings;
mod ledger;
mod lobby;
mod messages;
mod party;
mod players;
mod rooms;
mod spectators;
mod versions;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Instant;

use pincer_protocol::message::{ErrorCode, Refusal};
use pincer_room::Blueprint;
use pincer_store::Request;
use rand::SeedableRng;
use rand::rngs::StdRng;

pub(crate) use ledger::{Batch, Ledger, Outcome, Save};
pub(crate) use lobby::{Limits, RoomId, RoomSummary};
use lobby::{Lobby, RoomSeat};
pub(crate) use messages::*;
pub(crate) use players::PlayerSummary;
use players::Presence;
pub(crate) use rooms::{NewRoom, classes};

use crate::session::refusal;

pub(crate) struct Desk<C> {
    /// What new rooms play.
    blueprint: Arc<Blueprint>,
    /// Why the files on disk are not what is running, if players are to know.
    reload_error: Option<String>,
    lobby: Lobby,
    players: BTreeMap<PlayerId, Presence<C>>,
    ledger: Ledger,
    is_stopping: bool,
    random: StdRng,
    effects: Vec<Effect<C>>,
}

/// What a round of writes came to.
pub(crate) struct Tally {
    /// Rooms whose saves were given up.
    pub(crate) rollbacks: u64,
    pub(crate) answers: u64,
    pub(crate) failed_answers: u64,
}

impl<C> Desk<C> {
    /// `seed` decides the rooms' codes, so outside a test it must be secret.
    pub(crate) fn new(blueprint: Arc<Blueprint>, limits: Limits, seed: [u8; 32]) -> Self {
        Self {
            blueprint,
            reload_error: None,
            lobby: Lobby::new(limits),
            players: BTreeMap::new(),
            ledger: Ledger::default(),
            is_stopping: false,
            random: StdRng::from_seed(seed),
            effects: Vec::new(),
        }
    }

    pub(crate) fn take_effects(&mut self) -> Vec<Effect<C>> {
        std::mem::take(&mut self.effects)
    }

    /// Takes in what a room has to say.
    pub(crate) fn report(&mut self, room: RoomId, report: Report<C>, now: Instant) {
        match report {
            Report::Seated { seat, hero } => {
                self.change_stay(RoomSeat { room, seat }, |stay| stay.hero = Some(hero));
            }
            Report::Away { seat, is_away } => {
                self.change_stay(RoomSeat { room, seat }, |stay| stay.is_away = is_away);
            }
            Report::Checkpoint(checkpoint) => self.checkpoint(room, checkpoint, now),
            Report::Reads(calls) => self.call_store(room, calls, now),
            Report::Party(party) => self.send_party(room, party, now),
            Report::Locked(is_locked) => {
                self.lobby.change(room, |room| room.is_locked = is_locked);
            }
            Report::Reloaded(blueprint) => self.note_version(room, blueprint.game().clone()),
            Report::Closing => {
                self.lobby.change(room, |room| room.is_closing = true);
            }
        }
    }

    /// Unlists a room that has been empty for long enough, and says whether it did.
    pub(crate) fn close_if_idle(&mut self, room: RoomId, now: Instant) -> bool {
        self.lobby.is_idle(room, now) && self.lobby.remove(room).is_some()
    }

    /// Unlists a room that will report no more. Any who are still in it keep their last checkpoint.
    pub(crate) fn room_ended(&mut self, room: RoomId, now: Instant) {
        self.ledger.room_ended(room);
        let seats = self.lobby.remove(room).map(|room| room.heroes).unwrap_or_default();
        for (seat, player) in seats {
            self.end_stay(&player, RoomSeat { room, seat }, Departure::Left, now);
        }
    }

    /// Lets nobody else in. The rooms stop by themselves.
    pub(crate) fn stop(&mut self, now: Instant) {
        self.is_stopping = true;
        for player in Vec::from_iter(self.players.keys().cloned()) {
            self.refuse_candidate(&player, refusal(ErrorCode::ShuttingDown), now);
        }
    }

    pub(crate) fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// The batches to write, each in a transaction. If there are any, [`Self::end_round`] is due.
    pub(crate) fn begin_round(&mut self) -> Vec<Batch> {
        self.ledger.begin_round()
    }

    /// Takes back each batch with its outcome.
    pub(crate) fn end_round(&mut self, outcomes: Vec<(Batch, Outcome)>, now: Instant) -> Tally {
        let after = self.ledger.end_round(outcomes, now);
        let replies = || after.answers.values().flatten().map(|(_, replied)| replied);
        let tally = Tally {
            rollbacks: after.lost_rooms.len() as u64,
            answers: replies().count() as u64,
            failed_answers: replies().filter(|replied| replied.is_err()).count() as u64,
        };
        for (room, answers) in after.answers {
            if self.lobby.get(room).is_some() {
                self.tell(room, Order::Answers(answers));
            }
        }
        for (character, epoch) in after.stale {
            let why = Refusal::new(ErrorCode::Replaced, "this character is being played elsewhere");
            self.evict_writer(&character, epoch, why);
        }
        for (character, epoch) in after.deleted {
            let why = Refusal::new(ErrorCode::Kicked, "this player's data has been deleted");
            self.evict_writer(&character, epoch, why);
            self.drop_leases(&character.player, |_, lease| lease.epoch == epoch, now);
        }
        self.roll_back(&after.lost_rooms, now);
        tally
    }

    /// Ends the rounds for good, and returns all that storage may not have.
    pub(crate) fn close_ledger(&mut self) -> Vec<Batch> {
        self.ledger.close()
    }

    /// Ends rooms whose saves were given up, and has whoever came from them read from storage.
    fn roll_back(&mut self, rooms: &BTreeSet<RoomId>, now: Instant) {
        if rooms.is_empty() {
            return;
        }
        // After this code, unlike the others, clients join again.
        let why = Refusal::new(ErrorCode::ShuttingDown, "this room can no longer be saved");
        for &room in rooms {
            if self.lobby.change(room, |room| room.is_closing = true).is_some() {
                self.tell(room, Order::Close(why.clone()));
            }
        }
        let is_lost = |stay_in: Option<RoomId>, lease: &Lease| {
            stay_in.or(lease.room).is_some_and(|room| rooms.contains(&room))
        };
        for player in Vec::from_iter(self.players.keys().cloned()) {
            self.drop_leases(&player, is_lost, now);
        }
    }

    fn checkpoint(&mut self, room: RoomId, checkpoint: Checkpoint<C>, now: Instant) {
        if !checkpoint.changed.is_empty() {
            self.effects.push(Effect::Write);
        }
        for change in checkpoint.changed {
            let place = RoomSeat { room, seat: change.seat };
            if let Some((id, save)) = self.change_stay(place, |stay| stay.record(change)).flatten()
            {
                self.ledger.add(id, save);
            }
        }
        self.call_store(room, checkpoint.calls, now);
        for (seat, departure) in checkpoint.departures {
            let place = RoomSeat { room, seat };
            if let Some(player) = self.lobby.free(place, now) {
                self.end_stay(&player, place, departure, now);
            }
        }
    }

    fn call_store(&mut self, room: RoomId, calls: Vec<(u32, Request)>, now: Instant) {
        if !calls.is_empty() {
            self.effects.push(Effect::Write);
        }
        for (ticket, request) in calls {
            if let Request::Submit { score, .. } = &request {
                self.keep_scorer(&score.player, room);
            }
            self.ledger.add_call(room, ticket, request, now);
        }
    }

    fn tell(&mut self, room: RoomId, order: Order<C>) {
        self.effects.push(Effect::Tell(room, order));
    }

    fn refuse(&mut self, client: Option<C>, why: Refusal) {
        self.effects.extend(client.map(|client| Effect::Refuse(client, why)));
    }
}

#[cfg(test)]
mod tests;
