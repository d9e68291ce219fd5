//! The game that the tests of mail, topics, endpoints and signing in play.

use jsonwebtoken::{EncodingKey, Header, get_current_timestamp};
use serde_json::json;

use crate::Folder;

/// The flags of a login, whose secret is the second.
pub const LOGIN: [&str; 6] = [
    "--jwt-secret",
    "a-secret-of-at-least-thirty-two-bytes",
    "--jwt-issuer",
    "login",
    "--jwt-audience",
    "game",
];

/// A token of that login.
pub fn jwt(subject: &str) -> String {
    let exp = get_current_timestamp() + 600;
    let claims = json!({"iss": "login", "aud": "game", "sub": subject, "exp": exp});
    let key = EncodingKey::from_secret(LOGIN[1].as_bytes()).unwrap();
    jsonwebtoken::encode(&Header::default(), &claims, &key).unwrap()
}

const GAME: &str = r#"
    script = "main.luau"
    maps.main.size = [8, 8]
    rooms = { mode = "cell", spectators = true }
    modes.cell.max_heroes = 1
"#;

/// Each player gets a room to itself.
pub fn post_office() -> Folder {
    Folder::with(&[("game.toml", GAME), ("main.luau", include_str!("main.luau"))])
}
