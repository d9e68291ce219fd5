//! Checks that need a whole map: what fits on it, and what can be reached.

use std::collections::BTreeSet;

use pincer_protocol::limits::MAX_MONSTERS;
use pincer_protocol::{Surfaces, to_tiles};
use pincer_sim::rules::{Kind, KindId, Rules};
use pincer_sim::scenario::Scenario;

use super::kinds::Kinds;
use super::maps::{MapDef, MapSet};
use super::units::Bounds;
use crate::Mode;
use crate::builder::{Floor, Reach};
use crate::problem::quoted;
use crate::reader::Field;

pub(super) fn check(
    map_set: &mut MapSet<'_>,
    kinds: &Kinds<'_>,
    modes: &[Mode],
    rules: &Rules,
    scenario: Option<&Scenario>,
) {
    let firsts = modes.iter().filter_map(|mode| mode.maps.first().copied());
    let entered: BTreeSet<_> = firsts.chain(map_set.home).collect();
    for (index, def) in map_set.defs.iter_mut().enumerate() {
        let Some(def) = def else { continue };
        let (ground, mut floor) = (&def.builder.level.ground, Floor::default());
        if !floor.has_room_for(ground, Surfaces::WALL, 1) {
            def.table.error("the map has no floor for heroes");
            continue;
        }
        let mut checked = BTreeSet::new();
        let mut check_kind = |kind: KindId, field| {
            if !floor.has_room(ground, rules, kind) {
                refuse(rules.kind(kind), field);
            }
            if checked.insert(kind) {
                kinds.check_patrol(kind, Bounds::of(ground));
            }
        };
        for (id, keys) in (0..).zip(&kinds.heroes).filter(|_| entered.contains(&index)) {
            check_kind(id, if id == 0 { def.table } else { keys.table });
            let pets = rules.kind(id).hero().into_iter().flat_map(|hero| &hero.pets);
            pets.for_each(|&pet| check_kind(pet, keys.pets));
        }
        for (spawn, &table) in def.builder.level.spawns.iter().zip(&def.spawn_tables) {
            check_kind(spawn.kind, table);
        }
        check_count(def);
        def.builder.leave_out_void(rules);
        let scenario = scenario.filter(|_| map_set.home == Some(index));
        check_reach(def, kinds, scenario);
        def.builder.check_reach(rules, scenario);
    }
}

fn refuse(kind: &Kind, field: Field<'_>) {
    let (name, side) = (quoted(&kind.name), to_tiles(2 * kind.radius).ceil());
    field.error(format!(
        "{name} fits nowhere on the map: its radius needs a floor of {side} x {side} tiles"
    ));
}

fn check_reach(def: &MapDef<'_>, kinds: &Kinds<'_>, scenario: Option<&Scenario>) {
    if def.builder.level.ground.walls().wall_count() == 0 || def.spawn_tables.is_empty() {
        return;
    }
    let mut reach = Reach::new(&def.builder, scenario);
    for (spawn, table) in def.builder.level.spawns.iter().zip(&def.spawn_tables) {
        if reach.is_sealed(spawn.place) {
            table.warn(Reach::warning(&kinds.all[usize::from(spawn.kind)]));
        }
    }
}

fn check_count(def: &MapDef<'_>) {
    let mut total = 0;
    for (spawn, table) in def.builder.level.spawns.iter().zip(&def.spawn_tables) {
        total += spawn.count;
        if total > MAX_MONSTERS {
            return table.error(format!("the spawns of one map may total {MAX_MONSTERS} monsters"));
        }
    }
}
