//! Resuming, and one hero for each player.

use pincer_tests::{Client, Database, FORMS, Form, Server, eventually};
use serde_json::{Value, json};

use crate::http::body;
use crate::{as_player, in_both_forms, join_at_once, market, refusal};

fn resume(client: &Client) -> Value {
    json!({"name": null, "resume": client.welcome.resume})
}

fn seats_taken(server: &Server, room: &str) -> u64 {
    let response = server.get(&format!("/api/rooms/{room}"), "");
    serde_json::from_str::<Value>(body(&response)).unwrap()["heroes"].as_u64().unwrap()
}

#[test]
fn a_resume_while_the_old_socket_is_open_gets_the_hero_which_outlives_that_socket() {
    let server = market().serve(&[]);
    in_both_forms(|form| {
        let mut old = Client::join(&server, form);
        old.play(3, &json!({"move": [1, 0]}));
        let (hero, token) = (old.hero(), old.welcome.token.clone());
        let mut new = Client::try_join(&server, form, resume(&old)).unwrap();
        assert_eq!((new.hero().id, new.hero().x, new.view.ack), (hero.id, hero.x, 0));
        assert_eq!(new.welcome.token, token);

        assert_eq!(old.ending().0, "replaced");
        new.play(4, &json!({"move": [1, 0]}));
        assert_eq!(new.hero().x, hero.x + 1.0);
    });
}

#[test]
fn a_lost_connections_hero_keeps_its_seat_and_only_code_1000_leaves() {
    let server = market().serve(&["--grace", "600"]);
    let mut client = Client::try_join(&server, Form::Json, json!({"mode": "cell"})).unwrap();
    let (hero, room) = (client.welcome.hero, json!({"room": client.welcome.room}));
    assert_eq!(client.welcome.grace, 600.0);
    for says_goodbye in [false, true] {
        let resume = resume(&client);
        if says_goodbye {
            client.socket.close(None).unwrap();
        }
        drop(client);
        server.await_metric("pincer_connections", |open| open == 0.0);
        assert_eq!(refusal(&server, Form::Json, room.clone()), "room_full");
        client = Client::try_join(&server, Form::Binary, resume).unwrap();
        assert_eq!(client.welcome.hero, hero);
    }
    let resume = resume(&client);
    client.leave();
    assert_eq!(refusal(&server, Form::Json, resume), "bad_resume");
    Client::try_join(&server, Form::Json, room).unwrap();
}

#[test]
fn after_the_grace_period_the_hero_is_gone_and_the_token_still_has_its_character() {
    let server = market().serve(&["--grace", "0.2"]);
    let mut client = Client::join(&server, Form::Json);
    client.ask("earn", 3.into());
    let (resume, player) = (resume(&client), as_player(&client));
    drop(client);
    server.await_metric("pincer_heroes", |heroes| heroes == 0.0);
    assert_eq!(refusal(&server, Form::Json, resume), "bad_resume");
    assert_eq!(Client::try_join(&server, Form::Json, player).unwrap().ask("earn", 0.into()), 3);
}

#[test]
fn a_token_and_a_resume_cannot_stand_in_for_each_other_or_be_altered() {
    let server = market().serve(&[]);
    let client = Client::join(&server, Form::Json);
    let (token, resume) = (client.welcome.token.unwrap(), client.welcome.resume.unwrap());
    for (field, value, code) in [
        ("token", resume.clone(), "bad_token"),
        ("token", token.replacen(".", ".A", 1), "bad_token"),
        ("token", String::new(), "bad_token"),
        ("resume", token, "bad_resume"),
        ("resume", resume.replacen(".", ".A", 1), "bad_resume"),
        ("resume", String::new(), "bad_resume"),
    ] {
        assert_eq!(refusal(&server, Form::Json, json!({field: value})), code);
    }
}

#[test]
fn one_player_who_joins_many_times_at_once_has_one_hero() {
    let server = market().serve(&[]);
    let mut first = Client::join(&server, Form::Json);
    first.ask("earn", 5.into());
    let join = |mode| json!({"token": first.welcome.token, "mode": mode});
    let joins = join_at_once(
        &server,
        ["town", "cell", "raid", "town"].repeat(3).into_iter().map(join).collect(),
    );
    assert_eq!(first.ending().0, "replaced");

    let mut survivors = Vec::new();
    for join in joins {
        let Ok(mut client) = join.map_err(|code| assert_eq!(code, "replaced")) else { continue };
        client.say(r#"{"type":"request","id":1,"name":"earn","data":0}"#);
        match client.message() {
            reply if reply["type"] == "reply" => survivors.push((reply["data"].clone(), client)),
            error => assert_eq!(error["code"], "replaced"),
        }
    }
    assert_eq!(Vec::from_iter(survivors.iter().map(|it| &it.0)), [5]);
    server.await_metric("pincer_heroes", |heroes| heroes == 1.0);
}

#[test]
fn a_second_join_gets_the_latest_character_in_a_full_room_while_storage_is_stuck() {
    let data = Database::default();
    let server = market().serve(&["--data", data.path(), "--max-rooms", "2"]);
    data.hold();
    let mut client = Client::try_join(&server, Form::Json, json!({"mode": "cell"})).unwrap();
    let room = json!(client.welcome.room);
    for (coins, (field, value)) in
        (1..).zip([("room", room), ("mode", "cell".into()), ("mode", "town".into())])
    {
        assert_eq!(client.ask("earn", 1.into()), coins);
        let join = json!({"token": client.welcome.token, field: value});
        let old =
            std::mem::replace(&mut client, Client::try_join(&server, Form::Json, join).unwrap());
        assert_eq!(old.ending().0, "replaced");
    }
    data.release();
    let player = client.welcome.player.unwrap();
    eventually("the save", || (data.saved(&player)["coins"] == 3).then_some(()));
}

#[test]
fn of_fifty_who_sign_in_slowly_exactly_four_get_in_and_abandoned_seats_come_back() {
    let data = Database::default();
    let server = market().serve(&["--data", data.path(), "--grace", "600"]);
    let guests = join_at_once(&server, vec![json!({"mode": "raid"}); 50]).into_iter().flatten();
    let guests = Vec::from_iter(guests);
    let tokens = Vec::from_iter(guests.iter().map(|guest| guest.welcome.token.clone()));
    std::thread::scope(|scope| guests.into_iter().for_each(|it| drop(scope.spawn(|| it.leave()))));
    server.await_metric("pincer_unsaved_characters", |unsaved| unsaved == 0.0);
    let host = Client::join(&server, Form::Json);
    let room = host.welcome.room.clone();
    host.leave();
    let join = |token| json!({"type": "join", "name": "ada", "token": token, "room": room});

    data.hold();
    let quitters = [0, 1, 2, 3].map(|index| {
        let mut client = Client::connect(&server, FORMS[index % 2]);
        client.say(&join(&tokens[index]).to_string());
        client
    });
    eventually("their seats", || (seats_taken(&server, &room) == 4).then_some(()));
    drop(quitters);
    data.release();
    eventually("the seats to be free", || (seats_taken(&server, &room) == 0).then_some(()));

    data.hold();
    let joins = std::thread::scope(|scope| {
        let joins = scope.spawn(|| join_at_once(&server, tokens.iter().map(join).collect()));
        server.await_metric(r#"pincer_errors_total{code="room_full"}"#, |count| count >= 46.0);
        data.release();
        joins.join().unwrap()
    });
    assert_eq!(joins.iter().flatten().count(), 4);
}

#[test]
fn a_spectator_sees_the_room_takes_no_seat_and_is_counted() {
    let server = market().serve(&["--max-spectators", "2", "--empty-room-timeout", "0"]);
    let watch = json!({"name": null, "spectate": true, "mode": "town"});
    assert_eq!(refusal(&server, Form::Json, watch.clone()), "room_not_found");
    let player = Client::join(&server, Form::Json);
    let spectators = FORMS.map(|form| {
        let mut spectator = Client::try_join(&server, form, watch.clone()).unwrap();
        assert_eq!((spectator.welcome.hero, spectator.view.entities.len()), (None, 1));
        spectator.say(r#"{"type":"look","map":"cave"}"#);
        assert_eq!(spectator.expect("map")["map"]["name"], "cave");
        assert_eq!(spectator.snapshot().entities.len(), 0);
        spectator
    });
    let room = &player.welcome.room;
    assert_eq!(refusal(&server, Form::Json, json!({"spectate": true, "room": room})), "room_full");
    assert_eq!(seats_taken(&server, room), 1);
    player.leave();
    assert_eq!(spectators.map(|spectator| spectator.ending().0), ["room_closed"; 2]);
}
