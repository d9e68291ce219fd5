//! What the database could not take at a stop, kept in the data folder until the next start.
//!
//! A journal is two lines of JSON: a [`Header`], and the batches. Writing it to the database twice
//! is harmless, so servers may share a folder, and may be killed at any point.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use aws_lc_rs::digest::{SHA256, digest};
use pincer_records::{Batch, Saved};
use serde::{Deserialize, Serialize};

use crate::database::now;
use crate::file::create_private;
use crate::{Error, ROOM_LIFE, Store};

const FORMAT: u32 = 1;
const EXTENSION: &str = "journal";
/// For how many milliseconds its rooms may be written. The database must still remember by then
/// whether it has had them.
const ROOMS_LAST: i64 = ROOM_LIFE.as_millis() as i64 / 7;

#[derive(Deserialize)]
struct Version {
    format: u32,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    /// A digest of the signing key, which no other database has.
    database: String,
    /// Whose numbers the writes have.
    run: String,
    /// A digest of the run and the second line.
    checksum: String,
    /// In milliseconds since 1970.
    #[serde(default)]
    kept_at: i64,
}

/// Writes a journal that a power cut will not lose, and says where.
pub fn keep(folder: &Path, store: &Store, batches: &[Batch]) -> io::Result<PathBuf> {
    let body = serde_json::to_vec(batches)?;
    let (database, run) = (fingerprint(store.signing_key()), store.run().to_owned());
    let path = folder.join(format!("unsaved-{run}.{EXTENSION}"));
    let checksum = checksum(&run, &body);
    let header = Header { format: FORMAT, database, run, checksum, kept_at: now() };
    let mut file = create_private(&path)?;
    writeln!(file, "{}", serde_json::to_string(&header)?)?;
    file.write_all(&body)?;
    file.sync_all()?;
    #[cfg(unix)]
    fs::File::open(folder)?.sync_all()?;
    Ok(path)
}

/// Writes each of the folder's journals to the database, and removes it. One that cannot be used
/// is named, and left. After an error, the server must not start: its claims would outdate them.
pub async fn replay(folder: &Path, store: &Store) -> Result<(), String> {
    let failed =
        |path: &Path, cause: &dyn ToString| format!("{}: {}", path.display(), cause.to_string());
    // With Postgres, the folder may be one that this user has never been able to use.
    let paths = list(folder).unwrap_or_else(|cause| {
        tracing::warn!(error = failed(folder, &cause), "cannot look for journals");
        Vec::new()
    });
    for path in paths {
        let file = path.display().to_string();
        let bytes = unless_gone(fs::read(&path)).map_err(|cause| failed(&path, &cause))?;
        match bytes.map(|bytes| parse(&bytes, store)) {
            Some(Ok((run, batches))) => {
                for batch in batches {
                    write(batch, store, &run, &file)
                        .await
                        .map_err(|cause| failed(&path, &cause))?;
                }
                unless_gone(fs::remove_file(&path)).map_err(|cause| failed(&path, &cause))?;
                tracing::info!(file, "finished with the journal of an earlier stop");
            }
            Some(Err(why)) => tracing::error!(file, why, "a journal is not written, and is left"),
            None => {}
        }
    }
    Ok(())
}

fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let files = unless_gone(fs::read_dir(folder))?.into_iter().flatten();
    let mut paths = files.map(|file| Ok(file?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|it| it == EXTENSION));
    paths.sort_by_cached_key(|path| fs::metadata(path).and_then(|file| file.modified()).ok());
    Ok(paths)
}

fn unless_gone<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}

fn parse(bytes: &[u8], store: &Store) -> Result<(String, Vec<Batch>), String> {
    let damaged = |cause| format!("it is damaged: {cause}");
    let mut lines = bytes.splitn(2, |&byte| byte == b'\n');
    let (head, body) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    let Version { format } = serde_json::from_slice(head).map_err(damaged)?;
    if format != FORMAT {
        return Err(format!("it has format {format}, and this Pincer reads format {FORMAT}"));
    }
    let header: Header = serde_json::from_slice(head).map_err(damaged)?;
    if header.checksum != checksum(&header.run, body) {
        return Err("it is damaged: its checksum is wrong".into());
    }
    if header.database != fingerprint(store.signing_key()) {
        return Err("it belongs to another database".into());
    }
    let mut batches: Vec<Batch> = serde_json::from_slice(body).map_err(damaged)?;
    if now() - header.kept_at > ROOMS_LAST {
        batches.iter_mut().for_each(|batch| batch.rooms.clear());
    }
    Ok((header.run, batches))
}

fn checksum(run: &str, body: &[u8]) -> String {
    fingerprint(&[run.as_bytes(), digest(&SHA256, body).as_ref()].concat())
}

fn fingerprint(bytes: &[u8]) -> String {
    hex::encode(digest(&SHA256, bytes))
}

/// Treats a later claim as a running server does: a hero that has traded takes the batch with it.
async fn write(mut batch: Batch, store: &Store, run: &str, file: &str) -> Result<(), Error> {
    let why = loop {
        match store.save_for(run, batch.clone()).await {
            Ok(Saved::Written { replies, .. }) => {
                for error in replies.into_iter().filter_map(Result::err) {
                    tracing::error!(file, error, "a write to the store failed");
                }
                return Ok(());
            }
            Ok(Saved::Stale { players }) => {
                let stale = batch.entries.extract_if(.., |entry| players.contains(&entry.player));
                let has_traded = Vec::from_iter(stale).iter().any(|entry| entry.may_have_traded);
                if has_traded || batch.calls.iter().any(|it| it.request.takes_mail_of(&players)) {
                    break format!("{players:?} have played since");
                }
            }
            Err(error) if error.is_transient() => return Err(error),
            Err(error) => break error.to_string(),
        }
    };
    tracing::warn!(file, why, "a room in a journal stays at its last save");
    Ok(())
}
