//! `[hero]` and `[classes.NAME]`.

use pincer_protocol::TILE;
use pincer_protocol::movement::HeroGait;
use pincer_sim::level::Place;
use pincer_sim::rules::{HeroRules, Kind, Role};

use super::kinds::{Context, Defaults, Kinds, body};
use super::maps::{MapSet, bounds};
use super::{behaviour, teams};
use crate::Entrance;
use crate::reader::{Field, Table};

const DEFAULTS: Defaults = Defaults { team: teams::HEROES, speed: 5.0, health: 100 };
const MAX_PETS: usize = 8;

/// What the table of a kind of hero says that the simulation's rules do not hold.
pub(super) struct HeroKeys<'a> {
    pub(super) table: Field<'a>,
    pub(super) map: Field<'a>,
    pub(super) at: Field<'a>,
    pub(super) pets: Field<'a>,
    pub(super) keeps_position: bool,
}

/// `base` is `[hero]`, if this is a class.
pub(super) fn read<'a>(
    name: &str,
    table: &mut Table<'a>,
    base: Option<Field<'a>>,
    context: &Context<'_>,
) -> (Kind, HeroKeys<'a>) {
    let map = table.get("map", "The map that it enters; by default `main`, or the only one.");
    let at = table.get("at", "[x, y] where it enters; by default, one of the map's entries.");
    table.inherit(base);
    let gait = table.get("gait", "How input moves it.");
    let respawn = table.get("respawn", "Seconds that it stays down, or false for until revived.");
    let pets = table.get("pets", "Monsters that come and go with it, and follow it.");
    let keep = table.get("keep_position", "Whether a saved character returns to where it left.");
    let hero = HeroRules {
        gait: behaviour::hero_gait(gait),
        respawn: context.clock.delay_or(respawn, Some(3.0)),
        pets: pets.each(MAX_PETS, |pet| context.names.monster(pet)),
    };
    let is_on_tiles = matches!(hero.gait, HeroGait::Tile | HeroGait::TileFourWay);
    let kind = body(name, Role::Hero(hero), table, context, &DEFAULTS);
    table.inherit(None);
    if is_on_tiles && kind.radius > TILE / 2 {
        gait.error("a hero on the `tile` gait must have a `radius` from 0.05 to 0.5");
    }
    (kind, HeroKeys { table: table.whole(), map, at, pets, keeps_position: keep.flag_or(false) })
}

/// Makes `hero.at` the only entry of the heroes' map, and returns where each class enters instead.
pub(super) fn entrances(kinds: &Kinds<'_>, map_set: &mut MapSet<'_>) -> Vec<Option<Entrance>> {
    let at = bounds(map_set.home_def().as_deref()).point(kinds.heroes[0].at);
    if let Some((home, at)) = map_set.home_def().zip(at) {
        home.builder.level.entries = vec![Place::At(at)];
    }
    let mut entrances = vec![None];
    for class in &kinds.heroes[1..] {
        let map = class.map.index_in("map", &map_set.names).or(map_set.home);
        let mut def = map.and_then(|map| map_set.defs[map].as_mut());
        let at = bounds(def.as_deref()).point(class.at);
        def.iter_mut().for_each(|def| def.builder.arrivals.extend(at.map(Place::At)));
        let is_own = class.map.is_present() || class.at.is_present();
        entrances.push(map.filter(|_| is_own).map(|map| Entrance { map, at }));
    }
    entrances
}
