//! Heroes that go to another room together. All get a seat there, or none leaves.
//!
//! Within a node, a hero moves over its own connection. A room on another node is *booked* first:
//! it holds a seat for each player, whose client is then told to join it.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use pincer_protocol::message::{ErrorCode, Refusal};
use pincer_room::{Destination, PartyNews};

use super::lobby::Seat;
use super::{Effect, Matchmaker, RoomSummary};
use crate::close::refusal;
use crate::connection::Connection;
use crate::messages::{Occupant, Party, RoomId, ToRoom};
use crate::parties::Booking;

/// How long a booked seat waits for its player.
const HOLD: Duration = Duration::from_secs(15);

/// A hero's move, from when it has a seat in the next room until it is out of this one.
pub(super) struct Move {
    pub(super) to: Seat,
    /// A connection that has resumed meanwhile.
    pub(super) resumer: Option<Connection>,
}

/// Booked seats, of which a player has at most one.
#[derive(Default)]
pub(super) struct Holds {
    by_player: BTreeMap<String, (Seat, Instant)>,
    lapses: VecDeque<(Instant, String)>,
}

impl Holds {
    pub(super) fn take(&mut self, player: &str, room: RoomId) -> Option<Seat> {
        self.by_player.get(player).filter(|(seat, _)| seat.room == room)?;
        self.by_player.remove(player).map(|(seat, _)| seat)
    }
}

impl Matchmaker {
    /// Holds a seat for each player, in a room on this node.
    pub fn book(&mut self, booking: Booking, now: Instant) -> Result<RoomSummary, Refusal> {
        if !booking.players.iter().all(|player| self.has_hero_of(player)) {
            self.check_takes_newcomers()?;
        }
        let room = self.room_for(booking.to, booking.players.len(), None, now)?;
        for player in booking.players {
            let hold = (self.lobby.take_seat(room), now + HOLD);
            self.holds.lapses.push_back((now + HOLD, player.clone()));
            if let Some((earlier, _)) = self.holds.by_player.insert(player, hold) {
                self.lobby.free(earlier, now);
            }
        }
        Ok(self.lobby.get(room).expect("it was just found").summary())
    }

    /// The answer to [`Effect::Book`]: the room's code, or why there are no seats.
    pub fn booked(&mut self, players: &[String], outcome: Result<String, Refusal>) {
        for player in players {
            match (&outcome, self.whereabouts(player)) {
                (Ok(code), _) => drop(self.travel(player, code)),
                (Err(why), Some((room, Occupant { seat, .. }))) => {
                    let (seats, why) = (vec![seat], why.message.clone());
                    self.send(room, ToRoom::MoveFailed { seats, why });
                }
                (Err(_), None) => {}
            }
        }
    }

    /// Sends a player to the seat that is held for it, and says whether the player is here.
    pub(super) fn travel(&mut self, player: &str, code: &str) -> bool {
        let Some((from, member)) = self.whereabouts(player) else { return false };
        let here = self.lobby.find(code).ok().filter(|_| self.is_movable(&member)).map(|it| it.0);
        match here.and_then(|room| self.holds.take(player, room)) {
            Some(seat) => self.begin_move(from, &member, seat),
            None => self.send(from, ToRoom::Party(member.seat, PartyNews::Travel(code.into()))),
        }
        true
    }

    pub(super) fn end_holds(&mut self, now: Instant) {
        while let Some((_, player)) = self.holds.lapses.pop_front_if(|(until, _)| *until <= now) {
            let is_over = self.holds.by_player.get(&player).is_some_and(|&(_, until)| until <= now);
            if let Some((seat, _)) = is_over.then(|| self.holds.by_player.remove(&player)).flatten()
            {
                self.lobby.free(seat, now);
            }
        }
    }

    pub(super) fn send_party(&mut self, from: RoomId, party: Party, now: Instant) {
        let Party { mut members, to } = party;
        members.sort();
        members.retain(|member| self.is_movable(member));
        let found = match &to {
            Destination::Room { code, .. } => Some(self.lobby.find(code).map(|(room, _)| room)),
            Destination::Mode { .. } => None,
        };
        if members.is_empty() || found == Some(Ok(from)) {
            return;
        } else if found == Some(Err(ErrorCode::RoomNotFound)) {
            let players = members.iter().map(|member| member.player.to_string()).collect();
            return self.effects.push(Effect::Book(Booking { players, to }));
        }
        match self.room_for(to, members.len(), Some(from), now) {
            Ok(room) => {
                for member in members {
                    let seat = self.lobby.take_seat(room);
                    self.begin_move(from, &member, seat);
                }
            }
            Err(why) => {
                let seats = members.into_iter().map(|member| member.seat).collect();
                self.send(from, ToRoom::MoveFailed { seats, why: why.message });
            }
        }
    }

    fn begin_move(&mut self, from: RoomId, member: &Occupant, to: Seat) {
        self.occupant(member).expect("it is movable").moving = Some(Move { to, resumer: None });
        self.send(from, ToRoom::Move(member.seat));
    }

    /// A room that has seats for so many, other than the one that they are coming `from`.
    fn room_for(
        &mut self,
        to: Destination,
        size: usize,
        from: Option<RoomId>,
        now: Instant,
    ) -> Result<RoomId, Refusal> {
        self.check_can_seat()?;
        let too_many = |seats: usize| {
            let message = format!("the party has {size} heroes, and that room takes {seats}");
            Err(Refusal::new(ErrorCode::RoomFull, message))
        };
        match to {
            Destination::Room { code, mode } => match self.lobby.find(&code).map_err(refusal)? {
                (_, room) if mode.is_some_and(|mode| mode != room.mode) => {
                    Err(Refusal::new(ErrorCode::UnknownMode, "that room is of another mode"))
                }
                (_, room) if room.is_locked => Err(refusal(ErrorCode::RoomLocked)),
                (_, room) if room.free_seats() < size => too_many(room.free_seats()),
                (id, _) => Ok(id),
            },
            Destination::Mode { mode, is_public, data } => {
                let mode = self.mode(Some(&mode))?;
                if size > mode.max_heroes as usize {
                    return too_many(mode.max_heroes as usize);
                }
                let running = (self.lobby.with_free_seat(&mode.name))
                    .find(|&(id, room)| is_public && Some(id) != from && room.free_seats() >= size)
                    .map(|(id, _)| id);
                running.map_or_else(|| self.open(&mode, !is_public, data, now), Ok)
            }
        }
    }
}
