//! A release's database opens whole, as SQLite and as Postgres, and its tokens still work. So do
//! the rooms and the parties in it, and the journal beside it.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use pincer_tests::{Client, Form, Server, eventually};
use serde::Deserialize;
use serde_json::{Value, json};
use sqlx::{PgConnection, SqliteConnection};
use tempfile::TempDir;

use crate::support::{admin, execute, get, new_postgres, output, parse, pincer, post, serve};
use crate::{Facts, Release};

const JOURNAL: &str = "unsaved.journal";

#[derive(Deserialize)]
struct Guests {
    saved: Guest,
    banned: Guest,
    /// The first release had none of these.
    #[serde(flatten)]
    online: Option<Online>,
}

#[derive(Deserialize)]
struct Online {
    /// Its characters are now those of `user:sam`.
    signed_in: Guest,
    /// They are in a stored room, and in a party that queues.
    seated: [Guest; 2],
    /// Its last save, and its room, are in the journal.
    journalled: Guest,
}

#[derive(Deserialize)]
struct Guest {
    player: String,
    token: String,
    resume: Option<String>,
}

#[test]
fn the_sqlite_database_has_all_that_it_had() {
    for release in Release::all() {
        let folder = TempDir::new().unwrap();
        copy_database(&release, &folder.path().join("pincer.db"));
        assert_whole(&release, folder.path(), &[]);
    }
}

#[test]
fn the_same_file_restores_as_a_backup() {
    for release in Release::all() {
        let folder = TempDir::new().unwrap();
        let (backup, restored) = (folder.path().join("backup.db"), folder.path().join("restored"));
        copy_database(&release, &backup);
        output(pincer(&["data", "restore"]).arg(backup).arg("--data").arg(&restored));
        assert_whole(&release, &restored, &[]);
    }
}

#[test]
#[ignore = "needs Postgres"]
fn the_postgres_database_has_all_that_it_had() {
    for release in Release::all() {
        let url = new_postgres(release.version());
        execute::<PgConnection>(&url, release.read("postgres.sql"));
        renewal(&release).into_iter().for_each(|sql| execute::<PgConnection>(&url, sql));
        assert_whole(&release, TempDir::new().unwrap().path(), &["--database", &url]);
    }
}

fn guests(release: &Release) -> Guests {
    serde_json::from_str(&release.read("guests.json")).unwrap()
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64
}

/// Stored rooms expire, so they are dated today.
fn renewal(release: &Release) -> Option<String> {
    guests(release).online.map(|_| format!("UPDATE pincer_rooms SET stored_at = {}", now()))
}

fn copy_database(release: &Release, to: &Path) {
    fs::copy(release.file("pincer.db"), to).unwrap();
    if let Some(sql) = renewal(release) {
        execute::<SqliteConnection>(&format!("sqlite:{}", to.display()), sql);
    }
}

/// Dates it today, likewise.
fn copy_journal(release: &Release, to: &Path) {
    let journal = release.read(JOURNAL);
    let (head, body) = journal.split_once('\n').unwrap();
    let mut head = parse(head);
    head["kept_at"] = now().into();
    fs::write(to, format!("{head}\n{body}")).unwrap();
}

/// In a new room, so that nobody stands where its hero was.
fn join(server: &Server, guest: &Guest) -> Result<Client, String> {
    let room = post(server, "/api/rooms", "", json!({}))["code"].take();
    Client::try_join(server, Form::Json, json!({"token": guest.token, "slot": 3, "room": room}))
}

/// Checks what the commands, the console and the script find, with this data folder.
fn assert_whole(release: &Release, folder: &Path, database: &[&str]) {
    let Guests { saved, banned, online } = guests(release);
    assert_eq!(online.is_some(), release.file(JOURNAL).exists());
    let flags = [&["--data", folder.to_str().unwrap()], database].concat();
    let mut facts = Facts::default();
    let mut note = |name: &str, value| flatten(name, &value, &mut facts);
    let export = |player| parse(&output(pincer(&["data", "export", player]).args(&flags)));
    note("export", export(&saved.player));
    if let Some(Online { seated, .. }) = &online {
        note("account", export("user:sam"));
        note("leader", export(&seated[0].player));
        copy_journal(release, &folder.join(JOURNAL));
    }

    let server = serve(&flags);
    assert!(!folder.join(JOURNAL).exists(), "the journal is not written");
    note("console", get(&server, "/admin/api/bans"));
    assert_eq!(join(&server, &banned).err().as_deref(), Some("banned"));
    if let Some(online) = &online {
        note("online", come_back(&server, online));
    }
    let mut client = join(&server, &saved).unwrap();
    assert_eq!(client.welcome.player, Some(saved.player));
    if online.is_some() {
        // One waited in the database, and the other in the journal.
        note("letters", json!([(); 2].map(|()| client.expect("message")["data"].take())));
    }
    note("character", client.ask("recall", Value::Null));
    note("motto", client.ask("value", json!("motto \\ \0")));
    note("visits", client.ask("value", json!("visits")));
    note("fastest", client.ask("scores", json!("fastest")));
    facts.retain(|fact| !fact.contains("stored_at"));
    release.assert_kept("database.txt", &facts);
}

/// What those who were playing at the stop find.
fn come_back(server: &Server, Online { signed_in, seated, journalled }: &Online) -> Value {
    assert_eq!(join(server, signed_in).err().as_deref(), Some("bad_token"));
    let resume = |guest: &Guest| {
        Client::try_join(server, Form::Json, json!({"resume": guest.resume})).unwrap()
    };
    let [mut bob, _dee] = seated.each_ref().map(resume);
    let party = eventually("the party to be together", || {
        Some(bob.expect("party")).filter(|party| party["members"][1]["online"] == true)
    });
    let again = json!({"player": seated[0].player, "name": "gems", "key": "is taken"});
    let mut cy = resume(journalled);
    json!({
        "party": {"members": party["members"], "queue": party["queue"]},
        "mail": admin(server, "mail", again),
        "stored": {"code": bob.welcome.room, "room": bob.ask("survey", Value::Null)},
        "journalled": {"code": cy.welcome.room, "room": cy.ask("survey", Value::Null)},
    })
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
