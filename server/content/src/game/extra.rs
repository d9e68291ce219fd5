//! `data` and `look`, which many tables may have.

use serde_json::Value;

use crate::Extra;
use crate::reader::{Field, Table};

const MAX_LOOK_KEYS: usize = 64;
const MAX_LOOK_TEXT: usize = 2000;
/// Memory for the copies that classes take of the hero's, and likewise patrols of their monsters'.
const MAX_COPIED_MIB: usize = 32;

pub(super) fn read(table: &mut Table<'_>) -> Extra {
    read_over(&Extra::default(), table)
}

/// `base`, with the keys that the table's own `data` and `look` add or replace.
pub(super) fn read_over(base: &Extra, table: &mut Table<'_>) -> Extra {
    let mut extra = base.clone();
    let data = table.get("data", "Anything, for scripts to read.").free_table();
    if let Value::Object(inherited) = &mut extra.data {
        inherited.extend(data);
    }
    let look = table.get("look", "Text, numbers and flags for clients, such as `color`.");
    for (key, value) in look.named(MAX_LOOK_KEYS) {
        extra.look.extend(value.scalar(MAX_LOOK_TEXT).map(|value| (key.to_owned(), value)));
        extra.offsets.insert(key.to_owned(), value.offset());
    }
    extra
}

/// Whether there is room for these copies. If not, `field` gets an error that names the `takers`.
pub(super) fn may_copy<'a>(
    copies: impl Iterator<Item = &'a Extra>,
    takers: &str,
    field: Field<'_>,
) -> bool {
    let mut bytes = 0;
    for extra in copies {
        bytes += footprint(&extra.data) + extra.look.values().map(footprint).sum::<usize>();
        if bytes >> 20 >= MAX_COPIED_MIB {
            field.error(format!(
                "the copies of `data` and `look` that {takers} take may total {MAX_COPIED_MIB} MiB"
            ));
            return false;
        }
    }
    true
}

/// About how many bytes a value takes in memory.
fn footprint(value: &Value) -> usize {
    /// The smallest node of a `BTreeMap`.
    const TABLE: usize = 640;
    let inner = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(footprint).sum(),
        Value::Object(table) => {
            TABLE + table.iter().map(|(key, value)| key.len() + footprint(value)).sum::<usize>()
        }
        _ => 0,
    };
    size_of::<Value>() + inner
}
