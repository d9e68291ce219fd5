//! Why a connection ends.

use pincer_protocol::message::{ErrorCode, Refusal};

#[derive(Debug, PartialEq, Eq)]
pub enum CloseReason {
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

impl CloseReason {
    pub fn refused(code: ErrorCode, message: impl Into<String>) -> Self {
        Self::Refused(Refusal::new(code, message))
    }

    pub fn because(code: ErrorCode) -> Self {
        Self::Refused(refusal(code))
    }
}

/// A refusal whose code says it all.
pub fn refusal(code: ErrorCode) -> Refusal {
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

/// After this code, unlike the others, clients join again.
pub(crate) fn unsaveable() -> Refusal {
    Refusal::new(ErrorCode::ShuttingDown, "this room can no longer be saved")
}

impl From<std::io::Error> for CloseReason {
    fn from(_: std::io::Error) -> Self {
        Self::Lost
    }
}
