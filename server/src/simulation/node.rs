//! Stands in for the [server](crate::server)'s tasks: it drives the desk, the rooms and the calls
//! to storage, each of which may come late.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_protocol::message::{ClientMessage, ErrorCode, Join};
use pincer_store::Epoch;
use rand::Rng;
use serde_json::Value;

use super::checks::coins::Purses;
use super::fate::{Fate, Fault};
use super::game::{self, EDITIONS, MOST_HEROES};
use super::peer::Peer;
use super::room::Room;
use super::storage::Storage;
use crate::connection::HasLine;
use crate::desk::{
    Batch, CharacterId, Desk, Effect, Lease, Limits, Order, Outcome, RoomId, Visit, Wish,
};
use crate::host::keeper::Timing;
use crate::session::{Ending, refusal};

const SECOND: Duration = Duration::from_secs(1);
const TIMING: Timing = Timing { grace: Duration::from_secs(2), save_interval: SECOND };
const LIMITS: Limits =
    Limits { rooms: 4, spectators_per_room: 1, keep_empty: SECOND, keep_new: SECOND };

/// Something that takes a while.
enum Chore {
    SignIn(Box<Peer>, Box<Join>),
    Load(CharacterId),
    /// The batch with this index in the round.
    Write(usize),
    Release(CharacterId, Epoch),
}

pub(super) struct Node {
    pub(super) desk: Desk<Peer>,
    /// Connections whose join has yet to arrive.
    greeted: Vec<Peer>,
    rooms: BTreeMap<RoomId, Room>,
    /// Rooms that have been told to end because nothing more of them can be saved.
    unsavable: BTreeSet<RoomId>,
    chores: Vec<(Instant, Chore)>,
    round: Vec<(Batch, Option<Outcome>)>,
    is_stopping: bool,
    /// The data of each character, as it was last handed to storage.
    pub(super) last_saves: BTreeMap<CharacterId, String>,
}

impl Node {
    pub(super) fn start(fate: &mut Fate) -> Self {
        Self {
            desk: Desk::new(game::edition(0), LIMITS, fate.random.random()),
            greeted: Vec::new(),
            rooms: BTreeMap::new(),
            unsavable: BTreeSet::new(),
            chores: Vec::new(),
            round: Vec::new(),
            is_stopping: false,
            last_saves: BTreeMap::new(),
        }
    }

    pub(super) fn accept(&mut self, peer: Peer) {
        self.greeted.push(peer);
    }

    pub(super) fn codes(&self) -> Vec<String> {
        self.desk.rooms().into_iter().map(|room| room.code).collect()
    }

    pub(super) fn step(&mut self, storage: &mut Storage, fate: &mut Fate) {
        self.greet(fate);
        let due = Vec::from_iter(self.chores.extract_if(.., |(due, _)| *due <= fate.now));
        for (_, chore) in due {
            self.do_chore(chore, storage, fate);
            self.perform(fate);
        }
        if fate.strikes_every(Fault::Reload, 6.0) {
            self.reload(fate);
        }
        if fate.strikes_every(Fault::Restart, 60.0) {
            self.is_stopping = true;
            self.desk.stop(fate.now);
        }
        self.perform(fate);
        for id in Vec::from_iter(self.rooms.keys().copied()) {
            self.step_room(id, fate);
        }
        self.turn_round(fate);
    }

    pub(super) fn kick(&mut self, player: &str, fate: &mut Fate) {
        self.desk.kick(player, refusal(ErrorCode::Kicked), fate.now);
        self.perform(fate);
    }

    /// Whether it has nothing left to do for anybody.
    pub(super) fn is_idle(&self) -> bool {
        let has_nothing_under_way = self.greeted.is_empty() && self.chores.is_empty();
        has_nothing_under_way && self.rooms.is_empty() && self.desk.has_nobody()
    }

    /// Whether a stop has nothing left to wait for but storage.
    pub(super) fn has_seen_everyone_off(&self) -> bool {
        let is_signing_in = self.chores.iter().any(|(_, it)| matches!(it, Chore::SignIn(..)));
        self.is_stopping && !is_signing_in && self.greeted.is_empty() && self.rooms.is_empty()
    }

    /// Ends a stop, and returns what storage may not have.
    pub(super) fn stop_waiting(&mut self) -> Vec<Batch> {
        let batches = self.desk.close_ledger();
        batches.iter().for_each(|batch| self.note_saves(batch));
        batches
    }

    /// Ends the process. What was recorded until now must still replay.
    pub(super) fn kill(self, fate: &mut Fate) {
        self.rooms.into_values().for_each(|room| room.check_replay(fate));
    }

    fn greet(&mut self, fate: &mut Fate) {
        for mut peer in take(&mut self.greeted) {
            match peer.line().receive(fate.now) {
                Ok(Some(ClientMessage::Join(join))) => {
                    let longest = if fate.strikes(Fault::SlowSignIn, 0.2) { 2_000 } else { 0 };
                    self.chores.push((fate.within(longest), Chore::SignIn(Box::new(peer), join)));
                }
                Ok(_) if self.is_stopping => peer.end(Ending::because(ErrorCode::ShuttingDown)),
                Ok(_) => self.greeted.push(peer),
                Err(ending) => peer.end(ending),
            }
        }
    }

    fn do_chore(&mut self, chore: Chore, storage: &mut Storage, fate: &mut Fate) {
        match chore {
            Chore::SignIn(peer, join) => self.admit(*peer, *join, fate),
            Chore::Load(id) => {
                let lease = storage.claim(&id, fate);
                let lease = lease.map_err(|_| refusal(ErrorCode::SaveUnavailable));
                self.desk.loaded(&id, lease, fate.now);
            }
            Chore::Write(index) => {
                let (batch, outcome) = &mut self.round[index];
                *outcome = Some(storage.save(batch, fate));
            }
            Chore::Release(id, epoch) => storage.release(&id, epoch, fate),
        }
    }

    fn admit(&mut self, peer: Peer, join: Join, fate: &mut Fate) {
        if let Some((player, visit)) = join.resume.as_ref().and_then(|it| it.split_once(' ')) {
            fate.count("resumes");
            return self.desk.resume(player, visit.parse().unwrap(), peer);
        }
        let is_new = join.token.is_none();
        let player = join.token.unwrap_or_else(|| format!("p{:x}", fate.random.random::<u32>()));
        let visit = Arc::new(Visit {
            id: fate.random.random(),
            character: CharacterId { player: player.as_str().into(), slot: join.slot },
            is_guest: true,
            claims: Value::Null,
            token: String::new(),
            address: None,
            // So that a hero's name says whose it is.
            name: player,
            class: join.class,
            data: Value::Null.into(),
            wish: join.room.map_or(Wish::Any(join.mode), Wish::Room),
        });
        fate.count("joins");
        match join.spectate {
            true => self.desk.spectate(visit, peer, false),
            false => {
                self.desk.join(visit, peer, is_new.then(|| Lease::new(Epoch::NEW, None)), fate.now);
            }
        }
    }

    fn reload(&mut self, fate: &mut Fate) {
        if fate.chance(0.1) {
            return self.desk.reload_failed("the game file has a mistake");
        }
        self.desk.set_blueprint(game::edition(fate.random.random_range(0..EDITIONS)));
        if fate.chance(0.8) {
            self.desk.reload_rooms();
        }
    }

    fn step_room(&mut self, id: RoomId, fate: &mut Fate) {
        if fate.strikes_every(Fault::RoomFailure, 60.0) {
            if fate.chance(0.5) {
                self.room(id).checkpoint(fate.now);
            }
            return self.end_room(id, fate);
        }
        if !self.room(id).step(fate) {
            return;
        }
        self.take_reports(id, fate);
        self.check_heroes();
        let why = match self.is_stopping {
            true => ErrorCode::ShuttingDown,
            false if self.desk.close_if_idle(id, fate.now) => ErrorCode::RoomClosed,
            false => return,
        };
        self.room(id).close(why, fate.now);
        self.end_room(id, fate);
    }

    fn end_room(&mut self, id: RoomId, fate: &mut Fate) {
        self.take_reports(id, fate);
        self.rooms.remove(&id).unwrap().check_replay(fate);
        self.desk.room_ended(id, fate.now);
        self.perform(fate);
    }

    fn take_reports(&mut self, room: RoomId, fate: &mut Fate) {
        for report in take(&mut self.room(room).reports) {
            self.desk.report(room, report, fate.now);
            self.perform(fate);
        }
    }

    /// Ends the round of writes if every batch has its outcome, and begins the next.
    fn turn_round(&mut self, fate: &mut Fate) {
        if self.round.iter().any(|(_, outcome)| outcome.is_none()) {
            return;
        }
        let outcomes = self.round.drain(..).map(|(batch, outcome)| (batch, outcome.unwrap()));
        let tally = self.desk.end_round(outcomes.collect(), fate.now);
        fate.add("rollbacks", tally.rollbacks);
        self.perform(fate);
        for batch in self.desk.begin_round() {
            self.note_saves(&batch);
            self.chores.push((Storage::due(fate), Chore::Write(self.round.len())));
            self.round.push((batch, None));
        }
    }

    fn note_saves(&mut self, batch: &Batch) {
        let saves = batch.saves.iter().map(|(id, save)| (id.clone(), save.character.data.clone()));
        self.last_saves.extend(saves);
    }

    fn perform(&mut self, fate: &mut Fate) {
        for effect in self.desk.take_effects() {
            match effect {
                Effect::Open(id, game, opening) => {
                    self.rooms.insert(id, Room::open(id, game, opening, TIMING, fate.now));
                }
                Effect::Tell(room, order) => self.tell(room, order),
                Effect::Refuse(peer, why) => peer.end(Ending::Refused(why)),
                Effect::Load(id) => self.chores.push((Storage::due(fate), Chore::Load(id))),
                Effect::Release(id, epoch) => {
                    self.chores.push((Storage::due(fate), Chore::Release(id, epoch)));
                }
                Effect::Write => {}
            }
        }
    }

    fn tell(&mut self, id: RoomId, order: Order<Peer>) {
        if matches!(order, Order::Close(_)) {
            self.unsavable.insert(id);
        }
        if let Some(room) = self.rooms.get_mut(&id) {
            room.orders.push_back(order);
        }
    }

    fn room(&mut self, id: RoomId) -> &mut Room {
        self.rooms.get_mut(&id).unwrap()
    }

    fn check_heroes(&self) {
        let (mut players, mut purses) = (BTreeSet::new(), Purses::default());
        for (id, room) in &self.rooms {
            assert!(room.characters.len() <= MOST_HEROES, "a room keeps to its seats");
            let heroes = room.characters.iter().map(|(_, it)| (&*it.name, &*it.data));
            for (player, _) in heroes.clone() {
                assert!(players.insert(player), "there is one hero per player: {player} has two");
            }
            // For its last moments, such a room holds coins that are back in older saves.
            if !self.unsavable.contains(id) {
                purses.add_all(heroes, "play");
            }
        }
    }
}
