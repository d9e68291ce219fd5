//! All of a server that decides anything, with no I/O, task or clock. The time is an argument, and
//! a client's bytes come through a [`Transport`] that never waits.
//!
//! - A [`Connection`] is one client's websocket, and the rules for what it may send.
//! - The [`Matchmaker`] gives each join a seat and a character, and queues what must be saved.
//! - A [`RoomHost`] runs one room's ticks. It and the matchmaker exchange [`ToRoom`] and
//!   [`FromRoom`] messages.
//! - A [`ClientGroup`] reads some of a room's connections before each tick, and writes them after.
//! - The [`Coordinator`](parties::Coordinator) keeps the parties and the queue of a whole cluster.
//!
//! The `pincer` binary drives these with tokio, and this crate's tests with a seeded loop. The
//! crate is internal to the Pincer server, and its API may change in any release.

#![expect(missing_docs, reason = "it is internal, and many of its names say all")]

mod clients;
mod close;
mod connection;
mod host;
mod join;
mod matchmaker;
mod messages;
mod parked;
pub mod parties;
pub mod pipe;
mod save_queue;
mod transport;

pub use clients::{ClientGroup, GroupStats, Inbound, Outbound};
pub use close::{CloseReason, refusal};
pub use connection::{Connection, Encoding};
pub use host::{HostSettings, LogLine, RoomHost};
pub use join::{CharacterId, Intent, JoinRequest, PlayerId, RoomQuery};
pub use matchmaker::{
    Effect, Limits, Matchmaker, NewRoom, NodeStatus, PlayerSummary, RoomSummary, RoundStats,
    classes,
};
pub use messages::{FromRoom, Relay, RoomId, ToRoom};
pub use parked::{Comeback, Restored};
pub use save_queue::{Batch, Outcome, SaveQueue};
pub use transport::{Traffic, Transport, is_not_ready};
