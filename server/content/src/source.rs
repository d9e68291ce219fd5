//! Text files, as any editor saves them.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::Scripts;
use crate::files::{Files, Loader, Texts};
use crate::problem::{Error, Fault, Problem};

/// The largest game file, in MiB.
pub(crate) const MAX_GAME_MIB: u64 = 8;
/// The largest map or list of trips, in MiB.
pub(crate) const MAX_MAP_MIB: u64 = 64;

/// A file's name and text. The text has no byte order mark, and its lines end in `\n`.
pub(crate) struct Source {
    /// Its path, as the user would name it.
    pub(crate) name: String,
    pub(crate) text: String,
    /// Its path from the game's folder.
    pub(crate) path: String,
    /// Where the files that it names come from.
    pub(crate) loader: Rc<Loader>,
}

impl Source {
    /// A file that has no others beside it.
    pub(crate) fn new(name: &str, text: &str) -> Self {
        let loader = Rc::new(Loader::in_memory(Path::new(""), Texts::new()));
        Self { name: name.into(), text: normalised(text), path: name.into(), loader }
    }

    pub(crate) fn read(path: &Path, max_mib: u64) -> Result<Self, Problem> {
        let loader = Loader::on_disk(path.parent().unwrap_or(Path::new("")));
        loader.first(path.file_name().unwrap_or(path.as_os_str()), max_mib)
    }

    /// The file that this one names; or, if there is none, where it was looked for.
    pub(crate) fn beside(
        &self,
        written: &str,
        max_mib: u64,
    ) -> Result<Result<Self, Problem>, PathBuf> {
        self.loader.find(self, written, max_mib)
    }

    /// All that has been read along with this file, as the files of a game.
    pub(crate) fn files(&self, name: &str, scripts: Option<Scripts>) -> Files {
        Files { name: name.into(), scripts, ..self.loader.taken.take() }
    }

    /// The line, counted from 1, that holds the byte at `offset`.
    pub(crate) fn line_at(&self, offset: usize) -> usize {
        let last = self.text.len().saturating_sub(1);
        line_after(&self.text.as_bytes()[..offset.min(last)])
    }

    pub(crate) fn problem(&self, line: usize, message: impl std::fmt::Display) -> Problem {
        Problem::on_line(&self.name, &self.text, line, message)
    }

    pub(crate) fn error(&self, faults: Vec<Fault>) -> Error {
        let problem = |fault: Fault| self.problem(fault.line, fault.message);
        Error { problems: faults.into_iter().map(problem).collect() }
    }
}

pub(crate) fn normalised(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

pub(crate) fn read_text(path: &Path, max_mib: u64) -> Result<String, Problem> {
    let name = path.display().to_string();
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take((max_mib << 20) + 1).read_to_end(&mut bytes))
        .map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Problem::in_file(&name, "no such file"),
            _ => Problem::in_file(&name, format!("cannot be read: {error}")),
        })?;
    check_length(&name, bytes.len(), max_mib)?;
    // A byte order mark overrides UTF-8: Windows PowerShell writes UTF-16.
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text = normalised(&text);
    if is_malformed {
        let line =
            text.find(char::REPLACEMENT_CHARACTER).map(|at| line_after(&text.as_bytes()[..at]));
        let message = "this is not UTF-8 text; save the file as UTF-8";
        return Err(Problem { line, ..Problem::in_file(&name, message) });
    }
    Ok(text)
}

pub(crate) fn check_length(name: &str, bytes: usize, max_mib: u64) -> Result<(), Problem> {
    if bytes as u64 > max_mib << 20 {
        return Err(Problem::in_file(name, format!("the file is over {max_mib} MiB")));
    }
    Ok(())
}

fn line_after(bytes: &[u8]) -> usize {
    1 + bytes.iter().filter(|&&byte| byte == b'\n').count()
}
