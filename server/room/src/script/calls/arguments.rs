//! Arguments that are checked more strictly than Luau's own conversions would.

use mlua::{Error, FromLua, Lua, Value};
use pincer_protocol::EntityId;
use pincer_protocol::limits::{MAX_HEALTH, MAX_MESSAGE_NAME};

use crate::state::short_line;

const MAX_STORE_KEY: usize = 256;

/// An entity, which may have gone.
pub(super) struct Id(pub(super) EntityId);
/// `true` or `false`: a forgotten argument is not taken for `false`.
pub(super) struct Flag(pub(super) bool);
/// Damage or healing, rounded and brought into range.
pub(super) struct Amount(pub(super) u32);
/// A whole number that a Luau number holds exactly, rounded.
pub(super) struct Whole(pub(super) i64);
/// `{ x, y }`, in tiles.
pub(super) struct Point(pub(super) [f64; 2]);
/// The name of a message, a timer, a field or something in the game file.
pub(super) struct Name(pub(super) String);
/// A key of the store, or the name of a leaderboard.
pub(super) struct Key(pub(super) String);
/// A line for a player to read.
pub(super) struct Reason(pub(super) String);

impl FromLua for Id {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        value.as_u32().map(|id| Self(EntityId(id))).ok_or_else(|| wrong("an entity's id", &value))
    }
}

impl FromLua for Flag {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        value.as_boolean().map(Self).ok_or_else(|| wrong("true or false", &value))
    }
}

impl FromLua for Amount {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        let amount = number(&value).ok_or_else(|| wrong("a number", &value))?;
        Ok(Self(amount.round().clamp(0.0, MAX_HEALTH.into()) as u32))
    }
}

impl FromLua for Whole {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        let exact = number(&value).filter(|it| it.abs() <= (1_u64 << f64::MANTISSA_DIGITS) as f64);
        exact
            .map(|it| Self(it.round() as i64))
            .ok_or_else(|| wrong("a number within ±2^53", &value))
    }
}

impl FromLua for Point {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        let part = |index| number(&value.as_table()?.raw_get(index).ok()?);
        let point = part(1).zip(part(2)).map(|(x, y)| Self([x, y]));
        point.ok_or_else(|| wrong("a list of two numbers, { x, y }", &value))
    }
}

impl FromLua for Name {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        text(&value, MAX_MESSAGE_NAME).map(Self)
    }
}

impl FromLua for Key {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        let key = text(&value, MAX_STORE_KEY)?;
        if key.len() > MAX_STORE_KEY {
            return Err(Error::runtime(format!("must have at most {MAX_STORE_KEY} bytes")));
        }
        Ok(Self(key))
    }
}

impl FromLua for Reason {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        let text = value.as_string().ok_or_else(|| wrong("a string", &value))?;
        Ok(Self(short_line(&text.to_string_lossy())))
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or(value.as_i64().map(|it| it as f64)).filter(|it| !it.is_nan())
}

fn text(value: &Value, most: usize) -> mlua::Result<String> {
    let text = value.as_string().ok_or_else(|| wrong("a string", value))?.to_str()?;
    if text.is_empty() || text.chars().nth(most).is_some() {
        return Err(Error::runtime(format!("must have 1 to {most} characters")));
    }
    Ok(text.to_owned())
}

fn wrong(wanted: &str, value: &Value) -> Error {
    let given = match value {
        Value::Integer(number) => number.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Nil => "nil".into(),
        other => format!("this {}", other.type_name()),
    };
    Error::runtime(format!("must be {wanted}, not {given}"))
}
