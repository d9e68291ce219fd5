//! A table, whose known keys are the ones that it is asked for.

use toml::de::DeTable;

use super::Field;
use crate::problem::{choices, nearest, quoted};

pub(crate) struct Table<'a> {
    whole: Field<'a>,
    entries: Option<&'a DeTable<'a>>,
    known: Vec<&'static str>,
    set_aside: Vec<&'static str>,
}

impl<'a> Table<'a> {
    pub(super) fn new(whole: Field<'a>, entries: Option<&'a DeTable<'a>>) -> Self {
        Self { whole, entries, known: Vec::new(), set_aside: Vec::new() }
    }

    /// The table itself, for problems that no one key is at fault for.
    pub(crate) fn whole(&self) -> Field<'a> {
        self.whole
    }

    /// The value of a key, which is known from now on.
    pub(crate) fn get(&mut self, key: &'static str) -> Field<'a> {
        self.known.push(key);
        self.find(key)
    }

    /// As [`get`](Self::get), and an error if the key is absent.
    pub(crate) fn require(&mut self, key: &'static str) -> Field<'a> {
        let field = self.get(key);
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

    /// The one of these keys that is present, if any. More than one is an error.
    pub(crate) fn one_of(&mut self, keys: &[&'static str]) -> Option<(&'static str, Field<'a>)> {
        let mut present: Vec<_> = keys.iter().map(|&key| (key, self.get(key))).collect();
        present.retain(|(_, field)| field.is_present());
        if let [(first, _), (second, field), ..] = present[..] {
            field.error(format!("give `{first}` or `{second}`, not both"));
        }
        present.first().copied()
    }

    /// Lets the keys that are left pass, because an earlier error hides which are known.
    pub(crate) fn give_up(&mut self) {
        self.entries = None;
    }

    fn find(&self, key: &'static str) -> Field<'a> {
        self.whole.child(key, self.entries.and_then(|entries| entries.get(key)))
    }

    pub(super) fn report_unknown_keys(self) {
        for (key, _) in self.entries.into_iter().flatten() {
            let name: &str = key.get_ref();
            if self.known.contains(&name) || self.set_aside.contains(&name) {
                continue;
            }
            let message = std::fmt::from_fn(|out| {
                write!(out, "unknown key {}", quoted(name))?;
                if let Some(nearest) = nearest(name, &self.known) {
                    write!(out, "; the nearest known key is `{nearest}`")?;
                }
                write!(out, " ({})", choices(self.known.iter().copied()))
            });
            self.whole.error_at(key.span().start, message);
        }
    }
}
