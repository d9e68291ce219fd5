//! Where tasks run, and what a stop waits for.
//!
//! The main thread accepts connections, speaks HTTP, waits for each `join`, closes sockets and
//! keeps time. A pool runs the rooms and the sockets of their players. One more thread talks to the
//! database and to Redis.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use tokio::runtime::Handle;
use tokio::time::Sleep;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub(crate) const MAX_DRAIN_SECONDS: f64 = 86_400.0;

pub(crate) struct Tasks {
    pub(crate) main: Handle,
    pub(crate) pool: Handle,
    pub(crate) storage: Handle,
    /// A stop waits for these, then for their saves, and then for the `others`.
    pub(crate) rooms: TaskTracker,
    pub(crate) others: TaskTracker,
    /// How long a drain may take, unless the operator says.
    pub(crate) drain_timeout: Duration,
    draining: CancellationToken,
    drain_deadline: Mutex<Option<Instant>>,
    stopping: CancellationToken,
    stop_timeout: Duration,
    stop_began: OnceLock<Instant>,
}

impl Tasks {
    pub(crate) fn new(
        [main, pool, storage]: [Handle; 3],
        drain_timeout: Duration,
        stop_timeout: Duration,
    ) -> Self {
        let (others, rooms, stopping, stop_began) = Default::default();
        let (draining, drain_deadline) = Default::default();
        Self {
            main,
            pool,
            storage,
            others,
            rooms,
            drain_timeout,
            draining,
            drain_deadline,
            stopping,
            stop_timeout,
            stop_began,
        }
    }

    /// Starts a task that a stop waits for.
    pub(crate) fn spawn(&self, on: &Handle, task: impl Future<Output = ()> + Send + 'static) {
        self.others.spawn_on(task, on);
    }

    /// A timer for a task in the pool. The main thread drives it: a thread of the pool would leave
    /// every other room's timer waiting while it ran a long tick.
    pub(crate) fn sleep_until(&self, deadline: Instant) -> Sleep {
        let _main = self.main.enter();
        tokio::time::sleep_until(deadline.into())
    }

    /// Begins a drain, or brings its deadline nearer.
    pub(crate) fn drain_by(&self, deadline: Instant) {
        let mut earliest = self.drain_deadline.lock().unwrap_or_else(PoisonError::into_inner);
        *earliest = Some(earliest.map_or(deadline, |it| it.min(deadline)));
        self.draining.cancel();
    }

    pub(crate) fn drain_deadline(&self) -> Option<Instant> {
        *self.drain_deadline.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What is left of a drain's time, until the stop begins.
    pub(crate) fn drain_left(&self) -> Option<Duration> {
        let deadline = self.drain_deadline().filter(|_| !self.is_stopping())?;
        Some(deadline.saturating_duration_since(Instant::now()))
    }

    /// Whether it takes no new players, because it drains or stops.
    pub(crate) fn is_draining(&self) -> bool {
        self.draining.is_cancelled() || self.is_stopping()
    }

    pub(crate) async fn until_draining(&self) {
        self.draining.cancelled().await;
    }

    pub(crate) fn stop_timeout(&self) -> Duration {
        self.stop_timeout
    }

    /// Runs `first` and then begins to stop, unless that has begun already.
    pub(crate) fn begin_stop(&self, first: impl FnOnce()) {
        if self.stop_began.set(Instant::now()).is_ok() {
            first();
            self.stopping.cancel();
        }
    }

    /// When so much of the time for a stop will have passed. `None` before one begins.
    pub(crate) fn stop_deadline(&self, share: f64) -> Option<Instant> {
        self.stop_began.get().map(|&began| began + self.stop_timeout.mul_f64(share))
    }

    pub(crate) fn is_stopping(&self) -> bool {
        self.stopping.is_cancelled()
    }

    pub(crate) async fn until_stopping(&self) {
        self.stopping.cancelled().await;
    }
}
