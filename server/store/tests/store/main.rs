//! One suite for both databases. The Postgres half runs under `.ci/services`.

mod calls;
mod characters;
mod guests;
mod locations;
mod mail;
mod outages;
mod parties;
mod privileges;
mod rented;
mod rooms;
mod shared;
mod upkeep;

use std::sync::atomic::{AtomicU32, Ordering};

use pincer_store::{
    Batch, Call, Character, Entry, Epoch, Location, Replied, Reply, Request, Saved, Score, Store,
};
use serde_json::Value;
use sqlx::{AnyConnection, AssertSqlSafe, Connection, Executor};
use tempfile::TempDir;

/// Makes tests of each `async fn(&Fixture)`: on SQLite, on Postgres, and through a pooler.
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
        mod pgbouncer {
            $(#[tokio::test]
            #[ignore = "needs PgBouncer"]
            async fn $test() {
                super::$test(&crate::Fixture::on("PGBOUNCER_TRANSACTION").await).await;
            })*
        }
    };
}
use on_both;

const ODD_TEXT: &str = "a\0b\\0 '; DROP TABLE pincer_meta; -- $1 ? % \"é🦀\u{202e}\r\n";

/// A database that nothing has touched.
struct Fixture {
    /// Goes round any pooler.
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
        Self::on("POSTGRES").await
    }

    async fn on(server: &str) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let server = service(server);
        let count = COUNT.fetch_add(1, Ordering::Relaxed);
        let name = format!("store_{}_{count}", std::process::id());
        let create = AssertSqlSafe(format!("CREATE DATABASE {name}"));
        connect(&service("POSTGRES")).await.execute(create).await.unwrap();
        let mut url = url::Url::parse(&server).unwrap();
        url.set_path(&name);
        let location = Location::url(url.as_str()).unwrap();
        url.set_port(url::Url::parse(&service("POSTGRES")).unwrap().port()).unwrap();
        Self { location, url: url.into(), scratch: TempDir::new().unwrap() }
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

    async fn count(&self, sql: &'static str) -> i64 {
        sqlx::query_scalar(sql).fetch_one(&mut connect(&self.url).await).await.unwrap()
    }

    /// Goes behind the store's back.
    async fn sql(&self, sql: &'static str) {
        let mut connection = connect(&self.url).await;
        connection.execute(sql).await.unwrap();
        connection.close().await.unwrap();
    }
}

fn service(name: &str) -> String {
    std::env::var(format!("PINCER_TEST_{name}")).expect("run this under .ci/services")
}

async fn connect(url: &str) -> AnyConnection {
    sqlx::any::install_default_drivers();
    AnyConnection::connect(url).await.unwrap()
}

fn purse(gold: u32) -> Character {
    let data = format!(r#"{{"gold":{gold}}}"#);
    Character {
        name: "ada".into(),
        class: None,
        map: "main".into(),
        at: [1.5, 2.25],
        fallbacks: Vec::new(),
        data,
    }
}

fn entry(player: &str, epoch: Epoch, gold: u32) -> Entry {
    Entry { player: player.into(), slot: 0, epoch, may_have_traded: true, save: purse(gold) }
}

async fn claim(store: &Store, player: &str) -> Epoch {
    store.claim(player, 0).await.unwrap().epoch
}

/// The outcome of a batch with no calls.
fn written(deleted: &[&str]) -> Saved {
    Saved::Written { deleted: deleted.iter().map(|&id| id.into()).collect(), replies: vec![] }
}

/// Saves a batch, all of which must be written.
async fn write(store: &Store, batch: Vec<Entry>) {
    assert_eq!(store.save(batch).await.unwrap(), written(&[]));
}

/// The gold in a player's first slot, read with no claim.
async fn gold(store: &Store, player: &str) -> Option<u64> {
    store.export(player).await.unwrap().characters.first()?.data["gold"].as_u64()
}

/// A call that has never been sent.
fn call(request: Request) -> Call {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    Call { number: COUNT.fetch_add(1, Ordering::Relaxed).into(), request: request.into() }
}

async fn replies(store: &Store, batch: Batch) -> Vec<Replied> {
    match store.save(batch).await.unwrap() {
        Saved::Written { replies, .. } => replies,
        stale => panic!("{stale:?}"),
    }
}

/// Scripts' calls, each in a batch of its own.
trait Calls {
    async fn ask(&self, request: Request) -> Replied;

    async fn get(&self, key: &str) -> Result<Value, String> {
        let Reply::Json(json) = self.ask(Request::Get { key: key.into() }).await? else { panic!() };
        Ok(serde_json::from_str(&json).unwrap())
    }

    async fn set(&self, key: &str, value: &Value) -> Replied {
        self.ask(Request::Set { key: key.into(), json: value.to_string().into() }).await
    }

    async fn add(&self, key: &str, amount: i64) -> Result<i64, String> {
        let Reply::Sum(sum) = self.ask(Request::Add { key: key.into(), amount }).await? else {
            panic!()
        };
        Ok(sum)
    }

    async fn submit(&self, board: &str, score: &Score) -> Replied {
        self.ask(Request::Submit { board: board.into(), score: score.clone() }).await
    }

    async fn top(&self, board: &str, count: u32) -> Result<Vec<Score>, String> {
        let top = Request::Top { board: board.into(), count };
        let Reply::Scores(scores) = self.ask(top).await? else { panic!() };
        Ok(scores)
    }
}

impl Calls for Store {
    async fn ask(&self, request: Request) -> Replied {
        replies(self, Batch { calls: vec![call(request)], ..Batch::default() }).await.remove(0)
    }
}
