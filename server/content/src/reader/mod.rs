//! Reads TOML key by key, and notes each problem with its line.
//!
//! A serde model would stop at the first error, and lose the line of one that only shows when two
//! tables are compared. Here a bad value is noted and reads as absent, so that reading goes on.

mod field;
mod table;

use std::cell::RefCell;
use std::fmt::Display;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(crate) use field::{Field, Reader};
pub(crate) use table::Table;

use crate::problem::{Error, MAX_PROBLEMS, Problem};
use crate::source::Source;

/// Reads the top table of `source` with `read`, and returns its result with the warnings.
/// `read` may give up, with `None`, once it has noted an error.
pub(crate) fn read<T>(
    source: &Source,
    read: impl FnOnce(&mut Table<'_>) -> Option<T>,
) -> Result<(T, Vec<Problem>), Error> {
    let notes = Notes { source, errors: RefCell::default(), warnings: RefCell::default() };
    let (top, mut mistakes) = DeTable::parse_recoverable(&source.text);
    let result = if mistakes.is_empty() {
        let top = Spanned::new(0..0, DeValue::Table(top.into_inner()));
        Field::new(&notes, "the file", &top).table(read)
    } else {
        let offset = |mistake: &toml::de::Error| mistake.span().map_or(0, |span| span.start);
        mistakes.truncate(MAX_PROBLEMS);
        mistakes.sort_by_key(offset);
        // The first mistake on a line explains the rest of it.
        mistakes.dedup_by_key(|mistake| source.line_at(offset(mistake)));
        for mistake in &mistakes {
            notes.note(&notes.errors, offset(mistake), format!("bad TOML: {}", mistake.message()));
        }
        None
    };
    let [problems, warnings] = [notes.errors, notes.warnings].map(|list| {
        let mut list = list.into_inner();
        list.sort_by_key(|problem| (problem.file != source.name, problem.line));
        list
    });
    match result {
        Some(result) if problems.is_empty() => Ok((result, warnings)),
        _ => Err(Error { problems }),
    }
}

struct Notes<'a> {
    source: &'a Source,
    errors: RefCell<Vec<Problem>>,
    warnings: RefCell<Vec<Problem>>,
}

impl Notes<'_> {
    fn note(&self, list: &RefCell<Vec<Problem>>, offset: usize, message: impl Display) {
        Self::push(list, || self.source.problem(self.source.line_at(offset), message));
    }

    fn push(list: &RefCell<Vec<Problem>>, problem: impl FnOnce() -> Problem) {
        let mut list = list.borrow_mut();
        if list.len() < MAX_PROBLEMS {
            let problem = Some(problem()).filter(|problem| !list.contains(problem));
            list.extend(problem);
        }
    }
}
