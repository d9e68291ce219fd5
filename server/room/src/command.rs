//! All that enters a room. A recording is these and the game's files.

use pincer_protocol::message::{ChatReach, Look, NoticeCode, PartyRequest};
use pincer_protocol::{EntityId, Input};
use pincer_records::{Character, Letter, Score};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Envelope, HttpAnswer, JsonText, PartyNews};

/// What a room is opened with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    /// The code that players join it by.
    pub code: String,
    /// The name of its mode. One that the game lacks gives the default.
    pub mode: String,
    /// Decides all its luck.
    pub seed: u64,
    /// For the script's `start` hook.
    pub data: Value,
    /// Milliseconds since 1970.
    #[serde(default)]
    pub date: u64,
    /// Whether it takes only those who have its code.
    #[serde(default)]
    pub is_private: bool,
}

/// The host's name for a player or a spectator in a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SeatId(pub u64);

/// A change from outside. One for a seat that is empty is ignored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the fields explain themselves")]
pub enum Command {
    /// Adds a hero, unless the script refuses. Counting seats and heeding locks is the host's job.
    Join { seat: SeatId, entrant: Box<Entrant> },
    /// Adds a spectator, unless the script refuses. With no `spectator` it is the operator, of whom
    /// the script is not told. Heeding the mode is the host's job.
    Spectate { seat: SeatId, spectator: Option<Box<Spectator>> },
    /// Moves a spectator's view.
    Look { seat: SeatId, look: Look },
    /// The connection is lost. The hero stands until the host resumes it or makes it leave.
    Away { seat: SeatId },
    /// The seat has a new connection, which is welcomed.
    Resume { seat: SeatId },
    /// Empties a seat.
    Leave { seat: SeatId },
    /// Queues one tick of a hero's controls.
    Input { seat: SeatId, input: Input },
    /// Starts or stops inspections, if the blueprint allows them.
    Inspect { seat: SeatId, on: bool },
    /// A message for the script.
    Message { seat: SeatId, name: String, data: JsonText },
    /// A message for the script that is always answered.
    Request { seat: SeatId, id: u32, name: String, data: JsonText },
    /// A line of chat.
    Chat { seat: SeatId, text: String, to: ChatReach },
    /// A hero turns to an entity within reach.
    Interact { seat: SeatId, target: EntityId },
    /// A client asks for a change to its party, and is always answered.
    Party { seat: SeatId, request: PartyRequest },
    /// From the coordinator of parties.
    PartyNews { seat: SeatId, news: PartyNews },
    /// Goes before `Room::characters`, so that a replay finds a saved
    /// table spoilt when the room did.
    CheckSaves,
    /// Pauses play for the host, or lets it go on, whatever the script has asked for.
    Wait { on: bool },
    /// Tells everyone.
    Notice { code: NoticeCode, text: String },
    /// The answer to an `Output::Store`.
    Answer { ticket: u32, answer: Result<StoreAnswer, String> },
    /// Corrects the date, in milliseconds since 1970. Each step advances it by a tick.
    Date(u64),
    /// The answer to an `Output::Http`.
    HttpAnswer { ticket: u32, answer: HttpAnswer },
    /// What some room or the admin API has published.
    Topic(Envelope),
    /// What some room or the admin API tells one player.
    Tell { seat: SeatId, envelope: Envelope },
    /// There is new mail in the store for this seat's player.
    CheckMail { seat: SeatId },
}

/// A player who asks for a hero.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    /// The player's id.
    pub player: String,
    /// Which of the player's characters this is.
    #[serde(default)]
    pub slot: u8,
    /// Whether that id is one that the server made up.
    pub is_guest: bool,
    /// What the player's sign-in says of them.
    pub claims: Value,
    /// The name that others see.
    pub name: String,
    /// The class asked for, which outranks the saved one.
    pub class: Option<String>,
    /// For the script's `join` hook.
    pub data: Value,
    /// The character, unless it is new.
    pub saved: Option<Character>,
}

/// A player who asks to watch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spectator {
    /// The player's id.
    pub player: String,
    /// Whether that id is one that the server made up.
    pub is_guest: bool,
    /// What the player's sign-in says of them.
    pub claims: Value,
    /// The name in the player's join.
    pub name: String,
    /// For the script's `spectate` hook.
    pub data: Value,
}

/// The answer to a `StoreRequest`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoreAnswer {
    /// A value, or null.
    Value(Value),
    /// Scores, the best first.
    Scores(Vec<Score>),
    /// Letters that wait, the oldest first.
    Mail(Vec<Letter>),
}
