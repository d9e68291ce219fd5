//! The checks that a request passes before it reaches its route.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, HOST, ORIGIN, RETRY_AFTER};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde_json::json;

use super::usage::Act;
use super::{Guard, Visitor, origins};
use crate::server::Server;

pub(crate) async fn screen(
    State(server): State<Arc<Server>>,
    Extension(visitor): Extension<Visitor>,
    request: Request,
    next: Next,
) -> Response {
    let guard = &server.guard;
    let refusal = match request.uri().path() {
        "/ws" => refuse_page(guard, &visitor, &request),
        "/metrics" => refuse_scraper(guard, &visitor),
        path if path.starts_with("/api/") => refuse_call(guard, &visitor, &request),
        _ => None,
    };
    match refusal {
        Some(refusal) => refusal,
        None => next.run(request).await,
    }
}

fn refuse_page(guard: &Guard, visitor: &Visitor, request: &Request) -> Option<Response> {
    let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let origin = text(ORIGIN)?;
    if origins::is_allowed(&guard.args.allow_origin, origin, text(HOST).unwrap_or_default()) {
        return None;
    }
    // Header values that are text are ASCII, so any cut is between characters.
    let shown = origin.get(..200).unwrap_or(origin);
    let message = format!("the origin {shown:?} is not in --allow-origin");
    guard.warn(visitor, &message);
    Some(refusal(StatusCode::FORBIDDEN, "bad_origin", &message))
}

fn refuse_scraper(guard: &Guard, visitor: &Visitor) -> Option<Response> {
    let message = "your address is not in --metrics-from";
    let is_allowed = visitor.is_within(&guard.args.metrics_from);
    (!is_allowed).then(|| refusal(StatusCode::FORBIDDEN, "forbidden", message))
}

/// Any page may read the API, and only those that may play can change anything.
fn refuse_call(guard: &Guard, visitor: &Visitor, request: &Request) -> Option<Response> {
    let spend = |act, per_minute, flag| {
        let wait = guard.spend(visitor, act, per_minute).err()?;
        guard.warn(visitor, &format!("an address has reached {flag}"));
        Some(slow_down("too many calls from your address; try again in a moment", wait))
    };
    let args = &guard.args;
    let mut refusal = spend(Act::Call, args.api_calls_per_minute, "--api-calls-per-minute");
    if refusal.is_none() && !request.method().is_safe() {
        refusal = refuse_page(guard, visitor, request);
    }
    if refusal.is_none() && request.method() == Method::POST && request.uri().path() == "/api/rooms"
    {
        refusal = spend(Act::Open, args.rooms_per_minute, "--rooms-per-minute");
    }
    refusal.map(|refusal| ([(ACCESS_CONTROL_ALLOW_ORIGIN, "*")], refusal).into_response())
}

pub(crate) fn slow_down(message: &str, wait: Duration) -> Response {
    let retry = [(RETRY_AFTER, (wait.as_secs() + 1).to_string())];
    (retry, refusal(StatusCode::TOO_MANY_REQUESTS, "too_many", message)).into_response()
}

pub(crate) fn refusal(status: StatusCode, code: &str, message: &str) -> Response {
    (status, Json(json!({ "code": code, "message": message }))).into_response()
}
