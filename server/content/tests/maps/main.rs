//! Tiled, LDtk and CSV maps, through the loader that the commands use.

mod bad_input;
mod ldtk;
mod limits;
mod objects;
mod portals;
mod walls;

use std::fs;

use pincer_content::{Error, Game};
use pincer_protocol::Tile;
use tempfile::TempDir;

/// Writes the files, and loads the first.
fn load(files: &[(&str, &str)]) -> Result<Game, Error> {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    pincer_content::load(Some(&folder.path().join(files[0].0)))
}

/// Loads a game of one map, whose table goes on with `rest`.
fn game(map: &str, rest: &str) -> Result<Game, Error> {
    load(&[("game.toml", &format!("[maps.main]\nfile = 'map'\n{rest}")), ("map", map)])
}

fn rows(game: &Game) -> String {
    let walls = game.stage.level().ground.walls();
    let tile = |column, row| if walls.is_wall(Tile::new(column, row)) { '#' } else { '.' };
    let row = |row| (0..walls.width()).map(|column| tile(column, row)).collect::<String>();
    (0..walls.height()).map(row).collect::<Vec<_>>().join("/")
}

/// A map of 4 x 3 tiles, each of 10 pixels, whose `body` starts on line 2.
fn tmx(body: &str) -> String {
    let size = r#"width="4" height="3" tilewidth="10" tileheight="10""#;
    format!("<map version=\"1.10\" orientation=\"orthogonal\" {size}>\n{body}\n</map>")
}

fn layer(name: &str, attributes: &str, data: &str) -> String {
    format!(r#"<layer name="{name}" width="4" height="3"><data {attributes}>{data}</data></layer>"#)
}

#[track_caller]
fn assert_says(text: impl std::fmt::Debug, wanted: &str) {
    let text = format!("{text:?}");
    assert!(text.contains(wanted), "{wanted:?} is not in {text}");
}
