//! The game that the tests of seats, saves and clusters play.

use crate::Folder;

/// A game with modes, a portal, and a script that does what its players ask.
pub fn market() -> Folder {
    Folder::with(&[
        ("game.toml", include_str!("game.toml")),
        ("main.luau", include_str!("main.luau")),
    ])
}
