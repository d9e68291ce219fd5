//! Keeps an endpoint that repeats its request from putting a secret in a script or a recording.

use std::cmp::Reverse;

use axum::http::{HeaderName, HeaderValue, Uri};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;

const HIDDEN: &str = "[secret]";
/// A shorter text would be found in answers by chance.
const MIN_CREDENTIAL: usize = 8;
/// Most parts of a path are plain words, which an answer may well use.
const MIN_PATH_SEGMENT: usize = 16;

/// The longest first, so that none is broken up by another that it contains.
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    pub(super) fn new(url: &Uri, headers: &[(HeaderName, HeaderValue)]) -> Self {
        let login = url.authority().and_then(|it| Some(it.as_str().rsplit_once('@')?.0));
        let basic = login.map(|login| match login.contains(':') {
            true => STANDARD.encode(login),
            false => STANDARD.encode(format!("{login}:")),
        });
        let password = login.and_then(|it| it.rsplit(':').next());
        let query = url.query().into_iter().flat_map(|it| it.split('&'));
        let query = query.map(|pair| pair.split_once('=').map_or(pair, |(_, value)| value));
        // The token, without any `Bearer` before it.
        let tokens = headers.iter().filter_map(|(_, it)| it.to_str().ok()?.rsplit(' ').next());
        let credentials = query.chain(tokens).chain(password).chain(basic.as_deref());
        let credentials = credentials.filter(|it| it.len() >= MIN_CREDENTIAL);
        let segments = url.path().split('/').filter(|it| it.len() >= MIN_PATH_SEGMENT);

        let spellings = |it: &str| {
            let decoded = percent_decode_str(it).decode_utf8_lossy().into_owned();
            [it.to_owned(), decoded.replace('/', r"\/"), decoded]
        };
        let mut secrets = Vec::from_iter(credentials.chain(segments).flat_map(spellings));
        secrets.sort_by_key(|it| Reverse(it.len()));
        secrets.dedup();
        Self(secrets)
    }

    pub(super) fn hide(&self, text: &str) -> String {
        self.0.iter().fold(text.into(), |text, secret| text.replace(secret, HIDDEN))
    }
}
