//! From a client to the server.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::surrogates::mended;
use super::text::{check_depth, check_name, is_blank, plain_line};
use super::{ErrorCode, Join, PartyRequest, Refusal};
use crate::codec::{self, frame_type};
use crate::limits::{MAX_CLIENT_MESSAGE, MAX_JOIN_MESSAGE, MAX_MAP_SIDE, MAX_MESSAGE_NAME};
use crate::{Angle, EntityId, Input, TILE, Vec2};

/// What a client may send.
///
/// A decoded message is safe to act on: names and data keep the limits, chat is one plain line, a
/// move is at most 1 long, a point is near enough to the map for arithmetic not to overflow, and
/// an ability exists. Chat alone may be over its limit, which is no reason to end a connection.
///
/// Write one with [`to_binary`](Self::to_binary). Its `Serialize` fails for an input, whose JSON
/// form needs the game's abilities.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ClientMessage {
    /// Asks for a hero, or to watch.
    Join(Box<Join>),
    /// One tick of controls.
    #[serde(skip)]
    Input(Input),
    /// Starts or stops inspections.
    Inspect {
        /// Whether they are wanted.
        on: bool,
    },
    /// For the game's script.
    Message {
        /// What it is about.
        name: String,
        /// Anything.
        data: Value,
    },
    /// For the game's script, which sends a reply.
    Request {
        /// The client's number for it.
        id: u32,
        /// What it is about.
        name: String,
        /// Anything.
        data: Value,
    },
    /// Says a line.
    Chat {
        /// The line. If it is empty, nothing is said.
        text: String,
        /// Who is to hear it.
        to: ChatReach,
    },
    /// Uses or picks up an entity within reach.
    Interact {
        /// That entity.
        target: EntityId,
    },
    /// Moves a spectator's view.
    Look(Look),
    /// Asks for a change to the player's party.
    Party(PartyRequest),
}

/// Who hears a line of chat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChatReach {
    /// Those near the speaker.
    Near,
    /// Everyone in the room.
    #[default]
    Room,
    /// A choice from a later release.
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
    Unknown,
}

/// Where a spectator wants its view.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Look {
    /// The name of a map; without it, the one that the view is on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<String>,
    /// The view's centre.
    #[serde(default, with = "in_tiles", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional, as = "Option<[f64; 2]>"))]
    pub at: Option<Vec2>,
    /// An entity to keep in the centre, which outranks the other two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follow: Option<EntityId>,
}

/// A point that is units in Rust and `[x, y]` in tiles in JSON.
mod in_tiles {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::Vec2;

    pub(super) fn serialize<S: Serializer>(at: &Option<Vec2>, to: S) -> Result<S::Ok, S::Error> {
        at.map(Vec2::to_tiles).serialize(to)
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Option<Vec2>, D::Error> {
        let at = Option::<[f64; 2]>::deserialize(from)?;
        Ok(at.map(|[x, y]| super::near_map(Vec2::from_tiles(x, y))))
    }
}

impl ClientMessage {
    /// Reads a text frame of the JSON form. `abilities` names the game's, in order.
    pub fn from_json(frame: &[u8], abilities: &[String]) -> Result<Self, Refusal> {
        let frame = &*mended(frame);
        check_size(frame)?;
        match type_of(frame)?.as_str() {
            "input" => parse::<JsonInput>("input", frame)?.resolve(abilities).map(Self::Input),
            other => Self::from_json_of_type(other, frame),
        }
    }

    /// Reads a frame of the binary form. `abilities` names the game's, in order.
    pub fn from_binary(frame: &[u8], abilities: &[String]) -> Result<Self, Refusal> {
        let is_json = frame.first() == Some(&frame_type::JSON);
        let frame = &*if is_json { mended(frame) } else { frame.into() };
        check_size(frame)?;
        match frame.split_first() {
            Some((&frame_type::INPUT, body)) => {
                let input = codec::read_input(body)
                    .map_err(|error| bad_message(format!("bad input: {error}")))?;
                match input.ability.filter(|&index| usize::from(index) >= abilities.len()) {
                    Some(index) => Err(bad_message(format!("the game has no ability {index}"))),
                    None => Ok(Self::Input(tamed(input))),
                }
            }
            Some((&frame_type::JSON, _)) => match type_of(frame)?.as_str() {
                "input" => Err(bad_message("in the binary form an input is not JSON")),
                other => Self::from_json_of_type(other, frame),
            },
            Some((other, _)) => Err(bad_message(format!("unknown frame type {other:#04x}"))),
            None => Err(bad_message("the frame is empty")),
        }
    }

    /// The frame in the binary form.
    pub fn to_binary(&self) -> Vec<u8> {
        match self {
            Self::Input(input) => codec::input_frame(input),
            other => super::to_json(other).into_bytes(),
        }
    }

    fn from_json_of_type(name: &str, frame: &[u8]) -> Result<Self, Refusal> {
        #[derive(Deserialize)]
        struct Inspect {
            on: bool,
        }
        #[derive(Deserialize)]
        struct Interact {
            target: EntityId,
        }
        #[derive(Deserialize)]
        struct Request {
            id: u32,
        }
        Ok(match name {
            "join" => Self::Join(Box::new(parse::<Join>(name, frame)?.checked()?)),
            "inspect" => Self::Inspect { on: parse::<Inspect>(name, frame)?.on },
            "interact" => Self::Interact { target: parse::<Interact>(name, frame)?.target },
            "look" => Self::Look(parse(name, frame)?),
            "party" => Self::Party(parse(name, frame)?),
            "chat" => parse::<JsonChat>(name, frame)?.checked()?,
            "message" => {
                let ForScript { name, data } = parse::<ForScript>(name, frame)?.checked()?;
                Self::Message { name, data }
            }
            "request" => {
                let Request { id } = parse(name, frame)?;
                let ForScript { name, data } = parse::<ForScript>(name, frame)?.checked()?;
                Self::Request { id, name, data }
            }
            _ => {
                let types =
                    "join, input, message, request, chat, interact, party, look and inspect";
                let message = format!("unknown message type {name:?}; the types are {types}");
                return Err(bad_message(message));
            }
        })
    }
}

/// What a message and a request have in common.
#[derive(Deserialize)]
struct ForScript {
    name: String,
    #[serde(default)]
    data: Value,
}

impl ForScript {
    fn checked(self) -> Result<Self, Refusal> {
        check_name(&self.name, MAX_MESSAGE_NAME)
            .map_err(|fault| bad_message(format!("the message's name {fault}")))?;
        check_depth(&self.data)?;
        Ok(self)
    }
}

#[derive(Deserialize)]
struct JsonChat {
    text: String,
    to: Option<ChatReach>,
}

impl JsonChat {
    fn checked(self) -> Result<ClientMessage, Refusal> {
        match self.to.unwrap_or_default() {
            ChatReach::Unknown => Err(bad_message(r#"chat is to "near" or to "room""#)),
            to => {
                let text = Some(plain_line(&self.text)).filter(|line| !is_blank(line));
                Ok(ClientMessage::Chat { text: text.unwrap_or_default(), to })
            }
        }
    }
}

/// One tick of controls, in the JSON form.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields, rename = "Input"))]
pub(super) struct JsonInput {
    /// Rises from 1 on each connection.
    seq: u32,
    /// Where to walk. A length of 1 is full speed.
    #[serde(rename = "move")]
    movement: Option<[f64; 2]>,
    /// Where to face.
    aim: Option<f64>,
    /// An ability's name.
    #[serde(rename = "use")]
    ability: Option<String>,
    /// A point to aim at.
    at: Option<[f64; 2]>,
    /// An entity to aim at.
    target: Option<EntityId>,
    /// A bit mask for the game's script.
    buttons: Option<u32>,
    /// The tick that was on the player's screen.
    seen: Option<u32>,
}

impl JsonInput {
    fn resolve(self, abilities: &[String]) -> Result<Input, Refusal> {
        let index_of = |name: String| match abilities.iter().position(|known| *known == name) {
            Some(index) => Ok(index as u16),
            None => Err(bad_message(format!("the game has no ability {name:?}"))),
        };
        // Shrunk before it becomes units, so that a huge move keeps its direction.
        let [x, y] = self.movement.unwrap_or_default();
        let longer_part = x.abs().max(y.abs()).max(1.0);
        Ok(tamed(Input {
            seq: self.seq,
            movement: Vec2::from_tiles(x / longer_part, y / longer_part),
            aim: self.aim.map(Angle::from_degrees),
            ability: self.ability.map(index_of).transpose()?,
            at: self.at.map(|[x, y]| Vec2::from_tiles(x, y)),
            target: self.target,
            buttons: self.buttons.unwrap_or(0),
            seen: self.seen,
        }))
    }
}

/// Brings an input's numbers into the range that the simulation can work with.
fn tamed(input: Input) -> Input {
    Input {
        movement: input.movement.at_most(TILE),
        at: input.at.map(near_map),
        target: input.target.filter(|id| id.0 != 0),
        ..input
    }
}

fn near_map(at: Vec2) -> Vec2 {
    const SIDE: i32 = MAX_MAP_SIDE * TILE;
    Vec2::new(at.x.clamp(-SIDE, 2 * SIDE), at.y.clamp(-SIDE, 2 * SIDE))
}

fn check_size(frame: &[u8]) -> Result<(), Refusal> {
    let is_join = || type_of(frame).is_ok_and(|name| name == "join");
    if frame.len() <= MAX_CLIENT_MESSAGE || frame.len() <= MAX_JOIN_MESSAGE && is_join() {
        return Ok(());
    }
    let most = format!("{MAX_CLIENT_MESSAGE} bytes, and a join {MAX_JOIN_MESSAGE}");
    Err(Refusal::new(ErrorCode::TooLarge, format!("a message may have at most {most}")))
}

/// The type is read by itself, because errors inside `serde(tag)` lose their place.
fn type_of(frame: &[u8]) -> Result<String, Refusal> {
    #[derive(Deserialize)]
    struct Typed {
        r#type: String,
    }
    // serde would also take an array of the fields.
    if !frame.trim_ascii_start().starts_with(b"{") {
        return Err(bad_message("a message must be a JSON object"));
    }
    Ok(parse::<Typed>("message", frame)?.r#type)
}

pub(super) fn parse<'a, T: Deserialize<'a>>(what: &str, frame: &'a [u8]) -> Result<T, Refusal> {
    serde_json::from_slice(frame).map_err(|error| bad_message(format!("bad {what}: {error}")))
}

pub(super) fn bad_message(message: impl Into<String>) -> Refusal {
    Refusal::new(ErrorCode::BadMessage, message)
}
