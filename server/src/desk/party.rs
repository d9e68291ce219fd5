//! Heroes that a script sends to another room. All get a seat there, or none leaves.

use std::time::Instant;

use pincer_protocol::message::{ErrorCode, Refusal};

use super::{Desk, Order, Party, RoomId, RoomSeat};
use crate::session::refusal;

/// A hero's move, from when it has a seat in the next room until it is out of this one.
pub(super) struct Move<C> {
    pub(super) to: RoomSeat,
    /// A connection that has resumed meanwhile.
    pub(super) resumer: Option<C>,
}

impl<C> Desk<C> {
    pub(super) fn send_party(&mut self, from: RoomId, party: Party, now: Instant) {
        let mut members = Vec::new();
        for &seat in &party.seats {
            let player = self.change_stay(RoomSeat { room: from, seat }, |stay| {
                let is_free = stay.eviction.is_none() && stay.moving.is_none();
                is_free.then(|| stay.visit.character.player.clone())
            });
            members.extend(player.flatten().map(|player| (seat, player)));
        }
        members.sort();
        members.dedup();
        if members.is_empty() {
            return;
        }
        match self.room_for_party(from, party, members.len(), now) {
            Ok(room) => {
                for (seat, player) in members {
                    let moving = Move { to: self.lobby.take_seat(room, player), resumer: None };
                    self.change_stay(RoomSeat { room: from, seat }, |stay| {
                        stay.moving = Some(moving)
                    });
                    self.tell(from, Order::Move(seat));
                }
            }
            Err(why) => {
                let seats = members.into_iter().map(|(seat, _)| seat).collect();
                self.tell(from, Order::MoveFailed { seats, why: why.message });
            }
        }
    }

    /// The seat that a hero goes on to, and the connection that goes with it.
    pub(super) fn finish_move(
        &mut self,
        moving: Move<C>,
        client: Option<C>,
    ) -> (RoomSeat, Option<C>) {
        if moving.resumer.is_none() {
            return (moving.to, client);
        }
        self.refuse(client, refusal(ErrorCode::Replaced));
        (moving.to, moving.resumer)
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
