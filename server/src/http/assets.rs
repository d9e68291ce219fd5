//! `/assets/ID`: the images, sounds and styles that the game names.

use std::sync::Arc;

use axum::http::header::{
    ACCEPT_ENCODING, ACCEPT_RANGES, ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL, CONTENT_ENCODING,
    CONTENT_RANGE, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG, IF_NONE_MATCH, RANGE, VARY,
};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use http_range_header::parse_range_header;
use pincer_content::Asset;

pub(crate) const PREFIX: &str = "/assets/";
/// An address is a hash of what is there, so that never changes.
const FOR_EVER: &str = "public, max-age=31536000, immutable";
/// An SVG image that is opened as a page can run nothing.
const POLICY: &str = "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/// Lends an asset's bytes to a response.
struct Content {
    asset: Arc<Asset>,
    is_gzipped: bool,
}

impl AsRef<[u8]> for Content {
    fn as_ref(&self) -> &[u8] {
        if self.is_gzipped { self.asset.gzipped() } else { self.asset.bytes() }
    }
}

pub(crate) async fn send(asset: Arc<Asset>, request: &HeaderMap) -> Response {
    let asked = |name| request.get(name).and_then(|it| it.to_str().ok()).unwrap_or_default();
    let tag = format!("W/\"{}\"", asset.id());
    let headers = [
        (CONTENT_TYPE, asset.content_type()),
        (CACHE_CONTROL, FOR_EVER),
        (ETAG, &tag),
        (VARY, "accept-encoding"),
        (ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
        (CONTENT_SECURITY_POLICY, POLICY),
    ];
    if asked(IF_NONE_MATCH).contains(asset.id()) {
        return (StatusCode::NOT_MODIFIED, headers).into_response();
    }
    if asset.is_text() && asked(ACCEPT_ENCODING).split(',').any(|it| it.trim() == "gzip") {
        let content = || Bytes::from_owner(Content { asset, is_gzipped: true });
        return match tokio::task::spawn_blocking(content).await {
            Ok(bytes) => (headers, [(CONTENT_ENCODING, "gzip")], bytes).into_response(),
            Err(_) => StatusCode::SERVICE_UNAVAILABLE.into_response(),
        };
    }
    let bytes = Bytes::from_owner(Content { asset, is_gzipped: false });
    // Safari's `<audio>` plays only from a server that gives ranges.
    let ranges = parse_range_header(asked(RANGE)).and_then(|it| it.validate(bytes.len() as u64));
    match ranges.as_deref() {
        Ok([range]) if !bytes.is_empty() => {
            let (first, last) = (*range.start() as usize, *range.end() as usize);
            let place = [(CONTENT_RANGE, format!("bytes {first}-{last}/{}", bytes.len()))];
            (StatusCode::PARTIAL_CONTENT, headers, place, bytes.slice(first..=last)).into_response()
        }
        _ => (headers, [(ACCEPT_RANGES, "bytes")], bytes).into_response(),
    }
}
