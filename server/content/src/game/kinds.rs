//! `[hero]` and `[monsters.NAME]`.

use pincer_protocol::limits::{MAX_ABILITIES_PER_KIND, MAX_HEALTH, MAX_KINDS};
use pincer_protocol::movement::HeroGait;
use pincer_protocol::{TILE, to_units};
use pincer_sim::rules::{Ability, AbilityId, Brain, HeroRules, Kind, KindId, Role, Team, TeamId};

use super::abilities::STRIKE;
use super::measures::{Bounds, Clock, MAX_SPEED, distance, distance_or, share};
use super::{behaviour, teams};
use crate::problem::quoted;
use crate::reader::{Field, Table};

/// Kinds that the protocol gives to things other than monsters.
const RESERVED: [&str; 3] = ["hero", "item", "bolt"];
const MAX_PETS: usize = 8;
const MAX_ATTACKERS: u32 = 1000;

/// Every kind, with the values that can be checked only against a map.
pub(super) struct Cast<'a> {
    pub(super) kinds: Vec<Kind>,
    pub(super) hero: HeroRules,
    pub(super) hero_map: Field<'a>,
    pub(super) hero_at: Field<'a>,
    pub(super) hero_pets: Field<'a>,
    monster_names: Vec<&'a str>,
    patrols: Vec<Field<'a>>,
}

impl Cast<'_> {
    /// The kind of monster that `field` names.
    pub(super) fn monster(&self, field: Field<'_>) -> Option<KindId> {
        monster(field, &self.monster_names)
    }

    /// Checks that a kind of monster can walk its patrol on a map.
    pub(super) fn check_patrol(&self, kind: KindId, bounds: Bounds) {
        bounds.points(self.patrols[usize::from(kind) - 1]);
    }
}

/// The defaults in which heroes and monsters differ.
struct Defaults {
    team: TeamId,
    speed: f64,
    health: u32,
}

const HERO: Defaults = Defaults { team: teams::HEROES, speed: 5.0, health: 100 };
const MONSTER: Defaults = Defaults { team: teams::MONSTERS, speed: 3.0, health: 30 };

struct Context<'a> {
    clock: Clock,
    teams: Vec<&'a str>,
    abilities: Vec<&'a str>,
}

pub(super) fn read<'a>(
    top: &mut Table<'a>,
    clock: Clock,
    teams: &[Team],
    abilities: &[Ability],
) -> Cast<'a> {
    let context = Context {
        clock,
        teams: teams.iter().map(|team| team.name.as_str()).collect(),
        abilities: abilities.iter().map(|ability| ability.name.as_str()).collect(),
    };
    let monsters = top.get("monsters").named(MAX_KINDS - 1);
    let names = monsters.iter().map(|&(name, _)| name).collect();
    let mut cast = top.get("hero").table(|table| hero(table, &context, names));
    for (name, field) in monsters {
        if RESERVED.contains(&name) {
            field.error(format!("{} is reserved; give the monster another name", quoted(name)));
        }
        field.table(|table| {
            let body = body(name, table, &context, &MONSTER);
            let patrol = table.get("patrol");
            cast.kinds.push(body(Role::Monster(brain(table, clock, patrol))));
            cast.patrols.push(patrol);
        });
    }
    cast
}

fn hero<'a>(table: &mut Table<'a>, context: &Context<'_>, monster_names: Vec<&'a str>) -> Cast<'a> {
    let body = body("hero", table, context, &HERO);
    let (gait, respawn, pets) = (table.get("gait"), table.get("respawn"), table.get("pets"));
    let hero = HeroRules {
        gait: behaviour::hero_gait(gait),
        respawn: context.clock.delay_or(respawn, Some(3.0)),
        pets: pets.each(MAX_PETS, |pet| monster(pet, &monster_names)),
    };
    let kind = body(Role::Hero(hero.clone()));
    if matches!(hero.gait, HeroGait::Tile | HeroGait::TileFourWay) && kind.radius > TILE / 2 {
        gait.error("a hero on the `tile` gait must have a `radius` from 0.05 to 0.5");
    }
    let keep_position = table.get("keep_position");
    if keep_position.flag() == Some(true) {
        keep_position.error("`keep_position = true` is not supported by this version");
    }
    Cast {
        kinds: vec![kind],
        hero,
        hero_map: table.get("map"),
        hero_at: table.get("at"),
        hero_pets: pets,
        monster_names,
        patrols: Vec::new(),
    }
}

fn monster(field: Field<'_>, names: &[&str]) -> Option<KindId> {
    field.index_in("monster", names).map(|index| index as KindId + 1)
}

/// Reads the keys that heroes and monsters share, and returns what makes a kind of them.
fn body(
    name: &str,
    table: &mut Table<'_>,
    context: &Context<'_>,
    defaults: &Defaults,
) -> impl FnOnce(Role) -> Kind + use<> {
    let name = name.to_owned();
    let team = table.get("team").index_in("team", &context.teams);
    let team = team.map_or(defaults.team, |team| team as TeamId);
    let step = context.clock.step(table.get("speed"), 0.0..=MAX_SPEED, defaults.speed);
    let radius = to_units(table.get("radius").number(0.05..=8.0).unwrap_or(0.35));
    let health = table.get("health").whole(1..=MAX_HEALTH).unwrap_or(defaults.health);
    let abilities = abilities(table.get("abilities"), &context.abilities);
    let max_attackers = table.get("max_attackers").whole(1..=MAX_ATTACKERS);
    table.get("data").free_table();
    move |role| Kind {
        name,
        team,
        step,
        radius,
        health,
        abilities,
        max_attackers,
        drops: Vec::new(),
        role,
    }
}

fn abilities(field: Field<'_>, names: &[&str]) -> Vec<AbilityId> {
    let Some(items) = field.list(MAX_ABILITIES_PER_KIND) else { return vec![STRIKE] };
    let mut abilities = Vec::new();
    for item in items {
        match item.index_in("ability", names) {
            Some(index) if abilities.contains(&(index as AbilityId)) => {
                item.error(format!("{} is listed twice", quoted(names[index])));
            }
            index => abilities.extend(index.map(|index| index as AbilityId)),
        }
    }
    abilities
}

fn brain(table: &mut Table<'_>, clock: Clock, patrol: Field<'_>) -> Brain {
    Brain {
        sight: distance_or(table.get("sight"), 10.0),
        hearing: distance_or(table.get("hearing"), 3.0),
        memory: clock.time_or(table.get("memory"), 5.0),
        wander: distance_or(table.get("wander"), 0.0),
        leash: distance(table.get("leash")),
        flee_below: share(table.get("flee_below")).unwrap_or(0),
        patrol: Bounds::ANY_MAP.points(patrol),
        call: distance_or(table.get("call"), 0.0),
        tactic: behaviour::tactic(table.get("tactic"), clock),
        route: behaviour::route(table.get("route")),
        gait: behaviour::gait(table.get("gait"), clock),
    }
}
