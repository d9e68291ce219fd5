//! Where joins and new rooms go.

use std::collections::BTreeMap;

use pincer_tests::eventually;
use serde_json::{Value, json};

use crate::cluster::{Cluster, knock};
use crate::{api, create, listed};

#[test]
#[ignore = "needs Postgres and Redis"]
fn quick_joins_by_any_node_fill_one_room_and_then_open_the_next_elsewhere() {
    let cluster = Cluster::start(3);
    let joined = Vec::from_iter((0..12).map(|n| cluster.join(n % 3, json!({}))));
    let mut rooms = BTreeMap::<_, usize>::new();
    for (client, node) in &joined {
        *rooms.entry((*node, client.welcome.room.clone())).or_default() += 1;
    }
    let layout = Vec::from_iter(rooms.iter().map(|((node, _), heroes)| (*node, *heroes)));
    assert_eq!(layout, [(0, 4), (1, 4), (2, 4)]);

    let mut codes = Vec::from_iter(rooms.into_keys().map(|(_, code)| code));
    codes.sort();
    for node in 0..3 {
        eventually("the list", || (listed(&cluster.nodes[node]) == codes).then_some(()));
        assert_eq!(cluster.refusal(node, json!({"room": codes[0]})), "room_full");
        assert_eq!(cluster.refusal(node, json!({"room": "NOSUCH"})), "room_not_found");
        assert_eq!(cluster.refusal(node, json!({"mode": "nosuch"})), "unknown_mode");
    }
}

#[test]
#[ignore = "needs Postgres and Redis"]
fn a_new_room_goes_to_the_lightest_node_and_every_node_knows_it_at_once() {
    let cluster = Cluster::start(2);
    let crowd = [(); 3].map(|()| cluster.join(0, json!({})));
    let busy = crowd[0].1;
    let secret = create(&cluster.nodes[busy], json!({"mode": "raid"}));
    for node in 0..2 {
        let path = format!("/api/rooms/{}", secret.to_lowercase());
        let (status, room) = api(&cluster.nodes[node], "GET", &path, Value::Null);
        assert_eq!((status, &room["mode"]), (200, &json!("raid")));
        assert!(!listed(&cluster.nodes[node]).contains(&secret));
        let (client, landed) = cluster.join(node, json!({"room": secret.to_lowercase()}));
        assert_eq!((&client.welcome.room, landed), (&secret, 1 - busy));
    }
    let public = create(&cluster.nodes[busy], json!({"mode": "raid", "private": false}));
    assert!(cluster.nodes.iter().all(|node| listed(node).contains(&public)));
    for node in 0..2 {
        let (spectator, _) = cluster.join(node, json!({"spectate": true, "mode": "raid"}));
        assert_eq!(spectator.welcome.room, public);
    }
}

#[test]
#[ignore = "needs Postgres and Redis"]
fn a_party_room_can_be_joined_by_any_node() {
    let cluster = Cluster::start(2);
    let (mut leader, node) = cluster.join(0, json!({}));
    leader.tell("party", "raid".into());
    let code = leader.expect("welcome")["room"].take();
    assert_eq!(cluster.join(1 - node, json!({"room": code})).1, node);
}

#[test]
#[ignore = "needs Postgres and Redis"]
fn a_redirect_is_never_redirected_again_unless_its_ticket_is_forged() {
    let cluster = Cluster::start(2);
    let (join, wrong) = (json!({"room": cluster.room_on(1)}), &cluster.nodes[0]);
    let (_, redirect) = knock(wrong, &wrong.url(), &join);
    // As if a proxy had sent it to the wrong node.
    let astray = redirect["url"].as_str().unwrap().replace(&cluster.nodes[1].url(), &wrong.url());
    assert_eq!(knock(wrong, &astray, &join).1["code"], "room_not_found");
    assert_eq!(knock(wrong, &format!("{astray}A"), &join).1["type"], "redirect");
}

#[test]
#[ignore = "needs Postgres and Redis"]
fn after_a_reload_every_node_fills_and_shows_the_new_version_by_its_rules() {
    let cluster = Cluster::start(2);
    let old = [(); 2].map(|()| cluster.join(0, json!({})).0);
    let rules = std::fs::read_to_string(cluster.game.path().join("game.toml")).unwrap();
    let rules = rules.replace("town = { ", "town = { spectators = false, ") + "[classes.thief]";
    cluster.game.write("game.toml", &rules);
    for node in &cluster.nodes {
        node.signal(rustix::process::Signal::HUP);
        node.await_log("reloaded the game");
    }
    let is_outdated = || {
        api(&cluster.nodes[1], "GET", "/api/rooms", Value::Null).1["rooms"][0]["outdated"] == true
    };
    eventually("the directory to know", || is_outdated().then_some(()));

    let thieves = [0, 1].map(|node| cluster.join(node, json!({"class": "thief"})).0);
    assert_eq!(thieves[0].welcome.room, thieves[1].welcome.room);
    assert_ne!(thieves[0].welcome.room, old[0].welcome.room);
    for node in 0..2 {
        for room in [json!(old[0].welcome.room), json!(thieves[0].welcome.room), Value::Null] {
            assert_eq!(cluster.refusal(node, json!({"spectate": true, "room": room})), "refused");
        }
    }
}
