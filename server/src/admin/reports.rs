//! What the operator can ask.

use std::cmp::Reverse;
use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use serde::Deserialize;
use serde_json::json;

use super::{Answer, bad_request};
use crate::http::HttpError;
use crate::server::Server;

/// Rooms or players in one answer, which is made on the thread that keeps time.
const MAX_ROWS: usize = 500;

fn read_query<T>(query: Result<Query<T>, QueryRejection>) -> Result<T, HttpError> {
    query.map(|Query(query)| query).map_err(|rejection| bad_request(rejection.body_text()))
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Since {
    after: f64,
}

pub(super) async fn status(
    State(server): State<Arc<Server>>,
    query: Result<Query<Since>, QueryRejection>,
) -> Answer {
    let (blueprint, metrics) = (server.blueprint(), &server.metrics);
    Ok(Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "game": blueprint.game().name,
        "tick_rate": blueprint.tick_rate(),
        "uptime": server.started.elapsed().as_secs_f64(),
        "draining": server.is_stopping(),
        "rooms": metrics.rooms.get(),
        "heroes": metrics.heroes.get(),
        "monsters": metrics.monsters.get(),
        "connections": metrics.connections.get(),
        "history": server.admin.history.after(read_query(query)?.after),
    })))
}

pub(super) async fn rooms(State(server): State<Arc<Server>>) -> Answer {
    let mut rooms = server.rooms();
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
    State(server): State<Arc<Server>>,
    query: Result<Query<Filter>, QueryRejection>,
) -> Answer {
    let Filter { room, search } = read_query(query)?;
    let search = search.trim().to_lowercase();
    let is_found = |text: &str| search.is_empty() || text.to_lowercase().contains(&search);
    let codes = match room {
        Some(code) => vec![code.to_ascii_uppercase()],
        None => server.rooms().into_iter().map(|room| room.code).collect(),
    };
    let (mut rows, mut total) = (Vec::new(), 0);
    for code in codes {
        let players = server.players(&code).unwrap_or_default();
        for player in players.iter().filter(|it| is_found(&it.name) || is_found(&it.player)) {
            total += 1;
            if rows.len() < MAX_ROWS {
                let mut row = json!(player);
                row["room"] = json!(code);
                rows.push(row);
            }
        }
        // A full server has too many to go through between two ticks of its rooms.
        tokio::task::yield_now().await;
    }
    Ok(Json(json!({ "players": rows, "total": total })))
}

pub(super) async fn bans(State(server): State<Arc<Server>>) -> Answer {
    Ok(Json(json!({ "bans": server.store().bans().await? })))
}

pub(super) async fn pass(State(server): State<Arc<Server>>) -> Answer {
    Ok(Json(json!({ "pass": server.admin.secrets.as_ref().map(|secrets| &secrets.pass) })))
}
