//! Connections and transactions, and the few places where the two databases differ.

use std::time::Duration;

use sqlx::any::{AnyArguments, AnyConnectOptions, AnyPoolOptions, AnyRow};
use sqlx::pool::PoolConnection;
use sqlx::query::Query;
use sqlx::{Any, AnyConnection, AnyPool, ConnectOptions, Connection, Executor, FromRow};
use url::Url;

use crate::{Error, TIMEOUT};

/// Connections that one server opens to Postgres. SQLite has one writer at a time, and gets one.
const POSTGRES_CONNECTIONS: u32 = 8;
const PING_TIMEOUT: Duration = Duration::from_secs(1);

/// A commit survives a power cut, which on macOS takes `fullfsync`. Deleted players are
/// overwritten in the file.
const SQLITE_SETTINGS: &str = "PRAGMA busy_timeout = 4000; PRAGMA synchronous = FULL; \
    PRAGMA fullfsync = ON; PRAGMA secure_delete = FAST";
/// The locks of a server that froze in a transaction end before another's claim gives up.
const POSTGRES_SETTINGS: &str = "SET statement_timeout = '5s'; \
    SET idle_in_transaction_session_timeout = '4s'; SET client_min_messages = error";

pub(crate) type Statement = Query<'static, Any, AnyArguments>;

/// What a transaction must keep out. In SQLite, every writer keeps out every other.
#[derive(Clone, Copy)]
pub(crate) enum Access {
    /// Sees one moment throughout, and blocks nobody.
    Snapshot,
    /// Runs beside other writers.
    Write,
    /// Runs beside no writer: migrations, restoring, and deleting a player.
    Exclusive,
}

#[derive(Clone)]
pub(crate) struct Database {
    pool: AnyPool,
    pub(crate) is_postgres: bool,
}

impl Database {
    pub(crate) async fn connect(url: &Url) -> Result<Self, Error> {
        sqlx::any::install_default_drivers();
        let is_postgres = url.scheme() != "sqlite";
        let options = AnyConnectOptions::from_url(url)?.disable_statement_logging();
        let settings = if is_postgres { POSTGRES_SETTINGS } else { SQLITE_SETTINGS };
        // The pool would retry until it timed out, and lose the cause.
        bounded(async {
            let mut probe = options.connect().await?;
            let tried = probe.execute(settings).await;
            Ok(tried.and(probe.close().await)?)
        })
        .await?;
        let pool = AnyPoolOptions::new()
            .max_connections(if is_postgres { POSTGRES_CONNECTIONS } else { 1 })
            .acquire_timeout(TIMEOUT)
            .acquire_slow_threshold(Duration::MAX)
            .test_before_acquire(false)
            // The pool's own test would spend a whole call on each connection that a network
            // fault has left silent.
            .before_acquire(move |connection, _| {
                Box::pin(async move { Ok(!is_postgres || answers(connection).await) })
            })
            .after_connect(move |connection, _| {
                Box::pin(async move { connection.execute(settings).await.map(drop) })
            })
            .connect_lazy_with(options);
        Ok(Self { pool, is_postgres })
    }

    pub(crate) async fn close(&self) {
        let _ = tokio::time::timeout(TIMEOUT, self.pool.close()).await;
    }

    pub(crate) async fn begin(&self, access: Access) -> Result<Session, Error> {
        // The lock's number is "pincer" in ASCII.
        let begin = match (self.is_postgres, access) {
            (false, Access::Snapshot) => "BEGIN",
            (false, Access::Write | Access::Exclusive) => "BEGIN IMMEDIATE",
            (true, Access::Snapshot) => "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
            (true, Access::Write) => {
                "BEGIN ISOLATION LEVEL READ COMMITTED; \
                 SELECT 1 FROM pg_advisory_xact_lock_shared(123598125884786)"
            }
            (true, Access::Exclusive) => {
                "BEGIN ISOLATION LEVEL READ COMMITTED; \
                 SELECT 1 FROM pg_advisory_xact_lock(123598125884786)"
            }
        };
        let mut session = self.session().await?;
        session.script(begin).await?;
        Ok(session)
    }

    /// As [`begin`](Self::begin), for work that takes as long as the database is large.
    pub(crate) async fn begin_long(&self, access: Access) -> Result<Session, Error> {
        let mut session = bounded(self.begin(access)).await?;
        if self.is_postgres {
            let patience = "SET LOCAL statement_timeout = 0; \
                            SET LOCAL idle_in_transaction_session_timeout = '60s'";
            session.script(patience).await?;
        }
        Ok(session)
    }

    /// Runs one statement that writes, and counts the rows that it changed.
    pub(crate) async fn write(&self, statement: Statement) -> Result<u64, Error> {
        // In a transaction, so that a statement that is given up on cannot land after a later one.
        bounded(async {
            let mut session = self.begin(Access::Write).await?;
            let changed = session.run(statement).await?;
            session.commit().await?;
            Ok(changed)
        })
        .await
    }

    /// Runs one query.
    pub(crate) async fn read<T: Record>(&self, statement: Statement) -> Result<Vec<T>, Error> {
        bounded(async {
            let mut session = self.session().await?;
            let rows = session.rows(statement).await?;
            session.release();
            Ok(rows)
        })
        .await
    }

    pub(crate) async fn session(&self) -> Result<Session, Error> {
        Ok(Session { connection: self.pool.acquire().await?, is_clean: false })
    }
}

async fn answers(connection: &mut AnyConnection) -> bool {
    matches!(tokio::time::timeout(PING_TIMEOUT, connection.ping()).await, Ok(Ok(())))
}

pub(crate) trait Record: for<'row> FromRow<'row, AnyRow> {}
impl<T: for<'row> FromRow<'row, AnyRow>> Record for T {}

/// A connection in use. One that is dropped halfway, by an error or a timeout, is closed: that
/// rolls back, and a connection that hangs never returns to the pool.
pub(crate) struct Session {
    connection: PoolConnection<Any>,
    is_clean: bool,
}

impl Session {
    pub(crate) fn connection(&mut self) -> &mut AnyConnection {
        &mut self.connection
    }

    pub(crate) async fn script(&mut self, sql: &'static str) -> Result<(), Error> {
        self.connection().execute(sql).await?;
        Ok(())
    }

    pub(crate) async fn run(&mut self, statement: Statement) -> Result<u64, Error> {
        Ok(self.connection().execute(statement).await?.rows_affected())
    }

    pub(crate) async fn rows<T: Record>(&mut self, statement: Statement) -> Result<Vec<T>, Error> {
        let rows = self.connection().fetch_all(statement).await?;
        Ok(rows.iter().map(T::from_row).collect::<Result<_, _>>()?)
    }

    /// Runs a statement that ends in `IN`, for any number of keys.
    pub(crate) async fn rows_among<T: Record>(
        &mut self,
        sql: &str,
        keys: &[&String],
    ) -> Result<Vec<T>, Error> {
        let mut rows = Vec::new();
        for run in runs(keys) {
            let statement = run.iter().fold(with_rows(sql, 1, run.len(), ""), |it, k| it.bind(*k));
            rows.extend(self.rows(statement).await?);
        }
        Ok(rows)
    }

    pub(crate) async fn row<T: Record>(&mut self, statement: Statement) -> Result<T, Error> {
        let row = self.rows(statement).await?.pop();
        row.ok_or_else(|| Error::Corrupt("a row that the database must have is missing".into()))
    }

    pub(crate) async fn commit(self) -> Result<(), Error> {
        self.end("COMMIT").await
    }

    pub(crate) async fn roll_back(self) -> Result<(), Error> {
        self.end("ROLLBACK").await
    }

    /// Returns a connection that is in no transaction to the pool.
    pub(crate) fn release(mut self) {
        self.is_clean = true;
    }

    async fn end(mut self, sql: &'static str) -> Result<(), Error> {
        self.script(sql).await?;
        self.release();
        Ok(())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if !self.is_clean {
            self.connection.close_on_drop();
        }
    }
}

pub(crate) async fn bounded<T>(work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    within(TIMEOUT, work).await
}

pub(crate) async fn within<T>(
    limit: Duration,
    work: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    let late = |_| Error::Unavailable(format!("no answer in {} s", limit.as_secs()));
    tokio::time::timeout(limit, work).await.map_err(late)?
}

/// Splits rows into runs of 64, 32, 16 and so on, so that few statements need preparing.
pub(crate) fn runs<T>(mut rows: &[T]) -> Vec<&[T]> {
    let mut runs = Vec::new();
    while let Some(power) = rows.len().checked_ilog2() {
        let (run, rest) = rows.split_at(1 << power.min(6));
        runs.push(run);
        rows = rest;
    }
    runs
}

/// `before ($1, $2), ($3, $4) after`, for so many rows of so many columns.
pub(crate) fn with_rows(before: &str, rows: usize, columns: usize, after: &str) -> Statement {
    let row = |row: usize| {
        let places: Vec<_> = (1..=columns).map(|at| format!("${}", row * columns + at)).collect();
        format!("({})", places.join(", "))
    };
    let rows: Vec<_> = (0..rows).map(row).collect();
    sqlx::query(sqlx::AssertSqlSafe(format!("{before} {} {after}", rows.join(", "))))
}

#[cfg(test)]
mod tests {
    use crate::{Location, Store};

    #[tokio::test]
    async fn sqlite_syncs_its_log_at_every_commit() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&Location::folder(folder.path())).await.unwrap();
        let level = store.database.read::<(i64,)>(sqlx::query("PRAGMA synchronous")).await;
        assert_eq!(level.unwrap(), [(2,)], "2 is FULL");
    }
}
