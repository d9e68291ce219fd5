//! The characters that storage has yet to take.
//!
//! A room adds all its changes at one moment, and they are written together, so storage always
//! holds a room as it was at some checkpoint. A character that enters another room before its save
//! is written ties the two: they share a transaction. That is why no trade, and no move between
//! rooms, can leave an item in two saves.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::sync::Arc;

use pincer_room::Character;
use pincer_store::{Epoch, Saved};

use super::{CharacterId, RoomId};

/// Past this, nobody else is let in. Those who are playing can add only one save each.
const MAX_BYTES: usize = 256 << 20;
/// About what a tie takes, or a save apart from its data.
const BYTES_PER_ENTRY: usize = 512;

/// A character, with the claim under which it may be written.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Save {
    pub(crate) epoch: Epoch,
    pub(crate) character: Arc<Character>,
    /// Whose checkpoint it is from.
    pub(super) room: RoomId,
    /// Whether its data may differ from what storage has. If not, nothing else depends on it.
    pub(super) may_have_traded: bool,
}

/// What one transaction writes.
pub(crate) type Batch = Vec<(CharacterId, Save)>;
/// What storage made of one.
pub(crate) type Outcome = Result<Saved, pincer_store::Error>;

/// What can no longer be saved.
#[derive(Default)]
pub(super) struct Losses {
    /// Someone else has claimed these since.
    pub(super) stale: Vec<(CharacterId, Epoch)>,
    pub(super) deleted: Vec<(CharacterId, Epoch)>,
    /// These are back at their last written checkpoint, and must never add another.
    pub(super) rooms: BTreeSet<RoomId>,
}

#[derive(Default)]
pub(crate) struct Ledger {
    waiting: Waiting,
    writing: Option<Round>,
    added: u64,
    settled: u64,
}

#[derive(Default)]
struct Waiting {
    saves: BTreeMap<CharacterId, Save>,
    /// Each is here both ways round.
    ties: BTreeMap<RoomId, BTreeSet<RoomId>>,
    bytes: usize,
}

/// The batches that are with storage. No more are begun until all have ended.
struct Round {
    taken: Waiting,
    /// The rooms of each batch, in order.
    groups: Vec<BTreeSet<RoomId>>,
    added: u64,
}

impl Ledger {
    /// Adds a save, in place of any of the same character that waits.
    pub(super) fn add(&mut self, id: CharacterId, mut save: Save) {
        self.added += 1;
        if let Some(older) = self.waiting.remove(&id) {
            save.may_have_traded |= older.may_have_traded;
        }
        self.waiting.insert(id, save);
    }

    /// A character whose last save is from one room is entering another.
    pub(super) fn tie(&mut self, from: RoomId, to: RoomId) {
        if from != to && self.unsaved() > 0 {
            self.waiting.tie(from, to);
        }
    }

    /// A save that is newer than what storage may have.
    pub(super) fn latest(&self, id: &CharacterId) -> Option<&Save> {
        self.waiting.saves.get(id).or_else(|| self.writing.as_ref()?.taken.saves.get(id))
    }

    /// Those whose saves storage may not have yet.
    pub(super) fn characters(&self) -> impl Iterator<Item = &CharacterId> {
        self.waiting.saves.keys().chain(self.writing.iter().flat_map(|it| it.taken.saves.keys()))
    }

    pub(super) fn has_saves_of(&self, player: &str) -> bool {
        let slot = |slot| CharacterId { player: player.into(), slot };
        let has_any = |part: &Waiting| part.saves.range(slot(0)..=slot(u8::MAX)).next().is_some();
        has_any(&self.waiting) || self.writing.as_ref().is_some_and(|it| has_any(&it.taken))
    }

    pub(super) fn is_full(&self) -> bool {
        self.waiting.bytes + self.writing.as_ref().map_or(0, |it| it.taken.bytes) >= MAX_BYTES
    }

    /// The batches to write, which do not depend on each other. There are none during a round.
    pub(super) fn begin_round(&mut self) -> Vec<Batch> {
        if self.writing.is_some() || self.waiting.saves.is_empty() {
            return Vec::new();
        }
        let taken = take(&mut self.waiting);
        let (mut groups, mut batches) = (Vec::new(), Vec::<Batch>::new());
        let mut batch_of = BTreeMap::new();
        for (id, save) in &taken.saves {
            if !batch_of.contains_key(&save.room) {
                let group = taken.tied_to(BTreeSet::from([save.room]));
                batch_of.extend(group.iter().map(|&room| (room, groups.len())));
                groups.push(group);
                batches.push(Batch::new());
            }
            batches[batch_of[&save.room]].push((id.clone(), save.clone()));
        }
        self.writing = Some(Round { taken, groups, added: self.added });
        batches
    }

    /// Takes back each batch of the round, in order, with its outcome.
    pub(super) fn end_round(&mut self, outcomes: Vec<(Batch, Outcome)>) -> Losses {
        let mut losses = Losses::default();
        let Some(Round { taken, groups, added }) = self.writing.take() else { return losses };
        let mut is_settled = true;
        for ((mut batch, outcome), group) in outcomes.into_iter().zip(groups) {
            let is_worth_retrying = match outcome {
                Ok(Saved::Written { deleted }) => {
                    for (id, save) in extract(&mut batch, &deleted) {
                        self.waiting.remove(&id);
                        losses.deleted.push((id, save.epoch));
                    }
                    continue;
                }
                // Their owners are back at their last saves, and so must be all they traded with.
                Ok(Saved::Stale { players }) => {
                    let stale = extract(&mut batch, &players);
                    losses.stale.extend(stale.iter().map(|(id, save)| (id.clone(), save.epoch)));
                    stale.iter().all(|(_, save)| !save.may_have_traded)
                }
                Err(error) => error.is_transient(),
            };
            if is_worth_retrying {
                is_settled = false;
                self.waiting.put_back(batch, &group, &taken);
            } else {
                losses.rooms.extend(group);
            }
        }
        losses.rooms = self.waiting.tied_to(take(&mut losses.rooms));
        self.waiting.forget(&losses.rooms);
        if self.waiting.saves.is_empty() {
            (self.waiting, self.settled) = (Waiting::default(), self.added);
        } else if is_settled {
            self.settled = added;
        }
        losses
    }

    /// The saves that storage does not have yet.
    pub(crate) fn unsaved(&self) -> usize {
        self.waiting.saves.len() + self.writing.as_ref().map_or(0, |it| it.taken.saves.len())
    }

    /// How many saves were ever added.
    pub(crate) fn added(&self) -> u64 {
        self.added
    }

    /// How many of the first of those are written, outdated by one that is, or lost.
    pub(crate) fn settled(&self) -> u64 {
        self.settled
    }
}

impl Waiting {
    fn insert(&mut self, id: CharacterId, save: Save) {
        self.bytes += BYTES_PER_ENTRY + save.character.data.len();
        self.saves.insert(id, save);
    }

    fn remove(&mut self, id: &CharacterId) -> Option<Save> {
        let save = self.saves.remove(id)?;
        self.bytes -= BYTES_PER_ENTRY + save.character.data.len();
        Some(save)
    }

    fn tie(&mut self, one: RoomId, other: RoomId) {
        if self.ties.entry(one).or_default().insert(other) {
            self.ties.entry(other).or_default().insert(one);
            self.bytes += BYTES_PER_ENTRY;
        }
    }

    /// These rooms, and all that ties lead to.
    fn tied_to(&self, mut rooms: BTreeSet<RoomId>) -> BTreeSet<RoomId> {
        let mut unvisited = Vec::from_iter(rooms.iter().copied());
        while let Some(room) = unvisited.pop() {
            let tied = self.ties.get(&room).into_iter().flatten().copied();
            unvisited.extend(tied.filter(|&other| rooms.insert(other)));
        }
        rooms
    }

    /// Takes back a batch that was not written, except where newer saves have come.
    fn put_back(&mut self, batch: Batch, group: &BTreeSet<RoomId>, taken: &Self) {
        for (id, save) in batch {
            match self.saves.get_mut(&id) {
                Some(newer) => newer.may_have_traded |= save.may_have_traded,
                None => self.insert(id, save),
            }
        }
        for &room in group {
            taken.ties.get(&room).into_iter().flatten().for_each(|&other| self.tie(room, other));
        }
    }

    fn forget(&mut self, rooms: &BTreeSet<RoomId>) {
        let theirs = self.saves.iter().filter(|(_, save)| rooms.contains(&save.room));
        for id in Vec::from_iter(theirs.map(|(id, _)| id.clone())) {
            self.remove(&id);
        }
    }
}

/// Takes the saves of these players out of a batch.
fn extract(batch: &mut Batch, players: &[String]) -> Batch {
    let players = BTreeSet::from_iter(players.iter().map(String::as_str));
    batch.extract_if(.., |(id, _)| players.contains(&*id.player)).collect()
}
