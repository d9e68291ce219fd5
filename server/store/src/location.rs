//! Where a database is.

use std::fmt;
use std::path::{Path, PathBuf};

use url::Url;

use crate::Error;

/// sqlx logs any other parameter with its value, which may be a misspelt password.
const POSTGRES_PARAMETERS: [&str; 12] = [
    "application_name",
    "dbname",
    "host",
    "hostaddr",
    "options",
    "password",
    "port",
    "sslcert",
    "sslkey",
    "sslmode",
    "sslrootcert",
    "user",
];

/// Where a database is. It prints with no credentials.
#[derive(Clone)]
pub struct Location(pub(crate) Backend);

#[derive(Clone)]
pub(crate) enum Backend {
    Sqlite(PathBuf),
    Postgres(Url),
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

    /// Reads `postgres://USER:PASSWORD@HOST/NAME` or `sqlite:PATH`.
    pub fn url(text: &str) -> Result<Self, Error> {
        let invalid = |cause: &str| Error::Invalid(format!("the database URL {cause}"));
        if let Some(rest) = text.strip_prefix("sqlite:") {
            let path = rest.strip_prefix("//").unwrap_or(rest);
            return match path.split_once('?').map_or(path, |(path, _)| path) {
                "" | ":memory:" => Err(invalid("must name a file, as in sqlite:saves.db")),
                path => Ok(Self::file(path)),
            };
        }
        if !text.starts_with("postgres://") && !text.starts_with("postgresql://") {
            return Err(invalid("must begin with postgres:// or sqlite:"));
        }
        let hint = "percent-encode any of / ? # @ in the password";
        let url = Url::parse(text).map_err(|cause| invalid(&format!("has {cause}; {hint}")))?;
        // Part of the password would otherwise be taken for the host or the name, and printed.
        if url[url::Position::BeforePath..].contains('@') || url.fragment().is_some() {
            return Err(invalid(&format!("is ambiguous; {hint}")));
        }
        if url.query_pairs().any(|(name, _)| !POSTGRES_PARAMETERS.contains(&&*name)) {
            let known = POSTGRES_PARAMETERS.join(", ");
            return Err(invalid(&format!("has a parameter that is not one of {known}")));
        }
        Ok(Self(Backend::Postgres(url)))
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
            Backend::Postgres(url) => {
                let shown = &url[url::Position::BeforeHost..url::Position::AfterPath];
                write!(out, "postgres://{shown}")
            }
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
