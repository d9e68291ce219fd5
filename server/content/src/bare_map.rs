//! The game that is made of a map alone.

use pincer_protocol::limits::MAX_HEROES;
use pincer_sim::level::{Level, Place, Spawn};
use pincer_sim::rules::{HERO, KindId, Rules};

use crate::builder::{self, Floor, LevelBuilder};
use crate::map::{Map, Options, Palette, Setting};
use crate::problem::{Error, Problem};
use crate::source::Source;
use crate::{Game, Identity, game};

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
    let mut game = game::read(name, &Source::new("bestiary.toml", BESTIARY))?;
    let mut rules = Rules::clone(&game.rules);
    let setting = Setting::new(Palette::default(), &rules.kinds);
    let mut builder = LevelBuilder::new("main", Map::from_source(file, &Options::new(&setting))?);
    game::add_barriers(&setting.palette, &mut rules);
    if !Floor::default().has_room(&builder.level.ground, &rules, HERO) {
        return Err(Problem::in_file(&file.name, "the map has no floor for heroes").into());
    }

    let commonest = rules.kinds.iter().position(|kind| kind.name == ROAMERS[0].0);
    builder.place_markers(&mut rules, commonest.map(|id| id as KindId));
    // The maps that its portals lead to are not here, which is no fault of the map.
    for dangling in builder::link(&mut [&mut builder]) {
        builder.ignore_portal(&dangling);
    }
    builder.leave_out_void(&rules);
    let area = floor_area(&builder.level);
    add_roamers(&mut builder.level, &rules, area);
    builder.check_reach(&rules, None);

    let mode = &mut game.modes[0];
    mode.max_heroes = (area / FLOOR_PER_HERO).clamp(mode.max_heroes, MAX_HEROES);
    let game = game::with_map(game, rules, builder);
    let files = file.files(&game.name, None);
    Ok(Game { identity: Identity::new(None, None, &files), files, is_bare_map: true, ..game })
}

/// In tiles.
fn floor_area(Level { ground, anywhere, .. }: &Level) -> u32 {
    if !anywhere.is_empty() {
        return anywhere.iter().map(|area| area.size.to_tiles()).map(|[x, y]| x * y).sum::<f64>()
            as u32;
    }
    let cells = (ground.width() * ground.height()) as u32 - ground.walls().wall_count() as u32;
    cells / ground.cells_per_tile().pow(2) as u32
}

fn add_roamers(level: &mut Level, rules: &Rules, area: u32) {
    let mut floor = Floor::default();
    for (id, kind) in (0 as KindId..).zip(&rules.kinds) {
        let Some(rank) = ROAMERS.iter().position(|&(name, _)| name == kind.name) else { continue };
        // A kind with its own patrol is a later copy.
        let is_copy = rules.kinds[..usize::from(id)].iter().any(|other| other.name == kind.name);
        // Even the smallest map gets one of the commonest.
        let count = (area.min(MAX_PEOPLED_FLOOR) / ROAMERS[rank].1).max(u32::from(rank == 0));
        if count > 0 && !is_copy && floor.has_room(&level.ground, rules, id) {
            let respawn = Some(RESPAWN_SECONDS * rules.tick_rate);
            level.spawns.push(Spawn {
                kind: id,
                count,
                place: Place::Anywhere,
                respawn,
                facing: None,
            });
        }
    }
}
