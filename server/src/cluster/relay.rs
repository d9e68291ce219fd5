//! Passing topics, tells and news of mail to other nodes: in order, and at most once.

use pincer_node::Relay;

use super::Cluster;
use super::messages::Message;
use crate::logging::Throttle;

/// Past this, more are dropped.
pub(super) const MAX_WAITING: usize = 4096;

impl Cluster {
    pub(crate) fn relay(&self, relay: Relay) {
        if self.relays.try_send(relay).is_err() {
            self.note_lost_relay("too many are waiting for Redis");
        }
    }

    /// Runs for ever.
    pub(super) async fn send_relays(&self) {
        let mut waiting = self.waiting_relays.lock().await;
        while let Some(relay) = waiting.recv().await {
            let player = relay.player().map(String::from);
            let message = Message::Relay { relay }.to_json();
            let sent = match player {
                Some(player) => self.directory.send_to_holder(&player, &message).await.map(drop),
                None => self.directory.broadcast(&message).await,
            };
            if let Err(error) = sent {
                self.note_lost_relay(&error.to_string());
            }
        }
    }

    fn note_lost_relay(&self, error: &str) {
        static LOSSES: Throttle = Throttle::new();
        if LOSSES.is_due() {
            tracing::warn!(error, "topics and tells are not reaching other nodes");
        }
    }
}
