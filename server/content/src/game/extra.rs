//! `data` and `look`, which many tables may have.

use serde_json::Value;

use crate::Extra;
use crate::reader::Table;

const MAX_LOOK_KEYS: usize = 64;
const MAX_LOOK_TEXT: usize = 2000;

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
    }
    extra
}
