//! The bytes of an image, a sound or a font, which a folder of texts cannot hold.

use std::fs;

use crate::Refused;

const NAMES: [&str; 3] = ["a.png", "a.ogg", "a.woff"];
const GAME: &str = "maps.main.size = [2, 2]
    assets = { image = 'a.png', sound = 'a.ogg', font = 'a.woff' }
    hero.look = { sprite = 'a.png', frame = 4, walk = 0, icon = 'a.png#xywh=1,1,2,2' }";

/// Tries one input, which is a file. Whatever it holds, the game must load.
pub fn run(input: &[u8]) -> Result<(), Refused> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("game.toml"), GAME)?;
    NAMES.iter().try_for_each(|name| fs::write(folder.path().join(name), input))?;
    let game = pincer_content::load(Some(folder.path())).expect("bad art stops no game");
    let is_served = game.files.assets().iter().any(|asset| asset.bytes() == input);
    if is_served { Ok(()) } else { Err(game.warnings.join("\n").into()) }
}
