//! The admin token, and the check of it.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

use super::shell;
use crate::guard::{Visitor, refusal, slow_down};
use crate::server::Server;

/// A shorter token is taken, with a warning.
const SAFE_LENGTH: usize = 16;
/// Browsers would show a dialog of their own for `Basic`.
const CHALLENGE: &str = "Bearer realm=\"pincer\"";

pub(super) struct Secrets {
    token: String,
    /// Admits a spectator to any room. If the token did, every join would be a guess at it.
    pub(super) pass: String,
}

impl Secrets {
    /// `None` for a blank token.
    pub(super) fn new(token: &str) -> Result<Option<Self>, &'static str> {
        // A token that was read from a file often ends in a line break.
        let token = token.trim();
        if token.is_empty() {
            return Ok(None);
        }
        if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err("--admin-token must be ASCII with no spaces, to be sent in a header");
        }
        if token.len() < SAFE_LENGTH {
            tracing::warn!("the admin token is short; make one with `openssl rand -hex 24`");
        }
        let pass = format!("pass.{:032x}", rand::random::<u128>());
        Ok(Some(Self { token: token.to_owned(), pass }))
    }

    pub(super) fn is_pass(&self, offered: &str) -> bool {
        is_same(&self.pass, offered.as_bytes())
    }
}

/// Takes a time that depends on the offer's length alone, so not even the secret's length shows.
fn is_same(secret: &str, offered: &[u8]) -> bool {
    let pairs = offered.iter().zip(secret.as_bytes().iter().cycle());
    let same_length = offered.len().ct_eq(&secret.len());
    pairs.fold(same_length, |same, (offered, secret)| same & offered.ct_eq(secret)).into()
}

/// Without the token, only the console's own files are served. They are the same on every server.
pub(super) async fn require_token(
    State(server): State<Arc<Server>>,
    Extension(visitor): Extension<Visitor>,
    request: Request,
    next: Next,
) -> Response {
    let Some(secrets) = &server.admin.secrets else {
        let message = "the console is closed: the server has no --admin-token";
        return refusal(StatusCode::NOT_FOUND, "closed", message);
    };
    if let Some(file) = shell::file(&request) {
        return file;
    }
    let message = match bearer(request.headers()) {
        None => "send the admin token as `Authorization: Bearer TOKEN`",
        Some(token) => match server.guard.try_secret(&visitor, || is_same(&secrets.token, token)) {
            Ok(true) => return next.run(request).await,
            Ok(false) => "that is not the admin token",
            Err(wait) => return slow_down("too many wrong tokens from your address", wait),
        },
    };
    let body = match request.uri().path() {
        "/admin" | "/admin/" => shell::page(request.uri().clone()).await,
        _ => refusal(StatusCode::UNAUTHORIZED, "unauthorized", message),
    };
    (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, CHALLENGE)], body).into_response()
}

fn bearer(headers: &HeaderMap) -> Option<&[u8]> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.as_bytes().split_at_checked(7)?;
    scheme.eq_ignore_ascii_case(b"bearer ").then(|| token.trim_ascii())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_secret_matches() {
        assert!(is_same("abc", b"abc"));
        for wrong in ["", "ab", "abd", "abcabc", "ABC"] {
            assert!(!is_same("abc", wrong.as_bytes()), "{wrong}");
        }
    }
}
