//! The rules of one client's conversation. What it may say, how often, and for how long it may say nothing.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_protocol::limits::MAX_KINDS;
use pincer_protocol::message::{ClientMessage, ErrorCode, Refusal, Reply, check_integers};
use pincer_room::{Blueprint, RateLimiter};
use tungstenite::Message;

use super::websocket::Encoding;
use crate::close::CloseReason;

const JOIN_TIMEOUT: Duration = Duration::from_secs(8);
const PING_INTERVAL: Duration = Duration::from_secs(10);
/// Counted rather than timed, so that a stall of the server's own drops nobody.
const MAX_UNANSWERED_PINGS: u8 = 2;
/// What the slowest link that is waited for carries between two pings: 32 KiB a second.
const BYTES_PER_PING: usize = 320 << 10;
/// Messages that a client may send at once.
const BURST: u32 = 2000;
/// Messages that a client may send for each tick, with rates under 20 counted as 20.
const MESSAGES_PER_TICK: u32 = 40;
/// Bytes that count as one more message.
const BYTES_PER_MESSAGE: u32 = 256;

/// What comes of a frame.
#[derive(Debug, PartialEq)]
pub(crate) enum Received {
    Message(ClientMessage),
    /// A request that no script is to see, and its answer.
    Declined(Reply),
    Nothing,
}

/// What reading a client's messages needs to know of its room's game.
#[derive(Clone)]
pub(crate) struct InputSchema {
    tick_rate: u32,
    abilities: Arc<[String]>,
}

impl InputSchema {
    pub(crate) fn new(tick_rate: u32, abilities: &[String]) -> Self {
        Self { tick_rate, abilities: abilities.into() }
    }

    pub(crate) fn of(game: &Blueprint) -> Self {
        Self::new(game.tick_rate(), game.ability_names())
    }

    fn message_cost(&self) -> Duration {
        Duration::from_secs(1) / (MESSAGES_PER_TICK * self.tick_rate.max(20))
    }
}

pub(crate) struct Session {
    schema: InputSchema,
    /// The abilities of its earlier welcomes, which inputs already on their way may name.
    former_abilities: Vec<String>,
    encoding: Encoding,
    has_joined: bool,
    /// When the join, or else the next ping, is due.
    deadline: Instant,
    unanswered_pings: u8,
    /// Bytes of mail that a ping may be waiting behind.
    mail_in_flight: usize,
    wants_incoming: bool,
    message_cost: Duration,
    limiter: RateLimiter<Instant>,
}

impl Session {
    pub(crate) fn new(encoding: Encoding, now: Instant) -> Self {
        let schema = InputSchema::new(0, &[]);
        Self {
            message_cost: schema.message_cost(),
            schema,
            former_abilities: Vec::new(),
            encoding,
            has_joined: false,
            deadline: now + JOIN_TIMEOUT,
            unanswered_pings: 0,
            mail_in_flight: 0,
            wants_incoming: false,
            limiter: RateLimiter::new(now),
        }
    }

    /// The client has been welcomed to a game with this schema.
    pub(crate) fn adopt(&mut self, schema: &InputSchema) {
        let before = std::mem::replace(&mut self.schema, schema.clone()).abilities;
        if before != schema.abilities {
            self.former_abilities.truncate(MAX_KINDS);
            self.former_abilities.splice(..0, before.iter().cloned());
        }
        self.message_cost = schema.message_cost();
    }

    pub(crate) fn tick_rate(&self) -> u32 {
        self.schema.tick_rate
    }

    pub(crate) fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// Whether the client asked to be told of each long message before it comes.
    pub(crate) fn wants_incoming(&self) -> bool {
        self.wants_incoming
    }

    /// When [`Self::is_ping_due`] next has something to say.
    pub(crate) fn deadline(&self) -> Instant {
        self.deadline
    }

    /// Counts bytes, whether or not they ever make a message.
    pub(crate) fn on_bytes(&mut self, bytes: usize, now: Instant) -> Result<(), CloseReason> {
        self.charge(self.message_cost / BYTES_PER_MESSAGE * bytes as u32, now)
    }

    /// Reads a frame. The first message that it returns is a join, and no other is.
    pub(crate) fn on_message(
        &mut self,
        frame: &Message,
        now: Instant,
    ) -> Result<Received, CloseReason> {
        self.charge(self.message_cost, now)?;
        self.unanswered_pings = 0;
        let bad = |message| Err(CloseReason::refused(ErrorCode::BadMessage, message));
        let bytes: &[u8] = match (frame, self.encoding) {
            (Message::Text(text), Encoding::Json) => text.as_ref(),
            (Message::Binary(bytes), Encoding::Binary) => bytes,
            (Message::Text(_), _) => return bad("the subprotocol pincer.v1 has no text frames"),
            (Message::Binary(_), _) => return bad("binary frames need the subprotocol pincer.v1"),
            (Message::Pong(_), _) => {
                self.mail_in_flight = 0;
                return Ok(Received::Nothing);
            }
            _ => return Ok(Received::Nothing),
        };
        let message = self.decode(bytes).map_err(CloseReason::Refused)?;
        match (&message, self.has_joined) {
            (ClientMessage::Join(_), true) => return bad("this connection has already joined"),
            (ClientMessage::Join(join), false) => {
                (self.has_joined, self.deadline) = (true, now + PING_INTERVAL);
                self.wants_incoming = join.incoming;
            }
            (_, false) => return bad("the first message must be a join"),
            (_, true) => {}
        }
        match message {
            ClientMessage::Join(_) | ClientMessage::Message { .. } => {
                check_integers(bytes).map_err(CloseReason::Refused)?;
            }
            ClientMessage::Request { id, .. } => {
                if let Err(refusal) = check_integers(bytes) {
                    return Ok(Received::Declined(Reply::new(id, Err(refusal.message))));
                }
            }
            _ => {}
        }
        Ok(Received::Message(message))
    }

    /// The kernel took bytes that it had no room for before, so the client is reading.
    pub(crate) fn on_progress(&mut self) {
        self.unanswered_pings = 0;
    }

    pub(crate) fn on_mail(&mut self, bytes: usize) {
        self.mail_in_flight = self.mail_in_flight.saturating_add(bytes);
    }

    /// The kernel has taken a ping and all before it. Buffers on the way can hold a whole map, so
    /// no answer is owed until a slow link would have carried the mail.
    pub(crate) fn on_ping_sent(&mut self) {
        let rest = self.mail_in_flight.checked_sub(BYTES_PER_PING);
        if rest.is_some() {
            self.unanswered_pings = 0;
        }
        self.mail_in_flight = rest.unwrap_or(0);
    }

    /// Says whether to send a ping now, unless the client has been silent for too long.
    pub(crate) fn is_ping_due(&mut self, now: Instant) -> Result<bool, CloseReason> {
        if now < self.deadline {
            return Ok(false);
        }
        if !self.has_joined {
            let message = format!("no join within {} seconds", JOIN_TIMEOUT.as_secs());
            return Err(CloseReason::refused(ErrorCode::Timeout, message));
        }
        if self.unanswered_pings == MAX_UNANSWERED_PINGS {
            return Err(CloseReason::refused(ErrorCode::Timeout, "no answer to pings"));
        }
        self.unanswered_pings += 1;
        self.deadline = now + PING_INTERVAL;
        Ok(true)
    }

    fn decode(&self, frame: &[u8]) -> Result<ClientMessage, Refusal> {
        let decode = match self.encoding {
            Encoding::Json => ClientMessage::from_json,
            Encoding::Binary => ClientMessage::from_binary,
        };
        decode(frame, &self.schema.abilities).or_else(|refusal| {
            match decode(frame, &self.former_abilities) {
                Ok(ClientMessage::Input(mut input)) => {
                    input.ability = None;
                    Ok(ClientMessage::Input(input))
                }
                _ => Err(refusal),
            }
        })
    }

    fn charge(&mut self, cost: Duration, now: Instant) -> Result<(), CloseReason> {
        let spent = self.limiter.spend(cost, self.message_cost * BURST, now);
        spent.map_err(|_| CloseReason::because(ErrorCode::RateLimited))
    }
}

#[cfg(test)]
mod tests;
