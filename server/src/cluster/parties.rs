//! Finding the coordinator of parties, reporting to it, and booking seats on any node.

use pincer_cluster::Error;
use pincer_node::parties::{Booking, Report};
use pincer_node::refusal;
use pincer_protocol::message::ErrorCode;
use pincer_room::Destination;

use super::messages::Message;
use super::rooms::{Answer, Question};
use super::{Cluster, unavailable, unique_id};

impl Cluster {
    /// The coordinator's id, which may be this node's from now on.
    pub(crate) async fn elect(&self, is_incumbent: bool) -> Result<Option<String>, Error> {
        self.directory.elect(is_incumbent).await
    }

    /// If this fails, another node takes over when the lease ends.
    pub(crate) async fn resign(&self) {
        let _ = self.directory.resign().await;
    }

    pub(crate) async fn report_to(&self, node: &str, reports: Vec<Report>) -> Result<(), Error> {
        let message = Message::Parties { from: self.node_id().into(), reports };
        self.directory.send(node, &message.to_json()).await
    }

    /// A new room opens on the least loaded node.
    pub(crate) async fn book(&self, booking: Booking) -> Answer {
        let peer = match &booking.to {
            Destination::Room { code, .. } => self.find_room(code).await?.map(|found| found.node),
            Destination::Mode { .. } => {
                let peer = self.directory.place_room(&unique_id(), None).await;
                Some(peer.map_err(unavailable)?.ok_or_else(|| refusal(ErrorCode::ServerFull))?)
            }
        };
        match peer.filter(|peer| peer.id != self.node_id()) {
            Some(peer) => self.ask(&peer, Question::Book(booking)).await,
            None => self.answer(Question::Book(booking)).await,
        }
    }
}
