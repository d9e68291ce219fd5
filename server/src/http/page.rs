//! Pages: the game's own, the built-in client and the SDK.

use std::hash::{DefaultHasher, Hasher};
use std::sync::Arc;

use axum::extract::State;
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG,
    IF_NONE_MATCH,
};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};

use super::public;
use crate::server::Server;

/// Only the server's own scripts and styles. A socket may go anywhere, to follow a redirect.
const POLICY: &str = "default-src 'self'; img-src 'self' data:; connect-src 'self' ws: wss:; \
                      object-src 'none'; base-uri 'none'; form-action 'self'";

pub(super) async fn serve(
    State(server): State<Arc<Server>>,
    uri: Uri,
    request: HeaderMap,
) -> Response {
    let path = uri.path();
    if path.starts_with("/sdk/") {
        return ([(ACCESS_CONTROL_ALLOW_ORIGIN, "*")], asset(path, &request)).into_response();
    }
    match path.strip_prefix("/play") {
        Some("") => return with_slash(&uri),
        Some(inner) if inner.starts_with('/') => return asset(inner, &request),
        _ => {}
    }
    let own = match &server.blueprint().game().public {
        Some(folder) => public::serve(folder, &uri, &request).await,
        None => None,
    };
    own.unwrap_or_else(|| asset(path, &request))
}

/// A folder's page needs the slash, or its relative links would miss.
pub(super) fn with_slash(uri: &Uri) -> Response {
    let name = uri.path().rsplit('/').next().unwrap_or_default();
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    Redirect::temporary(&format!("./{name}/{query}")).into_response()
}

/// Whether the browser already has the version with this tag.
pub(super) fn is_cached(request: &HeaderMap, tag: &str) -> bool {
    let tags = request.get(IF_NONE_MATCH).and_then(|tags| tags.to_str().ok());
    tags.is_some_and(|tags| tags.contains(tag))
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
    if is_cached(request, &tag) {
        return (StatusCode::NOT_MODIFIED, headers).into_response();
    }
    (headers, [(CONTENT_TYPE, asset.content_type)], asset.bytes).into_response()
}
