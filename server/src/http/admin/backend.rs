//! How the team's backend reaches players and rooms: mail, topics and tells.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use pincer_node::Relay;
use pincer_protocol::limits::MAX_MESSAGE_NAME;
use pincer_protocol::message::{check_depth, parse_exactly};
use pincer_room::limits::{MAX_ENVELOPE_BYTES, MAX_STORE_KEY};
use pincer_room::{Envelope, JsonText};
use pincer_store::{Error, MAX_MAIL_BYTES, Mail, Posted};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::actions::{JsonBody, player_id};
use super::{Answer, bad_request};
use crate::api_error::HttpError;
use crate::firewall::Caller;
use crate::http::App;

type Data = Option<Box<RawValue>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MailBody {
    player: String,
    name: String,
    data: Data,
    key: Option<String>,
}

pub(super) async fn mail(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    JsonBody(MailBody { player, name, data, key }): JsonBody<MailBody>,
) -> Answer {
    let key = key.filter(|key| (1..=MAX_STORE_KEY).contains(&key.len())).ok_or_else(|| {
        bad_request(format!("give a `key` of 1 to {MAX_STORE_KEY} bytes, so that a retry is safe"))
    })?;
    let mail = Mail {
        player: player_id(&player)?.into(),
        name: checked_name(name)?,
        json: checked_data(data, MAX_MAIL_BYTES)?.as_str().into(),
        key: Some(key),
    };
    let posted = app.admission.store.post(&mail).await.map_err(|error| match error {
        Error::Refused(why) => HttpError::new(StatusCode::CONFLICT, "mailbox_full", why),
        error => error.into(),
    });
    let Posted { player, is_duplicate, is_delivered } = posted?;
    if !is_duplicate {
        tracing::info!(by = %caller.address(), player, name = mail.name, "sent mail");
    }
    // For a duplicate too, in case the first try was cut short here.
    if !is_delivered {
        let news = Relay::Mail { player: player.clone() };
        app.node.update(|matchmaker, now| matchmaker.relay(news, now));
    }
    Ok(Json(json!({ "player": player, "duplicate": is_duplicate, "delivered": is_delivered })))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PublishBody {
    topic: String,
    data: Data,
}

pub(super) async fn publish(
    State(app): State<Arc<App>>,
    JsonBody(PublishBody { topic, data }): JsonBody<PublishBody>,
) -> Answer {
    relay(&app, Relay::Topic(envelope(topic, data)?))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TellBody {
    player: String,
    name: String,
    data: Data,
}

pub(super) async fn tell(
    State(app): State<Arc<App>>,
    JsonBody(TellBody { player, name, data }): JsonBody<TellBody>,
) -> Answer {
    relay(&app, Relay::Tell { player: player_id(&player)?.into(), envelope: envelope(name, data)? })
}

fn relay(app: &App, relay: Relay) -> Answer {
    match app.node.update(|matchmaker, now| matchmaker.relay(relay, now)) {
        true => Ok(Json(json!({}))),
        false => Err(HttpError::too_many("this node is publishing too fast", Duration::ZERO)),
    }
}

fn envelope(name: String, data: Data) -> Result<Envelope, HttpError> {
    let data = checked_data(data, MAX_ENVELOPE_BYTES)?;
    Ok(Envelope { name: checked_name(name)?, data, room: None })
}

fn checked_name(name: String) -> Result<String, HttpError> {
    let name = Some(name).filter(|it| (1..=MAX_MESSAGE_NAME).contains(&it.chars().count()));
    name.ok_or_else(|| bad_request(format!("a name must have 1 to {MAX_MESSAGE_NAME} characters")))
}

fn checked_data(data: Data, most_bytes: usize) -> Result<JsonText, HttpError> {
    let data = data.map_or(Ok(Value::Null), |it| parse_exactly(it.get())).map_err(bad_request)?;
    check_depth(&data).map_err(|refusal| bad_request(refusal.message))?;
    let data = Some(JsonText::from(data)).filter(|it| it.as_str().len() <= most_bytes);
    data.ok_or_else(|| bad_request(format!("`data` may have at most {most_bytes} bytes")))
}
