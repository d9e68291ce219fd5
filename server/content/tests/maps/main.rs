//! Tiled, LDtk and CSV maps, through the loader that the commands use.

mod art;
mod bad_input;
mod ldtk;
mod limits;
mod names;
mod objects;
mod portals;
mod shapes;
mod terrain;
mod tilings;
mod walls;

use std::fs;

use pincer_content::{Error, Game};
use pincer_protocol::{Surface, Tile};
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

/// Each cell as `.`, `#` or the first letter of its terrain.
fn rows(game: &Game) -> String {
    let ground = &game.stage.level().ground;
    let cell = |column, row| match ground.surface(Tile::new(column, row)) {
        Surface::WALL => "#",
        other => game.rules.terrain(other).map_or(".", |terrain| &terrain.name[..1]),
    };
    let row = |row| (0..ground.width()).map(|column| cell(column, row)).collect::<String>();
    (0..ground.height()).map(row).collect::<Vec<_>>().join("/")
}

/// A map of 4 x 3 tiles, each of 10 pixels, whose `body` starts on line 2.
fn tmx(body: &str) -> String {
    let size = r#"width="4" height="3" tilewidth="10" tileheight="10""#;
    format!("<map version=\"1.10\" orientation=\"orthogonal\" {size}>\n{body}\n</map>")
}

fn layer(name: &str, attributes: &str, data: &str) -> String {
    format!(r#"<layer name="{name}" width="4" height="3"><data {attributes}>{data}</data></layer>"#)
}

/// A layer whose tiles are a digit each, as in `1000/0000/0020`.
fn tiles(name: &str, digits: &str) -> String {
    let tiles: Vec<_> = digits.matches(char::is_numeric).collect();
    layer(name, r#"encoding="csv""#, &tiles.join(","))
}

#[track_caller]
fn assert_says(text: impl std::fmt::Debug, wanted: &str) {
    let text = format!("{text:?}");
    assert!(text.contains(wanted), "{wanted:?} is not in {text}");
}
