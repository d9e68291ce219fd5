//! Plain data on its way out of Luau. No metamethod ever runs here.

use mlua::{Table, Value};
use serde_json::{Map, Number, Value as Json};

use super::data::{Keys, MARK};
use crate::limits::MAX_SAVED_BYTES;

const MAX_DEPTH: usize = 32;
/// A save that is this large is reported, so that its author hears before anything is left out.
const LARGE_SAVE_BYTES: usize = MAX_SAVED_BYTES / 4;

/// Returns the JSON, and a number of bytes that its text does not exceed.
pub(super) fn to_json(
    value: &Value,
    keys: Keys,
    most_bytes: usize,
) -> Result<(Json, usize), String> {
    let mut writer = Writer::new(keys, most_bytes);
    let json = writer.value(value);
    match writer.omission {
        Some(fault) => Err(fault),
        None => Ok((json?, writer.bytes)),
    }
}

/// All of a table that can be saved, and a complaint if that is not all or is large.
///
/// Falling back on an earlier save instead would give back what its hero has since given away.
pub(super) fn to_save(table: &Table) -> (Json, Option<String>) {
    let mut writer = Writer::new(Keys::Exact, MAX_SAVED_BYTES);
    let Ok(json) = writer.table(table) else { return smallest_members(table) };
    let is_large = writer.bytes > LARGE_SAVE_BYTES;
    let omission = writer.omission.map(|fault| format!("{fault}; that is left out"));
    let size = || {
        format!(
            "it is over {LARGE_SAVE_BYTES} bytes, and past {MAX_SAVED_BYTES} parts will be left out"
        )
    };
    (json, omission.or_else(|| is_large.then(size)))
}

/// As many whole members as fit, so that a runaway list does not cost its hero the rest.
fn smallest_members(table: &Table) -> (Json, Option<String>) {
    let (mut members, mut left_out) = (Vec::new(), None);
    // Finding the large ones costs their size, so only so much is looked at.
    let mut patience = 16 * MAX_SAVED_BYTES;
    for (key, value) in table.pairs::<Value, Value>().flatten() {
        let mut writer = Writer::new(Keys::Exact, MAX_SAVED_BYTES.min(patience));
        writer.ancestors.push(table.to_pointer().addr());
        let Ok(key) = writer.key(&key) else { continue };
        match writer.value(&value) {
            Ok(json) => members.push((writer.bytes, key, json)),
            Err(_) => left_out = Some(key),
        }
        patience = patience.saturating_sub(writer.bytes.min(MAX_SAVED_BYTES));
    }
    members.sort_by_key(|&(bytes, ..)| bytes);
    let (mut kept, mut total) = (Map::new(), 0);
    for (bytes, key, json) in members {
        total += bytes;
        match total <= MAX_SAVED_BYTES {
            true => drop(kept.insert(key, json)),
            false => left_out = Some(key),
        }
    }
    let key = left_out.unwrap_or_default();
    (kept.into(), Some(format!("it is over {MAX_SAVED_BYTES} bytes, so `{key}` is left out")))
}

struct Writer {
    keys: Keys,
    most_bytes: usize,
    bytes: usize,
    /// The keys that lead to the value in hand, and the addresses of their tables.
    path: Vec<String>,
    ancestors: Vec<usize>,
    /// The first member that was left out for not being plain data.
    omission: Option<String>,
}

impl Writer {
    fn new(keys: Keys, most_bytes: usize) -> Self {
        Self { keys, most_bytes, bytes: 0, path: Vec::new(), ancestors: Vec::new(), omission: None }
    }

    fn value(&mut self, value: &Value) -> Result<Json, String> {
        const LONGEST_WORD: usize = "false,".len();
        self.count(LONGEST_WORD)?;
        let number = match value {
            Value::Nil => return Ok(Json::Null),
            Value::Boolean(flag) => return Ok((*flag).into()),
            Value::String(text) => return self.text(&text.as_bytes()).map(Json::from),
            Value::Table(table) => return self.table(table),
            Value::Integer(number) => Number::from(*number),
            Value::Number(number) => Number::from_f64(*number)
                .ok_or_else(|| format!("{number} is not a finite number"))?,
            other => return Err(format!("a {} is not plain data", other.type_name())),
        };
        self.count(number.to_string().len())?;
        Ok(number.into())
    }

    fn table(&mut self, table: &Table) -> Result<Json, String> {
        let address = table.to_pointer().addr();
        if self.ancestors.contains(&address) {
            return Err("a table holds itself".into());
        }
        if self.ancestors.len() >= MAX_DEPTH {
            return Err(format!("tables nest more than {MAX_DEPTH} deep"));
        }
        self.ancestors.push(address);
        let (mut members, length) = (Vec::new(), table.raw_len());
        for (key, value) in table.pairs::<Value, Value>().flatten() {
            let index = key.as_usize().filter(|index| (1..=length).contains(index));
            members.extend(self.member(&key, &value)?.map(|(key, json)| (index, key, json)));
        }
        self.ancestors.pop();
        if members.len() == length && members.iter().all(|(index, ..)| index.is_some()) {
            members.sort_by_key(|(index, ..)| *index);
            return Ok(members.into_iter().map(|(.., json)| json).collect());
        }
        Ok(members.into_iter().map(|(_, key, json)| (key, json)).collect())
    }

    /// `None` if it is not plain data. Only too much data is an error.
    fn member(&mut self, key: &Value, value: &Value) -> Result<Option<(String, Json)>, String> {
        let depth = self.path.len();
        let member = self.key(key).and_then(|key| {
            self.path.push(key.clone());
            Ok((key, self.value(value)?))
        });
        self.count(0)?;
        if let (Err(fault), None) = (&member, &self.omission) {
            let path: Vec<_> = self.path.iter().map(|key| key.trim_start_matches(MARK)).collect();
            self.omission = Some(format!("{fault}, at `{}`", path.join(".")));
        }
        self.path.truncate(depth);
        Ok(member.ok())
    }

    fn key(&mut self, key: &Value) -> Result<String, String> {
        self.count(r##""#":"##.len())?;
        let (text, is_number) = match key {
            Value::String(text) => (self.text(&text.as_bytes())?, false),
            Value::Integer(number) => (self.text(number.to_string().as_bytes())?, true),
            Value::Number(number) if number.is_finite() => {
                (self.text(format!("{number:?}").as_bytes())?, true)
            }
            other => return Err(format!("a {} cannot be a key", other.type_name())),
        };
        let needs_mark = self.keys == Keys::Exact && (is_number || text.starts_with(MARK));
        Ok(if needs_mark { format!("{MARK}{text}") } else { text })
    }

    /// Bytes that are not UTF-8, as when a script cuts a name short, become U+FFFD.
    fn text(&mut self, bytes: &[u8]) -> Result<String, String> {
        self.count(bytes.len())?;
        let text = String::from_utf8_lossy(bytes).into_owned();
        let escapes = text.bytes().map(|byte| match byte {
            0..0x20 => r"\u0000".len() - 1,
            byte => usize::from(byte == b'"' || byte == b'\\'),
        });
        self.count(text.len() - bytes.len() + escapes.sum::<usize>())?;
        Ok(text)
    }

    fn count(&mut self, bytes: usize) -> Result<(), String> {
        self.bytes += bytes;
        if self.bytes > self.most_bytes {
            return Err(format!("the data is over {} bytes", self.most_bytes));
        }
        Ok(())
    }
}
