//! Tokens, good and bad.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::signature::{self, EcdsaKeyPair, Ed25519KeyPair, KeyPair};
use jsonwebtoken::{Algorithm, EncodingKey, Header, get_current_timestamp};
use serde_json::json;

use super::*;

const SECRET: &str = "a shared secret of thirty-two bytes";
const RS256: &str = include_str!("rs256.json");

async fn identity(args: Args) -> Identity {
    Identity::new(&args, &[1; 32]).await.unwrap()
}

fn login() -> Args {
    Args { jwt_issuer: Some("login".into()), jwt_audience: vec!["game".into()], ..Args::default() }
}

fn with_secret() -> Args {
    Args { jwt_secret: Some(SECRET.into()), ..login() }
}

/// The same, with these values of `--login`.
fn also(logins: &str) -> Args {
    Args { login: logins.split(' ').map(Into::into).collect(), ..with_secret() }
}

/// Good claims with these changes, in which null removes a claim.
fn claims(changes: Value) -> Value {
    let expiry = get_current_timestamp() + 3600;
    let mut claims = json!({ "iss": "login", "aud": "game", "sub": "ada", "exp": expiry });
    let all = claims.as_object_mut().unwrap();
    all.extend(changes.as_object().unwrap().clone());
    all.retain(|_, value| !value.is_null());
    claims
}

fn hs256(secret: &[u8], kid: Option<&str>, claims: &Value) -> String {
    let header = Header { kid: kid.map(Into::into), ..Header::new(Algorithm::HS256) };
    jsonwebtoken::encode(&header, claims, &EncodingKey::from_secret(secret).unwrap()).unwrap()
}

fn encode(json: &Value) -> String {
    URL_SAFE_NO_PAD.encode(json.to_string())
}

/// An Ed25519 key as it is published, and a token that it signed.
fn signed_by(seed: u8) -> (Value, String) {
    let pair = Ed25519KeyPair::from_seed_unchecked(&[seed; 32]).unwrap();
    let (kid, x) = (seed.to_string(), URL_SAFE_NO_PAD.encode(pair.public_key()));
    let header = json!({ "alg": "EdDSA", "kid": kid });
    let message = format!("{}.{}", encode(&header), encode(&claims(json!({}))));
    let signature = URL_SAFE_NO_PAD.encode(pair.sign(message.as_bytes()));
    (
        json!({ "kty": "OKP", "crv": "Ed25519", "kid": kid, "x": x }),
        format!("{message}.{signature}"),
    )
}

/// The player's id, or the refusal as `code: message`.
async fn outcome(identity: &Identity, token: &str) -> String {
    match identity.verify(Some(token)).await {
        Ok(verified) => verified.player,
        Err(refusal) => format!("{}: {}", refusal.code, refusal.message),
    }
}

/// As if this long had passed since the key set was fetched.
fn age(identity: &Identity, time: Duration) {
    let login::Keys::Published(keys) = &identity.logins[0].keys else { panic!() };
    keys.age(time);
}

/// A login's web server on loopback.
struct MockLogin {
    url: String,
    /// The response to give, or none to hang; and how many requests have come.
    state: Arc<Mutex<(Option<String>, u32)>>,
}

impl MockLogin {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/keys", listener.local_addr().unwrap());
        let mock = Self { url, state: Arc::default() };
        let state = Arc::clone(&mock.state);
        std::thread::spawn(move || {
            let mut hanging = Vec::new();
            for mut stream in listener.incoming().flatten() {
                BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
                let mut state = state.lock().unwrap();
                state.1 += 1;
                match &state.0 {
                    Some(response) => drop(stream.write_all(response.as_bytes())),
                    None => hanging.push(stream),
                }
            }
        });
        mock
    }

    fn respond(&self, head: &str, body: &str) {
        let response = format!("HTTP/1.1 {head}\r\nConnection: close\r\n\r\n{body}");
        self.state.lock().unwrap().0 = Some(response);
    }

    fn publish(&self, keys: &[&Value]) {
        self.respond("200 OK", &json!({ "keys": keys }).to_string());
    }

    fn requests(&self) -> u32 {
        self.state.lock().unwrap().1
    }

    async fn identity(&self) -> Identity {
        identity(Args { jwks: Some(self.url.clone()), ..login() }).await
    }
}

#[tokio::test]
async fn a_guest_is_known_to_every_server_with_the_key_and_to_no_other() {
    let guest = identity(Args::default()).await.verify(None).await.unwrap();
    assert!(guest.is_guest && guest.is_new);
    let restarted = identity(with_secret()).await;
    let again = restarted.verify(Some(&guest.token)).await.unwrap();
    assert_eq!((&again.player, &again.token, again.is_new), (&guest.player, &guest.token, false));
    assert_ne!(restarted.verify(None).await.unwrap().player, guest.player);
    let stranger = Identity::new(&Args::default(), &[2; 32]).await.unwrap();
    assert!(outcome(&stranger, &guest.token).await.starts_with("bad_token"));
}

#[tokio::test]
async fn a_token_from_the_first_release_still_works() {
    let token = "p1.ImFiYyI.OP5LdmhbEFAw4nqII9IK_DycFrhRnmRgfEAWT-p2ixQ";
    assert_eq!(outcome(&identity(Args::default()).await, token).await, "guest:abc");
}

#[tokio::test]
async fn a_changed_or_cut_token_is_never_a_new_guest() {
    let identity = identity(with_secret()).await;
    let token = identity.verify(None).await.unwrap().token;
    for at in 0..token.len() {
        let other = if &token[at..=at] == "A" { "B" } else { "A" };
        for bad in [&format!("{}{other}{}", &token[..at], &token[at + 1..]), &token[..at]] {
            assert!(outcome(&identity, bad).await.starts_with("bad_token"), "{bad}");
        }
    }
}

#[tokio::test]
async fn no_kind_of_payload_passes_for_another() {
    #[derive(Serialize, Deserialize)]
    struct Lookalike(String);
    impl Signed for Lookalike {
        const PURPOSE: &'static str = "lookalike";
    }
    let identity = identity(with_secret()).await;
    let signed = identity.sign(&Lookalike("abc".into()));
    assert_eq!(identity.open::<Lookalike>(&signed).unwrap().0, "abc");
    assert!(outcome(&identity, &signed).await.starts_with("bad_token"));

    let guest = identity.verify(None).await.unwrap();
    assert!(identity.open::<Lookalike>(&guest.token).is_none());
    let posing = hs256(SECRET.as_bytes(), None, &claims(json!({ "sub": guest.player })));
    assert_eq!(outcome(&identity, &posing).await, format!("user:{}", guest.player));
}

#[tokio::test]
async fn issuer_audience_expiry_and_subject_are_enforced() {
    let identity = identity(with_secret()).await;
    let now = get_current_timestamp();
    let good = claims(json!({ "aud": ["forum", "game"], "nbf": now + 5, "role": "mod" }));
    let verified = identity.verify(Some(&hs256(SECRET.as_bytes(), None, &good))).await.unwrap();
    assert_eq!((&*verified.player, verified.is_guest, verified.claims), ("user:ada", false, good));
    let faults = [
        (json!({ "exp": now - 1 }), "expired"),
        (json!({ "exp": 0 }), "malformed"),
        (json!({ "exp": null }), "`exp`"),
        (json!({ "exp": "never" }), "`exp`"),
        (json!({ "nbf": now + 3600 }), "not valid yet"),
        (json!({ "iss": "other" }), "issuer"),
        (json!({ "iss": null }), "`iss`"),
        (json!({ "aud": ["forum"] }), "audience"),
        (json!({ "aud": [] }), "audience"),
        (json!({ "aud": null }), "`aud`"),
        (json!({ "sub": null }), "`sub`"),
        (json!({ "sub": "" }), "`sub`"),
        (json!({ "sub": "a\nb" }), "`sub`"),
        (json!({ "sub": "a".repeat(256) }), "`sub`"),
    ];
    for (change, cause) in faults {
        let refusal = outcome(&identity, &hs256(SECRET.as_bytes(), None, &claims(change))).await;
        assert!(refusal.starts_with("bad_token") && refusal.contains(cause), "{refusal}");
    }
    let good = claims(json!({}));
    let unsigned = format!("{}.{}.", encode(&json!({ "alg": "none" })), encode(&good));
    for bad in [hs256(b"another secret", None, &good), unsigned, signed_by(1).1] {
        assert!(outcome(&identity, &bad).await.starts_with("bad_token"));
    }
}

#[tokio::test]
async fn a_token_with_no_audience_must_have_been_issued_to_this_game() {
    let audiences = vec!["game".into(), "https://game.example".into()];
    let identity = identity(Args { jwt_audience: audiences, ..with_secret() }).await;
    let elsewhere = "bad_token: the token is for another audience";
    for (change, expected) in [
        (json!({ "aud": null, "azp": "https://game.example" }), "user:ada"),
        (json!({ "aud": null, "client_id": "game" }), "user:ada"),
        (json!({ "azp": "forum" }), "user:ada"),
        (json!({ "aud": null, "azp": "forum" }), elsewhere),
        (json!({ "aud": null, "client_id": "forum" }), elsewhere),
        (json!({ "aud": "forum", "azp": "game", "client_id": "game" }), elsewhere),
        (json!({ "aud": [], "azp": "game" }), elsewhere),
    ] {
        let token = hs256(SECRET.as_bytes(), None, &claims(change.clone()));
        assert_eq!(outcome(&identity, &token).await, expected, "{change}");
    }
}

#[tokio::test]
async fn each_login_has_its_own_keys_audiences_and_players() {
    const OTHER: &str = "the-other-secret-of-thirty-two-bytes";
    let identity =
        identity(also(&format!("name=b,issuer=other,audience=app,secret={OTHER}"))).await;
    let sign_in = async |secret: &str, change| {
        outcome(&identity, &hs256(secret.as_bytes(), None, &claims(change))).await
    };
    let theirs = json!({ "iss": "other", "aud": "app" });
    assert_eq!(sign_in(SECRET, json!({})).await, "user:ada");
    assert_eq!(sign_in(OTHER, theirs.clone()).await, "user@b:ada");
    assert!(sign_in(SECRET, theirs).await.contains("wrong signature"));
    assert!(sign_in(OTHER, json!({})).await.contains("wrong signature"));
    assert!(sign_in(OTHER, json!({ "iss": ["other", "login"] })).await.contains("wrong signature"));
    assert!(sign_in(OTHER, json!({ "iss": "other" })).await.contains("another audience"));
    assert!(is_player_id("user@b:ada") && !is_player_id("guest@b:ada"));
}

#[tokio::test]
async fn guests_can_be_turned_off() {
    let guest = identity(Args::default()).await.verify(None).await.unwrap();
    let identity = identity(Args { no_guests: true, ..with_secret() }).await;
    for token in [None, Some(&*guest.token)] {
        assert_eq!(identity.verify(token).await.err().unwrap().code, ErrorCode::SignInRequired);
    }
    let token = hs256(SECRET.as_bytes(), None, &claims(json!({})));
    assert_eq!(outcome(&identity, &token).await, "user:ada");
}

#[tokio::test]
async fn flags_that_are_unsafe_or_useless_are_refused() {
    let cases = [
        (Args { no_guests: true, ..Args::default() }, "nobody could join"),
        (login(), "need a key"),
        (Args { jwt_audience: Vec::new(), ..with_secret() }, "--jwt-audience"),
        (Args { jwt_secret: Some("hunter2".into()), ..login() }, "32 bytes"),
        (Args { jwks: Some("keys.json".into()), ..with_secret() }, "not both"),
        (Args { jwks: Some("missing.json".into()), ..login() }, "missing.json"),
        (also("name=b,issuer=b,audience=game,secret=hunter2"), "32 bytes"),
        (also("name=b,issuer=b,audience=game,hunter2"), "KEY=VALUE"),
        (also("name=b,issuer=b,issuer=c,audience=game,secret=hunter2"), "one issuer="),
        (also("issuer=b,audience=game,secret=hunter2"), "one name="),
        (also("name=b:c,issuer=b,audience=game,secret=hunter2"), "lower-case letters"),
        (also("name=b,issuer=b,secret=hunter2"), "an audience="),
        (also("name=b,issuer=b,audience=game"), "one jwks= or one secret="),
        (also("name=b,issuer=login,audience=game,secret=hunter2"), "the issuer \"login\""),
        (also("name=b,issuer=b,audience=a,jwks=b name=b,issuer=c,audience=a,jwks=c"), "the name"),
    ];
    for (args, cause) in cases {
        let error = Identity::new(&args, &[1; 32]).await.err().unwrap();
        assert!(error.contains(cause) && !error.contains("hunter2"), "{error}");
    }
}

#[tokio::test]
async fn a_key_file_admits_rs256_and_no_public_key_serves_as_a_secret() {
    let mut set: Value = serde_json::from_str(RS256).unwrap();
    let modulus = set["keys"][0]["n"].as_str().unwrap().to_owned();
    let published_secret = json!({ "kty": "oct", "kid": "oct", "k": modulus });
    set["keys"].as_array_mut().unwrap().extend([published_secret, json!({ "kty": 7 })]);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, set.to_string()).unwrap();
    let identity = identity(Args { jwks: file.path().to_str().map(Into::into), ..login() }).await;

    assert_eq!(outcome(&identity, set["token"].as_str().unwrap()).await, "user:ada");
    let secret = URL_SAFE_NO_PAD.decode(modulus).unwrap();
    for kid in [Some("rsa"), Some("oct"), None] {
        let confused = hs256(&secret, kid, &claims(json!({})));
        assert!(outcome(&identity, &confused).await.starts_with("bad_token"));
    }
}

#[tokio::test]
async fn es256_and_es384_are_admitted_each_with_a_key_of_its_own_curve() {
    let curves = [
        ("ES256", "P-256", &signature::ECDSA_P256_SHA256_FIXED_SIGNING),
        ("ES384", "P-384", &signature::ECDSA_P384_SHA384_FIXED_SIGNING),
    ];
    let pairs = curves.map(|(_, _, signing)| EcdsaKeyPair::generate(signing).unwrap());
    let keys = [0, 1].map(|at| {
        // After a byte that says that the point is not compressed.
        let point = &pairs[at].public_key().as_ref()[1..];
        let (x, y) = point.split_at(point.len() / 2);
        let (x, y) = (URL_SAFE_NO_PAD.encode(x), URL_SAFE_NO_PAD.encode(y));
        json!({ "kty": "EC", "crv": curves[at].1, "kid": at.to_string(), "x": x, "y": y })
    });
    let mock = MockLogin::start();
    mock.publish(&keys.each_ref());
    let identity = mock.identity().await;

    let token = |algorithm: usize, named_key: usize, signer: usize| {
        let header = json!({ "alg": curves[algorithm].0, "kid": named_key.to_string() });
        let message = format!("{}.{}", encode(&header), encode(&claims(json!({}))));
        let signature = pairs[signer].sign(&SystemRandom::new(), message.as_bytes()).unwrap();
        format!("{message}.{}", URL_SAFE_NO_PAD.encode(signature))
    };
    for (own, other) in [(0, 1), (1, 0)] {
        assert_eq!(outcome(&identity, &token(own, own, own)).await, "user:ada");
        for bad in [token(other, own, own), token(own, other, own), token(own, own, other)] {
            assert!(outcome(&identity, &bad).await.starts_with("bad_token"));
        }
    }
}

#[tokio::test]
async fn keys_are_cached_and_rotate_at_a_bounded_rate() {
    let (mock, (old_key, old), (new_key, new)) = (MockLogin::start(), signed_by(1), signed_by(2));
    mock.publish(&[&old_key]);
    let identity = mock.identity().await;
    mock.publish(&[&old_key, &new_key]);
    assert_eq!(outcome(&identity, &old).await, "user:ada");
    assert!(outcome(&identity, &new).await.contains("names no key"));
    assert_eq!(mock.requests(), 1);

    age(&identity, jwks::MIN_AGE);
    let tokens: Vec<_> = (2..20).map(|seed| signed_by(seed).1).collect();
    let crowd = futures_util::future::join_all(tokens.iter().map(|t| outcome(&identity, t))).await;
    assert_eq!(crowd.iter().filter(|outcome| *outcome == "user:ada").count(), 1);
    assert_eq!(mock.requests(), 2);

    mock.publish(&[&new_key]);
    age(&identity, jwks::MAX_AGE);
    assert!(outcome(&identity, &old).await.contains("names no key"));
    mock.respond("500 Oops", "");
    age(&identity, jwks::MAX_AGE);
    assert_eq!(outcome(&identity, &new).await, "user:ada", "an outage keeps the last keys");
    assert_eq!(mock.requests(), 4);
}

#[tokio::test]
async fn a_login_that_hangs_floods_or_redirects_is_unavailable_until_it_mends() {
    let (mock, elsewhere, (key, token)) = (MockLogin::start(), MockLogin::start(), signed_by(1));
    let identity = mock.identity().await;
    let padded = json!({ "keys": [key], "pad": " ".repeat(jwks::MAX_BYTES as usize) }).to_string();
    let moved = format!("302 Found\r\nLocation: {}", elsewhere.url);
    for (head, body) in [("200 OK", &*padded), ("200 OK", "<html>"), (&moved, "")] {
        mock.respond(head, body);
        age(&identity, jwks::MIN_AGE);
        assert!(outcome(&identity, &token).await.starts_with("internal"));
    }
    assert_eq!((mock.requests(), elsewhere.requests()), (4, 0));
    mock.publish(&[&key]);
    age(&identity, jwks::MIN_AGE);
    assert_eq!(outcome(&identity, &token).await, "user:ada");
}
