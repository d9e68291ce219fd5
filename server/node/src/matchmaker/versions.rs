//! Which version of the game each room runs, and which one new rooms get.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pincer_content::{Asset, Game};
use pincer_room::Blueprint;

use super::Matchmaker;
use super::lobby::Listing;
use crate::messages::{RoomId, ToRoom};

impl Matchmaker {
    /// Makes this the game of new rooms, and so of quick joins. A version is its files, so a room
    /// that was opened with the same ones stays current, or becomes so again.
    pub fn set_blueprint(&mut self, blueprint: Arc<Blueprint>) {
        (self.blueprint, self.reload_error) = (blueprint, None);
        // Many rooms share a version, and its files may be large.
        let mut verdicts = BTreeMap::new();
        for (id, game) in Vec::from_iter(self.lobby.all().map(|(id, it)| (id, it.game.clone()))) {
            let is_current =
                *verdicts.entry(Arc::as_ptr(&game)).or_insert_with(|| self.is_current(&game));
            self.set_version(id, game, is_current);
        }
    }

    /// Makes the game of new rooms that of the running ones too.
    pub fn reload_rooms(&mut self) {
        self.reload_where(|_| true);
    }

    /// Likewise, but only for outdated rooms that persist. Says how many there are.
    pub fn reload_persistent_rooms(&mut self) -> usize {
        self.reload_where(|room| room.persists && room.is_outdated)
    }

    /// Tells every player, and all who come before the next reload, what is wrong with the files.
    pub fn reload_failed(&mut self, error: &str) {
        self.reload_error = Some(error.to_owned());
        self.send_all(|| ToRoom::ReloadFailed(error.to_owned()));
    }

    /// An asset of the current version, or of one that a room still runs.
    pub fn asset(&self, id: &str) -> Option<Arc<Asset>> {
        let mut seen = BTreeSet::new();
        let of_rooms = self.lobby.all().map(|(_, room)| &room.game);
        let versions = std::iter::once(self.blueprint.game()).chain(of_rooms);
        let mut versions = versions.filter(|game| seen.insert(Arc::as_ptr(game)));
        versions.find_map(|game| game.files.assets().get(id).cloned())
    }

    /// A room's own word after a reload, which its script may have failed to follow.
    pub(super) fn note_version(&mut self, room: RoomId, game: Arc<Game>) {
        let is_current = self.is_current(&game);
        self.set_version(room, game, is_current);
    }

    fn reload_where(&mut self, is_wanted: impl Fn(&Listing) -> bool) -> usize {
        let rooms = self.lobby.all().filter(|(_, room)| is_wanted(room));
        let rooms = Vec::from_iter(rooms.map(|(id, _)| id));
        for &id in &rooms {
            self.set_version(id, self.blueprint.game().clone(), true);
            self.send(id, ToRoom::Reload(self.blueprint.clone()));
        }
        rooms.len()
    }

    fn is_current(&self, game: &Arc<Game>) -> bool {
        let current = self.blueprint.game();
        Arc::ptr_eq(game, current) || game.files == current.files
    }

    fn set_version(&mut self, room: RoomId, game: Arc<Game>, is_current: bool) {
        self.lobby.set_version(room, game, (!is_current).then(|| &**self.blueprint.game()));
        self.dismiss_unwelcome_spectators(room);
    }
}
