//! The browser client's sources, embedded so that the server is one file. Internal to Pincer.

use std::borrow::Cow;

#[derive(rust_embed::Embed)]
#[folder = "src"]
struct Sources;

/// One file of the page.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Asset {
    /// Its contents.
    pub bytes: &'static [u8],
    /// The value for the `Content-Type` header.
    pub content_type: &'static str,
}

/// The file at `path`, which has no leading slash. The page itself is `index.html`, and it refers
/// to the others by relative URLs such as `game/main.js`.
pub fn asset(path: &str) -> Option<Asset> {
    let content_type = content_type(path)?;
    // `debug-embed` puts every file in the binary, so none is ever owned.
    let Cow::Borrowed(bytes) = Sources::get(path)?.data else { return None };
    Some(Asset { bytes, content_type })
}

fn content_type(path: &str) -> Option<&'static str> {
    match path.rsplit_once('.')?.1 {
        "html" => Some("text/html; charset=utf-8"),
        "js" => Some("text/javascript; charset=utf-8"),
        "css" => Some("text/css; charset=utf-8"),
        "ts" => Some("text/plain; charset=utf-8"),
        "svg" => Some("image/svg+xml"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_is_html() {
        let page = asset("index.html").expect("the page is embedded");
        assert!(page.bytes.starts_with(b"<!doctype html>"));
        assert_eq!(page.content_type, "text/html; charset=utf-8");
    }

    #[test]
    fn every_source_can_be_served() {
        for path in Sources::iter() {
            assert!(asset(&path).is_some(), "{path} has no content type");
        }
    }

    #[test]
    fn nothing_outside_the_sources_is_served() {
        for path in ["", "/", "game", "../eslint.config.js", "game/../index.html", "package.json"] {
            assert!(asset(path).is_none(), "{path} is served");
        }
    }
}
