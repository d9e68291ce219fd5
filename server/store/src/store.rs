//! Opening a database, and saving to it. `characters`, `bans` and `players` add the other calls.

use std::path::{Path, PathBuf};

use pincer_records::{Batch, Saved};

use crate::database::Database;
use crate::file::OpenFile;
use crate::location::Backend;
use crate::random::random;
use crate::writer::Writer;
use crate::{Error, Location, schema};

/// An open database. Clones share its connections.
#[derive(Clone)]
pub struct Store {
    pub(crate) database: Database,
    writer: Writer,
    signing_key: [u8; 32],
    run: String,
    file: Option<OpenFile>,
}

impl Store {
    /// Opens the database, and creates or migrates it if need be. Any number of processes may do
    /// so at once. A database from a newer release is refused before anything is written.
    pub async fn open(location: &Location) -> Result<Self, Error> {
        let (database, signing_key) = schema::open(location).await?;
        let file = match &location.0 {
            Backend::Sqlite(path) => Some(OpenFile::at(path)?),
            Backend::Postgres(_) => None,
        };
        let run = hex::encode(random::<8>()?);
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

    /// Writes a batch: all of it or none. Calls that overlap share a transaction, so save many
    /// rooms at once rather than in turn.
    ///
    /// After an error it is safe to send the batch again, with or without more. A later save
    /// always wins over an earlier one, even one that timed out and lands late.
    pub async fn save(&self, batch: impl Into<Batch>) -> Result<Saved, Error> {
        self.writer.save(batch.into()).await
    }

    /// As [`save`](Self::save), for the last batch that an earlier [run](Self::run) had of a room.
    pub async fn save_for(&self, run: &str, batch: Batch) -> Result<Saved, Error> {
        self.writer.save_for(run, batch).await
    }

    /// The path of the database's file, if that file is no longer there.
    pub fn lost_file(&self) -> Option<&Path> {
        self.file.as_ref()?.lost()
    }

    /// Copies a database whose file is lost, closes it, and says where the copy is: at the old
    /// path, unless another file has taken that.
    pub async fn rescue(&self) -> Result<PathBuf, Error> {
        let file = self.file.as_ref().ok_or(Error::Invalid("the database has no file".into()))?;
        file.rescue(&self.database, &self.run).await
    }

    /// Waits for calls under way and disconnects, which leaves SQLite's data in a single file.
    pub async fn close(&self) {
        self.database.close().await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::database::Access;

    #[tokio::test]
    async fn sqlite_syncs_its_log_at_every_save_even_after_a_claim() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&Location::folder(folder.path())).await.unwrap();
        store.claim("a", 0).await.unwrap();
        let mut session = store.database.begin(Access::Write).await.unwrap();
        let level = session.rows::<(i64,)>(sqlx::query("PRAGMA synchronous")).await;
        assert_eq!(level.unwrap(), [(2,)], "2 is FULL");
    }
}
