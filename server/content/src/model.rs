//! A game, as the rest of the server sees it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use pincer_protocol::{Surface, Surfaces, Vec2};
use pincer_sim::Stage;
use pincer_sim::rules::{HERO, Rules};
use pincer_sim::scenario::Scenario;
use serde_json::{Map, Value};

use crate::map::{has_any, tiles};
use crate::{Files, Identity, MapReport, Scripts};

/// An index into [`Game::maps`].
pub type MapId = usize;

/// A game that is ready to run.
#[derive(Clone)]
#[non_exhaustive]
pub struct Game {
    /// The name of its folder or file.
    pub name: String,
    /// What tells its versions from other games.
    pub identity: Identity,
    /// What holds on all its maps.
    pub rules: Arc<Rules>,
    /// Its maps, of which no two have one name.
    pub maps: Vec<GameMap>,
    /// The stage of the heroes' map, on which scenarios run.
    pub stage: Arc<Stage>,
    /// Its kinds of room. The first is for those who ask for none.
    pub modes: Vec<Mode>,
    /// The most players in one party. It is 1 unless the game has `[parties]`.
    pub party_size: u32,
    /// Its scripts, if it names one.
    pub script: Option<Scripts>,
    /// The game's own `data` and `look`.
    pub extra: Extra,
    /// Those of each kind, by its id.
    pub kinds: Vec<Extra>,
    /// Those of each ability, by its id.
    pub abilities: Vec<Extra>,
    /// Those of each named effect, by its id.
    pub effects: Vec<Extra>,
    /// Those of each terrain, in the order of the rules.
    pub terrains: Vec<Extra>,
    /// By kind, whether a saved character returns to where it left.
    pub keep_position: Vec<bool>,
    /// By kind, where a class enters that has a `map` or an `at` of its own.
    pub entrances: Vec<Option<Entrance>>,
    /// How far chat to those near carries.
    pub chat_range: i32,
    /// How far a hero can interact, from edge to edge.
    pub reach: i32,
    /// The ids of assets, by their names in `[assets]` and by their paths as looks write them.
    pub assets: BTreeMap<String, String>,
    /// What it was read from.
    pub files: Files,
    /// Its folder for browsers.
    pub public: Option<PathBuf>,
    /// Its `[scenario]` table.
    pub scenario: Option<Scenario>,
    /// What is allowed but probably not meant, each as one line with its place.
    pub warnings: Vec<String>,
    /// Whether it is only a map, played with the built-in monsters.
    pub is_bare_map: bool,
}

impl Game {
    /// Whether players can invite each other, or queue.
    pub fn has_parties(&self) -> bool {
        self.party_size > 1 || self.modes.iter().any(|mode| mode.queue.is_some())
    }

    /// The map that [`stage`](Self::stage) belongs to.
    pub fn home(&self) -> &GameMap {
        let home = self.maps.iter().find(|map| Arc::ptr_eq(&map.stage, &self.stage));
        home.unwrap_or(&self.maps[0])
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Game").field("name", &self.name).finish_non_exhaustive()
    }
}

/// What a game says about something that the simulation has no use for.
#[derive(Clone, Debug, PartialEq)]
pub struct Extra {
    /// For scripts. It is always an object.
    pub data: Value,
    /// For clients: strings, numbers and booleans.
    pub look: Map<String, Value>,
    /// The id of the description of the look's `sprite`.
    pub sprite: Option<String>,
    /// Where the game file gives each key of the look, in bytes.
    pub(crate) offsets: BTreeMap<String, usize>,
}

impl Default for Extra {
    fn default() -> Self {
        Self { data: Map::new().into(), look: Map::new(), sprite: None, offsets: BTreeMap::new() }
    }
}

/// One of a game's maps.
#[derive(Clone)]
#[non_exhaustive]
pub struct GameMap {
    /// The map, with the game's rules.
    pub stage: Arc<Stage>,
    /// Its own `data` and `look`.
    pub extra: Extra,
    /// Those of each of its zones, in order.
    pub zones: Vec<Extra>,
    /// What was taken from its file.
    pub report: MapReport,
}

impl GameMap {
    /// The tiles that have anything in them that stops a hero, with those under the map's own doors.
    pub fn blocked(&self) -> usize {
        let (rules, ground) = (self.stage.rules(), &self.stage.level().ground);
        let outside = self.report.padding(ground) / ground.cells_per_tile().pow(2) as usize;
        let walls = self.tiles_with(rules.walker(rules.kind(HERO)).blocked_by);
        (walls + self.report.walls_under_doors).saturating_sub(outside)
    }

    /// How many tiles have any of these surfaces in them.
    pub fn tiles_with(&self, surfaces: Surfaces) -> usize {
        let ground = &self.stage.level().ground;
        if !ground.has_terrain() && !surfaces.contains(Surface::FLOOR) {
            if !surfaces.contains(Surface::WALL) {
                return 0;
            } else if ground.cells_per_tile() == 1 {
                return ground.walls().wall_count();
            }
        }
        tiles(ground).filter(|&tile| has_any(ground, tile, surfaces)).count()
    }
}

/// A kind of room.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mode {
    /// What a join asks for it by.
    pub name: String,
    /// Its maps, each once. Heroes enter the first.
    pub maps: Vec<MapId>,
    /// Seats in one room.
    pub max_heroes: u32,
    /// How long an empty room stays open: [`Duration::MAX`] for ever, and `None` for as long as the
    /// operator says.
    pub keep_alive: Option<Duration>,
    /// Whether others than the operator may watch.
    pub spectators: bool,
    /// Whether a team is sent only the enemies and items that it can see.
    pub fog: bool,
    /// Whether its rooms outlive a restart.
    pub persist: bool,
    /// How players are matched into its rooms, if they can queue for it.
    pub queue: Option<Queue>,
    /// Its `data` and `look`.
    pub extra: Extra,
}

/// How a mode's matches are made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Queue {
    /// The players in a full match.
    pub size: u32,
    /// The fewest that will do once a party has waited for `patience` seconds.
    pub min_size: u32,
    /// Seconds that a party waits for a full match.
    pub patience: u32,
    /// How far apart the ratings in a match may be at first.
    pub spread: f64,
    /// How much that grows for each second of waiting.
    pub widen: f64,
}

/// Where the heroes of one class enter, in any mode that has that map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entrance {
    /// The map.
    pub map: MapId,
    /// `None` for one of that map's entries.
    pub at: Option<Vec2>,
}
