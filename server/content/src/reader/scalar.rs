//! Reads a field as a flag, a number or a name.

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde_json::{Value, json};
use toml::de::DeValue;

use super::Field;
use crate::names::{MAX_NAME, is_plain_line, position};
use crate::problem::{choices, quoted};

impl<'a> Field<'a> {
    pub(crate) fn flag(self) -> Option<bool> {
        self.schema(|| json!({ "type": "boolean" }));
        self.value?.as_bool().or_else(|| self.mismatch("true or false"))
    }

    pub(crate) fn flag_or(self, default: bool) -> bool {
        self.or_default(default, self.flag())
    }

    /// Whether it is `false`. `instead` says what else it may be.
    pub(crate) fn is_false(self, instead: &str) -> bool {
        self.schema(|| json!({ "const": false }));
        let flag = self.value.and_then(DeValue::as_bool);
        if flag == Some(true) {
            self.error(format!("{} must be {instead} or false, not true", self.name()));
        }
        flag == Some(false)
    }

    pub(crate) fn text(self) -> Option<&'a str> {
        self.schema(|| json!({ "type": "string" }));
        self.value?.as_str().or_else(|| self.mismatch("text in quotes"))
    }

    /// Text that is safe to show, of 1 to `most` characters.
    pub(crate) fn line_of_text(self, most: usize) -> Option<&'a str> {
        self.schema(|| json!({ "minLength": 1, "maxLength": most }));
        Some(self.text()?)
            .filter(|text| is_plain_line(text, most))
            .or_else(|| self.mismatch(format_args!("one line of 1 to {most} characters")))
    }

    /// A name that this value gives to something.
    pub(crate) fn new_name(self) -> Option<&'a str> {
        self.line_of_text(MAX_NAME)
    }

    pub(super) fn as_integer(self) -> Option<i128> {
        let number = self.value?.as_integer()?;
        i128::from_str_radix(number.as_str(), number.radix()).ok()
    }

    pub(super) fn as_number(self) -> Option<f64> {
        match self.value? {
            DeValue::Float(number) => number.as_str().parse().ok(),
            _ => self.as_integer().map(|number| number as f64),
        }
    }

    pub(crate) fn number(self, range: RangeInclusive<f64>) -> Option<f64> {
        let (least, most) = (range.start(), range.end());
        self.schema(|| json!({ "type": "number", "minimum": least, "maximum": most }));
        self.as_number()
            .filter(|number| range.contains(number))
            .or_else(|| self.mismatch(format_args!("a number from {least} to {most}")))
    }

    pub(crate) fn number_or(self, range: RangeInclusive<f64>, default: f64) -> f64 {
        self.or_default(default, self.number(range))
    }

    /// A whole number, which may be written `3.0`.
    pub(crate) fn whole<T: Whole>(self, range: RangeInclusive<T>) -> Option<T> {
        let (least, most) = (*range.start(), *range.end());
        self.schema(|| json!({"type": "integer", "minimum": least.into(), "maximum": most.into()}));
        let decimal = || self.as_number().filter(|number| number.fract() == 0.0);
        self.as_integer()
            .or_else(|| decimal().map(|number| number as i128))
            .and_then(|number| T::try_from(number).ok())
            .filter(|number| range.contains(number))
            .or_else(|| self.mismatch(format_args!("a whole number from {least} to {most}")))
    }

    pub(crate) fn whole_or<T: Whole>(self, range: RangeInclusive<T>, default: T) -> T {
        self.or_default(default, self.whole(range))
    }

    /// The index of the name that this value gives. `what` says what the names are of.
    pub(crate) fn index_in(self, what: &str, names: &[impl AsRef<str>]) -> Option<usize> {
        let given = self.text()?;
        position(names, given).or_else(|| {
            let valid = choices(names.iter().map(AsRef::as_ref));
            self.fail(format!("unknown {what} {} ({valid})", quoted(given)))
        })
    }

    /// The option that this value names, or that `default` does if it is absent.
    pub(crate) fn choice<T: Copy>(
        self,
        what: &str,
        options: &[(&str, T)],
        default: Option<&str>,
    ) -> Option<T> {
        let names: Vec<_> = options.iter().map(|&(name, _)| name).collect();
        self.schema(|| json!({ "enum": names }));
        let given = self.index_in(what, &names);
        let default = default.map(|name| self.or_default(name, None));
        let index = if self.is_present() { given } else { position(&names, default?) };
        Some(options[index?].1)
    }
}

/// The types that a whole number can be read as.
pub(crate) trait Whole: TryFrom<i128> + PartialOrd + Display + Copy + Into<Value> {}

impl<T: TryFrom<i128> + PartialOrd + Display + Copy + Into<Value>> Whole for T {}
