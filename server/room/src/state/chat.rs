//! Chat, and its limits.

use pincer_protocol::limits::MAX_CHAT;
use pincer_protocol::message::{Chat, ChatReach, NoticeCode, ServerMessage};

use super::{RoomState, encode, notice};
use crate::{RateLimiter, SeatId};

const PLAYER_RATE: Rate = Rate { per_minute: 60, burst: 5 };
/// Each line to the room is sent to every seat, so a large room needs a limit of its own.
const ROOM_RATE: Rate = Rate { per_minute: 3000, burst: 100 };

#[derive(Clone, Copy)]
pub(super) struct Rate {
    pub(super) per_minute: u32,
    pub(super) burst: u32,
}

impl Rate {
    /// The limiter's clock counts thousandths of a tick.
    pub(super) fn allows(self, limiter: &mut RateLimiter<u64>, tick: u32, tick_rate: u32) -> bool {
        let cost = u64::from(tick_rate) * 60_000 / u64::from(self.per_minute);
        limiter.spend(cost, cost * u64::from(self.burst), u64::from(tick) * 1000).is_ok()
    }
}

impl RoomState {
    /// Counts a line against its limits, and tells the player if it is over them.
    pub(crate) fn may_chat(&mut self, seat: SeatId, text: &str, to: ChatReach) -> bool {
        let (tick, tick_rate) = (self.tick, self.info.tick_rate());
        let Some(player) = self.seats.get_mut(seat).and_then(|seat| seat.player_mut()) else {
            return false;
        };
        let obstacle = if !PLAYER_RATE.allows(&mut player.chat, tick, tick_rate) {
            "You are writing too fast, so that line was not sent."
        } else if text.chars().count() > MAX_CHAT {
            &format!("That line is over {MAX_CHAT} characters, so it was not sent.")
        } else if to != ChatReach::Near && !ROOM_RATE.allows(&mut self.chat, tick, tick_rate) {
            "The room's chat is too busy, so that line was not sent."
        } else {
            return true;
        };
        self.send(seat, notice(NoticeCode::ChatLimited, obstacle));
        false
    }

    pub(crate) fn say(&mut self, seat: SeatId, text: &str, to: ChatReach) {
        let Some(player) = self.seats.get(seat).and_then(|seat| seat.player()) else { return };
        let (hero, name) = (player.hero, &player.name);
        let line = encode(&ServerMessage::Chat(Chat::new(hero, name, text, to)));
        if to != ChatReach::Near {
            return self.send_to_all(&line);
        }
        for seat in self.seats_near(hero, self.game().chat_range).unwrap_or_default() {
            self.send(seat, line.clone());
        }
    }
}
