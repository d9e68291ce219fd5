//! The game file. Each module reads some of its tables.

mod abilities;
mod audit;
mod behaviour;
mod fixtures;
mod kinds;
mod maps;
mod measures;
mod reach;
mod scenario;
mod teams;

use std::path::Path;

use pincer_protocol::limits::{MAX_HEROES, MAX_TICK_RATE, MAX_VIEW};
use pincer_protocol::to_units;
use pincer_sim::level::{Level, Place};
use pincer_sim::rules::Rules;
use pincer_sim::scenario::Scenario;

pub(crate) use self::audit::Floor;
pub(crate) use self::fixtures::{overlap, tile_count};
pub(crate) use self::measures::Clock;
pub(crate) use self::reach::Reach;
use crate::furnish::Survey;
use crate::problem::{Error, Problem};
use crate::reader::{self, Field, Table};
use crate::source::Source;

/// The newest `format` that this version reads.
const FORMAT: u32 = 1;
const UNSUPPORTED: [&str; 4] = ["script", "modes", "classes", "items"];

/// What a game file says.
pub(crate) struct GameFile {
    pub(crate) rules: Rules,
    /// The map that heroes enter.
    pub(crate) level: Level,
    pub(crate) survey: Survey,
    pub(crate) max_heroes: u32,
    pub(crate) scenario: Option<Scenario>,
}

/// Reads a game file whose maps are relative to `folder`, and returns it with the warnings.
pub(crate) fn read(source: &Source, folder: &Path) -> Result<(GameFile, Vec<Problem>), Error> {
    reader::read(source, |top| game(top, folder))
}

fn game(top: &mut Table<'_>, folder: &Path) -> Option<GameFile> {
    let format = top.get("format");
    if let Some(newer) = format.whole(1..=u32::MAX).filter(|&format| format > FORMAT) {
        top.give_up();
        return format.fail(format!(
            "`format = {newer}` is not supported by this version, which reads format {FORMAT}"
        ));
    }
    for key in UNSUPPORTED {
        if let Some(field) = top.set_aside(key) {
            field.error(format!("`{key}` is not supported by this version"));
        }
    }
    let tick_rate = top.get("tick_rate").whole(1..=MAX_TICK_RATE).unwrap_or(20);
    let view = to_units(top.get("view").number(1.0..=MAX_VIEW.into()).unwrap_or(16.0));
    let max_heroes = top.get("rooms").table(|rooms| rooms.get("max_heroes").whole(1..=MAX_HEROES));
    top.get("data").free_table();

    let clock = Clock { tick_rate };
    let (teams, abilities) = (teams::read(top), abilities::read(top, clock));
    let cast = kinds::read(top, clock, &teams, &abilities);
    let mut atlas = maps::read(top, folder, cast.hero_map);
    fixtures::read(top, &mut atlas, &cast, clock);
    let entry = maps::bounds(atlas.home_site().as_deref()).point(cast.hero_at);
    if let Some(home) = atlas.home_site() {
        home.level.entries.extend(entry.map(Place::At));
    }

    let kinds = cast.kinds.clone();
    let mut rules = Rules { tick_rate, view, rewind: tick_rate / 2, teams, abilities, kinds };
    if let Some(home) = atlas.home_site() {
        home.survey.furnish(&mut home.level, &mut rules, None);
    }
    let scenario = scenario::read(top, &rules, atlas.home_site().as_deref(), clock);
    audit::check(&atlas, &cast, scenario.as_ref());
    let maps::Site { level, mut survey, .. } = atlas.sites.swap_remove(atlas.home?)?;
    survey.check_reach(&level, &rules, scenario.as_ref());
    Some(GameFile { rules, level, survey, max_heroes: max_heroes.unwrap_or(64), scenario })
}

/// The named tables of `field`, `most` in all, led by those that exist even if the file omits them.
fn with_built_in<'a>(
    field: Field<'a>,
    built_in: &[&'static str],
    most: usize,
) -> Vec<(&'a str, Field<'a>)> {
    let mut tables: Vec<_> = built_in.iter().map(|&name| (name, field.absent(name))).collect();
    for (name, table) in field.named(most) {
        match built_in.iter().position(|&other| other == name) {
            Some(index) => tables[index].1 = table,
            None if tables.len() < most => tables.push((name, table)),
            None => table.error(format!("too many {}: a game may have {most}", field.name())),
        }
    }
    tables
}
