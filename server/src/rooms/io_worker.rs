//! The task that drives one [`ClientGroup`].
//!
//! A tick costs it two system calls for each client, and no polling of readiness, task switch or
//! thread switch.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_node::{ClientGroup, Inbound, Outbound};
use tokio::sync::{mpsc, oneshot};

use crate::node::Node;

/// A room collects each read before it asks for another, so at most write, read, write wait.
const MAX_JOBS: usize = 4;
/// How soon a message that the kernel did not take whole is tried again, while that helps.
const RETRY: Duration = Duration::from_millis(3);

/// The worker's task has panicked.
pub(super) struct WorkerFailed;

type Reply = oneshot::Sender<Inbound>;

enum Job {
    Read(Reply),
    Write(Outbound),
    RecallAll(Reply),
}

/// A room's handle on a worker. Dropping it ends the worker and its connections.
pub(super) struct IoWorker {
    jobs: mpsc::Sender<Job>,
    reading: Option<oneshot::Receiver<Inbound>>,
}

impl IoWorker {
    pub(super) fn start(node: &Arc<Node>, group: usize) -> Self {
        let (jobs, queue) = mpsc::channel(MAX_JOBS);
        node.tasks.spawn(&node.tasks.pool, work(node.clone(), ClientGroup::new(group), queue));
        Self { jobs, reading: None }
    }

    /// Has the sockets read. [`Self::inbound`] must finish before this is called again.
    pub(super) async fn read(&mut self) -> Result<(), WorkerFailed> {
        self.ask(Job::Read).await
    }

    /// As [`Self::read`], but every connection comes back.
    pub(super) async fn recall_all(&mut self) -> Result<(), WorkerFailed> {
        self.ask(Job::RecallAll).await
    }

    /// Waits for the read that is under way, if any. Nothing is lost if this is cancelled.
    pub(super) async fn inbound(&mut self) -> Result<Option<Inbound>, WorkerFailed> {
        let Some(reading) = &mut self.reading else { return Ok(None) };
        let inbound = reading.await;
        self.reading = None;
        inbound.map(Some).map_err(|_| WorkerFailed)
    }

    pub(super) async fn write(&mut self, outbound: Outbound) -> Result<(), WorkerFailed> {
        self.jobs.send(Job::Write(outbound)).await.map_err(|_| WorkerFailed)
    }

    async fn ask(&mut self, job: impl FnOnce(Reply) -> Job) -> Result<(), WorkerFailed> {
        let (reply, reading) = oneshot::channel();
        self.reading = Some(reading);
        self.jobs.send(job(reply)).await.map_err(|_| WorkerFailed)
    }
}

async fn work(node: Arc<Node>, mut group: ClientGroup, mut jobs: mpsc::Receiver<Job>) {
    let (metrics, mut is_draining) = (&node.metrics, false);
    loop {
        let job = tokio::select! {
            biased;
            job = jobs.recv() => match job {
                Some(job) => Some(job),
                None => return,
            },
            () = async { node.tasks.sleep_until(Instant::now() + RETRY).await }, if is_draining => None,
        };
        let began = Instant::now();
        let seconds = match job {
            Some(Job::Read(reply)) => {
                let _ = reply.send(group.read(began));
                &metrics.read_seconds
            }
            Some(Job::RecallAll(reply)) => {
                let _ = reply.send(group.recall_all());
                &metrics.read_seconds
            }
            Some(Job::Write(outbound)) => {
                is_draining = group.write(outbound);
                &metrics.write_seconds
            }
            None => {
                is_draining = group.drain();
                &metrics.write_seconds
            }
        };
        seconds.inc_by(began.elapsed().as_secs_f64());
        let stats = group.take_stats();
        metrics.snapshots.inc_by(stats.snapshots);
        metrics.skipped_snapshots.inc_by(stats.skipped_snapshots);
        metrics.count_traffic(stats.traffic);
    }
}
