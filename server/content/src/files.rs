//! Where a game's files come from, and the copy that is kept of each one that is read.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::map::Budget;
use crate::problem::Problem;
use crate::scripts::Scripts;
use crate::source::{self, Source};

/// The text of all of one game's files together, in MiB.
const MAX_TOTAL_MIB: usize = 128;
/// Maps, tilesets, templates and level files of one game.
const MAX_FILES: usize = 10_000;

/// Texts by their paths from the game's folder, with `/` between the parts.
pub(crate) type Texts = BTreeMap<String, String>;

/// Every file that a game was read from. With these it can be loaded again, with no disk.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Files {
    pub(crate) name: String,
    /// The path of the game file, or of the bare map.
    pub(crate) first: String,
    pub(crate) texts: Texts,
    pub(crate) scripts: Option<Scripts>,
    #[serde(skip)]
    pub(crate) paths: Vec<PathBuf>,
    #[serde(skip)]
    pub(crate) folder: Option<PathBuf>,
}

impl Files {
    /// Where they are on the disk, scripts included. A built-in or recorded game has none there.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// The game's folder on the disk, where new scripts may appear.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Whether the game file and the maps are as in `other`.
    pub fn same_but_for_scripts(&self, other: &Self) -> bool {
        self.first == other.first && self.texts == other.texts
    }
}

impl PartialEq for Files {
    fn eq(&self, other: &Self) -> bool {
        self.same_but_for_scripts(other) && self.scripts == other.scripts
    }
}

impl std::fmt::Debug for Files {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_list().entries(self.texts.keys()).finish()
    }
}

/// Hands out a game's files, and keeps a copy of each.
pub(crate) struct Loader {
    /// What paths are shown under, and on the disk found under.
    pub(crate) folder: PathBuf,
    /// Files in memory, which come before any on the disk.
    pub(crate) stock: Texts,
    pub(crate) uses_disk: bool,
    pub(crate) taken: RefCell<Files>,
    /// For all the maps together, since one small file can be every map of a game.
    pub(crate) budget: Budget,
}

impl Loader {
    pub(crate) fn on_disk(folder: &Path) -> Self {
        Self { uses_disk: true, ..Self::in_memory(folder, Texts::new()) }
    }

    pub(crate) fn in_memory(folder: &Path, stock: Texts) -> Self {
        let (taken, budget) = (RefCell::default(), Budget::new());
        Self { folder: folder.into(), stock, uses_disk: false, taken, budget }
    }

    /// The game file or the bare map, which others are found from.
    pub(crate) fn first(self, path: impl AsRef<Path>, max_mib: u64) -> Result<Source, Problem> {
        let (place, path) = (self.folder.join(&path), path.as_ref().to_string_lossy().into_owned());
        self.taken.borrow_mut().first.clone_from(&path);
        Rc::new(self).take(path, &place, max_mib)
    }

    /// The file that `user` names with `written`; or, if there is none, where it was looked for.
    pub(crate) fn find(
        self: &Rc<Self>,
        user: &Source,
        written: &str,
        max_mib: u64,
    ) -> Result<Result<Source, Problem>, PathBuf> {
        let written = written.replace('\\', "/");
        let beside = |path| Path::parent(Path::new(path)).unwrap_or(Path::new(""));
        let (path, folder) = (tidy(&beside(&user.path).join(&written)), beside(&user.name));
        let found = match stocked(&self.stock, &path) {
            Some(_) => Some(folder.join(&written)),
            None if self.uses_disk => find_file(folder, Path::new(&written)),
            None => None,
        };
        Ok(self.take(path, &found.ok_or_else(|| folder.join(&written))?, max_mib))
    }

    fn take(self: &Rc<Self>, path: String, place: &Path, max_mib: u64) -> Result<Source, Problem> {
        let name = place.display().to_string();
        let mut taken = self.taken.borrow_mut();
        // Several maps may be levels of one file, and must all see the same version of it.
        if !taken.texts.contains_key(&path) {
            let text = match stocked(&self.stock, &path) {
                Some((_, text)) => {
                    source::check_length(&name, text.len(), max_mib)?;
                    source::normalised(text)
                }
                None if self.uses_disk => {
                    taken.paths.push(place.into());
                    source::read_text(place, max_mib)?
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

/// The path and text of a file, in any letter case.
pub(crate) fn stocked<'a>(texts: &'a Texts, path: &str) -> Option<(&'a String, &'a String)> {
    let similar = || texts.iter().find(|(other, _)| other.eq_ignore_ascii_case(path));
    texts.get_key_value(path).or_else(similar)
}

/// A path with `/` between its parts, and no needless `.` or `..`.
pub(crate) fn tidy(path: &Path) -> String {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            _ => tidy.push(part),
        }
    }
    tidy.to_string_lossy().replace('\\', "/")
}

/// Follows a path that may have been saved where letter case does not count.
pub(crate) fn find_file(folder: &Path, relative: &Path) -> Option<PathBuf> {
    let mut path = folder.to_path_buf();
    for part in relative.components() {
        let exact = path.join(part);
        path = match part {
            Component::Normal(name) if !exact.exists() => {
                let entries = Path::new(".").join(&path).read_dir().ok()?.flatten();
                let names = entries.map(|entry| entry.file_name());
                path.join(names.filter(|other| other.eq_ignore_ascii_case(name)).min()?)
            }
            _ => exact,
        };
    }
    path.is_file().then_some(path)
}
