//! Makes a release's fixtures, by playing `game/` with this version.

use std::fs;
use std::path::Path;
use std::process::Command;

use pincer_tests::{Client, Database, Folder, Form, LOGIN, Server, eventually, jwt};
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{ADMIN_TOKEN, admin, new_postgres, output, pincer, post, serve};

pub(crate) fn make(release: &Path) {
    let (database, recordings) = (Database::default(), Folder::with(&[]));
    let data = ["--data", database.path()];
    // It starts first, or it would take the room that the other stores.
    let mut stranded = serve(&[&data[..], &["--stop-timeout", "4"]].concat());
    let endpoint = format!("peer=http://{}/admin/api/publish", stranded.address);
    let header = format!("peer=Authorization: Bearer {ADMIN_TOKEN}");
    let backend = ["--endpoint", &endpoint, "--endpoint-header", &header];
    let record = ["--record", recordings.path().to_str().unwrap()];
    let mut server = serve(&[&data[..], &backend, &record, &LOGIN].concat());

    let [saved, banned, deleted, signed_in] = ["ada", "mal", "eve", "sam"].map(|name| {
        let mut client = join(&server, name, Value::Null);
        client.ask("keep", Value::Null);
        let guest = guest(&client);
        client.leave();
        guest
    });
    server.await_metric("pincer_heroes", |heroes| heroes == 0.0);
    admin(&server, "ban", json!({"player": banned["player"], "reason": "naïve"}));
    output(pincer(&["data", "delete", deleted["player"].as_str().unwrap()]).args(data));
    post(&server, "/api/sign-in", &jwt("sam"), json!({"guest": signed_in["token"]}));
    admin(&server, "mail", letter(&saved["player"], "waits"));

    let seated = tour(&server);
    let mut journalled = join(&stranded, "cy", Value::Null);
    journalled.ask("keep", Value::Null);
    admin(&stranded, "mail", letter(&json!(journalled.welcome.player), "is saved"));
    journalled.expect("message");
    server.signal(Signal::TERM);
    assert!(server.exit_status().success());

    database.hold();
    journalled.ask("spend", saved["player"].clone());
    stranded.signal(Signal::TERM);
    assert_eq!(stranded.exit_status().code(), Some(1));
    database.release();

    _ = fs::remove_dir_all(release);
    fs::create_dir(release).unwrap();
    let guests = json!({
        "saved": saved,
        "banned": banned,
        "signed_in": signed_in,
        "seated": Vec::from_iter(seated.iter().map(guest)),
        "journalled": guest(&journalled),
    });
    fs::write(release.join("guests.json"), format!("{guests:#}\n")).unwrap();
    copy_one(recordings.path(), &seated[0].welcome.room, &release.join("tour.pincerec"));
    copy_one(database.path().as_ref(), ".journal", &release.join("unsaved.journal"));
    output(pincer(&["data", "backup"]).arg(release.join("pincer.db")).args(data));
    dump(&release.join("pincer.db"), &release.join("postgres.sql"));
}

/// Two players in a private room, who form a party and hear from each part of a backend.
fn tour(server: &Server) -> [Client; 2] {
    let room = post(server, "/api/rooms", "", json!({}))["code"].take();
    let [mut bob, mut dee] = ["bob", "dee"].map(|name| join(server, name, room.clone()));
    bob.play(10, &json!({"move": [1, -0.3], "use": "strike"}));
    bob.ask("furnish", Value::Null);
    bob.expect("message");
    let player = json!(bob.welcome.player);
    for (action, body) in [
        ("mail", letter(&player, "is taken")),
        ("publish", json!({"topic": "news", "data": "☃"})),
        ("tell", json!({"player": player, "name": "whisper", "data": "☃"})),
    ] {
        admin(server, action, body);
        bob.expect("message");
    }

    let act = |client: &mut Client, action: &str, target: &str| {
        let request = json!({"type": "party", "id": 1, "action": action, "target": target});
        eventually(action, || {
            client.say(&request.to_string());
            client.expect("reply")["error"].is_null().then_some(())
        });
    };
    act(&mut bob, "invite", "dee");
    act(&mut dee, "accept", "bob");
    act(&mut bob, "queue", "raid");
    dee.idle(2);
    [bob, dee]
}

fn join(server: &Server, name: &str, room: Value) -> Client {
    let fields = json!({"name": name, "class": "mage", "slot": 3, "room": room});
    Client::try_join(server, Form::Binary, fields).unwrap()
}

fn guest(Client { welcome, .. }: &Client) -> Value {
    json!({"player": welcome.player, "token": welcome.token, "resume": welcome.resume})
}

fn letter(player: &Value, key: &str) -> Value {
    json!({"player": player, "name": "gems", "data": {"count": 5, "note": "☃"}, "key": key})
}

/// Copies the file of a folder that has `part` in its name.
fn copy_one(folder: &Path, part: &str, to: &Path) {
    let mut files = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let file = files.find(|file| file.file_name().to_string_lossy().contains(part)).unwrap();
    fs::write(to, fs::read(file.path()).unwrap()).unwrap();
}

fn dump(backup: &Path, to: &Path) {
    let url = new_postgres("freeze");
    output(pincer(&["data", "restore", "--database", &url]).arg(backup));
    let sql = output(Command::new("pg_dump").args(["--inserts", "--no-owner", &url]));
    // Those are commands of psql.
    let lines = sql.lines().filter(|line| !line.starts_with('\\'));
    fs::write(to, String::from_iter(lines.flat_map(|line| [line, "\n"]))).unwrap();
}
