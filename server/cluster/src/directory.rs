//! One node's handle on the directory, and what it has listed there.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::sync::RwLock;

use crate::Error;
use crate::redis_client::{RedisClient, Reply};

/// A running server.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Node {
    /// New with each process.
    pub id: String,
    /// Where clients reach it.
    pub url: String,
}

/// A room in the directory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Listing {
    /// Its code.
    pub code: String,
    /// Its mode.
    pub mode: String,
    /// Whether lists show it.
    pub is_public: bool,
    /// What lists and look-ups give back.
    pub summary: String,
}

/// What Redis has of this node, if it has heartbeat number `beat`.
#[derive(Default)]
pub(crate) struct Listed {
    pub(crate) beat: u64,
    pub(crate) names: HashSet<String>,
    pub(crate) listings: HashMap<String, Listing>,
    pub(crate) was_listed: bool,
    /// A call failed, and may or may not have taken effect.
    pub(crate) is_doubtful: bool,
}

/// One node's handle on the directory.
pub struct Directory {
    pub(crate) me: Node,
    /// How long a node outlives its last heartbeat. The other times are fractions of it.
    pub(crate) lease: Duration,
    pub(crate) redis: RedisClient,
    pub(crate) listed: Mutex<Listed>,
    /// Keeps names from being taken between a heartbeat's report and its arrival in Redis,
    /// where it would release them again.
    pub(crate) gate: RwLock<()>,
}

impl Directory {
    /// Nodes with the same `cluster` see each other. The first heartbeat connects.
    pub fn new(url: &str, cluster: &str, me: Node, lease: Duration) -> Result<Self, Error> {
        let redis = RedisClient::new(url, cluster, &me.id)?;
        Ok(Self { me, lease, redis, listed: Mutex::default(), gate: RwLock::default() })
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
    pub(crate) fn settling_time(&self) -> Duration {
        self.period() * 3
    }

    pub(crate) fn listed(&self) -> std::sync::MutexGuard<'_, Listed> {
        self.listed.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    /// Repeats a call through a brief outage, and while the directory settles. Once an outage has
    /// lasted, it fails at once.
    pub(crate) async fn with_retries<T, Call>(
        &self,
        mut call: impl FnMut() -> Call,
    ) -> Result<T, Error>
    where
        Call: Future<Output = Result<Reply<T>, Error>>,
    {
        let began = std::time::Instant::now();
        loop {
            let error = match call().await {
                Ok(Reply::Answer(answer)) => return Ok(answer),
                Ok(Reply::Settling) => Error::Unavailable("it has just restarted".into()),
                Err(error) => error,
            };
            if began.elapsed() > self.lease || self.redis.outage() > self.settling_time() {
                return Err(error);
            }
            tokio::time::sleep(self.period() / 5).await;
        }
    }
}

pub(crate) fn room_name(code: &str) -> String {
    format!("r:{code}")
}

pub(crate) fn player_name(player: &str) -> String {
    format!("p:{player}")
}
