//! Stopping without ending anyone's run: rooms that are stored, and rooms that come back.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use pincer_protocol::message::{ErrorCode, Refusal};
use pincer_records::{StoredRoom, StoredSeat};
use pincer_room::Image;
use rand::RngExt;

use super::{Effect, Matchmaker};
use crate::close::refusal;
use crate::messages::{RoomId, Shutdown, ToRoom};
use crate::parked::{Comeback, Rebuilt, Restored, Returner, StoredListing};

impl Matchmaker {
    /// Takes no new players. Those who are here play on, and may resume and move between rooms.
    pub fn drain(&mut self) {
        self.is_draining = true;
    }

    /// Whether a stop would end anyone's run.
    pub fn has_unfinished_rooms(&self) -> bool {
        self.lobby.all().any(|(_, room)| room.heroes > 0 && !room.persists)
    }

    /// Lets nobody else in, and stores or ends every room. One may take up to `patience` to finish
    /// what it has under way.
    pub fn stop(&mut self, patience: Duration, now: Instant) {
        let by = *self.stop_by.get_or_insert(now + patience);
        for player in Vec::from_iter(self.players.keys().cloned()) {
            self.refuse_pending(&player, refusal(ErrorCode::ShuttingDown), now);
        }
        let mut arrivals = BTreeMap::<_, BTreeSet<_>>::new();
        for seat in self.players.values().filter_map(|it| it.destination()) {
            arrivals.entry(seat.room).or_default().insert(seat.id);
        }
        for room in Vec::from_iter(self.lobby.all().map(|(room, _)| room)) {
            let expected = arrivals.remove(&room).unwrap_or_default();
            self.send(room, ToRoom::Shutdown(Shutdown { by, expected }));
        }
    }

    /// Whether a stored room should be taken. Once it has been, it gets in whatever the limits.
    pub fn check_can_restore(&self) -> Result<(), Refusal> {
        self.check_takes_newcomers()?;
        if self.lobby.is_full() { Err(refusal(ErrorCode::ServerFull)) } else { Ok(()) }
    }

    /// Runs a stored room again, and holds its heroes for their players. The error says why it
    /// cannot be, and then they are held in a new room.
    pub fn restore(&mut self, comeback: Comeback, now: Instant) -> Result<(), String> {
        let Comeback { code, listing, mut players, mut room } = comeback;
        let is_here = |it: &mut Returner| self.players.contains_key(&it.join.character.player);
        for Returner { join, .. } in players.extract_if(.., is_here) {
            room = room.and(Err(format!("{} has joined again", join.character.player)));
        }
        if self.lobby.has_code(&code) {
            room = room.and(Err("another room has its code".into()));
        }
        let banned = players.iter().filter(|it| it.is_banned);
        let banned = Vec::from_iter(banned.map(|it| it.join.character.player.clone()));

        let (id, outcome) = match room {
            Ok(room) => (Some(self.reopen(room, players, now)), Ok(())),
            Err(why) => (self.rehouse(&listing, players, now), Err(why)),
        };
        for player in banned {
            self.kick(&player, Refusal::new(ErrorCode::Banned, "you have been banned"), now);
        }
        if let Some(id) = id {
            self.lobby.recall(id, listing, now);
            if let Some(by) = self.stop_by {
                self.send(id, ToRoom::Shutdown(Shutdown { by, expected: BTreeSet::new() }));
            }
        }
        outcome
    }

    /// Queues a room's image with the save of every character in it, however blank or unchanged.
    pub(super) fn park(&mut self, room: RoomId, image: &Image) {
        let (mut seats, mut is_whole) = (Vec::new(), !self.save_queue.is_full());
        for seated in image.seats() {
            let active = self.active_in(room, seated.player);
            match active.and_then(|it| Some((it.save(false)?, it.join.to_stored()))) {
                Some(((id, save), request)) => {
                    let (player, slot) = (id.player.to_string(), id.slot);
                    seats.push(StoredSeat { player, slot, epoch: save.epoch, request });
                    self.save_queue.add(id, save);
                }
                // Its claim has been lost.
                None => is_whole = false,
            }
        }
        let Some(listing) = self.lobby.get(room) else { return };
        let stored = StoredRoom {
            id: format!("{:032x}", self.random.random::<u128>()),
            code: listing.code.clone(),
            listing: serde_json::json!(listing.to_stored(self.blueprint.game())).to_string(),
            image: if is_whole { image.as_str() } else { "" }.into(),
            seats,
        };
        self.save_queue.add_room(room, stored);
        self.effects.push(Effect::Write);
    }

    fn reopen(
        &mut self,
        Rebuilt { room, image, opening, seats }: Rebuilt,
        players: Vec<Returner>,
        now: Instant,
    ) -> RoomId {
        let game = room.blueprint().clone();
        let id = self.lobby.list(game.game(), &opening, now);
        self.save_queue.room_opened(id);
        let seated = seats.into_iter().zip(players).map(|(seat, Returner { join, claim, .. })| {
            let held = self.lobby.retake_seat(id, seat);
            (seat, (join.clone(), self.hold_seat(held, join, claim)))
        });
        let restored = Some(Box::new(Restored { room, image, players: seated.collect() }));
        self.effects.push(Effect::Open(id, game.clone(), opening, restored));
        // The game may have been reloaded while the room was being built.
        self.note_version(id, game.game().clone());
        id
    }

    /// Keeps the players of a room that cannot come back together, as a party is.
    fn rehouse(
        &mut self,
        listing: &StoredListing,
        players: Vec<Returner>,
        now: Instant,
    ) -> Option<RoomId> {
        players.first()?;
        let (mode, data) = match self.mode(Some(&listing.mode)) {
            Ok(mode) => (mode, listing.data.clone()),
            Err(_) => (self.mode(None).ok()?, serde_json::Value::Null),
        };
        let room = self.open_anyway(&mode, !listing.is_public, data, now);
        for Returner { join, claim, .. } in players {
            let seat = self.lobby.take_seat(room);
            self.send_ahead(seat, join, claim, now);
        }
        Some(room)
    }
}
