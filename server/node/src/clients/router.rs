//! A room's side of its client groups: which group gets a connection, and what each is to write.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::sync::Arc;

use bytes::Bytes;
use pincer_protocol::message::{Notice, ServerMessage};
use pincer_room::{SeatId, Tick};

use super::Disconnect;
use super::client::Client;
use crate::connection::{Connection, InputSchema};
use crate::join::JoinRequest;
use crate::transport::Transport;

/// What one group is given after a tick.
pub struct Outbound {
    /// The index of that group. Groups are first used in order.
    pub group: usize,
    pub(super) newcomers: Vec<Client>,
    pub(super) shared: Arc<Shared>,
}

/// The part that is the same for every group.
pub(super) struct Shared {
    pub(super) tick: Tick,
    pub(super) schema: InputSchema,
    /// From the host rather than the room. They follow the tick's mail.
    pub(super) notices: BTreeMap<SeatId, Vec<Bytes>>,
    /// These connections go back to the host once the tick is written.
    pub(super) recalls: BTreeSet<SeatId>,
}

pub(crate) struct Router {
    clients_per_group: usize,
    /// How many clients each group has, and those of them that it has yet to be given.
    groups: Vec<(usize, Vec<Client>)>,
    pub(crate) schema: InputSchema,
    notices: BTreeMap<SeatId, Vec<Bytes>>,
    recalls: BTreeSet<SeatId>,
}

impl Outbound {
    pub fn tick(&self) -> &Tick {
        &self.shared.tick
    }

    /// The seats whose connections join the group with this tick.
    pub fn newcomers<T: Transport>(&mut self) -> impl Iterator<Item = (SeatId, &mut T)> {
        self.newcomers.iter_mut().map(|client| (client.seat, client.connection.transport()))
    }
}

impl Router {
    pub(crate) fn new(clients_per_group: usize, schema: InputSchema) -> Self {
        let (groups, notices, recalls) = Default::default();
        Self { clients_per_group, groups, schema, notices, recalls }
    }

    /// The next [`Self::route`] gives the connection to its group.
    pub(crate) fn add(&mut self, seat: SeatId, connection: Connection, join: Arc<JoinRequest>) {
        let client = Client::new(seat, connection, join);
        match self.groups.iter_mut().find(|(size, _)| *size < self.clients_per_group) {
            Some((size, newcomers)) => {
                *size += 1;
                newcomers.push(client);
            }
            None => self.groups.push((1, vec![client])),
        }
    }

    pub(crate) fn remove(&mut self, group: usize, clients: usize) {
        self.groups[group].0 -= clients;
    }

    pub(crate) fn has_clients(&self, group: usize) -> bool {
        self.groups[group].0 > 0
    }

    pub(crate) fn notify(&mut self, seats: impl IntoIterator<Item = SeatId>, notice: Notice) {
        let notice = Bytes::from(ServerMessage::Notice(notice).to_json());
        for seat in seats {
            self.notices.entry(seat).or_default().push(notice.clone());
        }
    }

    pub(crate) fn recall(&mut self, seat: SeatId) {
        self.recalls.insert(seat);
    }

    /// Takes back the connections that no tick has yet given to a group.
    pub(crate) fn recall_newcomers(&mut self) -> impl Iterator<Item = Disconnect> {
        self.groups.iter_mut().flat_map(|(size, newcomers)| {
            *size -= newcomers.len();
            newcomers.drain(..).map(|client| client.disconnect(None))
        })
    }

    pub(crate) fn route(&mut self, tick: Tick) -> Vec<Outbound> {
        let (notices, recalls) = (take(&mut self.notices), take(&mut self.recalls));
        let shared = Arc::new(Shared { tick, schema: self.schema.clone(), notices, recalls });
        let groups = self.groups.iter_mut().enumerate().filter(|(_, (size, _))| *size > 0);
        let outbound = groups.map(|(group, (_, newcomers))| Outbound {
            group,
            newcomers: take(newcomers),
            shared: shared.clone(),
        });
        outbound.collect()
    }
}
