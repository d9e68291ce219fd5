//! Choosing, opening and listing rooms.

use std::sync::Arc;
use std::time::Instant;

use pincer_content::{Game, Mode};
use pincer_protocol::message::{ErrorCode, Refusal};
use pincer_room::{Blueprint, Opening};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::lobby::{Listing, Seat};
use super::{Effect, Matchmaker, RoomSummary};
use crate::close::refusal;
use crate::join::{JoinRequest, RoomQuery};
use crate::messages::{RoomId, SeatReason, ToRoom};

/// A request for a room that nobody is in yet.
#[derive(Serialize, Deserialize)]
pub struct NewRoom {
    pub mode: Option<String>,
    pub is_private: bool,
    /// While the room lasts, a request with the same key gets the same room.
    pub key: Option<String>,
}

impl Matchmaker {
    /// What a new room would play.
    pub fn blueprint(&self) -> &Arc<Blueprint> {
        &self.blueprint
    }

    pub fn create_room(&mut self, new: NewRoom, now: Instant) -> Result<RoomSummary, Refusal> {
        self.check_takes_newcomers()?;
        let mode = self.mode(new.mode.as_deref())?;
        if let Some(room) = new.key.as_deref().and_then(|key| self.lobby.find_by_key(key)) {
            if room.mode != mode.name || room.is_private != new.is_private {
                let message = "that key has already opened a different kind of room";
                return Err(Refusal::new(ErrorCode::BadMessage, message));
            }
            return Ok(room.summary());
        }
        let room = self.open(&mode, new.is_private, Value::Null, now)?;
        if let Some(key) = new.key {
            self.lobby.set_key(room, key);
        }
        Ok(self.lobby.get(room).expect("it has just opened").summary())
    }

    /// Every room, oldest first.
    pub fn rooms(&self) -> Vec<RoomSummary> {
        self.lobby.all().map(|(_, room)| room.summary()).collect()
    }

    pub fn room(&self, code: &str) -> Option<RoomSummary> {
        self.lobby.find(code).ok().map(|(_, room)| room.summary())
    }

    /// Up to `count` public rooms whose codes follow `after`, in order of code.
    pub fn public_rooms(
        &self,
        mode: Option<&str>,
        after: &str,
        count: usize,
    ) -> Result<Vec<RoomSummary>, Refusal> {
        let mode = mode.map(|name| self.mode(Some(name))).transpose()?;
        let is_wanted = |room: &&Listing| mode.as_ref().is_none_or(|mode| room.mode == mode.name);
        let rooms = self.lobby.public_after(after).filter(is_wanted);
        Ok(rooms.take(count).map(Listing::summary).collect())
    }

    /// While it is so, no room opens.
    pub fn set_short_of_memory(&mut self, is_short: bool) {
        self.lobby.is_short_of_memory = is_short;
    }

    pub fn announce(&mut self, text: &str) {
        self.send_all(|| ToRoom::Announce(text.to_owned()));
    }

    /// Takes a seat where the join asks to be. `own` are the rooms in which its player has one
    /// already, which it is about to give up.
    pub(super) fn reserve(
        &mut self,
        join: &JoinRequest,
        own: [Option<RoomId>; 2],
        now: Instant,
    ) -> Result<(Seat, SeatReason), Refusal> {
        self.check_can_seat()?;
        let class = join.class.as_deref();
        let (room, seat_reason) = match &join.query {
            RoomQuery::Code(code) => {
                let (id, room) = self.lobby.find(code).map_err(refusal)?;
                check_class(&room.game, class, "that room's version of the game")?;
                if let Some(seat) = self.holds.take(&join.character.player, id) {
                    return Ok((seat, SeatReason::Party));
                }
                match room {
                    _ if own.contains(&Some(id)) => (id, SeatReason::Entitled),
                    room if room.is_locked => return Err(refusal(ErrorCode::RoomLocked)),
                    room if room.free_seats() == 0 => return Err(refusal(ErrorCode::RoomFull)),
                    _ => (id, SeatReason::Requested),
                }
            }
            RoomQuery::Mode(mode) => {
                check_class(self.blueprint.game(), class, "this game")?;
                let mode = self.mode(mode.as_deref())?;
                let fits = |room: &Listing| room.mode == mode.name && room.takes_strangers();
                let own =
                    own.into_iter().flatten().find(|&id| self.lobby.get(id).is_some_and(fits));
                match own.or_else(|| Some(self.lobby.with_free_seat(&mode.name).next()?.0)) {
                    Some(room) => (room, SeatReason::Requested),
                    None => (self.open(&mode, false, Value::Null, now)?, SeatReason::Entitled),
                }
            }
        };
        Ok((self.lobby.take_seat(room), seat_reason))
    }

    pub(super) fn open(
        &mut self,
        mode: &Mode,
        is_private: bool,
        data: Value,
        now: Instant,
    ) -> Result<RoomId, Refusal> {
        if self.lobby.is_short_of_memory {
            let message = "the server is too short of memory to open a room; try again soon";
            return Err(Refusal::new(ErrorCode::ServerFull, message));
        }
        if self.lobby.is_full() {
            return Err(refusal(ErrorCode::ServerFull));
        }
        Ok(self.open_anyway(mode, is_private, data, now))
    }

    pub(super) fn open_anyway(
        &mut self,
        mode: &Mode,
        is_private: bool,
        data: Value,
        now: Instant,
    ) -> RoomId {
        let spare = self.lobby.spare_codes.pop();
        let code = spare.unwrap_or_else(|| self.lobby.unused_code(|| self.random.random()));
        let (mode, seed) = (mode.name.clone(), self.random.random());
        let opening = Opening { code, mode, seed, data, is_private, ..Opening::default() };
        let room = self.lobby.list(self.blueprint.game(), &opening, now);
        self.save_queue.room_opened(room);
        self.effects.push(Effect::Open(room, self.blueprint.clone(), opening, None));
        if let Some(error) = self.reload_error.clone() {
            self.send(room, ToRoom::ReloadFailed(error));
        }
        room
    }

    /// The mode with this name, or the default one.
    pub fn mode(&self, name: Option<&str>) -> Result<Mode, Refusal> {
        let modes = &self.blueprint.game().modes;
        let mode =
            modes.iter().find(|mode| name.is_none_or(|it| mode.name.eq_ignore_ascii_case(it)));
        mode.cloned().ok_or_else(|| {
            let names = Vec::from_iter(modes.iter().map(|mode| mode.name.as_str())).join(", ");
            let message = format!("this game has no such mode; it has {names}");
            Refusal::new(ErrorCode::UnknownMode, message)
        })
    }

    pub(super) fn check_is_open(&self) -> Result<(), Refusal> {
        if self.stop_by.is_some() { Err(refusal(ErrorCode::ShuttingDown)) } else { Ok(()) }
    }

    pub(super) fn check_takes_newcomers(&self) -> Result<(), Refusal> {
        if self.is_draining { Err(refusal(ErrorCode::ShuttingDown)) } else { self.check_is_open() }
    }

    pub(super) fn check_can_seat(&self) -> Result<(), Refusal> {
        self.check_is_open()?;
        if self.save_queue.is_full() { Err(refusal(ErrorCode::SaveUnavailable)) } else { Ok(()) }
    }
}

/// The room would refuse it too, but only after the player's other hero had been replaced.
fn check_class(game: &Game, class: Option<&str>, subject: &str) -> Result<(), Refusal> {
    let names = || classes(game).map(|(_, name)| name);
    if class.is_none_or(|class| names().chain(["hero"]).any(|it| it.eq_ignore_ascii_case(class))) {
        return Ok(());
    }
    let message = match Vec::from_iter(names()).join(", ").as_str() {
        "" => format!("{subject} has no classes"),
        names => format!("{subject} has no such class; it has {names}"),
    };
    Err(Refusal::new(ErrorCode::UnknownClass, message))
}

/// A game's classes: the index of each among its kinds, and its name.
pub fn classes(game: &Game) -> impl Iterator<Item = (usize, &str)> {
    let kinds = game.rules.kinds.iter().enumerate().skip(1);
    kinds.filter(|(_, kind)| kind.hero().is_some()).map(|(index, kind)| (index, kind.name.as_str()))
}
