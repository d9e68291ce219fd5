//! `[[portals]]` and `[[zones]]`.

use pincer_sim::level::Zone;

use super::extra;
use super::maps::{MapSet, bounds};
use super::units::coordinate;
use crate::builder::{self, Arrival, Landmark, MAX_AREAS, Origin, UnlinkedPortal};
use crate::problem::Error;
use crate::reader::{Field, Table};

/// Tables of each of the two sorts.
const MAX_TABLES: usize = 20_000;
const AREA: &str = "[x, y, width, height] of the ground that it covers.";

/// Returns, for each portal, the value to blame if it leads nowhere.
pub(super) fn read<'a>(top: &mut Table<'a>, map_set: &mut MapSet<'a>) -> Vec<Field<'a>> {
    let zones = top.get("zones", "Ground that tells scripts when a hero enters or leaves it.");
    zones.each(MAX_TABLES, |item| item.table(|table| zone(table, map_set)));
    let portals = top.get("portals", "Ground that takes a hero who walks onto it somewhere else.");
    let mut culprits = Vec::new();
    for item in portals.list(MAX_TABLES).unwrap_or_default() {
        culprits.extend(item.table(|table| portal(culprits.len(), table, map_set)));
    }
    culprits
}

fn zone(table: &mut Table<'_>, map_set: &mut MapSet<'_>) -> Option<()> {
    let name = table.require("name", "What scripts know it by. Zones may share one.").new_name();
    let def = map_set.def(table);
    let area = bounds(def.as_deref()).area(table.require("area", AREA));
    let (extra, builder) = (extra::read(table), &mut def?.builder);
    if builder.zones.len() == MAX_AREAS {
        return table.whole().fail(format!("one map may have {MAX_AREAS} zones"));
    }
    builder.level.zones.push(Zone { name: name?.into(), area: area? });
    builder.zones.push(extra);
    Some(())
}

fn portal<'a>(index: usize, table: &mut Table<'a>, map_set: &mut MapSet<'a>) -> Option<Field<'a>> {
    let name = table.get("name", "What scripts and portals know it by; by default, its `to`.");
    let to = table.get("to", "The map that it leads to. By default heroes arrive at an entry.");
    let to_map = to.index_in("map", &map_set.names).map(|map| map_set.names[map].clone());
    let ends @ [to_at, to_zone, to_portal] = table.one_of([
        ("to_at", "[x, y] where heroes arrive."),
        ("to_zone", "The zone in which heroes arrive."),
        ("to_portal", "The portal on which heroes arrive."),
    ]);
    let named = |landmark, field: Field<'_>| Some(Arrival::Named(landmark, field.text()?.into()));
    let arrival = (to_at.pair("[x, y]", coordinate).map(Arrival::At))
        .or(named(Landmark::Zone, to_zone))
        .or(named(Landmark::Portal, to_portal));
    let def = map_set.def(table);
    let area = bounds(def.as_deref()).area(table.require("area", AREA));
    let name = name.new_name().unwrap_or_default().into();

    let Some(culprit) = ends.into_iter().chain([to]).find(|field| field.is_present()) else {
        return table.whole().fail("a portal needs `to`, `to_at`, `to_zone` or `to_portal`");
    };
    let unlinked = &mut def?.builder.unlinked;
    if unlinked.len() == MAX_AREAS {
        return table.whole().fail(format!("one map may have {MAX_AREAS} portals"));
    }
    // One with a bad `to` stays, so that those that lead to it are not blamed as well.
    let arrival = arrival.filter(|_| to_map.is_some() || !to.is_present());
    unlinked.push(UnlinkedPortal {
        name,
        area: area?,
        to: to_map,
        arrival,
        origin: Origin::Table(index),
    });
    Some(culprit)
}

/// Finds the other end of every portal, whether it is from a table or from a map.
pub(super) fn link(map_set: &mut MapSet<'_>, culprits: &[Field<'_>]) {
    // A map that could not be read may be what a portal names.
    let builders = map_set.defs.iter_mut().map(|def| Some(&mut def.as_mut()?.builder));
    let Some(mut builders) = builders.collect::<Option<Vec<_>>>() else { return };
    for dangling in builder::link(&mut builders) {
        let (builder, cause) = (&mut builders[dangling.map], &dangling.cause);
        match dangling.origin {
            Origin::Table(index) => culprits[index].error(cause),
            Origin::Object { borrowed: true, .. } => builder.ignore_portal(&dangling),
            Origin::Object { line, .. } => {
                let problem =
                    builder.report.problem(line, format!("this portal leads nowhere: {cause}"));
                map_set.field.adopt(Error::from(problem));
            }
        }
    }
}
