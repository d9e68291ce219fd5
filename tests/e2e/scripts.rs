//! What a script can ask of the server, and what it cannot do to it.

use std::time::Duration;

use pincer_tests::{Client, FORMS, Folder, Form, eventually};
use serde_json::{Value, json};

use crate::{as_player, in_both_forms, market, refusal};

#[test]
fn a_portal_sends_the_new_map_and_then_a_whole_view() {
    let server = market().serve(&[]);
    in_both_forms(|form| {
        let mut client = Client::try_join(&server, form, json!({"mode": "cell"})).unwrap();
        eventually("the portal", || {
            client.play(1, &json!({"move": [0, 1]}));
            (client.welcome.map.name == "cave").then_some(())
        });
        client.play(1, &json!({}));
        assert_eq!(client.hero().x, 6.5);
    });
}

#[test]
fn a_party_goes_to_a_private_room_with_its_connections_and_characters() {
    let server = market().serve(&[]);
    let mut party =
        FORMS.map(|form| Client::try_join(&server, form, json!({"class": "mage"})).unwrap());
    let town = party[0].welcome.room.clone();
    for (coins, client) in (1..).zip(&mut party) {
        client.ask("earn", coins.into());
        client.play(2, &json!({}));
    }
    party[0].tell("party", "cell".into());
    party.iter_mut().for_each(|it| assert_eq!(it.expect("notice")["code"], "move_failed"));

    party[0].tell("party", "raid".into());
    for (coins, client) in (1..).zip(&mut party) {
        assert_eq!(client.expect("welcome")["mode"], "raid");
        assert_eq!(client.ask("earn", 0.into()), coins);
        assert_eq!(client.ask("me", Value::Null)["class"], "mage");
        client.play(1, &json!({}));
        client.until("the whole party", |view| view.entities.len() == 2);
    }
    assert_eq!(party[0].ask("opened_with", Value::Null), "a quest");
    let raid = party[0].welcome.room.clone();
    let stranger = Client::try_join(&server, Form::Json, json!({"mode": "raid"})).unwrap();
    assert!(raid != town && raid != stranger.welcome.room);

    let resume = json!({"resume": party[1].welcome.resume});
    assert_eq!(Client::try_join(&server, Form::Json, resume).unwrap().welcome.room, raid);
}

#[test]
fn a_locked_room_takes_only_its_own_players() {
    let server = market().serve(&[]);
    let mut host = Client::join(&server, Form::Json);
    let room = host.welcome.room.clone();
    host.ask("lock", true.into());
    assert_eq!(refusal(&server, Form::Json, json!({"room": room})), "room_locked");
    assert_ne!(Client::join(&server, Form::Json).welcome.room, room);

    let again = json!({"room": room, "token": host.welcome.token});
    Client::try_join(&server, Form::Json, again).unwrap().ask("lock", false.into());
    assert_eq!(Client::join(&server, Form::Json).welcome.room, room);
}

#[test]
fn a_refusal_a_kick_and_a_close_reach_the_player_and_lose_nothing() {
    let server = market().serve(&[]);
    in_both_forms(|form| {
        assert_eq!(refusal(&server, form, json!({"data": "unwelcome"})), "refused")
    });
    let [mut host, mut guest] = FORMS.map(|form| Client::join(&server, form));
    let (players, room) = ([&host, &guest].map(as_player), json!({"room": host.welcome.room}));
    for client in [&mut host, &mut guest] {
        client.ask("earn", 2.into());
    }
    host.tell("kick", json!(guest.welcome.hero));
    assert_eq!(guest.ending().0, "kicked");
    host.tell("close", Value::Null);
    assert_eq!(host.expect("error")["message"], "The market is shut.");
    server.await_metric("pincer_rooms", |rooms| rooms == 0.0);
    assert_eq!(refusal(&server, Form::Json, room), "room_not_found");
    for player in players {
        assert_eq!(Client::try_join(&server, Form::Json, player).unwrap().ask("earn", 0.into()), 2);
    }
}

#[test]
fn a_client_that_falls_too_far_behind_on_messages_is_dropped_and_can_resume() {
    let server = market().serve(&[]);
    let [stalled, mut shouter] = FORMS.map(|form| Client::join(&server, form));
    eventually("the stalled client to be dropped", || {
        shouter.tell("shout", 4000.into());
        (0..4).for_each(|_| drop(shouter.expect("message")));
        server.metric(r#"pincer_errors_total{code="too_slow"}"#)
    });
    let resumed = Client::try_join(&server, Form::Json, json!({"resume": stalled.welcome.resume}));
    assert_eq!(resumed.unwrap().welcome.hero, stalled.welcome.hero);
}

#[test]
fn rooms_share_the_store_and_each_gets_its_answers_in_order() {
    let server = market().serve(&[]);
    for (visits, score, board) in [(2, 7, json!([7])), (4, 9, json!([9, 7]))] {
        let mut client = Client::try_join(&server, Form::Json, json!({"mode": "cell"})).unwrap();
        client.tell("visit", score.into());
        assert_eq!(client.expect("message")["data"], visits);
        let top = client.expect("message")["data"].take();
        assert_eq!(
            Value::from_iter(top.as_array().unwrap().iter().map(|it| it["score"].clone())),
            board
        );
    }
}

#[test]
fn a_runaway_script_in_one_room_costs_another_room_no_tick() {
    const GAME: &str = "script = 'main.luau'\nrooms.max_heroes = 1\nmaps.main.size = [8, 8]";
    // The last takes few steps, and so holds the only thread until the watchdog stops it.
    const SCRIPT: &str = r#"
        pincer.on.request("move", function()
            table.move({}, 1, 2 ^ 30, 2)
        end)
        pincer.on.request("loop", function()
            while true do end
        end)
        pincer.on.request("eat", function()
            local eaten = {}
            while true do table.insert(eaten, buffer.create(1e6)) end
        end)
        pincer.on.request("search", function()
            local haystack = table.create(2e6, 0)
            while true do table.find(haystack, 1) end
        end)
    "#;
    let game = Folder::with(&[("game.toml", GAME), ("main.luau", SCRIPT)]);
    let server = game.serve(&["--threads", "1"]);
    let [mut healthy, mut culprit] = FORMS.map(|form| Client::join(&server, form));
    assert_ne!(healthy.welcome.room, culprit.welcome.room);
    let tick_zero = healthy.tick_zero(1);

    std::thread::scope(|scope| {
        let runaways = scope.spawn(|| {
            for name in ["move", "loop", "eat", "search"] {
                culprit.say(&json!({"type": "request", "id": 1, "name": name}).to_string());
                assert_ne!(culprit.expect("reply")["error"], Value::Null);
            }
        });
        while !runaways.is_finished() {
            let next = healthy.view.tick + 1;
            assert_eq!(healthy.snapshot().tick, next);
        }
    });
    server.await_log("has run away 4 times");
    // A room that had given up a tick would be that much late for good.
    let half_a_tick = Duration::from_millis(25);
    eventually("ticks to be on time", || {
        (healthy.tick_zero(1) < tick_zero + half_a_tick).then_some(())
    });
}
