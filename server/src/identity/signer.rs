//! Small payloads that clients carry and cannot forge: `p1.PAYLOAD.TAG`, which is JSON and its
//! HMAC-SHA-256, both in base64url.

use aws_lc_rs::hmac;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::Serialize;
use serde::de::DeserializeOwned;

const VERSION: &str = "p1.";

/// A kind of payload.
pub(crate) trait Signed: Serialize + DeserializeOwned {
    /// A word that no other kind uses. The tag covers it, so no kind can pass for another.
    const PURPOSE: &'static str;
}

pub(super) struct Signer(hmac::Key);

impl Signer {
    pub(super) fn new(key: &[u8]) -> Self {
        Self(hmac::Key::new(hmac::HMAC_SHA256, key))
    }

    pub(super) fn has_its_shape(text: &str) -> bool {
        text.starts_with(VERSION)
    }

    pub(super) fn sign<T: Signed>(&self, payload: &T) -> String {
        let json = serde_json::to_vec(payload).expect("payloads are plain data");
        let body = URL_SAFE_NO_PAD.encode(json);
        let tag = hmac::sign(&self.0, covered::<T>(&body).as_bytes());
        format!("{VERSION}{body}.{}", URL_SAFE_NO_PAD.encode(tag))
    }

    pub(super) fn open<T: Signed>(&self, text: &str) -> Option<T> {
        let (body, tag) = text.strip_prefix(VERSION)?.split_once('.')?;
        let tag = URL_SAFE_NO_PAD.decode(tag).ok()?;
        hmac::verify(&self.0, covered::<T>(body).as_bytes(), &tag).ok()?;
        serde_json::from_slice(&URL_SAFE_NO_PAD.decode(body).ok()?).ok()
    }
}

/// The body has no dot, so this splits only one way.
fn covered<T: Signed>(body: &str) -> String {
    format!("{VERSION}{}.{body}", T::PURPOSE)
}
