//! The real store, behind a link that is slow, fails, and loses answers.

use std::collections::BTreeMap;
use std::time::Instant;

use pincer_room::{StoreAnswer, StoreRequest};
use pincer_store::{Error, Location, Saved, Store};
use tempfile::TempDir;
use tokio::runtime::Runtime;

use super::checks::coins::{self, Purses};
use super::fate::{Fate, Fault};
use crate::desk::{Batch, CharacterId, Lease, Outcome};
use crate::storage::{claim_character, requests, save_batch};

pub(super) struct Storage {
    store: Store,
    runtime: Runtime,
    _folder: TempDir,
    down_until: Instant,
    /// The data of each character, as the store has said that it took it.
    written: BTreeMap<CharacterId, String>,
}

impl Storage {
    pub(super) fn new(fate: &Fate) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let store = runtime.block_on(Store::open(&Location::folder(folder.path()))).unwrap();
        Self { store, runtime, _folder: folder, down_until: fate.now, written: BTreeMap::new() }
    }

    pub(super) fn step(&mut self, fate: &mut Fate) {
        if fate.strikes_every(Fault::StorageOutage, 15.0) {
            self.down_until = fate.within(5_000);
        }
        if fate.strikes_every(Fault::RivalClaim, 10.0)
            && let Some(id) = self.any_character(fate)
        {
            self.runtime.block_on(claim_character(&self.store, &id)).unwrap();
        }
        if fate.strikes_every(Fault::Deletion, 30.0)
            && let Some(id) = self.any_character(fate)
        {
            self.runtime.block_on(self.store.delete(&id.player)).unwrap();
            self.written.retain(|other, _| other.player != id.player);
        }
    }

    /// When a call that is made now reaches the database.
    pub(super) fn due(fate: &mut Fate) -> Instant {
        let longest = if fate.strikes(Fault::SlowStorage, 0.15) { 3_000 } else { 30 };
        fate.within(longest)
    }

    pub(super) fn claim(&mut self, id: &CharacterId, fate: &mut Fate) -> Result<Lease, Error> {
        self.check_is_up(fate)?;
        let lease = self.runtime.block_on(claim_character(&self.store, id)).unwrap();
        answer(lease, fate)
    }

    pub(super) fn save(&mut self, batch: &Batch, fate: &mut Fate) -> Outcome {
        self.check_is_up(fate)?;
        let saved = self.runtime.block_on(save_batch(&self.store, batch)).unwrap();
        if let Saved::Written { deleted } = &saved {
            let kept = batch.iter().filter(|(id, _)| !deleted.iter().any(|it| **it == *id.player));
            self.written.extend(kept.map(|(id, save)| (id.clone(), save.character.data.clone())));
            let purses = self.written.iter().map(|(id, data)| (&*id.player, data.as_str()));
            Purses::default().add_all(purses, "the database");
            fate.count("transactions");
        }
        answer(saved, fate)
    }

    pub(super) fn request(
        &mut self,
        request: StoreRequest,
        fate: &mut Fate,
    ) -> Result<StoreAnswer, Error> {
        self.check_is_up(fate)?;
        answer(self.runtime.block_on(requests::answer(&self.store, request)).unwrap(), fate)
    }

    /// The data of each character, once it is certain that the database has just that.
    pub(super) fn close(self) -> BTreeMap<CharacterId, String> {
        for (id, data) in &self.written {
            let export = self.runtime.block_on(self.store.export(&id.player)).unwrap();
            let stored = export.characters.into_iter().find(|it| it.slot == i64::from(id.slot));
            let stored = stored.map(|character| coins::in_purse(&character.data.to_string()));
            assert_eq!(stored, Some(coins::in_purse(data)), "the database has what it took");
        }
        self.runtime.block_on(self.store.close());
        self.written
    }

    fn any_character(&self, fate: &mut Fate) -> Option<CharacterId> {
        fate.pick(&Vec::from_iter(self.written.keys())).cloned()
    }

    fn check_is_up(&self, fate: &Fate) -> Result<(), Error> {
        if fate.now < self.down_until { Err(unavailable()) } else { Ok(()) }
    }
}

fn answer<T>(answer: T, fate: &mut Fate) -> Result<T, Error> {
    if fate.strikes(Fault::LostAnswer, 0.1) { Err(unavailable()) } else { Ok(answer) }
}

fn unavailable() -> Error {
    Error::Unavailable("it did not answer".into())
}
