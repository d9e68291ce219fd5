//! A release's captured sessions: a server still takes the client's half, and still says all of
//! its own. `web/test/compat.test.js` gives the binary one to the SDK.

mod listener;
mod peer;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::listener::Listener;
use self::peer::Peer;
use crate::Release;
use crate::facts::Facts;

const BINARY: &str = "pincer.v1";
const JSON: &str = "pincer.v1.json";
/// With no second room to be had, a party cannot move, which brings a notice.
const FLAGS: [&str; 3] = ["--allow-inspect", "--max-rooms", "1"];

/// One line of a session's file. A frame is its text if it is JSON, and otherwise base64.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    /// A new connection, with its subprotocol.
    Open(String),
    Client(String),
    Server(String),
}

/// What each connection says, and the fact that it then waits for. No entity has the id 9999: the
/// order in which ids are given is not promised.
fn script() -> [Vec<(Value, &'static str)>; 2] {
    let tell = |name, data| json!({"type": "message", "name": name, "data": data});
    let input = |seq: u32, mut fields: Value| {
        (fields["type"], fields["seq"]) = ("input".into(), seq.into());
        fields
    };
    let player = vec![
        (
            json!({"type": "join", "name": "Zoë", "mode": "stage", "class": "mage", "slot": 1, "data": [7]}),
            "snapshot",
        ),
        (json!({"type": "inspect", "on": true}), "inspection"),
        (json!({"type": "inspect", "on": false}), ""),
        (input(1, json!({"move": [0, -1], "buttons": 5, "seen": 1})), "message buttons"),
        (input(2, json!({"move": [0, -0.5], "target": 9999})), ""),
        (input(3, json!({"aim": 45})), ""),
        (json!({"type": "request", "id": 1, "name": "where"}), "reply 1"),
        (json!({"type": "request", "id": 2, "name": "buy", "data": "moon"}), "reply 2"),
        (json!({"type": "chat", "text": "<b>☃</b>", "to": "near"}), "chat"),
        (json!({"type": "interact", "target": 9999}), ""),
        (tell("dress", json!({"name": "Rex"})), "snapshot.events[pickup]"),
        (input(4, json!({"use": "hex", "at": [2.5, 1.5]})), "snapshot.events[hit]"),
        (input(5, json!({"use": "leap", "aim": 180})), ""),
        (input(6, json!({})), ""),
        (tell("move on", Value::Null), "notice"),
        (tell("descend", Value::Null), "map"),
        (tell("pause", json!(true)), "snapshot.room.paused"),
        (tell("pause", json!(false)), ""),
        (tell("go home", Value::Null), "error"),
    ];
    let spectator = vec![
        (json!({"type": "join", "spectate": true}), "welcome"),
        (json!({"type": "look", "map": "cellar", "at": [4, 4]}), "map"),
        (json!({"type": "look", "follow": 9999}), ""),
        (json!({"type": "no such type"}), "error"),
    ];
    [player, spectator]
}

pub(crate) fn freeze(release: &Release) {
    for protocol in [BINARY, JSON] {
        let (server, _game) = serve_to_spectators(release);
        let (mut lines, mut listener) = (Vec::new(), Listener::default());
        for steps in script() {
            lines.push(Line::Open(protocol.into()));
            let mut peer = Peer::connect(&server, protocol, &mut listener);
            for (message, awaited) in steps {
                let frame = peer.encode(&message);
                lines.push(Line::Client(written(&frame)));
                peer.send(&frame);
                let is_missing = |facts: &Facts| !awaited.is_empty() && !facts.has_any(awaited);
                let news = peer.listen(|facts| is_missing(facts).then(|| awaited.into()));
                lines.extend(news.iter().map(|frame| Line::Server(written(frame))));
            }
        }
        let lines = lines.iter().map(|line| serde_json::to_string(line).unwrap() + "\n");
        release.write(&format!("{protocol}.jsonl"), &String::from_iter(lines));
    }
}

#[test]
fn a_server_takes_the_captured_messages_and_answers_with_every_captured_field() {
    for release in Release::all() {
        std::thread::scope(|scope| {
            scope.spawn(|| play_again(&release, BINARY));
            play_again(&release, JSON);
        });
    }
}

#[test]
fn the_captured_snapshots_decode_with_their_checksums_and_events() {
    for release in Release::all() {
        for protocol in [BINARY, JSON] {
            let mut listener = Listener::default();
            for line in lines(&release, protocol) {
                if let Line::Server(frame) = line {
                    listener.hear(&bytes(&frame));
                }
            }
            let events = "attack hit hurt heal death bolt_end pickup".split(' ');
            let events = events.map(|event| format!("events[{event}]"));
            let parts = ["bolts[]", "doors[]", "entities[].fields", "room.paused", "own.abilities"];
            for part in events.chain(parts.map(String::from)) {
                assert!(listener.facts.has_any(&format!("snapshot.{part}")), "{protocol}: {part}");
            }
            assert!(protocol == JSON || listener.checksums > 1);
        }
    }
}

/// Serves a release's game, after the upgrade step for one that does not ask for spectators.
fn serve_to_spectators(release: &Release) -> (pincer_tests::Server, tempfile::TempDir) {
    let (game, text) = (tempfile::TempDir::new().unwrap(), release.read("game/game.toml"));
    crate::copy_folder(&release.file("game"), game.path());
    if !text.contains("spectators") {
        let text = text.replace("[rooms]", "[rooms]\nspectators = true");
        std::fs::write(game.path().join("game.toml"), text).unwrap();
    }
    (crate::serve(game.path(), &FLAGS), game)
}

/// Sends each frame once the server has said all that it had said by then in the capture.
fn play_again(release: &Release, protocol: &str) {
    let (server, _game) = serve_to_spectators(release);
    let (mut captured, mut live) = (Listener::default(), Listener::default());
    let lines = lines(release, protocol);
    for connection in lines.split(|line| matches!(line, Line::Open(_))).skip(1) {
        captured.reconnect();
        let mut peer = Peer::connect(&server, protocol, &mut live);
        for line in connection {
            match line {
                Line::Client(frame) => peer.send(&bytes(frame)),
                Line::Server(frame) => captured.hear(&bytes(frame)),
                Line::Open(_) => unreachable!("the lines are split at these"),
            }
            peer.listen(|facts| {
                let lost = captured.facts.lost_in(facts);
                (!lost.is_empty()).then(|| lost.join("\n"))
            });
        }
    }
}

fn lines(release: &Release, protocol: &str) -> Vec<Line> {
    let text = release.read(&format!("{protocol}.jsonl"));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn is_json(frame: &[u8]) -> bool {
    frame.starts_with(b"{")
}

fn written(frame: &[u8]) -> String {
    match is_json(frame) {
        true => String::from_utf8(frame.into()).unwrap(),
        false => BASE64_STANDARD.encode(frame),
    }
}

fn bytes(written: &str) -> Vec<u8> {
    match is_json(written.as_bytes()) {
        true => written.into(),
        false => BASE64_STANDARD.decode(written).unwrap(),
    }
}
