//! A snapshot, as far as both forms tell it alike.

use std::collections::BTreeMap;

use pincer_protocol::{EventKind, Replica};
use serde::Deserialize;
use serde_json::Value;

/// An entity.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[expect(missing_docs, reason = "the fields are the protocol's")]
pub struct Seen {
    pub id: u32,
    pub x: f64,
    pub y: f64,
    pub health: u32,
    pub name: Option<String>,
}

/// What a client knows after a snapshot.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "the fields are the protocol's")]
pub struct View {
    pub tick: u32,
    pub ack: u32,
    pub entities: BTreeMap<u32, Seen>,
    /// How many `attack` events the snapshot had.
    pub attacks: usize,
}

impl View {
    pub(crate) fn of_replica(replica: &Replica) -> Self {
        let seen = replica.entities_with_details().map(|(entity, details)| {
            let [x, y] = entity.at.to_tiles();
            let name = replica.name(entity.id).map(str::to_owned).or_else(|| details?.name.clone());
            (entity.id.0, Seen { id: entity.id.0, x, y, health: entity.health, name })
        });
        let attacks =
            replica.events().iter().filter(|it| matches!(it.kind, EventKind::Attack { .. }));
        let (tick, ack) = (replica.tick(), replica.ack());
        Self { tick, ack, entities: seen.collect(), attacks: attacks.count() }
    }

    pub(crate) fn of_json(mut snapshot: Value) -> Self {
        let entities: Vec<Seen> = serde_json::from_value(snapshot["entities"].take()).unwrap();
        let events = snapshot["events"].as_array().unwrap();
        Self {
            tick: snapshot["tick"].as_u64().unwrap() as u32,
            ack: snapshot["ack"].as_u64().unwrap() as u32,
            entities: entities.into_iter().map(|entity| (entity.id, entity)).collect(),
            attacks: events.iter().filter(|event| event["type"] == "attack").count(),
        }
    }
}
