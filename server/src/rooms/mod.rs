//! The task that drives a [`RoomHost`] by the clock.
//!
//! Its [I/O workers](io_worker) are tasks in the same pool, so a large room's sockets are served by
//! every core, and a small room's whole tick stays on one thread.

mod io_worker;
mod stopwatch;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use futures_util::FutureExt;
use pincer_node::{HostSettings, LogLine, RoomHost, RoomId, ToRoom};
use pincer_protocol::message::{ErrorCode, Refusal};
use pincer_sim::pool::occupy_core;
use tokio::sync::mpsc::UnboundedReceiver;

use self::io_worker::{IoWorker, WorkerFailed};
use self::stopwatch::Stopwatch;
use crate::cluster::Cluster;
use crate::memory::Account;
use crate::metrics::Share;
use crate::node::{Node, RoomLaunch};
use crate::recording::{self, RecordingFile, Recordings};

/// Enough to make a worker's own cost vanish, and few enough to share a room between cores.
pub(crate) const CLIENTS_PER_WORKER: usize = 128;
/// How often a room adds what its listeners have cost to the metrics.
const USAGE_PERIOD: Duration = Duration::from_secs(1);
/// A room waits no longer than this for others to give back their memory,
const MEMORY_PATIENCE: Duration = Duration::from_secs(1);
/// and looks this often.
const MEMORY_POLL: Duration = Duration::from_millis(2);

/// A room's whole life. However it ends, the room is unlisted and each connection is told why.
pub(crate) async fn run(
    node: Arc<Node>,
    room: RoomLaunch,
    settings: HostSettings,
    recordings: Option<Recordings>,
    cluster: Option<Arc<Cluster>>,
) {
    let RoomLaunch { id, game, mut opening, restored, inbox, token: _token } = room;
    if restored.is_none() {
        opening.date = date().as_millis() as u64;
    }
    let code = opening.code.clone();
    let how = if restored.is_some() { "restored" } else { "opened" };
    tracing::info!(room = %code, mode = opening.mode, seed = opening.seed, "room {how}");
    let _listed = Share::new(&node.metrics.rooms, 1);
    let account = node.memory.account(id);
    wait_for_memory(&node, &account).await;
    // Outside the future, so that a room which has panicked can still be saved.
    let mut task = None;
    let run = async {
        let header = recordings.as_ref().map(|_| recording::header(opening.clone()));
        let recording = recordings.zip(header.as_ref()).map(|(it, header)| it.create(header));
        let (header, now) = (header.as_ref(), Instant::now());
        let host = match restored {
            Some(restored) => RoomHost::restore(id, *restored, header, settings, now),
            None => RoomHost::new(id, game, opening, header, settings, now),
        };
        let (node, code, workers) = (&node, code.as_str(), Vec::new());
        task.insert(RoomTask { node, cluster, id, code, inbox, host, workers, recording, account })
            .run()
            .await
    };
    if let Ok(Ok(())) = AssertUnwindSafe(run).catch_unwind().await {
        let is_parked = task.as_ref().is_some_and(|task| task.host.is_parked());
        tracing::info!(room = %code, "room {}", if is_parked { "stored" } else { "closed" });
    } else {
        node.metrics.room_failures.inc();
        tracing::error!(room = %code, "room failed");
        // If the room is too broken for this, its last checkpoint stands.
        let _ = catch_unwind(AssertUnwindSafe(|| task.as_mut().map(RoomTask::checkpoint)));
    }
    if let Some(task) = &mut task {
        task.end_recording();
    }
    node.room_ended(id);
}

struct RoomTask<'a> {
    node: &'a Arc<Node>,
    cluster: Option<Arc<Cluster>>,
    id: RoomId,
    code: &'a str,
    inbox: UnboundedReceiver<ToRoom>,
    host: RoomHost,
    /// One for each of the host's client groups.
    workers: Vec<IoWorker>,
    recording: Option<RecordingFile>,
    /// Last, so that it is dropped after the room.
    account: Account<'a>,
}

impl RoomTask<'_> {
    async fn run(&mut self) -> Result<(), WorkerFailed> {
        let metrics = &*self.node.metrics;
        let (mut heroes, mut monsters) =
            (Share::new(&metrics.heroes, 0), Share::new(&metrics.monsters, 0));
        self.account.set(self.host.room().memory());
        let mut usage_due = Instant::now();
        while !self.host.is_stopped() {
            let due = self.host.due();
            self.sleep_until(due).await;
            self.read_sockets(due).await?;
            wait_for_memory(self.node, &self.account).await;
            self.read_inbox();
            if self.account.must_close() {
                self.stop_for_memory();
                break;
            }

            self.host.set_date(date(), Instant::now());
            let mut watch = Stopwatch::start(metrics, due);
            let outbound = run_blocking_if(self.host.room().is_heavy(), || {
                self.host.tick(watch.began, |phase| watch.lap(phase))
            });
            let ended = watch.stop();
            self.account.set(self.host.room().memory());
            heroes.set(self.host.room().hero_count());
            monsters.set(self.host.room().monster_count());
            self.report();
            for outbound in outbound {
                if outbound.group == self.workers.len() {
                    self.workers.push(IoWorker::start(self.node, outbound.group));
                }
                self.workers[outbound.group].write(outbound).await?;
            }
            self.write_recording();
            self.end_tick(ended).await;
            if ended >= usage_due {
                metrics.listeners.add(self.host.take_usage(), ended);
                usage_due = ended + USAGE_PERIOD;
            }
        }
        metrics.listeners.add(self.host.take_usage(), Instant::now());
        self.close().await
    }

    async fn sleep_until(&mut self, due: Instant) {
        if due > Instant::now() {
            self.node.tasks.sleep_until(due).await;
        } else if !(0..self.workers.len()).any(|group| self.host.has_clients(group)) {
            // A late room with players gives other rooms their turn as it waits for its workers.
            tokio::task::yield_now().await;
        }
    }

    /// Collects what players have sent.
    ///
    /// A worker that takes over a quarter of a tick is not waited for, and its commands go into the
    /// next: a room that is short of time so simulates while other threads serve its sockets. The
    /// next tick does wait, which keeps workers from falling further behind.
    async fn read_sockets(&mut self, due: Instant) -> Result<(), WorkerFailed> {
        let deadline = due + Duration::from_secs(1) / self.host.room().blueprint().tick_rate() / 4;
        self.collect().await?;
        for (group, worker) in self.workers.iter_mut().enumerate() {
            if self.host.has_clients(group) {
                worker.read().await?;
            }
        }
        if Instant::now() >= deadline {
            return Ok(());
        }
        let tasks = &self.node.tasks;
        tokio::select! {
            biased;
            outcome = self.collect() => outcome,
            () = async { tasks.sleep_until(deadline).await } => Ok(()),
        }
    }

    /// Waits for the reads that are under way. Nothing is lost if this is cancelled.
    async fn collect(&mut self) -> Result<(), WorkerFailed> {
        for worker in &mut self.workers {
            if let Some(inbound) = worker.inbound().await? {
                self.host.collect(inbound);
            }
        }
        Ok(())
    }

    fn read_inbox(&mut self) {
        while let Ok(message) = self.inbox.try_recv() {
            self.host.deliver(message);
        }
    }

    fn stop_for_memory(&mut self) {
        let room = self.host.room();
        let (mib, heroes) = (room.memory() >> 20, room.hero_count());
        tracing::error!(room = %self.code, mib, heroes, "saving and closing a room to free memory");
        let why = "the server ran short of memory, so it saved and closed this room";
        run_blocking_if(room.is_heavy(), || {
            self.host.stop(Refusal::new(ErrorCode::RoomClosed, why))
        });
    }

    async fn end_tick(&mut self, now: Instant) {
        let has_checkpoint = self.host.is_checkpoint_due(now);
        if has_checkpoint {
            // The workers may be queued behind this task, and the tick's snapshots go first.
            tokio::task::yield_now().await;
        }
        let began = has_checkpoint.then(Instant::now);
        self.node.metrics.skipped_ticks.inc_by(self.host.end_tick(now));
        self.report();
        if let Some(began) = began {
            self.node.metrics.checkpoint_seconds.observe(began.elapsed().as_secs_f64());
        }
    }

    async fn close(&mut self) -> Result<(), WorkerFailed> {
        // The matchmaker sends nobody else once it has heard that the room is closing.
        self.report();
        self.read_inbox();
        self.flush();
        // A client that is told joins another node at once, and must find its save there. Half the
        // time of a stop is left for telling them.
        if let Some(deadline) = self.node.tasks.stop_deadline(0.5) {
            let node = self.node;
            tokio::select! {
                () = async { node.until_saves_settle().await; self.hand_over().await } => {}
                () = node.tasks.sleep_until(deadline) => {}
            }
        }
        self.collect().await?;
        for worker in &mut self.workers {
            worker.recall_all().await?;
        }
        self.collect().await?;
        self.read_inbox();
        self.flush();
        Ok(())
    }

    /// Finds another node for a room that has been stored.
    async fn hand_over(&mut self) {
        let Some(cluster) = self.cluster.clone().filter(|_| self.host.is_parked()) else { return };
        let code = self.code.to_owned();
        let asking = self.node.tasks.storage.spawn(async move { cluster.hand_over(&code).await });
        if let Ok(Some(url)) = asking.await {
            self.host.point_to(&url);
        }
    }

    fn flush(&mut self) {
        self.host.flush(Instant::now());
        self.report();
    }

    fn checkpoint(&mut self) {
        self.host.checkpoint(Instant::now());
        self.report();
    }

    fn report(&mut self) {
        for report in self.host.take_reports() {
            self.node.update(|matchmaker, now| matchmaker.report(self.id, report, now));
        }
        // Quoted, since a script may print what a player has sent.
        for LogLine { is_error, text } in self.host.take_log() {
            match is_error {
                true => tracing::error!(room = %self.code, text, "script"),
                false => tracing::info!(room = %self.code, text, "script"),
            }
        }
    }

    fn write_recording(&mut self) {
        let Some(file) = &self.recording else { return };
        file.write(self.host.take_recorded());
        if file.has_stopped() {
            self.end_recording();
        }
    }

    fn end_recording(&mut self) {
        if let Some(file) = self.recording.take() {
            file.write(self.host.stop_recording());
        }
    }
}

/// The time since 1970.
pub(crate) fn date() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

async fn wait_for_memory(node: &Node, account: &Account<'_>) {
    let mut waited = Duration::ZERO;
    while account.must_wait() && waited < MEMORY_PATIENCE {
        node.tasks.sleep_until(Instant::now() + MEMORY_POLL).await;
        waited += MEMORY_POLL;
    }
}

/// Runs a room's script. If that may take long, the thread's other rooms first move to a new one.
fn run_blocking_if<T>(is_heavy: bool, work: impl FnOnce() -> T) -> T {
    if is_heavy { tokio::task::block_in_place(|| occupy_core(work)) } else { work() }
}
