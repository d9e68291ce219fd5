//! A SQLite database whose file is deleted, or replaced, while it is open.
//!
//! SQLite goes on writing to the file that it has, which vanishes when it is closed.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use sqlx::query;

use crate::Error;
use crate::database::Database;

/// Where a database was opened, and which file was there.
#[derive(Clone)]
pub(crate) struct OpenFile {
    path: PathBuf,
    identity: (u64, u64),
}

impl OpenFile {
    pub(crate) fn at(path: &Path) -> Result<Self, Error> {
        let identity = identity(path).map_err(|cause| Error::file(path, cause))?;
        Ok(Self { path: path.to_owned(), identity })
    }

    /// Its path, if the file is no longer there.
    pub(crate) fn lost(&self) -> Option<&Path> {
        let is_lost = match identity(&self.path) {
            Ok(identity) => identity != self.identity,
            Err(cause) => matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory),
        };
        is_lost.then_some(&self.path)
    }

    pub(crate) async fn rescue(&self, database: &Database, run: &str) -> Result<PathBuf, Error> {
        let copy = self.beside(&format!(".rescued-{run}"));
        let failed = |cause| Error::file(&copy, cause);
        let created = create_private(&copy).map_err(failed)?;
        let vacuum = async {
            let mut session = database.session().await?;
            session.run(query("VACUUM INTO $1").bind(copy.to_string_lossy().into_owned())).await?;
            created.sync_all().map_err(failed)
        };
        if let Err(error) = vacuum.await {
            let _ = fs::remove_file(&copy);
            return Err(error);
        }
        database.close().await;
        if self.path.exists() {
            return Ok(copy);
        }
        // The old file's log would be taken for the copy's.
        for log in ["-wal", "-shm"].map(|suffix| self.beside(suffix)) {
            if log.exists() {
                fs::remove_file(log).map_err(failed)?;
            }
        }
        fs::rename(&copy, &self.path).map_err(failed)?;
        Ok(self.path.clone())
    }

    fn beside(&self, suffix: &str) -> PathBuf {
        let mut path = self.path.clone().into_os_string();
        path.push(suffix);
        path.into()
    }
}

/// Creates a file that only its owner can read, and its folder if need be.
pub(crate) fn create_private(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

#[cfg(unix)]
fn identity(path: &Path) -> io::Result<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).map(|file| (file.dev(), file.ino()))
}

/// Windows lets nobody replace a file that is open.
#[cfg(not(unix))]
fn identity(path: &Path) -> io::Result<(u64, u64)> {
    fs::metadata(path).map(|_| (0, 0))
}
