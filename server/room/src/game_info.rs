//! A game with the names and messages that follow from it, which all its rooms share.

use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use pincer_content::{Game, MapId};
use pincer_protocol::encode::Encoder;
use pincer_protocol::message::{self, Kind, ServerMessage};
use pincer_protocol::{EntityId, json};
use pincer_sim::rules::KindId;

use crate::describe;

/// How a `map` message begins, and likewise what follows the head of a welcome.
const MAP_MESSAGE_START: &str = r#"{"type":"map","#;

/// Warnings in one welcome.
const MAX_WARNINGS: usize = 50;

/// What the operator allows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Players may ask what the monsters have in mind.
    pub allow_inspect: bool,
    /// Players are told of errors in the script, and of warnings about the files.
    pub show_script_errors: bool,
}

pub(crate) struct GameInfo {
    pub(crate) game: Arc<Game>,
    pub(crate) options: Options,
    /// A test must hear every error and printed line, of which a server's log is spared some.
    pub(crate) is_under_test: bool,
    pub(crate) ability_names: Vec<String>,
    kinds: Vec<Kind>,
    json: OnceLock<Arc<json::Writer>>,
    /// For each mode.
    texts: Vec<Texts>,
}

/// The large parts of a mode's messages, each written when it is first needed.
struct Texts {
    /// A welcome's JSON after its map.
    welcome_tail: OnceLock<Bytes>,
    /// The `map` message for each of the game's maps.
    maps: Vec<OnceLock<Bytes>>,
}

/// The answer to a join, but for what only the host knows.
#[derive(Clone, Debug)]
pub struct Welcome {
    /// `None` for a spectator.
    pub hero: Option<EntityId>,
    /// A room does not know whether it is private, so this is for the host to set.
    pub is_private: bool,
    room: String,
    tick: u32,
    shared: [Bytes; 2],
}

/// What the host adds to a welcome. None of it passes through a room, so none is recorded.
#[derive(Clone, Debug, Default)]
pub struct Credentials {
    /// The player's id.
    pub player: Option<String>,
    /// Says who the player is next time.
    pub token: Option<String>,
    /// Takes the hero back after a lost connection.
    pub resume: Option<String>,
    /// Seconds for which the hero is held.
    pub grace: f64,
}

impl GameInfo {
    pub(crate) fn new(game: Arc<Game>, options: Options) -> Self {
        let texts = |_| Texts {
            welcome_tail: OnceLock::new(),
            maps: game.maps.iter().map(|_| OnceLock::new()).collect(),
        };
        Self {
            json: OnceLock::new(),
            ability_names: game.rules.abilities.iter().map(|it| it.name.clone()).collect(),
            kinds: describe::kinds(&game),
            texts: game.modes.iter().map(texts).collect(),
            options,
            is_under_test: false,
            game,
        }
    }

    pub(crate) fn tick_rate(&self) -> u32 {
        self.game.rules.tick_rate
    }

    /// A kind as scripts name it: every class is `hero`.
    pub(crate) fn kind_name(&self, kind: KindId) -> &str {
        let kind = &self.kinds[usize::from(kind)];
        kind.item.as_ref().unwrap_or(&kind.name)
    }

    pub(crate) fn welcome(
        &self,
        mode: usize,
        map: MapId,
        hero: Option<EntityId>,
        room: &str,
        tick: u32,
    ) -> Welcome {
        let message = self.map_message(mode, map);
        let map = message.slice(MAP_MESSAGE_START.len()..message.len() - 1);
        Welcome {
            hero,
            is_private: false,
            room: room.to_owned(),
            tick,
            shared: [map, self.welcome_tail(mode)],
        }
    }

    pub(crate) fn map_message(&self, mode: usize, map: MapId) -> Bytes {
        let write = || {
            let map = Box::new(describe::map(&self.game, &self.game.modes[mode], map));
            ServerMessage::Map { map }.to_json().into()
        };
        self.texts[mode].maps[map].get_or_init(write).clone()
    }

    pub(crate) fn encoder(&self, map: MapId) -> Encoder {
        let json = self.json.get_or_init(|| {
            let effects = self.game.rules.effects.iter().map(|effect| &effect.name);
            let json = json::Writer::new(self.tick_rate(), &self.kinds, &self.ability_names);
            Arc::new(json.with_effects(effects))
        });
        let ground = &self.game.maps[map].stage.level().ground;
        Encoder::for_ground(ground, self.game.rules.view, Arc::clone(json))
    }

    fn welcome_tail(&self, mode: usize) -> Bytes {
        let write = || {
            let mut welcome =
                describe::welcome(&self.game, &self.game.modes[mode], self.options.allow_inspect);
            if self.options.show_script_errors {
                welcome.warnings = self.game.warnings.iter().take(MAX_WARNINGS).cloned().collect();
            }
            let (_, tail) = split_at_map(welcome);
            tail.into()
        };
        self.texts[mode].welcome_tail.get_or_init(write).clone()
    }
}

impl Welcome {
    /// The message in parts, of which the large ones are shared with other welcomes.
    pub fn parts(&self, credentials: &Credentials) -> Vec<Bytes> {
        let mut welcome = message::Welcome::default();
        (welcome.hero, welcome.room, welcome.tick) = (self.hero, self.room.clone(), self.tick);
        welcome.private = self.is_private;
        Credentials {
            player: welcome.player,
            token: welcome.token,
            resume: welcome.resume,
            grace: welcome.grace,
        } = credentials.clone();
        let (head, _) = split_at_map(welcome);
        [head.into()].into_iter().chain(self.shared.clone()).collect()
    }
}

/// The JSON before and after the map of a welcome that has none yet. No string can be mistaken for
/// it, since the quotes in a string are escaped.
fn split_at_map(welcome: message::Welcome) -> (String, String) {
    let blank = serde_json::to_string(&welcome.map).expect("keys are strings");
    let json = ServerMessage::Welcome(Box::new(welcome)).to_json();
    let (head, tail) = json.split_once(&format!(r#""map":{blank}"#)).expect("a welcome has a map");
    (head.to_owned(), tail.to_owned())
}
