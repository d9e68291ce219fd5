//! One live hero for each player.
//!
//! A player has at most one active join, whose hero is in a room, and one pending join, which has a
//! seat and waits to become the active one. A pending join first gets its character, and only then
//! has the active one evicted, so a join that fails costs the player nothing. If both are for the
//! same character, it is handed over in memory, and storage is not asked.

use std::net::IpAddr;
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Arc;
use std::time::Instant;

use pincer_protocol::EntityId;
use pincer_protocol::message::{ErrorCode, Refusal};
use pincer_records::{Claim, Epoch};
use pincer_room::Character;
use serde::Serialize;

use super::active::{Active, Lease};
use super::lobby::Seat;
use super::party::Move;
use super::{Effect, Matchmaker};
use crate::close::refusal;
use crate::connection::Connection;
use crate::join::{CharacterId, JoinRequest, RoomQuery};
use crate::messages::{Departure, Occupant, RoomId, SeatAssignment, SeatReason, ToRoom};
use crate::save_queue::Save;

/// Rooms that a quick join tries, when each locks or closes before it gets there.
const MAX_ATTEMPTS: u8 = 3;

/// A player as the operator sees it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PlayerSummary {
    pub room: String,
    pub player: String,
    pub name: String,
    pub guest: bool,
    pub slot: u8,
    pub hero: Option<EntityId>,
    pub away: bool,
    /// Where it joined from.
    pub address: Option<IpAddr>,
}

pub(super) struct Presence {
    active: Option<Active>,
    pending: Option<Pending>,
    /// One claim at a time: two could finish in either order, and the later would fence us.
    is_loading: bool,
}

struct Pending {
    seat: Seat,
    seat_reason: SeatReason,
    join: Arc<JoinRequest>,
    connection: Option<Connection>,
    lease: Option<Lease>,
    attempts: u8,
}

impl Presence {
    pub(super) fn has_character(&self) -> bool {
        self.active.is_some() || self.pending.as_ref().is_some_and(|it| it.lease.is_some())
    }

    /// The seat that its hero is being moved to.
    pub(super) fn destination(&self) -> Option<&Seat> {
        Some(&self.active.as_ref()?.moving.as_ref()?.to)
    }
}

impl Matchmaker {
    /// Seats a player, in place of any hero that it has.
    pub(super) fn join(
        &mut self,
        join: Arc<JoinRequest>,
        connection: Connection,
        is_new: bool,
        now: Instant,
    ) {
        let presence = self.players.get(&join.character.player);
        let own = [
            presence.and_then(|it| it.active.as_ref()).map(|it| it.seat.room),
            presence.and_then(|it| it.pending.as_ref()).map(|it| it.seat.room),
        ];
        let is_welcome = if own[0].is_some() { Ok(()) } else { self.check_takes_newcomers() };
        match is_welcome.and_then(|()| self.reserve(&join, own, now)) {
            Ok((seat, seat_reason)) => {
                self.refuse_pending(&join.character.player, refusal(ErrorCode::Replaced), now);
                let lease = is_new.then(|| Claim { epoch: Epoch::NEW, saved: None }.into());
                let connection = Some(connection);
                self.propose(
                    Pending { seat, seat_reason, join, connection, lease, attempts: 1 },
                    now,
                );
            }
            Err(why) => connection.refuse(why),
        }
    }

    /// Gives a join's hero to a new connection, in whichever room it is by now.
    pub(super) fn resume(&mut self, player: &str, join_id: u64, connection: Connection) {
        if let Err(why) = self.check_is_open() {
            return connection.refuse(why);
        }
        match self.active(player).filter(|it| it.join.id == join_id && it.eviction.is_none()) {
            Some(Active { moving: Some(moving), .. }) => {
                refuse(moving.resumer.replace(connection), refusal(ErrorCode::Replaced));
            }
            Some(&mut Active { seat: Seat { room, id: seat }, .. }) => {
                self.send(room, ToRoom::Resume { seat, connection });
            }
            None => connection.refuse(refusal(ErrorCode::BadResume)),
        }
    }

    /// The answer to [`Effect::Load`].
    pub fn loaded(&mut self, id: &CharacterId, claim: Result<Claim, Refusal>, now: Instant) {
        let Some(presence) = self.players.get_mut(&id.player) else { return };
        presence.is_loading = false;
        match (presence.pending.as_mut().filter(|it| it.join.character == *id), claim) {
            (Some(pending), Ok(claim)) => pending.lease = Some(claim.into()),
            (Some(_), Err(why)) => self.refuse_pending(&id.player, why, now),
            (None, _) => {}
        }
        self.advance(&id.player, now);
    }

    /// Ends a player's joins, and says whether it had any.
    pub fn kick(&mut self, player: &str, why: Refusal, now: Instant) -> bool {
        let Some(presence) = self.players.get_mut(player) else { return false };
        let was_here = presence.active.is_some() || presence.pending.is_some();
        self.effects.extend(presence.active.as_mut().and_then(|it| it.evict(why.clone())));
        self.refuse_pending(player, why, now);
        was_here
    }

    /// The players with a hero whose ids follow `after`, in order of id.
    pub fn players(&self, after: &str) -> impl Iterator<Item = PlayerSummary> + use<'_> {
        let later = self.players.range::<str, _>((Excluded(after), Unbounded));
        later.filter_map(|(player, _)| self.player(player))
    }

    pub(super) fn player(&self, player: &str) -> Option<PlayerSummary> {
        let Active { seat, join, hero, is_away, .. } = self.players.get(player)?.active.as_ref()?;
        let room = &self.lobby.get(seat.room)?.code;
        Some(PlayerSummary {
            room: room.clone(),
            player: player.to_string(),
            name: join.name.clone(),
            guest: join.is_guest,
            slot: join.character.slot,
            hero: *hero,
            away: *is_away,
            address: join.address,
        })
    }

    /// The active join that has this seat, if one does.
    pub(super) fn occupant(&mut self, occupant: &Occupant) -> Option<&mut Active> {
        self.active(&occupant.player).filter(|it| it.seat.id == occupant.seat)
    }

    /// Where a player's hero is.
    pub(super) fn whereabouts(&self, player: &str) -> Option<(RoomId, Occupant)> {
        let (player, presence) = self.players.get_key_value(player)?;
        let seat = &presence.active.as_ref()?.seat;
        Some((seat.room, Occupant { seat: seat.id, player: player.clone() }))
    }

    /// Whether it has this seat, and is not on its way out of it.
    pub(super) fn is_movable(&self, occupant: &Occupant) -> bool {
        let active = self.players.get(&occupant.player).and_then(|it| it.active.as_ref());
        active.is_some_and(|it| {
            it.seat.id == occupant.seat && it.eviction.is_none() && it.moving.is_none()
        })
    }

    pub(super) fn active_in(&mut self, room: RoomId, player: &str) -> Option<&mut Active> {
        self.active(player).filter(|it| it.seat.room == room)
    }

    /// Gives an absent player the seat that its hero has in a restored room. Returns its character.
    pub(super) fn hold_seat(
        &mut self,
        seat: Seat,
        join: Arc<JoinRequest>,
        claim: Claim,
    ) -> Option<Arc<Character>> {
        let (player, lease) = (join.character.player.clone(), Lease::from(claim));
        let saved = lease.character.clone();
        let active = Some(Active::new(seat, join, Some(lease), MAX_ATTEMPTS));
        self.players.insert(player, Presence { active, pending: None, is_loading: false });
        saved
    }

    /// Gives an absent player a new hero, which is held until it resumes.
    pub(super) fn send_ahead(
        &mut self,
        seat: Seat,
        join: Arc<JoinRequest>,
        claim: Claim,
        now: Instant,
    ) {
        let (seat_reason, lease, attempts) = (SeatReason::Party, Some(claim.into()), MAX_ATTEMPTS);
        self.propose(Pending { seat, seat_reason, join, connection: None, lease, attempts }, now);
    }

    pub(super) fn occupants_of(&self, room: RoomId) -> Vec<Occupant> {
        let occupants = self.players.iter().filter_map(|(player, presence)| {
            let seat = &presence.active.as_ref()?.seat;
            (seat.room == room).then(|| Occupant { seat: seat.id, player: player.clone() })
        });
        occupants.collect()
    }

    /// A guest with a score, or who has taken mail, is worth keeping, however blank its character.
    pub(super) fn keep_guest(&mut self, player: &str, room: RoomId) {
        if let Some(active) = self.active(player)
            && active.seat.room == room
            && active.lease.as_ref().is_some_and(|lease| !lease.is_kept)
            && let Some((id, save)) = active.save(false)
        {
            self.save_queue.add(id, save);
        }
    }

    /// A hero is out of its room, and its last save is in the queue.
    pub(super) fn depart(&mut self, occupant: &Occupant, departure: Departure, now: Instant) {
        let Some(presence) = self.players.get_mut(&occupant.player) else { return };
        let Some(active) = presence.active.take_if(|it| it.seat.id == occupant.seat) else {
            return;
        };
        let Active { seat, join, lease, attempts, mut eviction, moving, .. } = active;
        let lease = lease.map(|lease| Lease { room: Some(seat.room), ..lease });
        self.lobby.free(seat, now);
        let mut is_handed_on = false;
        if let Some(pending) = &mut presence.pending {
            eviction.get_or_insert_with(|| refusal(ErrorCode::Replaced));
            if pending.join.character == join.character {
                (pending.lease, is_handed_on) = (lease.clone(), true);
            }
        }
        match (departure, moving, eviction) {
            (Departure::Moved(mut connection), Some(Move { to: seat, resumer }), None) => {
                if let Some(resumer) = resumer {
                    refuse(connection.replace(resumer), refusal(ErrorCode::Replaced));
                }
                // A party is sent to one room, whatever its members first asked for.
                let (seat_reason, attempts) = (SeatReason::Party, MAX_ATTEMPTS);
                self.propose(Pending { seat, seat_reason, join, connection, lease, attempts }, now);
            }
            (Departure::TurnedAway(connection, code), None, None) => {
                let reserved = match join.query {
                    RoomQuery::Mode(_) if attempts < MAX_ATTEMPTS => {
                        self.reserve(&join, [None; 2], now)
                    }
                    _ => Err(refusal(code)),
                };
                match reserved {
                    Ok((seat, seat_reason)) => {
                        let attempts = attempts + 1;
                        self.propose(
                            Pending { seat, seat_reason, join, connection, lease, attempts },
                            now,
                        );
                    }
                    Err(why) => {
                        refuse(connection, why);
                        self.release(&join, lease);
                    }
                }
            }
            (departure, moving, eviction) => {
                let why = eviction.unwrap_or_else(|| refusal(ErrorCode::BadResume));
                if let Some(Move { to, resumer }) = moving {
                    self.lobby.free(to, now);
                    refuse(resumer, why.clone());
                }
                if let Departure::Moved(connection) | Departure::TurnedAway(connection, _) =
                    departure
                {
                    refuse(connection, why);
                }
                self.release(&join, lease.filter(|_| !is_handed_on));
            }
        }
        self.advance(&occupant.player, now);
    }

    /// Removes the hero that plays a character under this claim.
    pub(super) fn evict_writer(&mut self, id: &CharacterId, epoch: Epoch, why: Refusal) {
        let writer = self.active(&id.player).filter(|it| {
            it.join.character == *id && it.lease.as_ref().is_some_and(|lease| lease.epoch == epoch)
        });
        let eviction = writer.and_then(|it| it.evict(why));
        self.effects.extend(eviction);
    }

    /// Gives up those of a player's leases that are lost. The test also gets an active join's room.
    pub(super) fn drop_leases(
        &mut self,
        player: &str,
        is_lost: impl Fn(Option<RoomId>, &Lease) -> bool,
        now: Instant,
    ) {
        let Some(presence) = self.players.get_mut(player) else { return };
        if let Some(active) = &mut presence.active {
            active.lease.take_if(|lease| is_lost(Some(active.seat.room), lease));
        }
        if let Some(pending) = &mut presence.pending {
            pending.lease.take_if(|lease| is_lost(None, lease));
        }
        self.advance(player, now);
    }

    pub(super) fn refuse_pending(&mut self, player: &str, why: Refusal, now: Instant) {
        if let Some(pending) = self.players.get_mut(player).and_then(|it| it.pending.take()) {
            self.lobby.free(pending.seat, now);
            refuse(pending.connection, why);
            self.release(&pending.join, pending.lease);
            self.advance(player, now);
        }
    }

    fn active(&mut self, player: &str) -> Option<&mut Active> {
        self.players.get_mut(player)?.active.as_mut()
    }

    /// Lets go of a claim under which nothing was saved. A new guest has none in storage.
    fn release(&mut self, join: &JoinRequest, lease: Option<Lease>) {
        if let Some(Lease { epoch, is_kept: false, .. }) = lease
            && epoch != Epoch::NEW
        {
            self.effects.push(Effect::Release(join.character.clone(), epoch));
        }
    }

    fn propose(&mut self, pending: Pending, now: Instant) {
        let player = pending.join.character.player.clone();
        let absent = Presence { active: None, pending: None, is_loading: false };
        self.players.entry(player.clone()).or_insert(absent).pending = Some(pending);
        self.advance(&player, now);
    }

    /// Takes the player's next step towards having a hero, if it need not wait.
    fn advance(&mut self, player: &str, now: Instant) {
        let Some(presence) = self.players.get_mut(player) else { return };
        let Some(pending) = &mut presence.pending else {
            if presence.active.is_none() && !presence.is_loading {
                self.players.remove(player);
                self.report_presence(player);
            }
            return;
        };
        let id = &pending.join.character;
        let is_in_play = presence.active.as_ref().is_some_and(|it| it.join.character == *id);
        if pending.lease.is_none() && !is_in_play {
            let Some(Save { epoch, character, room, .. }) = self.save_queue.latest(id).cloned()
            else {
                if !std::mem::replace(&mut presence.is_loading, true) {
                    self.effects.push(Effect::Load(id.clone()));
                }
                return;
            };
            let (character, room) = (Some(character), Some(room));
            pending.lease = Some(Lease { epoch, character, room, is_kept: true });
        }
        if let Some(active) = &mut presence.active {
            self.effects.extend(active.evict(refusal(ErrorCode::Replaced)));
        } else if let Some(pending) = presence.pending.take() {
            self.activate(pending, now);
            self.advance(player, now);
        }
    }

    fn activate(&mut self, pending: Pending, now: Instant) {
        let Pending { seat, seat_reason, join, connection, lease, attempts } = pending;
        let is_stopping = self.stop_by.is_some();
        // A room that is to be stored waits for a party that is on its way.
        let is_open = self.lobby.get(seat.room).is_some_and(|room| {
            !is_stopping || seat_reason == SeatReason::Party && room.persists && !room.is_closing
        });
        if !is_open {
            self.lobby.free(seat, now);
            let code = if is_stopping { ErrorCode::ShuttingDown } else { ErrorCode::Internal };
            return refuse(connection, refusal(code));
        }
        if let Some(from) = lease.as_ref().and_then(|lease| lease.room) {
            self.save_queue.tie(from, seat.room);
        }
        let saved = lease.as_ref().and_then(|lease| lease.character.clone());
        let assignment =
            SeatAssignment { seat: seat.id, join: join.clone(), saved, connection, seat_reason };
        self.send(seat.room, ToRoom::Admit(assignment));
        if let Some(presence) = self.players.get_mut(&join.character.player) {
            presence.active = Some(Active::new(seat, join, lease, attempts));
        }
    }
}

fn refuse(connection: Option<Connection>, why: Refusal) {
    if let Some(connection) = connection {
        connection.refuse(why);
    }
}
