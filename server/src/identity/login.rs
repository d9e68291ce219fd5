//! JWTs from a team's own login.

use jsonwebtoken::dangerous::insecure_decode_claims;
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, AlgorithmFamily, DecodingKey, Validation};
use pincer_protocol::message::{ErrorCode, Refusal, parse_exactly};
use serde_json::Value;
use serde_json::value::RawValue;

use super::jwks::KeySet;
use super::settings::{KeySource, Settings};

/// A shorter secret can be guessed offline from any one token.
const MIN_SECRET: usize = 32;
/// Bytes in `sub`, as OpenID Connect limits it.
const MAX_SUBJECT: usize = 255;
/// Seconds by which the login's clock may run ahead of this one. Expiry gets no such grace.
const CLOCK_SKEW: u64 = 30;

/// A key, and the only algorithms that it is good for. A token never chooses beyond them.
#[derive(Clone)]
pub(super) struct Key {
    pub(super) id: Option<String>,
    pub(super) material: DecodingKey,
    pub(super) algorithms: Vec<Algorithm>,
}

pub(super) enum Keys {
    Secret(Key),
    Published(KeySet),
}

pub(super) struct Login {
    pub(super) keys: Keys,
    issuer: String,
    audiences: Vec<String>,
    id_prefix: String,
    rules: Validation,
}

impl Login {
    pub(super) async fn new(settings: Settings) -> Result<Self, String> {
        let id_prefix = settings.id_prefix();
        let Settings { issuer, audiences, keys, .. } = settings;
        let keys = match keys {
            KeySource::Secret(secret) => Keys::Secret(secret_key(&secret)?),
            KeySource::Jwks(source) => Keys::Published(KeySet::load(&issuer, &source).await?),
        };
        let mut rules = Validation::default();
        rules.set_required_spec_claims(&["exp", "iss", "sub"]);
        rules.set_issuer(&[&issuer]);
        rules.validate_aud = false;
        rules.validate_nbf = true;
        rules.leeway = CLOCK_SKEW;
        rules.reject_tokens_expiring_in_less_than = CLOCK_SKEW;
        Ok(Self { keys, issuer, audiences, id_prefix, rules })
    }

    /// The login that a token says it is from. Only that one's keys can then vouch for it.
    pub(super) fn of<'a>(token: &str, logins: &'a [Self]) -> Result<&'a Self, Refusal> {
        let unproven = insecure_decode_claims::<Box<RawValue>>(token);
        let unproven = read_claims(&unproven.map_err(|_| bad("is not a signed JWT"))?)?;
        let issuer = unproven.get("iss").ok_or_else(|| bad("has no valid `iss`"))?;
        let login = logins.iter().find(|login| names(issuer, &login.issuer));
        login.ok_or_else(|| bad("is from another issuer"))
    }

    /// The player's id, and all the token's claims.
    pub(super) async fn verify(&self, token: &str) -> Result<(String, Value), Refusal> {
        let header = jsonwebtoken::decode_header(token).map_err(|_| bad("is not a signed JWT"))?;
        let key = match &self.keys {
            Keys::Secret(key) => key.clone(),
            Keys::Published(keys) => keys.find(header.kid.as_deref()).await?,
        };
        let rules = Validation { algorithms: key.algorithms, ..self.rules.clone() };
        let decoded = jsonwebtoken::decode::<Box<RawValue>>(token, &key.material, &rules);
        let claims = read_claims(&decoded.map_err(|error| explain(error.kind()))?.claims)?;
        self.check_audience(&claims)?;
        match claims["sub"].as_str() {
            Some(subject) if is_usable(subject) => {
                Ok((format!("{}{subject}", self.id_prefix), claims))
            }
            _ => Err(bad(&format!("needs a `sub` of 1 to {MAX_SUBJECT} bytes of plain text"))),
        }
    }

    /// A token with an `aud` is for that alone, whoever asked for it. One with none is for the
    /// client that it was issued to, which Clerk gives in `azp` and Cognito in `client_id`.
    fn check_audience(&self, claims: &Value) -> Result<(), Refusal> {
        let keys = if claims["aud"].is_null() { &["azp", "client_id"][..] } else { &["aud"] };
        let given = Vec::from_iter(keys.iter().filter_map(|key| claims.get(key)));
        if given.is_empty() {
            return Err(bad("has no `aud`, `azp` or `client_id`"));
        }
        let is_ours = |claim| self.audiences.iter().any(|audience| names(claim, audience));
        if given.into_iter().any(is_ours) { Ok(()) } else { Err(bad("is for another audience")) }
    }
}

fn read_claims(json: &RawValue) -> Result<Value, Refusal> {
    parse_exactly(json.get()).map_err(|_| bad("is malformed"))
}

/// Whether a claim is this text, or lists it.
fn names(claim: &Value, text: &str) -> bool {
    claim == text || claim.as_array().is_some_and(|list| list.iter().any(|item| item == text))
}

fn secret_key(secret: &str) -> Result<Key, String> {
    let material = DecodingKey::from_secret(secret.as_bytes()).ok();
    let material = material.filter(|_| secret.len() >= MIN_SECRET);
    let material = material.ok_or(format!("a JWT secret must be {MIN_SECRET} bytes or more"))?;
    Ok(Key { id: None, material, algorithms: AlgorithmFamily::Hmac.algorithms().into() })
}

fn is_usable(subject: &str) -> bool {
    (1..=MAX_SUBJECT).contains(&subject.len()) && !subject.contains(char::is_control)
}

pub(super) fn bad(fault: &str) -> Refusal {
    Refusal::new(ErrorCode::BadToken, format!("the token {fault}"))
}

fn explain(error: &ErrorKind) -> Refusal {
    match error {
        ErrorKind::ExpiredSignature => bad("has expired"),
        ErrorKind::ImmatureSignature => bad("is not valid yet"),
        ErrorKind::InvalidIssuer => bad("is from another issuer"),
        ErrorKind::InvalidAlgorithm => bad("uses an algorithm that its key is not for"),
        ErrorKind::InvalidSignature => bad("has a wrong signature"),
        ErrorKind::MissingRequiredClaim(claim) => bad(&format!("has no valid `{claim}`")),
        _ => bad("is malformed"),
    }
}
