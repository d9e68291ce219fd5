//! `[maps.NAME]`.

use pincer_protocol::limits::{MAX_CELLS, MAX_MAP_SIDE};
use pincer_protocol::{Ground, Surface, Tiling};
use pincer_sim::level::Place;

use super::extra;
use super::terrain::{MAX_SOURCES, PLAIN};
use super::units::Bounds;
use crate::builder::LevelBuilder;
use crate::map::{Map, Options, Setting, text};
use crate::names::position;
use crate::problem::Problem;
use crate::reader::{Field, Table};
use crate::source::{MAX_MAP_MIB, Source};

pub(super) const MAX_MAPS: usize = 256;
/// Cells on all of a game's maps together: as many as on four of the largest.
const MAX_TOTAL_CELLS: i32 = 4 * MAX_CELLS;
const MAX_LEGEND: usize = 256;
const TILINGS: [(&str, Tiling); 6] = [
    ("square", Tiling::Square),
    ("hex", Tiling::Hex),
    ("triangle", Tiling::Triangle),
    ("hex_even", Tiling::HexEven),
    ("flat_hex", Tiling::FlatHex),
    ("flat_hex_even", Tiling::FlatHexEven),
];

/// One map, while the game's tables fill it.
pub(super) struct MapDef<'a> {
    pub(super) builder: LevelBuilder,
    /// Its `[maps.NAME]` table.
    pub(super) table: Field<'a>,
    /// The table of each of the level's spawns, up to those that the map itself adds.
    pub(super) spawn_tables: Vec<Field<'a>>,
}

/// A game's maps.
pub(super) struct MapSet<'a> {
    /// The `maps` table.
    pub(super) field: Field<'a>,
    pub(super) names: Vec<String>,
    /// `None` for a map that could not be read.
    pub(super) defs: Vec<Option<MapDef<'a>>>,
    /// The index of the map that heroes enter.
    pub(super) home: Option<usize>,
    pub(super) setting: Setting,
    cells: i32,
}

impl<'a> MapSet<'a> {
    /// Reads a map's table, and returns the map's index.
    pub(super) fn add(&mut self, name: String, table: Field<'a>, source: &Source) -> Option<usize> {
        if self.names.len() == MAX_MAPS {
            return table.fail(format!("too many maps: there may be {MAX_MAPS}"));
        }
        let has_room = self.cells <= MAX_TOTAL_CELLS;
        let read = |table: &mut Table<'_>| builder(&name, table, &self.setting, source);
        let builder = has_room.then(|| table.table(read)).flatten();
        self.cells += builder.as_ref().map_or(0, |it| cells(&it.level.ground));
        if has_room && self.cells > MAX_TOTAL_CELLS {
            table.error(format!(
                "the maps of one game may total {MAX_TOTAL_CELLS} tiles, or cells where those are \
                 finer; a lower `cells_per_tile` takes fewer"
            ));
        }
        self.defs.push(builder.map(|builder| MapDef { builder, table, spawn_tables: Vec::new() }));
        self.names.push(name);
        Some(self.names.len() - 1)
    }

    /// The map that a table's `map` key names.
    pub(super) fn def(&mut self, table: &mut Table<'_>) -> Option<&mut MapDef<'a>> {
        let map = table.get("map", "The map that it is on; by default `main`, or the heroes' map.");
        let named = map.index_in("map", &self.names);
        let index = if map.is_present() { named } else { self.main().or(self.home) };
        self.defs[index?].as_mut()
    }

    pub(super) fn home_def(&mut self) -> Option<&mut MapDef<'a>> {
        self.defs[self.home?].as_mut()
    }

    pub(super) fn main(&self) -> Option<usize> {
        position(&self.names, "main").or((self.names.len() == 1).then_some(0))
    }
}

/// The bounds of a map, or the widest if an error hides which map is meant.
pub(super) fn bounds(def: Option<&MapDef<'_>>) -> Bounds {
    def.map_or(Bounds::ANY_MAP, |def| Bounds::of(&def.builder.level.ground))
}

/// About how many cells a plane of this ground has. Those of hexagons are an eighth of a tile wide.
fn cells(ground: &Ground) -> i32 {
    let [width, height] = ground.extent().to_tiles();
    let side = if ground.tiling() == Tiling::Square { ground.cells_per_tile() } else { 8 };
    (width * height) as i32 * side * side
}

pub(super) fn read<'a>(top: &mut Table<'a>, setting: Setting, source: &Source) -> MapSet<'a> {
    let field = top.get("maps", "The maps, by name.");
    let mut map_set =
        MapSet { field, names: Vec::new(), defs: Vec::new(), home: None, setting, cells: 0 };
    for (name, table) in field.named(MAX_MAPS) {
        map_set.add(name.into(), table, source);
    }
    map_set
}

fn builder(
    name: &str,
    table: &mut Table<'_>,
    setting: &Setting,
    source: &Source,
) -> Option<LevelBuilder> {
    let map = map(table, setting, source);
    let bounds = map.as_ref().map_or(Bounds::ANY_MAP, |map| Bounds::of(&map.ground));
    let entries = table.get("entries", "Points where heroes enter, in place of the map's own.");
    let (entries, extra) = (bounds.points(entries), extra::read(table));
    let mut builder = LevelBuilder::new(name, map?);
    builder.level.entries = entries.into_iter().map(Place::At).collect();
    builder.extra = extra;
    Some(builder)
}

fn map(table: &mut Table<'_>, setting: &Setting, source: &Source) -> Option<Map> {
    let ways @ [file, grid, size] = table.one_of([
        ("file", "A Tiled, LDtk, CSV, text or Moving AI map: absolute, or relative to this file."),
        (
            "grid",
            "Rows of . (floor) and # (wall), or of 0 and 1, and the characters of the `legend`.",
        ),
        ("size", "[width, height] of an open field."),
    ]);
    let for_files @ [level, layer, property, shapes, values, objects, art] = [
        ("level", "LDtk: the level to play; by default the first."),
        ("wall_layer", "The layer or layers that hold the walls, in place of the conventions."),
        ("wall_property", "The property or properties that mark walls, likewise."),
        ("wall_shapes", "Tiled: whether the collision shapes of tiles are walls."),
        ("wall_values", "LDtk: the IntGrid values that are walls."),
        ("objects", "Whether the map's objects give entries, spawns, doors, portals and zones."),
        ("art", "Whether the map is drawn from its own images, which are then served."),
    ]
    .map(|(key, about)| table.get(key, about));
    if !ways.iter().any(|way| way.is_present()) {
        table.whole().error("a map needs a `file`, a `grid` or a `size`");
    } else if !file.is_present() {
        for field in for_files.into_iter().filter(|field| field.is_present()) {
            field.error(format!("{} applies only to a map with a `file`", field.name()));
        }
    }
    let options = Options {
        level: level.text(),
        wall_layers: layer.names(MAX_SOURCES),
        wall_properties: property.names(MAX_SOURCES),
        wall_shapes: shapes.flag(),
        wall_values: values.each(MAX_SOURCES, |value| value.whole(0..=u32::MAX)),
        has_art: art.flag_or(true),
        ..grid_options(table, setting)
    };
    let has_objects = objects.flag_or(true);

    let from_file = file.text().and_then(|path| {
        let found = source.beside(path, MAX_MAP_MIB).unwrap_or_else(|missing| {
            Err(Problem::in_file(&missing.to_string_lossy(), "no such file"))
        });
        let map = found.map_err(Into::into).and_then(|file| Map::from_source(&file, &options));
        let mut map = map.map_err(|error| file.adopt(error)).ok()?;
        map.report.markers.retain(|_| has_objects);
        Some(map)
    });
    let from_grid = grid.text().and_then(|rows| {
        let adopt =
            |errors: Vec<_>| errors.into_iter().for_each(|fault| grid.adopt_line_error(fault));
        text::parse_map(rows, &options).map_err(adopt).ok()
    });
    let field = size.pair("[width, height]", |side| side.whole(1..=MAX_MAP_SIDE));
    let field = field.and_then(|sides| {
        text::open_field(sides.map(|side| side as usize), &options)
            .map_err(|why| size.error(why))
            .ok()
    });
    from_file.or(from_grid).or(field)
}

/// The keys that a map may have with no `file`.
fn grid_options<'a>(table: &mut Table<'_>, setting: &'a Setting) -> Options<'a> {
    let terrains = setting.palette.paints().map(|(_, paint)| paint.name.as_str());
    let names: Vec<_> = PLAIN.into_iter().chain(terrains).collect();
    let legend =
        table.get("legend", "More characters for a grid: each is a terrain, floor or wall.");
    // One with a bad name is floor, so that the rows that use it are not blamed as well.
    let surface = |field: Field<'_>| Surface(field.index_in("terrain", &names).unwrap_or(0) as u8);
    let legend = legend.by_character(MAX_LEGEND).into_iter().map(|(key, it)| (key, surface(it)));
    let tiling =
        table.get("tiling", "The shape of the tiles of a `grid`, a `size` or a text file.");
    let cells = table.get("cells_per_tile", "How finely walls keep their form: 1, 2, 4 or 8.");
    let cells_per_tile = cells.whole(1..=8_u8).and_then(|side| match side.is_power_of_two() {
        true => Some(side.into()),
        false => cells.fail(format!("`cells_per_tile` must be 1, 2, 4 or 8, not {side}")),
    });
    Options {
        legend: legend.collect(),
        tiling: tiling.choice("tiling", &TILINGS, Some("square")).filter(|_| tiling.is_present()),
        cells_per_tile,
        ..Options::new(setting)
    }
}
