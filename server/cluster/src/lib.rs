//! The directory that the nodes of a Pincer cluster share: which nodes live, and which has each
//! room and each player. This crate is internal, and its interface may change in any release.
//!
//! Each operation is one Lua script, which Redis runs atomically; `lua/prelude.lua` lists the
//! keys. The nodes hold the truth and Redis only a copy, so it needs no persistence.

mod heartbeat;
mod inbox;
mod link;
mod lookup;
mod players;

use std::sync::Mutex;
use std::time::Duration;

use serde::Deserialize;
use tokio::sync::RwLock;

use heartbeat::Listed;
pub use heartbeat::{Listing, Pulse, Report, Status};
pub use inbox::Inbox;
use link::Link;
pub use lookup::{Found, Reservation};

/// Why the directory could not answer. No message holds a password.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The URL is not one of Redis.
    #[error("the Redis URL must be redis://[USER:PASSWORD@]HOST[:PORT], or rediss:// for TLS")]
    BadUrl,
    /// Redis is down, slow, or refuses.
    #[error("Redis is unavailable: {0}")]
    Unavailable(String),
    /// Another node is alive, and has not let the player go.
    #[error("another node still has that player")]
    Held,
}

/// A running server.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Node {
    /// New with each process.
    pub id: String,
    /// Where clients reach it.
    pub url: String,
}

/// One node's handle on the directory.
pub struct Directory {
    me: Node,
    /// How long a node outlives its last heartbeat. The other times are fractions of it.
    lease: Duration,
    link: Link,
    listed: Mutex<Listed>,
    /// Keeps names from being taken between a heartbeat's report and its arrival in Redis,
    /// where it would release them again.
    gate: RwLock<()>,
}

impl Directory {
    /// Nodes with the same `cluster` see each other. The first heartbeat connects.
    pub fn new(url: &str, cluster: &str, me: Node, lease: Duration) -> Result<Self, Error> {
        let link = Link::new(url, cluster, &me.id)?;
        Ok(Self { me, lease, link, listed: Mutex::default(), gate: RwLock::default() })
    }

    /// This node.
    pub fn me(&self) -> &Node {
        &self.me
    }

    /// How often [`heartbeat`](Self::heartbeat) is due.
    pub fn period(&self) -> Duration {
        self.lease / 5
    }

    /// How long the nodes get to list themselves again after an outage.
    fn settling_time(&self) -> Duration {
        self.period() * 3
    }

    fn listed(&self) -> std::sync::MutexGuard<'_, Listed> {
        self.listed.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    /// Repeats a call through a brief outage, and while the directory settles. Once an outage has
    /// lasted, it fails at once.
    async fn patiently<T, Call>(&self, mut call: impl FnMut() -> Call) -> Result<T, Error>
    where
        Call: Future<Output = Result<link::Reply<T>, Error>>,
    {
        let began = std::time::Instant::now();
        loop {
            let error = match call().await {
                Ok(link::Reply::Answer(answer)) => return Ok(answer),
                Ok(link::Reply::Settling) => Error::Unavailable("it has just restarted".into()),
                Err(error) => error,
            };
            if began.elapsed() > self.lease || self.link.outage() > self.settling_time() {
                return Err(error);
            }
            tokio::time::sleep(self.period() / 5).await;
        }
    }
}

fn room_name(code: &str) -> String {
    format!("r:{code}")
}

fn player_name(player: &str) -> String {
    format!("p:{player}")
}
