//! What this node has, for the directory of a cluster.

use std::collections::BTreeMap;

use rand::RngExt;

use super::presence::Presence;
use super::{Matchmaker, RoomSummary};
use crate::join::PlayerId;

pub struct NodeStatus {
    /// All but those that are closing.
    pub rooms: Vec<RoomSummary>,
    pub can_open_rooms: bool,
    /// For each mode, the seats that quick joins could take.
    pub free_seats: BTreeMap<String, usize>,
    pub spare_codes: Vec<String>,
    /// Those with a character here, in play or unwritten. Some are named twice.
    pub players: Vec<PlayerId>,
    /// Those whose character is being loaded.
    pub awaited: Vec<PlayerId>,
}

impl Matchmaker {
    pub fn status(&self) -> NodeStatus {
        let rooms = || self.lobby.all().map(|(_, room)| room).filter(|room| !room.is_closing);
        let mut free_seats = BTreeMap::new();
        for room in rooms().filter(|room| room.takes_strangers()) {
            *free_seats.entry(room.mode.clone()).or_default() += room.free_seats();
        }
        let (mut players, mut awaited) = (Vec::new(), Vec::new());
        for (player, presence) in &self.players {
            if presence.has_character() { &mut players } else { &mut awaited }.push(player.clone());
        }
        players.extend(self.save_queue.characters().map(|id| id.player.clone()));
        NodeStatus {
            rooms: rooms().map(|room| room.summary()).collect(),
            can_open_rooms: !self.lobby.is_full(),
            free_seats,
            spare_codes: self.lobby.spare_codes.clone(),
            players,
            awaited,
        }
    }

    /// Whether [`Self::status`] would name this player.
    pub fn has_player(&self, player: &str) -> bool {
        self.players.contains_key(player) || self.save_queue.has_saves_of(player)
    }

    pub fn has_hero_of(&self, player: &str) -> bool {
        self.players.get(player).is_some_and(Presence::has_character)
    }

    pub fn has_nobody(&self) -> bool {
        self.players.is_empty() && !self.save_queue.owes_anything()
    }

    /// Codes that would bring the spare ones up to `wanted`.
    pub fn propose_codes(&mut self, wanted: usize) -> Vec<String> {
        let missing = self.lobby.spare_codes.len()..wanted;
        missing.map(|_| self.lobby.unused_code(|| self.random.random())).collect()
    }

    /// Keeps codes for new rooms, but none that is `lost` to another node.
    pub fn settle_codes(&mut self, claimed: Vec<String>, lost: &[String]) {
        self.lobby.spare_codes.extend(claimed);
        self.lobby.spare_codes.retain(|code| !lost.contains(code));
    }
}
