//! The routes.

mod activity;
mod api;
mod compression;
mod connections;
mod descriptors;
mod error;
mod listen;
mod metered;
mod page;
mod public;
mod upgrade;

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::header::{AUTHORIZATION, CACHE_CONTROL, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tokio::net::TcpListener;

pub(crate) use descriptors::fit_websockets;
pub(crate) use error::HttpError;
pub(crate) use listen::bind;
pub(crate) use page::asset;

use crate::server::Server;
use crate::{admin, guard};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Answers requests until this future is dropped.
pub(crate) async fn serve(listener: TcpListener, server: Arc<Server>) {
    let router = Router::new()
        .route("/ws", get(upgrade::upgrade))
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(readiness))
        .route("/metrics", get(metrics))
        .merge(api::routes())
        .merge(admin::routes(&server))
        .fallback(get(page))
        .layer(from_fn_with_state(server.clone(), guard::screen))
        .layer(compression::layer())
        .layer(map_response(with_common_headers))
        .with_state(server.clone());
    listen::accept(listener, router, server).await;
}

/// The token in `Authorization: Bearer TOKEN`. Any other `Authorization` gives an empty one, so
/// that it is refused, and not taken for a caller who has none.
pub(crate) fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let value = headers.get(AUTHORIZATION)?.to_str().unwrap_or_default();
    match value.split_once(' ') {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => Some(token.trim()),
        _ => Some(""),
    }
}

async fn page(State(server): State<Arc<Server>>, request: Parts) -> Response {
    let public = server.blueprint().game().public.clone();
    page::serve(public, request).await
}

async fn readiness(State(server): State<Arc<Server>>) -> impl IntoResponse {
    match server.is_stopping() {
        false => (StatusCode::OK, "ready\n"),
        true => (StatusCode::SERVICE_UNAVAILABLE, "stopping\n"),
    }
}

async fn metrics(State(server): State<Arc<Server>>) -> impl IntoResponse {
    ([(CONTENT_TYPE, OPEN_METRICS)], server.metrics.render())
}

async fn with_common_headers(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.entry(CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}
