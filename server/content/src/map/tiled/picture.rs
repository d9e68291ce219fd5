//! A tile of a tileset as it is drawn: its shapes, scaled, flipped and moved with its image.

use std::borrow::Cow;
use std::rc::Rc;

use super::atlas::Atlas;
use super::data::ID_BITS;
use super::object::Object;
use crate::budget::Budget;
use crate::map::art::{Collage, Tile};
use crate::map::marker::{Properties, properties_footprint};
use crate::map::raster::{Point, Shape};

const FLIPS: [u32; 2] = [1 << 31, 1 << 30];
const TRANSPOSES: u32 = 1 << 29;
/// On a hexagonal map this turns a tile by 120°, and the bit that transposes turns it by 60°.
const TURNS: u32 = 1 << 28;
/// Pixels by which a line along an image's edge is drawn in, so that it stays on its own tile.
const HAIR: f64 = 1.0 / 64.0;

/// What a tileset says of all its tiles.
#[derive(Default)]
pub(super) struct Sheet {
    pub(super) atlas: Atlas,
    pub(super) size: Option<Point>,
    pub(super) offset: Point,
    /// Where in its image an object's position is, as shares of the width and height.
    pub(super) anchor: Option<Point>,
    /// Whether a tile layer draws it at the size of the map's tiles.
    pub(super) fits_grid: bool,
    pub(super) keeps_aspect: bool,
    /// The tileset's own, which may make all its tiles wall or terrain.
    pub(super) properties: Properties,
}

#[derive(Default)]
pub(super) struct TileType {
    pub(super) class: String,
    pub(super) properties: Properties,
    /// That of its own image, if it has one.
    pub(super) size: Option<Point>,
    /// Its collision shapes, from the top left of its image.
    pub(super) shapes: Vec<(Object, Shape)>,
}

#[derive(Clone, Default)]
pub(super) struct Picture {
    pub(super) sheet: Rc<Sheet>,
    pub(super) tile: Rc<TileType>,
    /// Its number in the map, with the bits that flip it.
    pub(super) number: u32,
}

impl Picture {
    /// The size of its image. `grid` is that of the map's tiles.
    pub(super) fn size(&self, grid: Point) -> Point {
        self.tile.size.or(self.sheet.size).unwrap_or(grid)
    }

    /// `own`, which are its tile's or its object's, and those of its tileset that they lack.
    pub(super) fn with_tilesets<'a>(
        &self,
        own: &'a Properties,
        budget: &Budget,
    ) -> Result<Cow<'a, Properties>, String> {
        if self.sheet.properties.is_empty() {
            return Ok(Cow::Borrowed(own));
        }
        budget.spend(properties_footprint(&self.sheet.properties) as f64)?;
        Ok(Cow::Owned(self.sheet.properties.clone().into_iter().chain(own.clone()).collect()))
    }

    /// Its image, from the bottom left of a box that it fills. That has its own size unless `drawn`.
    pub(super) fn art(
        &self,
        drawn: Option<Point>,
        is_hexagonal: bool,
        collage: &mut Collage,
    ) -> Option<Tile> {
        let (atlas, has) = (&self.sheet.atlas, |bit: u32| self.number & bit != 0);
        let (own, frames) =
            atlas.frames((self.number & ID_BITS).checked_sub(atlas.first)?, collage)?;
        let mut space = drawn.unwrap_or(own);
        let (scale, mut flips, mut rotation) = (self.scale(own, space), FLIPS.map(has), 0.0);
        if is_hexagonal {
            rotation = 60.0 * f64::from(has(TRANSPOSES)) + 120.0 * f64::from(has(TURNS));
        } else if has(TRANSPOSES) {
            (rotation, flips, space) = (90.0, [flips[1], !flips[0]], [space[1], space[0]]);
        }
        let middle = [space[0] / 2.0, -space[1] / 2.0];
        let centre = [0, 1].map(|axis| middle[axis] + self.sheet.offset[axis] * scale[axis]);
        let size =
            [0, 1].map(|axis| own[axis] * scale[axis] * if flips[axis] { -1.0 } else { 1.0 });
        Some(Tile { rotation, ..Tile::new(frames, centre, size) })
    }

    fn scale(&self, size: Point, drawn: Point) -> Point {
        let scale = [0, 1].map(|axis| drawn[axis] / size[axis]);
        if self.sheet.keeps_aspect { [scale[0].min(scale[1]); 2] } else { scale }
    }

    /// A shape on its image, from the bottom left of a box of the size `drawn` that it fills.
    pub(super) fn place(&self, shape: &Shape, grid: Point, drawn: Point) -> Shape {
        let size = self.size(grid);
        let scale = self.scale(size, drawn);
        let is_transposed = self.number & TRANSPOSES != 0;
        let swapped = |[x, y]: Point| if is_transposed { [y, x] } else { [x, y] };
        let [width, height] = swapped(drawn);
        let middle = [width / 2.0, -height / 2.0];
        shape.map(|point| {
            let from_middle = swapped([0, 1].map(|axis| {
                let (half, part) = (size[axis] / 2.0, point[axis] - size[axis] / 2.0);
                let is_on_edge = (part.abs() - half).abs() < HAIR;
                scale[axis] * if is_on_edge { (half - HAIR).copysign(part) } else { part }
            }));
            [0, 1].map(|axis| {
                let sign = if self.number & FLIPS[axis] == 0 { 1.0 } else { -1.0 };
                middle[axis] + sign * from_middle[axis] + self.sheet.offset[axis] * scale[axis]
            })
        })
    }
}
