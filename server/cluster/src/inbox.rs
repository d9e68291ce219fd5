//! Messages between nodes. Each waits in its node's list, so a brief outage loses none.

use std::time::Duration;

use redis::Client;
use redis::aio::MultiplexedConnection;
use serde_json::json;

use crate::directory::player_name;
use crate::redis_client::{self, script};
use crate::{Directory, Error};

/// How long one read waits. Its end also shows that the connection still works.
const WAIT: Duration = Duration::from_secs(2);
const MESSAGES_PER_READ: usize = 256;

/// The messages for one node, on a connection of their own.
pub struct Inbox {
    client: Client,
    key: String,
    connection: Option<MultiplexedConnection>,
}

impl Directory {
    /// Posts a message to a node.
    pub async fn send(&self, node: &str, message: &str) -> Result<(), Error> {
        self.redis.ask(script!("send"), &json!({ "to": node, "message": message })).await
    }

    /// Posts a message to the node that has a player, and says whether another node does.
    pub async fn send_to_holder(&self, player: &str, message: &str) -> Result<bool, Error> {
        let request = json!({ "owner_of": player_name(player), "message": message });
        self.with_retries(|| self.redis.run(script!("send"), &request)).await
    }

    /// Posts a message to every other live node.
    pub async fn broadcast(&self, message: &str) -> Result<(), Error> {
        self.redis.ask(script!("send"), &json!({ "message": message })).await
    }

    /// This node's messages.
    pub fn inbox(&self) -> Inbox {
        let key = format!("{}inbox:{}", self.redis.prefix, self.me.id);
        Inbox { client: self.redis.client.clone(), key, connection: None }
    }
}

impl Inbox {
    /// The next messages in order, or none after a few seconds.
    pub async fn receive(&mut self) -> Result<Vec<String>, Error> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => redis_client::connect(&self.client, WAIT + redis_client::TIMEOUT).await?,
        };
        let mut read = redis::pipe();
        read.cmd("BLPOP").arg(&self.key).arg(WAIT.as_secs());
        read.cmd("LPOP").arg(&self.key).arg(MESSAGES_PER_READ);
        let (first, rest): (Option<(String, String)>, Option<Vec<String>>) =
            read.query_async(&mut connection).await?;
        self.connection = Some(connection);
        Ok(first.map(|(_, message)| message).into_iter().chain(rest.unwrap_or_default()).collect())
    }
}
