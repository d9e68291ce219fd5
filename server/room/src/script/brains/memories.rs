//! Each monster's own table, which outlives a reload and a restart.

use std::collections::BTreeMap;

use mlua::{Lua, Table, Value};
use pincer_protocol::EntityId;

use crate::JsonText;
pub(super) use crate::limits::MAX_MONSTER_MEMORY as MOST_BYTES;
use crate::limits::MAX_ROOM_MONSTER_MEMORY;
use crate::script::data::{Keys, to_lua};
use crate::script::json::{parse, to_json};

const EMPTY: &str = "[]";

pub(in crate::script) struct Memories {
    /// The tables that the script has been given, by id. Luau has too few handles for one each.
    tables: Table,
    /// Each memory as it was when it was last found fit to keep, in JSON.
    kept: BTreeMap<EntityId, String>,
    bytes: usize,
}

impl Memories {
    pub(in crate::script) fn new(lua: &Lua, old: &[(EntityId, JsonText)]) -> mlua::Result<Self> {
        let kept: BTreeMap<_, String> =
            old.iter().map(|(id, it)| (*id, it.as_str().into())).collect();
        Ok(Self { tables: lua.create_table()?, bytes: kept.values().map(String::len).sum(), kept })
    }

    pub(in crate::script) fn image(&self) -> mlua::Result<Vec<(EntityId, JsonText)>> {
        let latest = |(&id, kept): (&EntityId, &String)| {
            // Other hooks may have changed it since. If that is unfit, the older one stands.
            let table = self.tables.raw_get::<Option<Table>>(id.0)?;
            let json =
                table.and_then(|it| to_json(&Value::Table(it), Keys::Exact, MOST_BYTES).ok());
            Ok((id, parse(json.as_ref().unwrap_or(kept)).into()))
        };
        self.kept.iter().map(latest).collect()
    }

    pub(in crate::script) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(in crate::script) fn open(&mut self, lua: &Lua, id: EntityId) -> mlua::Result<Table> {
        if let Some(table) = self.tables.raw_get(id.0)? {
            return Ok(table);
        }
        let json = self.kept.entry(id).or_insert_with(|| {
            self.bytes += EMPTY.len();
            EMPTY.into()
        });
        self.tables.raw_set(id.0, to_lua(lua, &parse(json), Keys::Exact)?)?;
        self.tables.raw_get(id.0)
    }

    /// Keeps what a brain has left as its memory, and says how many bytes that is. If it is unfit,
    /// says why, and the monster has its last good memory again.
    pub(super) fn keep(&mut self, id: EntityId, memory: Value) -> Result<usize, String> {
        let outcome = self.record(id, &memory);
        // The slot is there already, so this needs no room.
        let _ = self.tables.raw_set(id.0, if outcome.is_ok() { memory } else { Value::Nil });
        outcome
    }

    pub(super) fn forget(&mut self, id: EntityId) {
        if let Some(json) = self.kept.remove(&id) {
            self.bytes -= json.len();
            let _ = self.tables.raw_set(id.0, Value::Nil);
        }
    }

    pub(super) fn retain(&mut self, exists: impl Fn(EntityId) -> bool) {
        let gone: Vec<_> = self.kept.keys().copied().filter(|&id| !exists(id)).collect();
        gone.into_iter().for_each(|id| self.forget(id));
    }

    fn record(&mut self, id: EntityId, memory: &Value) -> Result<usize, String> {
        if !memory.is_table() {
            return Err("it must be a table".into());
        }
        let json = to_json(memory, Keys::Exact, MOST_BYTES)?;
        let kept = self.kept.entry(id).or_default();
        let bytes = self.bytes - kept.len() + json.len();
        if bytes > MAX_ROOM_MONSTER_MEMORY {
            let most = MAX_ROOM_MONSTER_MEMORY >> 20;
            return Err(format!("a room's monsters may remember {most} MiB in all"));
        }
        (*kept, self.bytes) = (json, bytes);
        Ok(kept.len())
    }
}
