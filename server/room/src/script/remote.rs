//! A test's way into a room's script, from another Luau state.

use mlua::{Function, Lua, MultiValue, Table, Value};

use super::heap::{Heap, Packer};
use super::{Script, StateCell, StateGuard, error};

/// Values on their way from one state to another.
pub(crate) struct Parcel {
    heap: Heap,
    /// The place of their list, whose length is kept apart since some may be nil.
    list: usize,
    count: usize,
}

/// What a test does with `pincer`.
pub(crate) enum Remote<'a> {
    /// Calls the function at this path, such as `store.get`.
    Call(&'a str, Parcel),
    ReadState,
    /// Sets the keys of `pincer.state` that the parcel's table has.
    SetState(Parcel),
}

impl Parcel {
    pub(super) fn pack(lua: &Lua, values: MultiValue) -> mlua::Result<Self> {
        let (count, mut packer) = (values.len(), Packer::default());
        let list = packer.add(&lua.create_sequence_from(values)?)?;
        Ok(Self { heap: packer.finish(), list, count })
    }

    pub(super) fn open(&self, lua: &Lua) -> mlua::Result<MultiValue> {
        let list = self.heap.unpack(lua)?.table(self.list)?;
        (1..=self.count).map(|index| list.raw_get::<Value>(index)).collect()
    }
}

impl Script {
    /// Does it as a listener would, with the same budget.
    pub(crate) fn serve(
        &mut self,
        state: &mut StateCell,
        remote: Remote,
    ) -> Result<Parcel, String> {
        self.budget.begin_call();
        state.begin();
        let outcome = self.obey(state, remote).map_err(|error| error::describe(&error));
        let committed = self.context().saves.commit(&self.lua);
        let outcome = committed.and(outcome);
        if outcome.is_ok() {
            state.commit()
        } else {
            self.roll_back(state)
        }
        outcome
    }

    fn obey(&self, state: &mut StateCell, remote: Remote) -> mlua::Result<Parcel> {
        let lua = &self.lua;
        let results = match remote {
            Remote::Call(path, arguments) => {
                let (mut table, mut names) =
                    (lua.globals().get::<Table>("pincer")?, path.split('.'));
                let name = names.next_back().unwrap_or_default();
                for name in names {
                    table = table.raw_get(name)?;
                }
                let _guard = StateGuard::new(lua, state);
                table.raw_get::<Function>(name)?.call(arguments.open(lua)?)?
            }
            Remote::ReadState => vec![Value::Table(self.state_table.clone())].into(),
            Remote::SetState(values) => {
                let values: Table = lua.unpack_multi(values.open(lua)?)?;
                values.for_each(|key: Value, value: Value| self.state_table.raw_set(key, value))?;
                MultiValue::new()
            }
        };
        Parcel::pack(lua, results)
    }
}
