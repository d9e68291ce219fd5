//! Clusters of real processes, on loopback. Run them under `.ci/services`, with `--ignored`.
#![cfg(target_os = "linux")]

mod backend;
mod cluster;
mod faults;
mod hand_over;
mod parties;
mod players;
mod redis;
mod rolling;
mod rooms;
mod swarm;

use pincer_tests::{Client, Server, as_player};
use serde_json::Value;

fn coins(client: &mut Client) -> Value {
    client.ask("earn", 0.into())
}

/// The status and the body of a request to the API, with the operator's token if it is for them.
fn api(node: &Server, method: &str, path: &str, body: Value) -> (u16, Value) {
    let token = if path.starts_with("/admin") { cluster::ADMIN_TOKEN } else { "" };
    node.api(method, path, token, &if body.is_null() { String::new() } else { body.to_string() })
}

/// Opens a room, and returns its code.
#[track_caller]
fn create(node: &Server, wanted: Value) -> String {
    let (status, room) = api(node, "POST", "/api/rooms", wanted);
    assert_eq!(status, 201, "{room}");
    room["code"].as_str().unwrap().into()
}

/// The codes of all public rooms, page after page.
fn listed(node: &Server) -> Vec<String> {
    let (mut codes, mut after) = (Vec::new(), Some(String::new()));
    while let Some(code) = after {
        let (_, page) =
            api(node, "GET", &format!("/api/rooms?limit=300&after={code}"), Value::Null);
        let rooms = page["rooms"].as_array().unwrap();
        codes.extend(rooms.iter().map(|room| room["code"].as_str().unwrap().to_owned()));
        after = page["next"].as_str().map(Into::into);
    }
    codes
}
