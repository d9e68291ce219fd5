//! A release's database opens whole, as SQLite and as Postgres, and its tokens still work.

use std::fs;

use pincer_tests::{Client, Form};
use serde::Deserialize;
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};
use tempfile::TempDir;

use crate::{Facts, Release, get, output, parse, pincer, serve};

/// One whose character is saved, and one who is banned.
#[derive(Deserialize)]
struct Guests {
    saved: Guest,
    banned: Guest,
}

#[derive(Deserialize)]
struct Guest {
    player: String,
    token: String,
}

#[test]
fn the_sqlite_database_has_all_that_it_had() {
    for release in Release::all() {
        let folder = TempDir::new().unwrap();
        fs::copy(release.file("pincer.db"), folder.path().join("pincer.db")).unwrap();
        let data = ["--data", folder.path().to_str().unwrap()];
        assert_whole(&release, &data);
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
        assert_whole(&release, &data);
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
        assert_whole(release, &["--database", &url]);
    }
}

/// Checks what the commands, the console and the script find in the database that `flags` name.
fn assert_whole(release: &Release, flags: &[&str]) {
    let Guests { saved, banned } = serde_json::from_str(&release.read("guests.json")).unwrap();
    let mut facts = Facts::default();
    let mut note = |name, value| flatten(name, &value, &mut facts);
    note("export", parse(&output(pincer(&["data", "export", &saved.player]).args(flags))));

    let server = serve(flags);
    note("console", get(&server, "/admin/api/bans"));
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
    release.assert_kept("database.txt", &facts);
}

/// Notes lines such as `export.scores[0].name = "ada"`. Any other value gives its path alone.
fn flatten(path: &str, value: &Value, facts: &mut Facts) {
    facts.insert(match value {
        // 2 and 2.0 are the same.
        Value::Number(number) => format!("{path} = {}", number.as_f64().unwrap()),
        Value::Bool(_) | Value::String(_) => format!("{path} = {value}"),
        _ => path.into(),
    });
    for (key, member) in value.as_object().into_iter().flatten() {
        flatten(&format!("{path}.{key}"), member, facts);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        flatten(&format!("{path}[{index}]"), item, facts);
    }
}

fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(work)
}
