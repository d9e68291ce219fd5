//! The characters, and the scripts' calls to the store, that storage has yet to take.
//!
//! A room adds all its changes at one moment, and they are written together, so storage always
//! holds a room as it was at some checkpoint. A character that enters another room before its save
//! is written ties the two: they share a transaction. That is why no trade, no move between rooms
//! and no use of the store can leave an item in two places.

mod waiting;

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_records::{
    Character, Entry, Epoch, Failure, Replied, Reply, Request, Saved, StoredRoom,
};

use self::waiting::Waiting;
use crate::join::CharacterId;
use crate::messages::RoomId;

/// Past this, nobody else is let in. Those who are playing can add only one save each, and what
/// their rooms let scripts leave unwritten.
const MAX_BYTES: usize = 256 << 20;
/// A read that is older than this is not tried again. A write always is.
const PATIENCE_FOR_READS: Duration = Duration::from_secs(5);

/// A character, with the claim under which it may be written.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Save {
    pub(crate) epoch: Epoch,
    pub(crate) character: Arc<Character>,
    /// Whose checkpoint it is from.
    pub(crate) room: RoomId,
    /// Whether its data may differ from what storage has. If not, nothing else depends on it.
    pub(crate) may_have_traded: bool,
}

/// A script's call to the store.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    /// By which storage knows a write that it has had before.
    pub(crate) number: u64,
    pub(crate) request: Arc<Request>,
    room: RoomId,
    ticket: u32,
    asked: Instant,
}

/// What one transaction does.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub(crate) saves: Vec<(CharacterId, Save)>,
    pub(crate) calls: Vec<Call>,
    parked: Vec<(RoomId, StoredRoom)>,
    /// Every call with a lower number is over.
    pub(crate) answered: u64,
    rooms: BTreeSet<RoomId>,
}

/// What storage made of one.
pub type Outcome = Result<Saved, Failure>;

/// What a round has led to.
#[derive(Default)]
pub(crate) struct RoundResult {
    /// Each room's, by ticket and in order.
    pub(crate) answers: BTreeMap<RoomId, Vec<(u32, Replied)>>,
    /// Someone else has claimed these since.
    pub(crate) stale: Vec<(CharacterId, Epoch)>,
    pub(crate) deleted: Vec<(CharacterId, Epoch)>,
    /// The players who have been sent mail.
    pub(crate) mailed: BTreeSet<String>,
    /// These are back at their last written checkpoint, and must never add another.
    pub(crate) lost_rooms: BTreeSet<RoomId>,
}

#[derive(Default)]
pub struct SaveQueue {
    waiting: Waiting,
    writing: Option<Round>,
    /// The rooms that may add calls: those that have neither ended nor been given up.
    rooms: BTreeSet<RoomId>,
    added: u64,
    settled: u64,
    is_closed: bool,
}

/// What is with storage. No more batches are begun until all of these have ended.
struct Round {
    taken: Waiting,
    added: u64,
}

impl SaveQueue {
    pub(crate) fn room_opened(&mut self, room: RoomId) {
        self.rooms.insert(room);
    }

    pub(crate) fn room_ended(&mut self, room: RoomId) {
        self.rooms.remove(&room);
    }

    /// Adds a save, in place of any of the same character that waits.
    pub(crate) fn add(&mut self, id: CharacterId, mut save: Save) {
        self.added += 1;
        if let Some(older) = self.waiting.remove(&id) {
            save.may_have_traded |= older.may_have_traded;
        }
        self.waiting.insert(id, save);
    }

    /// Adds a call. One that writes must come with the saves of its room.
    pub(crate) fn add_call(&mut self, room: RoomId, ticket: u32, request: Request, now: Instant) {
        if self.rooms.contains(&room) {
            self.added += 1;
            let (number, request) = (self.added, Arc::new(request));
            self.waiting.insert_call(Call { number, request, room, ticket, asked: now });
        }
    }

    /// Adds a room to be stored, which must come with the saves of all who are in it.
    pub(crate) fn add_room(&mut self, room: RoomId, stored: StoredRoom) {
        if self.rooms.contains(&room) {
            self.added += 1;
            self.waiting.insert_room(room, stored);
        }
    }

    /// A character that was last in one room is entering another.
    pub(crate) fn tie(&mut self, from: RoomId, to: RoomId) {
        if from != to && self.owes_anything() {
            self.waiting.tie(from, to);
        }
    }

    /// A save that is newer than what storage may have.
    pub(crate) fn latest(&self, id: &CharacterId) -> Option<&Save> {
        self.parts().find_map(|part| part.saves.get(id))
    }

    /// Those whose saves storage may not have yet.
    pub(crate) fn characters(&self) -> impl Iterator<Item = &CharacterId> {
        self.parts().flat_map(|part| part.saves.keys())
    }

    pub(crate) fn has_saves_of(&self, player: &str) -> bool {
        let slot = |slot| CharacterId { player: player.into(), slot };
        self.parts().any(|part| part.saves.range(slot(0)..=slot(u8::MAX)).next().is_some())
    }

    pub(crate) fn is_full(&self) -> bool {
        self.parts().map(|part| part.bytes).sum::<usize>() >= MAX_BYTES
    }

    /// The batches to write, which do not depend on each other. There are none during a round.
    pub(crate) fn begin_round(&mut self) -> Vec<Batch> {
        if self.writing.is_some() || self.waiting.is_empty() || self.is_closed {
            return Vec::new();
        }
        let taken = take(&mut self.waiting);
        let batches = taken.batches().into_iter().flat_map(Batch::with_reads_apart).collect();
        self.writing = Some(Round { taken, added: self.added });
        batches
    }

    /// Takes back each batch of the round, with its outcome.
    pub(crate) fn end_round(
        &mut self,
        outcomes: Vec<(Batch, Outcome)>,
        now: Instant,
    ) -> RoundResult {
        let mut after = RoundResult::default();
        let Some(Round { taken, added }) = self.writing.take() else { return after };
        let mut is_settled = true;
        for (mut batch, outcome) in outcomes {
            let is_worth_retrying = match outcome {
                Ok(Saved::Written { deleted, replies }) => {
                    for (id, save) in batch.extract(&deleted) {
                        self.waiting.remove(&id);
                        after.deleted.push((id, save.epoch));
                    }
                    batch.calls.iter().zip(replies).for_each(|(call, it)| after.answer(call, it));
                    continue;
                }
                // Their owners are back at their last saves, and so must be all they traded with.
                Ok(Saved::Stale { players }) => {
                    let stale = batch.extract(&players);
                    after.stale.extend(stale.iter().map(|(id, save)| (id.clone(), save.epoch)));
                    stale.iter().all(|(_, save)| !save.may_have_traded)
                        && !batch.calls.iter().any(|call| call.request.takes_mail_of(&players))
                }
                Err(failure) => {
                    let is_late = |call: &mut Call| {
                        !call.request.is_write() && now - call.asked >= PATIENCE_FOR_READS
                    };
                    for call in batch.calls.extract_if(.., is_late) {
                        after.answer(&call, Err(failure.message.clone()));
                    }
                    failure.is_transient || batch.only_reads()
                }
            };
            if is_worth_retrying {
                is_settled &= batch.only_reads();
                self.waiting.put_back(batch, &taken);
            } else {
                after.lost_rooms.extend(batch.rooms);
            }
        }
        after.withhold_mail([&taken, &self.waiting]);
        after.lost_rooms = self.waiting.tied_to(take(&mut after.lost_rooms));
        self.waiting.forget(&after.lost_rooms);
        after.lost_rooms.iter().for_each(|&room| self.room_ended(room));
        if self.waiting.is_empty() {
            (self.waiting, self.settled) = (Waiting::default(), self.added);
        } else if is_settled {
            self.settled = added;
        }
        after
    }

    /// Gives up on storage, and returns all that it may not have. No round follows, since that
    /// would let it forget which of these writes it has had.
    pub(crate) fn close(&mut self) -> Vec<Batch> {
        self.is_closed = true;
        if let Some(Round { taken, .. }) = self.writing.take() {
            taken.batches().into_iter().for_each(|batch| self.waiting.put_back(batch, &taken));
        }
        let mut batches = take(&mut self.waiting).batches();
        batches.iter_mut().for_each(|batch| batch.calls.retain(|call| call.request.is_write()));
        batches.retain(|batch| !batch.only_reads());
        batches
    }

    /// The saves that storage does not have yet.
    pub fn unsaved(&self) -> usize {
        self.parts().map(|part| part.saves.len()).sum()
    }

    /// Likewise, scripts' writes.
    pub fn unwritten(&self) -> usize {
        self.parts().map(|part| part.writes).sum()
    }

    pub(crate) fn owes_anything(&self) -> bool {
        self.unsaved() + self.unwritten() > 0 || self.parts().any(|part| !part.parked.is_empty())
    }

    /// How many saves and calls were ever added.
    pub fn added(&self) -> u64 {
        self.added
    }

    /// Of so many of the first of those, each write is made, outdated by one that is, or lost.
    pub fn settled(&self) -> u64 {
        self.settled
    }

    /// The newer first.
    fn parts(&self) -> impl Iterator<Item = &Waiting> {
        std::iter::once(&self.waiting).chain(self.writing.as_ref().map(|round| &round.taken))
    }
}

impl Batch {
    /// As storage takes it.
    pub fn transaction(&self) -> pincer_records::Batch {
        let entry = |(id, save): &(CharacterId, Save)| Entry {
            player: id.player.to_string(),
            slot: id.slot,
            epoch: save.epoch,
            may_have_traded: save.may_have_traded,
            save: Character::clone(&save.character),
        };
        let call =
            |it: &Call| pincer_records::Call { number: it.number, request: it.request.clone() };
        let (entries, calls) = (self.saves.iter().map(entry), self.calls.iter().map(call));
        pincer_records::Batch {
            entries: entries.collect(),
            calls: calls.collect(),
            rooms: self.parked.iter().map(|(_, room)| room.clone()).collect(),
            answered: self.answered,
        }
    }

    pub fn only_reads(&self) -> bool {
        self.saves.is_empty() && self.parked.is_empty() && !self.has_writes()
    }

    fn has_writes(&self) -> bool {
        self.calls.iter().any(|call| call.request.is_write())
    }

    /// Reads with no write among them need not hold up saves, nor wait for the right to write.
    fn with_reads_apart(mut self) -> Vec<Self> {
        if self.has_writes() || self.saves.is_empty() || self.calls.is_empty() {
            return vec![self];
        }
        let reads = Self { calls: take(&mut self.calls), ..Self::default() };
        vec![self, reads]
    }

    /// Takes out the saves of these players.
    fn extract(&mut self, players: &[String]) -> Vec<(CharacterId, Save)> {
        let players = BTreeSet::from_iter(players.iter().map(String::as_str));
        self.saves.extract_if(.., |(id, _)| players.contains(&*id.player)).collect()
    }
}

impl RoundResult {
    /// Leaves out the letters that a room has taken, which storage may not have known as it read.
    fn withhold_mail(&mut self, unwritten: [&Waiting; 2]) {
        let calls = || unwritten.iter().flat_map(|part| part.calls.values());
        let taken: LazyCell<BTreeSet<_>, _> =
            LazyCell::new(|| calls().filter_map(|it| Some(it.request.taken_mail()?.1)).collect());
        for (_, replied) in self.answers.values_mut().flatten() {
            if let Ok(Reply::Mail(letters)) = replied {
                letters.retain(|letter| !taken.contains(letter.id.as_str()));
            }
        }
    }

    fn answer(&mut self, call: &Call, replied: Replied) {
        if let (Request::SendMail(mail), Ok(_)) = (&*call.request, &replied) {
            self.mailed.insert(mail.player.clone());
        }
        self.answers.entry(call.room).or_default().push((call.ticket, replied));
    }
}
