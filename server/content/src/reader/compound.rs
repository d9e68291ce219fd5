//! Reads a field as a list or a table.

use std::collections::BTreeMap;

use serde_json::{Map, Number, Value, json};
use toml::de::DeValue;

use super::schema::Part;
use super::{Field, Table};
use crate::names::{MAX_NAME, is_plain_line, position};
use crate::problem::quoted;

impl<'a> Field<'a> {
    /// The items of a list of at most `most`.
    pub(crate) fn list(self, most: usize) -> Option<Vec<Self>> {
        if self.is_outlined() {
            self.schema(|| json!({ "type": "array", "maxItems": most }));
            return Some(vec![self.blank(Part::Item)]);
        }
        match self.value? {
            DeValue::Array(items) if items.len() <= most => {
                let item =
                    |item| Self { is_item: true, ..Self::new(self.diagnostics, self.key, item) };
                Some(items.iter().map(item).collect())
            }
            DeValue::Array(_) => self.mismatch(format_args!("a list of at most {most}")),
            DeValue::Table(_) => self.mismatch(format_args!("a list, such as [[{}]]", self.key)),
            _ => self.mismatch("a list in brackets"),
        }
    }

    /// The good items of a list, each read by `read`.
    pub(crate) fn each<T>(self, most: usize, read: impl FnMut(Self) -> Option<T>) -> Vec<T> {
        self.list(most).into_iter().flatten().filter_map(read).collect()
    }

    /// One name, or a list of them.
    pub(crate) fn names(self, most: usize) -> Vec<&'a str> {
        let one = self.form(self.is_text()).text();
        one.into_iter().chain(self.form(!self.is_text()).each(most, Self::text)).collect()
    }

    /// The entries of a table whose keys are single characters, in which letter case counts.
    pub(crate) fn by_character(self, most: usize) -> Vec<(char, Self)> {
        if self.is_outlined() {
            let names = json!({ "minLength": 1, "maxLength": 1 });
            self.schema(
                || json!({"type": "object", "maxProperties": most, "propertyNames": names}),
            );
            return vec![('?', self.blank(Part::Named))];
        }
        let entries = self.value.and_then(|value| {
            let table = value.as_table().filter(|entries| entries.len() <= most);
            table.or_else(|| self.mismatch(format_args!("a table of at most {most} characters")))
        });
        let entry = |(key, value): (&'a toml::Spanned<toml::de::DeString<'a>>, _)| {
            let field = Self::new(self.diagnostics, key.get_ref(), value);
            let character = key.get_ref().parse().ok().filter(|it: &char| !it.is_whitespace());
            let fault = || field.fail(format!("{} must be one visible character", field.name()));
            Some((character.or_else(fault)?, field))
        };
        entries.into_iter().flatten().filter_map(entry).collect()
    }

    /// The indices of the names that a list gives, none of them twice.
    pub(crate) fn distinct(
        self,
        most: usize,
        what: &str,
        names: &[impl AsRef<str>],
    ) -> Option<Vec<usize>> {
        self.schema(|| json!({ "uniqueItems": true }));
        let mut indices = Vec::new();
        for item in self.list(most)? {
            match item.index_in(what, names) {
                Some(index) if indices.contains(&index) => {
                    item.error(format!("{} is listed twice", quoted(names[index].as_ref())));
                }
                index => indices.extend(index),
            }
        }
        Some(indices)
    }

    /// A list of exactly `N`, whose `form` is shown to the user.
    pub(crate) fn tuple<const N: usize>(self, form: &str) -> Option<[Self; N]> {
        if self.is_outlined() {
            self.schema(|| json!({ "type": "array", "minItems": N, "maxItems": N }));
            return Some(std::array::from_fn(|_| self.blank(Part::Position)));
        }
        match self.value? {
            DeValue::Array(items) if items.len() == N => self.list(N)?.try_into().ok(),
            _ => self.mismatch(form),
        }
    }

    /// A list of two, each read by `read`.
    pub(crate) fn pair<T>(self, form: &str, read: impl FnMut(Self) -> Option<T>) -> Option<[T; 2]> {
        let [first, second] = self.tuple(form)?.map(read);
        Some([first?, second?])
    }

    /// Reads a table, and reports the keys that `read` did not ask for. An absent one is empty.
    pub(crate) fn table<T>(self, read: impl FnOnce(&mut Table<'a>) -> T) -> T {
        self.schema(|| json!({ "type": "object", "additionalProperties": false }));
        let entries =
            self.value.and_then(|value| value.as_table().or_else(|| self.mismatch("a table")));
        let mut table = Table::new(self, entries);
        let result = read(&mut table);
        table.report_unknown_keys();
        result
    }

    /// The entries of a table whose keys are the user's own names, in the order of the file.
    pub(crate) fn named(self, most: usize) -> Vec<(&'a str, Self)> {
        if self.is_outlined() {
            let names = json!({ "minLength": 1, "maxLength": MAX_NAME });
            self.schema(
                || json!({"type": "object", "maxProperties": most, "propertyNames": names}),
            );
            return vec![("NAME", self.blank(Part::Named))];
        }
        let Some(entries) = self.value.and_then(|value| {
            let wanted = format_args!("tables with names, such as [{}.NAME]", self.key);
            value.as_table().or_else(|| self.mismatch(wanted))
        }) else {
            return Vec::new();
        };
        let (mut named, mut seen) = (Vec::new(), BTreeMap::new());
        for (key, value) in entries {
            let name: &str = key.get_ref();
            let field = Self::new(self.diagnostics, name, value);
            if named.len() == most {
                field.error(format!("too many `{}`: there may be {most}", self.key));
                break;
            } else if !is_plain_line(name, MAX_NAME) {
                field.error(format!("a name must be one line of 1 to {MAX_NAME} characters"));
            } else if let Some(twin) = seen.insert(name.to_lowercase(), name) {
                let (name, twin) = (quoted(name), quoted(twin));
                field.error(format!("{name} and {twin} differ only in letter case"));
            } else {
                named.push((name, field));
            }
        }
        named
    }

    /// A name, or a table with that name as its `type`. Each name has a reader for its options.
    pub(crate) fn variant<C: Copy, T, R: Fn(&mut Table<'_>, C) -> T + Copy>(
        self,
        what: &'static str,
        default: &'static str,
        context: C,
        readers: &[(&'static str, R)],
    ) -> T {
        if self.is_present() && !self.is_text() && !self.is_table() {
            self.mismatch::<()>("a name, or a table with a `type`");
        }
        let bare = |read: R| read(&mut Table::new(self.absent(self.key), None), context);
        let by_name = self.form(self.is_text()).choice(what, readers, None).map(bare);
        let by_table = self.form(self.is_table()).table(|it| it.by_type(what, context, readers));
        let names: Vec<_> = readers.iter().map(|&(name, _)| name).collect();
        let default = position(&names, self.or_default(default, None));
        by_name.or(by_table).unwrap_or_else(|| bare(readers[default.unwrap_or(0)].1))
    }

    /// A table of anything, as JSON.
    pub(crate) fn free_table(self) -> Map<String, Value> {
        self.schema(|| json!({ "type": "object" }));
        let Some(entries) =
            self.value.and_then(|it| it.as_table().or_else(|| self.mismatch("a table")))
        else {
            return Map::new();
        };
        let members =
            entries.iter().map(|(key, value)| Self::new(self.diagnostics, key.get_ref(), value));
        members.filter_map(|field| Some((field.key.to_owned(), field.json()?))).collect()
    }

    /// Text, a number, true or false, as JSON.
    pub(crate) fn scalar(self, longest: usize) -> Option<Value> {
        self.schema(|| json!({ "type": ["string", "number", "boolean"], "maxLength": longest }));
        match self.value? {
            DeValue::String(text) if text.chars().count() > longest => {
                self.mismatch(format_args!("at most {longest} characters"))
            }
            DeValue::Array(_) | DeValue::Table(_) => self.mismatch("text, a number, true or false"),
            _ => self.json(),
        }
    }

    /// The TOML parser bounds how deep this goes.
    fn json(self) -> Option<Value> {
        match self.value? {
            DeValue::String(text) => Some(text.as_ref().into()),
            DeValue::Boolean(flag) => Some((*flag).into()),
            DeValue::Datetime(date) => Some(date.to_string().into()),
            DeValue::Array(_) => Some(self.each(usize::MAX, Self::json).into()),
            DeValue::Table(_) => Some(self.free_table().into()),
            DeValue::Integer(_) if !self.as_integer().is_some_and(is_a_double) => {
                self.mismatch("in quotes, or a number that a script can hold exactly")
            }
            DeValue::Integer(_) | DeValue::Float(_) => (self.as_integer())
                .and_then(Number::from_i128)
                .or_else(|| Number::from_f64(self.as_number()?))
                .map(Value::Number)
                .or_else(|| self.mismatch("a finite number")),
        }
    }
}

fn is_a_double(integer: i128) -> bool {
    let size = integer.unsigned_abs();
    size as f64 as u128 == size
}
