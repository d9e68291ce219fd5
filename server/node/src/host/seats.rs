//! The life of a seat, and of the connections that it has in turn.
//!
//! A connection is always recalled from its group before the seat gets another. So nothing that the
//! old one sent, its end included, can be taken for the new one's.

use std::mem::replace;
use std::sync::Arc;
use std::time::Instant;

use pincer_protocol::EntityId;
use pincer_protocol::message::{ErrorCode, Notice, NoticeCode, Refusal};
use pincer_room::{Character, Command, Entrant, Position, SeatId, Spectator};

use super::RoomHost;
use crate::clients::Disconnect;
use crate::close::{CloseReason, refusal};
use crate::connection::Connection;
use crate::join::JoinRequest;
use crate::messages::{Departure, FromRoom, Occupant, SeatAssignment, SeatReason};

/// A player or a spectator, as far as its connection and its saving go. The room has its hero.
pub(super) struct Participant {
    join: Arc<JoinRequest>,
    is_spectator: bool,
    link: Link,
    /// It leaves for another room as soon as its connection is back.
    pub(super) is_moving: bool,
    /// Why the host is making it leave.
    eviction: Option<Refusal>,
    /// The character as the matchmaker has it.
    pub(super) saved: Option<Arc<Character>>,
    /// Where its hero began, if a save would keep another place.
    pub(super) entrance: Option<Position>,
}

/// Where a seat's connection is.
enum Link {
    /// In a client group.
    Connected,
    /// On the way back from there. Another may be waiting for the seat.
    Recalled { successor: Option<Connection> },
    /// It is lost.
    Away { until: Instant },
    /// Between two of the others, or leaving in this way.
    Detached(Departure),
}

impl RoomHost {
    pub(super) fn seat_player(&mut self, assignment: SeatAssignment, now: Instant) {
        let SeatAssignment { seat, join, saved, mut connection, seat_reason } = assignment;
        let occupant = Occupant { seat, player: join.character.player.clone() };
        if let Some(shutdown) = &mut self.shutdown {
            shutdown.expected.remove(&seat);
        }
        // One who gave up during a slow sign-in gets no hero to hold a seat for.
        if seat_reason != SeatReason::Party
            && let Some(Err(reason)) = connection.as_mut().map(|it| it.check_still_there(now))
            && let Some(connection) = connection.take()
        {
            self.next_checkpoint.depart(occupant, Departure::Left);
            return self.next_checkpoint.close(connection, reason);
        }
        let lock = (self.is_locked && seat_reason == SeatReason::Requested)
            .then_some(ErrorCode::RoomLocked);
        if let Some(code) = self.closed.as_ref().map(|why| why.code).or(lock) {
            return self.next_checkpoint.depart(occupant, Departure::TurnedAway(connection, code));
        }
        let entrant = Box::new(Entrant {
            player: join.character.player.to_string(),
            slot: join.character.slot,
            is_guest: join.is_guest,
            claims: join.claims.clone(),
            name: match (seat_reason, &saved) {
                (SeatReason::Party, Some(saved)) => saved.name.clone(),
                _ => join.name.clone(),
            },
            class: join.class.clone().filter(|_| seat_reason != SeatReason::Party),
            data: join.data.to_value(),
            saved: saved.as_deref().cloned(),
        });
        self.participants.insert(seat, Participant { saved, ..Participant::new(join) });
        let is_away = connection.map(|connection| self.attach(seat, connection)).is_none();
        self.apply(Command::Join { seat, entrant });
        if is_away {
            self.hold(seat, now);
        }
    }

    /// Holds a hero of a restored room. Its script is not told, since the player has done nothing.
    pub(super) fn seat_returner(
        &mut self,
        seat: SeatId,
        hero: EntityId,
        join: Arc<JoinRequest>,
        saved: Option<Arc<Character>>,
        now: Instant,
    ) {
        let participant = Participant { saved, ..Participant::new(join) };
        let occupant = participant.occupant(seat);
        self.participants.insert(seat, participant);
        self.begin_grace(seat, now);
        self.reports.push(FromRoom::Seated(occupant, hero));
    }

    pub(super) fn seat_spectator(
        &mut self,
        seat: SeatId,
        join: Arc<JoinRequest>,
        connection: Connection,
        is_operator: bool,
    ) {
        let player = join.character.player.clone();
        if let Some(why) = self.closed.clone() {
            self.next_checkpoint.depart(Occupant { seat, player }, Departure::Left);
            return self.next_checkpoint.close(connection, CloseReason::Refused(why));
        }
        let spectator = (!is_operator).then(|| {
            Box::new(Spectator {
                player: player.to_string(),
                is_guest: join.is_guest,
                claims: join.claims.clone(),
                name: join.name.clone(),
                data: join.data.to_value(),
            })
        });
        self.participants
            .insert(seat, Participant { is_spectator: true, ..Participant::new(join) });
        self.attach(seat, connection);
        self.apply(Command::Spectate { seat, spectator });
    }

    pub(super) fn resume(&mut self, seat: SeatId, connection: Connection) {
        let Some(participant) = self.participants.get_mut(&seat) else {
            let why = self.closed.clone().unwrap_or_else(|| refusal(ErrorCode::BadResume));
            return self.next_checkpoint.close(connection, CloseReason::Refused(why));
        };
        if let Link::Away { until } = participant.link {
            self.deadlines.remove(&(until, seat));
            self.reports.push(FromRoom::Away(participant.occupant(seat), false));
            return self.reconnect(seat, connection);
        }
        match replace(&mut participant.link, Link::Recalled { successor: Some(connection) }) {
            Link::Recalled { successor: Some(earlier) } => {
                self.next_checkpoint.close(earlier, CloseReason::because(ErrorCode::Replaced));
            }
            Link::Connected => self.router.recall(seat),
            _ => {}
        }
    }

    /// Takes a connection back from its group.
    pub(super) fn take_back(&mut self, disconnect: Disconnect, now: Instant) {
        let Disconnect { seat, connection, reason } = disconnect;
        let Some(participant) = self.participants.get_mut(&seat) else {
            let why = self.dismissed.remove(&seat).unwrap_or(refusal(ErrorCode::RoomClosed));
            let reason = reason.unwrap_or(CloseReason::Refused(why));
            return self.next_checkpoint.close(connection, reason);
        };
        let successor = match replace(&mut participant.link, Link::Detached(Departure::Left)) {
            Link::Recalled { successor } => successor,
            _ => None,
        };
        let has_left =
            successor.is_none() && (reason == Some(CloseReason::Left) || participant.is_spectator);
        let connection = match (reason, successor) {
            (None, None) => Some(connection),
            (reason, successor) => {
                let reason = reason.unwrap_or_else(|| CloseReason::because(ErrorCode::Replaced));
                self.next_checkpoint.close(connection, reason);
                successor
            }
        };
        match connection {
            _ if has_left => self.depart(seat, Departure::Left),
            connection if participant.is_moving => self.depart(seat, Departure::Moved(connection)),
            Some(connection) => self.reconnect(seat, connection),
            None => self.hold(seat, now),
        }
    }

    pub(super) fn evict(&mut self, seat: SeatId, why: Refusal) {
        if let Some(participant) = self.participants.get_mut(&seat) {
            participant.eviction = Some(why);
            self.apply(Command::Leave { seat });
        }
    }

    pub(super) fn begin_move(&mut self, seat: SeatId) {
        let Some(participant) = self.participants.get_mut(&seat) else { return };
        participant.is_moving = true;
        match participant.link {
            Link::Connected => {
                participant.link = Link::Recalled { successor: None };
                self.router.recall(seat);
            }
            Link::Away { until } => {
                self.deadlines.remove(&(until, seat));
                self.depart(seat, Departure::Moved(None));
            }
            Link::Recalled { .. } | Link::Detached(_) => {}
        }
    }

    pub(super) fn end_grace_periods(&mut self, now: Instant) {
        while let Some(&(until, seat)) = self.deadlines.first()
            && until <= now
            && !self.is_busy()
        {
            self.deadlines.pop_first();
            self.apply(Command::Leave { seat });
        }
    }

    /// The room has emptied a seat, whether or not it was told to.
    pub(super) fn vacate(&mut self, seat: SeatId, last: Option<Character>, why: Option<Refusal>) {
        let Some(mut participant) = self.participants.remove(&seat) else { return };
        self.stop_missing(seat);
        if let Some(character) = last {
            self.next_checkpoint.note(seat, &mut participant, character);
        }
        let (occupant, mut departure) = (participant.occupant(seat), Departure::Left);
        let why = participant.eviction.or(why).unwrap_or_else(|| refusal(ErrorCode::RoomClosed));
        match participant.link {
            Link::Connected => {
                self.router.recall(seat);
                self.dismissed.insert(seat, why);
            }
            Link::Recalled { successor } => {
                if let Some(connection) = successor {
                    self.next_checkpoint.close(connection, CloseReason::Refused(why.clone()));
                }
                self.dismissed.insert(seat, why);
            }
            Link::Away { until } => drop(self.deadlines.remove(&(until, seat))),
            Link::Detached(how) => departure = how,
        }
        self.next_checkpoint.depart(occupant, departure);
    }

    pub(super) fn occupant(&self, seat: SeatId) -> Option<Occupant> {
        self.participants.get(&seat).map(|participant| participant.occupant(seat))
    }

    fn attach(&mut self, seat: SeatId, connection: Connection) {
        let Some(participant) = self.participants.get_mut(&seat) else { return };
        participant.link = Link::Connected;
        self.router.add(seat, connection, participant.join.clone());
        if let Some(error) = &self.reload_error {
            self.router.notify([seat], Notice::new(NoticeCode::ReloadFailed, error));
        }
    }

    fn reconnect(&mut self, seat: SeatId, connection: Connection) {
        self.stop_missing(seat);
        self.attach(seat, connection);
        self.apply(Command::Resume { seat });
    }

    /// Keeps a hero that has no connection.
    fn hold(&mut self, seat: SeatId, now: Instant) {
        if self.participants.contains_key(&seat) {
            self.begin_grace(seat, now);
            self.apply(Command::Away { seat });
        }
    }

    fn begin_grace(&mut self, seat: SeatId, now: Instant) {
        let Some(participant) = self.participants.get_mut(&seat) else { return };
        let until = now + self.settings.grace;
        participant.link = Link::Away { until };
        self.deadlines.insert((until, seat));
        self.reports.push(FromRoom::Away(participant.occupant(seat), true));
    }

    fn depart(&mut self, seat: SeatId, departure: Departure) {
        if let Some(participant) = self.participants.get_mut(&seat) {
            participant.link = Link::Detached(departure);
            self.apply(Command::Leave { seat });
        }
    }
}

impl Participant {
    fn new(join: Arc<JoinRequest>) -> Self {
        let (is_spectator, is_moving, eviction, saved, entrance) = Default::default();
        let link = Link::Detached(Departure::Left);
        Self { join, is_spectator, link, is_moving, eviction, saved, entrance }
    }

    pub(super) fn is_connected(&self) -> bool {
        matches!(self.link, Link::Connected)
    }

    pub(super) fn occupant(&self, seat: SeatId) -> Occupant {
        Occupant { seat, player: self.join.character.player.clone() }
    }
}
