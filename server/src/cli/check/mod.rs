//! `pincer check`: validates a game or a map.

mod json;
mod text;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pincer_content::{Game, GameMap};
use pincer_protocol::limits::MAX_HEROES;
use pincer_protocol::{Surface, Surfaces};
use pincer_room::{Blueprint, Options};
use pincer_sim::Stage;
use pincer_sim::level::{Level, Place, Spawn};
use pincer_sim::scenario::{Playback, Scenario, ScriptedHero};
use serde::Serialize;

use super::{Error, offline, sim};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A game folder, a game file, a built-in game's name, or a map
    game: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Draw each map, with all that starts on it, in FILE, or on stdout with -
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<(), Error> {
    let takes_stdout = args.svg.as_deref() == Some(Path::new(sim::STDOUT));
    if takes_stdout && args.json {
        return Err(Error::bad_input("--json and --svg cannot both use stdout"));
    }
    let game = Arc::new(offline::load(&args.game)?);
    let blueprint = Blueprint::new(game.clone(), Options::default()).map_err(Error::bad_input)?;
    let unmatched: Vec<_> =
        blueprint.unmatched_listeners().iter().map(ToString::to_string).collect();
    if !unmatched.is_empty() {
        return Err(Error::bad_input(unmatched.join("\n")));
    }
    if let Some(path) = &args.svg {
        let openings: Vec<_> = game.maps.iter().map(|map| opening(&game, map)).collect();
        sim::draw_stills(&game, openings.iter().map(Playback::world), path, &args.game)?;
    }
    offline::print(|out| {
        if takes_stdout {
            Ok(())
        } else if args.json {
            serde_json::to_writer(&mut *out, &json::report(&game))?;
            writeln!(out)
        } else {
            text::describe(&game, out)
        }
    })
}

/// The spawns of the game or the map, without the monsters that a bare map is lent.
fn own_spawns(game: &Game, map: &GameMap) -> impl Iterator<Item = Spawn> {
    let spawns = map.stage.level().spawns.iter().copied();
    spawns.filter(|spawn| !game.is_bare_map || spawn.place != Place::Anywhere)
}

/// A map before its first tick, with a hero at every entry.
fn opening(game: &Game, map: &GameMap) -> Playback {
    let level = Level { spawns: own_spawns(game, map).collect(), ..map.stage.level().clone() };
    let heroes = level.entries.iter().filter_map(|&entry| match entry {
        Place::At(point) => Some(point),
        Place::Area(area) => Some(area.corner + area.size.scaled(1, 2)),
        Place::Anywhere => None,
    });
    let heroes =
        heroes.take(MAX_HEROES as usize).map(|at| ScriptedHero { at, ..Default::default() });
    let scenario = Scenario { ticks: 0, seed: 1, heroes: heroes.collect(), doors: Vec::new() };
    Playback::new(Arc::new(Stage::new(game.rules.clone(), level)), scenario, 1)
}

/// The columns and rows that its editor shows.
fn size(map: &GameMap) -> [i32; 2] {
    let ground = &map.stage.level().ground;
    map.report.staggered.unwrap_or([ground.columns(), ground.rows()])
}

/// A terrain of one map.
#[derive(Serialize)]
struct Patch<'a> {
    name: &'a str,
    tiles: usize,
    from: Vec<&'a str>,
}

/// The terrains that are on a map, or that something marked even if it is all covered.
fn patches<'a>(game: &'a Game, map: &'a GameMap) -> Vec<Patch<'a>> {
    let patches = game.rules.terrains.iter().enumerate().map(|(index, terrain)| {
        let surface = Surface::terrain(index);
        let from = map.report.terrain_from.iter().filter(|it| it.0 == surface);
        let tiles = map.tiles_with(Surfaces::NONE.with(surface));
        Patch { name: &terrain.name, tiles, from: from.map(|it| it.1.as_str()).collect() }
    });
    patches.filter(|patch| patch.tiles > 0 || !patch.from.is_empty()).collect()
}

fn map_name(game: &Game, map: usize) -> &str {
    &game.maps[map].stage.level().name
}

/// The names of the kinds of hero after the plain one.
fn classes(game: &Game) -> Vec<&str> {
    let heroes = game.rules.kinds.iter().filter(|kind| kind.hero().is_some());
    heroes.skip(1).map(|kind| kind.name.as_str()).collect()
}
