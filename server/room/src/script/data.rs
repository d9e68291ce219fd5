//! Plain data, between Luau and JSON and from one state to another. No metamethod ever runs here.

use std::collections::HashMap;

use mlua::{IntoLua, Lua, Table, Value};
use pincer_protocol::EntityId;
use serde_json::{Map, Number, Value as Json};

const MAX_DEPTH: usize = 32;
/// Marks a key that is a number. One that is text, and begins with it, has it twice.
const MARK: char = '#';

/// What becomes of a table's keys that are numbers, unless the table is a list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keys {
    /// They become text, as a client expects.
    Text,
    /// They are marked, so that they come back as numbers.
    Exact,
}

/// One value of an event, or of a call's answer.
#[derive(Clone, Copy)]
pub(crate) enum Field<'a> {
    Nil,
    Flag(bool),
    Number(f64),
    Text(&'a str),
    /// From a client or the game file.
    Data(&'a Json),
    /// What a script once gave, to have back.
    Kept(&'a Json),
}

pub(super) fn record(lua: &Lua, fields: &[(&str, Field)]) -> mlua::Result<Table> {
    lua.create_table_from(fields.iter().copied())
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
            let table = lua.create_table_with_capacity(0, members.len())?;
            for (key, member) in members {
                table.raw_set(read_key(key, keys), to_lua(lua, member, keys)?)?;
            }
            table
        }
    };
    Ok(Value::Table(table))
}

fn read_key(key: &str, keys: Keys) -> Field<'_> {
    match key.strip_prefix(MARK).filter(|_| keys == Keys::Exact) {
        Some(rest) if rest.starts_with(MARK) => Field::Text(rest),
        Some(rest) => rest
            .parse()
            .ok()
            .filter(|it: &f64| it.is_finite())
            .map_or(Field::Text(key), Field::Number),
        None => Field::Text(key),
    }
}

/// Returns the JSON, and roughly how many bytes its text has.
pub(super) fn to_json(
    value: &Value,
    keys: Keys,
    most_bytes: usize,
) -> Result<(Json, usize), String> {
    let mut writer = Writer { keys, most_bytes, bytes: 0, path: Vec::new() };
    match writer.value(value) {
        Ok(json) => Ok((json, writer.bytes)),
        Err(fault) if writer.path.is_empty() || writer.bytes > most_bytes => Err(fault),
        Err(fault) => {
            let path: Vec<_> = writer.path.iter().map(|key| key.trim_start_matches(MARK)).collect();
            Err(format!("{fault}, at `{}`", path.join(".")))
        }
    }
}

struct Writer {
    keys: Keys,
    most_bytes: usize,
    bytes: usize,
    /// The keys that lead to the value in hand.
    path: Vec<String>,
}

impl Writer {
    fn value(&mut self, value: &Value) -> Result<Json, String> {
        const PUNCTUATION: usize = 4;
        let text_bytes = value.as_string().map_or(0, |text| text.as_bytes().len());
        self.count(PUNCTUATION + text_bytes)?;
        match value {
            Value::Nil => Ok(Json::Null),
            Value::Boolean(flag) => Ok((*flag).into()),
            Value::Integer(number) => Ok((*number).into()),
            Value::Number(number) => match Number::from_f64(*number) {
                Some(number) => Ok(number.into()),
                None => Err(format!("{number} is not a finite number")),
            },
            Value::String(text) => Ok(text.to_string_lossy().into()),
            Value::Table(_) if self.path.len() >= MAX_DEPTH => {
                self.path.truncate(4);
                Err(format!("a table holds itself, or tables nest more than {MAX_DEPTH} deep"))
            }
            Value::Table(table) => self.table(table),
            other => Err(format!("a {} is not plain data", other.type_name())),
        }
    }

    fn table(&mut self, table: &Table) -> Result<Json, String> {
        let (mut members, mut is_list) = (Vec::new(), true);
        let length = table.raw_len();
        for pair in table.pairs::<Value, Value>() {
            let (key, value) = pair.map_err(|error| error.to_string())?;
            let index = key.as_usize().filter(|index| (1..=length).contains(index));
            is_list &= index.is_some();
            let key = self.key(&key)?;
            self.path.push(key);
            let value = self.value(&value)?;
            members.extend(self.path.pop().map(|key| (index, key, value)));
        }
        if is_list && members.len() == length {
            members.sort_by_key(|(index, ..)| *index);
            return Ok(members.into_iter().map(|(.., value)| value).collect());
        }
        Ok(Json::Object(
            members.into_iter().map(|(_, key, value)| (key, value)).collect::<Map<_, _>>(),
        ))
    }

    fn key(&mut self, key: &Value) -> Result<String, String> {
        let (text, needs_mark) = match key {
            Value::String(text) => {
                self.count(text.as_bytes().len() + 3)?;
                let text = text.to_string_lossy();
                let needs_mark = text.starts_with(MARK);
                (text, needs_mark)
            }
            Value::Integer(number) => (number.to_string(), true),
            Value::Number(number) if number.is_finite() => (format!("{number:?}"), true),
            other => return Err(format!("a {} cannot be a key", other.type_name())),
        };
        Ok(if needs_mark && self.keys == Keys::Exact { format!("{MARK}{text}") } else { text })
    }

    fn count(&mut self, bytes: usize) -> Result<(), String> {
        self.bytes += bytes;
        if self.bytes > self.most_bytes {
            return Err(format!("the data is over {} bytes", self.most_bytes));
        }
        Ok(())
    }
}

/// Copies tables into another state. Those that were shared stay shared, cycles included.
/// Functions, coroutines and metatables are left behind.
pub(super) struct Copier<'a> {
    to: &'a Lua,
    /// By the address of the original. Never iterated.
    copies: HashMap<usize, Table>,
    unfilled: Vec<(Table, Table)>,
}

impl<'a> Copier<'a> {
    pub(super) fn new(to: &'a Lua) -> Self {
        Self { to, copies: HashMap::new(), unfilled: Vec::new() }
    }

    pub(super) fn copy(&mut self, table: &Table) -> mlua::Result<Table> {
        let copy = self.twin(table)?;
        while let Some((from, to)) = self.unfilled.pop() {
            from.for_each(|key: Value, value: Value| match self.value(&key)? {
                Value::Nil => Ok(()),
                key => to.raw_set(key, self.value(&value)?),
            })?;
        }
        Ok(copy)
    }

    fn twin(&mut self, table: &Table) -> mlua::Result<Table> {
        let address = table.to_pointer().addr();
        if let Some(copy) = self.copies.get(&address) {
            return Ok(copy.clone());
        }
        // Each is held by a handle, of which Luau has a limited number.
        const MAX_TABLES: usize = 200_000;
        if self.copies.len() >= MAX_TABLES {
            return Err(mlua::Error::runtime(format!("a reload can keep {MAX_TABLES} tables")));
        }
        let copy = self.to.create_table()?;
        self.copies.insert(address, copy.clone());
        self.unfilled.push((table.clone(), copy.clone()));
        Ok(copy)
    }

    fn value(&mut self, value: &Value) -> mlua::Result<Value> {
        Ok(match value {
            Value::Boolean(_) | Value::Integer(_) | Value::Number(_) | Value::Vector(_) => {
                value.clone()
            }
            Value::String(text) => Value::String(self.to.create_string(text.as_bytes())?),
            Value::Buffer(buffer) => Value::Buffer(self.to.create_buffer(buffer.to_vec())?),
            Value::Table(table) => Value::Table(self.twin(table)?),
            _ => Value::Nil,
        })
    }
}

impl IntoLua for Field<'_> {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        match self {
            Self::Nil => Ok(Value::Nil),
            Self::Flag(flag) => Ok(Value::Boolean(flag)),
            Self::Number(number) => Ok(Value::Number(number)),
            Self::Text(text) => text.into_lua(lua),
            Self::Data(json) => to_lua(lua, json, Keys::Text),
            Self::Kept(json) => to_lua(lua, json, Keys::Exact),
        }
    }
}

impl From<bool> for Field<'_> {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<f64> for Field<'_> {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<u32> for Field<'_> {
    fn from(number: u32) -> Self {
        Self::Number(number.into())
    }
}

impl From<EntityId> for Field<'_> {
    fn from(id: EntityId) -> Self {
        id.0.into()
    }
}

impl<'a> From<&'a str> for Field<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl<T: Into<Self>> From<Option<T>> for Field<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}
