//! The kinds of hero, monster and item together, and the keys that heroes and monsters share.

use pincer_protocol::limits::{MAX_ABILITIES_PER_KIND, MAX_HEALTH, MAX_KINDS};
use pincer_protocol::to_units;
use pincer_sim::rules::limits::MAX_MANA;
use pincer_sim::rules::{Ability, AbilityId, Kind, KindId, Role, Team, TeamId, Terrain};

use super::abilities::STRIKE;
use super::heroes::{self, HeroKeys};
use super::units::{Bounds, MAX_SPEED, permille_or};
use super::{extra, items, monsters, terrain};
use crate::names::{position, same};
use crate::problem::quoted;
use crate::reader::{Field, Table};
use crate::{Clock, Extra};

/// What the protocol calls the things that are not monsters.
const RESERVED: [&str; 3] = ["hero", "item", "bolt"];
const MAX_ATTACKERS: u32 = 1000;

/// Every kind, with the values that can be checked only against a map.
pub(super) struct Kinds<'a> {
    /// The plain hero, the classes, the monsters and then the items.
    pub(super) all: Vec<Kind>,
    pub(super) extras: Vec<Extra>,
    pub(super) heroes: Vec<HeroKeys<'a>>,
    pub(super) names: Names<'a>,
    /// Each monster's `patrol`.
    patrols: Vec<Field<'a>>,
}

impl<'a> Kinds<'a> {
    pub(super) fn hero_map(&self) -> Field<'a> {
        self.heroes[0].map
    }

    /// Checks that a kind, if it is a monster, can walk its patrol on a map.
    pub(super) fn check_patrol(&self, kind: KindId, bounds: Bounds) {
        let monster = usize::from(kind).checked_sub(self.names.first_monster);
        if let Some(&patrol) = monster.and_then(|index| self.patrols.get(index)) {
            bounds.points(patrol);
        }
    }

    fn add(&mut self, kind: Kind, extra: Extra) {
        self.all.push(kind);
        self.extras.push(extra);
    }
}

/// The names of the monsters and the items, which are known before any of them is read.
#[derive(Clone)]
pub(super) struct Names<'a> {
    all: Vec<&'a str>,
    monsters: usize,
    first_monster: usize,
}

impl Names<'_> {
    pub(super) fn monster(&self, field: Field<'_>) -> Option<KindId> {
        field.index_in("monster", &self.all[..self.monsters]).map(|index| self.id(index))
    }

    pub(super) fn item(&self, field: Field<'_>) -> Option<KindId> {
        let index = field.index_in("item", &self.all[self.monsters..])?;
        Some(self.id(self.monsters + index))
    }

    pub(super) fn monster_or_item(&self, field: Field<'_>) -> Option<KindId> {
        field.index_in("monster or item", &self.all).map(|index| self.id(index))
    }

    fn id(&self, index: usize) -> KindId {
        (self.first_monster + index) as KindId
    }
}

/// What a kind's keys may refer to.
pub(super) struct Context<'a> {
    pub(super) clock: Clock,
    pub(super) names: Names<'a>,
    teams: Vec<&'a str>,
    terrains: Vec<&'a str>,
    abilities: &'a [Ability],
}

/// The defaults in which heroes and monsters differ.
pub(super) struct Defaults {
    pub(super) team: TeamId,
    pub(super) speed: f64,
    pub(super) health: u32,
}

pub(super) fn read<'a>(
    top: &mut Table<'a>,
    clock: Clock,
    teams: &[Team],
    terrains: &[Terrain],
    abilities: &[Ability],
) -> Kinds<'a> {
    let hero = top.get("hero", "The hero of a player who picks no class.");
    let mut room = MAX_KINDS - 1;
    let [classes, monsters, items] = [
        ("classes", "Kinds of hero, by name. Each inherits every key of [hero]."),
        ("monsters", "Kinds of monster, by name."),
        ("items", "Kinds of thing that lie on the ground, by name."),
    ]
    .map(|(key, about)| {
        let mut tables = top.get(key, about).named(MAX_KINDS - 1);
        if let Some((_, first)) = tables.split_off(room.min(tables.len())).first() {
            first.error(format!("classes, monsters and items may total {}", MAX_KINDS - 1));
        }
        room -= tables.len();
        tables
    });
    let all: Vec<_> = monsters.iter().chain(&items).map(|&(name, _)| name).collect();
    for (index, &(name, field)) in monsters.iter().chain(&items).enumerate() {
        if position(&RESERVED, name).is_some() {
            field.error(format!("{} is reserved; give it another name", quoted(name)));
        } else if index >= monsters.len() && position(&all[..monsters.len()], name).is_some() {
            field.error(format!("{} is a monster; give the item another name", quoted(name)));
        }
    }
    for (name, field) in classes.iter().filter(|(name, _)| same(name, "hero")) {
        field.error(format!("{} is reserved for those with no class", quoted(name)));
    }
    let names = Names { all, monsters: monsters.len(), first_monster: 1 + classes.len() };
    let context = Context {
        clock,
        names: names.clone(),
        teams: teams.iter().map(|team| team.name.as_str()).collect(),
        terrains: terrains.iter().map(|terrain| terrain.name.as_str()).collect(),
        abilities,
    };

    let (all, extras, heroes, patrols) = Default::default();
    let mut kinds = Kinds { all, extras, heroes, names, patrols };
    hero.table(|table| {
        let (kind, keys) = heroes::read("hero", table, None, &context);
        kinds.add(kind, extra::read(table));
        kinds.heroes.push(keys);
    });
    let copies = std::iter::repeat_n(&kinds.extras[0], classes.len());
    let inherited = if extra::may_copy(copies, "classes", hero) {
        kinds.extras[0].clone()
    } else {
        Extra::default()
    };
    for (name, field) in classes {
        field.table(|table| {
            let (kind, keys) = heroes::read(name, table, Some(hero), &context);
            kinds.add(kind, extra::read_over(&inherited, table));
            kinds.heroes.push(keys);
        });
    }
    for (name, field) in monsters {
        field.table(|table| {
            let (kind, patrol) = monsters::read(name, table, &context);
            kinds.add(kind, extra::read(table));
            kinds.patrols.push(patrol);
        });
    }
    for (name, field) in items {
        field.table(|table| kinds.add(items::read(name, table, clock), extra::read(table)));
    }
    kinds
}

/// Reads the keys that heroes and monsters share.
pub(super) fn body(
    name: &str,
    role: Role,
    table: &mut Table<'_>,
    context: &Context<'_>,
    defaults: &Defaults,
) -> Kind {
    let team = table.get("team", "Its side in the fight.");
    let usual_team = team.or_default(context.teams[usize::from(defaults.team)], None);
    let team = team.index_in("team", &context.teams).or(position(&context.teams, usual_team));
    let speed = table.get("speed", "Tiles a second, whatever the gait.");
    let attackers = table.get("max_attackers", "How many monsters may wind up on it at once.");
    let mana = table.get("mana", "Its full mana, which abilities cost.").whole_or(0..=MAX_MANA, 0);
    let regen = table.get("mana_regen", "Mana that comes back in a second.");
    Kind {
        name: name.into(),
        team: team.unwrap_or_default() as TeamId,
        crosses: terrain::crosses(table, &context.terrains),
        step: context.clock.step(speed, 0.0..=MAX_SPEED, defaults.speed),
        radius: radius(table, 0.35),
        health: table.get("health", "Its full health.").whole_or(1..=MAX_HEALTH, defaults.health),
        mana,
        mana_regen: permille_or(regen, 0.0..=MAX_MANA.into(), 0.0),
        abilities: abilities(table, mana, context),
        max_attackers: attackers.whole(1..=MAX_ATTACKERS),
        drops: Vec::new(),
        role,
    }
}

pub(super) fn radius(table: &mut Table<'_>, default: f64) -> i32 {
    to_units(table.get("radius", "The size of its round body.").number_or(0.05..=8.0, default))
}

fn abilities(table: &mut Table<'_>, mana: u32, context: &Context<'_>) -> Vec<AbilityId> {
    let field = table.get("abilities", "What it can use. A monster prefers the earlier ones.");
    let names: Vec<_> = context.abilities.iter().map(|ability| ability.name.as_str()).collect();
    field.or_default(vec![names[usize::from(STRIKE)]], None);
    let listed = field.distinct(MAX_ABILITIES_PER_KIND, "ability", &names);
    let listed = listed.unwrap_or(vec![STRIKE.into()]);
    for Ability { name, cost, .. } in listed.iter().map(|&id| &context.abilities[id]) {
        if *cost > mana {
            field.warn(format!("{} costs {cost}, but `mana` is only {mana}", quoted(name)));
        }
    }
    listed.into_iter().map(|id| id as AbilityId).collect()
}
