//! `[scenario]`.

use pincer_protocol::Grid;
use pincer_protocol::limits::MAX_HEROES;
use pincer_protocol::movement::fits;
use pincer_sim::rules::{HERO, Rules};
use pincer_sim::scenario::{DoorChange, Scenario, ScriptedHero};

use super::maps::{MapDef, bounds};
use crate::Clock;
use crate::reader::Table;

const MAX_DOOR_CHANGES: usize = 10_000;

pub(super) fn read(
    top: &mut Table<'_>,
    rules: &Rules,
    def: Option<&MapDef<'_>>,
    clock: Clock,
) -> Option<Scenario> {
    let field = top.get("scenario", "A test for `pincer sim`, on the heroes' map.");
    let walker = rules.walker(rules.kind(HERO));
    let plane = |def: &MapDef<'_>| def.builder.level.ground.plane(walker.blocked_by, walker.radius);
    let walls = def.filter(|_| field.is_present()).map(plane);
    let hero = |table: &mut Table<'_>| hero(table, rules, def, walls.as_ref(), clock);
    let scenario = field.table(|table| Scenario {
        ticks: clock.time_or(table.get("seconds", "How long it runs."), 10.0),
        seed: table.get("seed", "The seed of its random numbers.").whole_or(0..=u64::MAX, 1),
        heroes: (table.get("heroes", "Heroes that walk and fight as they are told."))
            .each(MAX_HEROES as usize, |item| item.table(hero)),
        doors: (table.get("doors", "Doors that open or shut at set times."))
            .each(MAX_DOOR_CHANGES, |item| item.table(|table| door_change(table, def, clock))),
    });
    field.is_present().then_some(scenario)
}

fn hero(
    table: &mut Table<'_>,
    rules: &Rules,
    def: Option<&MapDef<'_>>,
    walls: Option<&Grid>,
    clock: Clock,
) -> Option<ScriptedHero> {
    let (kind, start) = (rules.kind(HERO), table.require("at", "[x, y] where it starts."));
    let at = bounds(def).point(start);
    if walls.zip(at).is_some_and(|(walls, at)| !fits(walls, at, kind.radius)) {
        start.warn("this hero overlaps a wall, and starts on the nearest free floor instead");
    }
    let names: Vec<_> = kind.abilities.iter().map(|&id| rules.ability(id).name.as_str()).collect();
    let walk = bounds(def).points(table.get("walk", "Points that it walks to in straight lines."));
    let looped = table.get("loop", "Whether it walks the list again and again.").flag_or(false);
    let ability = table.get("use", "An ability that it aims at the nearest monster when it can.");
    let ability = ability.index_in("hero ability", &names).map(|at| kind.abilities[at]);
    let leave = clock.time(table.get("leave", "The time at which it disconnects."));
    Some(ScriptedHero { at: at?, walk, looped, ability, leave })
}

fn door_change(
    table: &mut Table<'_>,
    def: Option<&MapDef<'_>>,
    clock: Clock,
) -> Option<DoorChange> {
    let name = table.require("name", "The door's name.");
    let tick = clock.time(table.require("time", "Seconds from the start."));
    let open = table.require("open", "Whether it opens or shuts.").flag();
    name.text()?;
    let doors = def?.builder.level.doors.iter().map(|door| &door.name).enumerate();
    let (indices, names): (Vec<_>, Vec<_>) = doors.filter(|(_, name)| !name.is_empty()).unzip();
    Some(DoorChange { door: indices[name.index_in("door", &names)?], tick: tick?, open: open? })
}
