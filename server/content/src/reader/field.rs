//! One value, or the place where one is absent.

use std::fmt::Display;
use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::DeValue;

use super::{Notes, Table};
use crate::problem::{Error, Fault, choices, quoted};

/// Characters in the name of a kind, an ability, a team, a map or a door.
const MAX_NAME: usize = 64;

/// Each reading method returns `None` for an absent value, and also for a bad one, which it notes.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    notes: &'a Notes<'a>,
    key: &'a str,
    value: Option<&'a DeValue<'a>>,
    /// Where the value starts, or else the table that lacks it.
    offset: usize,
    is_item: bool,
}

impl<'a> Field<'a> {
    pub(super) fn new(notes: &'a Notes<'a>, key: &'a str, value: &'a Spanned<DeValue<'a>>) -> Self {
        let offset = value.span().start;
        Self { notes, key, value: Some(value.get_ref()), offset, is_item: false }
    }

    pub(super) fn child(self, key: &'a str, value: Option<&'a Spanned<DeValue<'a>>>) -> Self {
        value.map_or(self.absent(key), |value| Self::new(self.notes, key, value))
    }

    /// A key that this table lacks.
    pub(crate) fn absent(self, key: &'a str) -> Self {
        Self { key, value: None, is_item: false, ..self }
    }

    /// Its key, for the start of a message.
    pub(crate) fn name(self) -> String {
        format!("{}{}", if self.is_item { "this item of " } else { "" }, quoted(self.key))
    }

    pub(crate) fn is_present(self) -> bool {
        self.value.is_some()
    }

    /// The value if it is true or false, with no complaint if it is not.
    pub(crate) fn as_flag(self) -> Option<bool> {
        self.value?.as_bool()
    }

    pub(crate) fn error(self, message: impl Display) {
        self.error_at(self.offset, message);
    }

    pub(super) fn error_at(self, offset: usize, message: impl Display) {
        self.notes.note(&self.notes.errors, offset, message);
    }

    pub(crate) fn warn(self, message: impl Display) {
        self.notes.note(&self.notes.warnings, self.offset, message);
    }

    /// Notes an error, for a caller that has nothing to return.
    pub(crate) fn fail<T>(self, message: impl Display) -> Option<T> {
        self.error(message);
        None
    }

    /// Notes what is wrong with the file that this value names.
    pub(crate) fn adopt(self, error: Error) {
        for problem in error.problems {
            match problem.line {
                Some(_) => Notes::push(&self.notes.errors, || problem),
                None => self.error(problem.headline()),
            }
        }
    }

    /// Notes a fault on one of the lines of this string.
    pub(crate) fn adopt_fault(self, fault: Fault) {
        let source = self.notes.source;
        let written = source.text.get(self.offset..).unwrap_or_default();
        let lines_down = match written.strip_prefix("\"\"\"").or(written.strip_prefix("'''")) {
            Some(rest) => fault.line - 1 + usize::from(rest.starts_with('\n')),
            None => 0,
        };
        let line = source.line_at(self.offset) + lines_down;
        Notes::push(&self.notes.errors, || source.problem(line, fault.message));
    }

    fn mismatch<T>(self, wanted: impl Display) -> Option<T> {
        let found = match self.value? {
            DeValue::String(text) => format!("the text {}", quoted(text)),
            DeValue::Integer(number) => number.to_string(),
            DeValue::Float(number) => number.to_string(),
            DeValue::Boolean(flag) => flag.to_string(),
            DeValue::Datetime(_) => "a date".into(),
            DeValue::Array(items) => format!("a list of {}", items.len()),
            DeValue::Table(_) => "a table".into(),
        };
        self.fail(format!("{} must be {wanted}, not {found}", self.name()))
    }

    pub(crate) fn flag(self) -> Option<bool> {
        self.value?.as_bool().or_else(|| self.mismatch("true or false"))
    }

    pub(crate) fn text(self) -> Option<&'a str> {
        self.value?.as_str().or_else(|| self.mismatch("text in quotes"))
    }

    /// Text that is safe to show, of 1 to `most` characters.
    pub(crate) fn line_of_text(self, most: usize) -> Option<&'a str> {
        Some(self.text()?)
            .filter(|text| is_plain_line(text, most))
            .or_else(|| self.mismatch(format_args!("one line of 1 to {most} characters")))
    }

    /// A name that this value gives to something.
    pub(crate) fn new_name(self) -> Option<&'a str> {
        self.line_of_text(MAX_NAME)
    }

    fn as_integer(self) -> Option<i128> {
        let number = self.value?.as_integer()?;
        i128::from_str_radix(number.as_str(), number.radix()).ok()
    }

    fn as_number(self) -> Option<f64> {
        match self.value? {
            DeValue::Float(number) => number.as_str().parse().ok(),
            _ => self.as_integer().map(|number| number as f64),
        }
    }

    pub(crate) fn number(self, range: RangeInclusive<f64>) -> Option<f64> {
        self.as_number().filter(|number| range.contains(number)).or_else(|| {
            self.mismatch(format_args!("a number from {} to {}", range.start(), range.end()))
        })
    }

    /// A whole number, which may be written `3.0`.
    pub(crate) fn whole<T>(self, range: RangeInclusive<T>) -> Option<T>
    where
        T: TryFrom<i128> + PartialOrd + Display,
    {
        let decimal = || self.as_number().filter(|number| number.fract() == 0.0);
        self.as_integer()
            .or_else(|| decimal().map(|number| number as i128))
            .and_then(|number| T::try_from(number).ok())
            .filter(|number| range.contains(number))
            .or_else(|| {
                let (least, most) = (range.start(), range.end());
                self.mismatch(format_args!("a whole number from {least} to {most}"))
            })
    }

    /// The index of the name that this value gives. `what` says what the names are of.
    pub(crate) fn index_in(self, what: &str, names: &[&str]) -> Option<usize> {
        let given = self.text()?;
        names.iter().position(|&name| name == given).or_else(|| {
            let valid = choices(names.iter().copied());
            self.fail(format!("unknown {what} {} ({valid})", quoted(given)))
        })
    }

    /// The option that this value names.
    pub(crate) fn choice<T: Copy>(self, what: &str, options: &[(&str, T)]) -> Option<T> {
        let names: Vec<_> = options.iter().map(|&(name, _)| name).collect();
        self.index_in(what, &names).map(|index| options[index].1)
    }

    /// The items of a list of at most `most`.
    pub(crate) fn list(self, most: usize) -> Option<Vec<Self>> {
        match self.value? {
            DeValue::Array(items) if items.len() <= most => {
                let item = |item| Self { is_item: true, ..Self::new(self.notes, self.key, item) };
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

    /// A list of exactly `N`, whose `form` is shown to the user.
    pub(crate) fn tuple<const N: usize>(self, form: &str) -> Option<[Self; N]> {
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
        let entries =
            self.value.and_then(|value| value.as_table().or_else(|| self.mismatch("a table")));
        let mut table = Table::new(self, entries);
        let result = read(&mut table);
        table.report_unknown_keys();
        result
    }

    /// Accepts a table with any keys.
    pub(crate) fn free_table(self) {
        self.table(Table::give_up);
    }

    /// The entries of a table whose keys are the user's own names, in the order of the file.
    pub(crate) fn named(self, most: usize) -> Vec<(&'a str, Self)> {
        let Some(entries) = self.value.and_then(|value| {
            let wanted = format_args!("tables with names, such as [{}.NAME]", self.key);
            value.as_table().or_else(|| self.mismatch(wanted))
        }) else {
            return Vec::new();
        };
        let mut named = Vec::new();
        for (key, value) in entries {
            let name: &str = key.get_ref();
            let field = Self::new(self.notes, name, value);
            if named.len() == most {
                field.error(format!("too many `{}`: a game may have {most}", self.key));
                break;
            } else if is_plain_line(name, MAX_NAME) {
                named.push((name, field));
            } else {
                field.error(format!("a name must be one line of 1 to {MAX_NAME} characters"));
            }
        }
        named
    }

    /// A name, or a table with that name as its `type`. Each name has a reader for its options.
    pub(crate) fn variant<C, T>(
        self,
        what: &str,
        context: C,
        readers: &[(&str, Reader<C, T>)],
    ) -> Option<T> {
        match self.value? {
            DeValue::String(_) => {
                Some(self.choice(what, readers)?(&mut Table::new(self, None), context))
            }
            DeValue::Table(_) => self.table(|table| {
                let reader = table.require("type").choice(what, readers);
                if reader.is_none() {
                    table.give_up();
                }
                Some(reader?(table, context))
            }),
            _ => self.mismatch("a name, or a table with a `type`"),
        }
    }
}

/// Reads the options of one [variant](Field::variant).
pub(crate) type Reader<C, T> = fn(&mut Table<'_>, C) -> T;

fn is_plain_line(text: &str, most: usize) -> bool {
    (1..=most).contains(&text.chars().count()) && !text.contains(char::is_control)
}
