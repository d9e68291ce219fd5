//! The checks that a request passes before it reaches its route.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, HOST, ORIGIN};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::usage::Act;
use super::{Guard, Visitor, origins};
use crate::http::HttpError;
use crate::server::Server;

pub(crate) async fn screen(
    State(server): State<Arc<Server>>,
    Extension(visitor): Extension<Visitor>,
    request: Request,
    next: Next,
) -> Response {
    let guard = &server.guard;
    let checked = match request.uri().path() {
        "/ws" => check_origin(guard, &visitor, &request),
        "/metrics" => check_scraper(guard, &visitor),
        path if path.starts_with("/api/") => check_api_call(guard, &visitor, &request),
        _ => Ok(()),
    };
    match checked {
        Ok(()) => next.run(request).await,
        // A page of any origin may read why.
        Err(error) => ([(ACCESS_CONTROL_ALLOW_ORIGIN, "*")], error).into_response(),
    }
}

fn check_origin(guard: &Guard, visitor: &Visitor, request: &Request) -> Result<(), HttpError> {
    let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let Some(origin) = text(ORIGIN) else { return Ok(()) };
    if origins::is_allowed(&guard.args.allow_origin, origin, text(HOST).unwrap_or_default()) {
        return Ok(());
    }
    // Header values that are text are ASCII, so any cut is between characters.
    let shown = origin.get(..200).unwrap_or(origin);
    let message = format!("the origin {shown:?} is not in --allow-origin");
    guard.warn(visitor, &message);
    Err(HttpError::new(StatusCode::FORBIDDEN, "bad_origin", message))
}

fn check_scraper(guard: &Guard, visitor: &Visitor) -> Result<(), HttpError> {
    if visitor.is_within(&guard.args.metrics_from) {
        return Ok(());
    }
    let message = "your address is not in --metrics-from, whose `loopback` and `private` leave out \
                   a request that has a public host name or came through a proxy";
    Err(HttpError::new(StatusCode::FORBIDDEN, "forbidden", message))
}

/// Any page may read the API, and only those that may play can change anything.
fn check_api_call(guard: &Guard, visitor: &Visitor, request: &Request) -> Result<(), HttpError> {
    let spend = |act, per_minute, flag| {
        guard.spend(visitor, act, per_minute).map_err(|wait| {
            guard.warn(visitor, &format!("an address has reached {flag}"));
            HttpError::too_many("too many calls from your address; try again in a moment", wait)
        })
    };
    spend(Act::Call, guard.args.api_calls_per_minute, "--api-calls-per-minute")?;
    if !request.method().is_safe() {
        check_origin(guard, visitor, request)?;
    }
    if request.method() == Method::POST && request.uri().path() == "/api/rooms" {
        spend(Act::Open, guard.args.rooms_per_minute, "--rooms-per-minute")?;
    }
    Ok(())
}
