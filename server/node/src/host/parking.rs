//! A room's last ticks on a server that stops, and its first on the next.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use pincer_protocol::message::{ErrorCode, Notice, NoticeCode};
use pincer_replay::{Header, Recorder};
use pincer_room::{Command, SeatId};

use super::{HostSettings, RoomHost};
use crate::close::refusal;
use crate::messages::{FromRoom, RoomId, Shutdown};
use crate::parked::Restored;

/// Players who come back together are told nothing.
const QUIET_WAIT: Duration = Duration::from_secs(1);

/// A restored room's wait for its players.
pub(super) struct Reunion {
    /// The seats that keep it paused.
    missing: BTreeSet<SeatId>,
    tell_from: Instant,
    told: BTreeSet<SeatId>,
}

impl RoomHost {
    /// Goes on with a stored room, in which each hero is held for its player to resume.
    pub fn restore(
        id: RoomId,
        restored: Restored,
        header: Option<&Header>,
        settings: HostSettings,
        now: Instant,
    ) -> Self {
        let Restored { mut room, image, mut players } = restored;
        let recorder = header.map(|header| Recorder::resume(&mut room, header, &image));
        let mut host = Self::of(id, room, recorder, settings, now);
        for seated in image.seats() {
            if let Some((join, saved)) = players.remove(&seated.seat) {
                host.seat_returner(seated.seat, seated.hero, join, saved, now);
            }
        }
        // One who had gone before the stop holds up nobody who had not.
        let are_all_away = image.seats().all(|it| it.is_away);
        let missing = image.seats().filter(|it| are_all_away || !it.is_away).map(|it| it.seat);
        let (tell_from, told) = (now + QUIET_WAIT, BTreeSet::new());
        host.reunion = Some(Reunion { missing: missing.collect(), tell_from, told });
        host.apply(Command::Wait { on: true });
        host
    }

    /// Whether its image has gone to the matchmaker, so that another server may take it.
    pub fn is_parked(&self) -> bool {
        self.is_parked
    }

    /// Tells those whose connections have yet to be closed where the room has gone.
    pub fn point_to(&mut self, url: &str) {
        self.dismissed.values_mut().for_each(|why| why.url = Some(url.to_owned()));
    }

    pub(super) fn stop_missing(&mut self, seat: SeatId) {
        if let Some(reunion) = &mut self.reunion {
            reunion.missing.remove(&seat);
        }
    }

    /// Lets play go on once nobody is missing.
    pub(super) fn await_players(&mut self, now: Instant) {
        let reunion = self.reunion.as_mut().filter(|_| !self.is_winding_down);
        let Some(Reunion { missing, tell_from, told }) = reunion else { return };
        if missing.is_empty() {
            self.reunion = None;
            self.apply(Command::Wait { on: false });
        } else if now >= *tell_from {
            let present = self.participants.iter().filter(|(_, it)| it.is_connected());
            let untold = present.map(|(&seat, _)| seat).filter(|&seat| told.insert(seat));
            let text = "Waiting for the other players to come back.";
            self.router.notify(untold, Notice::new(NoticeCode::Waiting, text));
        }
    }

    /// Ends the room for a stop, unless it is worth another tick: a party on its way would be in
    /// no room, and a script that is owed an answer would never get it.
    pub(super) fn wind_down(&mut self, now: Instant) {
        let Some(Shutdown { by, expected }) = &self.shutdown else { return };
        let persists = self.room.persists() && self.closed.is_none();
        let is_owed = !expected.is_empty() || !self.inbox.is_empty() || self.room.awaits_answers();
        let has_movers = self.participants.values().any(|it| it.is_moving);
        if now < *by && (has_movers || persists && is_owed) {
            // With play and its players' messages held, the script asks for little more.
            if !std::mem::replace(&mut self.is_winding_down, true) {
                self.apply(Command::Wait { on: true });
            }
            return;
        }
        if persists {
            self.park(now);
        }
        self.stop(refusal(ErrorCode::ShuttingDown));
    }

    /// Hands over the image with the characters that are in it. Nobody leaves, and the room is
    /// given nothing more, since whatever it did would be done again on the next server.
    fn park(&mut self, now: Instant) {
        self.note_characters(|_, _| true);
        if self.closed.is_some() {
            return;
        }
        match self.room.image() {
            Ok(image) => self.next_checkpoint.park(image),
            Err(error) => return self.log_error(format!("the room cannot be stored: {error}")),
        }
        self.is_parked = true;
        self.reports.push(FromRoom::Closing);
        for seat in Vec::from_iter(self.participants.keys().copied()) {
            self.vacate(seat, None, Some(refusal(ErrorCode::ShuttingDown)));
        }
        self.send_checkpoint(now);
    }
}
