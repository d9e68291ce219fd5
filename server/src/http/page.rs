//! The built-in browser client.

use std::hash::{DefaultHasher, Hasher};

use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG, IF_NONE_MATCH,
};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};

/// Only the server's own scripts and styles. A socket may go anywhere, to follow a redirect.
const POLICY: &str = "default-src 'self'; img-src 'self' data:; connect-src 'self' ws: wss:; \
                      object-src 'none'; base-uri 'none'; form-action 'self'";

pub(super) async fn asset(uri: Uri, request: HeaderMap) -> Response {
    let path = match uri.path() {
        "/" => "index.html",
        path => path.strip_prefix('/').unwrap_or(path),
    };
    let Some(asset) = pincer_web::asset(path) else {
        return (StatusCode::NOT_FOUND, "not found\n").into_response();
    };
    let mut hasher = DefaultHasher::new();
    hasher.write(asset.bytes);
    let tag = format!("\"{:016x}\"", hasher.finish());
    // Names carry no version, so browsers must ask each time, or an upgrade would mix two clients.
    let headers = [(CACHE_CONTROL, "no-cache"), (ETAG, &tag), (CONTENT_SECURITY_POLICY, POLICY)];
    let cached = request.get(IF_NONE_MATCH).and_then(|tags| tags.to_str().ok());
    if cached.is_some_and(|tags| tags.contains(&tag)) {
        return (StatusCode::NOT_MODIFIED, headers).into_response();
    }
    (headers, [(CONTENT_TYPE, asset.content_type)], asset.bytes).into_response()
}
