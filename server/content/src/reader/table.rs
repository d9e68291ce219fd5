//! A table, whose known keys are the ones that it is asked for. They match in any letter case.

use serde_json::json;
use toml::de::DeTable;

use super::Field;
use super::schema::Part;
use crate::problem::{choices, nearest, quoted};

/// Reads the further keys of one [case](Table::case).
pub(crate) type Reader<C, T> = fn(&mut Table<'_>, C) -> T;

pub(crate) struct Table<'a> {
    whole: Field<'a>,
    entries: Option<&'a DeTable<'a>>,
    /// Where the keys that it lacks are looked for.
    base: Option<Field<'a>>,
    known: Vec<&'static str>,
    set_aside: Vec<&'static str>,
}

impl<'a> Table<'a> {
    pub(super) fn new(whole: Field<'a>, entries: Option<&'a DeTable<'a>>) -> Self {
        Self { whole, entries, base: None, known: Vec::new(), set_aside: Vec::new() }
    }

    /// The table itself, for problems that no one key is at fault for.
    pub(crate) fn whole(&self) -> Field<'a> {
        self.whole
    }

    /// From now on, a key that this table lacks has the value that `base` gives it.
    pub(crate) fn inherit(&mut self, base: Option<Field<'a>>) {
        self.base = base;
    }

    /// The value of a key, which is known from now on. Editors show `about`.
    pub(crate) fn get(&mut self, key: &'static str, about: &str) -> Field<'a> {
        self.known.push(key);
        let mut field = self.find(key);
        if let Some(base) = self.base {
            field = if field.is_present() { field } else { base.member(key) };
            field.has_default = false;
        }
        field.node = self.whole.part(Part::Key(key));
        field.schema(|| json!({ "description": about }));
        field
    }

    /// As [`get`](Self::get), and an error if the key is absent.
    pub(crate) fn require(&mut self, key: &'static str, about: &str) -> Field<'a> {
        let field = self.get(key, about);
        self.whole.schema(|| json!({ "required": [key] }));
        if self.entries.is_some() && !field.is_present() {
            self.whole.error(format!("{} needs `{key}`", self.whole.name()));
        }
        field
    }

    /// The value of a key that has no place here, but that the caller has better words for than
    /// "unknown".
    pub(crate) fn set_aside(&mut self, key: &'static str) -> Option<Field<'a>> {
        self.set_aside.push(key);
        Some(self.find(key)).filter(|field| field.is_present())
    }

    /// The values of keys of which only one may be present. Any more are an error, and absent.
    pub(crate) fn one_of<const N: usize>(
        &mut self,
        keys: [(&'static str, &str); N],
    ) -> [Field<'a>; N] {
        let mut fields = keys.map(|(key, about)| self.get(key, about));
        for later in 1..N {
            for earlier in 0..later {
                let (first, second) = (keys[earlier].0, keys[later].0);
                self.whole.schema(|| json!({"allOf": [{"not": {"required": [first, second]}}]}));
                if fields[earlier].is_present() && fields[later].is_present() {
                    fields[later].error(format!("give `{first}` or `{second}`, not both"));
                    fields[later] = fields[later].absent(second);
                }
            }
        }
        fields
    }

    /// Reads the further keys with the reader that `tag`, one of this table's fields, names.
    pub(crate) fn case<C: Copy, T>(
        &mut self,
        tag: Tag<'a>,
        context: C,
        readers: &[(&'static str, impl Fn(&mut Table<'_>, C) -> T + Copy)],
    ) -> Option<T> {
        if self.whole.is_outlined() {
            for &(name, read) in readers {
                let case = Part::Case { tag: tag.key, name, is_default: tag.default == Some(name) };
                let mut whole = self.whole;
                whole.node = whole.part(case);
                read(&mut Table::new(whole, None), context);
            }
        }
        let read = tag.field.choice(tag.what, readers, tag.default)?;
        // The outline has these keys already, as those of one case.
        let node = self.whole.node.take();
        let result = read(self, context);
        self.whole.node = node;
        Some(result)
    }

    /// As [`case`](Self::case), for a table that must have a `type`.
    pub(crate) fn by_type<C: Copy, T>(
        &mut self,
        what: &'static str,
        context: C,
        readers: &[(&'static str, impl Fn(&mut Table<'_>, C) -> T + Copy)],
    ) -> Option<T> {
        let field = self.require("type", &format!("Which {what} it is."));
        let result = self.case(Tag { key: "type", field, what, default: None }, context, readers);
        if result.is_none() {
            self.give_up();
        }
        result
    }

    /// Lets the keys that are left pass, because an earlier error hides which are known.
    pub(crate) fn give_up(&mut self) {
        self.entries = None;
    }

    fn find(&self, key: &'static str) -> Field<'a> {
        if self.entries.is_some() { self.whole.member(key) } else { self.whole.absent(key) }
    }

    pub(super) fn report_unknown_keys(self) {
        let mut seen = Vec::new();
        for (key, _) in self.entries.into_iter().flatten() {
            let name: &str = key.get_ref();
            if self.whole.diagnostics.errors.is_full() {
                return;
            }
            let mut expected = self.known.iter().chain(&self.set_aside);
            let message = match expected.find(|known| known.eq_ignore_ascii_case(name)) {
                Some(known) if seen.contains(known) => format!("`{known}` is given twice"),
                Some(known) => {
                    seen.push(known);
                    continue;
                }
                None => {
                    let hint = nearest(name, &self.known)
                        .map(|nearest| format!("; the nearest known key is `{nearest}`"));
                    let valid = choices(self.known.iter().copied());
                    format!("unknown key {}{} ({valid})", quoted(name), hint.unwrap_or_default())
                }
            };
            self.whole.error_at(key.span().start, message);
        }
    }
}

/// The key that decides which other keys a table has.
pub(crate) struct Tag<'a> {
    pub(crate) key: &'static str,
    pub(crate) field: Field<'a>,
    /// What its values are names of.
    pub(crate) what: &'static str,
    pub(crate) default: Option<&'static str>,
}
