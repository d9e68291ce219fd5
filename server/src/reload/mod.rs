//! Reading the game's files, at the start and again.

mod watch;

use std::path::PathBuf;
use std::sync::Arc;

use pincer_room::{Blueprint, Options};
use tokio::sync::Mutex;

pub(crate) use self::watch::Watch;
use crate::node::Node;

/// Where the game comes from.
#[derive(Clone, Default)]
pub(crate) struct Source {
    path: Option<PathBuf>,
    options: Options,
    /// Whether a reload reaches running rooms, and its errors their players.
    is_live: bool,
}

pub(crate) struct Reloader {
    node: Arc<Node>,
    source: Source,
    /// What was wrong with the files last time. Holding it keeps reloads in order.
    error: Mutex<Option<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum When {
    Always,
    IfChanged,
}

impl Source {
    pub(crate) fn new(path: Option<PathBuf>, allow_inspect: bool, is_live: bool) -> Self {
        let options = Options { allow_inspect, show_script_errors: is_live };
        Self { path, options, is_live }
    }

    /// Blocks while it reads the files and tries the scripts.
    pub(crate) fn load(&self) -> Result<Arc<Blueprint>, String> {
        let game = pincer_content::load(self.path.as_deref()).map_err(|error| error.to_string())?;
        let blueprint = Blueprint::new(Arc::new(game), self.options);
        blueprint.map(Arc::new).map_err(|error| error.to_string())
    }
}

pub(crate) fn log_warnings(blueprint: &Blueprint) {
    for warning in &blueprint.game().warnings {
        tracing::warn!("{warning}");
    }
    for error in blueprint.unmatched_listeners() {
        tracing::warn!("{error}");
    }
}

impl Reloader {
    pub(crate) fn new(node: Arc<Node>, source: Source) -> Arc<Self> {
        Arc::new(Self { node, source, error: Mutex::default() })
    }

    /// Reads the game's files again. If they are bad, nothing changes.
    pub(crate) async fn reload(&self) -> Result<(), String> {
        self.reload_when(When::Always).await
    }

    /// Gives the latest version to the running rooms that persist, and says how many lacked it.
    pub(crate) fn reach_running_rooms(&self) -> usize {
        let rooms = self.node.update(|matchmaker, _| matchmaker.reload_persistent_rooms());
        self.node.has_news.notify_one();
        rooms
    }

    async fn reload_when(&self, when: When) -> Result<(), String> {
        let mut last_error = self.error.lock().await;
        let (node, is_live, source) = (&self.node, self.source.is_live, self.source.clone());
        let loaded = tokio::task::spawn_blocking(move || source.load()).await;
        let loaded = loaded.unwrap_or_else(|panic| Err(panic.to_string()));

        let error_before = std::mem::replace(&mut *last_error, loaded.as_ref().err().cloned());
        let is_news = when == When::Always || error_before != *last_error;
        match loaded {
            Ok(blueprint) => {
                let (new, old) = (blueprint.game(), node.blueprint().game().clone());
                let has_new_files = new.files != old.files;
                node.update(|matchmaker, _| {
                    matchmaker.set_blueprint(blueprint.clone());
                    if is_live && (is_news || has_new_files) {
                        matchmaker.reload_rooms();
                    }
                });
                // Only now, so that a join which follows the line gets the new version.
                if is_news || has_new_files {
                    log_warnings(&blueprint);
                    let rooms = if is_live { "all rooms" } else { "new rooms" };
                    tracing::info!("reloaded the game for {rooms}");
                }
                // Other nodes must stop counting on the old rooms' seats.
                node.has_news.notify_one();
                Ok(())
            }
            Err(error) => {
                if is_news {
                    tracing::error!("cannot reload, so the old version goes on:\n{error}");
                    if is_live {
                        node.update(|matchmaker, _| matchmaker.reload_failed(&error));
                    }
                }
                Err(error)
            }
        }
    }

    /// Reloads whenever the game's files change.
    pub(crate) async fn on_change(self: Arc<Self>, watch: Watch) {
        watch.run(|| self.node.blueprint(), || self.reload_when(When::IfChanged)).await;
    }

    /// Reloads at each SIGHUP from now on.
    #[cfg(unix)]
    pub(crate) fn on_hangup(self: Arc<Self>) -> std::io::Result<()> {
        use tokio::signal::unix::{SignalKind, signal};
        let mut hangups = signal(SignalKind::hangup())?;
        tokio::spawn(async move {
            while hangups.recv().await.is_some() {
                // The log has the error.
                let _ = self.reload().await;
            }
        });
        Ok(())
    }
}
