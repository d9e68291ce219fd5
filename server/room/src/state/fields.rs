//! The custom fields of an entity for one audience, or of the room.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Checked, JsonText};
use crate::limits::MAX_FIELD_BYTES;

/// The memory that a field takes beyond its text: its entry, and two allocations' rounding.
const BYTES_PER_FIELD: usize = 96;

type ByKey = BTreeMap<Box<str>, JsonText>;

#[derive(Clone, Default, Hash, Serialize, Deserialize)]
#[serde(into = "ByKey", try_from = "ByKey")]
pub(super) struct Fields {
    /// In order of key.
    entries: Vec<(Box<str>, JsonText)>,
    /// The length of the keys and values together.
    bytes: usize,
}

impl Fields {
    pub(super) fn get(&self, key: &str) -> Option<&JsonText> {
        self.position(key).ok().map(|index| &self.entries[index].1)
    }

    /// What they take of the room's allowance.
    pub(super) fn memory(&self) -> usize {
        self.bytes + self.entries.len() * BYTES_PER_FIELD
    }

    /// What one field takes of it; nothing if it is absent.
    pub(super) fn memory_of(key: &str, value: Option<&JsonText>) -> usize {
        value.map_or(0, |value| key.len() + value.len() + BYTES_PER_FIELD)
    }

    /// `None` removes the field. Returns whether anything changed.
    pub(super) fn set(&mut self, key: &str, value: Option<JsonText>) -> Checked<bool> {
        let old = self.get(key);
        if old == value.as_ref() {
            return Ok(false);
        }
        let size = |value: Option<&JsonText>| value.map_or(0, |value| key.len() + value.len());
        let bytes = self.bytes - size(old) + size(value.as_ref());
        if bytes > MAX_FIELD_BYTES {
            return Err(format!(
                "the fields would have {bytes} bytes, and may have {MAX_FIELD_BYTES}"
            ));
        }
        self.bytes = bytes;
        match (self.position(key), value) {
            (Ok(index), Some(value)) => self.entries[index].1 = value,
            (Err(index), Some(value)) => self.entries.insert(index, (key.into(), value)),
            (Ok(index), None) => drop(self.entries.remove(index)),
            (Err(_), None) => {}
        }
        // Spare capacity would be memory that nothing counts.
        self.entries.shrink_to_fit();
        Ok(true)
    }

    pub(super) fn to_map(&self) -> Map<String, Value> {
        self.entries.iter().map(|(key, value)| (key.to_string(), value.to_value())).collect()
    }

    fn position(&self, key: &str) -> Result<usize, usize> {
        self.entries.binary_search_by(|(other, _)| (**other).cmp(key))
    }
}

impl From<Fields> for ByKey {
    fn from(fields: Fields) -> Self {
        fields.entries.into_iter().collect()
    }
}

impl TryFrom<ByKey> for Fields {
    type Error = String;

    fn try_from(by_key: ByKey) -> Checked<Self> {
        let mut fields = Self::default();
        for (key, value) in by_key {
            fields.set(&key, Some(value))?;
        }
        Ok(fields)
    }
}
