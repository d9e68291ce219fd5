//! One value, or the place where one is absent.

use std::fmt::Display;

use serde_json::{Value, json};
use toml::Spanned;
use toml::de::DeValue;

use super::Diagnostics;
use super::schema::{Part, SchemaId};
use crate::problem::{Error, LineError, quoted};

/// Each reading method returns `None` for an absent value, and also for a bad one, which it notes.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub(super) diagnostics: &'a Diagnostics<'a>,
    pub(super) key: &'a str,
    pub(super) value: Option<&'a DeValue<'a>>,
    /// Where the value starts, or else the table that lacks it.
    pub(super) offset: usize,
    pub(super) is_item: bool,
    /// Its place in the outline, while one is being made.
    pub(super) node: Option<SchemaId>,
    /// False if it is inherited when absent, so that editors should show no default.
    pub(super) has_default: bool,
}

impl<'a> Field<'a> {
    pub(super) fn new(
        diagnostics: &'a Diagnostics<'a>,
        key: &'a str,
        value: &'a Spanned<DeValue<'a>>,
    ) -> Self {
        let (offset, value) = (value.span().start, Some(value.get_ref()));
        Self { diagnostics, key, value, offset, is_item: false, node: None, has_default: true }
    }

    /// The value of one of this table's keys, in any letter case.
    pub(super) fn member(self, key: &'a str) -> Self {
        let mut entries = self.value.and_then(DeValue::as_table).into_iter().flatten();
        let found = entries.find(|(other, _)| other.get_ref().eq_ignore_ascii_case(key));
        found.map_or(self.absent(key), |(_, value)| Self::new(self.diagnostics, key, value))
    }

    /// A key that this table lacks.
    pub(crate) fn absent(self, key: &'a str) -> Self {
        Self { key, value: None, is_item: false, node: None, has_default: true, ..self }
    }

    /// One of several ways to write this value. It is absent unless `fits`.
    pub(crate) fn form(self, fits: bool) -> Self {
        Self { value: self.value.filter(|_| fits), node: self.part(Part::Form), ..self }
    }

    pub(super) fn is_outlined(self) -> bool {
        self.node.is_some()
    }

    pub(super) fn part(self, part: Part) -> Option<SchemaId> {
        self.node.map(|node| self.diagnostics.schema.borrow_mut().add(node, part))
    }

    /// What stands in the outline for a part of this value.
    pub(super) fn blank(self, part: Part) -> Self {
        Self { node: self.part(part), ..self.absent(self.key) }
    }

    /// Adds JSON Schema keywords to its place in the outline.
    pub(super) fn schema(self, keywords: impl FnOnce() -> Value) {
        if let Some(node) = self.node {
            self.diagnostics.schema.borrow_mut().note(node, keywords());
        }
    }

    /// What was `read`, or else `default`, which editors are told of.
    pub(crate) fn or_default<T: Clone + Into<Value>>(self, default: T, read: Option<T>) -> T {
        if self.has_default {
            self.schema(|| json!({ "default": default.clone().into() }));
        }
        read.unwrap_or(default)
    }

    /// Its key, for the start of a message.
    pub(crate) fn name(self) -> String {
        format!("{}{}", if self.is_item { "this item of " } else { "" }, quoted(self.key))
    }

    /// Where it starts in the file, in bytes.
    pub(crate) fn offset(self) -> usize {
        self.offset
    }

    pub(crate) fn is_present(self) -> bool {
        self.value.is_some()
    }

    pub(crate) fn is_flag(self) -> bool {
        self.value.is_some_and(DeValue::is_bool)
    }

    pub(crate) fn is_text(self) -> bool {
        self.value.is_some_and(DeValue::is_str)
    }

    pub(crate) fn is_table(self) -> bool {
        self.value.is_some_and(DeValue::is_table)
    }

    /// Whether it is a list or a table with nothing in it.
    pub(crate) fn is_empty(self) -> bool {
        match self.value {
            Some(DeValue::Array(items)) => items.is_empty(),
            Some(DeValue::Table(entries)) => entries.is_empty(),
            _ => false,
        }
    }

    /// Whether any error has been noted, anywhere in the file.
    pub(crate) fn has_errors(self) -> bool {
        !self.diagnostics.errors.is_empty()
    }

    pub(crate) fn error(self, message: impl Display) {
        self.error_at(self.offset, message);
    }

    pub(super) fn error_at(self, offset: usize, message: impl Display) {
        self.diagnostics.note(&self.diagnostics.errors, offset, message);
    }

    pub(crate) fn warn(self, message: impl Display) {
        self.diagnostics.note(&self.diagnostics.warnings, self.offset, message);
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
                Some(_) => self.diagnostics.errors.add(|| problem),
                None => self.error(problem.headline()),
            }
        }
    }

    /// Notes a fault on one of the lines of this string.
    pub(crate) fn adopt_line_error(self, fault: LineError) {
        let source = self.diagnostics.source;
        let written = source.text.get(self.offset..).unwrap_or_default();
        let lines_down = match written.strip_prefix("\"\"\"").or(written.strip_prefix("'''")) {
            Some(rest) => fault.line - 1 + usize::from(rest.starts_with('\n')),
            None => 0,
        };
        let line = source.line_at(self.offset) + lines_down;
        self.diagnostics.errors.add(|| source.problem(line, fault.message));
    }

    pub(super) fn mismatch<T>(self, wanted: impl Display) -> Option<T> {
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
}
