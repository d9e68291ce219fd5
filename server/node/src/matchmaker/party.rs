//! Heroes that a script sends to another room. All get a seat there, or none leaves.

use std::time::Instant;

use pincer_protocol::message::{ErrorCode, Refusal};

use super::Matchmaker;
use super::lobby::Seat;
use crate::connection::Connection;
use crate::messages::{Party, RoomId, ToRoom};

/// A hero's move, from when it has a seat in the next room until it is out of this one.
pub(super) struct Move {
    pub(super) to: Seat,
    /// A connection that has resumed meanwhile.
    pub(super) resumer: Option<Connection>,
}

impl Matchmaker {
    pub(super) fn send_party(&mut self, from: RoomId, mut party: Party, now: Instant) {
        let mut members = std::mem::take(&mut party.members);
        members.sort();
        members.retain(|member| {
            self.occupant(member).is_some_and(|it| it.eviction.is_none() && it.moving.is_none())
        });
        if members.is_empty() {
            return;
        }
        match self.room_for_party(from, party, members.len(), now) {
            Ok(room) => {
                for member in members {
                    let moving = Move { to: self.lobby.take_seat(room), resumer: None };
                    self.occupant(&member).expect("it was just found").moving = Some(moving);
                    self.send(from, ToRoom::Move(member.seat));
                }
            }
            Err(why) => {
                let seats = members.into_iter().map(|member| member.seat).collect();
                self.send(from, ToRoom::MoveFailed { seats, why: why.message });
            }
        }
    }

    fn room_for_party(
        &mut self,
        from: RoomId,
        party: Party,
        size: usize,
        now: Instant,
    ) -> Result<RoomId, Refusal> {
        self.check_can_seat()?;
        let mode = self.mode(Some(&party.mode))?;
        if size > mode.max_heroes as usize {
            let message =
                format!("the party has {size} heroes, and that room takes {}", mode.max_heroes);
            return Err(Refusal::new(ErrorCode::RoomFull, message));
        }
        let running = (self.lobby.with_free_seat(&mode.name))
            .find(|&(id, room)| party.is_public && id != from && room.free_seats() >= size)
            .map(|(id, _)| id);
        running.map_or_else(|| self.open(&mode, !party.is_public, party.data, now), Ok)
    }
}
