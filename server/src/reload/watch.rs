//! `--watch`: reloads when the game's files change.
//!
//! Folders are watched rather than files, since editors save by replacing the file.

use std::collections::BTreeSet;
use std::env;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use pincer_content::Game;
use pincer_room::Blueprint;
use same_file::Handle;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout};

/// A save is often several changes, so a reload waits for this much quiet,
const QUIET: Duration = Duration::from_millis(100);
/// but no longer than this.
const MAX_WAIT: Duration = Duration::from_secs(1);
/// No event tells that a folder or a link further up has been replaced, so it is looked for.
const LOOK_EVERY: Duration = Duration::from_millis(250);

pub(crate) struct Watch {
    /// The game's folder by the name that it was given, which may come to lead to another.
    folder: PathBuf,
    /// The one that is being watched.
    watched: Option<Handle>,
    working_folder: Option<PathBuf>,
    watcher: RecommendedWatcher,
    /// A folder that is watched with all that is below it.
    tree: Option<PathBuf>,
    shared: Arc<Shared>,
}

/// What the watcher's thread uses.
#[derive(Default)]
struct Shared {
    interest: Mutex<Interest>,
    changed: Notify,
}

/// Which changes matter. Every path is canonical, but for the last part of a link's own name.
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
        let shared = Arc::new(Shared::default());
        // It may be yet to be made.
        shared.interest().data = names_of(data).last().unwrap_or_default();
        let folder = path::absolute(Path::new(".").join(folder)).map_err(cannot_watch)?;
        let mut watch = Self {
            watched: Handle::from_path(&folder).ok(),
            folder,
            working_folder: env::current_dir().ok(),
            watcher: new_watcher(shared.clone())?,
            tree: None,
            shared,
        };
        watch.watch_folder(game)?;
        watch.follow(game, false);
        Ok(watch)
    }

    /// Calls `reload` after each change. `current` gives the version that is being served.
    pub(crate) async fn run<Reload: Future<Output = Result<(), String>>>(
        mut self,
        current: impl Fn() -> Arc<Blueprint>,
        reload: impl Fn() -> Reload,
    ) {
        loop {
            tokio::select! {
                () = self.shared.changed.notified() => {}
                () = async { while !self.is_replaced() { sleep(LOOK_EVERY).await } } => {}
            }
            self.shared.until_quiet().await;
            // A file that the new version names may change before it is known to matter.
            self.shared.interest().is_broken = true;
            if self.is_replaced()
                && let Err(error) = self.start_again(current().game())
            {
                tracing::warn!("{error}");
            }
            let outcome = reload().await;
            self.follow(current().game(), outcome.is_err());
        }
    }

    /// Whether the game's name now leads to another folder.
    fn is_replaced(&self) -> bool {
        Handle::from_path(&self.folder).is_ok_and(|now| self.watched.as_ref() != Some(&now))
    }

    fn watch_folder(&mut self, game: &Game) -> Result<(), String> {
        let folder = self.folder.canonicalize().map_err(cannot_watch)?;
        // A lone file may lie at the top of a huge tree that has nothing to do with it.
        let is_own_folder =
            self.tree.is_some() || game.script.is_some() || folder.join("game.toml").exists();
        let depth =
            if is_own_folder { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        self.watcher.watch(&folder, depth).map_err(cannot_watch)?;
        self.tree = is_own_folder.then(|| folder.clone());
        self.shared.interest().folder = folder;
        Ok(())
    }

    /// Turns to the folder that now has the game's name.
    fn start_again(&mut self, game: &Game) -> Result<(), String> {
        self.watched = Handle::from_path(&self.folder).ok();
        // After `pincer serve .`, the process is still in the old one.
        if let Some(working_folder) = &self.working_folder {
            let _ = env::set_current_dir(working_folder);
        }
        self.watcher = new_watcher(self.shared.clone())?;
        self.watch_folder(game)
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
        let mut interest = self.shared.interest();
        if is_broken {
            interest.files.extend(files);
        } else {
            interest.files = files;
        }
        interest.is_broken = is_broken;
    }
}

fn new_watcher(shared: Arc<Shared>) -> Result<RecommendedWatcher, String> {
    let on_event = move |event: notify::Result<Event>| {
        if event.is_ok_and(|event| shared.interest().is_in(&event)) {
            shared.changed.notify_one();
        }
    };
    notify::recommended_watcher(on_event).map_err(cannot_watch)
}

impl Shared {
    fn interest(&self) -> MutexGuard<'_, Interest> {
        self.interest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn until_quiet(&self) {
        let latest = Instant::now() + MAX_WAIT;
        while Instant::now() < latest && timeout(QUIET, self.changed.notified()).await.is_ok() {}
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
