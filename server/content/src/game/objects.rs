//! What a game puts on its maps: `[[spawns]]`, `[[doors]]` and `[[labels]]`.

use pincer_protocol::limits::{MAX_DOOR_TILES, MAX_MAP_SIDE, MAX_MONSTERS};
use pincer_protocol::{Angle, Tile};
use pincer_sim::level::{Door, DoorTrigger, Label, Place, Spawn};

use super::kinds::Kinds;
use super::maps::{MapSet, bounds};
use super::units::{Bounds, distance};
use crate::Clock;
use crate::builder::doors;
use crate::names::same;
use crate::problem::quoted;
use crate::reader::{Field, Table};

const MAX_SPAWNS: usize = 20_000;
const MAX_LABELS: usize = 1024;
const MAX_LABEL_LENGTH: usize = 200;

pub(super) fn read<'a>(
    top: &mut Table<'a>,
    map_set: &mut MapSet<'a>,
    kinds: &Kinds<'_>,
    clock: Clock,
) {
    top.get("spawns", "Monsters and items that are there from the start.")
        .each(MAX_SPAWNS, |item| item.table(|table| spawn(table, map_set, kinds, clock)));
    top.get("doors", "Tiles that are floor when open and wall when shut.")
        .each(MAX_DOOR_TILES, |item| item.table(|table| door(table, map_set, clock)));
    top.get("labels", "Words that clients write on the floor.")
        .each(MAX_LABELS, |item| item.table(|table| label(table, map_set)));
}

fn spawn<'a>(
    table: &mut Table<'a>,
    map_set: &mut MapSet<'a>,
    kinds: &Kinds<'_>,
    clock: Clock,
) -> Option<()> {
    let kind = kinds.names.monster_or_item(table.require("kind", "A monster or an item."));
    let count = table.get("count", "How many.").whole_or(0..=MAX_MONSTERS, 1);
    let def = map_set.def(table);
    let bounds = bounds(def.as_deref());
    let [at, area] = table.one_of([
        ("at", "[x, y] where they appear."),
        ("area", "[x, y, width, height] in which they appear; by default, the whole floor."),
    ]);
    let place = (bounds.point(at).map(Place::At))
        .or(bounds.area(area).map(Place::Area))
        .or((!at.is_present() && !area.is_present()).then_some(Place::Anywhere));
    let respawn = table.get("respawn", "Seconds from a death or a pickup until another appears.");
    let respawn = clock.delay_or(respawn, None);
    let facing = table.get("facing", "The way that a monster looks: 0 is right, and 90 is down.");
    let facing = facing.number(-360.0..=360.0).map(Angle::from_degrees);
    let def = def?;
    def.builder.level.spawns.push(Spawn { kind: kind?, count, place: place?, respawn, facing });
    def.spawn_tables.push(table.whole());
    Some(())
}

fn door(table: &mut Table<'_>, map_set: &mut MapSet<'_>, clock: Clock) -> Option<()> {
    let def = map_set.def(table);
    let area = table.require("area", "[column, row, columns, rows] of its tiles.");
    let name = table.get("name", "What scripts and scenarios open and shut it by.");
    let corners = door_corners(area, bounds(def.as_deref()));
    let open = table.get("open", "Whether it starts open.").flag_or(false);
    let [within, cycle] = table.one_of([
        ("opens_within", "It is open while a living hero is this near."),
        ("cycle", "[seconds open, seconds shut], by turns."),
    ]);
    let cycle = cycle.pair("[seconds open, seconds shut]", |time| clock.positive_time(time));
    let trigger = (distance(within).map(DoorTrigger::HeroWithin))
        .or(cycle.map(|[open, shut]| DoorTrigger::Cycle { open, shut }));
    let (given_name, level) = (name.new_name(), &mut def?.builder.level);
    let ((first, last), trigger) = (corners?, trigger.unwrap_or(DoorTrigger::Command));
    let door = Door { name: given_name.unwrap_or_default().into(), first, last, open, trigger };

    if given_name.is_some() && level.doors.iter().any(|other| same(&other.name, &door.name)) {
        name.error(format!("this map already has a door named {}", quoted(&door.name)));
    }
    if !doors::have_room(&level.doors, &door) {
        return area.fail(format!("the doors of one map may cover {MAX_DOOR_TILES} tiles"));
    }
    if doors::overlap(&level.doors, &door) {
        area.error("this door shares a tile with an earlier one");
    }
    doors::clear(&mut level.ground, &door);
    level.doors.push(door);
    Some(())
}

fn door_corners(area: Field<'_>, bounds: Bounds) -> Option<(Tile, Tile)> {
    let [x, y, width, height] = area.tuple("[x, y, width, height]")?;
    let [x, y] = [x, y].map(|start| start.whole(0..=MAX_MAP_SIDE - 1));
    let [width, height] = [width, height].map(|side| side.whole(1..=MAX_MAP_SIDE));
    let first = Tile::new(x?, y?);
    let last = first.offset(width? - 1, height? - 1);
    if last.column >= bounds.columns || last.row >= bounds.rows {
        return area.fail(format!("the door runs off the {bounds} map"));
    }
    Some((first, last))
}

fn label(table: &mut Table<'_>, map_set: &mut MapSet<'_>) -> Option<()> {
    let def = map_set.def(table);
    let at = bounds(def.as_deref()).point(table.require("at", "[x, y] of their centre."));
    let text = table.require("text", "The words, on one line.").line_of_text(MAX_LABEL_LENGTH);
    def?.builder.level.labels.push(Label { at: at?, text: text?.into() });
    Some(())
}
