//! `/api`: the game and its rooms. `openapi.json` describes it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, to_bytes};
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::header::{AUTHORIZATION, CONTENT_TYPE, HOST};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, Method, StatusCode};
use axum::routing::{any, get, post};
use axum::{Json, Router};
use pincer_node::{NewRoom, classes, refusal};
use pincer_protocol::message::{BINARY_SUBPROTOCOL, ErrorCode, Refusal};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::timeout;
use tower_http::cors::{Any, CorsLayer};

use super::{App, bearer_token};
use crate::api_error::HttpError;
use crate::storage;

const OPEN_API: &str = include_str!("openapi.json");
const DEFAULT_PAGE: usize = 100;
const MAX_PAGE: usize = 500;
const MAX_BODY: usize = 4096;
pub(super) const BODY_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_KEY: usize = 128;

type Answer = Result<Json<Value>, HttpError>;

pub(super) fn routes() -> Router<Arc<App>> {
    let cors = CorsLayer::new()
        .allow_origin(Any)
        .allow_methods([Method::GET, Method::POST])
        .allow_headers([AUTHORIZATION, CONTENT_TYPE])
        .max_age(Duration::from_secs(7200));
    Router::new()
        .route("/api/game", get(game))
        .route("/api/rooms", get(list_rooms).post(create_room))
        .route("/api/rooms/{code}", get(room))
        .route("/api/sign-in", post(sign_in))
        .route("/api/openapi.json", get(async || ([(CONTENT_TYPE, "application/json")], OPEN_API)))
        .route("/api/{*rest}", any(async || HttpError::no_such_route()))
        .method_not_allowed_fallback(async || HttpError::wrong_method())
        .layer(cors)
}

async fn game(State(app): State<Arc<App>>) -> Json<Value> {
    let blueprint = app.node.blueprint();
    let game = blueprint.game();
    let modes = game.modes.iter().map(|mode| {
        json!({
            "name": mode.name,
            "max_heroes": mode.max_heroes,
            "spectators": app.node.read(|matchmaker| matchmaker.takes_spectators(mode)),
            "look": mode.extra.look,
        })
    });
    let classes = classes(game).map(|(kind, name)| {
        let mut class = json!({ "name": name, "look": game.kinds[kind].look });
        if let Some(sprite) = &game.kinds[kind].sprite {
            class["sprite"] = sprite.as_str().into();
        }
        class
    });
    let named = game.extra.look.values().filter_map(Value::as_str);
    let assets = BTreeMap::from_iter(named.filter_map(|name| game.assets.get_key_value(name)));
    Json(json!({
        "name": game.name,
        "protocol": BINARY_SUBPROTOCOL,
        "modes": Vec::from_iter(modes),
        "classes": Vec::from_iter(classes),
        "look": game.extra.look,
        "assets": assets,
        "guests": app.admission.identity.allows_guests(),
    }))
}

#[derive(Deserialize)]
struct Page {
    mode: Option<String>,
    after: Option<String>,
    limit: Option<usize>,
}

async fn list_rooms(
    State(app): State<Arc<App>>,
    query: Result<Query<Page>, QueryRejection>,
) -> Answer {
    let Query(Page { mode, after, limit }) = query.map_err(|it| bad_message(it.body_text()))?;
    let limit = Some(limit.unwrap_or(DEFAULT_PAGE)).filter(|it| (1..=MAX_PAGE).contains(it));
    let limit = limit.ok_or_else(|| bad_message(format!("limit must be from 1 to {MAX_PAGE}")))?;
    let after = after.unwrap_or_default().to_ascii_uppercase();
    let (mode, count) = (mode.as_deref(), limit + 1);
    let mut rooms = match &app.admission.cluster {
        Some(cluster) => cluster.public_rooms(mode, &after, count).await?,
        None => app.node.read(|matchmaker| matchmaker.public_rooms(mode, &after, count))?,
    };
    let next = (rooms.len() > limit).then(|| rooms[limit - 1].code.clone());
    rooms.truncate(limit);
    Ok(Json(json!({ "rooms": rooms, "next": next })))
}

async fn room(State(app): State<Arc<App>>, code: Result<Path<String>, PathRejection>) -> Answer {
    let Path(code) = code.map_err(|_| refusal(ErrorCode::RoomNotFound))?;
    let room = match (app.node.read(|matchmaker| matchmaker.room(&code)), &app.admission.cluster) {
        (None, Some(cluster)) => cluster.room(&code).await?,
        (here, _) => here.ok_or_else(|| refusal(ErrorCode::RoomNotFound))?,
    };
    Ok(Json(json!(room)))
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct RoomRequest {
    mode: Option<String>,
    private: Option<bool>,
    key: Option<String>,
}

async fn create_room(
    State(app): State<Arc<App>>,
    headers: HeaderMap,
    body: Body,
) -> Result<(StatusCode, Json<Value>), HttpError> {
    let RoomRequest { mode, private, key } = read_body(body).await?;
    if key.as_ref().is_some_and(|key| !(1..=MAX_KEY).contains(&key.chars().count())) {
        return Err(bad_message(format!("a key must have from 1 to {MAX_KEY} characters")));
    }
    // Whoever could not join may not open a room either.
    let verified = app.admission.identity.verify(bearer_token(&headers)).await?;
    storage::check_ban(&app.admission.store, &verified).await?;

    let new = NewRoom { mode, is_private: private.unwrap_or(true), key };
    let room = match &app.admission.cluster {
        Some(cluster) => cluster.create_room(new).await?,
        None => app.node.update(|matchmaker, now| matchmaker.create_room(new, now))?,
    };
    let mut answer = json!(room);
    answer["invite"] = format!("{}/?room={}", site(&app, &headers), room.code).into();
    Ok((StatusCode::CREATED, Json(answer)))
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct SignInRequest {
    guest: String,
}

async fn sign_in(State(app): State<Arc<App>>, headers: HeaderMap, body: Body) -> Answer {
    let SignInRequest { guest } = read_body(body).await?;
    Ok(Json(json!(app.admission.sign_guest_in(&guest, bearer_token(&headers)).await?)))
}

async fn read_body<T: Default + DeserializeOwned>(body: Body) -> Result<T, HttpError> {
    let body = timeout(BODY_TIMEOUT, to_bytes(body, MAX_BODY)).await;
    let body = body.map_err(|_| bad_message("the body did not come in time"))?.map_err(|_| {
        Refusal::new(ErrorCode::TooLarge, format!("a body may have at most {MAX_BODY} bytes"))
    })?;
    match body.trim_ascii_start() {
        [] => Ok(T::default()),
        // serde would also take an array of the fields.
        [b'{', ..] => serde_json::from_slice(&body).map_err(|it| bad_message(it.to_string())),
        _ => Err(bad_message("the body must be a JSON object")),
    }
}

/// This server as the caller reached it. Only the caller is told, so it need not be trusted.
fn site(app: &App, headers: &HeaderMap) -> String {
    let host = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let scheme = if is_secure(app, headers) { "https" } else { "http" };
    host.map(|host| format!("{scheme}://{host}")).unwrap_or_default()
}

/// Whether the caller says that it came by TLS.
pub(super) fn is_secure(app: &App, headers: &HeaderMap) -> bool {
    app.tls.is_some() || headers.get("x-forwarded-proto").is_some_and(|it| it == "https")
}

fn bad_message(message: impl Into<String>) -> HttpError {
    Refusal::new(ErrorCode::BadMessage, message).into()
}
