//! `pincer check`: validates a game or a map.

use std::io::{self, Write};
use std::path::PathBuf;

use pincer_content::Game;
use pincer_protocol::to_tiles;
use pincer_sim::level::Place;
use pincer_sim::rules::HERO;
use serde::Serialize;

use super::Error;
use super::offline::{self, counted};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A game folder, a game file, a built-in game's name, or a map
    game: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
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
    offline::print(|out| {
        if args.json {
            serde_json::to_writer(&mut *out, &report(&game))?;
            writeln!(out)
        } else {
            describe(&game, out)
        }
    })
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
    // The monsters that a bare map is lent are not the map's own.
    let monsters = level.spawns.iter().filter(|_| !game.is_bare_map);
    Report {
        name: &game.name,
        width: level.walls.width(),
        height: level.walls.height(),
        blocked: level.walls.wall_count(),
        walls_from: &game.walls_from,
        spawns: heroes.chain(monsters.map(|it| spawn(it.kind, it.count, it.place))).collect(),
        warnings: &game.warnings,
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
    let walls = counted(level.walls.wall_count(), "wall tile", "wall tiles");
    let doors = counted(level.doors.len(), "door", "doors");
    writeln!(
        out,
        "map       {} x {}, {walls}, {doors}",
        level.walls.width(),
        level.walls.height()
    )?;

    let mut counts = vec![0; rules.kinds.len()];
    level.spawns.iter().for_each(|spawn| counts[usize::from(spawn.kind)] += spawn.count);
    let present = rules.kinds.iter().zip(counts).filter(|&(_, count)| count > 0);
    let list: Vec<_> = present.map(|(kind, count)| format!("{count} {}", kind.name)).collect();
    let list = if list.is_empty() { "none".into() } else { list.join(", ") };
    writeln!(out, "monsters  {list}{}", if game.is_bare_map { " (built in)" } else { "" })?;
    writeln!(out, "rooms     up to {}", counted(game.max_heroes, "hero", "heroes"))?;
    if let Some(scenario) = &game.scenario {
        let heroes = counted(scenario.heroes.len(), "hero", "heroes");
        writeln!(out, "scenario  {heroes}, {}", counted(scenario.ticks, "tick", "ticks"))?;
    }
    Ok(())
}
