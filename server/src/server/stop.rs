//! How the server stops.

use std::sync::Arc;
use std::time::Instant;

use tokio::net::TcpListener;
use tokio::time::timeout_at;

use super::Server;
use crate::http;
use crate::storage::{self, journal};

impl Server {
    /// Serves until `stop`, [`Self::drain`] or the loss of the database's file, and says what could
    /// not be saved. It goes on answering while clients are seen off, so that `/readyz` and late
    /// joins say what is happening.
    pub(crate) async fn run(
        self: Arc<Self>,
        listener: TcpListener,
        stop: impl Future,
    ) -> Result<(), String> {
        let http = tokio::spawn(http::serve(listener, self.clone()));
        let file_is_lost =
            self.runtimes.storage.spawn(storage::until_file_is_lost(self.store.clone()));
        tokio::select! {
            _ = stop => self.drain(),
            _ = file_is_lost => {
                tracing::error!("the database's file has been deleted or replaced");
                self.drain();
            }
            () = self.until_stopping() => {}
        }
        let deadline = (self.stop_began() + self.stop_timeout).into();
        let rollbacks = self.metrics.rollbacks.get();
        self.rooms.close();
        self.tasks.close();
        let everything = async {
            self.rooms.wait().await;
            self.until_saves_settle().await;
            self.tasks.wait().await;
        };
        if timeout_at(deadline, everything).await.is_err() {
            tracing::warn!(tasks = self.tasks.len(), "stopped before everything had ended");
        }
        http.abort();

        let rooms = self.rooms.len() as u64 + self.metrics.rollbacks.get() - rollbacks;
        let unsaved_rooms =
            (rooms > 0).then(|| format!("stopped without saving some rooms: {rooms}"));
        let faults = [self.keep_the_rest(), self.close_store(deadline).await, unsaved_rooms];
        match Vec::from_iter(faults.into_iter().flatten()).join("; ") {
            faults if faults.is_empty() => Ok(()),
            faults => Err(faults),
        }
    }

    /// Puts what the database has not taken in a journal, and tells of it.
    fn keep_the_rest(self: &Arc<Self>) -> Option<String> {
        let batches =
            Some(self.at_desk(|desk, _| desk.close_ledger())).filter(|it| !it.is_empty())?;
        let saves: usize = batches.iter().map(|batch| batch.saves.len()).sum();
        let writes: usize = batches.iter().map(|batch| batch.calls.len()).sum();
        let fate = match journal::keep(&self.data_folder, &self.store, &batches) {
            Ok(file) => format!("they are in {}, for the next start to write", file.display()),
            Err(cause) => format!("they are lost: {}: {cause}", self.data_folder.display()),
        };
        Some(format!("the database did not take {saves} saves and {writes} store writes; {fate}"))
    }

    /// Closes the database, and tells of it if its file was lost.
    async fn close_store(&self, deadline: tokio::time::Instant) -> Option<String> {
        let Some(path) = self.store.lost_file() else {
            let _ = timeout_at(deadline, self.store.close()).await;
            return None;
        };
        // However long it takes: the only copy ends with the process.
        let fate = match self.store.rescue().await {
            Ok(copy) => format!("all that it held is now in {}", copy.display()),
            Err(cause) => format!("what it held is lost: {cause}"),
        };
        Some(format!("{} was deleted or replaced while in use; {fate}", path.display()))
    }

    /// Begins to stop: nobody else is let in, and each room ends after its next tick.
    pub(crate) fn drain(self: &Arc<Self>) {
        if self.stop_began.set(Instant::now()).is_ok() {
            tracing::info!("stopping");
            self.at_desk(|desk, now| desk.stop(now));
            self.stopping.cancel();
        }
    }

    pub(crate) fn is_stopping(&self) -> bool {
        self.stopping.is_cancelled()
    }

    pub(crate) async fn until_stopping(&self) {
        self.stopping.cancelled().await;
    }

    /// As [`Self::until_saves_settle`], but leaves half the time of a stop for telling clients.
    pub(crate) async fn until_saves_settle_or_late(&self) {
        tokio::select! {
            () = self.until_saves_settle() => {}
            () = self.sleep_until(self.stop_began() + self.stop_timeout / 2) => {}
        }
    }

    fn stop_began(&self) -> Instant {
        self.stop_began.get().copied().unwrap_or_else(Instant::now)
    }
}
