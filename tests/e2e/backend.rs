//! Endpoints, mail, topics and guests who sign in, through the real server.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::time::SystemTime;

use pincer_tests::{
    Client, Database, Folder, Form, LOGIN, Server, as_player, binary, eventually, jwt, post_office,
};
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::refusal;

const TOKEN: &str = "the-token-of-the-backend-tests";

fn serve(flags: &[&str]) -> Server {
    post_office().serve(&[&["--admin-token", TOKEN], &LOGIN[..], flags].concat())
}

fn post(server: &Server, path: &str, token: &str, sent: Value) -> (u16, Value) {
    server.api("POST", path, token, &sent.to_string())
}

#[track_caller]
fn pay(server: &Server, player: &str, coins: u32, key: &str) -> Value {
    let mail = json!({"player": player, "name": "coins", "data": coins, "key": key});
    let (status, answer) = post(server, "/admin/api/mail", TOKEN, mail);
    assert_eq!(status, 200, "{answer}");
    answer
}

fn join(server: &Server, fields: Value) -> Client {
    Client::try_join(server, Form::Json, fields).unwrap()
}

fn id(client: &Client) -> String {
    client.welcome.player.clone().unwrap()
}

fn heard(client: &mut Client) -> Value {
    client.expect("message")["data"].take()
}

#[test]
fn mail_counts_once_through_retries_an_outage_and_a_crash() {
    let database = Database::default();
    let flags = ["--data", database.path(), "--save-interval", "10"];
    let (mut server, ada) = (serve(&flags), json!({"token": jwt("ada")}));
    assert_eq!(pay(&server, "user:ada", 5, "one")["duplicate"], false);
    assert_eq!(pay(&server, "user:ada", 5, "one")["duplicate"], true);
    let mut client = join(&server, ada.clone());
    assert_eq!(heard(&mut client), 5);
    eventually("the save", || {
        (pay(&server, "user:ada", 5, "one")["delivered"] == true).then_some(())
    });
    assert_eq!(database.saved("user:ada")["coins"], 5);

    // This letter takes effect in the room, and neither that nor its taking can be saved.
    database.execute(
        "CREATE TRIGGER outage BEFORE UPDATE ON pincer_mail BEGIN SELECT RAISE(ABORT, 'down'); END",
    );
    pay(&server, "user:ada", 10, "two");
    assert_eq!(heard(&mut client), 15);
    server.await_log("cannot save");
    let mut client = join(&server, json!({"token": ada["token"], "room": new_room(&server)}));
    client.idle(2);
    assert_eq!(client.ask("coins", Value::Null), 15);
    server.signal(Signal::KILL);
    server.exit_status();
    database.execute("DROP TRIGGER outage");
    assert_eq!(database.saved("user:ada")["coins"], 5);

    let server = serve(&flags);
    let mut client = join(&server, ada);
    assert_eq!(heard(&mut client), 15);
    let mut bob = Client::join(&server, Form::Json);
    client.tell("give", id(&bob).into());
    assert_eq!(heard(&mut bob), 1);
    assert_eq!(database.saved("user:ada")["coins"], 14);
}

fn new_room(server: &Server) -> Value {
    post(server, "/api/rooms", &jwt("ada"), json!({})).1["code"].take()
}

#[test]
fn bad_mail_is_refused_with_its_cause() {
    let server = serve(&[]);
    let deep = (0..17).fold(json!(1), |inner, _| json!([inner]));
    for (field, value, cause) in [
        ("key", Value::Null, "`key`"),
        ("key", "k".repeat(257).into(), "`key`"),
        ("player", "ada".into(), "is not a name"),
        ("name", "".into(), "1 to 64"),
        ("data", "x".repeat(16 << 10).into(), "16384 bytes"),
        ("data", deep, "16 deep"),
    ] {
        let mut mail = json!({"player": "user:ada", "name": "coins", "key": "k"});
        mail[field] = value;
        let (status, answer) = post(&server, "/admin/api/mail", TOKEN, mail);
        assert!(status == 400 && answer["message"].as_str().unwrap().contains(cause), "{answer}");
    }
    assert_eq!(pay(&server, "user:ada", 1, "k")["duplicate"], false);
}

/// Answers every call with its first line, as JSON.
fn echo() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let mut lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let line = json!(lines.next()).to_string();
            let _ = write!(&stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n", line.len());
            let _ = write!(&stream, "Connection: close\r\n\r\n{line}");
            lines.for_each(drop);
        }
    });
    format!("http://{address}")
}

#[test]
fn all_that_reaches_a_room_is_recorded_and_no_secret_is() {
    let (folder, silent) = (Folder::with(&[]), TcpListener::bind("127.0.0.1:0").unwrap());
    let shop = format!("shop={}/buy?key=hunter2-hunter2", echo());
    let slow = format!("slow=http://{}/hunter2", silent.local_addr().unwrap());
    let record = folder.path().to_str().unwrap();
    let mut server =
        serve(&["--endpoint", &shop, "--endpoint", &slow, "--record", record, "--log", "debug"]);
    let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs_f64();
    let before = now();
    let [mut ada, mut bob] = [(); 2].map(|()| Client::join(&server, Form::Json));
    let dates = ada.ask("date", Value::Null);
    let is_right = |date: &Value| (before - 1.0..now() + 1.0).contains(&date.as_f64().unwrap());
    assert!(is_right(&dates[0]) && is_right(&dates[1]), "{dates}");

    // The rest happens while this one waits.
    ada.tell("call", "slow".into());
    bob.tell("call", "shop".into());
    assert_eq!(heard(&mut bob), "POST /buy?key=[secret] HTTP/1.1");
    bob.tell("whisper", json!({"to": id(&ada), "text": "psst"}));
    bob.tell("shout", "one".into());
    assert_eq!(heard(&mut bob), "one");
    post(&server, "/admin/api/publish", TOKEN, json!({"topic": "shout", "data": "two"}));
    post(&server, "/admin/api/tell", TOKEN, json!({"player": id(&ada), "name": "n", "data": "hi"}));
    pay(&server, &id(&ada), 5, "k");
    let mut all = Vec::from_iter((0..6).map(|_| heard(&mut ada).to_string().replace('"', "")));
    all.sort();
    assert_eq!(all, ["5", "hi", "one", "psst", "the endpoint did not answer in time", "two"]);
    assert_eq!(server.metric("pincer_endpoint_failures_total"), Some(1.0));

    drop((ada, bob));
    server.signal(Signal::TERM);
    assert!(server.exit_status().success() && !server.log().contains("hunter2"));
    let files = Vec::from_iter(std::fs::read_dir(folder.path()).unwrap().flatten());
    assert_eq!(files.len(), 2);
    for file in files {
        let verified = binary("pincer").arg("replay").arg(file.path()).arg("--verify").output();
        assert!(verified.as_ref().unwrap().status.success(), "{verified:?}");
    }
}

#[test]
fn a_guest_who_signs_in_as_it_plays_keeps_its_last_coin() {
    let database = Database::default();
    let server = serve(&["--data", database.path(), "--save-interval", "10"]);
    let mut guest = Client::join(&server, Form::Json);
    pay(&server, &id(&guest), 5, "one");
    assert_eq!(heard(&mut guest), 5);
    let (old_id, old_join, token) = (id(&guest), as_player(&guest), guest.welcome.token.clone());
    let sign_in =
        |account: &str, guest| post(&server, "/api/sign-in", account, json!({"guest": guest}));

    let other_guest = Client::join(&server, Form::Json);
    assert_eq!(sign_in(other_guest.welcome.token.as_ref().unwrap(), json!(token)).0, 401);
    assert_eq!(sign_in(&jwt("ada"), json!(old_id)).1["code"], "unknown_guest");
    database.ban(&id(&other_guest));
    assert_eq!(sign_in(&jwt("ada"), json!(other_guest.welcome.token)).1["code"], "banned");
    for _ in 0..2 {
        let moved = json!({"player": "user:ada", "slots": [{"from": 0, "to": 0}]});
        assert_eq!(sign_in(&jwt("ada"), json!(token)), (200, moved));
    }
    assert_eq!(guest.ending().0, "replaced");
    assert_eq!(sign_in(&jwt("bob"), json!(token)).1["code"], "unknown_guest");
    assert_eq!(refusal(&server, Form::Json, old_join), "bad_token");

    assert_eq!(pay(&server, &old_id, 5, "one")["duplicate"], true);
    assert_eq!(pay(&server, &old_id, 2, "two")["player"], "user:ada");
    let mut ada = join(&server, json!({"token": jwt("ada")}));
    assert_eq!((heard(&mut ada)["guest"].take(), heard(&mut ada)), (old_id.into(), 7.into()));
}

#[test]
fn a_guest_who_signs_in_leaves_a_stored_room_whole_for_the_others() {
    let (game, database) = (post_office(), Database::default());
    game.write("game.toml", "script = 'main.luau'\nmaps.main.size = [8, 8]\nrooms.persist = true");
    let flags = [&["--data", database.path()], &LOGIN[..]].concat();
    let mut old = game.serve(&flags);
    let [guest, bob] = [(); 2].map(|()| Client::join(&old, Form::Json));
    let new = game.serve(&flags);
    old.signal(Signal::TERM);
    assert!(old.exit_status().success());

    let body = json!({"guest": guest.welcome.token});
    assert_eq!(post(&new, "/api/sign-in", &jwt("ada"), body).0, 200);
    let back = join(&new, json!({"resume": bob.welcome.resume}));
    assert_eq!((back.welcome.room, back.welcome.hero), (bob.welcome.room, bob.welcome.hero));
}
