//! The real store, behind a link that is slow, fails, and loses answers.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use pincer_node::{CharacterId, Outcome, PlayerId};
use pincer_store::{
    Batch, Call, Claim, Epoch, Error, Location, Mail, Reply, Request, Saved, Store, TakenRoom,
    journal,
};
use tempfile::TempDir;
use tokio::runtime::Runtime;

use super::checks::{coins, letters};
use super::faults::{Fate, Fault};

/// The data of each character.
pub(super) type Saves = BTreeMap<CharacterId, String>;

pub(super) struct Database {
    /// For the operator, and for the checks.
    store: Store,
    runtime: Runtime,
    folder: TempDir,
    down_until: Instant,
    /// The data of each character, as the store has said that it took it.
    written: Saves,
    /// The key of every box that a script has tried to fill.
    boxes: BTreeSet<String>,
    /// The keys of the letters that the store has taken from the operator, by player.
    posted: BTreeMap<String, BTreeSet<String>>,
    /// Those whose mail has gone with the rest of their data.
    deleted: BTreeSet<PlayerId>,
}

impl Database {
    pub(super) fn new(fate: &Fate) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let store = runtime.block_on(Store::open(&Location::folder(folder.path()))).unwrap();
        let (written, boxes, posted, deleted) = Default::default();
        Self { store, runtime, folder, down_until: fate.now, written, boxes, posted, deleted }
    }

    /// For one life of a node.
    pub(super) fn connect(&mut self) -> Store {
        self.runtime.block_on(Store::open(&Location::folder(self.folder.path()))).unwrap()
    }

    /// As when a node stops with these batches unwritten, and starts again.
    pub(super) fn disconnect(&mut self, store: &Store, unwritten: &[Batch], fate: &mut Fate) {
        let folder = self.folder.path().to_owned();
        let kept = journal::keep(&folder, store, unwritten).unwrap();
        let bytes = std::fs::read(&kept).unwrap();
        self.runtime.block_on(store.close());
        self.runtime.block_on(journal::replay(&folder, &self.store)).unwrap();
        // As if it had been killed before it removed the file.
        std::fs::write(&kept, bytes).unwrap();
        self.runtime.block_on(journal::replay(&folder, &self.store)).unwrap();
        for batch in unwritten {
            for (id, _) in saves_in(batch) {
                self.written.extend(self.stored(&id).map(|data| (id, data)));
            }
            self.note_boxes(batch, fate);
            fate.count("batches in journals");
        }
        self.check();
        self.check_mail();
    }

    pub(super) fn step(&mut self, fate: &mut Fate) {
        if fate.strikes_every(Fault::StorageOutage, 15.0) {
            self.down_until = fate.within(5_000);
        }
        if fate.strikes_every(Fault::RivalClaim, 10.0)
            && let Some(id) = self.any_character(fate)
        {
            self.runtime.block_on(self.store.claim(&id.player, id.slot)).unwrap();
        }
        if fate.strikes_every(Fault::Deletion, 30.0)
            && let Some(id) = self.any_character(fate)
        {
            self.runtime.block_on(self.store.delete(&id.player)).unwrap();
            self.written.retain(|other, _| other.player != id.player);
            self.deleted.insert(id.player);
        }
    }

    /// When a call that is made now reaches the database.
    pub(super) fn due(fate: &mut Fate) -> Instant {
        let longest = if fate.strikes(Fault::SlowStorage, 0.15) { 3_000 } else { 30 };
        fate.within(longest)
    }

    pub(super) fn claim(&mut self, id: &CharacterId, fate: &mut Fate) -> Result<Claim, Error> {
        self.check_is_up(fate)?;
        let claim = self.runtime.block_on(self.store.claim(&id.player, id.slot)).unwrap();
        answer(claim, fate)
    }

    /// Sends a player mail as a backend does, sometimes with a key that it has used before.
    pub(super) fn post(&mut self, player: &str, fate: &mut Fate) -> bool {
        if self.check_is_up(fate).is_err() {
            return false;
        }
        let keys = self.posted.entry(player.to_owned()).or_default();
        let key = format!("letter {}", keys.len().saturating_sub(fate.chance(0.3).into()));
        keys.insert(key.clone());
        let (player, name, json) = (player.into(), "letter".into(), "null".into());
        let mail = Mail { player, name, json, key: Some(key) };
        self.runtime.block_on(self.store.post(&mail)).unwrap();
        true
    }

    /// The stored rooms, in an order that the seed decides.
    pub(super) fn waiting_rooms(&self, fate: &Fate) -> Vec<String> {
        let mut ids = self.runtime.block_on(self.store.waiting_rooms()).unwrap();
        ids.retain(|_| self.check_is_up(fate).is_ok());
        ids.sort();
        ids
    }

    pub(super) fn take_room(&mut self, id: &str, fate: &mut Fate) -> Option<TakenRoom> {
        self.check_is_up(fate).ok()?;
        let mut room = self.runtime.block_on(self.store.take_room(id)).unwrap()?;
        if let Ok(image) = &mut room.image
            && fate.strikes(Fault::DamagedImage, 0.2)
        {
            image.truncate(image.len() / 2);
        }
        answer(room, fate).ok()
    }

    pub(super) fn save(&mut self, store: &Store, batch: Batch, fate: &mut Fate) -> Outcome {
        self.check_is_up(fate)?;
        let saved = self.runtime.block_on(store.save(batch.clone())).unwrap();
        if let Saved::Written { deleted, .. } = &saved {
            let kept =
                saves_in(&batch).filter(|(id, _)| !deleted.iter().any(|it| **it == *id.player));
            self.written.extend(kept);
            self.note_boxes(&batch, fate);
            self.check();
            let is_delivery = |call: &&Call| matches!(*call.request, Request::TakeMail { .. });
            let deliveries = batch.calls.iter().filter(is_delivery).count();
            if deliveries > 0 {
                self.check_mail();
            }
            fate.add("letters delivered", deliveries as u64);
            fate.count("transactions");
        }
        Ok(answer(saved, fate)?)
    }

    pub(super) fn release(&mut self, id: &CharacterId, epoch: Epoch, fate: &Fate) {
        if self.check_is_up(fate).is_ok() {
            self.runtime.block_on(self.store.release(&id.player, id.slot, epoch)).unwrap();
        }
    }

    /// The data of each character, once it is certain that the database has just that.
    pub(super) fn close(self) -> Saves {
        for (id, data) in &self.written {
            let stored = self.stored(id).map(|data| coins::in_purse(&data));
            assert_eq!(stored, Some(coins::in_purse(data)), "the database has what it took");
        }
        self.check_mail();
        self.runtime.block_on(self.store.close());
        self.written
    }

    fn stored(&self, id: &CharacterId) -> Option<String> {
        let export = self.runtime.block_on(self.store.export(&id.player)).unwrap();
        let stored = export.characters.into_iter().find(|it| it.slot == i64::from(id.slot));
        stored.map(|character| character.data.to_string())
    }

    fn note_boxes(&mut self, batch: &Batch, fate: &mut Fate) {
        for call in &batch.calls {
            match &*call.request {
                Request::Set { json, .. } if &**json == "null" => {
                    fate.count("coins fetched from the store");
                }
                Request::Set { key, .. } if coins::is_box(key) => {
                    self.boxes.insert(key.clone());
                }
                _ => {}
            }
        }
    }

    fn check(&self) {
        let keys = || self.boxes.iter().cloned().chain(["boxes".to_owned()]);
        let calls = keys().map(|key| Call { number: 0, request: Request::Get { key }.into() });
        let reads = Batch { calls: calls.collect(), ..Default::default() };
        let Ok(Saved::Written { replies, .. }) = self.runtime.block_on(self.store.save(reads))
        else {
            panic!("the store can be read");
        };
        let mut values = BTreeMap::from_iter(keys().zip(replies).filter_map(|found| match found {
            (key, Ok(Reply::Json(json))) => (&*json != "null").then(|| (key, json.to_string())),
            other => panic!("the store gave {other:?}"),
        }));
        let count = values.remove("boxes").map_or(Ok(0), |json| json.parse());
        let purses = self.written.iter().map(|(id, data)| (&*id.player, data.as_str()));
        coins::check_database(purses, &values, count.expect("each write counts once"));
    }

    fn check_mail(&self) {
        let mut sent = self.posted.clone();
        for (player, key) in self.written.values().flat_map(|data| letters::sent_in(data)) {
            sent.entry(player.into()).or_default().insert(key.into());
        }
        for (player, keys) in sent.iter().filter(|(it, _)| !self.deleted.contains(it.as_str())) {
            letters::check(&self.runtime.block_on(self.store.export(player)).unwrap(), keys);
        }
    }

    fn any_character(&self, fate: &mut Fate) -> Option<CharacterId> {
        fate.pick(&Vec::from_iter(self.written.keys())).cloned()
    }

    fn check_is_up(&self, fate: &Fate) -> Result<(), Error> {
        if fate.now < self.down_until { Err(unavailable()) } else { Ok(()) }
    }
}

pub(super) fn saves_in(batch: &Batch) -> impl Iterator<Item = (CharacterId, String)> {
    batch.entries.iter().map(|entry| {
        // With its keys in order, as an export has them.
        let data = entry.save.data.parse::<serde_json::Value>().unwrap().to_string();
        (CharacterId { player: entry.player.as_str().into(), slot: entry.slot }, data)
    })
}

fn answer<T>(answer: T, fate: &mut Fate) -> Result<T, Error> {
    if fate.strikes(Fault::LostAnswer, 0.1) { Err(unavailable()) } else { Ok(answer) }
}

fn unavailable() -> Error {
    Error::Unavailable("it did not answer".into())
}
