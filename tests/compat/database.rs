//! A release's database opens whole, as SQLite and as Postgres, and its tokens still work.

use std::fs;

use pincer_tests::{Client, Form, Server};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sqlx::sqlite::{SqliteConnectOptions, SqliteConnection};
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection, query_as, query_scalar};
use tempfile::TempDir;

use crate::facts::{Detail, Facts};
use crate::{Release, call, drain, output, parse, pincer};

/// One whose character is saved, and one who is banned.
#[derive(Serialize, Deserialize)]
struct Guests {
    saved: Guest,
    banned: Guest,
}

#[derive(Serialize, Deserialize)]
struct Guest {
    player: String,
    token: String,
}

pub(crate) fn freeze(release: &Release) {
    let folder = TempDir::new().unwrap();
    let data = ["--data", folder.path().to_str().unwrap()];
    let server = release.serve(&data);
    let [saved, banned, deleted] = [(); 3].map(|()| play_as_new_guest(&server));
    call(&server, "POST /admin/api/ban", &json!({"player": banned.player, "reason": "naïve"}));
    drain(server);
    output(pincer(&["data", "delete", &deleted.player]).args(data));

    let _ = fs::remove_file(release.file("pincer.db"));
    output(pincer(&["data", "backup"]).arg(release.file("pincer.db")).args(data));
    release.write("postgres.sql", &block_on(dump(release)));
    let guests = serde_json::to_string_pretty(&Guests { saved, banned }).unwrap();
    release.write("guests.json", &(guests + "\n"));
    contents(release, &data).freeze(release, "database.txt");
}

#[test]
fn the_sqlite_database_has_all_that_it_had() {
    for release in Release::all() {
        let folder = TempDir::new().unwrap();
        fs::copy(release.file("pincer.db"), folder.path().join("pincer.db")).unwrap();
        let data = ["--data", folder.path().to_str().unwrap()];
        contents(&release, &data).assert_keeps(&release, "database.txt");
    }
}

#[test]
fn the_same_file_restores_as_a_backup() {
    for release in Release::all() {
        let folder = TempDir::new().unwrap();
        let (backup, restored) = (folder.path().join("backup.db"), folder.path().join("restored"));
        fs::copy(release.file("pincer.db"), &backup).unwrap();
        let data = ["--data", restored.to_str().unwrap()];
        output(pincer(&["data", "restore"]).arg(backup).args(data));
        contents(&release, &data).assert_keeps(&release, "database.txt");
    }
}

#[test]
#[ignore = "needs Postgres"]
fn the_postgres_database_has_all_that_it_had() {
    let server = std::env::var("PINCER_TEST_POSTGRES").expect("run this under .ci/services");
    for (index, release) in Release::all().iter().enumerate() {
        let name = format!("compat_{}_{index}", std::process::id());
        let url = format!("{}/{name}", server.rsplit_once('/').unwrap().0);
        for (url, sql) in
            [(&server, format!("CREATE DATABASE {name}")), (&url, release.read("postgres.sql"))]
        {
            block_on(async { PgConnection::connect(url).await?.execute(AssertSqlSafe(sql)).await })
                .unwrap();
        }
        contents(release, &["--database", &url]).assert_keeps(release, "database.txt");
    }
}

fn play_as_new_guest(server: &Server) -> Guest {
    let mut client =
        Client::try_join(server, Form::Json, json!({"class": "mage", "slot": 3})).unwrap();
    client.play(4, &json!({"move": [0, -1]}));
    client.ask("keep", Value::Null);
    let (player, token) = (client.welcome.player.clone(), client.welcome.token.clone());
    client.leave();
    Guest { player: player.unwrap(), token: token.unwrap() }
}

/// What the commands, the console and the script find in the database that `flags` name.
fn contents(release: &Release, flags: &[&str]) -> Facts {
    let Guests { saved, banned } = serde_json::from_str(&release.read("guests.json")).unwrap();
    let mut facts = Facts::default();
    let mut note = |name, value| facts.note_json(name, &value, Detail::Values);
    note("export", parse(&output(pincer(&["data", "export", &saved.player]).args(flags))));

    let server = release.serve(flags);
    note("console", call(&server, "GET /admin/api/bans", &Value::Null));
    let join = |guest: &Guest| {
        Client::try_join(&server, Form::Json, json!({"token": guest.token, "slot": 3}))
    };
    assert_eq!(join(&banned).err().as_deref(), Some("banned"));
    let mut client = join(&saved).unwrap();
    assert_eq!(client.welcome.player, Some(saved.player));
    note("character", client.ask("recall", Value::Null));
    note("motto", client.ask("value", json!("motto \\ \0")));
    note("visits", client.ask("value", json!("visits")));
    note("fastest", client.ask("scores", json!("fastest")));
    facts
}

/// The tables and their rows as SQL, which suits Postgres since the two share their schema.
async fn dump(release: &Release) -> String {
    let file = SqliteConnectOptions::new().filename(release.file("pincer.db")).immutable(true);
    let mut database = SqliteConnection::connect_with(&file).await.unwrap();
    let parts = query_as("SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL");
    let parts: Vec<(String, String, String)> = parts.fetch_all(&mut database).await.unwrap();
    let mut dump = String::new();
    for (sort, name, definition) in parts {
        dump += &format!("{definition};\n");
        if sort == "table" {
            let columns = query_scalar("SELECT 'quote(' || name || ')' FROM pragma_table_info($1)");
            let columns: Vec<String> = columns.bind(&name).fetch_all(&mut database).await.unwrap();
            let select = format!("SELECT {} FROM {name}", columns.join(" || ', ' || "));
            let rows: Vec<String> =
                query_scalar(AssertSqlSafe(select)).fetch_all(&mut database).await.unwrap();
            assert!(!rows.is_empty(), "nothing puts a row in {name}");
            dump.extend(rows.iter().map(|row| format!("INSERT INTO {name} VALUES ({row});\n")));
        }
    }
    dump
}

fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(work)
}
