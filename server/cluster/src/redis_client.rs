//! The connection to Redis. Any failure drops it, so that calls fail at once instead of queuing
//! behind a dead server, and the next heartbeat makes a new one.

use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use redis::aio::MultiplexedConnection;
use redis::{AsyncConnectionConfig, Client, RedisError, Script};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The version of the keys and of the messages between nodes.
const FORMAT: u32 = 1;
pub(crate) const TIMEOUT: Duration = Duration::from_secs(2);

/// The script of this name in `lua/`.
macro_rules! script {
    ($name:literal) => {{
        const SOURCE: &str =
            concat!(include_str!("lua/prelude.lua"), include_str!(concat!("lua/", $name, ".lua")));
        static SCRIPT: std::sync::LazyLock<redis::Script> =
            std::sync::LazyLock::new(|| redis::Script::new(SOURCE));
        &*SCRIPT
    }};
}
pub(crate) use script;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reply<T> {
    Answer(T),
    /// Nodes are listing themselves again, so the answer is not known yet.
    Settling,
}

enum State {
    Up(MultiplexedConnection),
    Down { since: Instant, cause: Error },
}

pub(crate) struct RedisClient {
    pub(crate) client: Client,
    pub(crate) prefix: String,
    node: String,
    state: Mutex<State>,
}

impl RedisClient {
    pub(crate) fn new(url: &str, cluster: &str, node: &str) -> Result<Self, Error> {
        let cause = Error::Unavailable("not connected yet".into());
        Ok(Self {
            client: Client::open(url).map_err(|_| Error::BadUrl)?,
            prefix: format!("pincer:{FORMAT}:{cluster}:"),
            node: node.into(),
            state: Mutex::new(State::Down { since: Instant::now(), cause }),
        })
    }

    /// Connects, if need be.
    pub(crate) async fn reconnect(&self) -> Result<(), Error> {
        if self.connection().is_err() {
            let connected = connect(&self.client, TIMEOUT).await;
            *self.state() = State::Up(connected.map_err(|error| self.fail(error))?);
        }
        Ok(())
    }

    /// How long it has been down.
    pub(crate) fn outage(&self) -> Duration {
        match &*self.state() {
            State::Up(_) => Duration::ZERO,
            State::Down { since, .. } => since.elapsed(),
        }
    }

    pub(crate) async fn run<T: DeserializeOwned>(
        &self,
        script: &Script,
        request: &impl Serialize,
    ) -> Result<Reply<T>, Error> {
        let garbled = |cause: serde_json::Error| Error::Unavailable(cause.to_string());
        let mut connection = self.connection()?;
        let mut call = script.arg(&self.prefix);
        call.arg(&self.node).arg(serde_json::to_string(request).map_err(garbled)?);
        let reply = call.invoke_async::<String>(&mut connection).await;
        serde_json::from_str(&reply.map_err(|error| self.fail(error.into()))?).map_err(garbled)
    }

    /// Runs a script whose reply is always an answer.
    pub(crate) async fn ask<T: DeserializeOwned>(
        &self,
        script: &Script,
        request: &impl Serialize,
    ) -> Result<T, Error> {
        match self.run(script, request).await? {
            Reply::Answer(answer) => Ok(answer),
            Reply::Settling => Err(Error::Unavailable("it has just restarted".into())),
        }
    }

    fn connection(&self) -> Result<MultiplexedConnection, Error> {
        match &*self.state() {
            State::Up(connection) => Ok(connection.clone()),
            State::Down { cause, .. } => Err(cause.clone()),
        }
    }

    fn fail(&self, error: Error) -> Error {
        let mut state = self.state();
        let since = if let State::Down { since, .. } = *state { since } else { Instant::now() };
        *state = State::Down { since, cause: error.clone() };
        error
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}

pub(crate) async fn connect(
    client: &Client,
    response_timeout: Duration,
) -> Result<MultiplexedConnection, Error> {
    let config = AsyncConnectionConfig::new()
        .set_connection_timeout(Some(TIMEOUT))
        .set_response_timeout(Some(response_timeout));
    Ok(client.get_multiplexed_async_connection_with_config(&config).await?)
}

impl From<RedisError> for Error {
    fn from(error: RedisError) -> Self {
        Self::Unavailable(error.to_string())
    }
}
