//! Which responses are sent with gzip.

use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE, ETAG};
use axum::http::{Extensions, HeaderMap, StatusCode, Version};
use tower_http::compression::predicate::SizeAbove;
use tower_http::compression::{CompressionLayer, Predicate};

/// A larger file is sent as it is, since each request compresses anew on the main thread.
const MAX_BYTES: u64 = 1 << 20;

pub(super) fn layer() -> CompressionLayer<impl Predicate> {
    CompressionLayer::new().compress_when(SizeAbove::new(256).and(is_small_text_file))
}

fn is_small_text_file(_: StatusCode, _: Version, headers: &HeaderMap, _: &Extensions) -> bool {
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let is_text = match text(CONTENT_TYPE) {
        // The API's answers have no tag.
        "application/json" => headers.contains_key(ETAG),
        other => other.starts_with("text/") || other.ends_with("xml"),
    };
    is_text && text(CONTENT_LENGTH).parse().unwrap_or(0) <= MAX_BYTES
}
