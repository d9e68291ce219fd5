//! The game that is made of a map alone.

use pincer_protocol::limits::MAX_HEROES;
use pincer_sim::level::{Place, Spawn};
use pincer_sim::rules::{HERO, KindId, Rules};

use crate::builder::{self, Floor, LevelBuilder};
use crate::map::{Map, Options};
use crate::problem::{Error, Problem};
use crate::source::Source;
use crate::{Game, game};

/// A game with the hero and the monsters, and a map that stands in for the real one.
const BESTIARY: &str = include_str!("bestiary.toml");

/// The monsters that roam the map, with the floor tiles for each one.
const ROAMERS: [(&str, u32); 5] =
    [("wolf", 100), ("hunter", 160), ("slime", 250), ("archer", 400), ("brute", 1500)];
/// Floor beyond this many tiles brings no more monsters.
const MAX_PEOPLED_FLOOR: u32 = 1 << 20;
const FLOOR_PER_HERO: u32 = 64;
const RESPAWN_SECONDS: u32 = 10;

pub(crate) fn read(name: String, file: &Source) -> Result<Game, Error> {
    let mut builder = LevelBuilder::new("main", Map::from_source(file, &Options::default())?);
    let mut game = game::read(name, &Source::new("bestiary.toml", BESTIARY))?;
    let (mut rules, walls) = (Rules::clone(&game.rules), builder.level.ground.walls());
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
            builder.level.spawns.push(Spawn {
                kind: id,
                count,
                place: Place::Anywhere,
                respawn,
                facing: None,
            });
        }
    }
    let commonest = rules.kinds.iter().position(|kind| kind.name == ROAMERS[0].0);
    builder.place_markers(&mut rules, commonest.map(|id| id as KindId));
    // The maps that its portals lead to are not here, which is no fault of the map.
    for dangling in builder::link(&mut [&mut builder]) {
        builder.ignore_portal(&dangling);
    }
    builder.check_reach(&rules, None);

    let mode = &mut game.modes[0];
    mode.max_heroes = (area / FLOOR_PER_HERO).clamp(mode.max_heroes, MAX_HEROES);
    let game = game::with_map(game, rules, builder);
    Ok(Game { files: file.files(&game.name, None), is_bare_map: true, ..game })
}
