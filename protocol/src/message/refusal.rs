//! Why the server ends a connection.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Why the server ends a connection.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[error("{message} ({code})")]
#[non_exhaustive]
pub struct Refusal {
    /// The cause, for programs.
    pub code: ErrorCode,
    /// The cause, for people.
    pub message: String,
    /// When a ban ends, in seconds since 1970, unless it never does.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional, as = "Option<f64>"))]
    pub ends_at: Option<i64>,
    /// With `shutting_down`, the node that has taken the room over. Resume there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

impl Refusal {
    /// From a code and its explanation.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), ends_at: None, url: None }
    }

    /// The same, with the time at which its ban ends.
    pub fn until(self, ends_at: Option<i64>) -> Self {
        Self { ends_at, ..self }
    }
}

/// The cause of a refusal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// A frame was malformed, of the wrong form, of an unknown type, or out of turn.
    BadMessage,
    /// A message had more bytes than the [`limits`](crate::limits) allow.
    TooLarge,
    /// The client sent far more messages than a game needs.
    RateLimited,
    /// The name was blank, too long, or had a character that could disturb the text around it.
    BadName,
    /// No join came in time, or no answer to pings.
    Timeout,
    /// No room has that code.
    RoomNotFound,
    /// That room has no seat.
    RoomFull,
    /// No room can be opened.
    ServerFull,
    /// The game has no such mode.
    UnknownMode,
    /// The server did not issue that `token`.
    BadToken,
    /// The server did not issue that `resume`, or no longer holds its hero.
    BadResume,
    /// Another connection took this hero or this player. Do not resume.
    Replaced,
    /// The game's script refused the join.
    Refused,
    /// The script or the operator removed the player.
    Kicked,
    /// The operator has banned the player.
    Banned,
    /// That room takes no more heroes.
    RoomLocked,
    /// The room has ended.
    RoomClosed,
    /// The game has no such class.
    UnknownClass,
    /// The server takes no guests.
    SignInRequired,
    /// The player's character cannot be read now.
    SaveUnavailable,
    /// The client left too many messages unread.
    TooSlow,
    /// The client's address is over a limit.
    TooMany,
    /// The server is stopping. The client may resume, or else join afresh with its token.
    ShuttingDown,
    /// The room failed.
    Internal,
    /// A code from a later release.
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
    Unknown,
}

impl ErrorCode {
    /// The code as it is written on the wire.
    pub fn name(self) -> &'static str {
        self.describe().0
    }

    /// The code of the websocket close frame that follows.
    pub fn close_code(self) -> u16 {
        self.describe().1
    }

    fn describe(self) -> (&'static str, u16) {
        const GOING_AWAY: u16 = 1001;
        const POLICY: u16 = 1008;
        const TOO_BIG: u16 = 1009;
        const SERVER_ERROR: u16 = 1011;
        const TRY_LATER: u16 = 1013;
        match self {
            Self::BadMessage => ("bad_message", POLICY),
            Self::TooLarge => ("too_large", TOO_BIG),
            Self::RateLimited => ("rate_limited", POLICY),
            Self::BadName => ("bad_name", POLICY),
            Self::Timeout => ("timeout", POLICY),
            Self::RoomNotFound => ("room_not_found", POLICY),
            Self::RoomFull => ("room_full", TRY_LATER),
            Self::ServerFull => ("server_full", TRY_LATER),
            Self::UnknownMode => ("unknown_mode", POLICY),
            Self::BadToken => ("bad_token", POLICY),
            Self::BadResume => ("bad_resume", POLICY),
            Self::Replaced => ("replaced", POLICY),
            Self::Refused => ("refused", POLICY),
            Self::Kicked => ("kicked", POLICY),
            Self::Banned => ("banned", POLICY),
            Self::RoomLocked => ("room_locked", TRY_LATER),
            Self::RoomClosed => ("room_closed", GOING_AWAY),
            Self::UnknownClass => ("unknown_class", POLICY),
            Self::SignInRequired => ("sign_in_required", POLICY),
            Self::SaveUnavailable => ("save_unavailable", TRY_LATER),
            Self::TooSlow => ("too_slow", TRY_LATER),
            Self::TooMany => ("too_many", TRY_LATER),
            Self::ShuttingDown => ("shutting_down", GOING_AWAY),
            Self::Internal => ("internal", SERVER_ERROR),
            Self::Unknown => ("unknown", SERVER_ERROR),
        }
    }
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
