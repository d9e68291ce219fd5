//! `--watch`: reloads when the game's files change.
//!
//! Folders are watched rather than files, since editors save by replacing the file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use pincer_content::Game;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

use super::{When, reload};
use crate::server::Server;

/// A save is often several changes, so a reload waits for this much quiet,
const QUIET: Duration = Duration::from_millis(100);
/// but no longer than this.
const MAX_WAIT: Duration = Duration::from_secs(1);

pub(crate) struct Watch {
    watcher: RecommendedWatcher,
    /// A folder that is watched with all that is below it.
    tree: Option<PathBuf>,
    interest: Arc<Mutex<Interest>>,
    changed: Arc<Notify>,
}

/// Which changes matter. Every path is canonical.
#[derive(Default)]
struct Interest {
    folder: PathBuf,
    data: PathBuf,
    files: BTreeSet<PathBuf>,
    /// The files are bad, and what they lack may have any name.
    is_broken: bool,
}

impl Watch {
    /// Begins to notice changes, other than those in the `data` folder.
    pub(crate) fn new(game: &Game, data: &Path) -> Result<Self, String> {
        let folder = game.files.folder().ok_or(
            "--watch needs a game on the disk, and this one is built in; `pincer new DIR` makes one",
        )?;
        let folder = Path::new(".").join(folder).canonicalize().map_err(cannot_watch)?;
        // It may be yet to be made.
        let data = names_of(data).last().unwrap_or_default();
        let interest = Interest { folder: folder.clone(), data, ..Interest::default() };
        let (interest, changed) = (Arc::new(Mutex::new(interest)), Arc::new(Notify::new()));

        let (wanted, alarm) = (interest.clone(), changed.clone());
        let on_event = move |event: notify::Result<Event>| {
            let wanted = wanted.lock().unwrap_or_else(PoisonError::into_inner);
            if event.is_ok_and(|event| wanted.is_in(&event)) {
                alarm.notify_one();
            }
        };
        let mut watcher = notify::recommended_watcher(on_event).map_err(cannot_watch)?;
        // A lone file may lie at the top of a huge tree that has nothing to do with it.
        let is_own_folder = game.script.is_some() || folder.join("game.toml").exists();
        let depth =
            if is_own_folder { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        watcher.watch(&folder, depth).map_err(cannot_watch)?;

        let mut watch = Self { watcher, tree: is_own_folder.then_some(folder), interest, changed };
        watch.follow(game, false);
        Ok(watch)
    }

    pub(crate) async fn run(mut self, server: Arc<Server>) {
        loop {
            self.changed.notified().await;
            let latest = Instant::now() + MAX_WAIT;
            while Instant::now() < latest
                && timeout_at(Instant::now() + QUIET, self.changed.notified()).await.is_ok()
            {
            }
            // A file that the new version names may change before it is known to matter.
            self.interest.lock().unwrap_or_else(PoisonError::into_inner).is_broken = true;
            let outcome = reload(&server, When::IfChanged).await;
            self.follow(server.blueprint().game(), outcome.is_err());
        }
    }

    /// Takes an interest in the files that this game was read from.
    fn follow(&mut self, game: &Game, is_broken: bool) {
        let files = BTreeSet::from_iter(game.files.paths().iter().flat_map(|path| names_of(path)));
        for folder in BTreeSet::from_iter(files.iter().filter_map(|file| file.parent())) {
            if !self.tree.as_ref().is_some_and(|tree| folder.starts_with(tree))
                && let Err(error) = self.watcher.watch(folder, RecursiveMode::NonRecursive)
            {
                tracing::warn!(?folder, "{}", cannot_watch(error));
            }
        }
        let mut interest = self.interest.lock().unwrap_or_else(PoisonError::into_inner);
        if is_broken {
            interest.files.extend(files);
        } else {
            interest.files = files;
        }
        interest.is_broken = is_broken;
    }
}

impl Interest {
    fn is_in(&self, event: &Event) -> bool {
        // Loading the game reads its files, which must not cause another load.
        !matches!(event.kind, EventKind::Access(_))
            && (event.need_rescan() || event.paths.iter().any(|path| self.covers(path)))
    }

    fn covers(&self, path: &Path) -> bool {
        // One of the game's files, or a folder on the way to one.
        let mut from_path = self.files.range(path.to_owned()..);
        if from_path.next().is_some_and(|file| file.starts_with(path)) {
            return true;
        }
        let Ok(inner) = path.strip_prefix(&self.folder) else { return false };
        let is_script = path.extension().is_some_and(|it| it == "luau" || it == "lua");
        let is_data = self.data.starts_with(&self.folder) && path.starts_with(&self.data);
        let is_hidden = inner.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        // The data folder may be the game's own, so a script counts even there.
        !is_hidden && (is_script || !is_data && (self.is_broken || inner == Path::new("public")))
    }
}

/// Where changes to a file show: at its own name and, if it is a link, at what it leads to.
fn names_of(file: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let file = Path::new(".").join(file);
    let folder = file.parent().and_then(|folder| folder.canonicalize().ok());
    let own = folder.zip(file.file_name()).map(|(folder, name)| folder.join(name));
    own.into_iter().chain(file.canonicalize().ok())
}

fn cannot_watch(error: impl std::fmt::Display) -> String {
    format!("cannot watch the game's files: {error}")
}
