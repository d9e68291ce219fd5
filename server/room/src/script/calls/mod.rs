//! The functions of `pincer`. Each module defines some, and `pincer.d.luau` describes them all.

pub(super) mod arguments;
mod backend;
mod entities;
mod ground;
mod lookup;
mod messages;
mod party;
mod room;
mod senses;
mod spells;
mod store;

use std::sync::Arc;

use mlua::{Error, FromLuaMulti, Function, IntoLuaMulti, Lua, MultiValue, Table, Value};
use pincer_protocol::EntityId;
use pincer_protocol::message::plain_line;
use serde::de::DeserializeOwned;

use super::data::{self, Keys};
use super::json::{parse, to_json};
use super::sandbox::allocate;
use super::saves::Saves;
use super::{Budget, Context, Memories, Records, error};
use crate::JsonText;
use crate::limits::MAX_KEPT_BYTES;
use crate::state::{RoomState, UsageError};

/// What calls cost in steps, by how much of the room they touch.
const LIGHT: usize = 5;
const MEDIUM: usize = 25;
const HEAVY: usize = 100;
const BYTES_PER_STEP: usize = 4;
/// A table of options, such as a place or a search.
const MAX_OPTIONS_BYTES: usize = 4096;
const MAX_PRINTED_BYTES: usize = 2000;

/// What a call can reach.
struct Call<'a> {
    lua: &'a Lua,
    state: &'a mut RoomState,
    saves: &'a mut Saves,
    memories: &'a mut Memories,
    records: &'a mut Records,
    budget: &'a Budget,
}

/// Why a call failed.
enum CallError {
    Usage(UsageError),
    Luau(Error),
}

type Answer<T> = Result<T, CallError>;

/// A table that functions are being added to.
struct Api<'a> {
    lua: &'a Lua,
    table: Table,
    /// Its name in errors.
    path: &'static str,
    budget: &'a Arc<Budget>,
}

pub(super) fn table(lua: &Lua, budget: &Arc<Budget>) -> mlua::Result<Table> {
    let api = Api { lua, table: lua.create_table()?, path: "pincer", budget };
    lookup::define(&api)?;
    entities::define(&api)?;
    ground::define(&api)?;
    spells::define(&api)?;
    senses::define(&api)?;
    room::define(&api)?;
    messages::define(&api)?;
    backend::define(&api)?;
    let party = Api { table: lua.create_table()?, path: "pincer.party", ..api };
    party::define(&party)?;
    party.table.set_readonly(true);
    api.table.raw_set("party", party.table)?;
    let store = Api { table: lua.create_table()?, path: "pincer.store", ..api };
    store::define(&store)?;
    store.table.set_readonly(true);
    api.table.raw_set("store", store.table)?;
    Ok(api.table)
}

/// Writes to the server's log. While the script loads it does nothing, since every room loads it.
pub(super) fn print(lua: &Lua, budget: &Arc<Budget>) -> mlua::Result<Function> {
    let budget = budget.clone();
    lua.create_function(move |lua, values: MultiValue| {
        budget.spend(HEAVY).map_err(Error::runtime)?;
        let line = line(&values);
        if let Some(state) = &mut Context::of(lua).state {
            state.log(&line);
        }
        Ok(())
    })
}

/// What `print` makes of its arguments.
pub(super) fn line(values: &MultiValue) -> String {
    plain_line(&Vec::from_iter(values.iter().take(16).map(printed)).join(" "))
}

/// A table is shown by what it holds, which is more use than its address.
fn printed(value: &Value) -> String {
    match value {
        Value::Nil => "nil".into(),
        Value::Number(number) => number.to_string(),
        Value::Error(error) => error::describe(error),
        Value::String(text) => {
            let bytes = text.as_bytes();
            String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_PRINTED_BYTES)]).into()
        }
        _ => match to_json(value, Keys::Text, MAX_PRINTED_BYTES) {
            Ok(json) => parse(&json).to_string(),
            Err(_) => format!("<{}>", value.type_name()),
        },
    }
}

impl Api<'_> {
    fn define<A: FromLuaMulti + 'static, R: IntoLuaMulti + 'static>(
        &self,
        name: &'static str,
        cost: usize,
        body: fn(&mut Call, A) -> Answer<R>,
    ) -> mlua::Result<()> {
        let (path, budget) = (self.path, self.budget.clone());
        let function = self.lua.create_function(move |lua, arguments: MultiValue| {
            let run = || {
                let arguments = A::from_lua_args(arguments, 1, None, lua)?;
                let Context { state, saves, memories, records, .. } = &mut *Context::of(lua);
                let state = state
                    .as_mut()
                    .ok_or("there is no room yet: call it in a hook, such as `start`")?;
                budget.spend(cost)?;
                body(&mut Call { lua, state, saves, memories, records, budget: &budget }, arguments)
            };
            run().map_err(|error| match error {
                CallError::Luau(error @ Error::MemoryError(_)) => error,
                CallError::Luau(error) => {
                    Error::runtime(format!("{path}.{name}: {}", error::describe(&error)))
                }
                CallError::Usage(message) => Error::runtime(format!("{path}.{name}: {message}")),
            })
        })?;
        self.table.raw_set(name, function)
    }
}

impl Call<'_> {
    fn text(&self, value: &Value, keys: Keys, most_bytes: usize) -> Answer<String> {
        // Data that is refused has been worked on too.
        let written = to_json(value, keys, most_bytes);
        self.budget.spend(written.as_ref().map_or(most_bytes, String::len) / BYTES_PER_STEP)?;
        Ok(written?)
    }

    fn json(&self, value: &Value, keys: Keys, most_bytes: usize) -> Answer<serde_json::Value> {
        Ok(parse(&self.text(value, keys, most_bytes)?))
    }

    /// Data that the script will have back in a later event.
    fn kept(&self, value: &Value) -> Answer<JsonText> {
        Ok(JsonText::new(&self.json(value, Keys::Exact, MAX_KEPT_BYTES)?))
    }

    /// Reads a table of options. An unknown key is an error.
    fn options<T: DeserializeOwned>(&self, table: &Value) -> Answer<T> {
        let text = self.text(table, Keys::Text, MAX_OPTIONS_BYTES)?;
        let text = match text.as_str() {
            "null" | "[]" => "{}",
            text if text.starts_with('{') => text,
            text => return Err(format!("expected a table with named keys, not {text}").into()),
        };
        // The slow way names the key that is wrong.
        serde_json::from_str(text).or_else(|_| {
            serde_path_to_error::deserialize(parse(text)).map_err(|it| it.to_string().into())
        })
    }

    fn ids(&self, ids: impl IntoIterator<Item = EntityId>) -> Answer<Table> {
        let numbers = ids.into_iter().map(|id| id.0);
        let list = allocate(self.lua, || self.lua.create_sequence_from(numbers))?;
        self.budget.spend(list.raw_len() / 2)?;
        Ok(list)
    }

    /// A copy of `json` for the script.
    fn value(&self, json: &serde_json::Value) -> Answer<Value> {
        Ok(allocate(self.lua, || data::to_lua(self.lua, json, Keys::Text))?)
    }
}

impl From<UsageError> for CallError {
    fn from(message: UsageError) -> Self {
        Self::Usage(message)
    }
}

impl From<&str> for CallError {
    fn from(message: &str) -> Self {
        Self::Usage(message.into())
    }
}

impl From<Error> for CallError {
    fn from(error: Error) -> Self {
        Self::Luau(error)
    }
}
