//! The console's page and files, which hold nothing about this server.

use axum::extract::Request;
use axum::http::Uri;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};

/// No form is ever submitted, so the token cannot reach a URL even if the script fails to load.
const POLICY: &str = "default-src 'self'; connect-src 'self' ws: wss:; object-src 'none'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const PAGE: &str = "admin/index.html";

pub(super) async fn index(uri: Uri) -> Response {
    let page = pincer_web::asset(PAGE).expect("the console is embedded");
    // Its links are relative, so that it works under any path that a proxy gives this node.
    let folder = if uri.path().ends_with('/') { "\"./" } else { "\"./admin/" };
    let html = String::from_utf8_lossy(page.bytes).replace("\"./", folder);
    ([(CONTENT_TYPE, page.content_type), (CONTENT_SECURITY_POLICY, POLICY)], html).into_response()
}

/// The script, style or picture that a request asks for, if it asks for one.
pub(super) fn file(request: &Request) -> Option<Response> {
    let path = request.uri().path().strip_prefix('/')?;
    let asset = pincer_web::asset(path).filter(|_| request.method().is_safe() && path != PAGE)?;
    Some(([(CONTENT_TYPE, asset.content_type)], asset.bytes).into_response())
}
