//! Messages to clients, and lines for the log.

use bytes::Bytes;
use pincer_protocol::EntityId;
use pincer_protocol::limits::MAX_CHAT;
use pincer_protocol::message::{Notice, NoticeCode, ServerMessage, plain_line};

use super::chat::Rate;
use super::{RoomState, Seat, UndoEntry};
use crate::{Output, SeatId};

/// Messages that wait for a player who is away. The oldest go first.
const MAX_HELD_MAIL: usize = 256;
const LOG_RATE: Rate = Rate { per_minute: 600, burst: 100 };
const MAX_LOG_LINE: usize = 2000;
/// Lines in one tick of a test, past which the usual rate applies.
const MAX_TEST_LINES: usize = 10_000;

/// A message as it is sent, which any number of seats can share.
pub(crate) fn encode(message: &ServerMessage) -> Bytes {
    message.to_json().into()
}

pub(crate) fn notice(code: NoticeCode, text: impl Into<String>) -> Bytes {
    encode(&ServerMessage::Notice(Notice::new(code, text)))
}

/// Any text as one line for a player to read, no longer than a line of chat.
pub(crate) fn short_line(text: &str) -> String {
    plain_line(&text.chars().take(MAX_CHAT).collect::<String>())
}

impl Seat {
    pub(crate) fn send(&mut self, message: Bytes) {
        if !self.is_connected() && self.mail.len() >= MAX_HELD_MAIL {
            self.mail.pop_front();
        }
        self.mail.push_back(message);
    }
}

impl RoomState {
    pub(crate) fn send(&mut self, id: SeatId, message: Bytes) {
        if let Some(seat) = self.seats.get_mut(id) {
            seat.send(message.clone());
            self.log_change(UndoEntry::Message(id, message));
        }
    }

    /// Spectators get it too.
    pub(crate) fn send_to_all(&mut self, message: &Bytes) {
        for seat in Vec::from_iter(self.seats.iter().map(|(seat, _)| seat)) {
            self.send(seat, message.clone());
        }
    }

    /// The seats of the heroes within `radius` of an entity that may know of it, its own included.
    pub(crate) fn seats_near(&self, id: EntityId, radius: i32) -> Option<Vec<SeatId>> {
        let (map, centre) = self.maps.find(id)?;
        let world = self.maps.get(map)?;
        let is_near = |seat: &Seat| {
            let hero = seat.hero().filter(|_| seat.map == map).and_then(|hero| world.entity(hero));
            hero.is_some_and(|hero| {
                hero.at.is_within(centre.at, radius) && self.perceives(hero.id, id)
            })
        };
        Some(self.seats.iter().filter(|(_, seat)| is_near(seat)).map(|(id, _)| id).collect())
    }

    pub(crate) fn logs_all(&self) -> bool {
        self.info.is_under_test && self.outputs.len() < MAX_TEST_LINES
    }

    /// Logs a line, unless the script has logged too many of late.
    pub(crate) fn log(&mut self, text: &str) {
        if self.logs_all() || LOG_RATE.allows(&mut self.log, self.tick, self.info.tick_rate()) {
            let text = text[..text.floor_char_boundary(MAX_LOG_LINE)].to_owned();
            self.outputs.push(Output::Log { is_error: false, text });
        }
    }

    /// Logs an error in the script, and shows it to players if the operator wants that.
    pub(crate) fn report(&mut self, error: &str) {
        let text = &error[..error.floor_char_boundary(MAX_LOG_LINE)];
        self.outputs.push(Output::Log { is_error: true, text: text.to_owned() });
        if self.info.options.show_script_errors {
            let message = notice(NoticeCode::ScriptError, text);
            for (_, seat) in self.seats.iter_mut().filter(|(_, seat)| seat.shown.is_some()) {
                seat.send(message.clone());
            }
            self.last_error = Some(text.to_owned());
        }
    }
}
