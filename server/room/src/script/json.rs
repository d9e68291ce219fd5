//! Plain data on its way out of Luau. No metamethod ever runs here.

use std::io::Write;

use mlua::{FromLua, Table, Value};

use super::data::{BYTES, Keys, MARK};

pub(super) const MAX_DEPTH: usize = 32;

/// A value as JSON of at most `most_bytes`, or why it cannot be that.
pub(super) fn to_json(value: &Value, keys: Keys, most_bytes: usize) -> Result<String, String> {
    let mut writer =
        Writer { keys, most_bytes, text: Vec::with_capacity(256), ancestors: Vec::new() };
    match writer.value(value) {
        Ok(()) => Ok(String::from_utf8(writer.text).expect("JSON is written as UTF-8")),
        Err(JsonError { cause, path }) if path.is_empty() => Err(cause),
        Err(JsonError { cause, mut path }) => {
            path.reverse();
            Err(format!("{cause}, at `{}`", path.join(".")))
        }
    }
}

/// As [`to_json`], for those who need the tree.
pub(super) fn parse(json: &str) -> serde_json::Value {
    serde_json::from_str(json).expect("data nests less deep than JSON may")
}

struct JsonError {
    cause: String,
    /// The keys that lead to it, the innermost first.
    path: Vec<String>,
}

impl From<String> for JsonError {
    fn from(cause: String) -> Self {
        Self { cause, path: Vec::new() }
    }
}

struct Writer {
    keys: Keys,
    most_bytes: usize,
    text: Vec<u8>,
    /// The addresses of the tables that hold the value in hand.
    ancestors: Vec<usize>,
}

impl Writer {
    fn value(&mut self, value: &Value) -> Result<(), JsonError> {
        match value {
            Value::Nil => self.put(&()),
            Value::Boolean(flag) => self.put(flag),
            Value::Integer(number) => self.put(number),
            Value::Number(number) if number.is_finite() => self.put(number),
            Value::Number(number) => return Err(format!("{number} is not a finite number").into()),
            Value::String(text) => self.string(&text.as_bytes())?,
            Value::Table(table) => self.table(table)?,
            other => return Err(format!("a {} is not plain data", other.type_name()).into()),
        }
        self.check_room(0)
    }

    fn table(&mut self, table: &Table) -> Result<(), JsonError> {
        let address = table.to_pointer().addr();
        if self.ancestors.contains(&address) {
            return Err("a table holds itself".to_owned().into());
        }
        if self.ancestors.len() >= MAX_DEPTH {
            return Err(format!("tables nest more than {MAX_DEPTH} deep").into());
        }
        self.ancestors.push(address);
        let length = table.raw_len();
        self.check_room(length)?;
        let is_list = length > 0 && is_list(table, length);
        if is_list { self.list(table, length) } else { self.object(table) }?;
        self.ancestors.pop();
        Ok(())
    }

    fn list(&mut self, table: &Table, length: usize) -> Result<(), JsonError> {
        self.text.push(b'[');
        for index in 1..=length {
            if index > 1 {
                self.text.push(b',');
            }
            let item = table.raw_get(index).unwrap_or_default();
            self.value(&item).map_err(|fault| fault.within(index.to_string()))?;
        }
        self.text.push(b']');
        Ok(())
    }

    fn object(&mut self, table: &Table) -> Result<(), JsonError> {
        let mut separator = b'{';
        each_pair(table, |key, value: Value| {
            self.text.push(std::mem::replace(&mut separator, b','));
            self.key(&key)?;
            self.text.push(b':');
            self.value(&value).map_err(|fault| fault.within(key.to_string().unwrap_or_default()))
        })?;
        // An empty table counts as a list.
        self.text.extend(if separator == b'{' { &b"[]"[..] } else { b"}" });
        Ok(())
    }

    fn key(&mut self, key: &Value) -> Result<(), JsonError> {
        let mark = if self.keys == Keys::Exact { MARK } else { "" };
        match key {
            Value::Integer(number) => self.put(&format_args!("{mark}{number}")),
            Value::Number(number) if number.is_finite() => {
                self.put(&format_args!("{mark}{number:?}"));
            }
            Value::String(text) => {
                let bytes = text.as_bytes();
                self.check_room(bytes.len())?;
                match str::from_utf8(&bytes) {
                    Ok(text) if text.starts_with(MARK) => self.put(&format_args!("{mark}{text}")),
                    Ok(text) => self.put(&text),
                    Err(_) if self.keys == Keys::Exact => self.hex(BYTES, &bytes),
                    Err(_) => self.put(&String::from_utf8_lossy(&bytes)),
                }
            }
            other => return Err(format!("a {} cannot be a key", other.type_name()).into()),
        }
        Ok(())
    }

    /// Bytes that are not UTF-8 are kept for the script, but a client gets U+FFFD.
    fn string(&mut self, bytes: &[u8]) -> Result<(), JsonError> {
        self.check_room(bytes.len())?;
        match str::from_utf8(bytes) {
            Ok(text) => self.put(&text),
            Err(_) if self.keys == Keys::Exact => {
                self.text.push(b'{');
                self.put(&BYTES);
                self.text.push(b':');
                self.hex("", bytes);
                self.text.push(b'}');
            }
            Err(_) => self.put(&String::from_utf8_lossy(bytes)),
        }
        Ok(())
    }

    fn hex(&mut self, prefix: &str, bytes: &[u8]) {
        write!(self.text, "\"{prefix}{}\"", hex::encode(bytes)).expect("memory takes any write");
    }

    fn put(&mut self, scalar: &impl serde::Serialize) {
        serde_json::to_writer(&mut self.text, scalar).expect("memory takes any write");
    }

    fn check_room(&self, bytes: usize) -> Result<(), JsonError> {
        if self.text.len() + bytes > self.most_bytes {
            return Err(format!("the data is over {} bytes", self.most_bytes).into());
        }
        Ok(())
    }
}

impl JsonError {
    fn within(mut self, key: String) -> Self {
        self.path.push(key);
        self
    }
}

/// Whether a table's keys are just 1 to `length`.
fn is_list(table: &Table, length: usize) -> bool {
    let mut count = 0;
    let are_indices = each_pair(table, |key, _: bool| {
        count += 1;
        key.as_usize().filter(|index| (1..=length).contains(index)).map(drop).ok_or(())
    });
    are_indices.is_ok() && count == length
}

/// Stops at the first error. It is several times as fast as `Table::pairs`.
pub(super) fn each_pair<V: FromLua, E>(
    table: &Table,
    mut visit: impl FnMut(Value, V) -> Result<(), E>,
) -> Result<(), E> {
    let mut outcome = Ok(());
    let _ = table.for_each(|key, value| {
        outcome = visit(key, value);
        if outcome.is_ok() { Ok(()) } else { Err(mlua::Error::StackError) }
    });
    outcome
}
