//! Plain data on its way into Luau.

use mlua::{IntoLua, Lua, Table, Value};
use pincer_protocol::EntityId;
use serde_json::Value as Json;

/// Marks a key that is a number. One that is text, and begins with it, has it twice.
pub(super) const MARK: &str = "#";
/// Marks a string that is not UTF-8, and is written in hexadecimal: as a key `"#x…"`, and as a
/// value `{"#x": "…"}`.
pub(super) const BYTES: &str = "#x";

/// What becomes of that which JSON lacks: keys that are numbers, and strings that are not UTF-8.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keys {
    /// They become text, as a client expects.
    Text,
    /// They are marked, so that they come back as they were.
    Exact,
}

/// One value of an event, or of a call's answer.
#[derive(Clone, Copy)]
pub(crate) enum ScriptValue<'a> {
    Nil,
    Flag(bool),
    Number(f64),
    Entity(EntityId),
    Text(&'a str),
    Names(&'a [&'a str]),
    Numbers(&'a [f64]),
    Table(&'a Table),
    /// From a client or the game file.
    Data(&'a Json),
    /// What a script once gave, to have back.
    Kept(&'a Json),
}

pub(super) fn to_lua(lua: &Lua, json: &Json, keys: Keys) -> mlua::Result<Value> {
    let table = match json {
        Json::Null => return Ok(Value::Nil),
        Json::Bool(flag) => return Ok(Value::Boolean(*flag)),
        Json::Number(number) => return Ok(number.as_f64().map_or(Value::Nil, Value::Number)),
        Json::String(text) => return text.as_str().into_lua(lua),
        Json::Array(items) => {
            let table = lua.create_table_with_capacity(items.len(), 0)?;
            for (index, item) in (1..).zip(items) {
                table.raw_seti(index, to_lua(lua, item, keys)?)?;
            }
            table
        }
        Json::Object(members) => {
            let marked = members.get(BYTES).filter(|_| keys == Keys::Exact).and_then(Json::as_str);
            if let Some(bytes) = marked.and_then(|digits| hex::decode(digits).ok()) {
                return lua.create_string(bytes).map(Value::String);
            }
            let table = lua.create_table_with_capacity(0, members.len())?;
            for (key, member) in members {
                table.raw_set(read_key(lua, key, keys)?, to_lua(lua, member, keys)?)?;
            }
            table
        }
    };
    Ok(Value::Table(table))
}

fn read_key(lua: &Lua, key: &str, keys: Keys) -> mlua::Result<Value> {
    let Some(rest) = key.strip_prefix(MARK).filter(|_| keys == Keys::Exact) else {
        return key.into_lua(lua);
    };
    if let Some(bytes) = key.strip_prefix(BYTES).and_then(|digits| hex::decode(digits).ok()) {
        return lua.create_string(bytes).map(Value::String);
    }
    match rest.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(Value::Number(number)),
        _ => if rest.starts_with(MARK) { rest } else { key }.into_lua(lua),
    }
}

impl IntoLua for ScriptValue<'_> {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        match self {
            Self::Nil => Ok(Value::Nil),
            Self::Flag(flag) => Ok(Value::Boolean(flag)),
            Self::Number(number) => Ok(Value::Number(number)),
            Self::Entity(id) => id.0.into_lua(lua),
            Self::Text(text) => text.into_lua(lua),
            Self::Names(names) => lua.create_sequence_from(names.iter().copied()).map(Value::Table),
            Self::Numbers(list) => lua.create_sequence_from(list.iter().copied()).map(Value::Table),
            Self::Table(table) => table.into_lua(lua),
            Self::Data(json) => to_lua(lua, json, Keys::Text),
            Self::Kept(json) => to_lua(lua, json, Keys::Exact),
        }
    }
}

macro_rules! conversions {
    ($($from:ty => $variant:ident),*) => {$(
        impl<'a> From<$from> for ScriptValue<'a> {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

conversions!(bool => Flag, f64 => Number, u32 => Number, EntityId => Entity, &'a str => Text);

impl<T: Into<Self>> From<Option<T>> for ScriptValue<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}
