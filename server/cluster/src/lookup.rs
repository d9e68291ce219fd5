//! Finding rooms and nodes, and choosing nodes. No call here costs more as rooms are added.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::redis_client::script;
use crate::{Directory, Error, Node};

/// How long a retried request to open a room goes to the node that the first went to.
const PIN: Duration = Duration::from_secs(600);

/// A seat that is counted as taken while its player is on the way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reservation {
    /// Unique.
    pub id: String,
    /// The mode that the seat is in.
    pub mode: String,
}

/// Where a code leads.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Found {
    /// The node that has claimed it.
    pub node: Node,
    /// None if that node has not listed a room with it yet.
    pub summary: Option<String>,
}

impl Directory {
    /// The node for a quick join: the one with the fewest free seats in the mode, so that players
    /// meet, or else the least loaded. None if no node takes players.
    pub async fn reserve_seat(
        &self,
        reservation: &Reservation,
        max_heroes: u32,
    ) -> Result<Option<Node>, Error> {
        let Reservation { id, mode } = reservation;
        self.place(json!({ "id": id, "mode": mode, "max_heroes": max_heroes.max(1) })).await
    }

    /// The least loaded node, for the room that request `id` opens. Requests with the same `key`
    /// get the same node while it lives, so that it can tell that they are one.
    pub async fn place_room(&self, id: &str, key: Option<&str>) -> Result<Option<Node>, Error> {
        let mut request = json!({ "id": id, "pin_ms": PIN.as_millis() as u64 });
        if let Some(key) = key {
            request["key"] = json!(key);
        }
        self.place(request).await
    }

    /// Where a code leads, if a live node has it.
    pub async fn find_room(&self, code: &str) -> Result<Option<Found>, Error> {
        let request = json!({ "code": code });
        self.with_retries(|| self.redis.run(script!("find"), &request)).await
    }

    /// The node with this id, if it lives.
    pub async fn find_node(&self, id: &str) -> Result<Option<Node>, Error> {
        let request = json!({ "id": id });
        self.with_retries(|| self.redis.run(script!("node"), &request)).await
    }

    /// The summaries of up to `count` public rooms whose codes follow `after`, in order of code.
    pub async fn public_rooms(
        &self,
        mode: Option<&str>,
        after: &str,
        count: usize,
    ) -> Result<Vec<String>, Error> {
        let mut request = json!({ "after": after, "count": count });
        if let Some(mode) = mode {
            request["mode"] = json!(mode);
        }
        let page: Option<_> = self.redis.ask(script!("page"), &request).await?;
        Ok(page.unwrap_or_default())
    }

    async fn place(&self, mut request: Value) -> Result<Option<Node>, Error> {
        request["promise_ms"] = json!(self.lease.as_millis() as u64);
        // A node that has missed two heartbeats is sent nobody, though it is not yet given up.
        request["margin_ms"] = json!((self.lease / 2).as_millis() as u64);
        self.with_retries(|| self.redis.run(script!("place"), &request)).await
    }
}
