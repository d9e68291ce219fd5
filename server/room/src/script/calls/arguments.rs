//! Arguments that are checked more strictly than Luau's own conversions would.

use mlua::{Error, FromLua, Lua, Value};
use pincer_protocol::EntityId;
use pincer_protocol::limits::{MAX_HEALTH, MAX_MESSAGE_NAME};

use crate::limits::MAX_STORE_KEY;
use crate::state::short_line;

/// Bytes in a player's id, which is more than a login can give.
const MAX_PLAYER_ID: usize = 512;

/// Defines a type of argument, and how it is read from a Luau value.
macro_rules! argument {
    ($(#[$doc:meta] $name:ident($type:ty) = $read:expr;)*) => {$(
        #[$doc]
        pub(in crate::script) struct $name(pub(in crate::script) $type);

        impl FromLua for $name {
            fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
                let read: fn(&Value) -> mlua::Result<$type> = $read;
                read(&value).map(Self)
            }
        }
    )*};
}

argument! {
    /// An entity, which may have gone.
    Id(EntityId) = |it| it.as_u32().map(EntityId).ok_or_else(|| wrong("an entity's id", it));
    /// `true` or `false`: a forgotten argument is not taken for `false`.
    Flag(bool) = |it| it.as_boolean().ok_or_else(|| wrong("true or false", it));
    /// Damage or healing, rounded and brought into range.
    Amount(u32) = |it| {
        let amount = number(it).ok_or_else(|| wrong("a number", it))?;
        Ok(amount.round().clamp(0.0, MAX_HEALTH.into()) as u32)
    };
    /// A whole number that a Luau number holds exactly, rounded.
    Whole(i64) = |it| {
        let exact = number(it).filter(|it| it.abs() <= (1_u64 << f64::MANTISSA_DIGITS) as f64);
        Ok(exact.ok_or_else(|| wrong("a number within ±2^53", it))?.round() as i64)
    };
    /// `{ x, y }`, in tiles.
    Point([f64; 2]) = |it| {
        let part = |index| number(&it.as_table()?.raw_get(index).ok()?);
        let point = part(1).zip(part(2)).map(Into::into);
        point.ok_or_else(|| wrong("a list of two numbers, { x, y }", it))
    };
    /// The name of a message, a timer, a field or something in the game file.
    Name(String) = |it| text(it, MAX_MESSAGE_NAME);
    /// A key of the store, or the name of a leaderboard.
    Key(String) = |it| match text(it, MAX_STORE_KEY)? {
        key if key.len() <= MAX_STORE_KEY => Ok(key),
        _ => Err(Error::runtime(format!("must have at most {MAX_STORE_KEY} bytes"))),
    };
    /// A player's id. A hero's id is an easy mistake, and would reach nobody.
    Player(String) = |it| match it.as_string().map(|id| id.to_string_lossy()) {
        Some(id) if id.contains(':') && id.len() <= MAX_PLAYER_ID => Ok(id),
        _ => Err(wrong("a player's id, as in `pincer.player(hero).id`", it)),
    };
    /// A line for a player to read.
    Reason(String) = |it| {
        Ok(short_line(&it.as_string().ok_or_else(|| wrong("a string", it))?.to_string_lossy()))
    };
}

pub(in crate::script) fn number(value: &Value) -> Option<f64> {
    value.as_f64().or(value.as_i64().map(|it| it as f64)).filter(|it| !it.is_nan())
}

fn text(value: &Value, most: usize) -> mlua::Result<String> {
    let text = value.as_string().ok_or_else(|| wrong("a string", value))?.to_str()?;
    if text.is_empty() || text.chars().nth(most).is_some() {
        return Err(Error::runtime(format!("must have 1 to {most} characters")));
    }
    Ok(text.to_owned())
}

pub(in crate::script) fn wrong(wanted: &str, value: &Value) -> Error {
    let given = match value {
        Value::Integer(number) => number.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Nil => "nil".into(),
        other => format!("this {}", other.type_name()),
    };
    Error::runtime(format!("must be {wanted}, not {given}"))
}
