//! What an operator can see and do, besides [`Server::drain`].

use std::sync::Arc;

use pincer_protocol::message::Refusal;

use super::Server;
use crate::cluster::Message;
use crate::desk::{Desk, PlayerSummary, RoomSummary};
use crate::reload;

impl Server {
    /// Every room, private ones too, oldest first.
    pub(crate) fn rooms(&self) -> Vec<RoomSummary> {
        self.read_desk(Desk::rooms)
    }

    /// Those who have a hero in the room with this code.
    pub(crate) fn players(&self, code: &str) -> Option<Vec<PlayerSummary>> {
        self.read_desk(|desk| desk.players(code))
    }

    /// Removes and saves a player's hero, which cannot be resumed, on whichever node it is. Says
    /// whether there was one.
    pub(crate) async fn kick(self: &Arc<Self>, player: &str, why: Refusal) -> bool {
        let was_here = self.at_desk(|desk, now| desk.kick(player, why.clone(), now));
        match &self.cluster {
            Some(cluster) if !was_here => cluster.kick(player, why).await,
            _ => was_here,
        }
    }

    /// Tells everyone in every room, on every node.
    pub(crate) fn announce(self: &Arc<Self>, text: &str) {
        self.broadcast(Message::Announce { text: text.into() });
        self.at_desk(|desk, _| desk.announce(text));
    }

    /// Reads the game's files again. If they are bad, nothing changes.
    pub(crate) async fn reload(self: &Arc<Self>) -> Result<(), String> {
        reload::reload(self, reload::When::Always).await
    }
}
