//! The admin token, and the check of it.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::WWW_AUTHENTICATE;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

use super::page;
use crate::api_error::HttpError;
use crate::firewall::Caller;
use crate::http::App;
use crate::http::bearer_token;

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
        is_same(&self.pass, offered)
    }
}

/// Takes a time that depends on the offer's length alone, so not even the secret's length shows.
fn is_same(secret: &str, offered: &str) -> bool {
    let pairs = offered.as_bytes().iter().zip(secret.as_bytes().iter().cycle());
    let same_length = offered.len().ct_eq(&secret.len());
    pairs.fold(same_length, |same, (offered, secret)| same & offered.ct_eq(secret)).into()
}

/// Without the token, only the console's own files are served. They are the same on every server.
pub(super) async fn require_token(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    request: Request,
    next: Next,
) -> Response {
    let Some(secrets) = &app.admin.secrets else {
        let message = "the console is closed: the server has no --admin-token";
        return HttpError::new(StatusCode::NOT_FOUND, "closed", message).into_response();
    };
    if let Some(file) = page::file(&request) {
        return file;
    }
    let message = match bearer_token(request.headers()) {
        None | Some("") => "send the admin token as `Authorization: Bearer TOKEN`",
        Some(token) => match app.firewall.try_secret(&caller, || is_same(&secrets.token, token)) {
            Ok(true) => return next.run(request).await,
            Ok(false) => "that is not the admin token",
            Err(wait) => {
                let message = "too many wrong tokens from your address";
                return HttpError::too_many(message, wait).into_response();
            }
        },
    };
    let body = match request.uri().path() {
        "/admin" | "/admin/" => page::index(request.uri().clone()).await,
        _ => HttpError::new(StatusCode::UNAUTHORIZED, "unauthorized", message).into_response(),
    };
    (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, CHALLENGE)], body).into_response()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_secret_matches() {
        assert!(is_same("abc", "abc"));
        for wrong in ["", "ab", "abd", "abcabc", "ABC"] {
            assert!(!is_same("abc", wrong), "{wrong}");
        }
    }
}
