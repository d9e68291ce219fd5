//! The store's answers to the script.

use pincer_records::Reply;
use pincer_room::{Command, StoreAnswer};

use super::RoomHost;

/// So that the answers which follow an outage do not delay those who are playing.
const ANSWERS_PER_TICK: usize = 256;

impl RoomHost {
    pub(super) fn give_answers(&mut self) {
        for _ in 0..ANSWERS_PER_TICK {
            let is_free = !self.room.is_busy();
            let Some((ticket, replied)) = self.answers.pop_front_if(|_| is_free) else { break };
            // What the script makes of a sum is saved at once, since the store has paid already.
            self.next_checkpoint.is_urgent |= matches!(replied, Ok(Reply::Sum(_)));
            self.apply(Command::Answer { ticket, answer: replied.and_then(answer) });
        }
    }
}

fn answer(reply: Reply) -> Result<StoreAnswer, String> {
    match reply {
        Reply::Json(json) => serde_json::from_str(&json)
            .map(StoreAnswer::Value)
            .map_err(|cause| format!("the stored value cannot be read: {cause}")),
        Reply::Sum(sum) => Ok(StoreAnswer::Value(sum.into())),
        Reply::Scores(scores) => Ok(StoreAnswer::Scores(scores)),
        Reply::Mail(letters) => Ok(StoreAnswer::Mail(letters)),
    }
}
