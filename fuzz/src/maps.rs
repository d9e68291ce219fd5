//! A map in any format, with the tilesets, templates or levels that it names. Its walls must
//! survive being drawn as a plain grid, and a room must be able to run on it.

use std::io::Write;

use pincer_content::moving_ai;
use pincer_protocol::limits::MAX_MAP_SIDE;
use pincer_protocol::{Ground, Tile};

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
    let ground = &game.stage.level().ground;
    if games::is_small(&game) && ground.width().max(ground.height()) <= MAX_MAP_SIDE {
        let again = folder::load(drawn(ground).as_bytes()).expect("the grid loads");
        let walls = again.stage.level().ground.walls();
        assert!(cells(ground).all(|cell| walls.is_wall(cell) == ground.walls().is_wall(cell)));
        games::play(game, 1)?;
    }
    Ok(())
}

fn cells(ground: &Ground) -> impl Iterator<Item = Tile> {
    pincer_content::tiles(ground).flat_map(|tile| ground.cells_of(tile))
}

/// A game whose map has a square tile for each cell.
fn drawn(ground: &Ground) -> String {
    let mut text = String::from("game.toml\nhero.radius = 0.05\nmaps.main.grid = '''");
    for row in 0..ground.height() {
        let cell = |column| if ground.walls().is_wall(Tile::new(column, row)) { '#' } else { '.' };
        text.extend((0..ground.width()).map(cell).chain(['\n']));
    }
    text + "'''"
}
