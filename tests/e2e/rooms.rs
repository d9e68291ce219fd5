//! Seats, and the opening and closing of rooms.

use std::collections::BTreeMap;

use pincer_tests::{Client, FORMS, Form, Server};
use serde_json::json;

use crate::{in_both_forms, join_at_once, refusal};

const FOUR_SEATS: &str = "rooms.max_heroes = 4\nmaps.main.size = [16, 16]";

#[test]
fn fifty_at_once_fill_public_rooms_exactly() {
    let server = Server::start(FOUR_SEATS, &[]);
    let clients = join_at_once(&server, vec![json!({}); 50]);
    let mut rooms = BTreeMap::<_, u32>::new();
    for client in &clients {
        *rooms.entry(&client.as_ref().unwrap().welcome.room).or_default() += 1;
    }
    assert_eq!((rooms.len(), rooms.values().filter(|&&heroes| heroes == 4).count()), (13, 12));
    for (series, value) in [("rooms", 13.0), ("heroes", 50.0), ("connections", 50.0)] {
        assert_eq!(server.metric(&format!("pincer_{series}")), Some(value));
    }
}

#[test]
fn fifty_at_once_for_one_room_take_exactly_its_free_seats_and_give_them_back() {
    let server = Server::start(FOUR_SEATS, &["--grace", "0"]);
    let host = Client::join(&server, Form::Json);
    let code = json!({"room": host.welcome.room});
    for _ in 0..2 {
        let (seated, refused): (Vec<_>, Vec<_>) =
            join_at_once(&server, vec![code.clone(); 50]).into_iter().partition(Result::is_ok);
        assert_eq!(seated.len(), 3);
        assert!(refused.into_iter().all(|it| it.err().unwrap() == "room_full"));
        drop(seated);
        server.await_metric("pincer_connections", |open| open == 1.0);
        server.await_metric("pincer_heroes", |heroes| heroes == 1.0);
    }
}

#[test]
fn the_seat_of_a_client_that_has_seen_the_close_is_free() {
    let server = Server::start(&FOUR_SEATS.replace('4', "1"), &["--max-rooms", "1"]);
    let heroes = [Form::Json, Form::Binary, Form::Json].map(|form| {
        let client = Client::join(&server, form);
        assert_eq!(refusal(&server, form, json!({})), "server_full");
        let hero = client.welcome.hero.unwrap();
        client.leave();
        hero
    });
    assert!(heroes.is_sorted_by(|a, b| a < b), "ids are not used again: {heroes:?}");
}

#[test]
fn connections_past_the_limit_are_told_so_and_http_still_works() {
    let server = Server::start(FOUR_SEATS, &["--max-connections", "2"]);
    let [first, _second] = FORMS.map(|form| Client::join(&server, form));
    in_both_forms(|form| {
        assert_eq!(Client::connect(&server, form).ending(), ("server_full".into(), 1013));
    });
    drop(first);
    server.await_metric("pincer_connections", |open| open == 1.0);
    Client::join(&server, Form::Json);
}

#[test]
fn an_empty_room_closes_and_takes_its_monsters_with_it() {
    let game =
        format!("{FOUR_SEATS}\nmonsters.grunt = {{}}\nspawns = [{{ kind = 'grunt', count = 3 }}]");
    let server = Server::start(&game, &["--empty-room-timeout", "0.1"]);
    let client = Client::join(&server, Form::Json);
    let code = json!({"room": client.welcome.room});
    assert_eq!(server.metric("pincer_monsters"), Some(3.0));
    client.leave();
    server.await_metric("pincer_rooms", |rooms| rooms == 0.0);
    assert_eq!(server.metric("pincer_monsters"), Some(0.0));
    assert_eq!(refusal(&server, Form::Json, code), "room_not_found");
    Client::join(&server, Form::Json);
}

#[test]
fn a_join_that_cannot_be_honoured_is_never_seated_elsewhere() {
    let server = Server::start(FOUR_SEATS, &[]);
    in_both_forms(|form| {
        for (field, code) in [
            ("room", "room_not_found"),
            ("mode", "unknown_mode"),
            ("class", "unknown_class"),
            ("token", "bad_token"),
            ("resume", "bad_resume"),
        ] {
            assert_eq!(refusal(&server, form, json!({field: "NOSUCH"})), code);
        }
    });
    assert_eq!(server.metric("pincer_rooms"), Some(0.0));
}
