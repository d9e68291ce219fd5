//! `/admin`: the operator's console and its API.

mod access;
mod actions;
mod backend;
mod bans;
mod health;
mod history;
mod outcome;
mod page;
mod reports;

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::http::{Method, StatusCode};
use axum::middleware::from_fn_with_state;
use axum::routing::{MethodRouter, any, get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use access::Secrets;
use health::Health;
use history::History;
use outcome::Outcome;

use crate::api_error::HttpError;
use crate::http::App;

/// It has room for a letter's data, however that is spaced.
const MAX_BODY: usize = 64 << 10;

#[derive(clap::Args)]
#[group(id = "admin")]
#[command(next_help_heading = "Console")]
pub(crate) struct Args {
    /// Open /admin to whoever has this token; prefer the variable, which other users cannot list
    #[arg(long, env = "PINCER_ADMIN_TOKEN", value_name = "TOKEN", hide_env_values = true)]
    admin_token: Option<String>,
}

/// The console's state. With no token it is closed, and does nothing.
#[derive(Default)]
pub(crate) struct Admin {
    secrets: Option<Secrets>,
    history: History,
    health: Health,
    pub(crate) outcome: Outcome,
}

impl Admin {
    pub(crate) fn new(args: Args) -> Result<Self, &'static str> {
        let secrets = Secrets::new(args.admin_token.as_deref().unwrap_or_default())?;
        Ok(Self { secrets, ..Self::default() })
    }

    /// Whether a join's `token` is the console's, which admits a spectator to any room.
    pub(crate) fn is_pass(&self, offered: &str) -> bool {
        self.secrets.as_ref().is_some_and(|secrets| secrets.is_pass(offered))
    }
}

/// Everything under `/admin`, behind the token. It also starts keeping the history for the plots.
pub(crate) fn routes(app: &Arc<App>) -> Router<Arc<App>> {
    if app.admin.secrets.is_some() {
        tokio::spawn(history::keep(Arc::downgrade(app)));
    }
    let routes = api().into_iter().map(|(_, path, handler)| (path, handler));
    routes
        .fold(Router::new(), |router, (path, handler)| router.route(path, handler))
        .route("/admin", get(page::index))
        .route("/admin/", get(page::index))
        .route("/admin/{*rest}", any(async || HttpError::no_such_route()))
        .method_not_allowed_fallback(async || HttpError::wrong_method())
        .route_layer(DefaultBodyLimit::max(MAX_BODY))
        .route_layer(from_fn_with_state(app.clone(), access::require_token))
}

fn api() -> Vec<(Method, &'static str, MethodRouter<Arc<App>>)> {
    vec![
        (Method::GET, "/admin/api", get(index)),
        (Method::GET, "/admin/api/status", get(reports::status)),
        (Method::GET, "/admin/api/rooms", get(reports::rooms)),
        (Method::GET, "/admin/api/players", get(reports::players)),
        (Method::GET, "/admin/api/bans", get(bans::list)),
        (Method::GET, "/admin/api/listeners", get(reports::listeners)),
        (Method::GET, "/admin/api/outcome", get(outcome::wait)),
        (Method::GET, "/admin/api/pass", get(reports::pass)),
        (Method::POST, "/admin/api/kick", post(actions::kick)),
        (Method::POST, "/admin/api/ban", post(bans::add)),
        (Method::POST, "/admin/api/unban", post(bans::lift)),
        (Method::POST, "/admin/api/announce", post(actions::announce)),
        (Method::POST, "/admin/api/mail", post(backend::mail)),
        (Method::POST, "/admin/api/publish", post(backend::publish)),
        (Method::POST, "/admin/api/tell", post(backend::tell)),
        (Method::POST, "/admin/api/reload", post(actions::reload)),
        (Method::POST, "/admin/api/drain", post(actions::drain)),
    ]
}

async fn index() -> Json<Value> {
    let describe =
        |(method, path, _): (Method, _, _)| json!({ "method": method.as_str(), "path": path });
    Json(json!({ "routes": Vec::from_iter(api().into_iter().map(describe)) }))
}

type Answer = Result<Json<Value>, HttpError>;

fn bad_request(message: impl ToString) -> HttpError {
    HttpError::new(StatusCode::BAD_REQUEST, "bad_request", message)
}
