//! What a room asks about its players' parties, and is told. The parties themselves are kept
//! outside any room.

use pincer_protocol::message::PartyAction;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Where a script sends heroes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the fields are described with their variants")]
pub enum Destination {
    /// A new room of `mode`, opened with `data`. If `is_public`, one that is open will do.
    Mode { mode: String, is_public: bool, data: Value },
    /// The room with this `code`, which must be of `mode` if that is given.
    Room { code: String, mode: Option<String> },
}

/// What a room asks on behalf of one player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the fields are described with their variants")]
pub enum PartyCall {
    /// Is answered by a [`PartyNews::Outcome`], if it fails or a client's `request` waits.
    Act { action: PartyAction, target: Option<Target>, request: Option<Asker> },
    /// Answers a [`PartyNews::ReadyCheck`] with the player's rating, if any, or with why not.
    Ready { ticket: u64, answer: Result<Option<f64>, String> },
}

/// Whom or what an action is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// A player's id. Only a script can give one.
    Player(String),
    /// A handle, a name or a mode.
    Name(String),
}

/// A client's request that waits in a room, which its player may have left by the answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Asker {
    /// The room's code.
    pub room: String,
    /// The room's number for the request.
    pub number: u64,
}

/// What a room is told about one player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the fields are described with their variants")]
pub enum PartyNews {
    /// Its party as it is now.
    View(Box<PartyView>),
    /// How a [`PartyCall::Act`] has ended.
    Outcome { action: PartyAction, request: Option<Asker>, error: Option<String> },
    /// Something that it should know.
    Notice(String),
    /// Its party is to queue for `mode`, once each member's room has agreed.
    ReadyCheck { ticket: u64, mode: String },
    /// A seat is held for it in the room with this code. A room hears this only if that one is on
    /// another node, so that the client must go there by itself.
    Travel(String),
}

/// One player's party. Whoever plays alone leads a party of one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PartyView {
    /// The player's own handle.
    pub handle: String,
    /// The leader is first.
    pub members: Vec<Person>,
    /// Those whom the party has invited.
    pub invited: Vec<Person>,
    /// The leaders who have invited the player, the latest last.
    pub invitations: Vec<Person>,
    /// The mode that the party is queuing for.
    pub queue: Option<String>,
}

/// A player, in a [`PartyView`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Person {
    /// Its id.
    pub player: String,
    /// The name that it joined with.
    pub name: String,
    /// What clients know it by.
    pub handle: String,
    /// For a member who is connected, the code of its room.
    pub room: Option<String>,
}
