//! An input as a folder of files, which is loaded with no use of the disk.

use std::sync::Arc;

use pincer_content::Game;
use pincer_room::{Blueprint, Options};
use serde_json::{Map, json};

use crate::Refused;

/// Each part is a file, whose first line is its path. The first is the game file or the bare map.
pub fn load(input: &[u8]) -> Result<Game, Refused> {
    let (mut first, mut texts) = (None, Map::new());
    for part in crate::parts(input) {
        let part = String::from_utf8_lossy(part);
        let (path, text) = part.split_once('\n').ok_or("a file has no path")?;
        first.get_or_insert_with(|| path.to_owned());
        texts.insert(path.into(), text.into());
    }
    let files = serde_json::from_value(json!({ "name": "game", "first": first, "texts": texts }))?;
    let game = pincer_content::load_recorded(&files).map_err(|error| error.to_string())?;
    Ok(game)
}

/// A game that is known to be good.
pub(crate) fn blueprint(input: &str) -> Arc<Blueprint> {
    let game = load(input.as_bytes()).expect("the game loads");
    let options = Options { allow_inspect: true, ..Options::default() };
    Blueprint::new(game.into(), options).expect("its script loads").into()
}
