//! What a Pincer server keeps: characters, shared values, leaderboards, bans and its signing key,
//! in SQLite or Postgres. This crate is internal, and its interface may change in any release.
//!
//! Calls need a tokio runtime with I/O and time. Each ends within [`TIMEOUT`], but for backups
//! and large batches.

mod backup;
mod bans;
mod boards;
mod calls;
mod characters;
mod database;
mod error;
mod file;
mod location;
mod ownership;
mod players;
mod postgres;
mod privileges;
mod schema;
mod text;
mod values;
mod writer;

use std::time::{Duration, SystemTime};

use aws_lc_rs::rand::{SecureRandom, SystemRandom};

pub use backup::{backup, restore};
pub use bans::Ban;
pub use boards::Score;
pub use calls::{Call, Replied, Reply, Request};
pub use characters::{Claim, Entry, Epoch, Save};
pub use error::Error;
pub use file::create_private;
pub use location::Location;
pub use players::{Export, ExportedCharacter, ExportedScore};
pub use writer::{Batch, Saved};

use database::Database;
use file::Opened;
use location::Backend;
use writer::Writer;

/// How long a call may take. One that times out may still have taken effect.
pub const TIMEOUT: Duration = Duration::from_secs(5);
/// Bytes in a player's id, a value's key or a leaderboard's name.
pub const MAX_KEY: usize = 512;
/// Bytes of JSON in a character's data, or in a shared value.
pub const MAX_DATA: usize = 1 << 20;
/// Rows in one answer from a leaderboard or the list of bans.
pub const MAX_ROWS: u32 = 1000;

/// An open database. Clones share its connections.
#[derive(Clone)]
pub struct Store {
    database: Database,
    writer: Writer,
    signing_key: [u8; 32],
    run: String,
    file: Option<Opened>,
}

impl Store {
    /// Opens the database, and creates or migrates it if need be. Any number of processes may do
    /// so at once. A database from a newer release is refused before anything is written.
    pub async fn open(location: &Location) -> Result<Self, Error> {
        let (database, signing_key) = schema::open(location).await?;
        let file = match &location.0 {
            Backend::Sqlite(path) => Some(Opened::at(path)?),
            Backend::Postgres(_) => None,
        };
        let run = text::hex(&random::<8>()?);
        let writer = Writer::start(database.clone(), run.clone());
        Ok(Self { database, writer, signing_key, run, file })
    }

    /// As [`open`](Self::open), but a mistyped location is an error and not a new database.
    pub async fn open_existing(location: &Location) -> Result<Self, Error> {
        schema::require(location).await?;
        Self::open(location).await
    }

    /// The secret behind guest tokens, made when the database was.
    pub fn signing_key(&self) -> &[u8; 32] {
        &self.signing_key
    }

    /// Names this opening of the database, to which the numbers of its [`Call`]s belong.
    pub fn run(&self) -> &str {
        &self.run
    }

    /// Waits for calls under way and disconnects, which leaves SQLite's data in a single file.
    pub async fn close(&self) {
        self.database.close().await;
    }
}

/// Milliseconds since 1970, as the database keeps times.
fn now() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_millis() as i64)
}

/// A stored time as it is given out.
fn in_seconds(milliseconds: i64) -> i64 {
    milliseconds / 1000
}

fn random<const N: usize>() -> Result<[u8; N], Error> {
    let mut bytes = [0; N];
    let filled = SystemRandom::new().fill(&mut bytes);
    filled.map_err(|_| Error::Unavailable("the system has no random numbers".into()))?;
    Ok(bytes)
}
