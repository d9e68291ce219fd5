//! A room's connections, which are served in groups so that several threads can share a large room.
//!
//! Input matters only when a tick begins, so nothing wakes for it. A group reads each socket once
//! just before the tick, and writes it once just after.

mod client;
mod router;

use std::mem::take;
use std::time::Instant;

use pincer_room::{Command, SeatId};

use self::client::{Client, Scratch, Sent};
pub use self::router::Outbound;
pub(crate) use self::router::Router;
use crate::close::CloseReason;
use crate::connection::Connection;
use crate::transport::Traffic;

/// What a group has for its room's next tick.
pub struct Inbound {
    pub(crate) group: usize,
    pub(crate) commands: Vec<Command>,
    pub(crate) disconnects: Vec<Disconnect>,
}

/// A connection that has left its group. No more comes from it.
pub(crate) struct Disconnect {
    pub(crate) seat: SeatId,
    pub(crate) connection: Connection,
    /// `None` if it was recalled, and is still open.
    pub(crate) reason: Option<CloseReason>,
}

/// For the metrics.
#[derive(Default)]
pub struct GroupStats {
    pub snapshots: u64,
    pub skipped_snapshots: u64,
    pub traffic: Traffic,
}

pub struct ClientGroup {
    index: usize,
    clients: Vec<Client>,
    commands: Vec<Command>,
    disconnects: Vec<Disconnect>,
    stats: GroupStats,
}

impl ClientGroup {
    /// The group for each [`Outbound`] that has this index.
    pub fn new(index: usize) -> Self {
        let (clients, commands, disconnects, stats) = Default::default();
        Self { index, clients, commands, disconnects, stats }
    }

    /// Reads every socket once.
    pub fn read(&mut self, now: Instant) -> Inbound {
        self.commands.reserve(self.clients.len());
        self.serve_each(|client, commands| client.read(now, commands));
        self.take_inbound()
    }

    /// Sends each client its part of a tick. Says whether [`Self::drain`] is worth calling soon.
    pub fn write(&mut self, outbound: Outbound) -> bool {
        let Outbound { newcomers, shared, .. } = outbound;
        self.clients.extend(newcomers);
        let (mut sent, mut skipped, mut is_draining) = (0, 0, false);
        let mut scratch = Scratch::default();
        self.serve_each(|client, _| {
            // A seat that has just been emptied has none, and is being recalled.
            let Some(view) = shared.tick.seat(client.seat) else { return Ok(()) };
            client.post(&view.mail, &shared.schema);
            for notice in shared.notices.get(&client.seat).into_iter().flatten() {
                client.connection.post(vec![notice.clone()]);
            }
            is_draining |= client.connection.drain()?;
            match client.write(view, &mut scratch)? {
                Sent::Whole => sent += 1,
                Sent::Part => (sent, is_draining) = (sent + 1, true),
                Sent::Nothing => skipped += 1,
            }
            Ok(())
        });
        self.stats.snapshots += sent;
        self.stats.skipped_snapshots += skipped;
        self.recall(|seat| shared.recalls.contains(&seat));
        is_draining
    }

    /// Writes more of what waits. Says whether some socket is taking bytes but has more to take.
    pub fn drain(&mut self) -> bool {
        let mut is_draining = false;
        self.serve_each(|client, _| client.connection.drain().map(|more| is_draining |= more));
        is_draining
    }

    /// Gives back every connection.
    pub fn recall_all(&mut self) -> Inbound {
        self.recall(|_| true);
        self.take_inbound()
    }

    pub fn take_stats(&mut self) -> GroupStats {
        take(&mut self.stats)
    }

    fn take_inbound(&mut self) -> Inbound {
        let (commands, disconnects) = (take(&mut self.commands), take(&mut self.disconnects));
        Inbound { group: self.index, commands, disconnects }
    }

    fn recall(&mut self, is_wanted: impl Fn(SeatId) -> bool) {
        let recalled = self.clients.extract_if(.., |client| is_wanted(client.seat));
        self.disconnects.extend(recalled.map(|client| client.disconnect(None)));
    }

    /// Runs `serve` on each client, and disconnects those for whom it fails.
    fn serve_each(
        &mut self,
        mut serve: impl FnMut(&mut Client, &mut Vec<Command>) -> Result<(), CloseReason>,
    ) {
        let mut index = 0;
        while let Some(client) = self.clients.get_mut(index) {
            let outcome = serve(client, &mut self.commands);
            self.stats.traffic += take(client.connection.socket.transport.traffic());
            match outcome {
                Ok(()) => index += 1,
                Err(reason) => {
                    self.disconnects.push(self.clients.swap_remove(index).disconnect(Some(reason)));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests;
