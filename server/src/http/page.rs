//! Pages: the game's own, the built-in client and the SDK.

use std::hash::{DefaultHasher, Hasher};
use std::path::PathBuf;

use axum::http::header::{
    ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG,
    IF_NONE_MATCH,
};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};

use super::public;

/// Only the server's own scripts and styles. A socket may go anywhere, to follow a redirect, and
/// art comes from where it goes.
const POLICY: &str = "default-src 'self'; img-src 'self' data: http: https:; \
                      font-src 'self' data:; connect-src 'self' ws: wss: http: https:; \
                      object-src 'none'; base-uri 'none'; form-action 'self'";

/// `public` is the game's folder of that name, if it has one.
pub(super) async fn serve(public: Option<PathBuf>, request: Parts) -> Response {
    let (path, headers) = (request.uri.path(), &request.headers);
    if path.starts_with("/sdk/") {
        return ([(ACCESS_CONTROL_ALLOW_ORIGIN, "*")], asset(path, headers)).into_response();
    }
    match path.strip_prefix("/play") {
        Some("") => return public::with_slash(&request.uri),
        Some(inner) if inner.starts_with('/') => return asset(inner, headers),
        _ => {}
    }
    let own = match public {
        Some(folder) => public::serve(folder, &request).await,
        None => None,
    };
    own.unwrap_or_else(|| asset(path, headers))
}

/// One of the files that are in the binary.
pub(crate) fn asset(path: &str, request: &HeaderMap) -> Response {
    let path = match path {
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
