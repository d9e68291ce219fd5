//! How the pixels that Tiled draws lie on the ground.
//!
//! A staggered map is an isometric one whose rows are counted differently, so both are played on
//! the square grid of their diamonds. Hexagons are stretched until they are regular.

use pincer_protocol::{Tile, Tiling};

use crate::map::art::Lattice;
use crate::map::document::Node;
use crate::map::raster::{self, Point};
use crate::problem::{Problem, quoted};

/// From one line of regular hexagons to the next, in tiles: √3/2.
const HEX_PITCH: f64 = 0.866_025_403_784_438_6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Orientation {
    Orthogonal,
    Isometric,
    Staggered,
    Hexagonal,
}

#[derive(Clone, Copy)]
pub(super) struct Projection {
    pub(super) orientation: Orientation,
    /// The box round one tile, in pixels.
    pub(super) tile: Point,
    /// The axis along which lines of tiles are staggered by turns, and the pixels between lines.
    axis: usize,
    pitch: f64,
    moves_even: bool,
    /// Where the first pixel is on the ground.
    shift: Point,
    /// The editor's first column and row.
    first: Point,
    pub(super) tiling: Tiling,
}

impl Projection {
    pub(super) fn read(root: &Node<'_>) -> Result<Self, Problem> {
        let orientation = match root.string("orientation").to_lowercase().as_str() {
            "orthogonal" | "" => Orientation::Orthogonal,
            "isometric" => Orientation::Isometric,
            "staggered" => Orientation::Staggered,
            "hexagonal" => Orientation::Hexagonal,
            other => {
                let valid = "valid: orthogonal, isometric, staggered, hexagonal";
                return Err(
                    root.problem(format!("{} maps are not supported ({valid})", quoted(other)))
                );
            }
        };
        let mut tile = [root.size("tilewidth")?, root.size("tileheight")?];
        let axis = usize::from(!root.string("staggeraxis").eq_ignore_ascii_case("x"));
        let mut sides = [0.0; 2];
        if orientation == Orientation::Hexagonal {
            sides[axis] = root.number("hexsidelength")?.unwrap_or(0.0).clamp(0.0, tile[axis]);
        }
        if matches!(orientation, Orientation::Staggered | Orientation::Hexagonal) {
            // Tiled draws the slopes in whole pixels.
            let slope = |axis: usize| ((tile[axis] - sides[axis]) / 2.0).floor();
            tile = [0, 1].map(|axis| (2.0 * slope(axis) + sides[axis]).max(1.0));
        }
        Ok(Self {
            orientation,
            tile,
            axis,
            pitch: (tile[axis] + sides[axis]) / 2.0,
            moves_even: root.string("staggerindex").eq_ignore_ascii_case("even"),
            shift: [0.0; 2],
            first: [0.0; 2],
            tiling: Tiling::Square,
        })
    }

    /// Lays a rectangle of the editor's tiles on the ground, and returns the ground's size.
    pub(super) fn frame(&mut self, [left, top, width, height]: [f64; 4]) -> Point {
        self.first = [left, top];
        if self.orientation == Orientation::Hexagonal {
            self.tiling = match (self.axis, self.is_moved(self.first)) {
                (0, false) => Tiling::FlatHex,
                (0, true) => Tiling::FlatHexEven,
                (_, false) => Tiling::Hex,
                (_, true) => Tiling::HexEven,
            };
            let wanted = self.tiling.centre(Tile::new(0, 0)).to_tiles();
            self.shift = minus(wanted, self.vector(self.centre(self.first)));
            return [width, height];
        }
        let centres = self.outermost([left, top, width, height]).map(|it| self.vector(it));
        let [x, y, width, height] = raster::bounds(&centres);
        self.shift = [0.5 - x, 0.5 - y].map(|it| (it * 2.0).round() / 2.0);
        [width.round() + 1.0, height.round() + 1.0]
    }

    /// The middles of the tiles of a rectangle that reach the furthest. Lines are moved by turns, so
    /// those are the two outermost each way.
    fn outermost(&self, [left, top, width, height]: [f64; 4]) -> [Point; 16] {
        let end = |first: f64, count: f64, nth: usize| {
            first + [0.0, 1.0, count - 2.0, count - 1.0][nth].clamp(0.0, count - 1.0)
        };
        std::array::from_fn(|it| self.centre([end(left, width, it / 4), end(top, height, it % 4)]))
    }

    /// The pixels that a rectangle of the editor's tiles covers.
    pub(super) fn bounds(&self, frame: [f64; 4]) -> [f64; 4] {
        let ([x, y, width, height], [across, down]) =
            (raster::bounds(&self.outermost(frame)), self.tile);
        [x - across / 2.0, y - down / 2.0, width + across, height + down]
    }

    /// The middles of all its tiles.
    pub(super) fn lattice(&self, [left, top, width, height]: [f64; 4]) -> Lattice {
        let origin = self.centre([left, top]);
        let way = |tiles: Point| minus(self.centre(plus([left, top], tiles)), origin);
        let steps = [[2.0, 0.0], [0.0, 2.0]].map(|tiles| way(tiles).map(|it| it / 2.0));
        let staggers = [minus(way([1.0, 0.0]), steps[0]), minus(way([0.0, 1.0]), steps[1])];
        let size = [width as usize, height as usize];
        Lattice { size, origin, steps, staggers, backwards: [false; 2] }
    }

    /// The tile of the ground that is the editor's `[column, row]`.
    pub(super) fn tile(&self, tile: Point) -> Tile {
        let [column, row] = match self.orientation {
            Orientation::Staggered => self.ground(self.centre(tile)).map(f64::floor),
            _ => minus(tile, self.first),
        };
        Tile::new(column as i32, row as i32)
    }

    /// Where a pixel is on the ground, in tiles.
    pub(super) fn ground(&self, pixel: Point) -> Point {
        plus(self.vector(pixel), self.shift)
    }

    /// A move on the screen, as a move on the ground.
    pub(super) fn vector(&self, pixels: Point) -> Point {
        let mut tiles @ [x, y] = [0, 1].map(|axis| pixels[axis] / self.tile[axis]);
        match self.orientation {
            Orientation::Orthogonal => {}
            Orientation::Isometric | Orientation::Staggered => tiles = [y + x, y - x],
            Orientation::Hexagonal => tiles[self.axis] = pixels[self.axis] / self.pitch * HEX_PITCH,
        }
        tiles
    }

    /// Where an object's point is on the screen.
    pub(super) fn screen(&self, point: Point) -> Point {
        if self.orientation == Orientation::Isometric { isometric(point, self.tile) } else { point }
    }

    /// The matrix from the ground back to pixels.
    pub(super) fn matrix(&self) -> [f64; 6] {
        let ([a, b], [c, d]) = (self.vector([1.0, 0.0]), self.vector([0.0, 1.0]));
        let [a, b, c, d] = [d, -b, -c, a].map(|it| it / (a * d - b * c));
        let [x, y] = self.shift;
        [a, b, c, d, -(a * x + c * y), -(b * x + d * y)].map(|it| (it * 1e4).round() / 1e4 + 0.0)
    }

    fn is_moved(&self, tile: Point) -> bool {
        (tile[self.axis].rem_euclid(2.0) == 0.0) == self.moves_even
    }

    /// The pixel in the middle of the editor's `[column, row]`.
    pub(super) fn centre(&self, tile: Point) -> Point {
        let mut pixel = [0, 1].map(|axis| (tile[axis] + 0.5) * self.tile[axis]);
        match self.orientation {
            Orientation::Orthogonal => {}
            Orientation::Isometric => pixel = self.screen(tile.map(|it| (it + 0.5) * self.tile[1])),
            Orientation::Staggered | Orientation::Hexagonal => {
                let (axis, other) = (self.axis, 1 - self.axis);
                pixel[axis] = tile[axis] * self.pitch + self.tile[axis] / 2.0;
                pixel[other] += if self.is_moved(tile) { self.tile[other] / 2.0 } else { 0.0 };
            }
        }
        pixel
    }
}

/// A point on an isometric grid, which is measured in tile heights both ways, as pixels from the
/// grid's top corner.
pub(super) fn isometric([x, y]: Point, [width, height]: Point) -> Point {
    [(x - y) * width / height / 2.0, (x + y) / 2.0]
}

pub(super) fn plus(one: Point, other: Point) -> Point {
    [one[0] + other[0], one[1] + other[1]]
}

pub(super) fn minus(one: Point, other: Point) -> Point {
    [one[0] - other[0], one[1] - other[1]]
}
