//! Why a call failed.

/// Why a call failed. No message holds a password.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The database is down, slow or full. The same call may work later.
    #[error("the database is unavailable: {0}")]
    Unavailable(String),
    /// The request is wrong, and would fail again.
    #[error("{0}")]
    Invalid(String),
    /// What is stored rules the request out.
    #[error("{0}")]
    Refused(String),
    /// Something stored cannot be read. It is left as it is.
    #[error("{0}")]
    Corrupt(String),
    /// A later release wrote the database.
    #[error(
        "the database has format {found}, from a newer Pincer; this one reads up to format \
         {known}. Nothing was changed."
    )]
    Newer {
        /// The database's format.
        found: usize,
        /// The last one that this release knows.
        known: usize,
    },
}

impl Error {
    /// Whether the same call may work later.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Unavailable(_))
    }

    pub(crate) fn file(path: &std::path::Path, cause: std::io::Error) -> Self {
        Self::Unavailable(format!("{}: {cause}", path.display()))
    }
}

impl From<Error> for pincer_records::Failure {
    fn from(error: Error) -> Self {
        Self { message: error.to_string(), is_transient: error.is_transient() }
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        match error {
            sqlx::Error::Database(cause) => Self::Unavailable(cause.message().into()),
            sqlx::Error::Io(cause) => Self::Unavailable(cause.to_string()),
            sqlx::Error::PoolTimedOut => Self::Unavailable("no connection in time".into()),
            sqlx::Error::ColumnDecode { .. } => Self::Corrupt(error.to_string()),
            _ => Self::Unavailable(error.to_string()),
        }
    }
}
