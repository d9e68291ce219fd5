//! Connections and transactions, and the few places where the two databases differ.

use std::time::{Duration, SystemTime};

use futures_util::{Stream, TryStreamExt};
use sqlx::any::{AnyArguments, AnyQueryResult, AnyRow};
use sqlx::pool::{PoolConnection, PoolOptions};
use sqlx::query::Query;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{Any, ConnectOptions, Connection, Either, Execute, Executor, FromRow, PgConnection};
use sqlx_core::any::AnyConnectionBackend;
use url::Url;

use crate::postgres::Postgres;
use crate::{Error, TIMEOUT};

/// Connections that one server opens to Postgres. SQLite has one writer at a time, and gets one.
const POSTGRES_CONNECTIONS: u32 = 8;
const PING_TIMEOUT: Duration = Duration::from_secs(1);

/// A commit survives a power cut, which on macOS takes `fullfsync`. Deleted players are
/// overwritten in the file.
const SQLITE_SETTINGS: &str = "PRAGMA busy_timeout = 4000; PRAGMA synchronous = FULL; \
    PRAGMA fullfsync = ON; PRAGMA secure_delete = FAST";

/// Begins a transaction in Postgres. Its settings are its own, since behind a pooler the session
/// is not. The locks of a server that froze in one end before another's claim gives up.
macro_rules! postgres_begin {
    ($isolation:literal $(, $lock:literal)?) => {
        concat!(
            "BEGIN ISOLATION LEVEL ", $isolation, "; SET LOCAL statement_timeout = '5s'; \
             SET LOCAL idle_in_transaction_session_timeout = '4s'; \
             SET LOCAL client_min_messages = error",
            // The lock's number is "pincer" in ASCII.
            $("; SELECT 1 FROM ", $lock, "(123598125884786)")?
        )
    };
}

pub(crate) type Statement = Query<'static, Any, AnyArguments>;

/// What a transaction must keep out. In SQLite, every writer keeps out every other.
#[derive(Clone, Copy)]
pub(crate) enum Access {
    /// Sees one moment throughout, and blocks nobody.
    Snapshot,
    /// Runs beside other writers.
    Write,
    /// As `Write`, but SQLite does not wait for the disk, so that a crowd can join at once. A power
    /// cut that loses a claim also ends the server that holds it.
    Claim,
    /// Runs beside no writer: migrations, restoring, and deleting a player.
    Exclusive,
}

#[derive(Clone)]
pub(crate) struct Database {
    /// Not sqlx's `AnyPool`, whose connections to Postgres ask for a setting that poolers refuse.
    pool: Either<sqlx::SqlitePool, sqlx::PgPool>,
    pub(crate) is_postgres: bool,
}

impl Database {
    pub(crate) async fn sqlite(url: &Url) -> Result<Self, Error> {
        let options = SqliteConnectOptions::from_url(url)?.disable_statement_logging();
        // The pool would retry until it timed out, and lose the cause.
        bounded(async {
            let mut probe = options.connect().await?;
            let tried = probe.execute(SQLITE_SETTINGS).await;
            Ok(tried.and(Connection::close(probe).await)?)
        })
        .await?;
        // While the connection lasts, a file that is deleted can still be rescued.
        let pool = pool_of::<sqlx::Sqlite>(1)
            .idle_timeout(None)
            .max_lifetime(None)
            .after_connect(|connection, _| {
                Box::pin(async { connection.execute(SQLITE_SETTINGS).await.map(drop) })
            })
            .connect_lazy_with(options);
        Ok(Self { pool: Either::Left(pool), is_postgres: false })
    }

    pub(crate) async fn postgres(postgres: &Postgres) -> Result<Self, Error> {
        within(postgres.connect_timeout().unwrap_or(TIMEOUT), postgres.probe()).await?;
        let pool = pool_of(POSTGRES_CONNECTIONS)
            // The pool's own test would spend a whole call on each connection that a network
            // fault has left silent.
            .before_acquire(|connection, _| Box::pin(async { Ok(answers(connection).await) }))
            .connect_lazy_with(postgres.options.clone());
        Ok(Self { pool: Either::Right(pool), is_postgres: true })
    }

    pub(crate) async fn close(&self) {
        let _ = match &self.pool {
            Either::Left(pool) => tokio::time::timeout(TIMEOUT, pool.close()).await,
            Either::Right(pool) => tokio::time::timeout(TIMEOUT, pool.close()).await,
        };
    }

    pub(crate) async fn begin(&self, access: Access) -> Result<Session, Error> {
        let begin = match (self.is_postgres, access) {
            (false, Access::Snapshot) => "BEGIN",
            (false, Access::Write | Access::Exclusive) => {
                "PRAGMA synchronous = FULL; BEGIN IMMEDIATE"
            }
            (false, Access::Claim) => "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE",
            (true, Access::Snapshot) => postgres_begin!("REPEATABLE READ READ ONLY"),
            (true, Access::Write | Access::Claim) => {
                postgres_begin!("READ COMMITTED", "pg_advisory_xact_lock_shared")
            }
            (true, Access::Exclusive) => postgres_begin!("READ COMMITTED", "pg_advisory_xact_lock"),
        };
        let mut session = self.session().await?;
        session.script(begin).await?;
        Ok(session)
    }

    /// As [`begin`](Self::begin), for work that takes as long as the database is large.
    pub(crate) async fn begin_long(&self, access: Access) -> Result<Session, Error> {
        let mut session = bounded(self.begin(access)).await?;
        if self.is_postgres {
            let timeout_for = "SET LOCAL statement_timeout = 0; \
                            SET LOCAL idle_in_transaction_session_timeout = '60s'";
            session.script(timeout_for).await?;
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
            // Outside a transaction, a pooler may prepare it in one session and run it in another.
            if self.is_postgres {
                let mut session = self.begin(Access::Snapshot).await?;
                let rows = session.rows(statement).await?;
                return session.commit().await.map(|()| rows);
            }
            let mut session = self.session().await?;
            let rows = session.rows(statement).await?;
            session.release();
            Ok(rows)
        })
        .await
    }

    /// A connection in no transaction, which only SQLite can use as it is.
    pub(crate) async fn session(&self) -> Result<Session, Error> {
        let connection = match &self.pool {
            Either::Left(pool) => Either::Left(pool.acquire().await?),
            Either::Right(pool) => Either::Right(pool.acquire().await?),
        };
        Ok(Session { connection, is_clean: false })
    }
}

fn pool_of<D: sqlx::Database>(connections: u32) -> PoolOptions<D> {
    PoolOptions::new()
        .max_connections(connections)
        .acquire_timeout(TIMEOUT)
        .acquire_slow_threshold(Duration::MAX)
        .test_before_acquire(false)
}

async fn answers(connection: &mut PgConnection) -> bool {
    matches!(tokio::time::timeout(PING_TIMEOUT, Connection::ping(connection)).await, Ok(Ok(())))
}

pub(crate) trait Record: for<'row> FromRow<'row, AnyRow> {}
impl<T: for<'row> FromRow<'row, AnyRow>> Record for T {}

/// A connection in use. One that is dropped halfway, by an error or a timeout, is closed: that
/// rolls back, and a connection that hangs never returns to the pool.
pub(crate) struct Session {
    connection: Either<PoolConnection<sqlx::Sqlite>, PoolConnection<sqlx::Postgres>>,
    is_clean: bool,
}

impl Session {
    fn send(
        &mut self,
        mut sql: impl Execute<'static, Any>,
    ) -> Result<impl Stream<Item = sqlx::Result<Either<AnyQueryResult, AnyRow>>>, Error> {
        let arguments = sql.take_arguments().map_err(sqlx::Error::Encode)?;
        // Behind a pooler, a statement that stayed prepared would be left in another's session.
        let (connection, stays_prepared): (&mut dyn AnyConnectionBackend, _) =
            match &mut self.connection {
                Either::Left(sqlite) => (&mut **sqlite, true),
                Either::Right(postgres) => (&mut **postgres, false),
            };
        Ok(connection.fetch_many(sql.sql(), stays_prepared, arguments))
    }

    /// Runs any number of statements that take no arguments.
    pub(crate) async fn script(&mut self, sql: &'static str) -> Result<(), Error> {
        self.run(sql).await.map(drop)
    }

    /// Counts the rows that it changed.
    pub(crate) async fn run(&mut self, sql: impl Execute<'static, Any>) -> Result<u64, Error> {
        let (mut answers, mut changed) = (self.send(sql)?, 0);
        while let Some(answer) = answers.try_next().await? {
            changed += answer.left().map_or(0, |done| done.rows_affected());
        }
        Ok(changed)
    }

    /// Gives a query's rows as they come.
    pub(crate) fn stream(
        &mut self,
        statement: Statement,
    ) -> Result<impl Stream<Item = sqlx::Result<AnyRow>>, Error> {
        Ok(self.send(statement)?.try_filter_map(|answer| std::future::ready(Ok(answer.right()))))
    }

    pub(crate) async fn rows<T: Record>(&mut self, statement: Statement) -> Result<Vec<T>, Error> {
        let rows: Vec<_> = self.stream(statement)?.try_collect().await?;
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
            self.connection.as_mut().either(|it| it.close_on_drop(), |it| it.close_on_drop());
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

/// Milliseconds since 1970, as the database keeps times.
pub(crate) fn now() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_millis() as i64)
}

/// A stored time as it is given out.
pub(crate) fn in_seconds(milliseconds: i64) -> i64 {
    milliseconds / 1000
}
