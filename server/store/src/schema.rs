//! Creating and migrating a database.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use sqlx::query;

use crate::database::{Access, Database, Session, bounded};
use crate::file::create_private;
use crate::location::{Backend, sqlite_url};
use crate::random::random;
use crate::{Error, Location, privileges};

/// A database's format is the number of these that it has had. Add to the end, and change none.
const MIGRATIONS: [&str; 3] = [
    include_str!("../migrations/1.sql"),
    include_str!("../migrations/2.sql"),
    include_str!("../migrations/3.sql"),
];

/// The database in the current format, and its signing key.
pub(crate) async fn open(location: &Location) -> Result<(Database, [u8; 32]), Error> {
    let database = match &location.0 {
        Backend::Postgres(postgres) => Database::postgres(postgres).await?,
        Backend::Sqlite(path) => open_file(location, path).await?,
    };
    let format = committed_format(&database).await?;
    privileges::keep_private(&database).await?;
    if format < MIGRATIONS.len() {
        migrate(&database).await?;
    }
    let rows = database.read(query("SELECT value FROM pincer_meta WHERE name = 'signing_key'"));
    let key = rows.await?.pop().and_then(|(key,): (String,)| hex::FromHex::from_hex(key).ok());
    Ok((database, key.ok_or_else(|| Error::Corrupt("the signing key is damaged".into()))?))
}

/// Fails unless a database that this release can read is there already.
pub(crate) async fn require(location: &Location) -> Result<(), Error> {
    match peek(location).await? {
        0 => Err(Error::Invalid("there is no Pincer database there".into())),
        _ => Ok(()),
    }
}

/// Finds the format, or 0 if there is no database, and writes nothing.
async fn peek(location: &Location) -> Result<usize, Error> {
    let through = async |database: Result<Database, Error>| {
        let database = database?;
        let format = committed_format(&database).await;
        database.close().await;
        format
    };
    let path = match &location.0 {
        Backend::Postgres(postgres) => return through(Database::postgres(postgres).await).await,
        Backend::Sqlite(path) if !path.exists() => return Ok(0),
        Backend::Sqlite(path) => path,
    };
    // Even a read-only connection would leave a log beside a file that has none.
    let mut log = path.clone().into_os_string();
    log.push("-wal");
    if !Path::new(&log).exists() {
        match through(Database::sqlite(&sqlite_url(path, "mode=ro&immutable=1")?).await).await {
            // Another process may have begun to write meanwhile.
            Err(Error::Unavailable(_)) => {}
            format => return format,
        }
    }
    through(Database::sqlite(&sqlite_url(path, "mode=ro")?).await).await
}

async fn open_file(location: &Location, path: &Path) -> Result<Database, Error> {
    peek(location).await?;
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(|cause| Error::file(folder, cause))?;
    }
    // It will hold the signing key.
    match create_private(path) {
        Err(cause) if cause.kind() != ErrorKind::AlreadyExists => Err(Error::file(path, cause)),
        _ => Ok(()),
    }?;
    let database = Database::sqlite(&sqlite_url(path, "mode=rw")?).await?;
    // SQLite does not wait when two processes make this switch at once.
    let mut tries = 0;
    loop {
        match database.read::<(String,)>(query("PRAGMA journal_mode = WAL")).await {
            Err(Error::Unavailable(cause)) if cause.contains("locked") && tries < 20 => tries += 1,
            outcome => return outcome.map(|_| database),
        }
        tokio::time::sleep(Duration::from_millis(10 * tries)).await;
    }
}

async fn migrate(database: &Database) -> Result<(), Error> {
    let mut session = database.begin_long(Access::Exclusive).await?;
    // Another server may have done it while this one waited for the lock.
    let done = format(database, &mut session).await?;
    for migration in &MIGRATIONS[done..] {
        session.script(migration).await?;
    }
    // Before the commit, so that no other role ever sees the new tables.
    privileges::revoke(database, &mut session).await?;
    if done == 0 {
        let begin = query("INSERT INTO pincer_meta VALUES ('format', '0'), ('signing_key', $1)");
        session.run(begin.bind(hex::encode(random::<32>()?))).await?;
    }
    let stamp = query("UPDATE pincer_meta SET value = $1 WHERE name = 'format'");
    session.run(stamp.bind(MIGRATIONS.len().to_string())).await?;
    session.commit().await
}

async fn committed_format(database: &Database) -> Result<usize, Error> {
    bounded(async {
        let mut session = database.begin(Access::Snapshot).await?;
        let format = format(database, &mut session).await;
        session.roll_back().await?;
        format
    })
    .await
}

async fn format(database: &Database, session: &mut Session) -> Result<usize, Error> {
    let tables = if database.is_postgres {
        "SELECT count(*) FROM pg_tables \
         WHERE schemaname = current_schema() AND tablename = 'pincer_meta'"
    } else {
        "SELECT count(*) FROM sqlite_master WHERE name = 'pincer_meta'"
    };
    if session.row::<(i64,)>(query(tables)).await? == (0,) {
        return Ok(0);
    }
    let (found,): (String,) =
        session.row(query("SELECT value FROM pincer_meta WHERE name = 'format'")).await?;
    match found.parse() {
        Ok(found) if found > MIGRATIONS.len() => {
            Err(Error::Newer { found, known: MIGRATIONS.len() })
        }
        Ok(found) => Ok(found),
        Err(_) => Err(Error::Corrupt(format!("the database's format is {found:?}"))),
    }
}
