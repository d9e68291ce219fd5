//! Telling the directory what this node has, from its start until its last save.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_cluster::{Error, Listing, Pulse, Report, Status};
use pincer_node::{Matchmaker, RoomSummary, refusal};
use pincer_protocol::message::ErrorCode;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use super::{Cluster, lock};

/// Codes that are claimed ahead of need, so that opening a room never waits on Redis.
const SPARE_CODES: usize = 64;
const MIN_PAUSE: Duration = Duration::from_millis(20);

impl Cluster {
    /// Enters the cluster. The node leaves it by itself as it stops.
    pub(crate) async fn join(self: &Arc<Self>) -> Result<(), String> {
        let (cluster, tasks, (tell, told)) = (self.clone(), &self.node.tasks, oneshot::channel());
        tasks.spawn(&tasks.storage, async move {
            let first = cluster.beat().await;
            if let Ok(Pulse { nodes, .. }) = &first {
                let (name, id) = (&cluster.name, cluster.node_id());
                tracing::info!(cluster = %name, node = %id, nodes = nodes.len(), "joined the cluster");
            }
            let has_joined = first.is_ok();
            let _ = tell.send(first.map(drop));
            if has_joined {
                tokio::select! {
                    () = cluster.keep_beating() => {}
                    () = cluster.receive() => {}
                    () = cluster.send_relays() => {}
                }
                let _ = cluster.directory.leave().await;
            }
        });
        told.await.map_err(|error| error.to_string())?.map_err(|error| error.to_string())
    }

    /// Returns once the node is stopping, and has saved everyone and handed its rooms over.
    async fn keep_beating(&self) {
        let period = self.directory.period();
        let mut is_failing = false;
        let tasks = &self.node.tasks;
        while !(tasks.is_stopping()
            && tasks.rooms.is_empty()
            && self.node.read(Matchmaker::has_nobody))
        {
            let began = Instant::now();
            match self.beat().await {
                Ok(pulse) if pulse.was_whole || is_failing => {
                    tracing::info!(nodes = pulse.nodes.len(), "listed in the cluster again");
                    is_failing = false;
                }
                Err(error) if !is_failing => {
                    tracing::error!(
                        error = error.to_string(),
                        "cut off from the cluster; play goes on"
                    );
                    self.node.metrics.cluster_nodes.set(0);
                    is_failing = true;
                }
                _ => {}
            }
            // However much news there is, heartbeats take at most a tenth of the time.
            let pause = (began.elapsed() * 9).clamp(MIN_PAUSE, period);
            let _ = timeout(period, async {
                if !self.node.tasks.is_stopping() {
                    tokio::select! {
                        () = self.node.has_news.notified() => {}
                        () = self.node.tasks.until_stopping() => return,
                    }
                }
                sleep(pause.saturating_sub(began.elapsed())).await;
            })
            .await;
        }
    }

    async fn beat(&self) -> Result<Pulse, Error> {
        let mut new_codes = Vec::new();
        let pulse = self.directory.heartbeat(|| self.report(&mut new_codes)).await?;
        self.node.update(|matchmaker, now| {
            matchmaker.settle_codes(new_codes, &pulse.lost_codes);
            // They joined another node while this one was cut off.
            for player in &pulse.lost_players {
                matchmaker.kick(player, refusal(ErrorCode::Replaced), now);
            }
        });
        self.node.metrics.cluster_nodes.set(pulse.nodes.len() as i64);
        lock(&self.peers).clone_from(&pulse.nodes);
        Ok(pulse)
    }

    fn report(&self, new_codes: &mut Vec<String>) -> Report {
        let arrived = std::mem::take(&mut *lock(&self.arrived));
        let mut own = self.node.update(|matchmaker, _| {
            *new_codes = matchmaker.propose_codes(SPARE_CODES);
            matchmaker.status()
        });
        own.spare_codes.extend_from_slice(new_codes);
        let status = Status {
            is_open: !self.node.tasks.is_draining() && self.node.sockets.available_permits() > 0,
            can_open_rooms: own.can_open_rooms,
            // An empty room counts too, since it is about to fill or still has monsters to run.
            load: own.rooms.iter().map(|room| 1 + room.heroes + room.spectators).sum(),
            free_seats: own.free_seats,
        };
        Report {
            status,
            rooms: own.rooms.into_iter().map(listing).collect(),
            spare_codes: own.spare_codes,
            players: own.players,
            awaited: own.awaited,
            arrived,
        }
    }
}

pub(super) fn listing(room: RoomSummary) -> Listing {
    Listing {
        summary: serde_json::json!(room).to_string(),
        is_public: !room.private,
        code: room.code,
        mode: room.mode,
    }
}
