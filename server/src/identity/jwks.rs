//! A login's public keys, from a URL or a file, kept fresh as they rotate.

use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jsonwebtoken::jwk::{Jwk, PublicKeyUse};
use jsonwebtoken::{AlgorithmFamily, DecodingKey};
use pincer_protocol::message::{ErrorCode, Refusal};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::{Mutex, watch};

use super::login::{Key, bad};
use crate::outbound;

/// The least time between fetches, however many tokens name keys that are not in the set.
pub(super) const MIN_AGE: Duration = Duration::from_secs(10);
/// The set is fetched again before a key this old is used, so that withdrawn keys stop working.
pub(super) const MAX_AGE: Duration = Duration::from_secs(600);
const FETCH_TIMEOUT: Duration = Duration::from_secs(3);
pub(super) const MAX_BYTES: u64 = 256 << 10;

pub(super) struct KeySet(Arc<Shared>);

struct Shared {
    /// For the log, since a URL may hold a password.
    issuer: String,
    source: Source,
    cache: watch::Sender<Cache>,
    /// Held during a fetch, so that all who need one share it.
    fetching: Mutex<()>,
}

struct Cache {
    keys: Vec<Key>,
    tried_at: Instant,
    /// The last fetch failed, and `keys` are from before it.
    is_failing: bool,
}

#[derive(Clone)]
enum Source {
    Url(String),
    File(PathBuf),
}

impl KeySet {
    /// A bad file is an error. A URL that fails is not, since its server may only be restarting.
    pub(super) async fn load(issuer: &str, source: &str) -> Result<Self, String> {
        let is_url = source.starts_with("https://") || source.starts_with("http://");
        let source = if is_url { Source::Url(source.into()) } else { Source::File(source.into()) };
        let keys = match (source.fetch().await, &source) {
            (Ok(keys), _) => keys,
            (Err(cause), Source::File(path)) => return Err(format!("{}: {cause}", path.display())),
            (Err(cause), Source::Url(_)) => {
                tracing::warn!(
                    issuer,
                    "cannot fetch a key set, so its players cannot sign in yet: {cause}"
                );
                Vec::new()
            }
        };
        let cache = Cache { is_failing: keys.is_empty(), keys, tried_at: Instant::now() };
        let cache = watch::Sender::new(cache);
        Ok(Self(Arc::new(Shared {
            issuer: issuer.into(),
            source,
            cache,
            fetching: Mutex::new(()),
        })))
    }

    pub(super) async fn find(&self, id: Option<&str>) -> Result<Key, Refusal> {
        let cached = self.0.cache.borrow().fresh(id);
        if let Some(key) = cached {
            return Ok(key);
        }
        // A task of its own, so that a client that hangs up cannot cut a fetch short.
        let _ = tokio::spawn(Arc::clone(&self.0).refresh()).await;
        let cache = self.0.cache.borrow();
        cache.find(id).ok_or_else(|| match cache.is_failing {
            true => Refusal::new(ErrorCode::Internal, "sign-in is unavailable; try again soon"),
            false => bad("names no key that the login publishes"),
        })
    }

    #[cfg(test)]
    pub(super) fn age(&self, time: Duration) {
        self.0.cache.send_modify(|cache| cache.tried_at -= time);
    }
}

impl Shared {
    async fn refresh(self: Arc<Self>) {
        let _turn = self.fetching.lock().await;
        if self.cache.borrow().tried_at.elapsed() < MIN_AGE {
            return;
        }
        let fetched = self.source.fetch().await;
        let warn = |cause: &String| {
            tracing::warn!(issuer = self.issuer, "cannot fetch a key set: {cause}")
        };
        let keys = fetched.inspect_err(warn).ok();
        self.cache.send_modify(|cache| {
            cache.tried_at = Instant::now();
            cache.is_failing = keys.is_none();
            if let Some(keys) = keys {
                cache.keys = keys;
            }
        });
    }
}

impl Cache {
    /// A token that names no key may use the only one.
    fn find(&self, id: Option<&str>) -> Option<Key> {
        match (id, &self.keys[..]) {
            (None, [only]) => Some(only.clone()),
            (None, _) => None,
            (id, keys) => keys.iter().find(|key| key.id.as_deref() == id).cloned(),
        }
    }

    fn fresh(&self, id: Option<&str>) -> Option<Key> {
        self.find(id).filter(|_| self.tried_at.elapsed() < MAX_AGE)
    }
}

impl Source {
    async fn fetch(&self) -> Result<Vec<Key>, String> {
        let source = self.clone();
        let read = tokio::task::spawn_blocking(move || parse(&source.read()?));
        read.await.map_err(|cause| cause.to_string())?
    }

    fn read(&self) -> Result<Vec<u8>, String> {
        let reader: Box<dyn Read> = match self {
            Self::File(path) => Box::new(std::fs::File::open(path).map_err(|e| e.to_string())?),
            Self::Url(url) => {
                let config = outbound::agent().get(url).config();
                let request = config.timeout_global(Some(FETCH_TIMEOUT)).build();
                let response = request.call().map_err(|cause| match cause {
                    // Its message would repeat the URL, which may hold a password.
                    ureq::Error::BadUri(_) => "the URL is malformed".into(),
                    cause => cause.to_string(),
                })?;
                if !response.status().is_success() {
                    return Err(format!("the answer was {}", response.status()));
                }
                Box::new(response.into_body().into_reader())
            }
        };
        let mut bytes = Vec::new();
        reader.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|cause| cause.to_string())?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(format!("the key set is over {MAX_BYTES} bytes"));
        }
        Ok(bytes)
    }
}

/// Skips keys of unknown kinds, which must not spoil the rest.
fn parse(json: &[u8]) -> Result<Vec<Key>, String> {
    #[derive(Deserialize)]
    struct Published {
        keys: Vec<Value>,
    }
    let set: Published =
        serde_json::from_slice(json).map_err(|cause| format!("not a key set: {cause}"))?;
    let keys: Vec<Key> = set.keys.iter().filter_map(public_key).collect();
    if keys.is_empty() {
        return Err("the key set has no RSA, EC or Ed25519 key for signatures".into());
    }
    Ok(keys)
}

fn public_key(json: &Value) -> Option<Key> {
    let jwk = Jwk::deserialize(json).ok()?;
    let material = DecodingKey::from_jwk(&jwk).ok()?;
    let is_for_signing = matches!(jwk.common.public_key_use, None | Some(PublicKeyUse::Signature));
    // Anyone could sign with a secret that is published.
    if !is_for_signing || material.family() == AlgorithmFamily::Hmac {
        return None;
    }
    let mut algorithms = material.family().algorithms().to_vec();
    if let Some(named) = json["alg"].as_str() {
        algorithms.retain(|algorithm| named.parse().ok() == Some(*algorithm));
    }
    (!algorithms.is_empty()).then_some(Key { id: jwk.common.key_id, material, algorithms })
}
