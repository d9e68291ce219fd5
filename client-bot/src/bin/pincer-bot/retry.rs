//! Why a join or a connection failed, and how to retry it.

use pincer_bot::Error;
use pincer_protocol::message::ErrorCode;

pub(crate) struct Failure {
    pub(crate) cause: String,
    pub(crate) retry: Retry,
    /// The server's, if it refused.
    pub(crate) code: Option<ErrorCode>,
    /// Where it said that the room has gone.
    pub(crate) url: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Retry {
    /// The same may work later, and the hero may still be there.
    Later,
    /// The hero has gone, but its player may join again.
    Rejoin,
    /// That room will not have it.
    OtherRoom,
    Never,
}

impl Failure {
    pub(crate) fn new(cause: String, retry: Retry) -> Self {
        Self { cause, retry, code: None, url: None }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let (retry, code) = match &error {
            Error::Refused(refusal) => (retry_for(refusal.code), Some(refusal.code)),
            Error::Connect { .. } | Error::Handshake(_) | Error::Lost(_) => (Retry::Later, None),
            Error::Api { status: 429 | 500.., .. } => (Retry::Later, None),
            _ => (Retry::Never, None),
        };
        let url = if let Error::Refused(refusal) = &error { refusal.url.clone() } else { None };
        Self { cause: error.to_string(), retry, code, url }
    }
}

fn retry_for(code: ErrorCode) -> Retry {
    use ErrorCode::*;
    match code {
        Timeout | TooSlow | TooMany | SaveUnavailable | ServerFull | ShuttingDown => Retry::Later,
        BadResume | Internal => Retry::Rejoin,
        RoomNotFound | RoomClosed | RoomFull | RoomLocked => Retry::OtherRoom,
        _ => Retry::Never,
    }
}
