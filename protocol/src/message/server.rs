//! From the server to a client.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Welcome;
use crate::{DecodeError, EntityId, State, Vec2};

/// A message that is JSON in both forms of the protocol.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ServerMessage {
    /// The join succeeded.
    Welcome(Box<Welcome>),
    /// What the monsters in view have in mind.
    Inspection(Inspection),
    /// The connection is about to close.
    Error(Refusal),
    /// Any other type, which a client ignores. JSON snapshots read as this.
    #[serde(other)]
    Unknown,
}

impl ServerMessage {
    /// The contents of a frame.
    pub fn to_json(&self) -> String {
        super::to_json(self)
    }

    /// Reads the contents of a frame.
    pub fn from_json(frame: &[u8]) -> Result<Self, DecodeError> {
        serde_json::from_slice(frame).map_err(|error| DecodeError::Json(error.to_string()))
    }
}

/// Why the server ends a connection.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message} ({code})")]
#[non_exhaustive]
pub struct Refusal {
    /// The cause, for programs.
    pub code: ErrorCode,
    /// The cause, for people.
    pub message: String,
}

impl Refusal {
    /// From a code and its explanation.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

/// The cause of a [`Refusal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// A frame was malformed, of the wrong form, of an unknown type, or out of turn.
    BadMessage,
    /// A message was over [`MAX_CLIENT_MESSAGE`](crate::limits::MAX_CLIENT_MESSAGE).
    TooLarge,
    /// The client sent far more messages than a game needs.
    RateLimited,
    /// The name was empty, too long, or had a control character.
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
    /// The server did not issue that `resume`.
    BadResume,
    /// The server is stopping.
    ShuttingDown,
    /// The room failed.
    Internal,
    /// A code from a later release.
    #[serde(other)]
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

/// What the monsters in view have in mind at one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Inspection {
    /// The tick of the snapshot that it follows.
    pub tick: u32,
    /// One for each monster.
    pub monsters: Vec<MonsterPlan>,
}

impl Inspection {
    /// From a tick and its monsters.
    pub fn new(tick: u32, monsters: Vec<MonsterPlan>) -> Self {
        Self { tick, monsters }
    }
}

/// What one monster has in mind. Points are in tiles.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MonsterPlan {
    /// The monster.
    pub id: EntityId,
    /// What it is doing.
    pub state: State,
    /// Whom it hunts or flees.
    pub target: Option<EntityId>,
    /// The points that it means to walk through.
    pub route: Vec<[f64; 2]>,
    /// Its place on a ring.
    pub place: Option<[f64; 2]>,
}

impl MonsterPlan {
    /// From points in units.
    pub fn new(
        id: EntityId,
        state: State,
        target: Option<EntityId>,
        route: &[Vec2],
        place: Option<Vec2>,
    ) -> Self {
        let route = route.iter().map(|point| point.to_tiles()).collect();
        Self { id, state, target, route, place: place.map(Vec2::to_tiles) }
    }
}
