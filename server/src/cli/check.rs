//! `pincer check`: validates a game or a map.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pincer_content::{Game, Marker, Role};
use pincer_protocol::limits::MAX_HEROES;
use pincer_protocol::to_tiles;
use pincer_sim::Stage;
use pincer_sim::level::{Level, Place};
use pincer_sim::rules::HERO;
use pincer_sim::scenario::{Playback, Scenario, ScriptedHero};
use serde::Serialize;

use super::offline::{self, counted};
use super::{Error, sim};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A game folder, a game file, a built-in game's name, or a map
    game: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Draw the map, with its heroes and monsters as they start, in FILE, or on stdout with -
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report<'a> {
    name: &'a str,
    width: i32,
    height: i32,
    blocked: usize,
    walls_from: &'a [String],
    spawns: Vec<Spawn<'a>>,
    warnings: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<[i32; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    objects: Vec<Object<'a>>,
}

#[derive(Serialize)]
struct Object<'a> {
    name: &'a str,
    class: &'a str,
    layer: &'a str,
    role: Option<&'static str>,
    at: [f64; 2],
}

#[derive(Serialize)]
struct Spawn<'a> {
    kind: &'a str,
    count: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    area: Option<[f64; 4]>,
}

pub(super) fn run(args: Args) -> Result<(), Error> {
    let game = offline::load(&args.game)?;
    if let Some(path) = &args.svg {
        let takes_stdout = path == Path::new(sim::STDOUT);
        if takes_stdout && args.json {
            return Err(Error::bad_input("--json and --svg cannot both use stdout"));
        }
        sim::draw_still(&game.name, opening(&game).world(), path, &args.game)?;
        if takes_stdout {
            return Ok(());
        }
    }
    offline::print(|out| {
        if args.json {
            serde_json::to_writer(&mut *out, &report(&game))?;
            writeln!(out)
        } else {
            describe(&game, out)
        }
    })
}

/// The spawns of the game or the map, without the monsters that a bare map is lent.
fn own_spawns(game: &Game) -> impl Iterator<Item = pincer_sim::level::Spawn> {
    let spawns = game.stage.level().spawns.iter().copied();
    spawns.filter(|spawn| !game.is_bare_map || spawn.place != Place::Anywhere)
}

/// The world before its first tick, with a hero at every entry.
fn opening(game: &Game) -> Playback {
    let level = Level { spawns: own_spawns(game).collect(), ..game.stage.level().clone() };
    let heroes = level.entries.iter().filter_map(|&entry| match entry {
        Place::At(point) => Some(point),
        Place::Area { corner, size } => Some(corner + size.scaled(1, 2)),
        Place::Anywhere => None,
    });
    let heroes = heroes
        .take(MAX_HEROES as usize)
        .map(|at| ScriptedHero { at, walk: Vec::new(), looped: false, ability: None, leave: None })
        .collect();
    let stage = Arc::new(Stage::new(game.stage.rules().clone(), level));
    Playback::new(stage, Scenario { ticks: 0, seed: 1, heroes, doors: Vec::new() }, 1)
}

fn blocked(game: &Game) -> usize {
    game.stage.level().walls.wall_count() + game.home().survey.walls_under_doors
}

fn object((marker, role): &(Marker, Option<Role>)) -> Object<'_> {
    let role = role.map(|role| match role {
        Role::Entry => "entry",
        Role::Monster => "monster",
        Role::Item => "item",
        Role::Patrol => "patrol",
        Role::Door => "door",
        Role::Portal => "portal",
        Role::Zone => "zone",
    });
    let at = marker.at.map(|tiles| (tiles * 1e3).round() / 1e3);
    Object { name: &marker.name, class: &marker.class, layer: &marker.layer, role, at }
}

fn report(game: &Game) -> Report<'_> {
    let (rules, level) = (game.stage.rules(), game.stage.level());
    let spawn = |kind, count, place| {
        let (at, area) = match place {
            Place::At(point) => (Some(point.to_tiles()), None),
            Place::Area { corner, size } => {
                (None, Some([corner.x, corner.y, size.x, size.y].map(to_tiles)))
            }
            Place::Anywhere => (None, None),
        };
        Spawn { kind: &rules.kind(kind).name, count, at, area }
    };
    let heroes = level.entries.iter().map(|&place| spawn(HERO, 1, place));
    let monsters = own_spawns(game);
    Report {
        name: &game.name,
        width: level.walls.width(),
        height: level.walls.height(),
        blocked: blocked(game),
        walls_from: &game.home().survey.walls_from,
        spawns: heroes.chain(monsters.map(|it| spawn(it.kind, it.count, it.place))).collect(),
        warnings: &game.warnings,
        level: game.home().survey.level.as_deref(),
        origin: Some(game.home().survey.origin).filter(|&origin| origin != [0, 0]),
        objects: game.home().survey.markers.iter().map(object).collect(),
    }
}

fn describe(game: &Game, out: &mut dyn Write) -> io::Result<()> {
    let (rules, level) = (game.stage.rules(), game.stage.level());
    match game.warnings.len() {
        0 => writeln!(out, "{}: ok", game.name)?,
        count => {
            writeln!(out, "{}: ok, with {}", game.name, counted(count, "warning", "warnings"))?
        }
    }
    let walls = counted(blocked(game), "wall tile", "wall tiles");
    let doors = counted(level.doors.len(), "door", "doors");
    writeln!(
        out,
        "map       {} x {}, {walls}, {doors}",
        level.walls.width(),
        level.walls.height()
    )?;

    describe_survey(game, out)?;

    // A monster with its own patrol has a copy of its kind, which counts as the original.
    let original =
        |kind| rules.kinds.iter().take_while(|it| it.name != rules.kind(kind).name).count();
    let mut counts = vec![0; rules.kinds.len()];
    level.spawns.iter().for_each(|spawn| counts[original(spawn.kind)] += spawn.count);
    let present = rules.kinds.iter().zip(counts).filter(|&(_, count)| count > 0);
    let list: Vec<_> = present.map(|(kind, count)| format!("{count} {}", kind.name)).collect();
    let list = if list.is_empty() { "none".into() } else { list.join(", ") };
    writeln!(out, "monsters  {list}{}", if game.is_bare_map { " (built in)" } else { "" })?;
    writeln!(out, "rooms     up to {}", counted(game.modes[0].max_heroes, "hero", "heroes"))?;
    if let Some(scenario) = &game.scenario {
        let heroes = counted(scenario.heroes.len(), "hero", "heroes");
        writeln!(out, "scenario  {heroes}, {}", counted(scenario.ticks, "tick", "ticks"))?;
    }
    Ok(())
}

/// What was taken from the map's file.
fn describe_survey(game: &Game, out: &mut dyn Write) -> io::Result<()> {
    let survey = &game.home().survey;
    if let Some(level) = &survey.level {
        writeln!(out, "level     {level}")?;
    }
    if survey.origin != [0, 0] {
        writeln!(out, "origin    tile [0, 0] is the editor's {:?}", survey.origin)?;
    }
    if !survey.walls_from.is_empty() {
        writeln!(out, "walls     from {}", survey.walls_from.join("; "))?;
    }
    if !survey.spawns_from.is_empty() {
        let count = |role| survey.markers.iter().filter(|it| it.1 == Some(role)).count();
        let (entries, spawns) = (count(Role::Entry), count(Role::Monster));
        let layers = Vec::from_iter(survey.spawns_from.iter().cloned()).join("; ");
        writeln!(out, "spawns    {entries} for heroes and {spawns} for monsters, from {layers}")?;
    }
    Ok(())
}
