//! Characters across leaves, outages, restarts and crashes.

use pincer_tests::{Client, Database, FORMS, Form, Server, eventually};
use serde_json::{Value, json};

use crate::{as_player, join_at_once, market, refusal};

fn id(client: &Client) -> String {
    client.welcome.player.clone().unwrap()
}

#[track_caller]
fn await_coins(data: &Database, player: &str, coins: u32) {
    eventually("the save", || (data.saved(player)["coins"] == coins).then_some(()));
}

fn coins(server: &Server, player: Value) -> Value {
    Client::try_join(server, Form::Json, player).unwrap().ask("earn", 0.into())
}

#[test]
fn a_character_outlives_a_restart_on_another_port_with_the_game_elsewhere() {
    let data = Database::default();
    let (first_game, second_game) = (market(), market());
    let first = first_game.serve(&["--data", data.path()]);
    let mut client = Client::try_join(&first, Form::Json, json!({"class": "mage"})).unwrap();
    client.ask("earn", 7.into());
    client.play(4, &json!({"move": [1, 0]}));
    let (player, token, resume) =
        (id(&client), client.welcome.token.clone(), client.welcome.resume.clone());
    client.leave();
    await_coins(&data, &player, 7);
    drop(first);

    let second = second_game.serve(&["--data", data.path()]);
    assert_eq!(refusal(&second, Form::Json, json!({"resume": resume})), "bad_resume");
    let mut client = Client::try_join(&second, Form::Binary, json!({"token": token})).unwrap();
    assert_eq!((id(&client), client.hero().x), (player, 3.5));
    assert_eq!(client.ask("me", Value::Null)["class"], "mage");
    assert_eq!(client.ask("earn", 1.into()), 8);
    assert_eq!(coins(&second, json!({"token": token, "slot": 1})), 0);
    assert_eq!(coins(&second, json!({"token": token})), 8);
    assert_eq!(refusal(&market().serve(&[]), Form::Json, json!({"token": token})), "bad_token");
}

#[test]
fn an_item_picked_up_before_leaving_and_rejoining_at_once_exists_once_with_slow_storage() {
    let data = Database::default();
    let server = market().serve(&["--data", data.path()]);
    let mut client = Client::join(&server, Form::Json);
    let (player, rejoin) = (id(&client), as_player(&client));
    data.hold();
    for count in 1..=3 {
        client.tell("drop_coin", Value::Null);
        assert_eq!(client.expect("message")["data"], count);
        client.leave();
        client = Client::try_join(&server, Form::Json, rejoin.clone()).unwrap();
        assert_eq!(client.view.entities.len(), 1, "no coin is left on the ground");
    }
    assert_eq!(data.saved(&player), Value::Null);
    data.release();
    await_coins(&data, &player, 3);
}

#[test]
fn while_the_database_is_down_play_goes_on_saves_wait_and_nobody_starts_blank() {
    let data = Database::default();
    let server = market().serve(&["--data", data.path(), "--save-interval", "0.2"]);
    let [mut playing, mut absent] = FORMS.map(|form| Client::join(&server, form));
    absent.ask("earn", 4.into());
    let (absentee, comeback) = (id(&absent), as_player(&absent));
    absent.leave();
    await_coins(&data, &absentee, 4);
    server.await_metric("pincer_unsaved_characters", |unsaved| unsaved == 0.0);

    data.execute("ALTER TABLE pincer_characters RENAME TO out_of_reach");
    playing.ask("earn", 9.into());
    server.await_metric("pincer_save_failures_total", |failures| failures >= 2.0);
    assert_eq!(refusal(&server, Form::Json, comeback.clone()), "save_unavailable");
    playing.play(2, &json!({}));

    data.execute("ALTER TABLE out_of_reach RENAME TO pincer_characters");
    await_coins(&data, &id(&playing), 9);
    assert_eq!(coins(&server, comeback), 4);
}

#[test]
fn a_damaged_save_and_a_ban_are_refused() {
    let data = Database::default();
    let server = market().serve(&["--data", data.path()]);
    let [mut damaged, banned] = FORMS.map(|form| Client::join(&server, form));
    damaged.ask("earn", 1.into());
    let (player, joins) = (id(&damaged), [&damaged, &banned].map(as_player));
    data.ban(&id(&banned));
    damaged.leave();
    await_coins(&data, &player, 1);
    server.await_metric("pincer_unsaved_characters", |unsaved| unsaved == 0.0);
    data.execute("UPDATE pincer_characters SET data = '{\"coins' WHERE data LIKE '%coins%'");
    assert_eq!(joins.map(|it| refusal(&server, Form::Json, it)), ["save_unavailable", "banned"]);
    assert_eq!(data.saved(&player), "{\"coins");
}

#[test]
fn a_writer_that_another_server_has_fenced_loses_its_hero_and_overwrites_nothing() {
    let data = Database::default();
    let [old, new] =
        [(); 2].map(|()| market().serve(&["--data", data.path(), "--save-interval", "0.2"]));
    let mut stale = Client::join(&old, Form::Json);
    let player = id(&stale);
    stale.ask("earn", 1.into());
    await_coins(&data, &player, 1);

    Client::try_join(&new, Form::Json, as_player(&stale)).unwrap().ask("earn", 10.into());
    await_coins(&data, &player, 11);
    stale.ask("earn", 100.into());
    assert_eq!(stale.ending().0, "replaced");
    old.await_metric("pincer_unsaved_characters", |unsaved| unsaved == 0.0);
    assert_eq!(data.saved(&player)["coins"], 11);
}

#[test]
fn after_a_kill_under_load_every_character_loads_and_no_coin_is_doubled() {
    let data = Database::default();
    let server = market().serve(&["--data", data.path(), "--save-interval", "0.25"]);
    let traders = join_at_once(&server, vec![json!({"data": "trader"}); 20]);
    let mut traders = Vec::from_iter(traders.into_iter().map(Result::unwrap));
    // Parties that move on tie their rooms' saves together.
    traders.iter_mut().step_by(7).for_each(|trader| trader.tell("party", "town".into()));
    let saves = server.metric("pincer_saves_total").unwrap();
    server.await_metric("pincer_saves_total", |now| now > saves + 60.0);
    let turns = |trader: &Client| data.saved(&id(trader))["turns"].as_u64();
    eventually("all to be saved", || {
        traders.iter().all(|it| data.saved(&id(it)).is_object()).then_some(())
    });
    let before = Vec::from_iter(traders.iter().map(turns));
    drop(server);

    let server = market().serve(&["--data", data.path()]);
    let load = |trader| {
        let mut client = Client::try_join(&server, Form::Binary, as_player(trader)).unwrap();
        let saved = client.ask("saved", Value::Null);
        client.leave();
        saved
    };
    let saved = Vec::from_iter(traders.iter().map(load));
    assert_eq!(saved.iter().map(|it| it["coins"].as_i64().unwrap()).sum::<i64>(), 2000);
    assert!(saved.iter().zip(before).all(|(now, before)| now["turns"].as_u64() >= before));
    assert!(saved.iter().any(|it| it["coins"] != 100));
}

#[cfg(unix)]
#[test]
fn sigterm_saves_a_hundred_rooms_and_tells_their_players_despite_a_stalled_one() {
    let data = Database::default();
    let flags = ["--data", data.path(), "--save-interval", "10", "--stop-timeout", "50"];
    let mut server = market().serve(&flags);
    let [_stalled, mut shouter] = FORMS.map(|form| Client::join(&server, form));
    eventually("a client to stall", || {
        shouter.tell("shout", 4000.into());
        (0..4).for_each(|_| drop(shouter.expect("message")));
        server.metric("pincer_skipped_snapshots_total").filter(|&skipped| skipped > 0.0)
    });
    let clients = join_at_once(&server, vec![json!({"mode": "cell"}); 100]);
    let mut clients = Vec::from_iter(clients.into_iter().map(Result::unwrap));

    // Nothing reaches the disk before the signal, and the stop lasts long enough to be seen.
    data.hold();
    for client in &mut clients {
        client.say(r#"{"type":"request","id":1,"name":"earn","data":6}"#);
    }
    clients.iter_mut().for_each(|client| drop(client.expect("reply")));
    let signalled = std::time::Instant::now();
    server.signal(rustix::process::Signal::TERM);
    eventually("503", || server.get("/readyz", "").contains(" 503 ").then_some(()));
    assert_eq!(refusal(&server, Form::Json, json!({})), "shutting_down");
    data.release();

    for client in clients {
        let player = id(&client);
        assert_eq!(client.ending(), ("shutting_down".into(), 1001));
        assert_eq!(data.saved(&player)["coins"], 6, "it is saved before it is told");
    }
    assert!(server.exit_status().success());
    assert!(signalled.elapsed().as_secs() < 50, "it ends within --stop-timeout");
}
