//! Which node is the coordinator, that keeps the parties.

use serde_json::json;

use crate::redis_client::script;
use crate::{Directory, Error};

impl Directory {
    /// The coordinator's id. If there is none, this node becomes it, for as long as it calls this
    /// within each lease. It `is_incumbent` if it was the coordinator at the last answer.
    pub async fn elect(&self, is_incumbent: bool) -> Result<Option<String>, Error> {
        let lease_ms = self.lease.as_millis() as u64;
        let request = json!({ "is_incumbent": is_incumbent, "lease_ms": lease_ms });
        self.redis.ask(script!("elect"), &request).await
    }

    /// Lets another node take over at once, if this one is the coordinator.
    pub async fn resign(&self) -> Result<(), Error> {
        self.redis.ask(script!("elect"), &json!({ "is_resigning": true })).await
    }
}
