//! `[maps.NAME]`.

use std::path::Path;

use pincer_protocol::Grid;
use pincer_protocol::limits::MAX_MAP_SIDE;
use pincer_sim::level::Level;

use super::measures::Bounds;
use crate::furnish::Survey;
use crate::map::{Map, Options, text};
use crate::problem::{choices, quoted};
use crate::reader::{Field, Table};

const MAX_MAPS: usize = 256;
const MAX_WALL_VALUES: usize = 256;

/// One map, while the game's tables fill it.
pub(super) struct Site<'a> {
    pub(super) level: Level,
    pub(super) survey: Survey,
    /// Its `[maps.NAME]` table.
    pub(super) table: Field<'a>,
    /// The table of each of the level's spawns, up to those that the map itself adds.
    pub(super) spawn_tables: Vec<Field<'a>>,
}

/// A game's maps.
pub(super) struct Atlas<'a> {
    names: Vec<&'a str>,
    /// `None` for a map that could not be read.
    pub(super) sites: Vec<Option<Site<'a>>>,
    /// The index of the map that heroes enter.
    pub(super) home: Option<usize>,
}

impl<'a> Atlas<'a> {
    /// The map that a table's `map` key names.
    pub(super) fn site(&mut self, map: Field<'_>) -> Option<&mut Site<'a>> {
        let default = self.main().or(self.home);
        let index = if map.is_present() { map.index_in("map", &self.names) } else { default };
        self.sites[index?].as_mut()
    }

    pub(super) fn home_site(&mut self) -> Option<&mut Site<'a>> {
        self.sites[self.home?].as_mut()
    }

    fn main(&self) -> Option<usize> {
        let lone = (self.names.len() == 1).then_some(0);
        self.names.iter().position(|&name| name == "main").or(lone)
    }
}

/// The bounds of a map, or the widest if an error hides which map is meant.
pub(super) fn bounds(site: Option<&Site<'_>>) -> Bounds {
    site.map_or(Bounds::ANY_MAP, |site| Bounds::of(&site.level.walls))
}

pub(super) fn read<'a>(top: &mut Table<'a>, folder: &Path, hero_map: Field<'_>) -> Atlas<'a> {
    let maps = top.get("maps");
    let tables = maps.named(MAX_MAPS);
    let site = |&(name, table): &(&str, Field<'a>)| {
        let (level, survey) = Survey::of(name, table.table(|table| map(table, folder))?);
        Some(Site { level, survey, table, spawn_tables: Vec::new() })
    };
    let names = tables.iter().map(|&(name, _)| name).collect();
    let mut atlas = Atlas { names, sites: tables.iter().map(site).collect(), home: None };
    atlas.home = match tables.first() {
        None => maps.fail("the game has no map: add [maps.main] with a `file`, `grid` or `size`"),
        Some(_) if hero_map.is_present() => hero_map.index_in("map", &atlas.names),
        Some((_, first)) => atlas.main().or_else(|| {
            let valid = choices(atlas.names.iter().copied());
            first.fail(format!("name one map `main`, or set `map` under [hero] ({valid})"))
        }),
    };
    for (index, (name, table)) in tables.into_iter().enumerate() {
        if atlas.home != Some(index) {
            let name = quoted(name);
            table.warn(format!("{name} is not played: this version runs only the heroes' map"));
        }
    }
    atlas
}

fn map(table: &mut Table<'_>, folder: &Path) -> Option<Map> {
    let source = table.one_of(&["file", "grid", "size"]);
    let keys = ["level", "wall_layer", "wall_property", "wall_values", "objects"];
    let fields @ [level, layer, property, values, objects] = keys.map(|key| table.get(key));
    if matches!(source, Some(("grid" | "size", _))) {
        for field in fields.into_iter().filter(|field| field.is_present()) {
            field.error(format!("{} applies only to a map with a `file`", field.name()));
        }
    }
    match source {
        Some(("file", file)) => {
            let options = Options {
                level: level.text(),
                wall_layer: layer.text(),
                wall_property: property.text(),
                wall_values: values.each(MAX_WALL_VALUES, |value| value.whole(0..=u32::MAX)),
            };
            let path = folder.join(file.text()?.replace('\\', "/"));
            let mut map =
                Map::read_with(&path, &options).map_err(|error| file.adopt(error)).ok()?;
            if objects.flag() == Some(false) {
                map.markers.clear();
            }
            Some(map)
        }
        Some(("grid", grid)) => text::parse_map(grid.text()?)
            .map_err(|faults| faults.into_iter().for_each(|fault| grid.adopt_fault(fault)))
            .ok(),
        Some((_, size)) => {
            let [width, height] =
                size.pair("[width, height]", |side| side.whole(1..=MAX_MAP_SIDE))?;
            Some(Map::new(Grid::new(width, height)?, Vec::new()))
        }
        None => table.whole().fail("a map needs a `file`, a `grid` or a `size`"),
    }
}
