//! Moving a stored room from a node that stops to one that does not.

use std::time::Duration;

use futures_util::future::join_all;
use pincer_protocol::message::ErrorCode;
use tokio::time::sleep;

use super::rooms::Question;
use super::{Cluster, heartbeat, unique_id};

const MAX_TRIES: usize = 5;
/// For a heartbeat to say that the node which was chosen is stopping, or full.
const PAUSE: Duration = Duration::from_millis(50);

impl Cluster {
    /// Has the least loaded node restore a room, and returns the URL at which its players resume.
    /// With none, the room waits in the database for a player or for the next node to start.
    pub(crate) async fn hand_over(&self, code: &str) -> Option<String> {
        for _ in 0..MAX_TRIES {
            let peer = self.directory.place_room(&unique_id(), None).await.ok()??;
            if self.is_elsewhere(&peer) {
                match self.ask(&peer, Question::Restore { code: code.into() }).await {
                    Ok(_) => return Some(peer.url),
                    // A third node was quicker, or it was set aside. That one knows the way.
                    Err(why) if why.code == ErrorCode::RoomNotFound => return Some(peer.url),
                    Err(_) => {}
                }
            }
            sleep(PAUSE).await;
        }
        None
    }

    /// Waits until the node that stored these players has let go of them, or is given up for dead.
    pub(crate) async fn take_players(&self, players: &[String]) {
        join_all(players.iter().map(|player| self.take_player(player))).await;
    }

    /// Makes a restored room and its players findable without waiting for a heartbeat.
    pub(crate) async fn list_arrival(&self, code: &str, players: &[String]) {
        // A heartbeat may have released them before the matchmaker had them.
        self.take_players(players).await;
        if let Some(room) = self.node.read(|matchmaker| matchmaker.room(code)) {
            let _ = self.directory.list(heartbeat::listing(room)).await;
        }
    }
}
