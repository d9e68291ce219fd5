//! What went wrong for a bot, and what might mend it.

use pincer_bot::Error;
use pincer_protocol::message::ErrorCode;

pub(crate) struct Setback {
    pub(crate) cause: String,
    pub(crate) remedy: Remedy,
    /// The server's, if it refused.
    pub(crate) code: Option<ErrorCode>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Remedy {
    /// The same may work later, and the hero may still be there.
    Wait,
    /// The hero has gone, but its player may join again.
    JoinAfresh,
    /// That room will not have it.
    OtherRoom,
    None,
}

impl Setback {
    pub(crate) fn new(cause: String, remedy: Remedy) -> Self {
        Self { cause, remedy, code: None }
    }
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        let (remedy, code) = match &error {
            Error::Refused(refusal) => (remedy_for(refusal.code), Some(refusal.code)),
            Error::Connect { .. } | Error::Handshake(_) | Error::Lost(_) => (Remedy::Wait, None),
            Error::Api { status: 429 | 500.., .. } => (Remedy::Wait, None),
            _ => (Remedy::None, None),
        };
        Self { cause: error.to_string(), remedy, code }
    }
}

fn remedy_for(code: ErrorCode) -> Remedy {
    use ErrorCode::*;
    match code {
        Timeout | TooSlow | TooMany | SaveUnavailable | ServerFull => Remedy::Wait,
        BadResume | ShuttingDown | Internal => Remedy::JoinAfresh,
        RoomNotFound | RoomClosed | RoomFull | RoomLocked => Remedy::OtherRoom,
        _ => Remedy::None,
    }
}
