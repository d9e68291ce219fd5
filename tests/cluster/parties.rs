//! Parties, the queue and `send_party` across two nodes.

use pincer_tests::{Client, Folder, as_player, binary, eventually, free_address};
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::cluster::Cluster;

const GAME: &str = r#"
script = "main.luau"
maps.main.size = [8, 8]
rooms = { mode = "town", spectators = true }
classes = { mage = {}, thief = {} }
parties = {}
modes.town = {}
modes.raid.queue = { size = 3, spread = 100, widen = 0 }
"#;

const SCRIPT: &str = r#"
local RATINGS = { ada = 900, bob = 1100, cy = 1050, dee = 2000 }
pincer.on.start(function(event) pincer.state.parties = event.data and event.data.parties end)
pincer.on.queue(function(event) event.rating = RATINGS[pincer.player(event.hero).name] end)
pincer.on.request("parties", function(event) event.reply = pincer.state.parties end)
pincer.on.request("class", function(event)
	pincer.set(event.hero, { class = event.data })
	event.reply = pincer.get(event.hero).class
end)
pincer.on.message("go", function(event)
	local room = event.data or pincer.party.get(event.hero).members[1].room
	pincer.send_party({ event.hero }, nil, { room = room })
end)
"#;

/// Does not wait for the reply.
fn act(client: &mut Client, action: &str, target: &str) {
    client.say(&json!({"type": "party", "id": 1, "action": action, "target": target}).to_string());
}

fn await_party(client: &mut Client, is_wanted: impl Fn(&Value) -> bool) -> Value {
    eventually("news of the party", || Some(client.expect("party")).filter(&is_wanted))
}

fn is_together(party: &Value) -> bool {
    party["members"][0]["online"] == true && party["members"][1]["online"] == true
}

/// Does as the SDK does when a player is moved, and says whether that was to another node.
fn follow(cluster: &Cluster, mut client: Client, name: &str) -> (Client, bool) {
    let is_move = |it: &Value| it["type"] == "welcome" || it["type"] == "travel";
    let news = eventually("a move", || Some(client.message()).filter(is_move));
    if news["type"] == "welcome" {
        return (client, false);
    }
    let token = &client.welcome.token;
    let join = json!({"token": token, "room": news["room"], "name": name, "class": "mage"});
    client.leave();
    (cluster.join(0, join).0, true)
}

#[test]
#[ignore = "needs Postgres and Redis"]
fn a_party_spans_nodes_outlives_its_coordinator_and_is_matched_into_one_room() {
    let game = Folder::with(&[("game.toml", GAME), ("main.luau", SCRIPT)]);
    // Nodes cannot share a folder once it is full, which this one never is.
    let recordings = Folder::with(&[]);
    let mut cluster =
        Cluster::with_no_nodes(game, &["--record", recordings.path().to_str().unwrap()]);
    let start = |cluster: &Cluster| {
        let address = free_address();
        cluster.start_node(address, &format!("ws://{address}/ws"))
    };
    cluster.nodes.push(start(&cluster));
    cluster.nodes[0].await_log("now keeps the parties");
    cluster.nodes.push(start(&cluster));
    cluster.await_nodes(2);
    let enter = |cluster: &Cluster, node, name: &str, mut join: Value| {
        (join["name"], join["room"]) = (name.into(), cluster.room_on(node).into());
        let (mut client, _) = cluster.join(node, join);
        let party = client.expect("party");
        (client, party)
    };
    let (mut ada, _) = enter(&cluster, 0, "ada", json!({}));
    let (mut bob, _) = enter(&cluster, 1, "bob", json!({"class": "mage"}));
    act(&mut ada, "invite", "Bob");
    let invited = await_party(&mut bob, |party| party["invitations"][0].is_string());
    act(&mut bob, "accept", invited["invitations"][0].as_str().unwrap());
    await_party(&mut ada, is_together);
    act(&mut ada, "queue", "raid");
    await_party(&mut bob, |party| party["queue"] == "raid");
    // Its reply shows that the answer to the ready check, which went before, has arrived.
    bob.mail.clear();
    act(&mut bob, "queue", "raid");
    eventually("a refusal", || bob.expect("reply")["error"].as_str().map(drop));

    // The coordinator is also the leader's node, and her mode does not persist.
    cluster.nodes[0].signal(Signal::TERM);
    assert!(cluster.nodes[0].exit_status().success());
    cluster.nodes[1].await_log("now keeps the parties");
    cluster.nodes[0] = start(&cluster);
    cluster.await_nodes(2);
    let (ada, party) = enter(&cluster, 0, "ada", as_player(&ada));
    assert_eq!((&party["members"][1]["name"], &party["queue"]), (&json!("bob"), &json!("raid")));

    let [mut dee, mut cy] = ["dee", "cy"].map(|name| enter(&cluster, 0, name, json!({})).0);
    [&mut dee, &mut cy].into_iter().for_each(|client| act(client, "queue", "raid"));
    let [(mut ada, ada_travelled), (mut bob, bob_travelled), (cy, _)] =
        [(ada, "ada"), (bob, "bob"), (cy, "cy")].map(|(it, name)| follow(&cluster, it, name));
    assert_ne!(ada_travelled, bob_travelled);
    let raid = ada.welcome.room.clone();
    assert_eq!([&*ada.welcome.mode, &bob.welcome.room, &cy.welcome.room], ["raid", &raid, &raid]);
    let expected = json!([
        {"players": [ada.welcome.player, bob.welcome.player], "rating": 1000},
        {"players": [cy.welcome.player], "rating": 1050},
    ]);
    assert_eq!(ada.ask("parties", Value::Null), expected, "dee came first, but is too strong");

    // To a given room on the other node, and back to the leader's.
    assert_eq!(bob.ask("class", "thief".into()), "thief");
    bob.tell("go", "NOWHERE".into());
    assert_eq!(bob.expect("notice")["code"], "move_failed");
    let away = cluster.room_on(usize::from(!ada_travelled));
    bob.tell("go", away.to_lowercase().into());
    let (mut bob, has_travelled) = follow(&cluster, bob, "bob");
    assert_eq!((&bob.welcome.room, has_travelled), (&away, true));
    await_party(&mut bob, is_together);
    bob.tell("go", Value::Null);
    let (mut bob, _) = follow(&cluster, bob, "bob");
    assert_eq!((bob.ask("class", Value::Null), &bob.welcome.room), (json!("thief"), &raid));

    for node in &mut cluster.nodes {
        node.signal(Signal::TERM);
        assert!(node.exit_status().success());
    }
    let files = Vec::from_iter(recordings.path().read_dir().unwrap().map(|it| it.unwrap().path()));
    assert!(files.len() > 5, "{files:?}");
    for file in files {
        let run = binary("pincer").args(["replay", "--verify"]).arg(file).output().unwrap();
        assert!(run.status.success(), "{run:?}");
    }
}
