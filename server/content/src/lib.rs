//! Reads game files and maps into the simulation's validated rules and levels.
//!
//! This crate is internal to the Pincer server, and its API may change in any release.
//!
//! ```
//! let game = pincer_content::parse("maps.main.size = [8, 6]")?;
//! assert_eq!(game.stage.level().ground.columns(), 8);
//! # Ok::<(), pincer_content::Error>(())
//! ```

mod art;
mod assets;
mod bare_map;
mod budget;
mod builder;
mod built_in;
mod clock;
mod files;
mod game;
mod identity;
mod load;
mod map;
mod model;
mod names;
mod problem;
mod reader;
mod scripts;
mod source;

pub use assets::{Asset, Assets};
pub use clock::Clock;
pub use files::{Files, Scripts};
pub use game::{schema, tactic};
pub use identity::Identity;
pub use load::{load, load_recorded, parse, parse_with};
pub use map::{ArtReport, Map, MapReport, Marker, Role, Unused, blocks, moving_ai, tiles};
pub use model::{Entrance, Extra, Game, GameMap, MapId, Mode, Queue};
pub use problem::{Error, Problem, nearest};
pub use scripts::{is_test, read_tests};
