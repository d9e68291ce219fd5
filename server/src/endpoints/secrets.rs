//! Keeps an endpoint that repeats its request from putting a secret in a script or a recording.

use std::cmp::Reverse;

use axum::http::header::{ACCEPT, ACCEPT_ENCODING, ACCEPT_LANGUAGE, CONTENT_TYPE, USER_AGENT};
use axum::http::{HeaderName, HeaderValue, Uri};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;

const HIDDEN: &str = "[secret]";
/// A shorter text would be found in answers by chance.
const MIN_CREDENTIAL: usize = 8;
/// Most parts of a path are plain words, which an answer may well use.
const MIN_PATH_SEGMENT: usize = 16;
/// These hold no secret, and an answer may well say `application/json` of its own accord.
const PUBLIC_HEADERS: [HeaderName; 5] =
    [ACCEPT, ACCEPT_ENCODING, ACCEPT_LANGUAGE, CONTENT_TYPE, USER_AGENT];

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
        let values = headers.iter().filter(|(name, _)| !PUBLIC_HEADERS.contains(name));
        let tokens = values.filter_map(|(_, it)| it.to_str().ok()).flat_map(tokens_in);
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

/// Each word of a value such as `Bearer TOKEN` or `a=ONE; b="TWO"`, and what follows its `=`.
fn tokens_in(value: &str) -> impl Iterator<Item = &str> {
    let words = value.split([' ', '\t', ',', ';', '"']);
    words.flat_map(|word| [word, word.split_once('=').map_or("", |(_, value)| value)])
}
