//! Who a player is: a guest with a token that a server signed, or someone whom the team's own
//! login vouches for with a JWT.

mod jwks;
mod login;
mod resume;
mod settings;
mod signer;
#[cfg(test)]
mod tests;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use futures_util::future::try_join_all;
use pincer_protocol::message::{ErrorCode, Refusal};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use login::Login;
pub(crate) use resume::Resume;
pub(crate) use settings::Args;
pub(crate) use signer::Signed;
use signer::Signer;

/// Ids begin with one of these, so that no login can name a guest.
const GUEST: &str = "guest";
const USER: &str = "user";

/// Whether a text has the shape of a player's id.
pub(crate) fn is_player_id(text: &str) -> bool {
    text.split_once(':').is_some_and(|(kind, own_part)| {
        let is_named = kind.split_once('@').is_some_and(|(kind, _)| kind == USER);
        (kind == GUEST || kind == USER || is_named) && !own_part.is_empty()
    })
}

/// A player whose token is good.
#[derive(Clone)]
pub(crate) struct Verified {
    pub(crate) player: String,
    pub(crate) is_guest: bool,
    /// The id was made just now, so it has no save, no ban and no hero anywhere.
    pub(crate) is_new: bool,
    /// All of a JWT's claims, and an empty object for a guest.
    pub(crate) claims: Value,
    /// What to present next time.
    pub(crate) token: String,
}

#[derive(Serialize, Deserialize)]
struct GuestToken(String);

impl GuestToken {
    fn verified(self, token: String) -> Verified {
        let (player, claims) = (format!("{GUEST}:{}", self.0), serde_json::json!({}));
        Verified { player, is_guest: true, is_new: false, claims, token }
    }
}

impl Signed for GuestToken {
    const PURPOSE: &'static str = "guest";
}

/// Checks tokens, and signs what clients carry. Servers that share a database agree on both.
pub(crate) struct Identity {
    signer: Signer,
    logins: Vec<Login>,
    allows_guests: bool,
}

impl Identity {
    /// The error says which flag is wrong.
    pub(crate) async fn new(args: &Args, signing_key: &[u8; 32]) -> Result<Self, String> {
        let logins = try_join_all(args.logins()?.into_iter().map(Login::new)).await?;
        if args.no_guests && logins.is_empty() {
            return Err("with --no-guests, nobody could join: add --jwt-secret or --jwks".into());
        }
        Ok(Self { signer: Signer::new(signing_key), logins, allows_guests: !args.no_guests })
    }

    pub(crate) fn allows_guests(&self) -> bool {
        self.allows_guests
    }

    /// With no token, makes a new guest. This waits only when a JWT needs its key set fetched.
    pub(crate) async fn verify(&self, token: Option<&str>) -> Result<Verified, Refusal> {
        let Some(token) = token else {
            let id = URL_SAFE_NO_PAD.encode(rand::random::<[u8; 15]>());
            let guest = GuestToken(id);
            let token = self.sign(&guest);
            return Ok(Verified { is_new: true, ..self.admit_guest(guest, token)? });
        };
        if let Some(guest) = self.open(token) {
            return self.admit_guest(guest, token.into());
        }
        if self.logins.is_empty() || Signer::has_its_shape(token) {
            return Err(Refusal::new(ErrorCode::BadToken, "this server did not issue that token"));
        }
        let (player, claims) = Login::of(token, &self.logins)?.verify(token).await?;
        Ok(Verified { player, is_guest: false, is_new: false, claims, token: token.into() })
    }

    /// For signing in, which a guest may do even on a server that lets none play any more.
    pub(crate) fn verify_guest(&self, token: &str) -> Option<Verified> {
        Some(self.open::<GuestToken>(token)?.verified(token.into()))
    }

    /// Text that is safe in a URL. Its holder can read the payload, but not change it.
    pub(crate) fn sign<T: Signed>(&self, payload: &T) -> String {
        self.signer.sign(payload)
    }

    /// The payload, if a server with this database signed it as a `T`.
    pub(crate) fn open<T: Signed>(&self, text: &str) -> Option<T> {
        self.signer.open(text)
    }

    fn admit_guest(&self, guest: GuestToken, token: String) -> Result<Verified, Refusal> {
        if !self.allows_guests {
            return Err(Refusal::new(ErrorCode::SignInRequired, "sign in to play on this server"));
        }
        Ok(guest.verified(token))
    }
}
