//! What all the rooms of one game share.

use std::sync::Arc;

use bytes::Bytes;
use pincer_protocol::encode::Encoder;
use pincer_protocol::message::ServerMessage;
use pincer_protocol::{EntityId, json};
use pincer_sim::Stage;

use crate::describe;

/// A game, with all that can be worked out before a room opens.
pub struct Blueprint {
    pub(crate) stage: Arc<Stage>,
    pub(crate) allows_inspect: bool,
    ability_names: Vec<String>,
    /// A welcome's JSON from after its `tick` on, the map included.
    welcome_tail: Bytes,
}

/// The answer to a join.
#[derive(Clone, Debug)]
pub struct Welcome {
    /// The new hero.
    pub hero: EntityId,
    /// The message in two parts, of which the large one is shared by every welcome of the game.
    pub parts: [Bytes; 2],
}

impl Blueprint {
    /// `allows_inspect` lets players ask what the monsters have in mind.
    pub fn new(stage: Arc<Stage>, allows_inspect: bool) -> Self {
        let blank = describe::welcome(&stage, allows_inspect);
        let head = welcome_head(blank.hero, &blank.room, blank.tick);
        let mut welcome = Bytes::from(ServerMessage::Welcome(Box::new(blank)).to_json());
        assert!(welcome.starts_with(head.as_bytes()), "a welcome begins with what varies");
        Self {
            ability_names: stage.rules().abilities.iter().map(|it| it.name.clone()).collect(),
            welcome_tail: welcome.split_off(head.len()),
            stage,
            allows_inspect,
        }
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> u32 {
        self.stage.rules().tick_rate
    }

    /// The abilities in order, for reading inputs.
    pub fn ability_names(&self) -> &[String] {
        &self.ability_names
    }

    pub(crate) fn welcome(&self, hero: EntityId, room: &str, tick: u32) -> Welcome {
        Welcome {
            hero,
            parts: [welcome_head(Some(hero), room, tick).into(), self.welcome_tail.clone()],
        }
    }

    pub(crate) fn encoder(&self) -> Encoder {
        let rules = self.stage.rules();
        let kinds = rules.kinds.iter().map(|kind| kind.name.as_str());
        let abilities = self.ability_names.iter().map(String::as_str);
        let json = json::Writer::new(rules.tick_rate, kinds, abilities);
        Encoder::new(&self.stage.level().walls, rules.view, json)
    }
}

fn welcome_head(hero: Option<EntityId>, room: &str, tick: u32) -> String {
    let hero = serde_json::json!(hero);
    let room = serde_json::Value::from(room);
    format!(r#"{{"type":"welcome","hero":{hero},"room":{room},"tick":{tick},"#)
}
