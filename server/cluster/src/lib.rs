//! The directory that the nodes of a Pincer cluster share: which nodes live, and which has each
//! room and each player. This crate is internal, and its interface may change in any release.
//!
//! Each operation is one Lua script, which Redis runs atomically; `lua/prelude.lua` lists the
//! keys. The nodes hold the truth and Redis only a copy, so it needs no persistence.

mod directory;
mod election;
mod error;
mod heartbeat;
mod inbox;
mod lookup;
mod players;
mod redis_client;

pub use directory::{Directory, Listing, Node};
pub use error::Error;
pub use heartbeat::{Pulse, Report, Status};
pub use inbox::Inbox;
pub use lookup::{Found, Reservation};
