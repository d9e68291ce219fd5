//! The life of a seat, and of the connections that it has in turn.
//!
//! A connection is always called back before the seat gets another. So nothing that the old one
//! sent, its end included, can be taken for the new one's.

use std::mem::replace;
use std::sync::Arc;
use std::time::Instant;

use pincer_protocol::message::{ErrorCode, Notice, NoticeCode, Refusal};
use pincer_room::{Character, Command, Entrant, SeatId, Spectator};

use super::{Effect, Keeper};
use crate::desk::{Arrival, Departure, Entry, Report, Visit};
use crate::session::{Ending, refusal};

pub(super) struct Seat<C> {
    visit: Arc<Visit>,
    has_hero: bool,
    /// The character as the desk has it.
    pub(super) saved: Option<Arc<Character>>,
    attachment: Attachment<C>,
    /// It leaves for another room as soon as its connection is back.
    is_moving: bool,
    /// Why the host is making it leave.
    eviction: Option<Refusal>,
}

enum Attachment<C> {
    /// A relay has its connection.
    Attached,
    /// Its connection is on the way back, and another may be waiting for the seat.
    Recalled { successor: Option<C> },
    /// Its connection is lost.
    Away { until: Instant },
    /// Between two of the others, or leaving in this way.
    Parted(Departure<C>),
}

impl<C> Keeper<C> {
    /// Takes back a connection, which has ended or, with no `ending`, was recalled.
    pub(crate) fn parted(&mut self, id: SeatId, client: C, ending: Option<Ending>, now: Instant) {
        let Some(seat) = self.seats.get_mut(&id) else {
            let why = self.dismissed.remove(&id).unwrap_or_else(|| refusal(ErrorCode::RoomClosed));
            return self.pending.farewell(client, ending.unwrap_or(Ending::Refused(why)));
        };
        let successor = match replace(&mut seat.attachment, Attachment::Parted(Departure::Left)) {
            Attachment::Recalled { successor } => successor,
            _ => None,
        };
        let has_left = successor.is_none() && (ending == Some(Ending::Left) || !seat.has_hero);
        let client = match (ending, successor) {
            (None, None) => Some(client),
            (ending, successor) => {
                let ending = ending.unwrap_or_else(|| Ending::because(ErrorCode::Replaced));
                self.pending.farewell(client, ending);
                successor
            }
        };
        match client {
            _ if has_left => self.depart(id, Departure::Left),
            client if seat.is_moving => self.depart(id, Departure::Moved(client)),
            Some(client) => self.reconnect(id, client),
            None => self.hold(id, now),
        }
    }

    /// Gives back a seat that its client never took.
    pub(super) fn abandon(&mut self, seat: SeatId, client: C, ending: Ending) {
        self.pending.depart(seat, Departure::Left);
        self.pending.farewell(client, ending);
    }

    pub(super) fn admit(&mut self, arrival: Arrival<C>, now: Instant) {
        let Arrival { seat, visit, saved, client, entry } = arrival;
        let lock = (self.is_locked && entry == Entry::Ordinary).then_some(ErrorCode::RoomLocked);
        if let Some(code) = self.closed.as_ref().map(|why| why.code).or(lock) {
            return self.pending.depart(seat, Departure::TurnedAway(client, code));
        }
        let entrant = Box::new(Entrant {
            player: visit.character.player.to_string(),
            slot: visit.character.slot,
            is_guest: visit.is_guest,
            claims: visit.claims.clone(),
            name: match (entry, &saved) {
                (Entry::Party, Some(saved)) => saved.name.clone(),
                _ => visit.name.clone(),
            },
            class: visit.class.clone().filter(|_| entry != Entry::Party),
            data: visit.data.to_value(),
            saved: saved.as_deref().cloned(),
        });
        self.seats.insert(seat, Seat::new(visit, true, saved));
        let is_away = client.map(|client| self.attach(seat, client)).is_none();
        self.apply(Command::Join { seat, entrant });
        if is_away {
            self.hold(seat, now);
        }
    }

    pub(super) fn admit_spectator(
        &mut self,
        seat: SeatId,
        visit: Arc<Visit>,
        client: C,
        is_operator: bool,
    ) {
        if let Some(why) = self.closed.clone() {
            return self.abandon(seat, client, Ending::Refused(why));
        }
        let spectator = (!is_operator).then(|| {
            Box::new(Spectator {
                player: visit.character.player.to_string(),
                is_guest: visit.is_guest,
                claims: visit.claims.clone(),
                name: visit.name.clone(),
                data: visit.data.to_value(),
            })
        });
        self.seats.insert(seat, Seat::new(visit, false, None));
        self.attach(seat, client);
        self.apply(Command::Spectate { seat, spectator });
    }

    pub(super) fn resume(&mut self, id: SeatId, client: C) {
        let Some(seat) = self.seats.get_mut(&id) else {
            let why = self.closed.clone().unwrap_or_else(|| refusal(ErrorCode::BadResume));
            return self.pending.farewell(client, Ending::Refused(why));
        };
        if let Attachment::Away { until } = seat.attachment {
            self.deadlines.remove(&(until, id));
            self.report(Report::Away { seat: id, is_away: false });
            return self.reconnect(id, client);
        }
        match replace(&mut seat.attachment, Attachment::Recalled { successor: Some(client) }) {
            Attachment::Recalled { successor: Some(earlier) } => {
                self.pending.farewell(earlier, Ending::because(ErrorCode::Replaced));
            }
            Attachment::Attached => self.effects.push(Effect::Recall(id)),
            _ => {}
        }
    }

    pub(super) fn evict(&mut self, id: SeatId, why: Refusal) {
        if let Some(seat) = self.seats.get_mut(&id) {
            seat.eviction = Some(why);
            self.apply(Command::Leave { seat: id });
        }
    }

    pub(super) fn begin_move(&mut self, id: SeatId) {
        let Some(seat) = self.seats.get_mut(&id) else { return };
        seat.is_moving = true;
        match seat.attachment {
            Attachment::Attached => {
                seat.attachment = Attachment::Recalled { successor: None };
                self.effects.push(Effect::Recall(id));
            }
            Attachment::Away { until } => {
                self.deadlines.remove(&(until, id));
                self.depart(id, Departure::Moved(None));
            }
            Attachment::Recalled { .. } | Attachment::Parted(_) => {}
        }
    }

    pub(super) fn end_grace_periods(&mut self, now: Instant) {
        while let Some(&(until, seat)) = self.deadlines.first()
            && until <= now
            && !self.room.is_busy()
        {
            self.deadlines.pop_first();
            self.apply(Command::Leave { seat });
        }
    }

    /// The room has emptied a seat, whether or not it was told to.
    pub(super) fn vacate(
        &mut self,
        id: SeatId,
        character: Option<Character>,
        why: Option<Refusal>,
    ) {
        let Some(mut seat) = self.seats.remove(&id) else { return };
        self.pending.note(id, &mut seat.saved, character);
        let why = seat.eviction.or(why).unwrap_or_else(|| refusal(ErrorCode::RoomClosed));
        let mut departure = Departure::Left;
        match seat.attachment {
            Attachment::Attached => {
                self.effects.push(Effect::Recall(id));
                self.dismissed.insert(id, why);
            }
            Attachment::Recalled { successor } => {
                if let Some(client) = successor {
                    self.pending.farewell(client, Ending::Refused(why.clone()));
                }
                self.dismissed.insert(id, why);
            }
            Attachment::Away { until } => drop(self.deadlines.remove(&(until, id))),
            Attachment::Parted(parted) => departure = parted,
        }
        self.pending.depart(id, departure);
    }

    fn attach(&mut self, id: SeatId, client: C) {
        let Some(seat) = self.seats.get_mut(&id) else { return };
        seat.attachment = Attachment::Attached;
        let (visit, has_hero) = (seat.visit.clone(), seat.has_hero);
        self.effects.push(Effect::Attach { seat: id, client, visit, has_hero });
        if let Some(error) = &self.reload_error {
            self.effects.push(Effect::Notify(id, Notice::new(NoticeCode::ReloadFailed, error)));
        }
    }

    fn reconnect(&mut self, seat: SeatId, client: C) {
        self.attach(seat, client);
        self.apply(Command::Resume { seat });
    }

    /// Starts the grace period of a hero that has no connection.
    fn hold(&mut self, id: SeatId, now: Instant) {
        let Some(seat) = self.seats.get_mut(&id) else { return };
        let until = now + self.timing.grace;
        seat.attachment = Attachment::Away { until };
        self.deadlines.insert((until, id));
        self.report(Report::Away { seat: id, is_away: true });
        self.apply(Command::Away { seat: id });
    }

    fn depart(&mut self, id: SeatId, departure: Departure<C>) {
        if let Some(seat) = self.seats.get_mut(&id) {
            seat.attachment = Attachment::Parted(departure);
            self.apply(Command::Leave { seat: id });
        }
    }
}

impl<C> Seat<C> {
    fn new(visit: Arc<Visit>, has_hero: bool, saved: Option<Arc<Character>>) -> Self {
        let attachment = Attachment::Parted(Departure::Left);
        Self { visit, has_hero, saved, attachment, is_moving: false, eviction: None }
    }
}
