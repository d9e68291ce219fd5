//! `pincer data`, and sign-in, beside a running server.

use std::process::Output;

use pincer_tests::{Client, Database, Form, Server, binary, eventually};
use serde_json::{Value, json};

use crate::{FIELD, as_player, market, refusal};

fn data(arguments: &[&str]) -> Output {
    binary("pincer").arg("data").args(arguments).output().unwrap()
}

/// A player with 7 coins in the database, and its id.
fn saved_player(server: &Server, database: &Database) -> (Client, String) {
    let mut client = Client::join(server, Form::Json);
    let id = client.welcome.player.clone().unwrap();
    client.ask("earn", 7.into());
    eventually("the save", || (database.saved(&id)["coins"] == 7).then_some(()));
    (client, id)
}

#[test]
fn a_player_who_is_deleted_while_playing_does_not_come_back() {
    let database = Database::default();
    let server = market().serve(&["--data", database.path(), "--save-interval", "0.1"]);
    let (mut client, id) = saved_player(&server, &database);
    let export = || data(&["export", &id, "--data", database.path()]);
    let exported: Value = serde_json::from_slice(&export().stdout).unwrap();
    assert_eq!(exported["characters"][0]["data"], json!({"coins": 7}));

    assert!(data(&["delete", &id, "--data", database.path()]).status.success());
    let rejoin = as_player(&client);
    client.tell("drop_coin", Value::Null);
    assert_eq!(client.ending().0, "kicked");
    assert_eq!(export().status.code(), Some(1));
    assert_eq!(Client::try_join(&server, Form::Json, rejoin).unwrap().ask("earn", 0.into()), 0);
}

#[test]
fn a_backup_of_a_running_server_brings_back_its_guests_and_characters() {
    let (database, folder) = (Database::default(), tempfile::tempdir().unwrap());
    let path = |name| folder.path().join(name).to_str().unwrap().to_owned();
    let server = market().serve(&["--data", database.path(), "--save-interval", "0.1"]);
    let (client, _) = saved_player(&server, &database);
    assert!(data(&["backup", &path("copy.db"), "--data", database.path()]).status.success());
    let restore = || data(&["restore", &path("copy.db"), "--data", &path("new")]).status.code();
    assert_eq!((restore(), restore()), (Some(0), Some(2)));

    let restored = market().serve(&["--data", &path("new")]);
    let mut again = Client::try_join(&restored, Form::Json, as_player(&client)).unwrap();
    assert_eq!(again.ask("earn", 0.into()), 7);
}

#[test]
fn a_jwt_signs_a_player_in_where_guests_are_off() {
    let keys = concat!(env!("CARGO_MANIFEST_DIR"), "/../server/src/identity/rs256.json");
    let sample: Value = serde_json::from_slice(&std::fs::read(keys).unwrap()).unwrap();
    let flags = ["--jwks", keys, "--jwt-issuer", "login", "--jwt-audience", "game", "--no-guests"];
    let server = Server::start(FIELD, &flags);
    let client = Client::try_join(&server, Form::Json, json!({"token": sample["token"]})).unwrap();
    assert_eq!(client.welcome.player.as_deref(), Some("user:ada"));
    assert_eq!(refusal(&server, Form::Json, json!({})), "sign_in_required");
}

#[test]
fn no_password_reaches_an_error_or_the_help() {
    let folder = tempfile::tempdir().unwrap();
    let sqlite = format!("sqlite:{}", folder.path().join("saves.db").display());
    // A socket that is bound and not listening refuses connections, and keeps its port.
    let closed = socket2::Socket::new(socket2::Domain::IPV4, socket2::Type::STREAM, None).unwrap();
    closed.bind(&std::net::SocketAddr::from(([127, 0, 0, 1], 0)).into()).unwrap();
    let closed = closed.local_addr().unwrap().as_socket().unwrap();
    let cases = [
        (format!("postgres://ada:hunter2@{closed}/game"), None, 1),
        (format!("postgres://ada:hunter2/x@{closed}/game"), None, 2),
        (sqlite.clone(), Some(format!("redis://:hunter2@{closed}")), 1),
        (sqlite, Some(format!("http://:hunter2@{closed}")), 2),
    ];
    for (database, redis, status) in cases {
        for (last, status) in [("--log=debug", status), ("--help", 0)] {
            let mut command = binary("pincer");
            command.args(["serve", "--listen", "127.0.0.1:0", "--public-url", "ws://a/ws", last]);
            command.env("PINCER_DATABASE", &database);
            let output =
                command.envs(redis.iter().map(|url| ("PINCER_REDIS", url))).output().unwrap();
            assert_eq!(output.status.code(), Some(status), "{output:?}");
            assert!(!format!("{output:?}").contains("hunter2"), "{output:?}");
        }
    }
}
