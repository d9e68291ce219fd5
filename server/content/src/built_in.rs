//! The games inside the binary, and the one that it makes of a bare map.

use std::path::Path;

use pincer_protocol::limits::MAX_HEROES;
use pincer_sim::level::{Place, Spawn};
use pincer_sim::rules::{HERO, KindId};

use crate::furnish::Survey;
use crate::game::{self, Floor, GameFile};
use crate::map::{Map, Options};
use crate::problem::{Error, Problem};
use crate::source::Source;

pub(crate) const DEFAULT: &str = "dungeon";

/// Each game's name and file. Their maps are inline, so they need nothing from the disk.
pub(crate) const GAMES: [(&str, &str); 2] = [
    (DEFAULT, include_str!("../games/dungeon/game.toml")),
    ("classics", include_str!("../games/classics/game.toml")),
];

/// The default game's monsters that roam a bare map, with the floor tiles for each one.
const ROAMERS: [(&str, u32); 5] =
    [("wolf", 100), ("hunter", 160), ("slime", 250), ("archer", 400), ("brute", 1500)];
/// Floor beyond this many tiles brings no more monsters.
const MAX_PEOPLED_FLOOR: u32 = 1 << 20;
const FLOOR_PER_HERO: u32 = 64;
const RESPAWN_SECONDS: u32 = 10;

pub(crate) fn source(name: &str) -> Option<Source> {
    let (name, text) = GAMES.into_iter().find(|&(other, _)| other == name)?;
    Some(Source::new(format!("{name}/game.toml"), text))
}

/// The default game's hero and monsters, on the map in `file`.
pub(crate) fn on_bare_map(file: &Source) -> Result<GameFile, Error> {
    let (mut level, mut survey) = Survey::of("main", Map::from_source(file, &Options::default())?);
    let (default, _) = game::read(&Source::new(DEFAULT, GAMES[0].1), Path::new(""))?;
    let (mut rules, walls) = (default.rules, &level.walls);
    let floor = Floor::new(walls);
    if !floor.has_room(rules.kind(HERO).radius) {
        return Err(Problem::in_file(&file.name, "the map has no floor for heroes").into());
    }

    let area = (walls.width() * walls.height()) as u32 - walls.wall_count() as u32;
    for (id, kind) in (0 as KindId..).zip(&rules.kinds) {
        let Some(rank) = ROAMERS.iter().position(|&(name, _)| name == kind.name) else { continue };
        // Even the smallest map gets one of the commonest.
        let count = (area.min(MAX_PEOPLED_FLOOR) / ROAMERS[rank].1).max(u32::from(rank == 0));
        if count > 0 && floor.has_room(kind.radius) {
            let respawn = Some(RESPAWN_SECONDS * rules.tick_rate);
            level.spawns.push(Spawn { kind: id, count, place: Place::Anywhere, respawn });
        }
    }
    let commonest = rules.kinds.iter().position(|kind| kind.name == ROAMERS[0].0);
    survey.furnish(&mut level, &mut rules, commonest.map(|id| id as KindId));
    survey.check_reach(&level, &rules, None);
    let max_heroes = (area / FLOOR_PER_HERO).clamp(default.max_heroes, MAX_HEROES);
    Ok(GameFile { rules, level, survey, max_heroes, scenario: None })
}
