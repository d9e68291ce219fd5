//! Faults that other servers' clusters have had.

use std::collections::BTreeSet;

use pincer_tests::{Folder, eventually, free_address};
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::cluster::Cluster;
use crate::{api, as_player, coins, create, listed};

#[test]
#[ignore = "needs Postgres and Redis"]
fn a_killed_nodes_listings_expire_and_joins_go_elsewhere() {
    let mut cluster = Cluster::start_with(2, &["--save-interval", "0.1"]);
    let (mut client, node) = cluster.join(0, json!({}));
    let (code, player) = (client.welcome.room.clone(), client.welcome.player.clone().unwrap());
    client.ask("earn", 9.into());
    eventually("the save", || (cluster.saved(&player)["coins"] == 9).then_some(()));
    eventually("the listing", || listed(&cluster.nodes[1 - node]).contains(&code).then_some(()));
    drop(cluster.nodes.remove(node));

    let (mut again, _) = eventually("a join", || cluster.try_join(0, as_player(&client)).ok());
    assert_eq!(coins(&mut again), 9);
    cluster.await_nodes(1);
    assert!(!listed(&cluster.nodes[0]).contains(&code));
    assert_eq!(cluster.refusal(0, json!({"room": code})), "room_not_found");
    assert_eq!(cluster.refusal(0, json!({"resume": client.welcome.resume})), "bad_resume");
}

#[test]
#[ignore = "needs Postgres and Redis"]
fn games_go_on_while_redis_is_down_and_are_listed_again_when_it_restarts_empty() {
    let mut cluster = Cluster::start(2);
    let [(mut first, _), (mut second, _)] =
        ["town", "raid"].map(|mode| cluster.join(0, json!({"mode": mode})));
    let far_room = json!({"room": second.welcome.room});
    assert_eq!(cluster.metric("pincer_rooms"), [1, 1]);
    cluster.redis.kill();
    cluster.await_nodes(0);

    assert_eq!(first.ask("earn", 1.into()), 1);
    assert_eq!(second.ask("earn", 2.into()), 2);
    let (second, node) = cluster.join(0, json!({"resume": second.welcome.resume}));
    assert_eq!(node, 1);
    let (newcomer, _) = cluster.join(0, json!({"mode": "cell"}));
    assert_eq!(cluster.refusal(0, far_room.clone()), "internal");
    assert_eq!(listed(&cluster.nodes[1]), [second.welcome.room.as_str()]);

    cluster.redis.restart();
    cluster.await_nodes(2);
    let codes = BTreeSet::from([&first, &second, &newcomer].map(|it| it.welcome.room.clone()));
    assert_eq!(BTreeSet::from_iter(listed(&cluster.nodes[1])), codes);
    let (mut moved, _) =
        cluster.join(0, json!({"token": first.welcome.token, "room": far_room["room"]}));
    assert_eq!((first.ending().0, coins(&mut moved)), ("replaced".into(), 1.into()));
}

#[test]
#[ignore = "needs Postgres and Redis"]
fn a_node_that_misses_its_heartbeats_plays_on_and_lists_its_rooms_again() {
    let cluster = Cluster::start(2);
    let (mut client, node) = cluster.join(0, json!({}));
    let (slow, other) = (&cluster.nodes[node], &cluster.nodes[1 - node]);
    let await_rooms =
        |count| eventually("the list", || (listed(other).len() == count).then_some(()));
    await_rooms(1);
    slow.signal(Signal::STOP);
    await_rooms(0);
    slow.signal(Signal::CONT);
    await_rooms(1);
    assert_eq!(client.ask("earn", 1.into()), 1);
    assert_eq!(cluster.join(1 - node, json!({"room": client.welcome.room})).1, node);
}

#[test]
#[ignore = "needs Postgres and Redis"]
fn a_creation_that_times_out_and_is_retried_makes_one_room() {
    let cluster = Cluster::start(2);
    let (client, busy) = cluster.join(0, json!({}));
    let (asked, chosen) = (&cluster.nodes[busy], &cluster.nodes[1 - busy]);
    // Retried once the node is back, and then once it has been given up for dead.
    for (round, is_given_up) in [(1, false), (2, true)] {
        let wanted = json!({"key": format!("order {round}"), "mode": "raid", "private": false});
        let ballast = [(); 3].map(|()| cluster.join(busy, json!({"room": client.welcome.room})));
        chosen.signal(Signal::STOP);
        assert_eq!(api(asked, "POST", "/api/rooms", wanted.clone()).0, 503);
        if is_given_up {
            asked.await_metric("pincer_cluster_nodes", |nodes| nodes == 1.0);
            create(asked, wanted.clone());
        }
        chosen.signal(Signal::CONT);
        let code = create(chosen, wanted.clone());
        assert_eq!(create(asked, wanted), code);
        cluster.await_nodes(2);
        let (_, page) = api(asked, "GET", "/api/rooms?mode=raid", Value::Null);
        assert_eq!(page["rooms"].as_array().unwrap().len(), round);
        ballast.into_iter().for_each(|(extra, _)| extra.leave());
        cluster.await_total("pincer_heroes", 1);
    }
    cluster.await_total("pincer_rooms", 3);
}

#[test]
#[ignore = "needs Postgres and Redis"]
fn nodes_that_create_one_room_at_once_make_one() {
    let cluster = Cluster::start(3);
    let codes = std::thread::scope(|scope| {
        let nodes = cluster.nodes.iter().cycle().take(12);
        let asks = nodes.map(|node| scope.spawn(move || create(node, json!({"key": "one"}))));
        BTreeSet::from_iter(Vec::from_iter(asks).into_iter().map(|ask| ask.join().unwrap()))
    });
    assert_eq!(codes.len(), 1);
    cluster.await_total("pincer_rooms", 1);
}

#[test]
#[ignore = "needs Postgres and Redis"]
fn a_join_to_a_room_that_is_closing_is_refused_and_leaves_no_room_behind() {
    let cluster = Cluster::start(2);
    for _ in 0..5 {
        let (mut owner, node) = cluster.join(0, json!({}));
        let join = json!({"room": owner.welcome.room});
        owner.tell("close", Value::Null);
        let code = match cluster.try_join(1 - node, join) {
            Ok((just_in_time, _)) => just_in_time.ending().0,
            Err(code) => code,
        };
        assert!(["room_closed", "room_not_found"].contains(&&*code), "{code}");
        cluster.await_total("pincer_rooms", 0);
    }
    eventually("an empty list", || listed(&cluster.nodes[0]).is_empty().then_some(()));
}

#[test]
#[ignore = "needs Postgres and Redis"]
fn a_join_costs_redis_no_more_with_two_thousand_rooms_listed() {
    const ROOMS: usize = 2000;
    const JOINS: u64 = 10;
    let game = Folder::with(&[("game.toml", "tick_rate = 1\nmaps.main.size = [8, 8]")]);
    let flags = ["--max-rooms", "4000", "--new-room-timeout", "3600", "--grace", "0"];
    let mut cluster = Cluster::with_no_nodes(game, &flags);
    for address in [free_address(), free_address()] {
        cluster.nodes.push(cluster.start_node(address, &format!("ws://{address}/ws")));
    }
    std::thread::scope(|scope| {
        for node in cluster.nodes.iter().cycle().take(8) {
            let open = move |_| drop(create(node, json!({"private": false})));
            scope.spawn(move || (0..ROOMS / 8).for_each(open));
        }
    });
    let codes = listed(&cluster.nodes[0]);
    assert_eq!(codes.len(), ROOMS);

    let before = cluster.redis.work();
    for (turn, code) in codes.iter().take(JOINS as usize / 2).enumerate() {
        cluster.join(turn % 2, json!({}));
        cluster.join(turn % 2, json!({"room": code}));
    }
    let after = cluster.redis.work();
    // One read of the codes alone would be more, though these include the heartbeats meanwhile.
    let [bytes, commands] = [0, 1].map(|at| (after[at] - before[at]) / JOINS);
    assert!(bytes < 3 * ROOMS as u64 && commands < ROOMS as u64 / 2, "{bytes} and {commands}");
}
