//! How the server stops.

use std::sync::Arc;
use std::time::Instant;

use tokio::net::TcpListener;
use tokio::time::timeout_at;

use super::Server;
use crate::http;

impl Server {
    /// Serves until `stop` or [`Self::drain`], and says what could not be saved. It goes on
    /// answering while clients are seen off, so that `/readyz` and late joins say what is happening.
    pub(crate) async fn run(
        self: Arc<Self>,
        listener: TcpListener,
        stop: impl Future,
    ) -> Result<(), String> {
        let http = tokio::spawn(http::serve(listener, self.clone()));
        tokio::select! {
            _ = stop => self.drain(),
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
            self.store.close().await;
        };
        if timeout_at(deadline, everything).await.is_err() {
            tracing::warn!(tasks = self.tasks.len(), "stopped before everything had ended");
        }
        http.abort();

        let rooms = self.rooms.len() as u64 + self.metrics.rollbacks.get() - rollbacks;
        match (self.read_desk(|desk| desk.ledger().unsaved()), rooms) {
            (0, 0) => Ok(()),
            (0, rooms) => Err(format!("stopped without saving some rooms: {rooms}")),
            (saves, _) => {
                Err(format!("stopped with saves that the database did not take: {saves}"))
            }
        }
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
