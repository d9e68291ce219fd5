//! One suite for both databases. The Postgres half runs under `.ci/services`.

mod characters;
mod locations;
mod outages;
mod shared;
mod upkeep;

use std::sync::atomic::{AtomicU32, Ordering};

use pincer_store::{Entry, Epoch, Location, Save, Saved, Store};
use sqlx::{AnyConnection, AssertSqlSafe, Connection, Executor};
use tempfile::TempDir;

/// Makes two tests of each `async fn(&Fixture)`.
macro_rules! on_both {
    ($($test:ident),* $(,)?) => {
        mod sqlite {
            $(#[tokio::test]
            async fn $test() {
                super::$test(&crate::Fixture::sqlite()).await;
            })*
        }
        mod postgres {
            $(#[tokio::test]
            #[ignore = "needs Postgres"]
            async fn $test() {
                super::$test(&crate::Fixture::postgres().await).await;
            })*
        }
    };
}
use on_both;

const ODD_TEXT: &str = "a\0b\\0 '; DROP TABLE pincer_meta; -- $1 ? % \"é🦀\u{202e}\r\n";

/// A database that nothing has touched.
struct Fixture {
    url: String,
    location: Location,
    scratch: TempDir,
}

impl Fixture {
    fn sqlite() -> Self {
        let scratch = TempDir::new().unwrap();
        Self::at(format!("sqlite:{}", scratch.path().join("pincer.db").display()), scratch)
    }

    async fn postgres() -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let server = std::env::var("PINCER_TEST_POSTGRES").expect("run this under .ci/services");
        let count = COUNT.fetch_add(1, Ordering::Relaxed);
        let name = format!("store_{}_{count}", std::process::id());
        let create = AssertSqlSafe(format!("CREATE DATABASE {name}"));
        connect(&server).await.execute(create).await.unwrap();
        let mut url = url::Url::parse(&server).unwrap();
        url.set_path(&name);
        Self::at(url.into(), TempDir::new().unwrap())
    }

    fn at(url: String, scratch: TempDir) -> Self {
        Self { location: Location::url(&url).unwrap(), url, scratch }
    }

    /// Another untouched database of the same kind.
    async fn sibling(&self) -> Self {
        if self.location.is_shared() { Self::postgres().await } else { Self::sqlite() }
    }

    async fn open(&self) -> Store {
        Store::open(&self.location).await.unwrap()
    }

    /// Goes behind the store's back.
    async fn sql(&self, sql: &'static str) {
        let mut connection = connect(&self.url).await;
        connection.execute(sql).await.unwrap();
        connection.close().await.unwrap();
    }
}

async fn connect(url: &str) -> AnyConnection {
    sqlx::any::install_default_drivers();
    AnyConnection::connect(url).await.unwrap()
}

fn purse(gold: u32) -> Save {
    let data = format!(r#"{{"gold":{gold}}}"#);
    Save { name: "ada".into(), class: None, map: "main".into(), at: [1.5, 2.25], data }
}

fn entry(player: &str, epoch: Epoch, gold: u32) -> Entry {
    Entry { player: player.into(), slot: 0, epoch, save: purse(gold) }
}

async fn claim(store: &Store, player: &str) -> Epoch {
    store.claim(player, 0).await.unwrap().epoch
}

/// Saves a batch, all of which must be written.
async fn write(store: &Store, batch: Vec<Entry>) {
    assert_eq!(store.save(batch).await.unwrap(), Saved::Written { deleted: vec![] });
}

/// The gold in a player's first slot, read with no claim.
async fn gold(store: &Store, player: &str) -> Option<u64> {
    store.export(player).await.unwrap().characters.first()?.data["gold"].as_u64()
}
