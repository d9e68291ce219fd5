//! Saves and calls that wait, and the ties between their rooms.

use std::collections::{BTreeMap, BTreeSet};

use pincer_records::StoredRoom;

use super::{Batch, Call, Save};
use crate::join::CharacterId;
use crate::messages::RoomId;

/// About what a tie takes, or a save apart from its data.
const BYTES_PER_ENTRY: usize = 512;

#[derive(Default)]
pub(super) struct Waiting {
    pub(super) saves: BTreeMap<CharacterId, Save>,
    /// By number.
    pub(super) calls: BTreeMap<u64, Call>,
    /// Those of the calls that write.
    pub(super) writes: usize,
    pub(super) parked: BTreeMap<RoomId, StoredRoom>,
    /// Each is here both ways round.
    ties: BTreeMap<RoomId, BTreeSet<RoomId>>,
    pub(super) bytes: usize,
}

impl Waiting {
    pub(super) fn is_empty(&self) -> bool {
        self.saves.is_empty() && self.calls.is_empty() && self.parked.is_empty()
    }

    pub(super) fn insert(&mut self, id: CharacterId, save: Save) {
        self.bytes += BYTES_PER_ENTRY + save.character.data.len();
        self.saves.insert(id, save);
    }

    pub(super) fn remove(&mut self, id: &CharacterId) -> Option<Save> {
        let save = self.saves.remove(id)?;
        self.bytes -= BYTES_PER_ENTRY + save.character.data.len();
        Some(save)
    }

    pub(super) fn insert_call(&mut self, call: Call) {
        self.bytes += call.request.bytes();
        self.writes += usize::from(call.request.is_write());
        self.calls.insert(call.number, call);
    }

    pub(super) fn insert_room(&mut self, room: RoomId, stored: StoredRoom) {
        self.bytes += stored.image.len();
        self.parked.insert(room, stored);
    }

    pub(super) fn tie(&mut self, one: RoomId, other: RoomId) {
        if self.ties.entry(one).or_default().insert(other) {
            self.ties.entry(other).or_default().insert(one);
            self.bytes += BYTES_PER_ENTRY;
        }
    }

    /// These rooms, and all that ties lead to.
    pub(super) fn tied_to(&self, mut rooms: BTreeSet<RoomId>) -> BTreeSet<RoomId> {
        let mut unvisited = Vec::from_iter(rooms.iter().copied());
        while let Some(room) = unvisited.pop() {
            let tied = self.ties.get(&room).into_iter().flatten().copied();
            unvisited.extend(tied.filter(|&other| rooms.insert(other)));
        }
        rooms
    }

    /// All of it, in batches that do not depend on each other. Earlier calls come first.
    pub(super) fn batches(&self) -> Vec<Batch> {
        let answered = self.calls.keys().next().copied().unwrap_or_default();
        let (mut batches, mut batch_of) = (Vec::new(), BTreeMap::new());
        let callers = self.calls.values().map(|call| call.room);
        let savers = self.saves.values().map(|save| save.room);
        for room in callers.chain(savers).chain(self.parked.keys().copied()) {
            if !batch_of.contains_key(&room) {
                let rooms = self.tied_to(BTreeSet::from([room]));
                batch_of.extend(rooms.iter().map(|&room| (room, batches.len())));
                batches.push(Batch { rooms, answered, ..Batch::default() });
            }
        }
        for call in self.calls.values() {
            batches[batch_of[&call.room]].calls.push(call.clone());
        }
        for (id, save) in &self.saves {
            batches[batch_of[&save.room]].saves.push((id.clone(), save.clone()));
        }
        for (room, stored) in &self.parked {
            batches[batch_of[room]].parked.push((*room, stored.clone()));
        }
        batches
    }

    /// Takes back a batch that was not written, except where newer saves have come.
    pub(super) fn put_back(&mut self, batch: Batch, taken: &Self) {
        for (id, save) in batch.saves {
            match self.saves.get_mut(&id) {
                Some(newer) => newer.may_have_traded |= save.may_have_traded,
                None => self.insert(id, save),
            }
        }
        batch.calls.into_iter().for_each(|call| self.insert_call(call));
        batch.parked.into_iter().for_each(|(room, stored)| self.insert_room(room, stored));
        for room in batch.rooms {
            taken.ties.get(&room).into_iter().flatten().for_each(|&other| self.tie(room, other));
        }
    }

    pub(super) fn forget(&mut self, rooms: &BTreeSet<RoomId>) {
        let theirs = self.saves.iter().filter(|(_, save)| rooms.contains(&save.room));
        for id in Vec::from_iter(theirs.map(|(id, _)| id.clone())) {
            self.remove(&id);
        }
        for (_, stored) in self.parked.extract_if(.., |room, _| rooms.contains(room)) {
            self.bytes -= stored.image.len();
        }
        for (_, call) in self.calls.extract_if(.., |_, call| rooms.contains(&call.room)) {
            self.bytes -= call.request.bytes();
            self.writes -= usize::from(call.request.is_write());
        }
    }
}
