//! Decodes a server's frames, and gathers what they show.

use pincer_protocol::Replica;
use pincer_protocol::message::ServerMessage;
use serde_json::json;

use super::{is_json, written};
use crate::facts::{Detail, Facts};
use crate::parse;

#[derive(Default)]
pub(super) struct Listener {
    pub(super) facts: Facts,
    pub(super) abilities: Vec<String>,
    replica: Option<Replica>,
    pub(super) ack: u64,
    pub(super) checksums: usize,
}

impl Listener {
    /// What snapshots show depends on the moment, so no connection is held to its own.
    pub(super) fn reconnect(&mut self) {
        self.facts.retain(|fact| fact.starts_with("snapshot"));
        self.ack = 0;
    }

    pub(super) fn hear(&mut self, frame: &[u8]) {
        if !is_json(frame) {
            return self.hear_binary_snapshot(frame);
        }
        let json = parse(&written(frame));
        let mut path = json["type"].as_str().unwrap().to_owned();
        match ServerMessage::from_json(frame).unwrap() {
            ServerMessage::Welcome(welcome) => {
                self.abilities = welcome.abilities.iter().map(|it| it.name.clone()).collect();
                self.replica = Some(Replica::new(welcome.map.grid().unwrap()));
            }
            ServerMessage::Map { map } => self.replica = Some(Replica::new(map.grid().unwrap())),
            ServerMessage::Message { name, .. } => path += &format!(" {name}"),
            ServerMessage::Reply(reply) => path += &format!(" {}", reply.id),
            ServerMessage::Unknown if path == "snapshot" => {
                self.ack = json["ack"].as_u64().unwrap()
            }
            _ => {}
        }
        let exact = &["data", "code", "error", "fields", "walls", "look"];
        self.facts.note_json(&path, &json, Detail::Types(exact));
    }

    /// Notes each part under the name that it has in a JSON snapshot.
    fn hear_binary_snapshot(&mut self, frame: &[u8]) {
        let replica = self.replica.as_mut().expect("a welcome comes first");
        replica.apply(frame).unwrap();
        self.ack = replica.ack().into();
        self.checksums += usize::from(replica.is_verified());
        let details = replica.entities_with_details().filter_map(|(_, details)| details);
        let events = replica.events().iter().map(|event| json!({"type": type_of(&event.kind)}));
        let snapshot = json!({
            "entities": Vec::from_iter(details),
            "events": Vec::from_iter(events),
            "bolts": Vec::from_iter(replica.bolts().iter().map(|bolt| bolt.id)),
            "doors": Vec::from_iter(replica.doors().map(|door| door.open)),
            "room": replica.room(),
            "own": replica.own_details(),
            "rush": replica.own_hero().and_then(|hero| hero.rush).map(|_| true),
            "checksum": replica.is_verified().then_some(true),
        });
        self.facts.note_json("snapshot", &snapshot, Detail::Types(&["fields"]));
    }
}

/// `bolt_end` for `BoltEnd { .. }`.
fn type_of(event: &impl std::fmt::Debug) -> String {
    let mut name = String::new();
    for letter in format!("{event:?}").chars().take_while(char::is_ascii_alphabetic) {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
