//! Turns each layer into ground and markers.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use pincer_protocol::{Grid, Tile, Tiling, Vec2};

use super::data;
use super::judge::Judge;
use super::layer::Layer;
use super::object::{Form, Object};
use super::picture::Picture;
use super::placed::Placed;
use super::projection::{Projection, minus, plus};
use super::template::Templates;
use super::tileset::Tilesets;
use crate::budget::Budget;
use crate::map::canvas::{Canvas, Stamp, check_size};
use crate::map::document::Node;
use crate::map::marker::{Marker, is_false, property};
use crate::map::raster::{self, Point, Shape};
use crate::map::report::MapReport;
use crate::map::role::{Role, is_spawn};
use crate::map::rule::{Sort, Subject};
use crate::problem::{Problem, quoted};

pub(super) struct Painter<'a> {
    pub(super) canvas: Canvas<'a>,
    pub(super) judge: Judge<'a>,
    /// The number of the lowest tile in the top left corner.
    pub(super) filler: Option<u32>,
    /// `None` for an infinite map.
    pub(super) stated_size: Option<Point>,
    pub(super) projection: Projection,
    pub(super) tilesets: &'a Tilesets<'a>,
    pub(super) templates: Templates,
    pub(super) budget: &'a Budget,
}

impl Painter<'_> {
    /// With `as_walls`, all of the layer is wall whatever the rule says.
    pub(super) fn paint(&mut self, layer: &Layer<'_>, as_walls: bool) -> Result<(), Problem> {
        self.judge.begin(layer, as_walls, self.canvas.ground().has_terrain());
        let is_filled = if layer.has_tiles() { self.tiles(layer)? } else { self.objects(layer)? };
        if is_filled {
            self.judge.end(layer);
        }
        Ok(())
    }

    fn tiles(&mut self, layer: &Layer<'_>) -> Result<bool, Problem> {
        let ground = self.canvas.ground();
        let is_spawns = self.judge.layer_surface().is_none() && is_spawn(layer.name());
        let mut spawns = Grid::new(ground.columns(), ground.rows()).filter(|_| is_spawns);
        let (tiling, offset) = (ground.tiling(), self.projection.vector(layer.offset));
        // The offset moves each tile to another, and on squares by what is left over as well.
        let rest =
            if tiling == Tiling::Square { minus(offset, offset.map(f64::round)) } else { [0.0; 2] };
        let moved = |tile: Tile| {
            let [x, y] = plus(tiling.centre(tile).to_tiles(), minus(offset, rest));
            if offset == rest { tile } else { tiling.tile_at(Vec2::from_tiles(x, y)) }
        };
        let (mut stamps, line) = (BTreeMap::new(), layer.node.line());
        let data = layer.node.child("data");
        let format = data.as_ref().unwrap_or(&layer.node);
        for chunk in layer.chunks(self.stated_size)? {
            let node = chunk.node.as_ref().unwrap_or(format);
            let fail = |why| node.problem(format!("layer {}: {why}", quoted(layer.name())));
            let [width, height] = chunk.size.map(|side| side as usize);
            check_size([width, height]).map_err(fail)?;
            let visit = |index, number| {
                let place = [index % width, index / width].map(|it| it as f64);
                let tile = moved(self.projection.tile(plus(chunk.corner, place)));
                self.filler = self.filler.or((index == 0).then_some(number));
                let MapReport { drawn, drawn_but_filler, .. } = &mut self.judge.report;
                let others = drawn_but_filler.as_mut().filter(|_| self.filler != Some(number));
                for marked in [spawns.as_mut(), drawn.as_mut(), others].into_iter().flatten() {
                    marked.set_wall(tile, true);
                }
                // All the tiles that have nothing to say share one stamp.
                let number = if self.tilesets.describes(number) { number } else { 0 };
                let stamp = match stamps.entry(number) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(self.stamp(number, rest, line)?),
                };
                self.canvas.stamp(stamp, tile, self.budget)
            };
            data::read(format, node, width * height, visit).map_err(fail)?;
        }
        if let Some(spawns) = spawns {
            self.mark_blocks(layer, spawns)?;
        }
        Ok(!stamps.is_empty())
    }

    fn stamp(&mut self, number: u32, offset: Point, line: usize) -> Result<Stamp, String> {
        self.budget.keep(size_of::<Stamp>() + 64)?;
        let (picture, projection) = (self.tilesets.picture(number), self.projection);
        let (tile, grid @ [width, height]) = (&picture.tile, projection.tile);
        let drawn = if picture.sheet.fits_grid { grid } else { picture.size(grid) };
        // Where cells are whole tiles, a shape closes its own. That of a large tree may be on others.
        let is_large = drawn[0] > width || drawn[1] > height;
        let keeps_form =
            !self.canvas.is_coarse() || is_large && projection.tiling == Tiling::Square;
        let on_ground = |shape| {
            let from_middle = |pixel| projection.vector(plus(pixel, [-width / 2.0, height / 2.0]));
            picture.place(shape, grid, drawn).map(|pixel| plus(from_middle(pixel), [0.5; 2]))
        };
        let (class, properties) =
            (&tile.class, &*picture.with_tilesets(&tile.properties, self.budget)?);
        let subject = Subject { sort: Sort::Tile, name: "", class, properties };
        let parts = self.judge.parts(subject, &tile.shapes, line).into_iter();
        let parts = parts.map(|(shape, surface)| {
            let shape = shape.filter(|_| keeps_form).map(on_ground);
            let shape = shape.unwrap_or_else(|| Shape::rectangle([0.0; 2], [1.0; 2]));
            (shape.map(|point| plus(point, offset)), surface)
        });
        self.canvas.make_stamp(&parts.collect::<Vec<_>>(), self.budget)
    }

    fn mark_blocks(&mut self, layer: &Layer<'_>, tiles: Grid) -> Result<(), Problem> {
        let (line, tiling) = (layer.node.line(), self.projection.tiling);
        let work = f64::from(tiles.width() * tiles.height());
        self.budget.spend(work).map_err(|why| layer.node.problem(why))?;
        for block in raster::blocks(tiles) {
            let bounds @ [x, y, width, height] = raster::block_bounds(tiling, block);
            let marker = Marker {
                layer: layer.name().into(),
                line,
                at: [x + width / 2.0, y + height / 2.0],
                bounds,
                is_area: block[2] * block[3] > 1,
                properties: layer.own.properties.clone(),
                ..Marker::default()
            };
            let added = self.judge.report.add_marker(marker, self.budget);
            added.map_err(|why| layer.node.problem(why))?;
        }
        Ok(())
    }

    fn objects(&mut self, layer: &Layer<'_>) -> Result<bool, Problem> {
        let nodes = layer.node.list(&["object"], "objects")?;
        for node in &nodes {
            let (object, picture) = self.templates.read(node, self.tilesets)?;
            if object.form != Form::Text {
                self.object(layer, node, &object, picture.as_ref())
                    .map_err(|why| node.problem(why))?;
            }
        }
        Ok(!nodes.is_empty())
    }

    fn object(
        &mut self,
        layer: &Layer<'_>,
        node: &Node<'_>,
        object: &Object,
        picture: Option<&Picture>,
    ) -> Result<(), String> {
        let placed = Placed { object, picture, projection: &self.projection, offset: layer.offset };
        let outline = placed.outline();
        let (id, line, layer) = (node.string("id"), node.line(), layer.name().into());
        let marker = Marker { id, line, layer, ..placed.marker(&outline) };

        let Object { name, class, properties, .. } = object;
        let inherited = picture.map(|it| it.with_tilesets(properties, self.budget)).transpose()?;
        let properties = inherited.as_deref().unwrap_or(properties);
        let sort = if picture.is_some() { Sort::Tile } else { Sort::Shape };
        let subject = Subject { sort, name, class, properties };
        let rule = self.judge.rule;
        let is_on_walls = self.judge.layer_surface().is_some_and(|it| rule.is_wall_or_barrier(it));
        let is_in_play = !is_on_walls && rule.is_in_play(&marker);
        // The shape of a coin or a monster is its hit box, but a zone may well be a pool.
        let is_pool = marker.role() == Some(Role::Zone)
            && (self.judge.layer_surface().is_some() || rule.terrain(subject).is_some());
        let is_denied = |key| property(properties, key).is_some_and(is_false);
        let has_hit_box = marker.is_loose() || ["collides", "solid"].into_iter().any(is_denied);
        let shapes = picture.filter(|_| is_on_walls || !has_hit_box).map(|it| &it.tile.shapes[..]);
        let parts = if outline.is_point() || is_in_play && !is_pool {
            Vec::new()
        } else {
            self.judge.parts(subject, shapes.unwrap_or_default(), line)
        };
        for &(shape, surface) in &parts {
            let shape = shape.and_then(|shape| placed.on_picture(shape));
            self.canvas.draw(shape.as_ref().unwrap_or(&outline), surface, self.budget)?;
        }
        if is_in_play || parts.is_empty() && !is_on_walls {
            self.judge.report.add_marker(marker, self.budget)?;
        }
        Ok(())
    }
}
