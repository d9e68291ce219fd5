//! `/play/guests`: keeps the built-in client's list of guests in a cookie, since Safari clears what
//! scripts store after a week. The server stores nothing, and does not read the list.
//!
//! Other origins can neither read it nor `PUT` it, because this route allows no CORS.

use std::sync::Arc;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::State;
use axum::http::header::{COOKIE, HOST, SET_COOKIE};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tokio::time::timeout;

use super::App;
use super::api::{BODY_TIMEOUT, is_secure};

const PATH: &str = "/play/guests";
/// With its name, that is under the 4,096 bytes that browsers keep.
const MAX_TEXT: usize = 3800;
/// The most that browsers allow.
const SECONDS: u32 = 400 * 24 * 60 * 60;

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new().route(PATH, get(read).put(write))
}

async fn read(headers: HeaderMap) -> String {
    let prefix = format!("{}=", cookie_name(&headers));
    let lines = headers.get_all(COOKIE).iter().filter_map(|line| line.to_str().ok());
    let mut cookies = lines.flat_map(|line| line.split(';'));
    cookies.find_map(|cookie| cookie.trim().strip_prefix(&prefix)).unwrap_or_default().into()
}

async fn write(State(app): State<Arc<App>>, headers: HeaderMap, body: Body) -> Response {
    let body = timeout(BODY_TIMEOUT, to_bytes(body, MAX_TEXT)).await.ok().and_then(Result::ok);
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"%&*+-.=_|".contains(byte);
    let Some(body) = body.filter(|body| body.iter().all(is_plain)) else {
        let why = format!("send at most {MAX_TEXT} bytes of URL-encoded text\n");
        return (StatusCode::BAD_REQUEST, why).into_response();
    };
    let (name, text) = (cookie_name(&headers), String::from_utf8_lossy(&body));
    let secure = if is_secure(&app, &headers) { "; Secure" } else { "" };
    let terms = format!("Path={PATH}; Max-Age={SECONDS}; HttpOnly; SameSite=Strict{secure}");
    [(SET_COOKIE, format!("{name}={text}; {terms}"))].into_response()
}

/// Cookies ignore ports, and the servers on one host's ports have different guests.
fn cookie_name(headers: &HeaderMap) -> String {
    let host = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    format!("pincer-guests-{}", host.and_then(|host| host.port_u16()).unwrap_or(0))
}
