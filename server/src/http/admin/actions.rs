//! What the operator can do. Each action is logged with the address that asked for it.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{FromRequest, Request, State};
use axum::http::StatusCode;
use axum::{Extension, Json};
use pincer_protocol::message::{ErrorCode, Refusal, plain_line};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::{Answer, MAX_BODY, bad_request};
use crate::api_error::HttpError;
use crate::firewall::Caller;
use crate::http::App;
use crate::identity::is_player_id;
use crate::tasks::MAX_DRAIN_SECONDS;

/// Characters in a reason or an announcement.
const MAX_TEXT: usize = 500;

/// A JSON body whatever its `Content-Type`, so that `curl -d` is enough. None is `{}`.
pub(super) struct JsonBody<T>(pub(super) T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for JsonBody<T> {
    type Rejection = HttpError;

    async fn from_request(request: Request, state: &S) -> Result<Self, HttpError> {
        let body = Bytes::from_request(request, state).await;
        let body = body.map_err(|error| match error.status() {
            StatusCode::PAYLOAD_TOO_LARGE => {
                bad_request(format!("a body may have at most {MAX_BODY} bytes"))
            }
            _ => bad_request(error.body_text()),
        })?;
        let json = if body.is_empty() { b"{}" } else { &body[..] };
        serde_json::from_slice(json).map(Self).map_err(bad_request)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Kick {
    player: String,
    reason: Option<String>,
}

pub(super) async fn kick(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    JsonBody(Kick { player, reason }): JsonBody<Kick>,
) -> Answer {
    let reason = line(reason)?.unwrap_or_else(|| "the operator removed you".into());
    if !remove(&app, &player, Refusal::new(ErrorCode::Kicked, &reason)).await {
        return Err(HttpError::not_found("that player is not playing"));
    }
    tracing::info!(by = %caller.address(), player, reason, "kicked");
    Ok(Json(json!({})))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Announcement {
    text: String,
}

pub(super) async fn announce(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    JsonBody(Announcement { text }): JsonBody<Announcement>,
) -> Answer {
    let text = line(Some(text))?.ok_or_else(|| bad_request("the text is blank"))?;
    app.admission.cluster.iter().for_each(|cluster| cluster.announce(&text));
    app.node.update(|matchmaker, _| matchmaker.announce(&text));
    tracing::info!(by = %caller.address(), text, "announced");
    Ok(Json(json!({})))
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Reload {
    running: bool,
}

pub(super) async fn reload(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    JsonBody(Reload { running }): JsonBody<Reload>,
) -> Answer {
    tracing::info!(by = %caller.address(), running, "asked to reload");
    let failed = |cause| HttpError::new(StatusCode::UNPROCESSABLE_ENTITY, "reload_failed", cause);
    app.reloader.reload().await.map_err(failed)?;
    let rooms = if running { app.reloader.reach_running_rooms() } else { 0 };
    Ok(Json(json!({ "rooms": rooms })))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Drain {
    seconds: Option<f64>,
}

pub(super) async fn drain(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    JsonBody(Drain { seconds }): JsonBody<Drain>,
) -> Answer {
    if seconds.is_some_and(|it| !(0.0..=MAX_DRAIN_SECONDS).contains(&it)) {
        return Err(bad_request(format!("a drain may take 0 to {MAX_DRAIN_SECONDS} seconds")));
    }
    tracing::info!(by = %caller.address(), "asked to drain");
    app.node.drain(seconds.map_or(app.node.tasks.drain_timeout, Duration::from_secs_f64));
    Ok(Json(json!({})))
}

/// Removes and saves a player's hero, on whichever node it is. Says whether there was one.
pub(super) async fn remove(app: &App, player: &str, why: Refusal) -> bool {
    let was_here = app.node.update(|matchmaker, now| matchmaker.kick(player, why.clone(), now));
    match &app.admission.cluster {
        Some(cluster) if !was_here => cluster.kick(player, why).await,
        _ => was_here,
    }
}

/// The text as players will see it, unless that is blank.
pub(super) fn line(text: Option<String>) -> Result<Option<String>, HttpError> {
    let line = plain_line(&text.unwrap_or_default());
    if line.chars().count() > MAX_TEXT {
        return Err(bad_request(format!("a text may have {MAX_TEXT} characters")));
    }
    Ok(Some(line).filter(|line| !line.is_empty()))
}

/// A ban on a name would be stored, and would keep nobody out.
pub(super) fn player_id(text: &str) -> Result<&str, HttpError> {
    if !is_player_id(text) || text.len() > pincer_store::MAX_KEY {
        return Err(bad_request("a player's id is guest:… or user:…, and is not a name"));
    }
    Ok(text)
}
