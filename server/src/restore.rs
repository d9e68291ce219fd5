//! Bringing stored rooms back: all of them at the start, and any that is asked for later.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use pincer_node::{Comeback, Intent, JoinRequest, RoomQuery, refusal};
use pincer_protocol::message::{ErrorCode, Refusal};
use pincer_store::{Error, Store, TakenRoom, Wanted, Whereabouts};
use tokio::time::sleep;

use crate::cluster::Cluster;
use crate::identity::Identity;
use crate::node::Node;
use crate::rooms::date;

/// Rooms that are restored at one time, at the start.
const AT_ONCE: usize = 8;
/// How often a room that another task or node is restoring is looked for again.
const POLL: Duration = Duration::from_millis(25);

#[derive(Clone)]
pub(crate) struct Restorer {
    pub(crate) node: Arc<Node>,
    pub(crate) identity: Arc<Identity>,
    pub(crate) store: Store,
    pub(crate) cluster: Option<Arc<Cluster>>,
    pub(crate) grace: Duration,
}

impl Restorer {
    /// Takes as many of the rooms that wait as this node has space for.
    pub(crate) async fn restore_all(self) {
        let ids = self.store.waiting_rooms().await.unwrap_or_else(|error| {
            tracing::error!(error = error.to_string(), "cannot look for stored rooms");
            Vec::new()
        });
        let outcomes = stream::iter(ids).map(|id| self.restore(id)).buffer_unordered(AT_ONCE);
        let left = outcomes.filter(|it| std::future::ready(it.is_err())).count().await;
        if left > 0 {
            tracing::warn!(rooms = left, "some stored rooms wait until they are asked for");
        }
    }

    /// Restores what a join needs and this node lacks. Says whether the room that the join names
    /// was stored, and so may now be on another node.
    pub(crate) async fn wake_for(&self, intent: &Intent) -> Result<bool, Refusal> {
        if !self.node.blueprint().game().modes.iter().any(|mode| mode.persist) {
            return Ok(false);
        }
        let is_absent = |player: &str| !self.node.read(|it| it.has_player(player));
        let join = match intent {
            Intent::Resume { player, .. } => {
                return Ok(is_absent(player) && self.wake(Wanted::Player(player)).await?);
            }
            // Loading the character first would outdate the room for all the others in it.
            Intent::Play { join, is_new: false } if is_absent(&join.character.player) => {
                match self.wake(Wanted::Player(&join.character.player)).await {
                    Err(why) if why.code != ErrorCode::ServerFull => return Err(why),
                    _ => join,
                }
            }
            Intent::Play { join, .. } | Intent::Spectate { join, .. } => join,
        };
        match &join.query {
            RoomQuery::Code(code) if self.node.read(|it| it.room(code)).is_none() => {
                self.wake(Wanted::Code(&code.to_ascii_uppercase())).await
            }
            _ => Ok(false),
        }
    }

    /// Restores a room if it waits, and says whether it was stored. If so it now runs here, or on
    /// a node that the directory knows of, unless it has had to be set aside.
    pub(crate) async fn wake(&self, wanted: Wanted<'_>) -> Result<bool, Refusal> {
        loop {
            match self.store.find_room(wanted).await.map_err(unavailable)? {
                Some(Whereabouts::Waiting(id)) if self.restore(id.clone()).await? => {
                    return Ok(true);
                }
                // The store gives up on a room whose taker has died.
                Some(Whereabouts::Waiting(_) | Whereabouts::Moving) => sleep(POLL).await,
                found => return Ok(found.is_some()),
            }
        }
    }

    /// Says whether it was this call that took the room.
    async fn restore(&self, id: String) -> Result<bool, Refusal> {
        // In a task, since a room that has been taken would be lost with a caller that gave up.
        let (restorer, tasks) = (self.clone(), &self.node.tasks);
        let task = async move {
            restorer.node.update(|matchmaker, _| matchmaker.check_can_restore())?;
            let Some(room) = restorer.store.take_room(&id).await.map_err(unavailable)? else {
                return Ok(false);
            };
            restorer.run(room).await;
            Ok(true)
        };
        let outcome = tasks.rooms.spawn_on(task, &tasks.storage).await;
        outcome.unwrap_or_else(|_| Err(refusal(ErrorCode::Internal)))
    }

    async fn run(&self, room: TakenRoom) {
        let (id, code) = (room.id.clone(), room.code.clone());
        let players = Vec::from_iter(room.seats.iter().map(|seat| seat.player.clone()));
        let restorer = self.clone();
        let Ok(comeback) = self.node.tasks.pool.spawn_blocking(move || restorer.build(room)).await
        else {
            return;
        };
        // A heartbeat would find them to be another node's, and have them removed from this one.
        if let Some(cluster) = &self.cluster {
            cluster.take_players(&players).await;
        }
        let outcome = self.node.update(|matchmaker, now| matchmaker.restore(comeback, now));
        if let Some(cluster) = &self.cluster {
            cluster.list_arrival(&code, &players).await;
        }
        match &outcome {
            Ok(()) => self.node.metrics.rooms_restored.inc(),
            Err(error) => {
                let what = "a stored room is set aside; its players get a new one";
                tracing::error!(room = %code, id, error, "{what}");
                self.node.metrics.rooms_set_aside.inc()
            }
        };
        // If this fails, the image only stays until it expires.
        let _ = self.store.settle_room(&id, outcome.err().as_deref()).await;
    }

    fn build(&self, mut room: TakenRoom) -> Comeback {
        let node = self.cluster.as_ref().map(|cluster| cluster.node_id());
        let vouch = |join: &JoinRequest| self.identity.credentials(join, node, self.grace);
        let build = |room| Comeback::new(room, self.node.blueprint(), date(), vouch);
        let image = std::mem::replace(&mut room.image, Err("restoring it failed".into()));
        catch_unwind(AssertUnwindSafe(|| build(TakenRoom { image, ..room.clone() })))
            .unwrap_or_else(|_| build(room))
    }
}

fn unavailable(_: Error) -> Refusal {
    refusal(ErrorCode::SaveUnavailable)
}
