//! `[scenario]`.

use pincer_protocol::limits::MAX_HEROES;
use pincer_protocol::movement::fits;
use pincer_sim::rules::{HERO, Rules};
use pincer_sim::scenario::{DoorChange, Scenario, ScriptedHero};

use super::maps::{Site, bounds};
use super::measures::Clock;
use crate::reader::Table;

const MAX_DOOR_CHANGES: usize = 10_000;

pub(super) fn read(
    top: &mut Table<'_>,
    rules: &Rules,
    site: Option<&Site<'_>>,
    clock: Clock,
) -> Option<Scenario> {
    let field = Some(top.get("scenario")).filter(|field| field.is_present())?;
    Some(field.table(|table| {
        Scenario {
            ticks: clock.time_or(table.get("seconds"), 10.0),
            seed: table.get("seed").whole(0..=u64::MAX).unwrap_or(1),
            heroes: table.get("heroes").each(MAX_HEROES as usize, |item| {
                item.table(|table| hero(table, rules, site, clock))
            }),
            doors: table
                .get("doors")
                .each(MAX_DOOR_CHANGES, |item| item.table(|table| door_change(table, site, clock))),
        }
    }))
}

fn hero(
    table: &mut Table<'_>,
    rules: &Rules,
    site: Option<&Site<'_>>,
    clock: Clock,
) -> Option<ScriptedHero> {
    let (kind, start) = (rules.kind(HERO), table.require("at"));
    let at = bounds(site).point(start);
    if site.zip(at).is_some_and(|(site, at)| !fits(&site.level.walls, at, kind.radius)) {
        start.warn("this hero overlaps a wall, and starts on the nearest free floor instead");
    }
    let names: Vec<_> = kind.abilities.iter().map(|&id| rules.ability(id).name.as_str()).collect();
    let walk = bounds(site).points(table.get("walk"));
    let looped = table.get("loop").flag().unwrap_or(false);
    let ability = table.get("use").index_in("hero ability", &names).map(|at| kind.abilities[at]);
    let leave = clock.time(table.get("leave"));
    Some(ScriptedHero { at: at?, walk, looped, ability, leave })
}

fn door_change(table: &mut Table<'_>, site: Option<&Site<'_>>, clock: Clock) -> Option<DoorChange> {
    let name = table.require("name");
    let tick = clock.time(table.require("time"));
    let open = table.require("open").flag();
    let doors = site?.level.doors.iter().enumerate().filter(|(_, door)| !door.name.is_empty());
    let doors: Vec<_> = doors.map(|(index, door)| (door.name.as_str(), index)).collect();
    Some(DoorChange { door: name.choice("door", &doors)?, tick: tick?, open: open? })
}
