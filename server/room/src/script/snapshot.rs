//! A saved table as it was at one moment. `snapshot.luau` has the layout.

use mlua::{Function, Lua, Table, Value};

use super::data::Keys;
use super::error::describe;
use super::json::{MAX_DEPTH, to_json};
use super::sandbox::{self, Library};
use crate::limits::MAX_SAVED_BYTES;

/// The JSON of a number, and the punctuation round a key or a value.
const MOST_BYTES_PER_SLOT: usize = 28;
/// A control character is written `\u0000`.
const MOST_BYTES_PER_BYTE: usize = 6;

static SNAPSHOTS: Library = Library::new(|| sandbox::compile(include_str!("snapshot.luau")));

/// It is always of a table that can be saved.
pub(super) struct Snapshot {
    slots: Table,
    tables: usize,
    text_bytes: usize,
}

/// The functions of `snapshot.luau`. They must run with no limit on steps or memory.
pub(super) struct Snapshots {
    take: Function,
    has_changed: Function,
    has_only_grown: Function,
}

impl Snapshots {
    pub(super) fn load(lua: &Lua) -> mlua::Result<Self> {
        let module: Table = sandbox::load(lua, &SNAPSHOTS).call(())?;
        Ok(Self {
            take: module.get("take")?,
            has_changed: module.get("has_changed")?,
            has_only_grown: module.get("has_only_grown")?,
        })
    }

    /// Fails with the reason if the table cannot be saved whole.
    pub(super) fn take(&self, table: &Table) -> Result<Snapshot, String> {
        // An entry has two slots and at least two bytes, and so has a table.
        let taken = self.take.call((table, MAX_DEPTH, MAX_SAVED_BYTES));
        let (slots, tables, text_bytes): (Option<_>, _, _) = taken.map_err(|it| describe(&it))?;
        let snapshot = slots.map(|slots| Snapshot { slots, tables, text_bytes });
        if snapshot.as_ref().is_none_or(|it| it.most_bytes() > MAX_SAVED_BYTES) {
            to_save(table)?;
        }
        snapshot.ok_or_else(|| "it is not plain data".into())
    }

    pub(super) fn has_changed(&self, snapshot: &Snapshot) -> bool {
        self.has_changed.call(&snapshot.slots).unwrap_or(true)
    }

    /// Whether nothing has been taken out of the table since.
    pub(super) fn has_only_grown(&self, snapshot: &Snapshot) -> bool {
        self.has_only_grown.call(&snapshot.slots).unwrap_or(false)
    }
}

impl Snapshot {
    /// Puts each table back in place, since the script may hold any of them.
    pub(super) fn restore(&self) -> mlua::Result<()> {
        let mut at = 1;
        while let Some(table) = self.slots.raw_get::<Option<Table>>(at)? {
            let (last, is_frozen) = (self.slots.raw_get(at + 1)?, table.is_readonly());
            table.set_readonly(false);
            table.clear()?;
            for slot in (at + 2..last).step_by(2) {
                let [key, value] = [slot, slot + 1].map(|slot| self.slots.raw_get::<Value>(slot));
                table.raw_set(key?, value?)?;
            }
            table.set_readonly(is_frozen);
            at = last + 1;
        }
        Ok(())
    }

    /// What one pass over it costs.
    pub(super) fn steps(&self) -> usize {
        self.slots.raw_len() / 2
    }

    /// Luau's memory for the table and for this, doubled, since garbage is collected late.
    pub(super) fn memory(&self) -> usize {
        2 * (40 * self.slots.raw_len() + 64 * self.tables + self.text_bytes)
    }

    fn most_bytes(&self) -> usize {
        MOST_BYTES_PER_SLOT * self.slots.raw_len() + MOST_BYTES_PER_BYTE * self.text_bytes
    }
}

pub(super) fn to_save(table: &Table) -> Result<String, String> {
    to_json(&Value::Table(table.clone()), Keys::Exact, MAX_SAVED_BYTES)
}
