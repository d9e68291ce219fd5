//! What a script leaves to its successor, at a reload or a restart.

use mlua::{Lua, Table};
use pincer_protocol::EntityId;
use serde::{Deserialize, Serialize};

use super::heap::{Heap, Packer};
use super::sandbox::NO_LIMIT;
use super::{Script, ScriptError, modules};
use crate::JsonText;

#[derive(Serialize, Deserialize)]
pub(crate) struct ScriptImage {
    heap: Heap,
    /// The places in the heap of `pincer.state` and of the saved tables, which may share parts.
    state: usize,
    saved: Vec<(EntityId, usize)>,
    pub(super) memories: Vec<(EntityId, JsonText)>,
}

impl Script {
    pub(crate) fn image(&self) -> Result<ScriptImage, ScriptError> {
        self.pack().map_err(|error| ScriptError::in_file(&modules::main_of(&self.lua), &error))
    }

    fn pack(&self) -> mlua::Result<ScriptImage> {
        let (context, mut packer) = (self.context(), Packer::default());
        let state = packer.add(&self.state_table)?;
        let saved = context.saves.tables().map(|(hero, table)| Ok((hero, packer.add(table)?)));
        let saved = saved.collect::<mlua::Result<_>>()?;
        Ok(ScriptImage { heap: packer.finish(), state, saved, memories: context.memories.image()? })
    }
}

impl ScriptImage {
    /// `pincer.state` and the saved tables. It lifts the limit on memory, which they once fitted,
    /// so the caller must set that again.
    pub(super) fn tables(&self, lua: &Lua) -> mlua::Result<(Table, Vec<(EntityId, Table)>)> {
        lua.set_memory_limit(NO_LIMIT)?;
        let objects = self.heap.unpack(lua)?;
        let saved = self.saved.iter().map(|&(hero, place)| Ok((hero, objects.table(place)?)));
        Ok((objects.table(self.state)?, saved.collect::<mlua::Result<_>>()?))
    }
}
