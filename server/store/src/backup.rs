//! Backups. Whichever database it came from, a backup is a SQLite database, so restoring one is
//! also the way to move between the two.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use futures_util::TryStreamExt;
use sqlx::any::AnyRow;
use sqlx::{AssertSqlSafe, Row, query};

use crate::database::{Access, Database, Session, runs, with_rows};
use crate::{Error, Location, schema};

/// Every table but `pincer_meta`, which is never empty.
const TABLES: [&str; 11] = [
    "pincer_characters",
    "pincer_values",
    "pincer_scores",
    "pincer_bans",
    "pincer_deleted",
    "pincer_receipts",
    "pincer_rooms",
    "pincer_seats",
    "pincer_mail",
    "pincer_guests",
    "pincer_parties",
];
/// Rows held in memory during a copy.
const PAGE: usize = 64;

/// Copies the database, as of one moment, to a new file, and counts its characters. Servers may
/// go on using the database meanwhile.
pub async fn backup(database: &Location, file: &Path) -> Result<u64, Error> {
    if file.exists() {
        return Err(Error::Invalid(format!("{} exists already", file.display())));
    }
    // A backup that is cut short must not pass for a whole one.
    let mut partial = file.to_owned().into_os_string();
    partial.push(format!(".{}.partial", std::process::id()));
    let partial = PathBuf::from(partial);
    let copied = copy(database, &Location::file(&partial)).await.and_then(|characters| {
        let synced = File::options().write(true).open(&partial).and_then(|file| file.sync_all());
        let renamed = synced.and_then(|()| fs::rename(&partial, file));
        renamed.map(|()| characters).map_err(|cause| Error::file(file, cause))
    });
    if copied.is_err() {
        let _ = fs::remove_file(&partial);
    }
    copied
}

/// Fills an empty database from a backup, signing key and all, and counts its characters.
pub async fn restore(file: &Path, database: &Location) -> Result<u64, Error> {
    copy(&Location::file(file), database).await
}

async fn copy(from: &Location, to: &Location) -> Result<u64, Error> {
    let naming = |location: &Location, error| match error {
        Error::Invalid(cause) => Error::Invalid(format!("{location}: {cause}")),
        Error::Unavailable(cause) => Error::Unavailable(format!("{location}: {cause}")),
        other => other,
    };
    schema::require(from).await.map_err(|error| naming(from, error))?;
    let (source, _) = schema::open(from).await.map_err(|error| naming(from, error))?;
    let (target, _) = schema::open(to).await.map_err(|error| naming(to, error))?;
    let copied = copy_tables(&source, &target).await;
    source.close().await;
    target.close().await;
    copied
}

async fn copy_tables(source: &Database, target: &Database) -> Result<u64, Error> {
    let mut writing = target.begin_long(Access::Exclusive).await?;
    for table in TABLES {
        let any = query(AssertSqlSafe(format!("SELECT 1 FROM {table} LIMIT 1")));
        if !writing.rows::<()>(any).await?.is_empty() {
            writing.roll_back().await?;
            let refusal = "the database is not empty. Restore into a new folder or database.";
            return Err(Error::Invalid(refusal.into()));
        }
    }
    writing.script("DELETE FROM pincer_meta").await?;
    let mut reading = source.begin_long(Access::Snapshot).await?;
    for table in TABLES.into_iter().chain(["pincer_meta"]) {
        let select = query(AssertSqlSafe(format!("SELECT * FROM {table}")));
        let mut pages = reading.stream(select)?.try_chunks(PAGE);
        while let Some(page) = pages.try_next().await.map_err(|failure| failure.1)? {
            insert(&mut writing, table, &page).await?;
        }
    }
    let count = query("SELECT count(*) FROM pincer_characters WHERE hero <> ''");
    let (characters,): (i64,) = writing.row(count).await?;
    writing.commit().await?;
    // Postgres may have ended a snapshot that sat idle through the commit, and no harm is done.
    let _ = reading.roll_back().await;
    if !target.is_postgres {
        // Closing would move the log into the file too, but would not say if it failed.
        let mut session = target.session().await?;
        session.script("PRAGMA wal_checkpoint(TRUNCATE)").await?;
        session.release();
    }
    Ok(characters.unsigned_abs())
}

async fn insert(session: &mut Session, table: &str, rows: &[AnyRow]) -> Result<(), Error> {
    for run in runs(rows) {
        let columns = run[0].len();
        let mut insert = with_rows(&format!("INSERT INTO {table} VALUES"), run.len(), columns, "");
        for row in run {
            for column in 0..columns {
                insert = match row.try_get::<i64, _>(column) {
                    Ok(number) => insert.bind(number),
                    Err(_) => insert.bind(row.try_get::<String, _>(column)?),
                };
            }
        }
        session.run(insert).await?;
    }
    Ok(())
}
