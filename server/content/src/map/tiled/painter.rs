//! Turns each layer into walls and markers.

use std::collections::{BTreeMap, BTreeSet};

use pincer_protocol::{Grid, Tile};

use super::layer::{Layer, Projection};
use super::object::{Object, Shape, Templates};
use super::tileset::Tilesets;
use super::{WallRule, data, properties};
use crate::map::marker::is_spawn;
use crate::map::raster::{self, Point};
use crate::map::text::open_field;
use crate::map::{Budget, Map, Marker};
use crate::problem::{Problem, quoted};

pub(super) struct Painter<'a> {
    pub(super) map: Map,
    /// `None` for an infinite map.
    stated_size: Option<Point>,
    projection: Projection,
    rule: WallRule<'a>,
    tilesets: &'a Tilesets,
    /// The tiles that are walls on any layer, each with the reason.
    solid_tiles: BTreeMap<u32, String>,
    templates: Templates,
    budget: &'a Budget,
}

impl<'a> Painter<'a> {
    pub(super) fn new(
        map: Map,
        stated_size: Option<Point>,
        projection: Projection,
        rule: WallRule<'a>,
        tilesets: &'a Tilesets,
        budget: &'a Budget,
    ) -> Self {
        let solid = tilesets.tiles.iter().filter_map(|(&number, tile)| {
            let property = rule.property(&tile.properties);
            let shape = (tile.has_shape && rule.is_conventional()).then(|| "tile shapes".into());
            Some((number, property.map(|name| format!("tile property `{name}`")).or(shape)?))
        });
        let (solid_tiles, templates) = (solid.collect(), Templates::default());
        Self { map, stated_size, projection, rule, tilesets, solid_tiles, templates, budget }
    }

    /// With `as_walls`, all of the layer is wall whatever the rule says.
    pub(super) fn paint(&mut self, layer: &Layer<'_>, as_walls: bool) -> Result<(), Problem> {
        let sort = if layer.has_tiles { "tile" } else { "object" };
        let title = format!("{sort} layer {}", quoted(layer.name()));
        let reason = match &layer.traits.wall_property {
            _ if as_walls || self.rule.names(layer) => Some(title),
            Some(property) => Some(format!("{title}, by its property `{property}`")),
            None => None,
        };
        let is_wall = reason.is_some();
        if layer.has_tiles {
            self.tiles(layer, is_wall)?
        } else {
            self.objects(layer, is_wall)?
        }
        reason.into_iter().for_each(|reason| self.credit(reason));
        Ok(())
    }

    fn credit(&mut self, reason: String) {
        if !self.map.report.walls_from.contains(&reason) {
            self.map.report.walls_from.push(reason);
        }
    }

    fn tiles(&mut self, layer: &Layer<'_>, is_wall: bool) -> Result<(), Problem> {
        let walls = &mut self.map.walls;
        let in_layer = |why: String| format!("layer {}: {why}", quoted(layer.name()));
        let spawns = Grid::new(walls.width(), walls.height());
        let mut spawns = spawns.filter(|_| !is_wall && is_spawn(layer.name()));
        let mut solid_seen = BTreeSet::new();
        let data = layer.node.child("data");
        let format = data.as_ref().unwrap_or(&layer.node);
        for chunk in layer.chunks(self.stated_size)? {
            let node = chunk.node.as_ref().unwrap_or(format);
            let fail = |why| node.problem(in_layer(why));
            let [width, height] = chunk.size.map(|side| side as usize);
            open_field([width, height]).map_err(fail)?;
            let [left, top] =
                [0, 1].map(|axis| chunk.corner[axis] - f64::from(self.map.report.origin[axis]));
            let visit = |index, number| {
                let (x, y) = (left + (index % width) as f64, top + (index / width) as f64);
                let tile = Tile::new(x as i32, y as i32);
                let reason = self.solid_tiles.get(&number).filter(|_| !is_wall);
                solid_seen.extend(reason);
                if is_wall || reason.is_some() {
                    walls.set_wall(tile, true);
                }
                if let Some(spawns) = &mut spawns {
                    spawns.set_wall(tile, true);
                }
            };
            data::read(format, node, width * height, visit).map_err(fail)?;
        }
        let reasons: Vec<_> = solid_seen.into_iter().cloned().collect();
        reasons.into_iter().for_each(|reason| self.credit(reason));
        spawns.map_or(Ok(()), |spawns| self.mark_blocks(layer, spawns))
    }

    fn mark_blocks(&mut self, layer: &Layer<'_>, tiles: Grid) -> Result<(), Problem> {
        let (properties, line) = (properties(&layer.node)?, layer.node.line());
        let work = f64::from(tiles.width() * tiles.height());
        self.budget.spend(work).map_err(|why| layer.node.problem(why))?;
        for block in raster::blocks(tiles) {
            let bounds @ [x, y, width, height] = block.map(f64::from);
            let (at, is_area) = ([x + width / 2.0, y + height / 2.0], width * height > 1.0);
            let properties = properties.clone();
            self.mark(
                layer,
                Marker { line, at, bounds, is_area, properties, ..Marker::default() },
            )?;
        }
        Ok(())
    }

    fn objects(&mut self, layer: &Layer<'_>, is_wall: bool) -> Result<(), Problem> {
        for node in layer.node.list(&["object"], "objects")? {
            let object = self.templates.read(&node, self.tilesets)?;
            let is_picture = matches!(object.shape, Shape::Tile { .. });
            let outline = match object.outline() {
                // A picture stands upright on an isometric floor, and covers none of it.
                _ if is_picture && self.projection.is_isometric => vec![object.at],
                outline => outline,
            };
            let outline: Vec<_> = outline.into_iter().map(|it| self.on_grid(layer, it)).collect();
            let property =
                self.rule.property(&object.properties).filter(|_| !self.rule.is_conventional());
            if is_wall || property.is_some() {
                let draw = match object.shape {
                    Shape::Polyline(_) => raster::stroke,
                    Shape::Text => continue,
                    _ => raster::fill,
                };
                draw(&mut self.map.walls, &outline, self.budget)
                    .map_err(|why| node.problem(why))?;
                property.into_iter().for_each(|it| self.credit(format!("object property `{it}`")));
            } else if !matches!(object.shape, Shape::Text) {
                let (id, line) = (node.string("id"), node.line());
                self.mark(layer, Marker { id, line, ..marker(object, outline) })?;
            }
        }
        Ok(())
    }

    fn on_grid(&self, layer: &Layer<'_>, pixels: Point) -> Point {
        let tiles = self.projection.position(pixels);
        [0, 1].map(|axis| {
            tiles[axis] + layer.traits.offset[axis] - f64::from(self.map.report.origin[axis])
        })
    }

    fn mark(&mut self, layer: &Layer<'_>, marker: Marker) -> Result<(), Problem> {
        let marker = Marker { layer: layer.name().into(), ..marker };
        self.map.add_marker(marker, self.budget).map_err(|why| layer.node.problem(why))
    }
}

fn marker(object: Object, outline: Vec<Point>) -> Marker {
    let Object { name, class, properties, shape, .. } = object;
    let bounds @ [x, y, width, height] = raster::bounds(&outline);
    let (at, is_area) = ([x + width / 2.0, y + height / 2.0], width.max(height) > 1.0);
    let marker = Marker { name, class, properties, at, bounds, is_area, ..Marker::default() };
    match shape {
        Shape::Polyline(_) => Marker { at: outline[0], is_area: false, path: outline, ..marker },
        Shape::Polygon(_) => Marker { path: outline, ..marker },
        Shape::Tile { .. } => Marker { is_area: false, ..marker },
        _ => marker,
    }
}
