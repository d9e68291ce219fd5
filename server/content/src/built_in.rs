//! The games inside the binary. Each is an ordinary game folder under `games/`.

use std::collections::BTreeSet;

use crate::files::Texts;

pub(crate) const DEFAULT: &str = "dungeon";

#[derive(rust_embed::Embed)]
#[folder = "games"]
struct Games;

pub(crate) fn names() -> BTreeSet<String> {
    Games::iter().filter_map(|path| Some(path.split_once('/')?.0.into())).collect()
}

/// The proper name of the game that `given` names, and its files.
pub(crate) fn game(given: &str) -> Option<(String, Texts)> {
    let name = names().into_iter().find(|name| name.eq_ignore_ascii_case(given))?;
    let file = |path: &str| {
        let inner = path.strip_prefix(&name)?.strip_prefix('/')?;
        Some((inner.into(), String::from_utf8(Games::get(path)?.data.into()).ok()?))
    };
    let texts = Games::iter().filter_map(|path| file(&path)).collect();
    Some((name, texts))
}
