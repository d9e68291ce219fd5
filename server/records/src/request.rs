//! What scripts ask of the shared values, leaderboards and mail, and what they are told.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Letter, Mail, Mailbox};

/// What a script asks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the fields are described with their variants")]
pub enum Request {
    /// The value of a key, or null.
    Get { key: String },
    /// Replaces the value of a key. Null deletes it.
    Set { key: String, json: Arc<str> },
    /// Adds to a whole number, and gives the sum. A missing value counts as 0.
    Add { key: String, amount: i64 },
    /// Enters a score on a board, which keeps each player's highest.
    Submit { board: String, score: Score },
    /// The best of a board. Of equal scores, the earlier ranks higher.
    Top { board: String, count: u32 },
    /// Puts mail in a player's mailbox, unless that has had its key. It fails if that is full.
    SendMail(Mail),
    /// A page of the letters that wait, the oldest first.
    ReadMail(Vec<Mailbox>),
    /// Marks a letter as taken. If someone else has taken it, the whole batch is stale.
    TakeMail { player: String, id: String },
}

/// A request in a batch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// Rises from call to call. A write counts once, however often it is sent with this number.
    pub number: u64,
    /// What is asked.
    pub request: Arc<Request>,
}

/// The answer to a [`Request`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// A value as JSON, or null.
    Json(Arc<str>),
    /// The result of an add.
    Sum(i64),
    /// The best first.
    Scores(Vec<Score>),
    /// Letters that wait.
    Mail(Vec<Letter>),
}

/// A row of a leaderboard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    /// The player's id.
    pub player: String,
    /// The hero's name when it scored.
    pub name: String,
    /// That player's best.
    pub score: i64,
}

/// A reply, or why that call alone has failed.
pub type Replied = Result<Reply, String>;

/// What a request is about.
#[derive(PartialEq, Eq, Hash)]
pub enum Subject<'a> {
    /// A key.
    Value(&'a str),
    /// A leaderboard.
    Board(&'a str),
    /// Anybody's mail.
    Mail,
}

impl Request {
    /// Whether it may change anything.
    pub fn is_write(&self) -> bool {
        !matches!(self, Self::Get { .. } | Self::Top { .. } | Self::ReadMail(_))
    }

    /// The player and the id of the letter that it takes, if it takes one.
    pub fn taken_mail(&self) -> Option<(&str, &str)> {
        let Self::TakeMail { player, id } = self else { return None };
        Some((player, id))
    }

    /// Whether it takes a letter of one of these players. If they are stale, it cannot be written.
    pub fn takes_mail_of(&self, players: &[String]) -> bool {
        self.taken_mail().is_some_and(|(player, _)| players.iter().any(|it| it == player))
    }

    /// About how much memory it takes, and how much work.
    pub fn bytes(&self) -> usize {
        let name = match self.subject() {
            Subject::Value(name) | Subject::Board(name) => name,
            Subject::Mail => "",
        };
        let content = match self {
            Self::Set { json, .. } => json.len(),
            Self::Submit { score, .. } => score.player.len() + score.name.len(),
            Self::SendMail(mail) => {
                mail.player.len() + mail.json.len() + mail.key.as_ref().map_or(0, String::len)
            }
            Self::ReadMail(mailboxes) => mailboxes.iter().map(|it| 64 * (1 + it.skip.len())).sum(),
            _ => 0,
        };
        256 + name.len() + content
    }

    /// What it is about.
    pub fn subject(&self) -> Subject<'_> {
        match self {
            Self::Get { key } | Self::Set { key, .. } | Self::Add { key, .. } => {
                Subject::Value(key)
            }
            Self::Submit { board, .. } | Self::Top { board, .. } => Subject::Board(board),
            Self::SendMail(_) | Self::ReadMail(_) | Self::TakeMail { .. } => Subject::Mail,
        }
    }
}
