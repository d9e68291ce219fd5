//! The task that serves the sockets of some of a room's players.
//!
//! Input matters only when a tick begins, so nothing wakes for it. A relay reads each socket once
//! just before the tick, and writes it once just after: two system calls for a client, and no
//! polling of readiness, task switch or thread switch.

pub(crate) mod roster;

use std::mem::take;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::{mpsc, oneshot};

use crate::connection::Connection;
use crate::server::Server;
use roster::{Inbound, Outbound, Roster, Seated};

/// Enough to make a task's own cost vanish, and few enough to share a room between cores.
const MAX_PLAYERS: usize = 128;
/// A room collects each read before it asks for another, so at most write, read, write wait.
const MAX_JOBS: usize = 4;
/// How soon a message that the kernel did not take whole is tried again, while that helps.
const RETRY: Duration = Duration::from_millis(3);

/// The relay's task has panicked.
pub(super) struct RelayFailed;

type Reply = oneshot::Sender<Inbound<Connection>>;

enum Job {
    Read(Reply),
    Write { outbound: Arc<Outbound>, newcomers: Vec<Seated<Connection>> },
    RecallAll(Reply),
}

/// A room's handle on a relay. Dropping it ends the relay and its connections.
pub(super) struct Relay {
    jobs: mpsc::Sender<Job>,
    reading: Option<oneshot::Receiver<Inbound<Connection>>>,
    newcomers: Vec<Seated<Connection>>,
    players: usize,
}

impl Relay {
    pub(super) fn start(server: &Arc<Server>, first: Seated<Connection>) -> Self {
        let (jobs, queue) = mpsc::channel(MAX_JOBS);
        server.spawn_on_pool(work(server.clone(), queue));
        Self { jobs, reading: None, newcomers: vec![first], players: 1 }
    }

    pub(super) fn has_space(&self) -> bool {
        self.players < MAX_PLAYERS
    }

    pub(super) fn is_empty(&self) -> bool {
        self.players == 0
    }

    /// Adds a player, whose first snapshot is the next that is written.
    pub(super) fn add(&mut self, player: Seated<Connection>) {
        self.newcomers.push(player);
        self.players += 1;
    }

    /// Has the sockets read. [`Self::collect`] must finish before this is called again.
    pub(super) async fn read(&mut self) -> Result<(), RelayFailed> {
        self.ask(Job::Read).await
    }

    /// Waits for the read that is under way, if any. Nothing is lost if this is cancelled.
    pub(super) async fn collect(
        &mut self,
        inbound: &mut Inbound<Connection>,
    ) -> Result<(), RelayFailed> {
        let Some(reading) = &mut self.reading else { return Ok(()) };
        let read = reading.await;
        self.reading = None;
        let read = read.map_err(|_| RelayFailed)?;
        self.players -= read.partings();
        inbound.append(read);
        Ok(())
    }

    /// Has each player sent its part of a tick.
    pub(super) async fn write(&mut self, outbound: Arc<Outbound>) -> Result<(), RelayFailed> {
        let job = Job::Write { outbound, newcomers: take(&mut self.newcomers) };
        self.jobs.send(job).await.map_err(|_| RelayFailed)
    }

    /// Ends the relay, and takes back every connection.
    pub(super) async fn finish(
        mut self,
        inbound: &mut Inbound<Connection>,
    ) -> Result<(), RelayFailed> {
        self.collect(inbound).await?;
        self.ask(Job::RecallAll).await?;
        self.collect(inbound).await
    }

    async fn ask(&mut self, job: impl FnOnce(Reply) -> Job) -> Result<(), RelayFailed> {
        let (reply, reading) = oneshot::channel();
        self.reading = Some(reading);
        self.jobs.send(job(reply)).await.map_err(|_| RelayFailed)
    }
}

async fn work(server: Arc<Server>, mut jobs: mpsc::Receiver<Job>) {
    let (mut roster, metrics) = (Roster::new(), &server.metrics);
    let mut is_draining = false;
    loop {
        let job = tokio::select! {
            biased;
            job = jobs.recv() => match job {
                Some(job) => Some(job),
                None => return,
            },
            () = async { server.sleep_until(Instant::now() + RETRY).await }, if is_draining => None,
        };
        let began = Instant::now();
        let seconds = match job {
            Some(Job::Read(reply)) => {
                let _ = reply.send(roster.read(began));
                &metrics.read_seconds
            }
            Some(Job::RecallAll(reply)) => {
                let _ = reply.send(roster.recall_all());
                &metrics.read_seconds
            }
            Some(Job::Write { outbound, newcomers }) => {
                roster.add(newcomers);
                is_draining = roster.write(&outbound);
                &metrics.write_seconds
            }
            None => {
                is_draining = roster.drain();
                &metrics.write_seconds
            }
        };
        seconds.inc_by(began.elapsed().as_secs_f64());
        let counts = roster.take_counts();
        metrics.snapshots.inc_by(counts.snapshots);
        metrics.skipped_snapshots.inc_by(counts.skipped_snapshots);
        metrics.count_traffic(counts.traffic);
    }
}
