//! What is wrong with a file, and where.

use std::fmt;

/// Problems of one severity that a run reports. Any more are dropped.
pub(crate) const MAX_PROBLEMS: usize = 100;
/// Characters of the offending line that are shown.
const MAX_EXCERPT: usize = 120;
/// Characters of a user's word that a message repeats.
const MAX_QUOTED: usize = 64;

/// One cause, with its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The file, as the user named it.
    pub file: String,
    /// The line, counted from 1; `None` if the whole file is at fault.
    pub line: Option<usize>,
    /// The cause.
    pub message: String,
    /// The text of the line.
    pub excerpt: String,
}

impl Problem {
    pub(crate) fn in_file(file: &str, message: impl fmt::Display) -> Self {
        let message = printable(&message.to_string(), usize::MAX);
        Self { file: printable(file, usize::MAX), line: None, message, excerpt: String::new() }
    }

    pub(crate) fn on_line(file: &str, text: &str, line: usize, cause: impl fmt::Display) -> Self {
        let excerpt = text.lines().nth(line - 1).unwrap_or_default().trim();
        let excerpt = printable(excerpt, MAX_EXCERPT);
        Self { line: Some(line), excerpt, ..Self::in_file(file, cause) }
    }

    /// The place and the cause, on one line.
    pub fn headline(&self) -> String {
        match self.line {
            Some(line) => format!("{}:{line}: {}", self.file, self.message),
            None => format!("{}: {}", self.file, self.message),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.headline())?;
        match self.line {
            Some(line) if !self.excerpt.is_empty() => write!(out, "\n{line:>6} | {}", self.excerpt),
            _ => Ok(()),
        }
    }
}

/// Why a game or a map cannot be used: one problem or more.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    /// In the order of their lines.
    pub problems: Vec<Problem>,
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self { problems: vec![problem] }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.problems[..] {
            [only] => return only.fmt(out),
            all if all.len() < MAX_PROBLEMS => write!(out, "found {} problems", all.len())?,
            _ => write!(out, "stopped after {MAX_PROBLEMS} problems")?,
        }
        self.problems.iter().try_for_each(|problem| write!(out, "\n{problem}"))
    }
}

// So that `unwrap` shows what a user would see.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Error {}

/// A fault in some text whose file the finder does not know.
#[derive(Debug)]
pub(crate) struct LineError {
    /// Counted from 1.
    pub(crate) line: usize,
    pub(crate) message: String,
}

impl LineError {
    pub(crate) fn new(line: usize, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }
}

/// A user's word, fit for a message.
pub(crate) fn quoted(word: &str) -> String {
    format!("`{}`", printable(word, MAX_QUOTED))
}

/// The names that would have been right, for the end of a message.
pub(crate) fn choices<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 32;
    let mut names: Vec<_> = names.into_iter().take(SHOWN + 1).collect();
    if let Some(extra) = names.get_mut(SHOWN) {
        *extra = "…";
    }
    if names.is_empty() { "there are none".into() } else { format!("valid: {}", names.join(", ")) }
}

/// The candidate that is most like `word`.
pub fn nearest<'a>(word: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let word = printable(word, MAX_QUOTED).to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = &candidate.to_lowercase();
        strsim::normalized_damerau_levenshtein(&word, candidate)
            + strsim::sorensen_dice(&word, candidate)
            + strsim::jaro_winkler(&word, candidate)
    };
    candidates.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// At most `length` characters of `text`, none of which can command a terminal.
fn printable(text: &str, length: usize) -> String {
    let mut shown = String::new();
    for (index, character) in text.chars().enumerate() {
        match character {
            _ if index == length => return shown + "…",
            '\t' => shown.push(' '),
            // A no-break space, pasted from a web page, would otherwise look like a good one.
            _ if character.is_control() || character.is_whitespace() && character != ' ' => {
                shown.extend(character.escape_default())
            }
            _ => shown.push(character),
        }
    }
    shown
}
