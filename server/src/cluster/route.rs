//! Which node a join belongs on.

use std::time::Duration;

use pincer_cluster::{Node as Peer, Reservation};
use pincer_node::{Intent, JoinRequest, RoomQuery};
use pincer_protocol::message::Refusal;
use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use super::{Cluster, lock, unavailable, unique_id};
use crate::identity::{Identity, Signed};

const PARAMETER: &str = "ticket=";
/// Arrivals that wait for a heartbeat. The reservations of any more just lapse.
const MAX_ARRIVALS: usize = 16_384;
/// Rooms among which a spectator with no code gets the busiest.
const ROOMS_TO_COMPARE: usize = 100;
const PATIENCE_FOR_HOLDER: Duration = Duration::from_millis(500);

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
    pub(crate) fn from_query(identity: &Identity, query: Option<&str>) -> Option<Self> {
        identity.open(query?.split('&').find_map(|pair| pair.strip_prefix(PARAMETER))?)
    }
}

impl Cluster {
    /// The URL that a join is redirected to, or None if it is for this node's matchmaker to deal with.
    /// `home` is the node that issued a resume.
    pub(crate) async fn route(
        &self,
        intent: &Intent,
        home: Option<&str>,
        ticket: Option<Ticket>,
    ) -> Result<Option<String>, Refusal> {
        let reservation = match ticket {
            Some(ticket) => ticket.reservation.filter(|_| ticket.node == self.node_id()),
            None => match self.choose(intent, home).await? {
                (Some(node), reservation) if self.is_elsewhere(&node) => {
                    self.node.metrics.redirects.inc();
                    let ticket = self.identity.sign(&Ticket { node: node.id, reservation });
                    let joint = if node.url.contains('?') { '&' } else { '?' };
                    return Ok(Some(format!("{}{joint}{PARAMETER}{ticket}", node.url)));
                }
                (_, reservation) => reservation,
            },
        };
        // Before the guest has a token to join elsewhere with. Others are taken as they load.
        if let Intent::Play { join, is_new: true } = intent {
            let _ = self.directory.take_new_player(&join.character.player).await;
        }
        let mut arrived = lock(&self.arrived);
        if arrived.len() < MAX_ARRIVALS {
            arrived.extend(reservation);
        }
        Ok(None)
    }

    /// With no node, the matchmaker has the answer, even if that is a refusal.
    async fn choose(
        &self,
        intent: &Intent,
        home: Option<&str>,
    ) -> Result<(Option<Peer>, Option<Reservation>), Refusal> {
        let node = match intent {
            // The operator's pass is good on this node alone.
            Intent::Spectate { is_operator: true, .. } => None,
            Intent::Play { join: JoinRequest { query: RoomQuery::Mode(mode), .. }, .. } => {
                let mode = self.node.read(|matchmaker| matchmaker.mode(mode.as_deref()))?;
                let reservation = Reservation { id: unique_id(), mode: mode.name };
                // With Redis down, each node fills its own rooms.
                let node = self.directory.reserve_seat(&reservation, mode.max_heroes).await;
                return Ok((node.ok().flatten(), Some(reservation)));
            }
            Intent::Play { join: JoinRequest { query: RoomQuery::Code(code), .. }, .. }
            | Intent::Spectate { join: JoinRequest { query: RoomQuery::Code(code), .. }, .. } => {
                self.node_of_room(code).await?
            }
            Intent::Spectate { join: JoinRequest { query: RoomQuery::Mode(mode), .. }, .. } => {
                let mode = self.node.read(|matchmaker| matchmaker.mode(mode.as_deref()))?.name;
                let rooms = self.public_rooms(Some(&mode), "", ROOMS_TO_COMPARE).await?;
                match rooms.iter().max_by_key(|room| room.appeal(false)) {
                    Some(best) => self.node_of_room(&best.code).await?,
                    None => None,
                }
            }
            Intent::Resume { player, .. } => self.node_of_hero(player, home).await?,
        };
        Ok((node, None))
    }

    async fn node_of_room(&self, code: &str) -> Result<Option<Peer>, Refusal> {
        if self.node.read(|matchmaker| matchmaker.room(code)).is_some() {
            return Ok(None);
        }
        Ok(self.find_room(code).await?.map(|found| found.node))
    }

    /// The node that has the player, which is the one that issued a resume unless that has handed
    /// its room over. Without an answer it goes by memory, so that resumes work while Redis is down.
    async fn node_of_hero(
        &self,
        player: &str,
        home: Option<&str>,
    ) -> Result<Option<Peer>, Refusal> {
        if self.node.read(|matchmaker| matchmaker.has_hero_of(player)) {
            return Ok(None);
        }
        let holder = timeout(PATIENCE_FOR_HOLDER, self.directory.find_player(player)).await;
        let known = lock(&self.peers).iter().find(|node| Some(&*node.id) == home).cloned();
        match (holder, known, home) {
            (Ok(Ok(Some(node))), ..) | (Err(_) | Ok(Err(_)), Some(node), _) => Ok(Some(node)),
            (.., Some(id)) => self.directory.find_node(id).await.map_err(unavailable),
            (.., None) => Ok(None),
        }
    }
}
