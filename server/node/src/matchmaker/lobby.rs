//! Which rooms exist, and how many of their seats are taken.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_content::Game;
use pincer_protocol::message::ErrorCode;
use pincer_room::{JsonText, Opening, SeatId};
use serde::{Deserialize, Serialize};

use crate::messages::RoomId;
use crate::parked::StoredListing;

/// No `0`, `O`, `1` or `I`: players read codes aloud.
const CODE_ALPHABET: &[u8; 32] = b"23456789ABCDEFGHJKLMNPQRSTUVWXYZ";
const CODE_LENGTH: u32 = 6;

/// What the operator allows.
#[derive(Clone, Copy)]
pub struct Limits {
    pub rooms: usize,
    pub spectators_per_room: usize,
    /// How long an empty room stays open, unless its mode says.
    pub keep_empty: Duration,
    /// How long a room waits for its first player.
    pub keep_new: Duration,
}

/// A hero's seat. Whoever holds this has it, until it is [freed](Lobby::free).
#[must_use]
pub(super) struct Seat {
    pub(super) room: RoomId,
    pub(super) id: SeatId,
}

/// A room as the lists show it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomSummary {
    pub code: String,
    pub mode: String,
    pub private: bool,
    pub locked: bool,
    /// Seats taken, by players who are on their way in or away too.
    pub heroes: usize,
    pub max_heroes: usize,
    pub spectators: usize,
    /// Apart from the operator. It is 0 unless the mode asks for spectators.
    #[serde(default)]
    pub max_spectators: usize,
    /// It runs another version of the game than a new room would.
    #[serde(default)]
    pub outdated: bool,
    /// It outlives a restart.
    #[serde(default)]
    pub persist: bool,
}

impl RoomSummary {
    /// A spectator who names no room gets the one for which this is greatest.
    pub fn appeal(&self, is_operator: bool) -> impl Ord + use<> {
        (is_operator || self.spectators < self.max_spectators, !self.outdated, self.heroes)
    }
}

pub(super) struct Listing {
    pub(super) code: String,
    pub(super) mode: String,
    /// The version that it runs.
    pub(super) game: Arc<Game>,
    /// What it was opened with.
    data: JsonText,
    pub(super) persists: bool,
    pub(super) is_outdated: bool,
    pub(super) is_private: bool,
    pub(super) is_locked: bool,
    /// It has ended, and waits only for its seats to come back.
    pub(super) is_closing: bool,
    /// A seat counts from when it is taken, so a room never closes on a player who is on the way.
    pub(super) heroes: usize,
    /// Each with whether it is the operator.
    pub(super) spectators: BTreeMap<SeatId, bool>,
    max_spectators: usize,
    /// Whether its mode asks for spectators.
    pub(super) is_watchable: bool,
    max_heroes: usize,
    keep_alive: Option<Duration>,
    /// The idempotency key of the request that opened it.
    key: Option<String>,
    opened: Instant,
    last_left: Option<Instant>,
}

impl Listing {
    pub(super) fn free_seats(&self) -> usize {
        self.max_heroes.saturating_sub(self.heroes)
    }

    /// Whether a quick join may be sent here, given a seat.
    pub(super) fn takes_strangers(&self) -> bool {
        !(self.is_private || self.is_locked || self.is_closing || self.is_outdated)
    }

    pub(super) fn has_space_to_watch(&self) -> bool {
        self.spectators.len() < self.max_spectators
    }

    /// The spectators who may not stay.
    pub(super) fn unwelcome(&self) -> impl Iterator<Item = SeatId> {
        (self.spectators.iter())
            .filter(|&(_, &is_operator)| !(is_operator || self.is_watchable))
            .map(|(&seat, _)| seat)
    }

    pub(super) fn summary(&self) -> RoomSummary {
        RoomSummary {
            code: self.code.clone(),
            mode: self.mode.clone(),
            private: self.is_private,
            locked: self.is_locked,
            // A player who replaces its own hero has two seats for a moment.
            heroes: self.heroes.min(self.max_heroes),
            max_heroes: self.max_heroes,
            spectators: self.spectators.len(),
            max_spectators: self.max_spectators,
            outdated: self.is_outdated,
            persist: self.persists,
        }
    }

    pub(super) fn to_stored(&self, game: &Game) -> StoredListing {
        StoredListing {
            mode: self.mode.clone(),
            is_public: !self.is_private,
            was_played: self.heroes > 0 || self.last_left.is_some(),
            key: self.key.clone(),
            data: self.data.to_value(),
            game: Some(game.identity.clone()),
        }
    }

    /// Only a mode's `is_first` room lasts for ever. More would use up the server's limit.
    fn is_idle(&self, is_first: bool, is_crowded: bool, limits: &Limits, now: Instant) -> bool {
        let by_mode = self.keep_alive.filter(|&time| is_first || time < Duration::MAX);
        let mut keep = by_mode.unwrap_or(limits.keep_empty);
        // No quick join will come, and it must not stand in the way of its successor.
        if self.is_outdated && !self.is_private {
            keep = keep.min(if is_crowded { Duration::ZERO } else { limits.keep_empty });
        }
        let has_waited = match self.last_left {
            Some(left) => now - left >= keep,
            None => now - self.opened >= limits.keep_new,
        };
        self.heroes == 0 && (self.is_closing || has_waited)
    }
}

pub(super) struct Lobby {
    limits: Limits,
    rooms: BTreeMap<RoomId, Listing>,
    by_code: BTreeMap<String, RoomId>,
    by_key: BTreeMap<String, RoomId>,
    /// For each mode, the rooms in which a quick join would find a seat.
    with_free_seat: BTreeMap<String, BTreeSet<RoomId>>,
    /// In a cluster, codes that no other node will use.
    pub(super) spare_codes: Vec<String>,
    pub(super) is_short_of_memory: bool,
    rooms_opened: u64,
    seats_taken: u64,
}

impl Lobby {
    pub(super) fn new(limits: Limits) -> Self {
        Self {
            limits,
            rooms: BTreeMap::new(),
            by_code: BTreeMap::new(),
            by_key: BTreeMap::new(),
            with_free_seat: BTreeMap::new(),
            spare_codes: Vec::new(),
            is_short_of_memory: false,
            rooms_opened: 0,
            seats_taken: 0,
        }
    }

    pub(super) fn get(&self, id: RoomId) -> Option<&Listing> {
        self.rooms.get(&id)
    }

    /// The room with this code, in either case.
    pub(super) fn find(&self, code: &str) -> Result<(RoomId, &Listing), ErrorCode> {
        let id = *self.by_code.get(&code.to_ascii_uppercase()).ok_or(ErrorCode::RoomNotFound)?;
        let room = Some(&self.rooms[&id]).filter(|room| !room.is_closing);
        Ok((id, room.ok_or(ErrorCode::RoomClosed)?))
    }

    pub(super) fn find_by_key(&self, key: &str) -> Option<&Listing> {
        self.by_key.get(key).map(|id| &self.rooms[id])
    }

    /// Every room, oldest first.
    pub(super) fn all(&self) -> impl Iterator<Item = (RoomId, &Listing)> {
        self.rooms.iter().map(|(&id, room)| (id, room))
    }

    /// The public rooms whose codes follow `after`, in order of code.
    pub(super) fn public_after(&self, after: &str) -> impl Iterator<Item = &Listing> {
        let ids = self.by_code.range::<str, _>((Bound::Excluded(after), Bound::Unbounded));
        ids.map(|(_, id)| &self.rooms[id]).filter(|room| !room.is_private && !room.is_closing)
    }

    /// The rooms that a quick join may enter. Filling the oldest first lets the newest empty.
    pub(super) fn with_free_seat(&self, mode: &str) -> impl Iterator<Item = (RoomId, &Listing)> {
        self.with_free_seat.get(mode).into_iter().flatten().map(|&id| (id, &self.rooms[&id]))
    }

    pub(super) fn is_full(&self) -> bool {
        self.is_short_of_memory || self.rooms.len() >= self.limits.rooms
    }

    /// Lists a room. Whether there is space for it is for the caller to judge.
    pub(super) fn list(&mut self, game: &Arc<Game>, opening: &Opening, now: Instant) -> RoomId {
        let Opening { code, mode, is_private, data, .. } = opening.clone();
        let id = RoomId(self.rooms_opened);
        self.rooms_opened += 1;
        self.by_code.insert(code.clone(), id);
        let room = Listing {
            code,
            mode,
            data: data.into(),
            persists: false,
            game: game.clone(),
            is_outdated: false,
            is_private,
            is_locked: false,
            is_closing: false,
            heroes: 0,
            spectators: BTreeMap::new(),
            max_spectators: 0,
            is_watchable: false,
            max_heroes: 0,
            keep_alive: None,
            key: None,
            opened: now,
            last_left: None,
        };
        self.rooms.insert(id, room);
        self.set_version(id, game.clone(), None);
        id
    }

    /// Gives a room that has just been listed what it had on its last server.
    pub(super) fn recall(&mut self, id: RoomId, stored: StoredListing, now: Instant) {
        stored.key.into_iter().for_each(|key| self.set_key(id, key));
        let last_left = stored.was_played.then_some(now);
        self.change(id, |room| (room.data, room.last_left) = (stored.data.into(), last_left));
    }

    /// Whether a code is in use here, or is about to be.
    pub(super) fn has_code(&self, code: &str) -> bool {
        self.by_code.contains_key(code) || self.spare_codes.iter().any(|spare| spare == code)
    }

    /// Notes the version that a room runs. `current` is that of new rooms, unless it is the same.
    pub(super) fn set_version(&mut self, id: RoomId, game: Arc<Game>, current: Option<&Game>) {
        let most = self.limits.spectators_per_room;
        self.change(id, |room| {
            let [own, latest] = [Some(&*game), current]
                .map(|game| game?.modes.iter().find(|mode| mode.name == room.mode));
            if let Some(mode) = own {
                (room.max_heroes, room.keep_alive) = (mode.max_heroes as usize, mode.keep_alive);
                room.persists = mode.persist;
                // Shutting strangers out must not wait until the old rooms have emptied.
                room.is_watchable = mode.spectators && latest.is_none_or(|mode| mode.spectators);
                room.max_spectators = if room.is_watchable { most } else { 0 };
            }
            (room.game, room.is_outdated) = (game, current.is_some());
        });
    }

    pub(super) fn set_key(&mut self, id: RoomId, key: String) {
        self.by_key.insert(key.clone(), id);
        self.change(id, |room| room.key = Some(key));
    }

    /// Changes a listing, if the room has not ended, and keeps the index true.
    pub(super) fn change(&mut self, id: RoomId, change: impl FnOnce(&mut Listing)) {
        let Some(room) = self.rooms.get_mut(&id) else { return };
        change(room);
        let index = self.with_free_seat.entry(room.mode.clone()).or_default();
        if room.takes_strangers() && room.free_seats() > 0 {
            index.insert(id);
        } else {
            index.remove(&id);
        }
    }

    /// Takes a hero's seat. Whether there is one to take is for the caller to judge.
    pub(super) fn take_seat(&mut self, room: RoomId) -> Seat {
        self.change(room, |room| room.heroes += 1);
        Seat { room, id: self.next_seat() }
    }

    /// Takes the seat that a hero has in a restored room. No later one will have its id.
    pub(super) fn retake_seat(&mut self, room: RoomId, id: SeatId) -> Seat {
        self.seats_taken = self.seats_taken.max(id.0);
        Seat { id, ..self.take_seat(room) }
    }

    pub(super) fn take_spectator_seat(&mut self, room: RoomId, is_operator: bool) -> SeatId {
        let seat = self.next_seat();
        self.change(room, |room| room.spectators.extend([(seat, is_operator)]));
        seat
    }

    pub(super) fn allows_spectators(&self) -> bool {
        self.limits.spectators_per_room > 0
    }

    pub(super) fn free(&mut self, seat: Seat, now: Instant) {
        self.change(seat.room, |room| (room.heroes, room.last_left) = (room.heroes - 1, Some(now)));
    }

    /// Whether a room has been without heroes for long enough to close.
    pub(super) fn is_idle(&self, id: RoomId, now: Instant) -> bool {
        self.rooms.get(&id).is_some_and(|room| {
            let first = self.with_free_seat(&room.mode).next().map(|(first, _)| first);
            room.is_idle(first == Some(id), self.is_full(), &self.limits, now)
        })
    }

    /// Unlists a room, whoever is in it.
    pub(super) fn remove(&mut self, id: RoomId) -> Option<Listing> {
        self.change(id, |room| room.is_closing = true);
        let room = self.rooms.remove(&id)?;
        self.by_code.remove(&room.code);
        if let Some(key) = &room.key {
            self.by_key.remove(key);
        }
        Some(room)
    }

    fn next_seat(&mut self) -> SeatId {
        self.seats_taken += 1;
        SeatId(self.seats_taken)
    }

    pub(super) fn unused_code(&self, mut random: impl FnMut() -> u32) -> String {
        loop {
            let bits = random();
            let letter = |place| char::from(CODE_ALPHABET[(bits >> (5 * place) & 31) as usize]);
            let code: String = (0..CODE_LENGTH).map(letter).collect();
            if !self.has_code(&code) {
                return code;
            }
        }
    }
}
