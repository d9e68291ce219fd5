//! Turns each layer that players may see into art, placed as Tiled draws it.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use pincer_protocol::{Ground, Surfaces, Vec2};

use super::atlas::image_of;
use super::data::{self, ID_BITS};
use super::layer::{Kind, Layer};
use super::picture::Picture;
use super::placed::Placed;
use super::projection::{Orientation, Projection, minus, plus};
use super::template::Templates;
use super::tileset::Tilesets;
use crate::map::art::{Collage, Height, ImageFile, Purpose, Style, Tile, is_drawn, is_markup};
use crate::map::canvas::has_any;
use crate::map::marker::{Marker, is_true};
use crate::map::raster::{self, Point};
use crate::map::role::is_spawn;
use crate::map::rule::Rule;
use crate::problem::Problem;

pub(super) struct Artist<'a> {
    pub(super) ground: &'a Ground,
    pub(super) rule: Rule<'a>,
    /// `None` for an infinite map.
    pub(super) stated_size: Option<Point>,
    pub(super) projection: Projection,
    pub(super) render_order: String,
    pub(super) tilesets: &'a Tilesets<'a>,
    pub(super) templates: Templates,
}

impl Artist<'_> {
    pub(super) fn draw(&mut self, layer: &Layer<'_>, collage: &mut Collage) -> Result<(), String> {
        let stated = layer.subjects().find_map(|it| is_drawn(it.properties));
        if layer.appearance.opacity == 0.0 || stated == Some(false) {
            return Ok(());
        }
        if stated.is_none() && self.only_marks(layer)? {
            if layer.has_tiles() {
                collage.leave_out(layer.name());
            }
            return Ok(());
        }
        let height =
            layer.subjects().find_map(|it| Height::stated([it.name, it.class], it.properties));
        let height = height.unwrap_or(Height::Standing);
        let style = Style {
            name: layer.name().into(),
            opacity: layer.appearance.opacity,
            tint: layer.appearance.tint,
            above: height == Height::Above,
        };
        match layer.kind {
            Kind::Image => image(layer, style, collage),
            Kind::Objects => self.objects(layer, style, height, collage),
            Kind::Tiles if !self.tilesets.has_images() => Ok(()),
            Kind::Tiles => collage.part(true, |collage| self.tiles(layer, style, height, collage)),
        }
    }

    /// Whether a layer is only there for the server.
    fn only_marks(&self, layer: &Layer<'_>) -> Result<bool, String> {
        if is_markup(layer.name()) || layer.subjects().any(|it| is_spawn(it.name)) {
            return Ok(true);
        }
        let is_collision = layer.subjects().any(|it| is_markup(it.name) || is_markup(it.class));
        // A group or a class of collision may hold houses, or only a red square.
        Ok(is_collision && layer.has_tiles() && self.has_one_tile(layer)?)
    }

    fn has_one_tile(&self, layer: &Layer<'_>) -> Result<bool, String> {
        let (mut first, mut is_same) = (None, true);
        self.each_tile(layer, |_, number| {
            is_same &= *first.get_or_insert(number & ID_BITS) == number & ID_BITS;
            Ok(())
        })?;
        Ok(is_same)
    }

    /// Visits the editor's `[column, row]` and the number of each tile.
    fn each_tile(
        &self,
        layer: &Layer<'_>,
        mut visit: impl FnMut(Point, u32) -> Result<(), String>,
    ) -> Result<(), String> {
        let data = layer.node.child("data");
        let format = data.as_ref().unwrap_or(&layer.node);
        for chunk in layer.chunks(self.stated_size).map_err(cause)? {
            let [width, height] = chunk.size.map(|side| side as usize);
            let place =
                |index| plus(chunk.corner, [index % width, index / width].map(|it| it as f64));
            let node = chunk.node.as_ref().unwrap_or(format);
            data::read(format, node, width * height, |index, number| visit(place(index), number))?;
        }
        Ok(())
    }

    fn tiles(
        &self,
        layer: &Layer<'_>,
        style: Style,
        height: Height,
        collage: &mut Collage,
    ) -> Result<(), String> {
        let chunks = layer.chunks(self.stated_size).map_err(cause)?;
        let corners: Vec<_> =
            chunks.iter().flat_map(|it| [it.corner, plus(it.corner, it.size)]).collect();
        if corners.is_empty() {
            return Ok(());
        }
        let [left, top, columns, rows] = raster::bounds(&corners);
        let mut lattice = self.projection.lattice([left, top, columns, rows]);
        lattice.origin = plus(lattice.origin, layer.offset);
        if self.projection.orientation == Orientation::Orthogonal {
            lattice.backwards = ["left", "up"].map(|way| self.render_order.contains(way));
        }
        let (mut cells, is_floor) = (collage.cells(lattice.size)?, !collage.has_floor());
        // By its number in the map, a tile's numbers in the art: on open ground, and on a wall.
        let mut known = BTreeMap::new();
        self.each_tile(layer, |place, number| {
            let [open, walled] = match known.entry(number) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(self.numbers(number, height, is_floor, collage)?),
            };
            let is_wall = || self.is_wall(plus(self.projection.centre(place), layer.offset));
            let [column, row] = minus(place, [left, top]);
            if let Some(cell) = cells.get_mut((row * columns + column) as usize) {
                *cell = if open != walled && is_wall() { walled } else { open };
            }
            Ok(())
        })?;
        collage.add_grid(style, lattice, &cells);
        Ok(())
    }

    /// A tile that rises over its cell hides what is behind it. On a wall it stands in the middle
    /// of the cell, and otherwise at the back, so as not to hide whoever walks on it.
    fn numbers(
        &self,
        number: u32,
        height: Height,
        is_floor: bool,
        collage: &mut Collage,
    ) -> Result<[u32; 2], String> {
        let (picture, grid) = (self.tilesets.picture(number), self.projection.tile);
        let is_hexagonal = self.projection.orientation == Orientation::Hexagonal;
        let drawn = picture.sheet.fits_grid.then_some(grid);
        let Some(mut tile) = picture.art(drawn, is_hexagonal, collage) else { return Ok([0; 2]) };
        tile.centre = plus(tile.centre, [-grid[0] / 2.0, grid[1] / 2.0]);
        let back = -grid[1] / 2.0;
        let tall = tile.size[usize::from(tile.rotation != 90.0)].abs();
        let stands = height == Height::Standing && tile.centre[1] - tall / 2.0 < back - 1.0;
        let open = Tile { feet: (stands && !is_floor).then_some(back), ..tile.clone() };
        Ok([collage.number(open)?, collage.number(Tile { feet: stands.then_some(0.0), ..tile })?])
    }

    fn is_wall(&self, pixel: Point) -> bool {
        let ([x, y], [right, bottom]) =
            (self.projection.ground(pixel), self.ground.extent().to_tiles());
        let tile = || self.ground.tiling().tile_at(Vec2::from_tiles(x, y));
        (0.0..right).contains(&x)
            && (0.0..bottom).contains(&y)
            && has_any(self.ground, tile(), Surfaces::WALL)
    }

    fn objects(
        &mut self,
        layer: &Layer<'_>,
        style: Style,
        height: Height,
        collage: &mut Collage,
    ) -> Result<(), String> {
        let is_on_walls = layer.subjects().find_map(|it| self.rule.judge(it));
        let is_on_walls = is_on_walls.is_some_and(|it| self.rule.is_wall_or_barrier(it.surface));
        let mut sprites = Vec::new();
        for node in layer.node.list(&["object"], "objects").map_err(cause)? {
            if node.text("gid").is_none() && node.text("template").is_none() {
                continue;
            }
            let (object, picture) = self.templates.read(&node, self.tilesets).map_err(cause)?;
            let Some(picture) = picture.as_ref().filter(|_| !object.is_hidden) else { continue };
            let (projection, offset) = (&self.projection, layer.offset);
            let placed = Placed { object: &object, picture: Some(picture), projection, offset };
            let marker = Marker { layer: layer.name().into(), ..placed.marker(&placed.outline()) };
            let purpose = Purpose::of(&marker, self.rule, is_on_walls);
            let own = Height::stated(["", ""], &object.properties);
            let stands = own.unwrap_or(height) != Height::Flat;
            let is_solid = is_on_walls || !picture.tile.shapes.is_empty();
            let gather = |collage: &mut _| self.prop(&placed, picture, stands, collage);
            if purpose != Purpose::Secret
                && let Some(tile) = collage.part(is_solid, gather)
            {
                let door = (purpose == Purpose::Door).then_some(marker.bounds);
                let place = plus(projection.screen(object.at), offset);
                sprites.push((collage.number(Tile { door, ..tile })?, place));
            }
        }
        if layer.node.string("draworder") != "index" {
            sprites.sort_by(|(_, one), (_, other)| one[1].total_cmp(&other[1]));
        }
        collage.add_sprites(style, sprites, true)
    }

    /// A tile object, from its position.
    fn prop(
        &self,
        placed: &Placed<'_>,
        picture: &Picture,
        stands: bool,
        collage: &mut Collage,
    ) -> Option<Tile> {
        let (object, size @ [width, tall]) = (placed.object, placed.size(picture));
        let tile = picture.art(Some(size), false, collage)?;
        let at = |pixel| placed.beside_anchor(picture, pixel);
        let corners = [[0.0, 0.0], [width, 0.0], [0.0, -tall], [width, -tall]];
        let middle = minus(tile.centre, [width / 2.0, -tall / 2.0]);
        let bottom = corners.map(|it| at(plus(it, middle))[1]).into_iter().fold(f64::MIN, f64::max);
        // On diamonds it stands in the middle of the tile at its foot.
        let inset = match self.projection.orientation {
            Orientation::Isometric | Orientation::Staggered => tall.min(self.projection.tile[1]),
            Orientation::Orthogonal | Orientation::Hexagonal => 0.0,
        };
        let (centre, rotation) = (at(tile.centre), tile.rotation + object.degrees);
        Some(Tile { centre, rotation, feet: stands.then_some(bottom - inset / 2.0), ..tile })
    }
}

fn image(layer: &Layer<'_>, style: Style, collage: &mut Collage) -> Result<(), String> {
    let Some(file) = image_of(&layer.node, &ImageFile::owner(&layer.node)) else { return Ok(()) };
    let Some(frame) = collage.part(!collage.has_floor(), |it| it.image(&file)) else {
        return Ok(());
    };
    // Before Tiled 0.15, an image layer had a position and no offset.
    let corner = plus(layer.offset, layer.node.pair("x", "y").unwrap_or_default());
    let repeats = ["repeatx", "repeaty"].map(|key| is_true(&layer.node.string(key)));
    collage.add_image(style, (frame, frame.size()), corner, repeats)
}

fn cause(problem: Problem) -> String {
    problem.message
}
