//! The checks that a request passes before it reaches its route.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, HOST, ORIGIN};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::usage::Act;
use super::{Caller, Firewall, origins};
use crate::api_error::HttpError;

pub(crate) async fn screen(
    State(firewall): State<Arc<Firewall>>,
    Extension(caller): Extension<Caller>,
    request: Request,
    next: Next,
) -> Response {
    let checked = match request.uri().path() {
        "/ws" => check_origin(&firewall, &caller, &request),
        "/metrics" => check_scraper(&firewall, &caller),
        path if path.starts_with("/api/") => check_api_call(&firewall, &caller, &request),
        _ => Ok(()),
    };
    match checked {
        Ok(()) => next.run(request).await,
        // A page of any origin may read why.
        Err(error) => ([(ACCESS_CONTROL_ALLOW_ORIGIN, "*")], error).into_response(),
    }
}

fn check_origin(firewall: &Firewall, caller: &Caller, request: &Request) -> Result<(), HttpError> {
    let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let Some(origin) = text(ORIGIN) else { return Ok(()) };
    if origins::is_allowed(&firewall.args.allow_origin, origin, text(HOST).unwrap_or_default()) {
        return Ok(());
    }
    // Header values that are text are ASCII, so any cut is between characters.
    let shown = origin.get(..200).unwrap_or(origin);
    let message = format!("the origin {shown:?} is not in --allow-origin");
    firewall.warn(caller, &message);
    Err(HttpError::new(StatusCode::FORBIDDEN, "bad_origin", message))
}

fn check_scraper(firewall: &Firewall, caller: &Caller) -> Result<(), HttpError> {
    if caller.is_within(&firewall.args.metrics_from) {
        return Ok(());
    }
    let message = "your address is not in --metrics-from, whose `loopback` and `private` leave out \
                   a request that has a public host name or came through a proxy";
    Err(HttpError::new(StatusCode::FORBIDDEN, "forbidden", message))
}

/// Any page may read the API, and only those that may play can change anything.
fn check_api_call(
    firewall: &Firewall,
    caller: &Caller,
    request: &Request,
) -> Result<(), HttpError> {
    let spend = |act, per_minute, flag| {
        firewall.spend(caller, act, per_minute).map_err(|wait| {
            firewall.warn(caller, &format!("an address has reached {flag}"));
            HttpError::too_many("too many calls from your address; try again in a moment", wait)
        })
    };
    spend(Act::Call, firewall.args.api_calls_per_minute, "--api-calls-per-minute")?;
    if !request.method().is_safe() {
        check_origin(firewall, caller, request)?;
    }
    if request.method() == Method::POST && request.uri().path() == "/api/rooms" {
        spend(Act::Open, firewall.args.rooms_per_minute, "--rooms-per-minute")?;
    }
    Ok(())
}
