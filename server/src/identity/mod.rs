//! Who a player is: a guest with a token that a server signed, or someone whom the team's own
//! login vouches for with a JWT.

mod jwks;
mod login;
mod signer;
#[cfg(test)]
mod tests;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use clap::builder::{BoolishValueParser, NonEmptyStringValueParser};
use pincer_protocol::message::{ErrorCode, Refusal};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use login::Login;
pub(crate) use signer::Signed;
use signer::Signer;

/// Ids begin with one of these, so that no login can name a guest.
const GUEST_PREFIX: &str = "guest:";
const USER_PREFIX: &str = "user:";

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Sign-in")]
#[group(id = "identity")]
pub(crate) struct Args {
    /// Accept JWTs signed with this shared secret, of 32 bytes or more
    #[arg(long, env = "PINCER_JWT_SECRET", value_name = "SECRET", hide_env_values = true)]
    jwt_secret: Option<String>,

    /// Accept JWTs signed with a key in this key set
    #[arg(long, env = "PINCER_JWKS", value_name = "URL|FILE", hide_env_values = true)]
    jwks: Option<String>,

    /// The `iss` that a JWT must have
    #[arg(long, env = "PINCER_JWT_ISSUER", value_name = "ISSUER")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    jwt_issuer: Option<String>,

    /// The `aud` that a JWT must have
    #[arg(long, env = "PINCER_JWT_AUDIENCE", value_name = "AUDIENCE")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    jwt_audience: Option<String>,

    /// Admit only players with a JWT
    #[arg(long, env = "PINCER_NO_GUESTS", value_parser = BoolishValueParser::new())]
    no_guests: bool,
}

/// Whether a text has the shape of a player's id.
pub(crate) fn is_player_id(text: &str) -> bool {
    let own_part = text.strip_prefix(GUEST_PREFIX).or(text.strip_prefix(USER_PREFIX));
    own_part.is_some_and(|part| !part.is_empty())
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

impl Signed for GuestToken {
    const PURPOSE: &'static str = "guest";
}

/// Checks tokens, and signs what clients carry. Servers that share a database agree on both.
pub(crate) struct Identity {
    signer: Signer,
    login: Option<Login>,
    allows_guests: bool,
}

impl Identity {
    /// The error says which flag is wrong.
    pub(crate) async fn new(args: &Args, signing_key: &[u8; 32]) -> Result<Self, String> {
        let login = Login::new(args).await?;
        if args.no_guests && login.is_none() {
            return Err("with --no-guests, nobody could join: add --jwt-secret or --jwks".into());
        }
        Ok(Self { signer: Signer::new(signing_key), login, allows_guests: !args.no_guests })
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
        let Some(login) = self.login.as_ref().filter(|_| !Signer::has_its_shape(token)) else {
            return Err(Refusal::new(ErrorCode::BadToken, "this server did not issue that token"));
        };
        let (subject, claims) = login.verify(token).await?;
        let player = format!("{USER_PREFIX}{subject}");
        Ok(Verified { player, is_guest: false, is_new: false, claims, token: token.into() })
    }

    /// Text that is safe in a URL. Its holder can read the payload, but not change it.
    pub(crate) fn sign<T: Signed>(&self, payload: &T) -> String {
        self.signer.sign(payload)
    }

    /// The payload, if a server with this database signed it as a `T`.
    pub(crate) fn open<T: Signed>(&self, text: &str) -> Option<T> {
        self.signer.open(text)
    }

    fn admit_guest(&self, GuestToken(id): GuestToken, token: String) -> Result<Verified, Refusal> {
        if !self.allows_guests {
            return Err(Refusal::new(ErrorCode::SignInRequired, "sign in to play on this server"));
        }
        let (player, claims) = (format!("{GUEST_PREFIX}{id}"), serde_json::json!({}));
        Ok(Verified { player, is_guest: true, is_new: false, claims, token })
    }
}
