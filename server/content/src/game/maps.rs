//! `[maps.NAME]`.

use pincer_protocol::Grid;
use pincer_protocol::limits::MAX_MAP_SIDE;
use pincer_sim::level::Place;

use super::extra;
use super::units::Bounds;
use crate::builder::LevelBuilder;
use crate::map::{Map, Options, text};
use crate::names::position;
use crate::problem::Problem;
use crate::reader::{Field, Table};
use crate::source::{MAX_MAP_MIB, Source};

pub(super) const MAX_MAPS: usize = 256;
/// Tiles on all of a game's maps together: as many as on four of the largest.
const MAX_TILES: i32 = 4 * MAX_MAP_SIDE * MAX_MAP_SIDE;
const MAX_WALL_VALUES: usize = 256;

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
    tiles: i32,
}

impl<'a> MapSet<'a> {
    /// Reads a map's table, and returns the map's index.
    pub(super) fn add(&mut self, name: String, table: Field<'a>, source: &Source) -> Option<usize> {
        if self.names.len() == MAX_MAPS {
            return table.fail(format!("too many maps: there may be {MAX_MAPS}"));
        }
        let has_room = self.tiles <= MAX_TILES;
        let builder =
            has_room.then(|| table.table(|table| builder(&name, table, source))).flatten();
        self.tiles += builder
            .as_ref()
            .map_or(0, |it| it.level.ground.walls().width() * it.level.ground.walls().height());
        if has_room && self.tiles > MAX_TILES {
            table.error(format!("the maps of one game may total {MAX_TILES} tiles"));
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
    def.map_or(Bounds::ANY_MAP, |def| Bounds::of(def.builder.level.ground.walls()))
}

pub(super) fn read<'a>(top: &mut Table<'a>, source: &Source) -> MapSet<'a> {
    let field = top.get("maps", "The maps, by name.");
    let mut map_set = MapSet { field, names: Vec::new(), defs: Vec::new(), home: None, tiles: 0 };
    for (name, table) in field.named(MAX_MAPS) {
        map_set.add(name.into(), table, source);
    }
    map_set
}

fn builder(name: &str, table: &mut Table<'_>, source: &Source) -> Option<LevelBuilder> {
    let map = map(table, source);
    let bounds = map.as_ref().map_or(Bounds::ANY_MAP, |map| Bounds::of(&map.walls));
    let entries = table.get("entries", "Points where heroes enter, in place of the map's own.");
    let (entries, extra) = (bounds.points(entries), extra::read(table));
    let mut builder = LevelBuilder::new(name, map?);
    builder.level.entries = entries.into_iter().map(Place::At).collect();
    builder.extra = extra;
    Some(builder)
}

fn map(table: &mut Table<'_>, source: &Source) -> Option<Map> {
    let ways @ [file, grid, size] = table.one_of([
        ("file", "A Tiled, LDtk, CSV, text or Moving AI map: absolute, or relative to this file."),
        ("grid", "Rows of . (floor) and # (wall), or of 0 and 1."),
        ("size", "[width, height] of an open field."),
    ]);
    let for_files @ [level, layer, property, values, objects] = [
        ("level", "LDtk: the level to play; by default the first."),
        ("wall_layer", "The layer that holds the walls, in place of the conventions."),
        ("wall_property", "Tiled: the property that marks walls, in place of the conventions."),
        ("wall_values", "LDtk: the IntGrid values that are walls."),
        ("objects", "Whether the map's objects give entries, spawns, doors, portals and zones."),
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
        wall_layer: layer.text(),
        wall_property: property.text(),
        wall_values: values.each(MAX_WALL_VALUES, |value| value.whole(0..=u32::MAX)),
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
        text::parse_map(rows).map_err(adopt).ok()
    });
    let field = size.pair("[width, height]", |side| side.whole(1..=MAX_MAP_SIDE));
    let field = field.and_then(|[width, height]| Grid::new(width, height));
    from_file.or(from_grid).or(field.map(|walls| Map::new(walls, Vec::new())))
}
