//! Reads TOML key by key, and notes each problem with its line.
//!
//! A serde model would stop at the first error, and lose the line of one that only shows when two
//! tables are compared. Here a bad value is noted and reads as absent, so that reading goes on.

mod compound;
mod field;
mod scalar;
mod schema;
mod table;

use std::cell::{Cell, RefCell};
use std::fmt::Display;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

pub(crate) use self::field::Field;
use self::schema::SchemaBuilder;
pub(crate) use self::table::{Reader, Table, Tag};
use crate::problem::{Error, MAX_PROBLEMS, Problem};
use crate::source::Source;

/// How the message for a mistake of syntax starts.
pub(crate) const BAD_TOML: &str = "bad TOML";
/// Words, signs and line ends in a file. Each can take hundreds of bytes once it is parsed, whereas
/// a long string, such as a grid, takes only its length.
const MAX_TOKENS: usize = 1_000_000;
/// Problems that are looked at, repeats included. Finding the line of each takes a pass of the file.
const MAX_NOTED: usize = 20 * MAX_PROBLEMS;

/// Reads the top table of `source` with `read`, and returns its result with the warnings.
/// `read` may give up, with `None`, once it has noted an error.
pub(crate) fn read<T>(
    source: &Source,
    read: impl FnOnce(&mut Table<'_>) -> Option<T>,
) -> Result<(T, Vec<Problem>), Error> {
    check_size(source)?;
    let diagnostics = Diagnostics::new(source);
    let (top, mut mistakes) = DeTable::parse_recoverable(&source.text);
    let result = if mistakes.is_empty() {
        let top = Spanned::new(0..0, DeValue::Table(top.into_inner()));
        Field::new(&diagnostics, "the file", &top).table(read)
    } else {
        let offset = |mistake: &toml::de::Error| mistake.span().map_or(0, |span| span.start);
        mistakes.truncate(MAX_PROBLEMS);
        mistakes.sort_by_key(offset);
        // The first mistake on a line explains the rest of it.
        mistakes.dedup_by_key(|mistake| source.line_at(offset(mistake)));
        for mistake in &mistakes {
            let message = format!("{BAD_TOML}: {}", mistake.message());
            diagnostics.errors.add(|| source.problem(source.line_at(offset(mistake)), message));
        }
        None
    };
    let [problems, warnings] = [diagnostics.errors, diagnostics.warnings].map(|list| {
        let mut list = list.kept.into_inner();
        list.sort_by_key(|problem| {
            (problem.file != source.name, problem.file.clone(), problem.line)
        });
        list
    });
    match result {
        Some(result) if problems.is_empty() => Ok((result, warnings)),
        _ => Err(Error { problems }),
    }
}

fn check_size(source: &Source) -> Result<(), Problem> {
    let tokens = toml_parser::Source::new(&source.text).lex();
    let mut counted =
        tokens.filter(|token| !matches!(token.kind(), TokenKind::Whitespace | TokenKind::Eof));
    match counted.nth(MAX_TOKENS) {
        Some(token) => Err(source.problem(
            source.line_at(token.span().start()),
            format!("the file may have {MAX_TOKENS} words, signs and line ends"),
        )),
        None => Ok(()),
    }
}

/// The JSON Schema of the files that `read` accepts. It is given an empty one.
pub(crate) fn schema(read: impl FnOnce(&mut Table<'_>, &Source)) -> serde_json::Value {
    let source = Source::new("", "");
    let (diagnostics, top) =
        (Diagnostics::new(&source), Spanned::new(0..0, DeValue::Table(DeTable::new())));
    let top = Field { node: Some(schema::ROOT), ..Field::new(&diagnostics, "the file", &top) };
    top.table(|table| read(table, &source));
    diagnostics.schema.borrow().schema(schema::ROOT)
}

struct Diagnostics<'a> {
    source: &'a Source,
    errors: Problems,
    warnings: Problems,
    schema: RefCell<SchemaBuilder>,
}

impl<'a> Diagnostics<'a> {
    fn new(source: &'a Source) -> Self {
        let (errors, warnings) = Default::default();
        Self { source, errors, warnings, schema: RefCell::new(SchemaBuilder::new()) }
    }

    fn note(&self, list: &Problems, offset: usize, message: impl Display) {
        list.add(|| self.source.problem(self.source.line_at(offset), message));
    }
}

/// The first problems of one severity, each once.
#[derive(Default)]
struct Problems {
    kept: RefCell<Vec<Problem>>,
    noted: Cell<usize>,
}

impl Problems {
    fn is_empty(&self) -> bool {
        self.kept.borrow().is_empty()
    }

    fn is_full(&self) -> bool {
        self.kept.borrow().len() == MAX_PROBLEMS || self.noted.get() == MAX_NOTED
    }

    fn add(&self, problem: impl FnOnce() -> Problem) {
        if self.is_full() {
            return;
        }
        self.noted.set(self.noted.get() + 1);
        let (problem, mut kept) = (problem(), self.kept.borrow_mut());
        if !kept.contains(&problem) {
            kept.push(problem);
        }
    }
}
