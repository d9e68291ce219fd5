//! One node for each player.

use std::time::{Duration, Instant};

use serde::Serialize;

use crate::directory::player_name;
use crate::redis_client::{Reply, script};
use crate::{Directory, Error, Node};

const FIRST_PAUSE: Duration = Duration::from_millis(20);

#[derive(Serialize)]
struct TakeRequest<'a> {
    name: &'a str,
    is_new: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
}

impl Directory {
    /// Makes a player this node's, for as long as its reports name the player.
    ///
    /// Another node that has the player is sent `plea`, and waited for until it lets go or its
    /// lease ends. A player is never taken from a live node.
    pub async fn take_player(&self, player: &str, plea: &str) -> Result<(), Error> {
        let name = player_name(player);
        let deadline = Instant::now() + self.lease + self.period() * 2;
        let (mut pause, mut last_plea) = (FIRST_PAUSE, None::<Instant>);
        loop {
            // Again now and then, since the player may have passed to a third node.
            let is_due = last_plea.is_none_or(|time| time.elapsed() >= self.period());
            last_plea = if is_due { Some(Instant::now()) } else { last_plea };
            let request =
                TakeRequest { name: &name, is_new: false, message: is_due.then_some(plea) };
            if self.with_retries(|| self.take(&request)).await?.is_none() {
                return Ok(());
            }
            if Instant::now() >= deadline {
                return Err(Error::Held);
            }
            tokio::time::sleep(pause).await;
            pause = (pause * 2).min(self.period() / 4);
        }
    }

    /// Takes a player whose id was made just now, which needs no waiting.
    pub async fn take_new_player(&self, player: &str) -> Result<(), Error> {
        let request = TakeRequest { name: &player_name(player), is_new: true, message: None };
        self.take(&request).await.map(drop)
    }

    /// The node that has a player, if a live one does.
    pub async fn find_player(&self, player: &str) -> Result<Option<Node>, Error> {
        let request = serde_json::json!({ "name": player_name(player) });
        self.with_retries(|| self.redis.run(script!("holder"), &request)).await
    }

    /// Answers with the node that is in the way, if one is.
    async fn take(&self, request: &TakeRequest<'_>) -> Result<Reply<Option<String>>, Error> {
        let _no_heartbeat = self.gate.read().await;
        let reply = self.redis.run(script!("take"), request).await;
        match &reply {
            Ok(Reply::Answer(None)) => drop(self.listed().names.insert(request.name.into())),
            Ok(_) => {}
            Err(_) => self.listed().is_doubtful = true,
        }
        reply
    }
}
