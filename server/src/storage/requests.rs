//! Scripts' use of the store that all rooms share.

use std::sync::Arc;
use std::time::Duration;

use pincer_room::limits::MAX_STORE_REQUESTS;
use pincer_room::{Score, StoreAnswer, StoreRequest};
use pincer_store::{Error, Store};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};

use crate::desk::{Order, RoomId};
use crate::server::Server;

/// For all rooms together, so that scripts leave connections free for saves.
pub(crate) const MAX_RUNNING_REQUESTS: usize = 4;
/// From when a script asks, the wait for its turn included.
const TIMEOUT: Duration = Duration::from_secs(10);

struct Pending {
    ticket: u32,
    request: StoreRequest,
    deadline: Instant,
}

/// One room's requests, which run in order. Those that wait still run after the room has ended.
pub(crate) struct Requests(mpsc::Sender<Pending>);

impl Requests {
    pub(crate) fn start(server: &Arc<Server>, room: RoomId) -> Self {
        let (sender, queue) = mpsc::channel(MAX_STORE_REQUESTS);
        server.spawn_on_storage(serve(server.clone(), room, queue));
        Self(sender)
    }

    /// The answer comes to the room as an order, unless this fails.
    pub(crate) fn send(&self, ticket: u32, request: StoreRequest) -> Result<(), String> {
        let pending = Pending { ticket, request, deadline: Instant::now() + TIMEOUT };
        let full = |_| format!("{MAX_STORE_REQUESTS} store requests are already waiting");
        self.0.try_send(pending).map_err(full)
    }
}

async fn serve(server: Arc<Server>, room: RoomId, mut queue: mpsc::Receiver<Pending>) {
    while let Some(Pending { ticket, request, deadline }) = queue.recv().await {
        let run = async {
            let _turn = server.request_turns.acquire().await;
            answer(server.store(), request).await.map_err(|error| error.to_string())
        };
        let late = |_| Err("the database did not answer in time".to_owned());
        let answer = timeout_at(deadline, run).await.unwrap_or_else(late);
        server.metrics.store_requests.inc();
        server.metrics.store_request_failures.inc_by(answer.is_err().into());
        server.tell(room, Order::Answer { ticket, answer });
    }
}

pub(crate) async fn answer(store: &Store, request: StoreRequest) -> Result<StoreAnswer, Error> {
    Ok(StoreAnswer::Value(match request {
        StoreRequest::Get { key } => store.get(&key).await?,
        StoreRequest::Set { key, value } => {
            let value = value.to_value();
            store.set(&key, &value).await?;
            value
        }
        StoreRequest::Add { key, amount } => store.add(&key, amount).await?.into(),
        StoreRequest::Submit { board, player, name, score } => {
            store.submit(&board, &pincer_store::Score { player, name, score }).await?;
            Value::Null
        }
        StoreRequest::Top { board, count } => {
            let score = |pincer_store::Score { player, name, score }| Score { player, name, score };
            let scores = store.top(&board, count).await?;
            return Ok(StoreAnswer::Scores(scores.into_iter().map(score).collect()));
        }
    }))
}
