//! Mail to players, which waits in the database until a room has acted on it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Bytes of JSON in one letter's data.
pub const MAX_MAIL_BYTES: usize = 16 << 10;
/// Letters that wait for one player, from each kind of [`Sender`].
pub const MAX_WAITING_MAIL: usize = 1000;
/// Letters in one answer to a read.
pub const MAIL_PAGE: usize = 64;

/// One piece of mail, as its sender wrote it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mail {
    /// Who it is for.
    pub player: String,
    /// What a listener asks for.
    pub name: String,
    /// Its data.
    pub json: Arc<str>,
    /// Of a player's mail with one key, only the first is kept.
    pub key: Option<String>,
}

/// Mail that is waiting.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Letter {
    /// No other letter has it.
    pub id: String,
    /// What was sent.
    pub mail: Mail,
    /// By whom.
    pub sender: Sender,
    /// Seconds since 1970.
    pub sent_at: i64,
}

/// Where mail comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sender {
    /// The admin API.
    Admin,
    /// Some room's script.
    Script,
    /// The server itself, when a guest signs in.
    Server,
}

impl Sender {
    /// As scripts and the database have it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Admin => "admin",
            Self::Script => "script",
            Self::Server => "server",
        }
    }

    /// The sender with this [name](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        [Self::Admin, Self::Script, Self::Server].into_iter().find(|it| it.name() == name)
    }
}

/// The part of a player's waiting mail that a room wants.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mailbox {
    /// Whose it is.
    pub player: String,
    /// The ids of letters to leave out.
    pub skip: Vec<String>,
}
