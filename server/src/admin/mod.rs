//! `/admin`: the operator's console and its API.

mod access;

use std::sync::Arc;

use axum::Router;
use axum::middleware::from_fn_with_state;
use axum::routing::any;

pub(crate) use access::{Admin, Args};

use crate::server::Server;

pub(crate) fn routes(server: &Arc<Server>) -> Router<Arc<Server>> {
    Router::new()
        .route("/admin", any(async || "ok\n"))
        .route_layer(from_fn_with_state(server.clone(), access::require_token))
}
