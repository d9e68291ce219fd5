//! `[rooms]` and `[modes.NAME]`, and from them the map that heroes enter.

use std::time::Duration;

use pincer_protocol::limits::MAX_HEROES;

use super::maps::{MAX_MAPS, MapSet};
use super::{extra, parties};
use crate::names::{position, same};
use crate::problem::{choices, quoted};
use crate::reader::{Field, Table};
use crate::source::Source;
use crate::{Extra, Mode};

/// The mode of a join that asks for none, unless `rooms.mode` names another.
const DEFAULT: &str = "default";
const MAX_MODES: usize = 256;
const MAX_KEEP_ALIVE_SECONDS: f64 = 366.0 * 86_400.0;

/// A mode whose maps can be told only once every map is known.
struct Unmapped<'a> {
    mode: Mode,
    /// Its `map`, and its `maps` as one name and as a list of them.
    fields: [Field<'a>; 3],
}

/// Returns the modes, the default first. It adds their own maps to the set, and sets its home.
pub(super) fn read<'a>(
    top: &mut Table<'a>,
    map_set: &mut MapSet<'a>,
    hero_map: Field<'_>,
    source: &Source,
) -> Vec<Mode> {
    let rooms = top.get("rooms", "What holds for every room, unless its mode says otherwise.");
    let (usual, chosen) = rooms.table(|rooms| {
        let chosen = rooms.get("mode", "The mode of a join that asks for none.");
        (sized(DEFAULT, rooms), chosen)
    });
    let shared = map_set.names.len();
    let tables = top.get("modes", "Kinds of room, by name.").named(MAX_MODES);
    let read_mode = |(name, field): (&str, Field<'a>)| {
        field.table(|table| unmapped(name, table, rooms, map_set, source))
    };
    let unmapped: Vec<_> = tables.into_iter().map(read_mode).collect();

    let named = hero_map.index_in("map", &map_set.names);
    let home = if hero_map.is_present() { named } else { map_set.main() };
    // The maps that belong to no one mode, led by the heroes' if that is one of them.
    let home_if_shared = home.or((shared == 1).then_some(0)).filter(|&home| home < shared);
    let mut common: Vec<_> = (0..shared).collect();
    common.sort_by_key(|&map| Some(map) != home_if_shared);

    let has_modes = !unmapped.is_empty();
    let finish = |mode| mapped(mode, map_set, &common, home_if_shared.is_some());
    let mut modes: Vec<_> = unmapped.into_iter().map(finish).collect();
    let has_own_default = modes.iter().any(|mode| same(&mode.name, DEFAULT));
    let chooses_other = chosen.text().is_some_and(|name| !same(name, DEFAULT));
    if !has_modes || home_if_shared.is_some() && !has_own_default && !chooses_other {
        modes.insert(0, Mode { maps: common, ..usual });
    }
    let names: Vec<_> = modes.iter().map(|mode| mode.name.as_str()).collect();
    let first = chosen.index_in("mode", &names).or(position(&names, DEFAULT)).unwrap_or(0);
    modes[..=first].rotate_right(1);

    map_set.home = home.or(modes[0].maps.first().copied().filter(|_| has_modes));
    if map_set.names.is_empty() {
        map_set.field.error("the game has no map: add [maps.main] with a `file`, `grid` or `size`");
    } else if map_set.home.is_none() && !hero_map.is_present() && !has_modes {
        let valid = choices(map_set.names.iter().map(String::as_str));
        map_set.field.error(format!("name one map `main`, or set `map` under [hero] ({valid})"));
    }
    modes
}

/// Reads the keys that `[rooms]` and a mode share.
fn sized(name: &str, table: &mut Table<'_>) -> Mode {
    let max_heroes = table.get("max_heroes", "Seats in one room.").whole_or(1..=MAX_HEROES, 64);
    let keep_alive = table.get(
        "keep_alive",
        "Seconds that an empty room stays open; true for ever, and false for no time. \
         By default, as long as the server's operator says.",
    );
    let by_flag = keep_alive.form(keep_alive.is_flag()).flag();
    let by_flag = by_flag.map(|is_kept| if is_kept { Duration::MAX } else { Duration::ZERO });
    let seconds = keep_alive.form(!keep_alive.is_flag()).number(0.0..=MAX_KEEP_ALIVE_SECONDS);
    let keep_alive = by_flag.or(seconds.map(Duration::from_secs_f64));
    let spectators = table.get(
        "spectators",
        "Whether anyone may watch a room, seeing all its maps and hearing its chat.",
    );
    let fog = table.get("fog", "Whether a team is sent only the enemies and items that it sees.");
    let queue = parties::queue(table, max_heroes);
    let persist = table.get("persist", "Whether a room is stored at a stop, and comes back.");
    let persist = persist.flag_or(false);
    let (spectators, fog, extra) =
        (spectators.flag_or(false), fog.flag_or(false), Extra::default());
    Mode {
        name: name.into(),
        maps: Vec::new(),
        queue,
        max_heroes,
        keep_alive,
        spectators,
        fog,
        persist,
        extra,
    }
}

fn unmapped<'a>(
    name: &str,
    table: &mut Table<'a>,
    rooms: Field<'a>,
    map_set: &mut MapSet<'a>,
    source: &Source,
) -> Unmapped<'a> {
    let entry = table.get("map", "The map that heroes enter; by default the first of `maps`.");
    let maps = table.get(
        "maps",
        "The names of its maps, or tables that define maps of its own. By default, all of [maps].",
    );
    let list = maps.form(!maps.is_text() && !maps.is_table());
    let (one, own) = (maps.form(maps.is_text()), maps.form(maps.is_table()));
    let extra = extra::read(table);
    table.inherit(Some(rooms));
    let mut mode = Mode { extra, ..sized(name, table) };

    let mut own = own.named(MAX_MAPS);
    own.sort_by_key(|(map, _)| !same(map, "main"));
    for (map, table) in own {
        let names = [map.to_owned(), format!("{name}.{map}")];
        match names.into_iter().find(|name| position(&map_set.names, name).is_none()) {
            Some(name) => mode.maps.extend(map_set.add(name, table, source)),
            None => table.error(format!("another map is named {}", quoted(map))),
        }
    }
    if maps.is_empty() {
        maps.error("a mode needs at least one map");
    }
    Unmapped { mode, fields: [entry, one, list] }
}

/// `has_home` says whether heroes can enter the first of the `common` maps.
fn mapped(unmapped: Unmapped<'_>, map_set: &MapSet<'_>, common: &[usize], has_home: bool) -> Mode {
    let Unmapped { mut mode, fields: [entry, one, list] } = unmapped;
    mode.maps.extend(one.index_in("map", &map_set.names));
    mode.maps.extend(list.distinct(MAX_MAPS, "map", &map_set.names).unwrap_or_default());
    if mode.maps.is_empty() && !one.is_present() && !list.is_present() {
        mode.maps = common.to_vec();
        // With nothing else to go by, a mode named for a map is played there.
        let namesake = common.iter().position(|&map| same(&map_set.names[map], &mode.name));
        match namesake.filter(|_| !has_home) {
            Some(index) => mode.maps[..=index].rotate_right(1),
            None if has_home || entry.is_present() && !common.is_empty() => {}
            None if map_set.names.is_empty() => {}
            None => entry.error(format!("the mode {} needs `maps`", quoted(&mode.name))),
        }
    }
    let prefix = format!("{}.", mode.name);
    let as_written =
        |&map: &usize| map_set.names[map].strip_prefix(&prefix).unwrap_or(&map_set.names[map]);
    let names: Vec<_> = mode.maps.iter().map(as_written).collect();
    if let Some(index) = entry.index_in("map", &names) {
        mode.maps[..=index].rotate_right(1);
    }
    mode
}
