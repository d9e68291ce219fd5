//! Reads game files and maps into the simulation's validated rules and levels.
//!
//! This crate is internal to the Pincer server, and its API may change in any release.
//!
//! ```
//! let game = pincer_content::parse("maps.main.size = [8, 6]")?;
//! assert_eq!(game.stage.level().walls.width(), 8);
//! # Ok::<(), pincer_content::Error>(())
//! ```

mod built_in;
mod furnish;
mod game;
mod map;
mod problem;
mod reader;
mod source;

use std::path::Path;
use std::sync::Arc;

use pincer_sim::Stage;
use pincer_sim::scenario::Scenario;

pub use crate::furnish::Survey;
use crate::game::GameFile;
use crate::map::Format;
pub use crate::map::{Map, Marker, Role, blocks, moving_ai};
pub use crate::problem::{Error, Problem};
use crate::source::{MAX_GAME_MIB, MAX_MAP_MIB, Source};

/// The file that a game folder holds.
const GAME_FILE: &str = "game.toml";

/// A game that is ready to run.
#[derive(Clone)]
#[non_exhaustive]
pub struct Game {
    /// The name of its folder or file.
    pub name: String,
    /// Its rules, and the map that heroes enter.
    pub stage: Arc<Stage>,
    /// Seats in one room.
    pub max_heroes: u32,
    /// Its `[scenario]` table.
    pub scenario: Option<Scenario>,
    /// What is allowed but probably not meant, each as one line with its place.
    pub warnings: Vec<String>,
    /// What was taken from that map.
    pub survey: Survey,
    /// Whether it is only a map, played with the built-in monsters.
    pub is_bare_map: bool,
}

impl Game {
    fn new(name: String, file: GameFile, warnings: &[Problem]) -> Self {
        let GameFile { rules, level, survey, max_heroes, scenario } = file;
        let stage = Arc::new(Stage::new(rules, level));
        let warnings = warnings.iter().chain(&survey.warnings).map(Problem::headline).collect();
        Self { name, stage, max_heroes, scenario, warnings, survey, is_bare_map: false }
    }

    fn read(name: String, source: &Source, folder: &Path) -> Result<Self, Error> {
        let (file, warnings) = game::read(source, folder)?;
        Ok(Self::new(name, file, &warnings))
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Game").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Loads a game folder, a game file, a bare map, or a built-in game by its name. `None` is the
/// default built-in game, whatever is on the disk.
pub fn load(game: Option<&Path>) -> Result<Game, Error> {
    let path = game.unwrap_or(Path::new(built_in::DEFAULT));
    let given = path.to_string_lossy();
    let file = if path.is_dir() { path.join(GAME_FILE) } else { path.to_path_buf() };
    if game.is_some() && file.exists() {
        load_file(&file)
    } else if let Some(source) = built_in::source(&given) {
        Game::read(given.into(), &source, Path::new(""))
    } else if path.is_dir() {
        Err(Problem::in_file(&given, format!("this folder has no {GAME_FILE}")).into())
    } else {
        let names = built_in::GAMES.map(|(name, _)| name).join(", ");
        let message = format!("no such file, folder or built-in game ({names})");
        Err(Problem::in_file(&given, message).into())
    }
}

/// Reads the text of a game file. Any map files are relative to the current folder.
pub fn parse(text: &str) -> Result<Game, Error> {
    Game::read("game".into(), &Source::new(GAME_FILE, text), Path::new(""))
}

fn load_file(path: &Path) -> Result<Game, Error> {
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let source = Source::read(path, if is_toml { MAX_GAME_MIB } else { MAX_MAP_MIB })?;
    // A game may come through a pipe or under another extension, and no grid has a `=`.
    let looks_like_game = || {
        Format::of(&source) == Format::Text
            && source.text.contains('=')
            && source.text.len() as u64 <= MAX_GAME_MIB << 20
    };
    if is_toml || looks_like_game() {
        Game::read(name_of(path), &source, path.parent().unwrap_or(Path::new("")))
    } else {
        let file = built_in::on_bare_map(&source)?;
        Ok(Game { is_bare_map: true, ..Game::new(name_of(path), file, &[]) })
    }
}

/// A file's name with no extension; for `game.toml`, its folder's name.
fn name_of(path: &Path) -> String {
    let whole = path.canonicalize().unwrap_or_default();
    let folder = whole.parent().and_then(Path::file_name).filter(|_| path.ends_with(GAME_FILE));
    let name = folder.or(path.file_stem()).unwrap_or_default();
    name.to_string_lossy().replace(char::is_control, " ")
}
