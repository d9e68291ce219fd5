//! The copy that is kept of a game's files, and finding a file by a path that a user wrote.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::assets::Assets;

/// The file that a game folder holds.
pub(crate) const GAME_FILE: &str = "game.toml";
/// The part of a game folder that is served to browsers.
pub(crate) const PUBLIC_FOLDER: &str = "public";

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
    #[serde(default, skip_serializing_if = "Assets::is_empty")]
    pub(crate) assets: Assets,
    #[serde(skip)]
    pub(crate) paths: Vec<PathBuf>,
    #[serde(skip)]
    pub(crate) folder: Option<PathBuf>,
}

/// The source of a game's rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scripts {
    /// The path of the one that is run.
    pub main: String,
    /// That one and every module, by their paths from the game's folder, with `/` between the parts.
    /// They have no byte order mark, and their lines end in `\n`.
    pub sources: BTreeMap<String, String>,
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

    /// What it gives to browsers. A recorded game has only what was generated.
    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    /// The path and the text of the game file and of each map.
    pub fn all_but_scripts(&self) -> impl Iterator<Item = &String> {
        self.texts.iter().flat_map(|(path, text)| [path, text])
    }

    /// Whether the game file and the maps are as in `other`, whatever the scripts and the art.
    pub fn same_but_for_scripts(&self, other: &Self) -> bool {
        self.first == other.first && self.texts == other.texts
    }
}

impl PartialEq for Files {
    fn eq(&self, other: &Self) -> bool {
        self.same_but_for_scripts(other)
            && self.scripts == other.scripts
            && self.assets == other.assets
    }
}

impl std::fmt::Debug for Files {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_list().entries(self.texts.keys()).finish()
    }
}

/// The path and text of a file, in any letter case.
pub(crate) fn find_text<'a>(texts: &'a Texts, path: &str) -> Option<(&'a String, &'a String)> {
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
