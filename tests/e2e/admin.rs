//! The console's API. The console itself is tested in a browser, under `web/test/browser`.

use pincer_tests::{Client, Folder, Form, Server, eventually};
use serde_json::{Value, json};

use crate::FIELD;
use crate::visit::{Headers, request};

const TOKEN: &str = "0123456789abcdef-token";
const RIGHT: Headers = &[("Authorization", "Bearer 0123456789abcdef-token")];
const FLAGS: [&str; 6] =
    ["--admin-token", TOKEN, "--trusted-proxies", "loopback", "--log", "debug"];

fn call(server: &Server, method: &str, name: &str, body: &str) -> (u16, Value) {
    let line = format!("{method} /admin/api{name}");
    let (status, response) = request(server.connect(), &line, RIGHT, body);
    (status, serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap())
}

fn read(server: &Server, name: &str) -> Value {
    let (status, answer) = call(server, "GET", name, "");
    assert_eq!(status, 200, "{answer}");
    answer
}

fn order(server: &Server, name: &str, body: Value) -> u16 {
    call(server, "POST", name, &body.to_string()).0
}

/// Every route that the server says it has, and some that it has not.
fn every_path(server: &Server) -> Vec<String> {
    let routes = read(server, "")["routes"].as_array().unwrap().clone();
    let listed: Vec<_> = routes.iter().map(|route| route["path"].as_str().unwrap()).collect();
    assert!(listed.contains(&"/admin/api/drain"));
    let others = ["/admin", "/admin/", "/admin/index.html", "/admin/api/", "/admin//api/status"];
    listed.into_iter().chain(others).map(str::to_owned).collect()
}

#[test]
fn every_route_refuses_a_missing_or_wrong_token_and_is_closed_without_one() {
    let (server, closed) = (Server::start(FIELD, &FLAGS), Server::start(FIELD, &[]));
    let wrong = [
        "".to_owned(),
        "Bearer ".to_owned(),
        format!("Bearer {}", &TOKEN[..TOKEN.len() - 1]),
        format!("Bearer {TOKEN}{TOKEN}"),
        format!("Bearer {}", read(&server, "/pass")["pass"].as_str().unwrap()),
        format!("Basic {TOKEN}"),
    ];
    for (index, path) in every_path(&server).iter().enumerate() {
        // Each from an address of its own, so that the limit on guesses is not what refuses.
        let address = format!("192.0.2.{index}");
        let from = ("X-Forwarded-For", address.as_str());
        for method in ["GET", "HEAD", "POST", "DELETE", "OPTIONS"] {
            let line = format!("{method} {path}?token={TOKEN}");
            let status =
                |server: &Server, with: Headers| request(server.connect(), &line, with, "").0;
            assert_eq!(status(&server, &[from]), 401, "{line}");
            for value in &wrong {
                assert_eq!(
                    status(&server, &[from, ("Authorization", value)]),
                    401,
                    "{line} {value}"
                );
            }
            for with in [&[], RIGHT, &[("Authorization", "Bearer ")]] {
                assert_eq!(status(&closed, with), 404, "{line}");
            }
        }
    }
    assert_eq!(read(&server, "/status")["draining"], false);
    assert!(!server.log().contains(&TOKEN[..16]));

    let (_, page) = request(server.connect(), "GET /admin", &[], "");
    assert!(page.contains(r#"type="password""#) && page.contains("frame-ancestors 'none'"));
    let script = |server: &Server| request(server.connect(), "GET /admin/main.js", &[], "").0;
    assert_eq!((script(&server), script(&closed)), (200, 404));
}

#[test]
fn an_address_that_keeps_guessing_learns_nothing_and_others_still_get_in() {
    let server = Server::start(FIELD, &FLAGS);
    let status = |token: &str| {
        let headers =
            [("X-Forwarded-For", "192.0.2.1"), ("Authorization", &format!("Bearer {token}"))];
        request(server.connect(), "GET /admin/api/status", &headers, "").0
    };
    // A guess comes back every two seconds, so on a slow machine this may take a second round.
    eventually("the limit", || (status("wrong") == 429 && status(TOKEN) == 429).then_some(()));
    read(&server, "/status");
}

#[test]
fn rooms_players_and_history_are_reported() {
    let server = Server::start(FIELD, &FLAGS);
    let ada = Client::join(&server, Form::Binary);
    let _bob = Client::try_join(&server, Form::Json, json!({"name": "<b>Bob"})).unwrap();
    let room = &read(&server, "/rooms")["rooms"][0];
    assert_eq!((&room["code"], &room["heroes"]), (&json!(ada.welcome.room), &json!(2)));
    assert_eq!(read(&server, &format!("/players?room={}", ada.welcome.room))["total"], 2);
    assert_eq!(read(&server, "/players?room=NOWHERE")["total"], 0);
    let found = read(&server, "/players?search=bOB");
    assert_eq!((&found["total"], &found["players"][0]["name"]), (&json!(1), &json!("<b>Bob")));

    let sample = eventually("a sample", || {
        let history = read(&server, "/status")["history"].take();
        let is_busy = |sample: &&Value| {
            let is_over_zero = |key: &&str| sample[key].as_f64() > Some(0.0);
            sample["heroes"] == 2 && ["sent", "mean_tick", "slowest_tick"].iter().all(is_over_zero)
        };
        history.as_array()?.iter().find(is_busy).cloned()
    });
    let later = read(&server, &format!("/status?after={}", sample["at"]))["history"].take();
    assert!(later.as_array().unwrap().iter().all(|it| it["at"].as_f64() > sample["at"].as_f64()));
}

#[test]
fn a_kicked_player_may_return_and_a_banned_one_may_not() {
    let server = Server::start(FIELD, &FLAGS);
    let ada = Client::join(&server, Form::Json);
    let (player, token) = (ada.welcome.player.clone(), json!({"token": ada.welcome.token}));
    assert_eq!(order(&server, "/kick", json!({"player": player})), 200);
    assert_eq!(ada.ending().0, "kicked");

    let named = json!({"token": token["token"], "name": "ada"});
    let mut ada = Client::try_join(&server, Form::Json, named).unwrap();
    let ban = json!({"player": player, "reason": "two\nlines", "seconds": 3600});
    assert_eq!(order(&server, "/ban", ban), 200);
    let error = ada.message();
    assert_eq!((&error["code"], &error["message"]), (&json!("banned"), &json!("two lines")));
    assert_eq!(Client::try_join(&server, Form::Json, token.clone()).err().unwrap(), "banned");
    let ban = &read(&server, "/bans")["bans"][0];
    assert_eq!((&ban["player"], &ban["name"]), (&json!(player), &json!("ada")));
    assert_eq!(order(&server, "/ban", json!({"player": player, "seconds": 60})), 409);
    assert_eq!(&read(&server, "/bans")["bans"][0], ban);

    assert_eq!(order(&server, "/unban", json!({"player": player})), 200);
    assert!(Client::try_join(&server, Form::Json, token).is_ok());
}

#[test]
fn the_consoles_page_may_not_submit_its_token_in_a_form() {
    let page = Server::start(FIELD, &FLAGS).get("/admin/", "");
    assert!(page.contains("form-action 'none'"), "{page}");
}

#[test]
fn bad_orders_name_the_cause() {
    let server = Server::start(FIELD, &FLAGS);
    let long = json!({"text": "x".repeat(501)}).to_string();
    for (name, body, expected, cause) in [
        ("/kick", "", 400, "missing field `player`"),
        ("/kick", "{", 400, "EOF"),
        ("/kick", r#"{"player":"user:nobody"}"#, 404, "not playing"),
        ("/ban", r#"{"player":"ada"}"#, 400, "not a name"),
        ("/ban", r#"{"player":"user:ada","seconds":-1}"#, 400, "seconds"),
        ("/ban", r#"{"player":"user:ada","minutes":5}"#, 400, "minutes"),
        ("/ban", r#"{"player":"user:ada"}"#, 404, "nobody with that id"),
        ("/unban", r#"{"player":"user:ada"}"#, 404, "not banned"),
        ("/announce", r#"{"text":" \n"}"#, 400, "blank"),
        ("/announce", &long, 400, "500"),
    ] {
        let (status, error) = call(&server, "POST", name, body);
        assert!(
            status == expected && error["message"].as_str().unwrap().contains(cause),
            "{error}"
        );
    }
}

#[test]
fn the_pass_admits_a_spectator_where_others_are_refused_and_the_token_does_not() {
    let server = Server::start(FIELD, &[&FLAGS[..], &["--max-spectators", "0"]].concat());
    let ada = Client::join(&server, Form::Json);
    let answer = |token: Value| {
        let mut client = Client::connect(&server, Form::Json);
        let join =
            json!({"type": "join", "spectate": true, "room": ada.welcome.room, "token": token});
        client.say(&join.to_string());
        client.message()
    };
    assert_eq!(answer(Value::Null)["type"], "error");
    assert_eq!(answer(TOKEN.into())["code"], "bad_token");
    assert_eq!(answer(read(&server, "/pass")["pass"].take())["type"], "welcome");
}

#[test]
fn the_operator_announces_reloads_and_drains() {
    let folder = Folder::with(&[("game.toml", FIELD)]);
    let mut server = folder.serve(&FLAGS);
    let mut ada = Client::join(&server, Form::Json);

    assert_eq!(order(&server, "/announce", json!({"text": "Back soon"})), 200);
    let notice = ada.message();
    assert_eq!((&notice["code"], &notice["text"]), (&json!("announcement"), &json!("Back soon")));

    folder.write("game.toml", &format!("tick_rat = 30\n{FIELD}"));
    let (status, error) = call(&server, "POST", "/reload", "");
    assert!(status == 422 && error["message"].as_str().unwrap().contains("tick_rat"), "{error}");
    folder.write("game.toml", &format!("tick_rate = 30\n{FIELD}"));
    assert_eq!(order(&server, "/reload", json!({})), 200);
    assert_eq!(read(&server, "/status")["tick_rate"], 30);

    assert_eq!(order(&server, "/drain", json!({})), 200);
    assert_eq!(ada.ending().0, "shutting_down");
    assert!(server.exit_status().success());
}
