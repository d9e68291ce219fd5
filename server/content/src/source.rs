//! Reads a game's text files, as any editor saves them, and keeps a copy of each.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::budget::Budget;
use crate::files::{Files, Scripts, Texts, find_file, find_text, tidy};
use crate::problem::{Error, LineError, Problem};

/// The largest game file, in MiB.
pub(crate) const MAX_GAME_MIB: u64 = 8;
/// The largest map or list of trips, in MiB.
pub(crate) const MAX_MAP_MIB: u64 = 64;
/// The text of all of one game's files together, in MiB.
const MAX_TOTAL_MIB: usize = 128;
/// Maps, tilesets, templates and level files of one game.
const MAX_FILES: usize = 10_000;
/// Folders above a map that are searched for its editor's project.
const MAX_FOLDERS_UP: usize = 4;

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
        let written = written.replace('\\', "/");
        let beside = |path| Path::parent(Path::new(path)).unwrap_or(Path::new(""));
        let (path, folder) = (tidy(&beside(&self.path).join(&written)), beside(&self.name));
        let found = match find_text(&self.loader.in_memory, &path) {
            Some(_) => Some(folder.join(&written)),
            None if self.loader.uses_disk => find_file(folder, Path::new(&written)),
            None => None,
        };
        Ok(self.loader.take(path, &found.ok_or_else(|| folder.join(&written))?, max_mib))
    }

    /// The nearest file with this extension, in this file's folder or in one of the few above it.
    pub(crate) fn above(&self, extension: &str, max_mib: u64) -> Option<Result<Self, Problem>> {
        let is_wanted =
            |name: &Path| name.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension));
        let beside = |path| Path::parent(Path::new(path)).unwrap_or(Path::new(""));
        (0..=MAX_FOLDERS_UP).map(|levels| "../".repeat(levels)).find_map(|up| {
            let folder = tidy(&beside(&self.path).join(&up));
            let held = self.loader.in_memory.keys().map(PathBuf::from);
            let held = held.filter(|path| path.parent() == Some(Path::new(&folder)));
            let disk = Path::new(".").join(beside(&self.name)).join(&up);
            let disk = self.loader.uses_disk.then(|| disk.read_dir().ok()).flatten();
            let all = held.chain(disk.into_iter().flatten().flatten().map(|entry| entry.path()));
            let found = all.filter(|path| is_wanted(path)).min()?;
            self.beside(&(up + found.file_name()?.to_str()?), max_mib).ok()
        })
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

    pub(crate) fn error(&self, errors: Vec<LineError>) -> Error {
        let problem = |fault: LineError| self.problem(fault.line, fault.message);
        Error { problems: errors.into_iter().map(problem).collect() }
    }
}

/// Hands out a game's files, and keeps a copy of each.
pub(crate) struct Loader {
    /// What paths are shown under, and on the disk found under.
    pub(crate) folder: PathBuf,
    /// Files in memory, which come before any on the disk.
    pub(crate) in_memory: Texts,
    pub(crate) uses_disk: bool,
    pub(crate) taken: RefCell<Files>,
    /// For all the maps together, since one small file can be every map of a game.
    pub(crate) budget: Budget,
}

impl Loader {
    pub(crate) fn on_disk(folder: &Path) -> Self {
        Self { uses_disk: true, ..Self::in_memory(folder, Texts::new()) }
    }

    pub(crate) fn in_memory(folder: &Path, in_memory: Texts) -> Self {
        let (taken, budget) = (RefCell::default(), Budget::new());
        Self { folder: folder.into(), in_memory, uses_disk: false, taken, budget }
    }

    /// The game file or the bare map, which others are found from.
    pub(crate) fn first(self, path: impl AsRef<Path>, max_mib: u64) -> Result<Source, Problem> {
        let (place, path) = (self.folder.join(&path), path.as_ref().to_string_lossy().into_owned());
        self.taken.borrow_mut().first.clone_from(&path);
        Rc::new(self).take(path, &place, max_mib)
    }

    fn take(self: &Rc<Self>, path: String, place: &Path, max_mib: u64) -> Result<Source, Problem> {
        let name = place.display().to_string();
        let mut taken = self.taken.borrow_mut();
        // Several maps may be levels of one file, and must all see the same version of it.
        if !taken.texts.contains_key(&path) {
            let text = match find_text(&self.in_memory, &path) {
                Some((_, text)) => {
                    check_length(&name, text.len(), max_mib)?;
                    normalised(text)
                }
                None if self.uses_disk => {
                    taken.paths.push(place.into());
                    read_text(place, max_mib)?
                }
                None => return Err(Problem::in_file(&name, "no such file")),
            };
            let bytes: usize = taken.texts.values().chain([&text]).map(String::len).sum();
            if taken.texts.len() == MAX_FILES || bytes >> 20 >= MAX_TOTAL_MIB {
                let message =
                    format!("one game may have {MAX_FILES} files, of {MAX_TOTAL_MIB} MiB in all");
                return Err(Problem::in_file(&name, message));
            }
            taken.texts.insert(path.clone(), text);
        }
        Ok(Source { name, text: taken.texts[&path].clone(), path, loader: self.clone() })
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
