//! Holds this version to what each release stored and documented. See `README.md`.

mod database;
#[cfg(unix)]
mod freeze;
mod game;
mod names;
mod recording;
mod support;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::support::FOLDER;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What is found, as lines of text. A later version may add lines, but must lose none.
type Facts = BTreeSet<String>;

/// One release's folder.
struct Release(PathBuf);

impl Release {
    fn named(version: &str) -> Self {
        Self(Path::new(FOLDER).join("releases").join(version))
    }

    fn all() -> Vec<Self> {
        #[cfg(unix)]
        if let Some(release) = Self::being_frozen() {
            static MADE: std::sync::Once = std::sync::Once::new();
            MADE.call_once(|| freeze::make(&release.0));
        }
        let entries = fs::read_dir(Path::new(FOLDER).join("releases")).unwrap();
        let paths = entries.map(|entry| entry.unwrap().path());
        let releases = Vec::from_iter(paths.filter(|path| path.is_dir()).map(Self));
        assert!(!releases.is_empty());
        releases
    }

    /// Only the release that this version is, or leads up to, can be.
    fn being_frozen() -> Option<Self> {
        env::var_os("PINCER_FREEZE").map(|_| Self::named(VERSION.trim_end_matches("-dev")))
    }

    fn version(&self) -> &str {
        self.0.file_name().unwrap().to_str().unwrap()
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.file(name)).unwrap()
    }

    /// Fails unless `found` has every line of the file.
    #[track_caller]
    fn assert_kept(&self, name: &str, found: &Facts) {
        if Self::being_frozen().is_some_and(|release| release.0 == self.0) {
            let lines = found.iter().flat_map(|fact| [fact, "\n"]);
            fs::write(self.file(name), String::from_iter(lines)).unwrap();
        }
        let promised = self.read(name);
        assert!(!promised.is_empty());
        let lost = Vec::from_iter(promised.lines().filter(|line| !found.contains(*line)));
        assert!(lost.is_empty(), "{name} of {} has what is now lost: {lost:#?}", self.version());
    }
}

#[test]
fn a_release_has_its_fixtures() {
    let is_between_releases = VERSION.contains('-');
    assert!(is_between_releases || Release::all().iter().any(|it| it.version() == VERSION));
}
