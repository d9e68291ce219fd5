//! The game file. Each module reads some of its tables.
//!
//! The same code gives the file's JSON Schema, by being run on an empty file. So a table's reader
//! asks for every key and reads every value before it gives up on any.

mod abilities;
mod areas;
mod behaviour;
mod effects;
mod extra;
mod heroes;
mod items;
mod kinds;
mod maps;
mod modes;
mod monsters;
mod objects;
mod parties;
mod scenario;
mod teams;
mod terrain;
mod units;
mod validate;

use std::collections::BTreeMap;
use std::sync::Arc;

use pincer_protocol::limits::{MAX_TICK_RATE, MAX_VIEW};
use pincer_protocol::to_units;
use pincer_sim::Stage;
use pincer_sim::rules::Rules;
use serde_json::Value;

pub use self::behaviour::tactic;
pub(crate) use self::terrain::add_barriers;
use self::units::distance_or;
use crate::builder::LevelBuilder;
use crate::map::Setting;
use crate::names::same;
use crate::problem::{Error, Problem};
use crate::reader::{self, Field, Table};
use crate::source::Source;
use crate::{Clock, Extra, Files, Game, GameMap, Identity, art, scripts};

/// The newest `format` that this version reads.
const FORMAT: u32 = 1;
const MAX_ID: usize = 64;
const MAX_REWIND_SECONDS: f64 = 1.0;

/// Reads a game file, and the files that it names.
pub(crate) fn read(name: String, source: &Source) -> Result<Game, Error> {
    let (mut game, warnings) = reader::read(source, |top| game(name, top, source))?;
    game.warnings.splice(..0, warnings.iter().map(Problem::headline));
    Ok(game)
}

/// The JSON Schema of a game file.
pub fn schema() -> Value {
    let mut schema = reader::schema(|top, source| drop(game(String::new(), top, source)));
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "A Pincer game".into();
    schema["description"] = "Distances are tiles, times are seconds and angles are degrees.".into();
    schema
}

fn game(name: String, top: &mut Table<'_>, source: &Source) -> Option<Game> {
    let format = top.get("format", "The version of this file's format.");
    let version = format.whole_or(1..=u32::MAX, FORMAT);
    if version > FORMAT {
        top.give_up();
        return format.fail(format!(
            "`format = {version}` is not supported by this version, which reads format {FORMAT}"
        ));
    }
    let id = top.get("id", "Tells this game's stored rooms from another's. Never change it.");
    let id = id.line_of_text(MAX_ID);
    let script = top.get("script", "The Luau file that holds the rules, in the game's folder.");
    let recorded = source.loader.taken.borrow_mut().scripts.take();
    let script = recorded.or_else(|| scripts::read(script, &source.loader));
    let tick_rate = top.get("tick_rate", "Ticks a second.").whole_or(1..=MAX_TICK_RATE, 20);
    let clock = Clock { tick_rate };
    let view = top.get("view", "A client is sent at least everything this far each way.");
    let view = to_units(view.number_or(1.0..=MAX_VIEW.into(), 16.0));
    let rewind = top.get("rewind", "The most seconds of lag that a hero's blow is allowed for.");
    let rewind = clock.ticks(rewind.number_or(0.0..=MAX_REWIND_SECONDS, 0.5));
    let reach = distance_or(top.get("reach", "How far a hero can interact, edge to edge."), 1.5);
    let chat_range = top
        .get("chat", "Chat between players.")
        .table(|chat| distance_or(chat.get("range", "How far chat to those near carries."), 12.0));
    let extra = extra::read(top);
    let assets = art::declared(top);

    let teams = teams::read(top);
    let (effects, effect_extras) = effects::read(top, clock);
    let (abilities, ability_extras): (Vec<_>, _) =
        abilities::read(top, &effects, clock).into_iter().unzip();
    let (terrains, palette) = terrain::read(top, &effects, clock);
    let kinds = kinds::read(top, clock, &teams, &terrains.all, &abilities);
    let mut map_set = maps::read(top, Setting::new(palette, &kinds.all), source);
    let modes = modes::read(top, &mut map_set, kinds.hero_map(), source);
    let party_size = parties::size(top);
    let entrances = heroes::entrances(&kinds, &mut map_set);
    objects::read(top, &mut map_set, &kinds, clock);
    let portal_tables = areas::read(top, &mut map_set);

    let mut rules = Rules {
        tick_rate,
        view,
        rewind,
        teams,
        terrains: terrains.all.clone(),
        abilities,
        effects,
        kinds: kinds.all.clone(),
    };
    add_barriers(&map_set.setting.palette, &mut rules);
    terrains.check_sources(map_set.defs.iter().flatten().map(|def| &def.builder));
    map_set.defs.iter_mut().flatten().for_each(|def| def.builder.place_markers(&mut rules, None));
    extra::may_copy(patrollers_extras(&rules, &kinds.extras), "patrols", map_set.field);
    areas::link(&mut map_set, &portal_tables);
    let scenario = scenario::read(top, &rules, map_set.home_def().as_deref(), clock);
    validate::check(&mut map_set, &kinds, &modes, &rules, scenario.as_ref());
    if top.whole().has_errors() {
        return None;
    }

    let (home, builders) = (map_set.home?, map_set.defs.into_iter().map(|def| Some(def?.builder)));
    let builders = builders.collect::<Option<_>>()?;
    let (rules, maps) = stages(rules, builders);
    let mut game = Game {
        files: Files::default(),
        identity: Identity::default(),
        assets: BTreeMap::new(),
        stage: maps[home].stage.clone(),
        warnings: map_warnings(&maps),
        keep_position: kinds.heroes.iter().map(|hero| hero.keeps_position).collect(),
        kinds: kinds.extras,
        abilities: ability_extras,
        effects: effect_extras,
        terrains: terrains.extras,
        public: None,
        is_bare_map: false,
        name,
        rules,
        maps,
        modes,
        party_size,
        script,
        extra,
        entrances,
        chat_range,
        reach,
        scenario,
    };
    art::gather(&mut game, &assets, source);
    game.files = source.files(&game.name, game.script.clone());
    let title = game.extra.look.get("title").and_then(Value::as_str);
    game.identity = Identity::new(id, title, &game.files);
    cover_all_kinds(&mut game);
    Some(game)
}

/// `game` with another map in place of its own. `rules` may have more kinds for their patrols.
pub(crate) fn with_map(game: Game, rules: Rules, builder: LevelBuilder) -> Game {
    let (rules, maps) = stages(rules, vec![builder]);
    let (stage, warnings) = (maps[0].stage.clone(), map_warnings(&maps));
    let mut game = Game { rules, maps, stage, warnings, ..game };
    cover_all_kinds(&mut game);
    game
}

fn stages(rules: Rules, builders: Vec<LevelBuilder>) -> (Arc<Rules>, Vec<GameMap>) {
    let rules = Arc::new(rules);
    let finish = |LevelBuilder { level, extra, zones, report, .. }| GameMap {
        stage: Arc::new(Stage::new(rules.clone(), level)),
        extra,
        zones,
        report,
    };
    let maps = builders.into_iter().map(finish).collect();
    (rules, maps)
}

fn map_warnings(maps: &[GameMap]) -> Vec<String> {
    let mut seen = std::collections::BTreeSet::new();
    let all = maps.iter().flat_map(|map| &map.report.warnings).map(Problem::headline);
    all.filter(|warning| seen.insert(warning.clone())).collect()
}

/// Fills the lists that go by kind or terrain. A monster with its own patrol has a copy of its kind.
fn cover_all_kinds(game: &mut Game) {
    let copies: Vec<_> = patrollers_extras(&game.rules, &game.kinds).cloned().collect();
    game.kinds.extend(copies);
    game.keep_position.resize(game.kinds.len(), false);
    game.terrains.resize(game.rules.terrains.len(), Extra::default());
    game.entrances.resize(game.kinds.len(), None);
}

/// For each kind past those that have `extras`, the extra of the monster that it is a copy of.
fn patrollers_extras<'a>(rules: &'a Rules, extras: &'a [Extra]) -> impl Iterator<Item = &'a Extra> {
    rules.kinds[extras.len()..].iter().map(move |copy| {
        let mut originals = rules.kinds.iter().zip(extras);
        let original = originals.find(|(it, _)| it.brain().is_some() && it.name == copy.name);
        original.expect("only a monster is copied").1
    })
}

/// The named tables of `field`, `most` in all, led by those that exist even if the file omits them.
fn with_built_in<'a>(
    field: Field<'a>,
    built_in: &[&'static str],
    most: usize,
) -> Vec<(&'a str, Field<'a>)> {
    let mut tables: Vec<_> = built_in.iter().map(|&name| (name, field.absent(name))).collect();
    for (name, table) in field.named(most) {
        match built_in.iter().position(|other| same(other, name)) {
            Some(index) => tables[index].1 = table,
            None if tables.len() < most => tables.push((name, table)),
            None => table.error(format!("too many {}: there may be {most}", field.name())),
        }
    }
    tables
}
