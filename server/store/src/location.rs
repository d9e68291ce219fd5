//! Where a database is.

use std::fmt;
use std::path::{Path, PathBuf};

use url::Url;

use crate::Error;
use crate::postgres::Postgres;

/// Where a database is. It prints with no credentials.
#[derive(Clone)]
pub struct Location(pub(crate) Backend);

#[derive(Clone)]
pub(crate) enum Backend {
    Sqlite(PathBuf),
    Postgres(Box<Postgres>),
}

impl Location {
    /// The SQLite database of a data folder.
    pub fn folder(folder: &Path) -> Self {
        Self::file(folder.join("pincer.db"))
    }

    /// A SQLite file.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self(Backend::Sqlite(path.into()))
    }

    /// Reads `sqlite:PATH`, or a connection string as psql takes it.
    pub fn url(text: &str) -> Result<Self, Error> {
        let invalid = |cause: &str| Error::Invalid(format!("the database URL {cause}"));
        if let Some(rest) = text.strip_prefix("sqlite:") {
            let path = rest.strip_prefix("//").unwrap_or(rest);
            return match path.split_once('?').map_or(path, |(path, _)| path) {
                "" | ":memory:" => Err(invalid("must name a file, as in sqlite:saves.db")),
                path => Ok(Self::file(path)),
            };
        }
        let postgres = Postgres::parse(text).map_err(|cause| invalid(&cause))?;
        Ok(Self(Backend::Postgres(Box::new(postgres))))
    }

    /// Whether servers on other machines can use it too.
    pub fn is_shared(&self) -> bool {
        matches!(self.0, Backend::Postgres(_))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Backend::Sqlite(path) => write!(out, "{}", path.display()),
            Backend::Postgres(postgres) => postgres.fmt(out),
        }
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// The URL by which sqlx finds a SQLite file.
pub(crate) fn sqlite_url(path: &Path, parameters: &str) -> Result<Url, Error> {
    let absolute = std::path::absolute(path).map_err(|cause| Error::file(path, cause))?;
    let invalid = || Error::Invalid(format!("{} is not a UTF-8 path", path.display()));
    let bytes = absolute.to_str().ok_or_else(invalid)?.bytes();
    let encoded: String = bytes.map(|byte| format!("%{byte:02X}")).collect();
    Url::parse(&format!("sqlite:{encoded}?{parameters}")).map_err(|_| invalid())
}
