//! Which rooms exist and how many seats each has left. No I/O and no clock.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use pincer_protocol::message::ErrorCode;

/// No `0`, `O`, `1` or `I`: players read codes aloud.
const CODE_ALPHABET: &[u8; 32] = b"23456789ABCDEFGHJKLMNPQRSTUVWXYZ";
const CODE_LENGTH: u32 = 6;

/// What the game and the operator allow.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) seats_per_room: u32,
    pub(crate) rooms: usize,
    /// How long an empty room stays open.
    pub(crate) keep_empty: Duration,
}

/// Names a room within this process. Older rooms have lower ids, and none is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RoomId(u64);

/// The list of rooms. `Door` is the caller's way into one.
pub(crate) struct Lobby<Door> {
    limits: Limits,
    rooms: HashMap<RoomId, Listing<Door>>,
    by_code: HashMap<String, RoomId>,
    /// Filling the oldest first lets the newest empty and close when players leave.
    with_free_seat: BTreeSet<RoomId>,
    opened: u64,
}

struct Listing<Door> {
    code: String,
    door: Door,
    taken: u32,
    last_left: Option<Instant>,
}

impl<Door> Lobby<Door> {
    pub(crate) fn new(limits: Limits) -> Self {
        Self {
            limits,
            rooms: HashMap::new(),
            by_code: HashMap::new(),
            with_free_seat: BTreeSet::new(),
            opened: 0,
        }
    }

    /// Takes a seat in the room with this code, in either case.
    pub(crate) fn take_seat_in(&mut self, code: &str) -> Result<(RoomId, &Door), ErrorCode> {
        let id = *self.by_code.get(&code.to_ascii_uppercase()).ok_or(ErrorCode::RoomNotFound)?;
        if !self.with_free_seat.contains(&id) {
            return Err(ErrorCode::RoomFull);
        }
        Ok(self.take_seat(id))
    }

    /// Takes a seat in any room. When all are full, `open` starts one, with a code from `random`.
    pub(crate) fn take_any_seat(
        &mut self,
        random: impl FnMut() -> u32,
        open: impl FnOnce(RoomId, &str) -> Door,
    ) -> Result<(RoomId, &Door), ErrorCode> {
        if let Some(&id) = self.with_free_seat.first() {
            return Ok(self.take_seat(id));
        }
        if self.rooms.len() >= self.limits.rooms {
            return Err(ErrorCode::ServerFull);
        }
        let (id, code) = (RoomId(self.opened), self.unused_code(random));
        self.opened += 1;
        self.by_code.insert(code.clone(), id);
        self.rooms.insert(id, Listing { door: open(id, &code), code, taken: 0, last_left: None });
        self.with_free_seat.insert(id);
        Ok(self.take_seat(id))
    }

    /// Gives a seat back. Its room may have failed since.
    pub(crate) fn free_seat(&mut self, id: RoomId, now: Instant) {
        if let Some(room) = self.rooms.get_mut(&id) {
            room.taken -= 1;
            room.last_left = Some(now);
            self.with_free_seat.insert(id);
        }
    }

    /// Unlists a room that has been empty for long enough, and says whether it did. A seat counts
    /// from when it is taken, so a room never closes on a player who is on the way in.
    pub(crate) fn close_if_idle(&mut self, id: RoomId, now: Instant) -> bool {
        let is_idle = self.rooms.get(&id).is_some_and(|room| {
            room.taken == 0
                && room.last_left.is_some_and(|left| now - left >= self.limits.keep_empty)
        });
        if is_idle {
            self.close(id);
        }
        is_idle
    }

    /// Unlists a room, whoever is in it.
    pub(crate) fn close(&mut self, id: RoomId) {
        if let Some(room) = self.rooms.remove(&id) {
            self.by_code.remove(&room.code);
            self.with_free_seat.remove(&id);
        }
    }

    fn take_seat(&mut self, id: RoomId) -> (RoomId, &Door) {
        let room = self.rooms.get_mut(&id).expect("a room with a free seat is listed");
        room.taken += 1;
        if room.taken >= self.limits.seats_per_room {
            self.with_free_seat.remove(&id);
        }
        (id, &room.door)
    }

    fn unused_code(&self, mut random: impl FnMut() -> u32) -> String {
        loop {
            let bits = random();
            let letter = |place| char::from(CODE_ALPHABET[(bits >> (5 * place) & 31) as usize]);
            let code = (0..CODE_LENGTH).map(letter).collect();
            if !self.by_code.contains_key(&code) {
                return code;
            }
        }
    }
}

impl RoomId {
    /// How many rooms opened before it.
    pub(crate) fn ordinal(self) -> u64 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEEP_EMPTY: Duration = Duration::from_secs(30);

    /// Each room's door is its code.
    fn lobby(seats_per_room: u32, rooms: usize) -> Lobby<String> {
        Lobby::new(Limits { seats_per_room, rooms, keep_empty: KEEP_EMPTY })
    }

    /// Draws the same numbers every time, so every new room first meets codes that are in use.
    fn join(lobby: &mut Lobby<String>) -> Result<(RoomId, String), ErrorCode> {
        let mut draws = 1000..;
        let seat = lobby.take_any_seat(|| draws.next().unwrap(), |_, code| code.to_owned());
        seat.map(|(id, code)| (id, code.clone()))
    }

    #[test]
    fn rooms_open_as_others_fill_up_to_the_cap() {
        let mut lobby = lobby(2, 2);
        let seats: Vec<_> = (0..4).map(|_| join(&mut lobby).unwrap()).collect();
        assert_eq!((&seats[0], &seats[2]), (&seats[1], &seats[3]));
        assert_ne!(seats[0].1, seats[2].1);
        assert_eq!(join(&mut lobby), Err(ErrorCode::ServerFull));
    }

    #[test]
    fn the_oldest_room_with_a_free_seat_fills_first() {
        let mut lobby = lobby(1, 9);
        let ids: Vec<_> = (0..3).map(|_| join(&mut lobby).unwrap().0).collect();
        lobby.free_seat(ids[2], Instant::now());
        lobby.free_seat(ids[1], Instant::now());
        assert_eq!(join(&mut lobby).unwrap().0, ids[1]);
        assert_eq!(join(&mut lobby).unwrap().0, ids[2]);
    }

    #[test]
    fn a_code_gets_that_room_or_an_error() {
        let mut lobby = lobby(2, 9);
        let (id, code) = join(&mut lobby).unwrap();
        assert_eq!(lobby.take_seat_in(&code.to_lowercase()), Ok((id, &code)));
        assert_eq!(lobby.take_seat_in(&code), Err(ErrorCode::RoomFull));
        assert_eq!(lobby.take_seat_in("NOSUCH"), Err(ErrorCode::RoomNotFound));
    }

    #[test]
    fn a_room_closes_only_after_it_has_been_empty_for_a_while() {
        let (mut lobby, start) = (lobby(2, 1), Instant::now());
        let (id, code) = join(&mut lobby).unwrap();
        lobby.free_seat(id, start);
        assert!(!lobby.close_if_idle(id, start + KEEP_EMPTY / 2));

        lobby.take_seat_in(&code).unwrap();
        assert!(!lobby.close_if_idle(id, start + KEEP_EMPTY * 2), "a player is on the way in");
        lobby.free_seat(id, start + KEEP_EMPTY * 2);
        assert!(lobby.close_if_idle(id, start + KEEP_EMPTY * 3));

        assert_eq!(lobby.take_seat_in(&code), Err(ErrorCode::RoomNotFound));
        assert_ne!(join(&mut lobby).unwrap().0, id);
    }

    #[test]
    fn a_seat_in_a_failed_room_is_not_given_to_its_successor() {
        let mut lobby = lobby(1, 1);
        let (failed, code) = join(&mut lobby).unwrap();
        lobby.close(failed);
        assert_eq!(join(&mut lobby).unwrap().1, code);
        lobby.free_seat(failed, Instant::now());
        assert_eq!(join(&mut lobby), Err(ErrorCode::ServerFull));
    }
}
