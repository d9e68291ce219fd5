//! Drives the [`Coordinator`] if this node has it, and otherwise reports to the node that does.
//! A server that is in no cluster always has it.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use pincer_node::parties::{Booking, Coordinator, Match, ROSTER_SECONDS, Report};
use pincer_node::{Matchmaker, Relay};
use pincer_protocol::message::Refusal;
use pincer_store::Store;
use tokio::sync::mpsc::Receiver;
use tokio::task::JoinSet;
use tokio::time::{MissedTickBehavior, interval};

use crate::cluster::Cluster;
use crate::node::Node;

/// Reports that wait for the driver. Any more are dropped, and the next roster makes up for them.
pub(crate) const MAX_WAITING: usize = 65_536;
const REPORTS_PER_BATCH: usize = 1024;
const SNAPSHOT_PAUSE: Duration = Duration::from_secs(2);
/// A larger snapshot is written less often.
const SNAPSHOT_BYTES_PER_SECOND: usize = 100_000;
/// This node's name when it is in no cluster.
const ALONE: &str = "";

/// A report, and its node unless that is this one.
pub(crate) type Inbound = (Option<Arc<str>>, Report);

struct Driver {
    node: Arc<Node>,
    store: Store,
    cluster: Option<Arc<Cluster>>,
    me: Arc<str>,
    role: Role,
    roster_due: Instant,
    snapshot_due: Instant,
    bookings: JoinSet<(Match, Option<String>)>,
    /// At most one, so that they land in order.
    snapshots: JoinSet<Result<(), pincer_store::Error>>,
}

enum Role {
    /// The game has no parties, or nobody keeps them just now.
    Idle,
    Reporter(String),
    Coordinator(Box<Coordinator>),
}

/// Runs until the node begins to stop, and then leaves the parties to the next coordinator.
pub(crate) async fn run(
    node: Arc<Node>,
    store: Store,
    cluster: Option<Arc<Cluster>>,
    mut reports: Receiver<Inbound>,
) {
    let (tasks, now) = (node.tasks.clone(), Instant::now());
    let mut driver = Driver {
        me: cluster.as_ref().map_or(ALONE, |cluster| cluster.node_id()).into(),
        node,
        store,
        cluster,
        role: Role::Idle,
        roster_due: now,
        snapshot_due: now,
        bookings: JoinSet::new(),
        snapshots: JoinSet::new(),
    };
    let (mut seconds, mut batch) = (interval(Duration::from_secs(1)), Vec::new());
    seconds.set_missed_tick_behavior(MissedTickBehavior::Delay);
    // Before any report, so that none finds the node idle.
    driver.elect().await;
    loop {
        tokio::select! {
            () = tasks.until_stopping() => break driver.stop().await,
            _ = seconds.tick() => driver.tick().await,
            1.. = reports.recv_many(&mut batch, REPORTS_PER_BATCH) => {
                driver.report(std::mem::take(&mut batch)).await;
            }
            Some(Ok((placed, code))) = driver.bookings.join_next() => {
                driver.coordinate(|coordinator| coordinator.placed(&placed, code.as_deref()));
            }
        }
    }
}

/// Finds seats for heroes that a script sends to a room which this node does not have.
pub(crate) async fn send_away(node: Arc<Node>, cluster: Option<Arc<Cluster>>, booking: Booking) {
    let players = booking.players.clone();
    let outcome = book(&node, cluster.as_deref(), booking).await;
    node.update(|matchmaker, _| matchmaker.booked(&players, outcome));
}

async fn book(node: &Node, cluster: Option<&Cluster>, booking: Booking) -> Result<String, Refusal> {
    let room = match cluster {
        Some(cluster) => cluster.book(booking).await,
        None => node.update(|matchmaker, now| matchmaker.book(booking, now)),
    };
    room.map(|room| room.code)
}

impl Driver {
    async fn tick(&mut self) {
        self.elect().await;
        if Instant::now() >= self.roster_due && !matches!(self.role, Role::Idle) {
            self.roster_due = Instant::now() + Duration::from_secs(ROSTER_SECONDS);
            self.report(vec![(None, self.node.read(Matchmaker::roster))]).await;
        }
        let game = self.node.blueprint().game().clone();
        let matches = self.coordinate(|coordinator| {
            coordinator.set_game(game);
            coordinator.tick(date())
        });
        for found in matches.into_iter().flatten() {
            let (node, cluster) = (self.node.clone(), self.cluster.clone());
            self.bookings.spawn(async move {
                let code = book(&node, cluster.as_deref(), found.booking.clone()).await;
                (found, code.ok())
            });
        }
    }

    /// While Redis is down, every node keeps its role, and no snapshot is written.
    async fn elect(&mut self) {
        let is_incumbent = matches!(self.role, Role::Coordinator(_));
        let elected = match &self.cluster {
            _ if !self.node.blueprint().game().has_parties() => Ok(None),
            Some(cluster) => cluster.elect(is_incumbent).await,
            None => Ok(Some(ALONE.into())),
        };
        let role = match (elected, &self.role) {
            (Err(_), _) => return self.roster_due = Instant::now(),
            (Ok(None), _) => Role::Idle,
            (Ok(Some(id)), Role::Coordinator(_)) if id == *self.me => return self.write_snapshot(),
            (Ok(Some(id)), _) if id == *self.me => self.take_over().await,
            (Ok(Some(id)), Role::Reporter(known)) if id == *known => return,
            (Ok(Some(id)), _) => Role::Reporter(id),
        };
        (self.role, self.roster_due) = (role, Instant::now());
    }

    /// With the database down it waits, since starting afresh would end every party.
    async fn take_over(&self) -> Role {
        let Ok(snapshot) = self.store.parties().await else { return Role::Idle };
        let game = self.node.blueprint().game().clone();
        let restored = snapshot.and_then(|json| {
            let restored = Coordinator::restore(game.clone(), &json, date());
            restored.inspect_err(|error| tracing::error!(error, "cannot read the parties")).ok()
        });
        if self.cluster.is_some() {
            tracing::info!("this node now keeps the parties");
        }
        Role::Coordinator(Box::new(restored.unwrap_or_else(|| Coordinator::new(game, date()))))
    }

    async fn report(&mut self, batch: Vec<Inbound>) {
        let me = self.me.clone();
        if let Role::Coordinator(_) = self.role {
            self.coordinate(|coordinator| {
                for (node, report) in batch {
                    coordinator.report(node.as_ref().unwrap_or(&me), report, date());
                }
            });
            return;
        }
        // Another node's are not passed on, or two nodes might pass them back and forth.
        let (own, mut lost): (Vec<_>, Vec<_>) = batch.into_iter().partition(|it| it.0.is_none());
        let reports = Vec::from_iter(own.iter().map(|(_, report)| report.clone()));
        let is_sent = match (&self.role, &self.cluster) {
            (Role::Reporter(id), Some(cluster)) if !reports.is_empty() => {
                cluster.report_to(id, reports).await.is_ok()
            }
            _ => false,
        };
        if !is_sent {
            lost.extend(own);
            self.roster_due = Instant::now();
        }
        self.tell(lost.into_iter().filter_map(|(_, report)| report.undelivered()).collect());
    }

    /// Brings the coordinator an event, if this node has it, and sends out what comes of that.
    fn coordinate<T>(&mut self, event: impl FnOnce(&mut Coordinator) -> T) -> Option<T> {
        let Role::Coordinator(coordinator) = &mut self.role else { return None };
        let (outcome, news) = (event(coordinator), coordinator.take_news());
        self.tell(news);
        Some(outcome)
    }

    fn tell(&self, news: Vec<(String, pincer_room::PartyNews)>) {
        for (player, news) in news {
            self.node
                .update(|matchmaker, now| matchmaker.relay(Relay::Party { player, news }, now));
        }
    }

    fn write_snapshot(&mut self) {
        let Role::Coordinator(coordinator) = &mut self.role else { return };
        if let Some(Ok(Err(_)) | Err(_)) = self.snapshots.try_join_next() {
            coordinator.snapshot_failed();
        }
        if self.snapshots.is_empty()
            && Instant::now() >= self.snapshot_due
            && let Some(json) = coordinator.take_snapshot()
        {
            let pause = Duration::from_secs((json.len() / SNAPSHOT_BYTES_PER_SECOND) as u64);
            self.snapshot_due = Instant::now() + pause.max(SNAPSHOT_PAUSE);
            let store = self.store.clone();
            self.snapshots.spawn(async move { store.keep_parties(json).await });
        }
    }

    async fn stop(mut self) {
        self.report(vec![(None, Report::Roster(Vec::new()))]).await;
        let Role::Coordinator(mut coordinator) = self.role else { return };
        if let Some(Ok(Err(_)) | Err(_)) = self.snapshots.join_next().await {
            coordinator.snapshot_failed();
        }
        if let Some(json) = coordinator.into_snapshot()
            && let Err(error) = self.store.keep_parties(json).await
        {
            tracing::warn!(error = error.to_string(), "cannot store the parties' last changes");
        }
        if let Some(cluster) = &self.cluster {
            cluster.resign().await;
        }
    }
}

/// Seconds since 1970.
fn date() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}
