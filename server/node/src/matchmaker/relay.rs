//! Passing topics to every room, and tells and news of mail to wherever a player is.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_room::limits::NODE_PUBLISHES_PER_SECOND;
use pincer_room::{HttpAnswer, RateLimiter};

use super::{Effect, Matchmaker};
use crate::messages::{Relay, RoomId, ToRoom};

const BURST: Duration = Duration::from_secs(5);

impl Matchmaker {
    /// Sends something that began on this node, to its rooms and to other nodes. It is `false` if
    /// a topic is dropped, because the node is publishing too fast.
    pub fn relay(&mut self, relay: Relay, now: Instant) -> bool {
        let is_topic = matches!(relay, Relay::Topic(_));
        if is_topic {
            let limiter = self.publishes.get_or_insert(RateLimiter::new(now));
            let cost = Duration::from_secs(1) / NODE_PUBLISHES_PER_SECOND;
            if limiter.spend(cost, BURST, now).is_err() {
                return false;
            }
        }
        if !self.relay_here(&relay) || is_topic {
            self.effects.push(Effect::Relay(relay));
        }
        true
    }

    /// Sends it to this node's rooms only, and says whether it is for any of them.
    pub fn relay_here(&mut self, relay: &Relay) -> bool {
        let (player, envelope) = match relay {
            Relay::Topic(envelope) => {
                let envelope = Arc::new(envelope.clone());
                self.send_all(|| ToRoom::Envelope(None, envelope.clone()));
                return true;
            }
            Relay::Tell { player, envelope } => (player, Some(envelope)),
            Relay::Party { player, news } => return self.give_party_news(player, news),
            Relay::Mail { player } => (player, None),
        };
        let Some((room, occupant)) = self.whereabouts(player) else { return false };
        let message = match envelope {
            Some(envelope) => ToRoom::Envelope(Some(occupant), Arc::new(envelope.clone())),
            None => ToRoom::CheckMail(occupant.seat),
        };
        self.send(room, message);
        true
    }

    /// The answer to [`Effect::Http`].
    pub fn answer_http(&mut self, room: RoomId, ticket: u32, answer: HttpAnswer) {
        self.send(room, ToRoom::HttpAnswer(ticket, answer));
    }

    pub(super) fn relay_from(&mut self, room: RoomId, relay: Relay, now: Instant) {
        if !self.relay(relay, now) {
            self.send(room, ToRoom::TopicDropped);
        }
    }
}
