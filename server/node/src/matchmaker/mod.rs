//! Who sits where, and which saves are owed.
//!
//! Each call is one event. What must then be done waits in [`Matchmaker::take_effects`].

mod active;
mod lobby;
mod parking;
mod party;
mod presence;
mod relay;
mod rooms;
mod roster;
mod spectators;
mod status;
mod versions;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Instant;

use pincer_protocol::message::{ErrorCode, Refusal};
use pincer_records::{Epoch, Request, Score};
use pincer_room::{Blueprint, HttpCall, Opening, RateLimiter};
use rand::SeedableRng;
use rand::rngs::StdRng;

use self::active::Lease;
use self::lobby::Lobby;
pub use self::lobby::{Limits, RoomSummary};
pub use self::presence::PlayerSummary;
use self::presence::Presence;
pub use self::rooms::{NewRoom, classes};
pub use self::status::NodeStatus;
use crate::close::CloseReason;
use crate::close::{refusal, unsaveable};
use crate::connection::Connection;
use crate::join::{CharacterId, Intent, PlayerId};
use crate::messages::{Checkpoint, Departure, FromRoom, Relay, RoomId, SeatAssignment, ToRoom};
use crate::parked::Restored;
use crate::parties::{Booking, Report};
use crate::save_queue::{Batch, Outcome, SaveQueue};

/// What the matchmaker needs done, in order.
pub enum Effect {
    /// Start a [`RoomHost`](crate::RoomHost), of a new room unless it has been restored.
    Open(RoomId, Arc<Blueprint>, Opening, Option<Box<Restored>>),
    Send(RoomId, ToRoom),
    /// Claim a character from storage, and answer with [`Matchmaker::loaded`].
    Load(CharacterId),
    /// Give up the claim of a character that had nothing to keep.
    Release(CharacterId, Epoch),
    /// Close the connection of a seat that is free again.
    Close(Connection, CloseReason),
    /// Tell the coordinator of parties.
    Party(Report),
    /// Find seats in a room that this node lacks, and answer with [`Matchmaker::booked`].
    Book(Booking),
    /// There is something for [`Matchmaker::begin_round`].
    Write,
    /// Call an endpoint, and answer with [`Matchmaker::answer_http`].
    Http(RoomId, HttpCall),
    /// Pass this to other nodes, if there are any, for their [`Matchmaker::relay_here`].
    Relay(Relay),
}

pub struct Matchmaker {
    /// What new rooms play.
    blueprint: Arc<Blueprint>,
    /// Why the files on disk are not what is running, if players are to know.
    reload_error: Option<String>,
    lobby: Lobby,
    players: BTreeMap<PlayerId, Presence>,
    holds: party::Holds,
    /// Of the view of its party that each player's connection was last given.
    party_digests: BTreeMap<PlayerId, u64>,
    save_queue: SaveQueue,
    /// From the first topic on.
    publishes: Option<RateLimiter<Instant>>,
    is_draining: bool,
    /// Once it is stopping, the time by which its rooms must.
    stop_by: Option<Instant>,
    random: StdRng,
    effects: Vec<Effect>,
}

/// What a round of writes came to.
pub struct RoundStats {
    /// Rooms whose saves were given up.
    pub rollbacks: u64,
    pub answers: u64,
    pub failed_answers: u64,
}

impl Matchmaker {
    /// `seed` decides the rooms' codes, so outside a test it must be secret.
    pub fn new(blueprint: Arc<Blueprint>, limits: Limits, seed: [u8; 32]) -> Self {
        Self {
            blueprint,
            reload_error: None,
            lobby: Lobby::new(limits),
            players: BTreeMap::new(),
            holds: party::Holds::default(),
            party_digests: BTreeMap::new(),
            save_queue: SaveQueue::default(),
            publishes: None,
            is_draining: false,
            stop_by: None,
            random: StdRng::from_seed(seed),
            effects: Vec::new(),
        }
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// Sends a client on to its seat, or refuses it.
    pub fn dispatch(&mut self, intent: Intent, connection: Connection, now: Instant) {
        match intent {
            Intent::Play { join, is_new } => self.join(Arc::new(join), connection, is_new, now),
            Intent::Resume { player, join_id } => self.resume(&player, join_id, connection),
            Intent::Spectate { join, is_operator } => {
                self.spectate(Arc::new(join), connection, is_operator);
            }
        }
    }

    /// Takes in what a room has to say.
    pub fn report(&mut self, room: RoomId, report: FromRoom, now: Instant) {
        self.end_holds(now);
        match report {
            FromRoom::Seated(who, hero) => {
                self.occupant(&who).into_iter().for_each(|it| it.hero = Some(hero));
                self.report_presence(&who.player);
            }
            FromRoom::Away(who, is_away) => {
                self.occupant(&who).into_iter().for_each(|it| it.is_away = is_away);
                self.report_presence(&who.player);
            }
            FromRoom::Checkpoint(checkpoint) => self.checkpoint(room, checkpoint, now),
            FromRoom::Reads(calls) => self.call_store(room, calls, now),
            FromRoom::Http(call) => self.effects.push(Effect::Http(room, call)),
            FromRoom::Relay(relay) => self.relay_from(room, relay, now),
            FromRoom::Party(party) => self.send_party(room, party, now),
            FromRoom::PartyCall(who, call) => {
                self.effects
                    .push(Effect::Party(Report::Call { player: who.player.to_string(), call }));
            }
            FromRoom::Locked(is_locked) => self.lobby.change(room, |it| it.is_locked = is_locked),
            FromRoom::Reloaded(blueprint) => self.note_version(room, blueprint.game().clone()),
            FromRoom::Empty if self.lobby.is_idle(room, now) => {
                self.lobby.remove(room);
                self.send(room, ToRoom::Stop(refusal(ErrorCode::RoomClosed)));
            }
            FromRoom::Empty => {}
            FromRoom::Closing => self.lobby.change(room, |it| it.is_closing = true),
        }
    }

    /// Unlists a room that will report no more. Any who are still in it keep their last checkpoint.
    pub fn room_ended(&mut self, room: RoomId, now: Instant) {
        self.save_queue.room_ended(room);
        if self.lobby.remove(room).is_some_and(|listing| listing.heroes > 0) {
            for occupant in self.occupants_of(room) {
                self.depart(&occupant, Departure::Left, now);
            }
        }
    }

    pub fn save_queue(&self) -> &SaveQueue {
        &self.save_queue
    }

    /// The batches to write, each in a transaction. If there are any, [`Self::end_round`] is due.
    pub fn begin_round(&mut self) -> Vec<Batch> {
        self.save_queue.begin_round()
    }

    /// Takes back each batch with its outcome.
    pub fn end_round(&mut self, outcomes: Vec<(Batch, Outcome)>, now: Instant) -> RoundStats {
        let after = self.save_queue.end_round(outcomes, now);
        let replies = || after.answers.values().flatten().map(|(_, replied)| replied);
        let tally = RoundStats {
            rollbacks: after.lost_rooms.len() as u64,
            answers: replies().count() as u64,
            failed_answers: replies().filter(|replied| replied.is_err()).count() as u64,
        };
        for (room, answers) in after.answers {
            self.send(room, ToRoom::Answers(answers));
        }
        for player in after.mailed {
            self.relay(Relay::Mail { player }, now);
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
    pub fn close_save_queue(&mut self) -> Vec<Batch> {
        self.save_queue.close()
    }

    /// Ends rooms whose saves were given up, and has whoever came from them read from storage.
    fn roll_back(&mut self, rooms: &BTreeSet<RoomId>, now: Instant) {
        if rooms.is_empty() {
            return;
        }
        for &room in rooms {
            self.lobby.change(room, |room| room.is_closing = true);
            self.send(room, ToRoom::Evacuate(unsaveable()));
        }
        let is_lost = |active_in: Option<RoomId>, lease: &Lease| {
            active_in.or(lease.room).is_some_and(|room| rooms.contains(&room))
        };
        for player in Vec::from_iter(self.players.keys().cloned()) {
            self.drop_leases(&player, is_lost, now);
        }
    }

    fn checkpoint(&mut self, room: RoomId, checkpoint: Checkpoint, now: Instant) {
        if !checkpoint.changed.is_empty() {
            self.effects.push(Effect::Write);
        }
        for change in checkpoint.changed {
            if let Some((id, save)) =
                self.occupant(&change.occupant).and_then(|it| it.record(&change))
            {
                self.save_queue.add(id, save);
            }
        }
        self.call_store(room, checkpoint.calls, now);
        checkpoint.image.iter().for_each(|image| self.park(room, image));
        for (occupant, departure) in checkpoint.departures {
            self.lobby.change(room, |room| room.spectators.retain(|&it, _| it != occupant.seat));
            // A restored seat has another node's id, which the same player may have as a spectator.
            if self.active_in(room, &occupant.player).is_some() {
                self.depart(&occupant, departure, now);
            }
        }
        let closing = checkpoint.closing.into_iter();
        self.effects.extend(closing.map(|(connection, reason)| Effect::Close(connection, reason)));
    }

    fn call_store(&mut self, room: RoomId, calls: Vec<(u32, Request)>, now: Instant) {
        if !calls.is_empty() {
            self.effects.push(Effect::Write);
        }
        for (ticket, request) in calls {
            if let Request::Submit { score: Score { player, .. }, .. }
            | Request::TakeMail { player, .. } = &request
            {
                self.keep_guest(player, room);
            }
            self.save_queue.add_call(room, ticket, request, now);
        }
    }

    fn send(&mut self, room: RoomId, mut message: ToRoom) {
        if let ToRoom::Admit(SeatAssignment { connection: Some(connection), .. })
        | ToRoom::Spectate { connection, .. }
        | ToRoom::Resume { connection, .. } = &mut message
        {
            connection.is_in_private_room = self.lobby.get(room).is_some_and(|it| it.is_private);
        }
        self.effects.push(Effect::Send(room, message));
    }

    fn send_all(&mut self, message: impl Fn() -> ToRoom) {
        self.effects.extend(self.lobby.all().map(|(room, _)| Effect::Send(room, message())));
    }
}
