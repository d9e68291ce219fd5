//! A map in any format, with the tilesets, templates or levels that it names. Its walls must
//! survive being drawn as a plain grid, and a room must be able to run on it.

use std::io::Write;

use pincer_content::moving_ai;
use pincer_protocol::{Grid, Tile};

use crate::{Refused, folder, games};

/// Tries one input, which is a folder. One whose first file is `trips.scen` is a list of trips.
pub fn run(input: &[u8]) -> Result<(), Refused> {
    if let Some(trips) = input.strip_prefix(b"trips.scen\n") {
        let mut file = tempfile::NamedTempFile::new()?;
        file.write_all(trips)?;
        moving_ai::read_trips(file.path()).map_err(|error| error.to_string())?;
        return Ok(());
    }
    let game = folder::load(input)?;
    if games::is_small(&game) {
        let walls = game.stage.level().ground.walls();
        let again = folder::load(drawn(walls).as_bytes()).expect("the grid loads");
        assert_eq!(again.stage.level().ground.walls(), walls);
        games::play(game, 1)?;
    }
    Ok(())
}

fn drawn(walls: &Grid) -> String {
    let mut text = String::from("game.toml\nhero.radius = 0.05\nmaps.main.grid = '''");
    for row in 0..walls.height() {
        let tile = |column| if walls.is_wall(Tile::new(column, row)) { '#' } else { '.' };
        text.extend((0..walls.width()).map(tile).chain(['\n']));
    }
    text + "'''"
}
