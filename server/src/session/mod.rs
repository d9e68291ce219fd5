//! The rules of one client's conversation. No I/O and no clock.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_protocol::limits::{MAX_CLIENT_MESSAGE, MAX_JOIN_MESSAGE, MAX_KINDS};
use pincer_protocol::message::{ClientMessage, ErrorCode, Refusal, Reply, check_integers};
use pincer_room::{Blueprint, RateLimiter};
use tungstenite::Message;

use crate::socket::{Fault, Form};

/// The close code of a deliberate leave.
pub(crate) const NORMAL_CLOSE: u16 = 1000;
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

/// Why a session is over.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// The server ends it, and says why.
    Refused(Refusal),
    /// The client is to join again at this URL.
    Redirected(String),
    /// The client sent a close frame that says it is done, and is owed one.
    Left,
    /// The client sent any other close frame, and is owed one.
    Closed,
    /// There is nobody left to tell.
    Lost,
}

impl Ending {
    pub(crate) fn refused(code: ErrorCode, message: impl Into<String>) -> Self {
        Self::Refused(Refusal::new(code, message))
    }

    pub(crate) fn because(code: ErrorCode) -> Self {
        Self::Refused(refusal(code))
    }
}

/// A refusal whose code says it all.
pub(crate) fn refusal(code: ErrorCode) -> Refusal {
    let message = match code {
        ErrorCode::RoomNotFound => "no room has that code",
        ErrorCode::RoomFull => "that room has no free seat",
        ErrorCode::RoomLocked => "that room is locked",
        ErrorCode::RoomClosed => "the room has closed",
        ErrorCode::ServerFull => "the server is full",
        ErrorCode::ShuttingDown => "the server is stopping",
        ErrorCode::RateLimited => "far more messages than a game needs",
        ErrorCode::BadResume => "that resume is not for a hero that is being held",
        ErrorCode::Replaced => "this player has joined on another connection",
        ErrorCode::SaveUnavailable => "saved characters cannot be read now; try again later",
        ErrorCode::TooSlow => "too many messages were waiting for this client",
        ErrorCode::Internal => "the room failed",
        other => other.name(),
    };
    Refusal::new(code, message)
}

impl From<Fault> for Ending {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Closed { code: Some(NORMAL_CLOSE) } => Self::Left,
            Fault::Closed { .. } => Self::Closed,
            Fault::Lost => Self::Lost,
            Fault::Malformed(cause) => Self::refused(ErrorCode::BadMessage, cause),
            Fault::TooLarge => Self::refused(
                ErrorCode::TooLarge,
                format!(
                    "a message may have at most {MAX_CLIENT_MESSAGE} bytes, and a join {MAX_JOIN_MESSAGE}"
                ),
            ),
        }
    }
}

impl From<std::io::Error> for Ending {
    fn from(_: std::io::Error) -> Self {
        Self::Lost
    }
}

/// What comes of a frame.
#[derive(Debug, PartialEq)]
pub(crate) enum Heard {
    Message(ClientMessage),
    /// A request that no script is to see, and its answer.
    Declined(Reply),
    Nothing,
}

/// What reading a client's messages needs to know of its room's game.
#[derive(Clone)]
pub(crate) struct Dialect {
    tick_rate: u32,
    abilities: Arc<[String]>,
}

impl Dialect {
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

/// Decides what a client may say, how often, and for how long it may say nothing.
pub(crate) struct Session {
    dialect: Dialect,
    /// The abilities of its earlier welcomes, which inputs already on their way may name.
    former_abilities: Vec<String>,
    form: Form,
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
    pub(crate) fn new(form: Form, now: Instant) -> Self {
        let dialect = Dialect::new(0, &[]);
        Self {
            message_cost: dialect.message_cost(),
            dialect,
            former_abilities: Vec::new(),
            form,
            has_joined: false,
            deadline: now + JOIN_TIMEOUT,
            unanswered_pings: 0,
            mail_in_flight: 0,
            wants_incoming: false,
            limiter: RateLimiter::new(now),
        }
    }

    /// The client has been welcomed to a game with this dialect.
    pub(crate) fn adopt(&mut self, dialect: &Dialect) {
        let before = std::mem::replace(&mut self.dialect, dialect.clone()).abilities;
        if before != dialect.abilities {
            self.former_abilities.truncate(MAX_KINDS);
            self.former_abilities.splice(..0, before.iter().cloned());
        }
        self.message_cost = dialect.message_cost();
    }

    pub(crate) fn tick_rate(&self) -> u32 {
        self.dialect.tick_rate
    }

    pub(crate) fn form(&self) -> Form {
        self.form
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
    pub(crate) fn on_bytes(&mut self, bytes: usize, now: Instant) -> Result<(), Ending> {
        self.charge(self.message_cost / BYTES_PER_MESSAGE * bytes as u32, now)
    }

    /// Reads a frame. The first message that it returns is a join, and no other is.
    pub(crate) fn on_message(&mut self, frame: &Message, now: Instant) -> Result<Heard, Ending> {
        self.charge(self.message_cost, now)?;
        self.unanswered_pings = 0;
        let bad = |message| Err(Ending::refused(ErrorCode::BadMessage, message));
        let bytes: &[u8] = match (frame, self.form) {
            (Message::Text(text), Form::Json) => text.as_ref(),
            (Message::Binary(bytes), Form::Binary) => bytes,
            (Message::Text(_), _) => return bad("the subprotocol pincer.v1 has no text frames"),
            (Message::Binary(_), _) => return bad("binary frames need the subprotocol pincer.v1"),
            (Message::Pong(_), _) => {
                self.mail_in_flight = 0;
                return Ok(Heard::Nothing);
            }
            _ => return Ok(Heard::Nothing),
        };
        let message = self.decode(bytes).map_err(Ending::Refused)?;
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
                check_integers(bytes).map_err(Ending::Refused)?;
            }
            ClientMessage::Request { id, .. } => {
                if let Err(refusal) = check_integers(bytes) {
                    return Ok(Heard::Declined(Reply::new(id, Err(refusal.message))));
                }
            }
            _ => {}
        }
        Ok(Heard::Message(message))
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
    pub(crate) fn is_ping_due(&mut self, now: Instant) -> Result<bool, Ending> {
        if now < self.deadline {
            return Ok(false);
        }
        if !self.has_joined {
            let message = format!("no join within {} seconds", JOIN_TIMEOUT.as_secs());
            return Err(Ending::refused(ErrorCode::Timeout, message));
        }
        if self.unanswered_pings == MAX_UNANSWERED_PINGS {
            return Err(Ending::refused(ErrorCode::Timeout, "no answer to pings"));
        }
        self.unanswered_pings += 1;
        self.deadline = now + PING_INTERVAL;
        Ok(true)
    }

    fn decode(&self, frame: &[u8]) -> Result<ClientMessage, Refusal> {
        let decode = match self.form {
            Form::Json => ClientMessage::from_json,
            Form::Binary => ClientMessage::from_binary,
        };
        decode(frame, &self.dialect.abilities).or_else(|refusal| {
            match decode(frame, &self.former_abilities) {
                Ok(ClientMessage::Input(mut input)) => {
                    input.ability = None;
                    Ok(ClientMessage::Input(input))
                }
                _ => Err(refusal),
            }
        })
    }

    fn charge(&mut self, cost: Duration, now: Instant) -> Result<(), Ending> {
        let spent = self.limiter.spend(cost, self.message_cost * BURST, now);
        spent.map_err(|_| Ending::because(ErrorCode::RateLimited))
    }
}

#[cfg(test)]
mod tests;
