//! The API's view of rooms: the whole cluster's, or this server's if it is alone.

use std::sync::Arc;

use pincer_cluster::{Found, Node};
use pincer_protocol::message::{ErrorCode, Refusal};
use serde::{Deserialize, Serialize};

use super::{Cluster, heartbeat, unavailable, unique_id};
use crate::desk::{NewRoom, RoomSummary};
use crate::server::Server;
use crate::session::refusal;

/// What one node asks another about a room.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Question {
    Describe { code: String },
    Open { request: String, room: NewRoom },
}

pub(super) type Answer = Result<RoomSummary, Refusal>;

/// Up to `count` public rooms whose codes follow `after`. With Redis down, only this node's.
pub(crate) async fn public_rooms(
    server: &Server,
    mode: Option<&str>,
    after: &str,
    count: usize,
) -> Result<Vec<RoomSummary>, Refusal> {
    if let Some(cluster) = &server.cluster {
        let mode = mode.map(|name| server.read_desk(|desk| desk.mode(Some(name)))).transpose()?;
        let mode = mode.as_ref().map(|mode| mode.name.as_str());
        if let Ok(page) = cluster.directory.public_rooms(mode, after, count).await {
            return Ok(page.iter().filter_map(|json| serde_json::from_str(json).ok()).collect());
        }
    }
    server.read_desk(|desk| desk.public_rooms(mode, after, count))
}

pub(crate) async fn room(server: &Server, code: &str) -> Answer {
    let here = describe(server, code);
    let (Err(_), Some(cluster)) = (&here, &server.cluster) else { return here };
    let Some(Found { node, summary }) = cluster.find_room(code).await? else { return here };
    match summary.and_then(|json| serde_json::from_str(&json).ok()) {
        Some(summary) => Ok(summary),
        // It may have opened since that node's last heartbeat.
        None => cluster.ask(&node, Question::Describe { code: code.into() }).await,
    }
}

/// Opens a room on the least loaded node.
pub(crate) async fn create_room(server: &Arc<Server>, room: NewRoom) -> Answer {
    let Some(cluster) = &server.cluster else {
        return server.at_desk(|desk, now| desk.create_room(room, now));
    };
    server.read_desk(|desk| desk.mode(room.mode.as_deref()))?;
    let request = unique_id();
    match cluster.place_room(&request, &room).await? {
        node if node.id == cluster.node_id() => open(server, cluster, room).await,
        node => cluster.ask(&node, Question::Open { request, room }).await,
    }
}

pub(super) async fn answer(server: &Arc<Server>, cluster: &Cluster, question: Question) -> Answer {
    match question {
        Question::Describe { code } => describe(server, &code),
        Question::Open { request, room } => {
            // If this node was given up for dead since it was asked, a retry has gone to another.
            if room.key.is_some()
                && cluster.place_room(&request, &room).await?.id != cluster.node_id()
            {
                return Err(Refusal::new(ErrorCode::Timeout, "that came too late; try again"));
            }
            open(server, cluster, room).await
        }
    }
}

fn describe(server: &Server, code: &str) -> Answer {
    server.read_desk(|desk| desk.room(code)).ok_or_else(|| refusal(ErrorCode::RoomNotFound))
}

async fn open(server: &Arc<Server>, cluster: &Cluster, room: NewRoom) -> Answer {
    let summary = server.at_desk(|desk, now| desk.create_room(room, now))?;
    // So that the caller finds it in the list. If this fails, a later heartbeat lists it.
    let _ = cluster.directory.list(heartbeat::listing(summary.clone())).await;
    Ok(summary)
}

impl Cluster {
    /// Where a code leads, if to another node.
    pub(super) async fn find_room(&self, code: &str) -> Result<Option<Found>, Refusal> {
        let found = self.directory.find_room(&code.to_ascii_uppercase()).await;
        Ok(found.map_err(unavailable)?.filter(|found| self.is_elsewhere(&found.node)))
    }

    async fn place_room(&self, request: &str, room: &NewRoom) -> Result<Node, Refusal> {
        let node = self.directory.place_room(request, room.key.as_deref()).await;
        node.map_err(unavailable)?.ok_or_else(|| refusal(ErrorCode::ServerFull))
    }
}
