//! What the operator can ask.

use std::cmp::Reverse;
use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use pincer_node::PlayerSummary;
use serde::Deserialize;
use serde_json::json;

use super::{Answer, bad_request};
use crate::api_error::HttpError;
use crate::http::App;

/// Rooms or players in one answer, which is made on the thread that keeps time.
const MAX_ROWS: usize = 500;
/// A full server has too many to go through between two ticks.
const PLAYERS_PER_TURN: usize = 256;

fn read_query<T>(query: Result<Query<T>, QueryRejection>) -> Result<T, HttpError> {
    query.map(|Query(query)| query).map_err(|rejection| bad_request(rejection.body_text()))
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Since {
    after: f64,
}

pub(super) async fn status(
    State(app): State<Arc<App>>,
    query: Result<Query<Since>, QueryRejection>,
) -> Answer {
    let (blueprint, metrics) = (app.node.blueprint(), &app.node.metrics);
    Ok(Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "game": blueprint.game().name,
        "tick_rate": blueprint.tick_rate(),
        "uptime": app.started.elapsed().as_secs_f64(),
        "draining": app.node.tasks.is_draining(),
        "drain_seconds": app.node.tasks.drain_left().map(|it| it.as_secs_f64()),
        "problems": app.admin.health.problems(),
        "rooms": metrics.rooms.get(),
        "heroes": metrics.heroes.get(),
        "monsters": metrics.monsters.get(),
        "connections": metrics.connections.get(),
        "history": app.admin.history.after(read_query(query)?.after),
    })))
}

pub(super) async fn rooms(State(app): State<Arc<App>>) -> Answer {
    let mut rooms = app.node.read(|matchmaker| matchmaker.rooms());
    let total = rooms.len();
    rooms.sort_by_key(|room| Reverse(room.heroes));
    rooms.truncate(MAX_ROWS);
    Ok(Json(json!({ "rooms": rooms, "total": total })))
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Filter {
    room: Option<String>,
    search: String,
}

pub(super) async fn players(
    State(app): State<Arc<App>>,
    query: Result<Query<Filter>, QueryRejection>,
) -> Answer {
    let Filter { room, search } = read_query(query)?;
    let search = search.trim().to_lowercase();
    let is_found = |text: &str| search.is_empty() || text.to_lowercase().contains(&search);
    let is_wanted = |it: &PlayerSummary| {
        room.as_ref().is_none_or(|room| room.eq_ignore_ascii_case(&it.room))
            && (is_found(&it.name) || is_found(&it.player))
    };
    let (mut rows, mut total, mut after) = (Vec::new(), 0, String::new());
    loop {
        let page = app.node.read(|it| Vec::from_iter(it.players(&after).take(PLAYERS_PER_TURN)));
        let Some(last) = page.last() else { break };
        after.clone_from(&last.player);
        rows.extend(page.into_iter().filter(is_wanted).inspect(|_| total += 1));
        rows.truncate(MAX_ROWS);
        tokio::task::yield_now().await;
    }
    rows.sort_by_cached_key(|row| (row.room.clone(), row.hero));
    Ok(Json(json!({ "players": rows, "total": total })))
}

pub(super) async fn listeners(State(app): State<Arc<App>>) -> Answer {
    Ok(Json(json!({ "listeners": app.node.metrics.listeners.totals() })))
}

pub(super) async fn pass(State(app): State<Arc<App>>) -> Answer {
    Ok(Json(json!({ "pass": app.admin.secrets.as_ref().map(|secrets| &secrets.pass) })))
}
