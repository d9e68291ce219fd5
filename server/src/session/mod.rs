//! The rules of one client's conversation. No I/O and no clock.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_protocol::limits::MAX_CLIENT_MESSAGE;
use pincer_protocol::message::{ClientMessage, ErrorCode, Join, Refusal};
use pincer_room::Blueprint;
use tungstenite::Message;

use crate::socket::{Fault, Form};

const JOIN_TIMEOUT: Duration = Duration::from_secs(8);
const PING_INTERVAL: Duration = Duration::from_secs(10);
/// Counted rather than timed, so that a stall of the server's own drops nobody.
const MAX_UNANSWERED_PINGS: u8 = 2;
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
    /// The client sent a close frame, and is owed one.
    Closed,
    /// There is nobody left to tell.
    Lost,
}

impl Ending {
    pub(crate) fn refused(code: ErrorCode, message: impl Into<String>) -> Self {
        Self::Refused(Refusal::new(code, message))
    }

    /// A refusal whose code says it all.
    pub(crate) fn because(code: ErrorCode) -> Self {
        let message = match code {
            ErrorCode::RoomNotFound => "no room has that code",
            ErrorCode::RoomFull => "that room has no free seat",
            ErrorCode::ServerFull => "the server is full",
            ErrorCode::ShuttingDown => "the server is stopping",
            ErrorCode::RateLimited => "far more messages than a game needs",
            ErrorCode::UnknownMode => "this game has no such mode",
            ErrorCode::BadToken => "this server did not issue that token",
            ErrorCode::BadResume => "this server did not issue that resume",
            ErrorCode::Internal => "the room failed",
            other => other.name(),
        };
        Self::refused(code, message)
    }
}

impl From<Fault> for Ending {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Closed { .. } => Self::Closed,
            Fault::Lost => Self::Lost,
            Fault::Malformed(cause) => Self::refused(ErrorCode::BadMessage, cause),
            Fault::TooLarge => Self::refused(
                ErrorCode::TooLarge,
                format!("a message may have at most {MAX_CLIENT_MESSAGE} bytes"),
            ),
        }
    }
}

impl From<std::io::Error> for Ending {
    fn from(_: std::io::Error) -> Self {
        Self::Lost
    }
}

/// Decides what a client may say, how often, and for how long it may say nothing.
pub(crate) struct Session {
    game: Arc<Blueprint>,
    form: Form,
    has_joined: bool,
    /// When the join, or else the next ping, is due.
    deadline: Instant,
    unanswered_pings: u8,
    message_cost: Duration,
    /// The time by which the allowed rate would have carried all that the client has sent.
    paid_until: Instant,
}

impl Session {
    pub(crate) fn new(game: Arc<Blueprint>, form: Form, now: Instant) -> Self {
        Self {
            message_cost: Duration::from_secs(1) / (MESSAGES_PER_TICK * game.tick_rate().max(20)),
            game,
            form,
            has_joined: false,
            deadline: now + JOIN_TIMEOUT,
            unanswered_pings: 0,
            paid_until: now,
        }
    }

    pub(crate) fn form(&self) -> Form {
        self.form
    }

    /// When [`Self::is_ping_due`] next has something to say.
    pub(crate) fn deadline(&self) -> Instant {
        self.deadline
    }

    /// Counts bytes, whether or not they ever make a message.
    pub(crate) fn on_bytes(&mut self, bytes: usize, now: Instant) -> Result<(), Ending> {
        self.charge(self.message_cost / BYTES_PER_MESSAGE * bytes as u32, now)
    }

    /// Reads a message. The first that it returns is a join, and no other is.
    pub(crate) fn on_message(
        &mut self,
        message: &Message,
        now: Instant,
    ) -> Result<Option<ClientMessage>, Ending> {
        self.charge(self.message_cost, now)?;
        self.unanswered_pings = 0;
        let bad = |message| Err(Ending::refused(ErrorCode::BadMessage, message));
        let abilities = self.game.ability_names();
        let decoded = match (message, self.form) {
            (Message::Text(text), Form::Json) => ClientMessage::from_json(text.as_ref(), abilities),
            (Message::Binary(bytes), Form::Binary) => ClientMessage::from_binary(bytes, abilities),
            (Message::Text(_), _) => return bad("the subprotocol pincer.v1 has no text frames"),
            (Message::Binary(_), _) => return bad("binary frames need the subprotocol pincer.v1"),
            _ => return Ok(None),
        };
        let message = decoded.map_err(Ending::Refused)?;
        match (&message, self.has_joined) {
            (ClientMessage::Join(_), true) => return bad("this connection has already joined"),
            (ClientMessage::Join(join), false) => {
                check_join(join)?;
                (self.has_joined, self.deadline) = (true, now + PING_INTERVAL);
            }
            (_, false) => return bad("the first message must be a join"),
            (_, true) => {}
        }
        Ok(Some(message))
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

    fn charge(&mut self, cost: Duration, now: Instant) -> Result<(), Ending> {
        self.paid_until = self.paid_until.max(now) + cost;
        if self.paid_until > now + self.message_cost * BURST {
            return Err(Ending::because(ErrorCode::RateLimited));
        }
        Ok(())
    }
}

/// This server issues no tokens or resumes and its games have no modes, so any is wrong.
fn check_join(join: &Join) -> Result<(), Ending> {
    let code = match join {
        Join { resume: Some(_), .. } => ErrorCode::BadResume,
        Join { token: Some(_), .. } => ErrorCode::BadToken,
        Join { mode: Some(_), .. } => ErrorCode::UnknownMode,
        _ => return Ok(()),
    };
    Err(Ending::because(code))
}

#[cfg(test)]
mod tests;
