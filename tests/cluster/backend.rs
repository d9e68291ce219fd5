//! Mail, topics, tells and signing in, across nodes.

use pincer_tests::{Client, LOGIN, eventually, free_address, jwt, post_office};
use serde_json::{Value, json};

use crate::api;
use crate::cluster::Cluster;

fn two_nodes() -> Cluster {
    let mut cluster = Cluster::with_no_nodes(post_office(), &LOGIN);
    for address in [free_address(), free_address()] {
        cluster.nodes.push(cluster.start_node(address, &format!("ws://{address}/ws")));
    }
    cluster.await_nodes(2);
    cluster
}

fn heard(client: &mut Client) -> Value {
    client.expect("message")["data"].take()
}

fn pay(cluster: &Cluster, node: usize, player: &str, key: usize) {
    let mail = json!({"player": player, "name": "coins", "data": 1, "key": key.to_string()});
    assert_eq!(api(&cluster.nodes[node], "POST", "/admin/api/mail", mail).0, 200);
}

#[test]
#[ignore = "needs Postgres and Redis"]
fn topics_and_tells_cross_nodes_in_order_and_a_guest_signs_in_on_any() {
    let cluster = two_nodes();
    let [mut ada, mut bob] =
        [0, 1].map(|it| cluster.join(it, json!({"room": cluster.room_on(it)})).0);
    let bobs_id = bob.welcome.player.clone().unwrap();
    for number in 0..10 {
        ada.tell("shout", number.into());
        ada.tell("whisper", json!({"to": bobs_id, "text": -number}));
    }
    for number in 0..10 {
        assert_eq!([heard(&mut ada), heard(&mut bob), heard(&mut bob)], [number, number, -number]);
    }

    pay(&cluster, 0, &bobs_id, 0);
    assert_eq!(heard(&mut bob), 1);
    let body = json!({"guest": bob.welcome.token}).to_string();
    assert_eq!(cluster.nodes[0].api("POST", "/api/sign-in", &jwt("bob"), &body).0, 200);
    assert_eq!(bob.ending().0, "replaced");
    assert_eq!(cluster.saved("user:bob")["coins"], 1);
}

#[test]
#[ignore = "needs Postgres and Redis"]
fn mail_that_races_a_player_between_nodes_counts_once() {
    let cluster = two_nodes();
    let rooms = [0, 1].map(|node| cluster.room_on(node));
    let (mut client, _) = cluster.join(0, json!({"room": rooms[0]}));
    let (player, token) = (client.welcome.player.clone().unwrap(), client.welcome.token.clone());
    for round in 1..=8 {
        // Each key is sent to both nodes.
        (0..10).for_each(|n| pay(&cluster, n % 2, &player, round * 5 + n / 2));
        client = cluster.join(round % 2, json!({"token": token, "room": rooms[round % 2]})).0;
    }
    eventually("all the mail", || {
        (cluster.saved(&player)["coins"].as_u64() >= Some(40)).then_some(())
    });
    client.idle(1);
    assert_eq!(client.ask("coins", Value::Null), 40);
    assert_eq!(cluster.metric("pincer_stale_saves_total"), [0, 0]);
}
