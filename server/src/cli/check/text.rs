//! What `pincer check` prints for people.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use pincer_content::{Game, GameMap, MapReport, Mode, Role};
use pincer_protocol::Tiling;
use pincer_sim::level::Level;

use super::{Patch, classes, map_name, patches, size};
use crate::cli::offline::counted;

pub(super) fn describe(game: &Game, out: &mut dyn Write) -> io::Result<()> {
    match game.warnings.len() {
        0 => writeln!(out, "{}: ok", game.name)?,
        count => {
            writeln!(out, "{}: ok, with {}", game.name, counted(count, "warning", "warnings"))?
        }
    }
    for mode in &game.modes {
        row(out, "mode", mode_in_words(game, mode))?;
    }
    list(out, "classes", classes(game))?;
    if let Some(script) = &game.script {
        let modules = counted(script.sources.len() - 1, "module", "modules");
        row(out, "script", format!("{}, {modules}", script.main))?;
    }
    if let Some(public) = &game.public {
        row(out, "client", public.display())?;
    }
    if let Some(scenario) = &game.scenario {
        let heroes = counted(scenario.heroes.len(), "hero", "heroes");
        row(out, "scenario", format!("{heroes}, {}", counted(scenario.ticks, "tick", "ticks")))?;
    }
    game.maps.iter().try_for_each(|map| describe_map(game, map, out))
}

fn mode_in_words(game: &Game, mode: &Mode) -> String {
    let maps: Vec<_> = mode.maps.iter().map(|&map| map_name(game, map)).collect();
    let lifetime = match mode.keep_alive {
        None => String::new(),
        Some(Duration::MAX) => "; stays open when empty".into(),
        Some(time) => format!("; closes after {} s empty", time.as_secs_f64()),
    };
    let heroes = counted(mode.max_heroes, "hero", "heroes");
    format!("{}: up to {heroes}, on {}{lifetime}", mode.name, maps.join(", "))
}

fn describe_map(game: &Game, map: &GameMap, out: &mut dyn Write) -> io::Result<()> {
    let level = map.stage.level();
    let [width, height] = size(map);
    let walls = counted(map.blocked(), "wall tile", "wall tiles");
    let doors = counted(level.doors.len(), "door", "doors");
    writeln!(out)?;
    row(out, "map", format!("{}: {width} x {height}, {walls}, {doors}", level.name))?;
    list(out, "tiles", tiles_in_words(map))?;
    describe_report(&map.report, out)?;
    for Patch { name, tiles, from } in patches(game, map) {
        let from =
            if from.is_empty() { String::new() } else { format!(", from {}", from.join("; ")) };
        row(out, "terrain", format!("{name}: {}{from}", counted(tiles, "tile", "tiles")))?;
    }

    let monsters = census(game, level, false);
    let monsters = if monsters.is_empty() { "none".into() } else { monsters.join(", ") };
    row(out, "monsters", monsters + if game.is_bare_map { " (built in)" } else { "" })?;
    list(out, "items", census(game, level, true))?;
    let portals =
        level.portals.iter().map(|it| format!("{} to {}", it.name, map_name(game, it.to)));
    list(out, "portals", portals)?;
    list(out, "zones", level.zones.iter().map(|zone| &zone.name))?;
    for unused in &map.report.unused {
        let is_table = unused.lines.first().is_some_and(|line| line.starts_with('['));
        let place =
            if is_table { "the game file".into() } else { format!("[maps.{}]", level.name) };
        row(
            out,
            "unused",
            format!("{}, on line {}. To use it, put this in {place}:", unused.what, unused.line),
        )?;
        unused.lines.iter().try_for_each(|line| row(out, "", format!("  {line}")))?;
    }
    Ok(())
}

/// What is unusual about a map's tiles.
fn tiles_in_words(map: &GameMap) -> Vec<String> {
    let ground = &map.stage.level().ground;
    let (columns, rows, side) = (ground.columns(), ground.rows(), ground.cells_per_tile());
    let shape = match ground.tiling() {
        Tiling::Square => {
            map.report.staggered.map(|_| format!("staggered, on a grid of {columns} x {rows}"))
        }
        Tiling::Triangle => Some("triangles".into()),
        Tiling::FlatHex | Tiling::FlatHexEven => Some("flat-topped hexagons".into()),
        _ => Some("hexagons".into()),
    };
    shape.into_iter().chain((side > 1).then(|| format!("{side} x {side} cells each"))).collect()
}

/// What was taken from the map's file.
fn describe_report(report: &MapReport, out: &mut dyn Write) -> io::Result<()> {
    list(out, "level", &report.level)?;
    list(out, "project", &report.project)?;
    if report.origin != [0, 0] {
        row(out, "origin", format!("tile [0, 0] is the editor's {:?}", report.origin))?;
    }
    if !report.walls_from.is_empty() {
        row(out, "walls", format!("from {}", report.walls_from.join("; ")))?;
    }
    if !report.spawns_from.is_empty() {
        let count = |role| report.markers.iter().filter(|it| it.1 == Some(role)).count();
        let (entries, monsters) = (count(Role::Entry), count(Role::Monster));
        let layers = Vec::from_iter(report.spawns_from.iter().cloned()).join("; ");
        let found = format!("{entries} for heroes and {monsters} for monsters, from {layers}");
        row(out, "spawns", found)?;
    }
    if let Some(art) = &report.art {
        let parts =
            [("from", &art.layers), ("over bodies:", &art.above), ("not drawn:", &art.left_out)];
        let said = parts.iter().filter(|(_, layers)| !layers.is_empty());
        let said = said.map(|(what, layers)| format!("{what} {}", layers.join(", ")));
        row(out, "art", Vec::from_iter(said).join("; ").replace(char::is_control, " "))?;
    }
    Ok(())
}

/// How many of each kind of monster, or of item, a map starts with.
fn census(game: &Game, level: &Level, of_items: bool) -> Vec<String> {
    // By name, because a monster with its own patrol has a copy of its kind.
    let mut counts: Vec<(&str, u32)> = Vec::new();
    for spawn in level.spawns.iter().filter(|spawn| spawn.count > 0) {
        let kind = game.rules.kind(spawn.kind);
        match counts.iter_mut().find(|(name, _)| *name == kind.name) {
            Some((_, count)) => *count += spawn.count,
            None if kind.item().is_some() == of_items => counts.push((&kind.name, spawn.count)),
            None => {}
        }
    }
    counts.into_iter().map(|(name, count)| format!("{count} {name}")).collect()
}

fn row(out: &mut dyn Write, heading: &str, text: impl Display) -> io::Result<()> {
    writeln!(out, "{heading:<10}{text}")
}

/// A row, unless there is nothing to list.
fn list(
    out: &mut dyn Write,
    heading: &str,
    entries: impl IntoIterator<Item: Display>,
) -> io::Result<()> {
    let entries: Vec<_> = entries.into_iter().map(|entry| entry.to_string()).collect();
    if entries.is_empty() { Ok(()) } else { row(out, heading, entries.join(", ")) }
}
