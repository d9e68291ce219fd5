//! The admin token, and the check of it.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

use crate::guard::{Visitor, refusal, slow_down};
use crate::server::Server;

/// A shorter token is taken, with a warning.
const SAFE_LENGTH: usize = 16;
/// Browsers would show a dialog of their own for `Basic`.
pub(super) const CHALLENGE: &str = "Bearer realm=\"pincer\"";

#[derive(clap::Args, Default)]
#[group(id = "admin")]
#[command(next_help_heading = "Console")]
pub(crate) struct Args {
    /// Open /admin to whoever has this token; prefer the variable, which other users cannot list
    #[arg(long, env = "PINCER_ADMIN_TOKEN", value_name = "TOKEN", hide_env_values = true)]
    admin_token: Option<String>,
}

/// The console's secrets. Without a token it is closed.
#[derive(Default)]
pub(crate) struct Admin(Option<Secrets>);

struct Secrets {
    token: String,
    /// Admits a spectator to any room. If the token did, every join would be a guess at it.
    pass: String,
}

impl Admin {
    pub(crate) fn new(args: Args) -> Result<Self, &'static str> {
        // A token that was read from a file often ends in a line break.
        let token = args.admin_token.as_deref().unwrap_or_default().trim();
        if token.is_empty() {
            return Ok(Self(None));
        }
        if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err("--admin-token must be ASCII with no spaces, to be sent in a header");
        }
        if token.len() < SAFE_LENGTH {
            tracing::warn!("the admin token is short; make one with `openssl rand -hex 24`");
        }
        let pass = format!("pass.{:032x}", rand::random::<u128>());
        Ok(Self(Some(Secrets { token: token.to_owned(), pass })))
    }

    /// Whether a join's `token` is the console's.
    pub(crate) fn is_pass(&self, offered: &str) -> bool {
        self.pass().is_some_and(|pass| is_same(pass, offered.as_bytes()))
    }

    pub(super) fn pass(&self) -> Option<&str> {
        self.0.as_ref().map(|secrets| secrets.pass.as_str())
    }
}

/// Takes a time that depends on the offer's length alone, so not even the secret's length shows.
fn is_same(secret: &str, offered: &[u8]) -> bool {
    let pairs = offered.iter().zip(secret.as_bytes().iter().cycle());
    let same_length = offered.len().ct_eq(&secret.len());
    pairs.fold(same_length, |same, (offered, secret)| same & offered.ct_eq(secret)).into()
}

pub(super) async fn require_token(
    State(server): State<Arc<Server>>,
    Extension(visitor): Extension<Visitor>,
    request: Request,
    next: Next,
) -> Response {
    let Some(secrets) = &server.admin.0 else { return closed() };
    let Some(offered) = bearer(request.headers()) else {
        return unauthorized("send the admin token as `Authorization: Bearer TOKEN`");
    };
    match server.guard.try_secret(&visitor, || is_same(&secrets.token, offered)) {
        Ok(true) => next.run(request).await,
        Ok(false) => unauthorized("that is not the admin token"),
        Err(wait) => slow_down("too many wrong tokens from your address", wait),
    }
}

fn bearer(headers: &HeaderMap) -> Option<&[u8]> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.as_bytes().split_at_checked(7)?;
    scheme.eq_ignore_ascii_case(b"bearer ").then(|| token.trim_ascii())
}

pub(super) fn closed() -> Response {
    refusal(StatusCode::NOT_FOUND, "closed", "the console is closed: there is no --admin-token")
}

fn unauthorized(message: &str) -> Response {
    let refusal = refusal(StatusCode::UNAUTHORIZED, "unauthorized", message);
    ([(WWW_AUTHENTICATE, CHALLENGE)], refusal).into_response()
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
