//! Bans. One that would do something other than what the operator meant is refused.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use pincer_protocol::message::{ErrorCode, Refusal};
use pincer_store::{BanTerms, Export};
use serde::Deserialize;
use serde_json::json;

use super::actions::{JsonBody, line, player_id, remove};
use super::{Answer, bad_request};
use crate::api_error::HttpError;
use crate::firewall::Caller;
use crate::http::App;

pub(super) async fn list(State(app): State<Arc<App>>) -> Answer {
    Ok(Json(json!({ "bans": app.admission.store.bans().await? })))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Ban {
    player: String,
    name: Option<String>,
    reason: Option<String>,
    seconds: Option<f64>,
    #[serde(default)]
    allow_unknown: bool,
    #[serde(default)]
    allow_shorter: bool,
}

pub(super) async fn add(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    JsonBody(ban): JsonBody<Ban>,
) -> Answer {
    let (store, player, seconds) = (&app.admission.store, player_id(&ban.player)?, ban.seconds);
    let reason = line(ban.reason)?.unwrap_or_else(|| "the operator banned you".into());
    let (length, given_name) = (seconds.map(length).transpose()?, line(ban.name)?);

    let kept = store.export(player).await?;
    if kept.is_empty() && !ban.allow_unknown && !is_playing(&app, player).await {
        return Err(HttpError::not_found("nobody with that id is playing, or has anything saved"));
    }
    let playing = app.node.read(|it| it.players("").find(|it| it.player == player));
    let name = playing.map(|it| it.name).or(given_name).or_else(|| saved_name(&kept));
    let terms = BanTerms { name, reason, length, may_shorten: ban.allow_shorter };
    // Stored first, or the player could come straight back.
    let Some(stored) = store.ban(player, &terms).await? else {
        let left = match store.ban_of(player).await?.and_then(|it| it.ends_at) {
            Some(_) => "for longer than that",
            None => "for good",
        };
        let message = format!("that player is already banned {left}");
        return Err(HttpError::new(StatusCode::CONFLICT, "conflict", message));
    };
    let why = Refusal::new(ErrorCode::Banned, &stored.reason).until(stored.ends_at);
    let kicked = remove(&app, player, why).await;
    tracing::info!(by = %caller.address(), player, reason = stored.reason, seconds, "banned");
    Ok(Json(json!({ "kicked": kicked })))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Unban {
    player: String,
}

pub(super) async fn lift(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    JsonBody(Unban { player }): JsonBody<Unban>,
) -> Answer {
    if !app.admission.store.unban(player_id(&player)?).await? {
        return Err(HttpError::not_found("that player is not banned"));
    }
    tracing::info!(by = %caller.address(), player, "lifted a ban");
    Ok(Json(json!({})))
}

async fn is_playing(app: &App, player: &str) -> bool {
    let is_here = app.node.read(|matchmaker| matchmaker.has_player(player));
    match &app.admission.cluster {
        Some(cluster) if !is_here => cluster.may_have(player).await,
        _ => is_here,
    }
}

fn saved_name(kept: &Export) -> Option<String> {
    let latest = kept.characters.iter().max_by_key(|it| it.saved_at)?;
    Some(latest.hero["name"].as_str()?.into())
}

fn length(seconds: f64) -> Result<Duration, HttpError> {
    let length = Duration::try_from_secs_f64(seconds).ok().filter(|length| !length.is_zero());
    length.ok_or_else(|| bad_request("`seconds` must be over 0, or absent for no end"))
}
