//! Tilesets, of which only the tiles' classes, properties and shapes matter.

use std::collections::BTreeMap;

use super::properties;
use crate::map::document::{self, Node};
use crate::map::marker::{Properties, properties_footprint};
use crate::map::raster::Point;
use crate::problem::Problem;

/// Tiles with anything to say, in all the tilesets of one map.
const MAX_TILE_TYPES: usize = 200_000;

#[derive(Default)]
pub(super) struct TileType {
    pub(super) class: String,
    pub(super) properties: Properties,
    pub(super) has_shape: bool,
}

/// The tilesets of one map or template.
#[derive(Default)]
pub(super) struct Tilesets {
    /// The tiles that have anything to say, by their numbers in the map.
    pub(super) tiles: BTreeMap<u32, TileType>,
    /// Each set's object alignment, by its first number.
    alignments: BTreeMap<u32, String>,
}

impl Tilesets {
    /// Adds a tileset that is embedded in `entry`, or that it names.
    pub(super) fn add(&mut self, entry: &Node<'_>) -> Result<(), Problem> {
        let first = entry.size("firstgid")? as u32;
        let Some(path) = entry.text("source") else { return self.read(entry, first) };
        // Tiled's own tileset for automapping rules is in no file.
        if path.starts_with(":/") || path.starts_with("qrc:") {
            return Ok(());
        }
        let source = entry.linked("tileset", &path)?;
        entry.budget().spend(source.text.len() as f64).map_err(|why| entry.problem(why))?;
        document::open(&source, |set| match set.tag().as_str() {
            "tileset" | "" if set.text("source").is_none() => self.read(&set, first),
            _ => Err(set.problem("this is not a tileset")),
        })
    }

    fn read(&mut self, set: &Node<'_>, first: u32) -> Result<(), Problem> {
        self.alignments.insert(first, set.string("objectalignment").to_lowercase());
        let number = |id: f64| first.saturating_add(id as u32);
        let mut tiles = keyed(set, "tiles")?;
        if set.child("tiles").is_none() {
            for tile in set.list(&["tile"], "tiles")? {
                tiles.push((tile.number("id")?.unwrap_or(0.0), tile));
            }
        }
        for (id, tile) in tiles {
            let shapes = tile.child("objectgroup").map(|it| it.list(&["object"], "objects"));
            let has_shape = shapes.transpose()?.is_some_and(|shapes| !shapes.is_empty());
            let class = tile.text("type").or(tile.text("class")).unwrap_or_default().into();
            let properties = properties(&tile)?;
            self.insert(number(id), TileType { class, properties, has_shape }, &tile)?;
        }
        for (id, table) in keyed(set, "tileproperties")? {
            let known = self.tiles.remove(&number(id)).unwrap_or_default();
            let tile = TileType { properties: super::members(&table), ..known };
            self.insert(number(id), tile, &table)?;
        }
        Ok(())
    }

    fn insert(&mut self, number: u32, tile: TileType, node: &Node<'_>) -> Result<(), Problem> {
        if self.tiles.len() == MAX_TILE_TYPES {
            let most = format!("the tilesets of one map may describe {MAX_TILE_TYPES} tiles");
            return Err(node.problem(most));
        }
        let bytes = tile.class.len() + properties_footprint(&tile.properties);
        node.budget().keep(bytes).map_err(|why| node.problem(why))?;
        self.tiles.insert(number, tile);
        Ok(())
    }

    /// Where in its picture a tile object's position is, as shares of its width and height.
    pub(super) fn anchor(&self, tile: u32) -> Point {
        match self.alignments.range(..=tile).next_back().map(|(_, name)| name.as_str()) {
            None | Some("" | "unspecified") => [0.0, 1.0],
            Some(name) => [["left", "right"], ["top", "bottom"]].map(|ends| {
                ends.iter().position(|end| name.contains(end)).map_or(0.5, |end| end as f64)
            }),
        }
    }
}

/// The members of a table whose keys are tile ids, as JSON from before Tiled 1.2 has.
fn keyed<'a>(set: &Node<'a>, name: &str) -> Result<Vec<(f64, Node<'a>)>, Problem> {
    let Some(table) = set.child(name) else { return Ok(Vec::new()) };
    let members = table.keys().into_iter().filter_map(|key| Some((key, table.child(key)?)));
    members.map(|(key, tile)| Ok((table.parse_number("id", key)?, tile))).collect()
}
