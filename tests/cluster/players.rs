//! One hero and one writer for each player, across nodes.

use pincer_tests::{Client, eventually};
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::cluster::{Cluster, knock};
use crate::{api, as_player, coins};

fn in_room(client: &Client, code: &str) -> Value {
    json!({"token": client.welcome.token, "room": code})
}

#[test]
#[ignore = "needs Postgres and Redis"]
fn a_player_who_joins_another_node_brings_its_last_coin_and_costs_its_room_nothing() {
    let cluster = Cluster::start(2);
    let rooms = [0, 1].map(|node| cluster.room_on(node));
    let mut bystanders = [0, 1].map(|node| cluster.join(node, json!({"room": rooms[node]})).0);
    let (mut client, _) = cluster.join(0, json!({"room": rooms[0]}));
    for round in 1..=6 {
        assert_eq!(client.ask("earn", 1.into()), round);
        assert_eq!(bystanders[0].ask("earn", 1.into()), round);
        assert_eq!(bystanders[1].ask("earn", 1.into()), round);
        let (successor, _) = cluster.join(0, in_room(&client, &rooms[round % 2]));
        assert_eq!(std::mem::replace(&mut client, successor).ending().0, "replaced");
    }
    assert_eq!(cluster.metric("pincer_stale_saves_total"), [0, 0]);
}

#[test]
#[ignore = "needs Postgres and Redis"]
fn a_player_who_joins_three_nodes_at_once_ends_with_one_hero() {
    let cluster = Cluster::start(3);
    let rooms = [0, 1, 2].map(|node| cluster.room_on(node));
    let (mut first, _) = cluster.join(0, json!({"room": rooms[0]}));
    first.ask("earn", 5.into());
    let rivals = std::thread::scope(|scope| {
        let join = |node: usize| {
            let (server, fields) = (&cluster.nodes[node], in_room(&first, &rooms[node]));
            scope.spawn(move || knock(server, &server.url(), &fields))
        };
        [0, 1, 2, 0, 1, 2].map(join).map(|rival| rival.join().unwrap())
    });
    let mut alive = Vec::new();
    for (mut client, mut answer) in rivals {
        if answer["type"] == "welcome" {
            client.say(r#"{"type": "request", "id": 1, "name": "earn", "data": 0}"#);
            answer = client.message();
        }
        match answer["type"].as_str() {
            Some("reply") => alive.push(answer["data"].take()),
            _ => assert_eq!(answer["code"], "replaced"),
        }
    }
    assert_eq!(alive, [5]);
    assert_eq!(cluster.metric("pincer_stale_saves_total"), [0, 0, 0]);
}

#[test]
#[ignore = "needs Postgres and Redis"]
fn a_join_that_another_node_refuses_leaves_the_hero_where_it_is() {
    let cluster = Cluster::start(2);
    let (mut warden, _) = cluster.join(1, json!({"room": cluster.room_on(1)}));
    warden.ask("lock", true.into());
    let (mut client, _) = cluster.join(0, json!({"room": cluster.room_on(0)}));
    assert_eq!(cluster.refusal(0, in_room(&client, &warden.welcome.room)), "room_locked");
    assert_eq!(coins(&mut client), 0);
}

#[test]
#[ignore = "needs Postgres and Redis"]
fn any_node_takes_a_resume() {
    let cluster = Cluster::start(2);
    let (mut client, node) = cluster.join(0, json!({}));
    client.ask("earn", 3.into());
    let (resume, hero) = (json!({"resume": client.welcome.resume}), client.welcome.hero);
    drop(client);
    let (mut client, landed) = cluster.join(1 - node, resume);
    assert_eq!((client.welcome.hero, landed), (hero, node));
    assert_eq!(coins(&mut client), 3);
}

#[test]
#[ignore = "needs Postgres and Redis"]
fn a_frozen_node_is_fenced_off_and_overwrites_nothing_when_it_wakes() {
    let cluster = Cluster::start(2);
    let (here, there) = (cluster.room_on(0), cluster.room_on(1));
    let (mut guest, _) = cluster.join(0, json!({"room": here}));
    let (player, rejoin) = (guest.welcome.player.clone().unwrap(), in_room(&guest, &here));
    guest.ask("earn", 0.into());
    guest.leave();
    eventually("the first save", || (!cluster.saved(&player).is_null()).then_some(()));
    let (mut old, _) = cluster.join(0, rejoin);
    old.ask("earn", 100.into());
    cluster.nodes[0].signal(Signal::STOP);

    let (mut new, _) = cluster.join(1, in_room(&old, &there));
    // An interval's save may have come before the freeze.
    let expected = coins(&mut new).as_i64().unwrap() + 1;
    new.ask("earn", 1.into());
    new.leave();
    eventually("the new save", || (cluster.saved(&player)["coins"] == expected).then_some(()));
    cluster.nodes[0].signal(Signal::CONT);
    assert_eq!(old.ending().0, "replaced");
    cluster.await_total("pincer_heroes", 0);
    cluster.await_total("pincer_unsaved_characters", 0);
    assert_eq!(cluster.saved(&player)["coins"], expected);
}

#[test]
#[ignore = "needs Postgres and Redis"]
fn a_draining_nodes_players_land_elsewhere_with_their_characters() {
    let mut cluster = Cluster::start(2);
    let code = cluster.room_on(0);
    let mut clients = [(); 4].map(|()| cluster.join(0, json!({"room": code})).0);
    for (client, amount) in clients.iter_mut().zip(1..) {
        client.ask("earn", amount.into());
    }
    cluster.nodes[0].signal(Signal::TERM);
    for (client, amount) in clients.into_iter().zip(1..) {
        let rejoin = as_player(&client);
        assert_eq!(client.ending().0, "shutting_down");
        let (mut client, node) = cluster.join(1, rejoin);
        assert_eq!((coins(&mut client), node), (amount.into(), 1));
    }
    assert!(cluster.nodes[0].exit_status().success());
    assert_eq!(cluster.refusal(1, json!({"room": code})), "room_not_found");
}

#[test]
#[ignore = "needs Postgres and Redis"]
fn announcements_kicks_and_bans_reach_every_node() {
    let cluster = Cluster::start(2);
    let [mut near, mut far] =
        [0, 1].map(|node| cluster.join(node, json!({"room": cluster.room_on(node)})).0);
    let order = |what, body| api(&cluster.nodes[0], "POST", &format!("/admin/api/{what}"), body).0;
    assert_eq!(order("announce", json!({"text": "Hear ye"})), 200);
    for client in [&mut near, &mut far] {
        assert_eq!(client.expect("notice")["text"], "Hear ye");
    }
    let (culprit, rejoin) =
        (json!({"player": far.welcome.player}), in_room(&far, &far.welcome.room));
    assert_eq!(order("kick", json!({"player": "guest:nobody"})), 404);
    assert_eq!(order("kick", culprit.clone()), 200);
    assert_eq!(far.ending().0, "kicked");
    let (far, _) = cluster.join(0, rejoin.clone());
    assert_eq!(order("ban", json!({"player": "guest:nobody"})), 404);
    assert_eq!(order("ban", culprit), 200);
    assert_eq!(far.ending().0, "banned");
    assert_eq!([0, 1].map(|node| cluster.refusal(node, rejoin.clone())), ["banned", "banned"]);
}
