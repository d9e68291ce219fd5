//! How a stop ended. Nobody can ask afterwards, so the console keeps a request waiting for it.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use serde_json::json;
use tokio::sync::watch;
use tokio::time::timeout;

use super::Answer;
use crate::http::App;

/// Less than any proxy waits for an answer.
const LONGEST_WAIT: Duration = Duration::from_secs(25);
/// For those who are waiting to be answered.
const LAST_WORD: Duration = Duration::from_secs(1);

/// `None` while the server runs.
#[derive(Default)]
pub(crate) struct Outcome(watch::Sender<Option<Result<(), String>>>);

impl Outcome {
    /// Returns once each waiting request has its answer.
    pub(crate) async fn tell(&self, outcome: &Result<(), String>) {
        self.0.send_replace(Some(outcome.clone()));
        let _ = timeout(LAST_WORD, self.0.closed()).await;
    }
}

pub(super) async fn wait(State(app): State<Arc<App>>) -> Answer {
    let mut outcome = app.admin.outcome.0.subscribe();
    let _ = timeout(LONGEST_WAIT, outcome.wait_for(Option::is_some)).await;
    let outcome = outcome.borrow().clone();
    Ok(Json(json!({ "stopped": outcome.is_some(), "error": outcome.and_then(Result::err) })))
}
