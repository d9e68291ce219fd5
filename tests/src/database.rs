//! A data folder that a test can look into, and hold up, while a server uses it.

use std::cell::RefCell;

use pincer_store::{BanTerms, Location, Store};
use serde_json::Value;
use sqlx::sqlite::{SqliteConnectOptions, SqliteConnection};
use sqlx::{Connection, Executor};
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};

/// A SQLite database in a temporary folder.
pub struct Database {
    store: Store,
    connection: RefCell<SqliteConnection>,
    runtime: Runtime,
    folder: TempDir,
}

impl Default for Database {
    fn default() -> Self {
        let folder = TempDir::new().unwrap();
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let store = runtime.block_on(Store::open(&Location::folder(folder.path()))).unwrap();
        let options = SqliteConnectOptions::new().filename(folder.path().join("pincer.db"));
        let options = options.busy_timeout(crate::PATIENCE);
        let connection = runtime.block_on(SqliteConnection::connect_with(&options)).unwrap();
        Self { store, connection: connection.into(), runtime, folder }
    }
}

impl Database {
    /// The value for `--data`.
    pub fn path(&self) -> &str {
        self.folder.path().to_str().unwrap()
    }

    /// The script's table in a player's first slot, or null if nothing is saved there.
    pub fn saved(&self, player: &str) -> Value {
        let export = self.runtime.block_on(self.store.export(player)).unwrap();
        export.characters.first().map(|character| character.data.clone()).unwrap_or_default()
    }

    /// The number that a query gives.
    pub fn number(&self, sql: &'static str) -> i64 {
        let connection = &mut *self.connection.borrow_mut();
        self.runtime.block_on(sqlx::query_scalar(sql).fetch_one(connection)).unwrap()
    }

    /// Bans a player for good.
    pub fn ban(&self, player: &str) {
        self.runtime.block_on(self.store.ban(player, &BanTerms::default())).unwrap();
    }

    /// Makes every other writer wait until [`Self::release`].
    pub fn hold(&self) {
        self.execute("BEGIN IMMEDIATE");
    }

    /// Lets writers go on.
    pub fn release(&self) {
        self.execute("COMMIT");
    }

    /// Runs a statement.
    pub fn execute(&self, sql: &'static str) {
        self.runtime.block_on(self.connection.borrow_mut().execute(sql)).unwrap();
    }
}
