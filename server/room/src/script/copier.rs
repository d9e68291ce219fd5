//! Carries tables over a reload.

use std::collections::HashMap;

use mlua::{Lua, Table, Value};

/// Each is held by a handle, of which Luau has a limited number.
const MAX_TABLES: usize = 200_000;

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
