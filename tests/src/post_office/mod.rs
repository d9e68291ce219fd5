//! The game that the tests of mail, topics, endpoints and signing in play.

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
