//! Which node a join belongs on.

use pincer_cluster::{Node, Reservation};
use pincer_protocol::message::Refusal;
use serde::{Deserialize, Serialize};

use super::{Cluster, lock, rooms, unavailable, unique_id};
use crate::desk::Wish;
use crate::identity::Signed;
use crate::server::Server;

const PARAMETER: &str = "ticket=";
/// Arrivals that wait for a heartbeat. The reservations of any more just lapse.
const MAX_ARRIVALS: usize = 16_384;
/// Rooms among which a spectator with no code gets the busiest.
const ROOMS_TO_COMPARE: usize = 100;

/// What a join wants, as far as that decides its node.
pub(crate) enum Goal<'a> {
    /// `new_player` is the id of a guest who was made for this join.
    Play {
        wish: &'a Wish,
        new_player: Option<&'a str>,
    },
    Watch(&'a Wish),
    Resume {
        node: &'a str,
    },
}

/// What a redirect's URL carries. Whoever has one is served where they land, come what may, so no
/// client is sent round in circles. It grants nothing else, and needs no expiry.
#[derive(Serialize, Deserialize)]
pub(crate) struct Ticket {
    node: String,
    reservation: Option<Reservation>,
}

impl Signed for Ticket {
    const PURPOSE: &'static str = "ticket";
}

impl Ticket {
    /// The ticket in a URL's query, if the cluster signed it.
    pub(crate) fn from_query(server: &Server, query: Option<&str>) -> Option<Self> {
        server.identity.open(query?.split('&').find_map(|pair| pair.strip_prefix(PARAMETER))?)
    }
}

impl Cluster {
    /// The URL that a join is redirected to, or None if it is for this node's desk to deal with.
    pub(crate) async fn route(
        &self,
        server: &Server,
        goal: Goal<'_>,
        ticket: Option<Ticket>,
    ) -> Result<Option<String>, Refusal> {
        let reservation = match ticket {
            Some(ticket) => ticket.reservation.filter(|_| ticket.node == self.node_id()),
            None => match self.choose(server, &goal).await? {
                (Some(node), reservation) if self.is_elsewhere(&node) => {
                    server.metrics.redirects.inc();
                    let ticket = server.identity.sign(&Ticket { node: node.id, reservation });
                    let joint = if node.url.contains('?') { '&' } else { '?' };
                    return Ok(Some(format!("{}{joint}{PARAMETER}{ticket}", node.url)));
                }
                (_, reservation) => reservation,
            },
        };
        // Before the guest has a token to join elsewhere with. Others are taken as they load.
        if let Goal::Play { new_player: Some(player), .. } = goal {
            let _ = self.directory.take_new_player(player).await;
        }
        let mut arrived = lock(&self.arrived);
        if arrived.len() < MAX_ARRIVALS {
            arrived.extend(reservation);
        }
        Ok(None)
    }

    /// With no node, the desk has the answer, even if that is a refusal.
    async fn choose(
        &self,
        server: &Server,
        goal: &Goal<'_>,
    ) -> Result<(Option<Node>, Option<Reservation>), Refusal> {
        let node = match *goal {
            Goal::Play { wish: Wish::Any(mode), .. } => {
                let mode = server.read_desk(|desk| desk.mode(mode.as_deref()))?;
                let reservation = Reservation { id: unique_id(), mode: mode.name };
                // With Redis down, each node fills its own rooms.
                let node = self.directory.reserve_seat(&reservation, mode.max_heroes).await;
                return Ok((node.ok().flatten(), Some(reservation)));
            }
            Goal::Play { wish: Wish::Room(code), .. } | Goal::Watch(Wish::Room(code)) => {
                self.node_of_room(server, code).await?
            }
            Goal::Watch(Wish::Any(mode)) => {
                let mode = server.read_desk(|desk| desk.mode(mode.as_deref()))?.name;
                let rooms = rooms::public_rooms(server, Some(&mode), "", ROOMS_TO_COMPARE).await?;
                match rooms.iter().max_by_key(|room| room.appeal(false)) {
                    Some(best) => self.node_of_room(server, &best.code).await?,
                    None => None,
                }
            }
            Goal::Resume { node } => self.node_by_id(node).await?,
        };
        Ok((node, None))
    }

    async fn node_of_room(&self, server: &Server, code: &str) -> Result<Option<Node>, Refusal> {
        if server.read_desk(|desk| desk.room(code)).is_some() {
            return Ok(None);
        }
        Ok(self.find_room(code).await?.map(|found| found.node))
    }

    /// From memory if it can be, so that resumes work while Redis is down.
    async fn node_by_id(&self, id: &str) -> Result<Option<Node>, Refusal> {
        let known = lock(&self.nodes).iter().find(|node| node.id == id).cloned();
        match known {
            Some(node) => Ok(Some(node)),
            None => self.directory.find_node(id).await.map_err(unavailable),
        }
    }
}
