//! Telling the directory what this node has, from its start until its last save.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_cluster::{Error, Listing, Pulse, Report, Status};
use pincer_protocol::message::ErrorCode;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use super::{Cluster, lock, messages};
use crate::desk::{Desk, RoomSummary};
use crate::server::Server;
use crate::session::refusal;

/// Codes that are claimed ahead of need, so that opening a room never waits on Redis.
const SPARE_CODES: usize = 64;
const MIN_PAUSE: Duration = Duration::from_millis(20);

/// Enters the cluster, if there is one. The node leaves it by itself as it stops.
pub(crate) async fn join(server: &Arc<Server>) -> Result<(), String> {
    let Some(cluster) = server.cluster.clone() else { return Ok(()) };
    let (tell, told) = oneshot::channel();
    let node = server.clone();
    server.spawn_on_storage(async move {
        let first = beat(&node, &cluster).await;
        if let Ok(Pulse { nodes, .. }) = &first {
            let (name, id) = (&cluster.name, cluster.node_id());
            tracing::info!(cluster = %name, node = %id, nodes = nodes.len(), "joined the cluster");
        }
        let has_joined = first.is_ok();
        let _ = tell.send(first.map(drop));
        if has_joined {
            tokio::select! {
                () = keep_beating(&node, &cluster) => {}
                () = messages::receive(&node, &cluster) => {}
            }
            let _ = cluster.directory.leave().await;
        }
    });
    told.await.map_err(|error| error.to_string())?.map_err(|error| error.to_string())
}

/// Returns once the node is stopping and has saved everyone.
async fn keep_beating(server: &Arc<Server>, cluster: &Cluster) {
    let period = cluster.directory.period();
    let mut is_failing = false;
    while !(server.is_stopping() && server.read_desk(Desk::has_nobody)) {
        let began = Instant::now();
        match beat(server, cluster).await {
            Ok(pulse) if pulse.was_whole || is_failing => {
                tracing::info!(nodes = pulse.nodes.len(), "listed in the cluster again");
                is_failing = false;
            }
            Err(error) if !is_failing => {
                tracing::error!(
                    error = error.to_string(),
                    "cut off from the cluster; play goes on"
                );
                server.metrics.cluster_nodes.set(0);
                is_failing = true;
            }
            _ => {}
        }
        // However much news there is, heartbeats take at most a tenth of the time.
        let pause = (began.elapsed() * 9).clamp(MIN_PAUSE, period);
        let _ = timeout(period, async {
            if !server.is_stopping() {
                tokio::select! {
                    () = cluster.has_news.notified() => {}
                    () = server.until_stopping() => return,
                }
            }
            sleep(pause.saturating_sub(began.elapsed())).await;
        })
        .await;
    }
}

async fn beat(server: &Arc<Server>, cluster: &Cluster) -> Result<Pulse, Error> {
    let mut new_codes = Vec::new();
    let pulse = cluster.directory.heartbeat(|| report(server, cluster, &mut new_codes)).await?;
    server.at_desk(|desk, now| {
        desk.settle_codes(new_codes, &pulse.lost_codes);
        // They joined another node while this one was cut off.
        for player in &pulse.lost_players {
            desk.kick(player, refusal(ErrorCode::Replaced), now);
        }
    });
    server.metrics.cluster_nodes.set(pulse.nodes.len() as i64);
    lock(&cluster.nodes).clone_from(&pulse.nodes);
    Ok(pulse)
}

fn report(server: &Arc<Server>, cluster: &Cluster, new_codes: &mut Vec<String>) -> Report {
    let arrived = std::mem::take(&mut *lock(&cluster.arrived));
    let mut holdings = server.at_desk(|desk, _| {
        *new_codes = desk.propose_codes(SPARE_CODES);
        desk.holdings()
    });
    holdings.spare_codes.extend_from_slice(new_codes);
    let status = Status {
        is_open: !server.is_stopping() && server.connections.available_permits() > 0,
        can_open_rooms: holdings.can_open_rooms,
        // An empty room counts too, since it is about to fill or still has monsters to run.
        load: holdings.rooms.iter().map(|room| 1 + room.heroes + room.spectators).sum(),
        free_seats: holdings.free_seats,
    };
    Report {
        status,
        rooms: holdings.rooms.into_iter().map(listing).collect(),
        spare_codes: holdings.spare_codes,
        players: holdings.players,
        awaited: holdings.awaited,
        arrived,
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
