//! What this node has, for the directory of a cluster.

use std::collections::BTreeMap;

use rand::Rng;

use super::{Desk, PlayerId, RoomSummary};

pub(crate) struct Holdings {
    /// All but those that are closing.
    pub(crate) rooms: Vec<RoomSummary>,
    pub(crate) can_open_rooms: bool,
    /// For each mode, the seats that quick joins could take.
    pub(crate) free_seats: BTreeMap<String, usize>,
    pub(crate) spare_codes: Vec<String>,
    /// Those with a character here, in play or unwritten. Some are named twice.
    pub(crate) players: Vec<PlayerId>,
    /// Those whose character is being loaded.
    pub(crate) awaited: Vec<PlayerId>,
}

impl<C> Desk<C> {
    pub(crate) fn holdings(&self) -> Holdings {
        let rooms = || self.lobby.all().map(|(_, room)| room).filter(|room| !room.is_closing);
        let mut free_seats = BTreeMap::new();
        for room in rooms().filter(|room| room.takes_strangers()) {
            *free_seats.entry(room.mode.clone()).or_default() += room.free_seats();
        }
        let (mut players, mut awaited) = (Vec::new(), Vec::new());
        for (player, presence) in &self.players {
            if presence.has_character() { &mut players } else { &mut awaited }.push(player.clone());
        }
        players.extend(self.ledger.characters().map(|id| id.player.clone()));
        Holdings {
            rooms: rooms().map(|room| room.summary()).collect(),
            can_open_rooms: !self.lobby.is_full(),
            free_seats,
            spare_codes: self.lobby.spare_codes.clone(),
            players,
            awaited,
        }
    }

    /// Whether [`Self::holdings`] would name this player.
    pub(crate) fn has_player(&self, player: &str) -> bool {
        self.players.contains_key(player) || self.ledger.has_saves_of(player)
    }

    pub(crate) fn has_nobody(&self) -> bool {
        self.players.is_empty() && !self.ledger.owes_anything()
    }

    /// Codes that would bring the spare ones up to `wanted`.
    pub(crate) fn propose_codes(&mut self, wanted: usize) -> Vec<String> {
        let missing = self.lobby.spare_codes.len()..wanted;
        missing.map(|_| self.lobby.unused_code(|| self.random.random())).collect()
    }

    /// Keeps codes for new rooms, but none that is `lost` to another node.
    pub(crate) fn settle_codes(&mut self, claimed: Vec<String>, lost: &[String]) {
        self.lobby.spare_codes.extend(claimed);
        self.lobby.spare_codes.retain(|code| !lost.contains(code));
    }
}
