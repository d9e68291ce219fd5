//! The script's calls to the store, and their answers, between the room's terms and storage's.

use pincer_room::{Command, Score, StoreAnswer, StoreRequest};
use pincer_store::{Reply, Request};

use super::Keeper;

/// So that the answers which follow an outage do not delay those who are playing.
const ANSWERS_PER_TICK: usize = 256;

impl<C> Keeper<C> {
    pub(super) fn call_store(&mut self, ticket: u32, request: StoreRequest) {
        let request = match request {
            StoreRequest::Get { key } => Request::Get { key },
            StoreRequest::Set { key, value } => Request::Set { key, json: value.as_str().into() },
            StoreRequest::Add { key, amount } => Request::Add { key, amount },
            StoreRequest::Submit { board, player, name, score } => {
                Request::Submit { board, score: pincer_store::Score { player, name, score } }
            }
            StoreRequest::Top { board, count } => Request::Top { board, count },
        };
        self.pending.call(ticket, request);
    }

    pub(super) fn give_answers(&mut self) {
        for _ in 0..ANSWERS_PER_TICK {
            let is_free = !self.room.is_busy();
            let Some((ticket, replied)) = self.answers.pop_front_if(|_| is_free) else { break };
            // What the script makes of a sum is saved at once, since the store has paid already.
            if let Ok(Reply::Sum(_)) = replied {
                self.pending.hurry();
            }
            self.apply(Command::Answer { ticket, answer: replied.and_then(answer) });
        }
    }
}

fn answer(reply: Reply) -> Result<StoreAnswer, String> {
    let score = |pincer_store::Score { player, name, score }| Score { player, name, score };
    match reply {
        Reply::Json(json) => serde_json::from_str(&json)
            .map(StoreAnswer::Value)
            .map_err(|cause| format!("the stored value cannot be read: {cause}")),
        Reply::Sum(sum) => Ok(StoreAnswer::Value(sum.into())),
        Reply::Scores(scores) => Ok(StoreAnswer::Scores(scores.into_iter().map(score).collect())),
    }
}
