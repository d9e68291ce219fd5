//! The routes.

mod activity;
mod admin;
mod api;
pub(crate) mod assets;
mod compression;
mod connections;
mod descriptors;
mod guests;
mod listen;
mod metered;
mod page;
mod public;
mod upgrade;

use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::extract::State;
use axum::http::header::{AUTHORIZATION, CACHE_CONTROL, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tokio::net::TcpListener;

pub(crate) use admin::{Admin, Args as AdminArgs};
pub(crate) use descriptors::fit_websockets;
pub(crate) use listen::bind;
pub(crate) use page::asset;

use crate::admission::Admission;
use crate::firewall::{self, Firewall};
use crate::node::Node;
use crate::reload::Reloader;
use crate::tls::Tls;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// What the routes work with.
pub(crate) struct App {
    pub(crate) node: Arc<Node>,
    pub(crate) admission: Admission,
    pub(crate) reloader: Arc<Reloader>,
    pub(crate) firewall: Arc<Firewall>,
    pub(crate) admin: Admin,
    pub(crate) tls: Option<Tls>,
    pub(crate) started: Instant,
}

/// Answers requests until this future is dropped.
pub(crate) async fn serve(listener: TcpListener, app: Arc<App>) {
    let router = Router::new()
        .route("/ws", get(upgrade::upgrade))
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(readiness))
        .route("/metrics", get(metrics))
        .merge(api::routes())
        .merge(guests::routes())
        .merge(admin::routes(&app))
        .fallback(get(page))
        .layer(from_fn_with_state(app.firewall.clone(), firewall::screen))
        .layer(compression::layer())
        .layer(map_response(with_common_headers))
        .with_state(app.clone());
    listen::accept(listener, router, app).await;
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

async fn page(State(app): State<Arc<App>>, request: Parts) -> Response {
    // The game's `public` folder may have an `assets` of its own.
    let id = request.uri.path().strip_prefix(assets::PREFIX);
    if let Some(asset) = id.and_then(|id| app.node.read(|matchmaker| matchmaker.asset(id))) {
        return assets::send(asset, &request.headers).await;
    }
    let public = app.node.blueprint().game().public.clone();
    page::serve(public, request).await
}

async fn readiness(State(app): State<Arc<App>>) -> impl IntoResponse {
    match app.node.tasks.is_draining() {
        false => (StatusCode::OK, "ready\n"),
        true => (StatusCode::SERVICE_UNAVAILABLE, "stopping\n"),
    }
}

async fn metrics(State(app): State<Arc<App>>) -> impl IntoResponse {
    ([(CONTENT_TYPE, OPEN_METRICS)], app.node.metrics.render())
}

async fn with_common_headers(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.entry(CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}
