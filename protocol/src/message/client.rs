//! From a client to the server.

use serde::{Deserialize, Serialize};

use super::{ErrorCode, Refusal};
use crate::codec::{self, frame_type};
use crate::limits::{MAX_CLIENT_MESSAGE, MAX_MAP_SIDE, MAX_NAME};
use crate::{Angle, EntityId, Input, TILE, Vec2};

/// What a client may send.
///
/// A decoded message is safe to act on: a name keeps the rules, a move is at most 1 long, a point
/// is near enough to the map for arithmetic not to overflow, and an ability exists.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClientMessage {
    /// Asks for a hero.
    Join(Box<Join>),
    /// One tick of controls.
    Input(Input),
    /// Starts or stops [`Inspection`](super::Inspection) messages.
    Inspect {
        /// Whether they are wanted.
        on: bool,
    },
}

/// The first message of a session.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Join {
    /// The player's name. It may be empty only with `resume`.
    #[serde(default, deserialize_with = "null_as_empty")]
    pub name: String,
    /// The code of the room to join; without it, any public room.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room: Option<String>,
    /// The kind of room.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    /// Who the player is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// The hero to take back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resume: Option<String>,
    /// Anything, for the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<serde_json::Value>,
}

impl Join {
    /// Asks for a seat in any public room.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    fn checked(self) -> Result<Self, Refusal> {
        let fault = match self.name.chars().count() {
            0 if self.resume.is_none() => "a join needs a name".to_owned(),
            length if length > MAX_NAME => {
                format!("the name has {length} characters, and the most is {MAX_NAME}")
            }
            _ if self.name.contains(char::is_control) => {
                "the name has a control character".to_owned()
            }
            _ => return Ok(self),
        };
        Err(Refusal::new(ErrorCode::BadName, fault))
    }
}

impl ClientMessage {
    /// Reads a text frame of the JSON form. `abilities` names the game's, in order.
    pub fn from_json(frame: &[u8], abilities: &[String]) -> Result<Self, Refusal> {
        check_size(frame)?;
        match type_of(frame)?.as_str() {
            "input" => parse::<JsonInput>("input", frame)?.resolve(abilities).map(Self::Input),
            other => Self::from_json_of_type(other, frame),
        }
    }

    /// Reads a frame of the binary form. `abilities` names the game's, in order.
    pub fn from_binary(frame: &[u8], abilities: &[String]) -> Result<Self, Refusal> {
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
        #[derive(Serialize)]
        #[serde(tag = "type", rename_all = "snake_case")]
        enum Tagged<'a> {
            Join(&'a Join),
            Inspect { on: bool },
        }
        match self {
            Self::Join(join) => super::to_json(&Tagged::Join(join)).into_bytes(),
            Self::Inspect { on } => super::to_json(&Tagged::Inspect { on: *on }).into_bytes(),
            Self::Input(input) => codec::input_frame(input),
        }
    }

    fn from_json_of_type(name: &str, frame: &[u8]) -> Result<Self, Refusal> {
        #[derive(Deserialize)]
        struct Inspect {
            on: bool,
        }
        match name {
            "join" => Ok(Self::Join(Box::new(parse::<Join>(name, frame)?.checked()?))),
            "inspect" => Ok(Self::Inspect { on: parse::<Inspect>(name, frame)?.on }),
            _ => Err(bad_message(format!(
                "unknown message type {name:?}; the types are join, input and inspect"
            ))),
        }
    }
}

#[derive(Deserialize)]
struct JsonInput {
    seq: u32,
    #[serde(rename = "move")]
    movement: Option<[f64; 2]>,
    aim: Option<f64>,
    #[serde(rename = "use")]
    ability: Option<String>,
    at: Option<[f64; 2]>,
    target: Option<EntityId>,
    buttons: Option<u32>,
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
    const SIDE: i32 = MAX_MAP_SIDE * TILE;
    let near_map = |part: i32| part.clamp(-SIDE, 2 * SIDE);
    Input {
        movement: input.movement.at_most(TILE),
        at: input.at.map(|at| Vec2::new(near_map(at.x), near_map(at.y))),
        target: input.target.filter(|id| id.0 != 0),
        ..input
    }
}

fn check_size(frame: &[u8]) -> Result<(), Refusal> {
    if frame.len() > MAX_CLIENT_MESSAGE {
        let message = format!("a message may have at most {MAX_CLIENT_MESSAGE} bytes");
        return Err(Refusal::new(ErrorCode::TooLarge, message));
    }
    Ok(())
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

fn parse<'a, T: Deserialize<'a>>(what: &str, frame: &'a [u8]) -> Result<T, Refusal> {
    serde_json::from_slice(frame).map_err(|error| bad_message(format!("bad {what}: {error}")))
}

fn null_as_empty<'a, D: serde::Deserializer<'a>>(from: D) -> Result<String, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

fn bad_message(message: impl Into<String>) -> Refusal {
    Refusal::new(ErrorCode::BadMessage, message)
}
