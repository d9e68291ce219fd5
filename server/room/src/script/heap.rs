//! Tables as plain data, which is how they cross a reload or a restart.
//!
//! Tables that were shared stay shared, cycles included. Functions, coroutines and metatables are
//! left behind.

use std::collections::HashMap;

use mlua::{Lua, Table, Value, Vector};
use serde::{Deserialize, Serialize};

/// Each that waits to be read is held by a handle, of which Luau has a limited number.
const MAX_TABLES: usize = 200_000;
/// A longer string is kept once, however many tables hold it.
const MAX_INLINE_BYTES: usize = 32;

/// Objects, which refer to each other by their places in the list.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Heap(Vec<Object>);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Object {
    Table(Vec<[Atom; 2]>),
    Text(Box<str>),
    /// A string that is not UTF-8. It and a buffer are in hexadecimal.
    Bytes(String),
    Buffer(String),
    /// These two hold the bits of their numbers, since JSON has no infinity.
    Vector([u32; 3]),
    Number(u64),
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Atom {
    Text(Box<str>),
    Number(f64),
    Flag(bool),
    Object([usize; 1]),
}

/// Reads tables into a heap.
#[derive(Default)]
pub(super) struct Packer {
    heap: Heap,
    /// By the address of the original. Never iterated.
    places: HashMap<usize, usize>,
    unread: Vec<(Table, usize)>,
    tables: usize,
}

/// A heap's objects, made again in some state.
pub(super) struct Unpacked(Table);

impl Packer {
    /// Adds a table and all that it holds, and gives its place.
    pub(super) fn add(&mut self, table: &Table) -> mlua::Result<usize> {
        let root = self.table(table)?;
        while let Some((table, place)) = self.unread.pop() {
            let mut pairs = Vec::new();
            table.for_each(|key: Value, value: Value| {
                if let Some(key) = self.atom(&key)? {
                    pairs.extend(self.atom(&value)?.map(|value| [key, value]));
                }
                Ok(())
            })?;
            self.heap.0[place] = Object::Table(pairs);
        }
        Ok(root)
    }

    pub(super) fn finish(self) -> Heap {
        self.heap
    }

    fn table(&mut self, table: &Table) -> mlua::Result<usize> {
        let next = self.heap.0.len();
        let place = self.share(table.to_pointer().addr(), || Object::Table(Vec::new()));
        if place == next {
            self.tables += 1;
            self.unread.push((table.clone(), place));
        }
        if self.tables > MAX_TABLES {
            return Err(mlua::Error::runtime(format!("a reload can keep {MAX_TABLES} tables")));
        }
        Ok(place)
    }

    fn atom(&mut self, value: &Value) -> mlua::Result<Option<Atom>> {
        let address = value.to_pointer().addr();
        let place = match value {
            Value::Boolean(flag) => return Ok(Some(Atom::Flag(*flag))),
            Value::Integer(number) => return Ok(Some(Atom::Number(*number as f64))),
            Value::Number(number) if number.is_finite() => return Ok(Some(Atom::Number(*number))),
            Value::Number(number) => self.push(Object::Number(number.to_bits())),
            Value::Vector(it) => {
                self.push(Object::Vector([it.x(), it.y(), it.z()].map(f32::to_bits)))
            }
            Value::String(text) => {
                let bytes = text.as_bytes();
                if bytes.len() <= MAX_INLINE_BYTES
                    && let Ok(text) = str::from_utf8(&bytes)
                {
                    return Ok(Some(Atom::Text(text.into())));
                }
                self.share(address, || match str::from_utf8(&bytes) {
                    Ok(text) => Object::Text(text.into()),
                    Err(_) => Object::Bytes(hex::encode(&*bytes)),
                })
            }
            Value::Buffer(buffer) => {
                self.share(address, || Object::Buffer(hex::encode(buffer.to_vec())))
            }
            Value::Table(table) => self.table(table)?,
            _ => return Ok(None),
        };
        Ok(Some(Atom::Object([place])))
    }

    fn share(&mut self, address: usize, make: impl FnOnce() -> Object) -> usize {
        let next = self.heap.0.len();
        let place = *self.places.entry(address).or_insert(next);
        if place == next { self.push(make()) } else { place }
    }

    fn push(&mut self, object: Object) -> usize {
        self.heap.0.push(object);
        self.heap.0.len() - 1
    }
}

impl Heap {
    pub(super) fn unpack(&self, lua: &Lua) -> mlua::Result<Unpacked> {
        let decode = |digits| hex::decode(digits).map_err(mlua::Error::runtime);
        let objects = lua.create_table_with_capacity(self.0.len(), 0)?;
        for object in &self.0 {
            objects.raw_push(match object {
                Object::Table(_) => Value::Table(lua.create_table()?),
                Object::Text(text) => Value::String(lua.create_string(&**text)?),
                Object::Bytes(digits) => Value::String(lua.create_string(decode(digits)?)?),
                Object::Buffer(digits) => Value::Buffer(lua.create_buffer(decode(digits)?)?),
                Object::Vector(bits) => {
                    let [x, y, z] = bits.map(f32::from_bits);
                    Value::Vector(Vector::new(x, y, z))
                }
                Object::Number(bits) => Value::Number(f64::from_bits(*bits)),
            })?;
        }
        let unpacked = Unpacked(objects);
        let value = |atom: &Atom| match atom {
            Atom::Text(text) => lua.create_string(&**text).map(Value::String),
            Atom::Number(number) => Ok(Value::Number(*number)),
            Atom::Flag(flag) => Ok(Value::Boolean(*flag)),
            Atom::Object([place]) => unpacked.get(*place),
        };
        for (place, object) in self.0.iter().enumerate() {
            let Object::Table(pairs) = object else { continue };
            let table = unpacked.table(place)?;
            pairs.iter().try_for_each(|[key, it]| table.raw_set(value(key)?, value(it)?))?;
        }
        Ok(unpacked)
    }
}

impl Unpacked {
    pub(super) fn table(&self, place: usize) -> mlua::Result<Table> {
        match self.get(place)? {
            Value::Table(table) => Ok(table),
            _ => Err(mlua::Error::runtime(format!("the kept object {place} is not a table"))),
        }
    }

    fn get(&self, place: usize) -> mlua::Result<Value> {
        match self.0.raw_get(place.saturating_add(1))? {
            Value::Nil => Err(mlua::Error::runtime(format!("the kept object {place} is missing"))),
            value => Ok(value),
        }
    }
}
