//! From the server to a client.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{ChatReach, Map, Party, Refusal, Welcome};
use crate::{DecodeError, EntityId, State, Vec2};

/// A message that is JSON in both forms of the protocol.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ServerMessage {
    /// The join succeeded, or the client must start afresh.
    Welcome(Box<Welcome>),
    /// The hero or the view is now on another map. The next snapshot is whole.
    Map {
        /// That map.
        map: Box<Map>,
    },
    /// From the game's script.
    Message {
        /// What it is about.
        name: String,
        /// Anything.
        #[serde(default)]
        data: Value,
    },
    /// The answer to a request.
    Reply(Reply),
    /// A line that a hero said.
    Chat(Chat),
    /// Something that the player should know, which does not end the connection.
    Notice(Notice),
    /// The room is on another node, and this connection is about to close.
    Redirect {
        /// Where to send the same join.
        url: String,
    },
    /// The player's party, whenever it changes and on each new connection.
    Party(Box<Party>),
    /// A seat is held for the player on another node. The client should leave, and join that room.
    Travel {
        /// The room's code.
        room: String,
    },
    /// The next message is long, so the silence until it ends is no lost connection.
    Incoming {
        /// Its length.
        bytes: u32,
    },
    /// What the monsters in view have in mind.
    Inspection(Inspection),
    /// The connection is about to close.
    Error(Refusal),
    /// Any other type, which a client ignores. JSON snapshots read as this.
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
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

/// The answer to a request: its `data`, or else an `error`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Reply {
    /// The request's.
    pub id: u32,
    /// What the script answered, unless that was nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Value>,
    /// Why the request failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Reply {
    /// From a request's id and its outcome.
    pub fn new(id: u32, outcome: Result<Value, String>) -> Self {
        match outcome {
            Ok(data) => Self { id, data: Some(data), error: None },
            Err(error) => Self { id, data: None, error: Some(error) },
        }
    }

    /// What the script answered, or why the request failed.
    pub fn into_result(self) -> Result<Value, String> {
        self.error.map_or(Ok(self.data.unwrap_or_default()), Err)
    }
}

/// A line that a hero said.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Chat {
    /// The hero, who may be out of view.
    pub from: EntityId,
    /// Its player's name.
    pub name: String,
    /// The line. Show it as text, never as markup.
    pub text: String,
    /// Who hears it.
    pub to: ChatReach,
}

impl Chat {
    /// From who said what to whom.
    pub fn new(
        from: EntityId,
        name: impl Into<String>,
        text: impl Into<String>,
        to: ChatReach,
    ) -> Self {
        Self { from, name: name.into(), text: text.into(), to }
    }
}

/// Something that the player should know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Notice {
    /// What it is about, for programs.
    pub code: NoticeCode,
    /// The same, for people.
    pub text: String,
}

impl Notice {
    /// From a code and its text.
    pub fn new(code: NoticeCode, text: impl Into<String>) -> Self {
        Self { code, text: text.into() }
    }
}

/// What a notice is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NoticeCode {
    /// The operator has something to say.
    Announcement,
    /// An edit to the game has an error, and the old version runs on.
    ReloadFailed,
    /// The game was loaded again.
    Reloaded,
    /// A script failed.
    ScriptError,
    /// A line of chat was dropped, since it was too long or came too soon.
    ChatLimited,
    /// The party could not be sent to another room.
    MoveFailed,
    /// The room has been restored, and is paused until its other players are back.
    Waiting,
    /// News of the player's party, such as why it has left the queue.
    Party,
    /// A code from a later release.
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
    Unknown,
}

/// What the monsters in view have in mind at one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct MonsterPlan {
    /// The monster.
    pub id: EntityId,
    /// What it is doing.
    #[cfg_attr(test, ts(type = "string"))]
    pub state: State,
    /// Whom it hunts or flees.
    pub target: Option<EntityId>,
    /// The points that it means to walk through.
    pub route: Vec<[f64; 2]>,
    /// Its place on a ring.
    pub place: Option<[f64; 2]>,
    /// What it is about, where its state does not say: `patrol`, `wait`, `search` or `cut_off`, or
    /// its brain's `go`, `keep`, `orbit` or `hold`. More may be added.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub activity: Option<String>,
    /// Where it lost its target, or heard a noise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub search: Option<[f64; 2]>,
    /// Where its pack has sent it to head off its target.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub cut_off: Option<[f64; 2]>,
    /// Its senses, unless it sees all round.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub cone: Option<Cone>,
}

/// A monster's field of view, in degrees and tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Cone {
    /// The direction of its middle.
    pub facing: f64,
    /// Its whole width.
    pub angle: f64,
    /// How far it reaches along a clear line.
    pub sight: f64,
    /// How far the monster senses in every direction.
    pub hearing: f64,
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
        Self { id, state, target, route, place: place.map(Vec2::to_tiles), ..Self::default() }
    }
}
