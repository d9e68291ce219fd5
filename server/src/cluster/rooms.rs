//! Listing, finding and opening rooms anywhere in the cluster.

use pincer_cluster::{Found, Node as Peer};
use pincer_node::parties::Booking;
use pincer_node::{NewRoom, RoomSummary, refusal};
use pincer_protocol::message::{ErrorCode, Refusal};
use serde::{Deserialize, Serialize};

use super::{Cluster, heartbeat, unavailable, unique_id};

/// What one node asks another about a room.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Question {
    Describe { code: String },
    Open { request: String, room: NewRoom },
    Restore { code: String },
    Book(Booking),
}

pub(super) type Answer = Result<RoomSummary, Refusal>;

impl Cluster {
    /// Up to `count` public rooms whose codes follow `after`. With Redis down, only this node's.
    pub(crate) async fn public_rooms(
        &self,
        mode: Option<&str>,
        after: &str,
        count: usize,
    ) -> Result<Vec<RoomSummary>, Refusal> {
        let named = mode.map(|name| self.node.read(|it| it.mode(Some(name)))).transpose()?;
        let name = named.as_ref().map(|mode| mode.name.as_str());
        match self.directory.public_rooms(name, after, count).await {
            Ok(page) => {
                Ok(page.iter().filter_map(|json| serde_json::from_str(json).ok()).collect())
            }
            Err(_) => self.node.read(|matchmaker| matchmaker.public_rooms(mode, after, count)),
        }
    }

    /// A room on another node.
    pub(crate) async fn room(&self, code: &str) -> Answer {
        let found = self.find_room(code).await?;
        let Found { node, summary } = found.ok_or_else(|| refusal(ErrorCode::RoomNotFound))?;
        match summary.and_then(|json| serde_json::from_str(&json).ok()) {
            Some(summary) => Ok(summary),
            // It may have opened since that node's last heartbeat.
            None => self.ask(&node, Question::Describe { code: code.into() }).await,
        }
    }

    /// Opens a room on the least loaded node.
    pub(crate) async fn create_room(&self, room: NewRoom) -> Answer {
        self.node.read(|matchmaker| matchmaker.mode(room.mode.as_deref()))?;
        let request = unique_id();
        match self.place_room(&request, &room).await? {
            peer if peer.id == self.node_id() => self.open(room).await,
            peer => self.ask(&peer, Question::Open { request, room }).await,
        }
    }

    pub(super) async fn answer(&self, question: Question) -> Answer {
        match question {
            Question::Describe { code } => self.describe(&code),
            Question::Restore { code } => {
                self.node.restore(code.clone()).await.and_then(|_| self.describe(&code))
            }
            Question::Book(booking) => self.node.update(|it, now| it.book(booking, now)),
            Question::Open { request, room } => {
                // If this node was given up for dead since it was asked, a retry has gone to another.
                if room.key.is_some()
                    && self.place_room(&request, &room).await?.id != self.node_id()
                {
                    return Err(Refusal::new(ErrorCode::Timeout, "that came too late; try again"));
                }
                self.open(room).await
            }
        }
    }

    fn describe(&self, code: &str) -> Answer {
        self.node.read(|it| it.room(code)).ok_or_else(|| refusal(ErrorCode::RoomNotFound))
    }

    async fn open(&self, room: NewRoom) -> Answer {
        let summary = self.node.update(|matchmaker, now| matchmaker.create_room(room, now))?;
        // So that the caller finds it in the list. If this fails, a later heartbeat lists it.
        let _ = self.directory.list(heartbeat::listing(summary.clone())).await;
        Ok(summary)
    }

    /// Where a code leads, if to another node.
    pub(super) async fn find_room(&self, code: &str) -> Result<Option<Found>, Refusal> {
        let found = self.directory.find_room(&code.to_ascii_uppercase()).await;
        Ok(found.map_err(unavailable)?.filter(|found| self.is_elsewhere(&found.node)))
    }

    async fn place_room(&self, request: &str, room: &NewRoom) -> Result<Peer, Refusal> {
        let node = self.directory.place_room(request, room.key.as_deref()).await;
        node.map_err(unavailable)?.ok_or_else(|| refusal(ErrorCode::ServerFull))
    }
}
