//! JWTs from a team's own login.

use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, AlgorithmFamily, DecodingKey, Validation};
use pincer_protocol::message::{ErrorCode, Refusal};
use serde_json::Value;

use super::Args;
use super::jwks::KeySet;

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
    rules: Validation,
}

impl Login {
    /// None if no flag asks for one.
    pub(super) async fn new(args: &Args) -> Result<Option<Self>, String> {
        let (issuer, audience) = (args.jwt_issuer.as_ref(), args.jwt_audience.as_ref());
        let keys = match (&args.jwt_secret, &args.jwks) {
            (None, None) if issuer.or(audience).is_none() => return Ok(None),
            (None, None) => return Err("JWTs need a key: add --jwt-secret or --jwks".into()),
            (Some(_), Some(_)) => return Err("give --jwt-secret or --jwks, not both".into()),
            _ if issuer.and(audience).is_none() => {
                return Err("JWTs need both --jwt-issuer and --jwt-audience".into());
            }
            (Some(secret), None) => Keys::Secret(secret_key(secret)?),
            (None, Some(source)) => Keys::Published(KeySet::load(source).await?),
        };
        let mut rules = Validation::default();
        rules.set_required_spec_claims(&["exp", "iss", "aud", "sub"]);
        rules.set_issuer(issuer.as_slice());
        rules.set_audience(audience.as_slice());
        rules.validate_nbf = true;
        rules.leeway = CLOCK_SKEW;
        rules.reject_tokens_expiring_in_less_than = CLOCK_SKEW;
        Ok(Some(Self { keys, rules }))
    }

    /// The token's subject and all its claims.
    pub(super) async fn verify(&self, token: &str) -> Result<(String, Value), Refusal> {
        let header = jsonwebtoken::decode_header(token).map_err(|_| bad("is not a signed JWT"))?;
        let key = match &self.keys {
            Keys::Secret(key) => key.clone(),
            Keys::Published(keys) => keys.find(header.kid.as_deref()).await?,
        };
        let rules = Validation { algorithms: key.algorithms, ..self.rules.clone() };
        let decoded = jsonwebtoken::decode::<Value>(token, &key.material, &rules);
        let claims = decoded.map_err(|error| explain(error.kind()))?.claims;
        match claims["sub"].as_str() {
            Some(subject) if is_usable(subject) => Ok((subject.into(), claims)),
            _ => Err(bad(&format!("needs a `sub` of 1 to {MAX_SUBJECT} bytes of plain text"))),
        }
    }
}

fn secret_key(secret: &str) -> Result<Key, String> {
    let material = DecodingKey::from_secret(secret.as_bytes()).ok();
    let material = material.filter(|_| secret.len() >= MIN_SECRET);
    let material = material.ok_or(format!("--jwt-secret must be {MIN_SECRET} bytes or more"))?;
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
        ErrorKind::InvalidAudience => bad("is for another audience"),
        ErrorKind::InvalidAlgorithm => bad("uses an algorithm that its key is not for"),
        ErrorKind::InvalidSignature => bad("has a wrong signature"),
        ErrorKind::MissingRequiredClaim(claim) => bad(&format!("has no valid `{claim}`")),
        _ => bad("is malformed"),
    }
}
