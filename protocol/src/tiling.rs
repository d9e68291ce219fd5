//! The shapes that a map's tiles may have.

use serde::{Deserialize, Serialize};

use crate::{TILE, Tile, Vec2};

const SIDE: f64 = TILE as f64;
/// √3/2 of a tile: between rows of hexagons, and between columns of triangles.
const PITCH: f64 = 3_547.240_053_901_061;
/// From a hexagon's centre to its corners.
const HEX_RADIUS: f64 = PITCH * 2.0 / 3.0;
const TRIANGLE_HEIGHT: f64 = SIDE * 1.5;

/// How a map is cut into tiles. In every tiling, the centres of two tiles that share an edge are
/// one [`TILE`] apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tiling {
    /// Squares.
    #[default]
    Square,
    /// Hexagons that point up, with the odd rows moved right.
    Hex,
    /// The same, with the even rows moved.
    HexEven,
    /// Hexagons with flat tops, with the odd columns moved down.
    FlatHex,
    /// The same, with the even columns moved.
    FlatHexEven,
    /// Triangles, which point up where the column and the row add up to an even number.
    Triangle,
}

impl Tiling {
    /// The middle of a tile.
    #[inline]
    pub fn centre(self, tile: Tile) -> Vec2 {
        let [x, y] = self.exact_centre(tile);
        Vec2::new(x as i32, y as i32)
    }

    /// The tile that covers a point, which is the one with the nearest centre.
    #[inline]
    pub fn tile_at(self, point: Vec2) -> Tile {
        let [x, y] = [point.x, point.y].map(f64::from);
        let candidates = match self {
            Self::Square => return Tile::at(point),
            Self::Triangle => {
                let (column, row) = (floor(x / PITCH), floor(y / TRIANGLE_HEIGHT));
                [Tile::new(column - 1, row), Tile::new(column, row)]
            }
            _ => {
                let [along, across] = self.upright([x, y]);
                let above = floor((across - HEX_RADIUS) / PITCH);
                [above, above + 1].map(|line| {
                    let [column, row] =
                        self.upright([floor((along - self.indent(line)) / SIDE), line]);
                    Tile::new(column, row)
                })
            }
        };
        let [first, second] = candidates.map(|tile| {
            let [centre_x, centre_y] = self.exact_centre(tile);
            (centre_x - x) * (centre_x - x) + (centre_y - y) * (centre_y - y)
        });
        candidates[usize::from(second < first)]
    }

    /// The four, six or three tiles that share an edge with one. Some may be off the map.
    #[inline]
    pub fn neighbours(self, tile: Tile) -> impl Iterator<Item = Tile> + Clone {
        let offsets: &[[i32; 2]] = match self {
            Self::Square => &[[1, 0], [0, 1], [-1, 0], [0, -1]],
            Self::Triangle if points_up(tile) => &[[1, 0], [0, 1], [-1, 0]],
            Self::Triangle => &[[1, 0], [-1, 0], [0, -1]],
            _ if self.indent(self.upright([tile.column, tile.row])[1]) > 0.0 => {
                &[[1, 0], [1, 1], [0, 1], [-1, 0], [0, -1], [1, -1]]
            }
            _ => &[[1, 0], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1]],
        };
        offsets.iter().map(move |&offset| {
            let [columns, rows] = self.upright(offset);
            tile.offset(columns, rows)
        })
    }

    /// A tile's corners, in order round it.
    pub fn corners(self, tile: Tile) -> impl Iterator<Item = Vec2> {
        const HALF: f64 = SIDE / 2.0;
        const LOW: f64 = HEX_RADIUS / 2.0;
        let offsets: &[[f64; 2]] = match self {
            Self::Square => &[[-HALF, -HALF], [HALF, -HALF], [HALF, HALF], [-HALF, HALF]],
            Self::Triangle if points_up(tile) => &[[0.0, -SIDE], [PITCH, HALF], [-PITCH, HALF]],
            Self::Triangle => &[[-PITCH, -HALF], [PITCH, -HALF], [0.0, SIDE]],
            _ => &[
                [0.0, -HEX_RADIUS],
                [HALF, -LOW],
                [HALF, LOW],
                [0.0, HEX_RADIUS],
                [-HALF, LOW],
                [-HALF, -LOW],
            ],
        };
        let [x, y] = self.exact_centre(tile);
        offsets.iter().map(move |&offset| {
            let [right, down] = self.upright(offset);
            Vec2::new(round(x + right) as i32, round(y + down) as i32)
        })
    }

    /// The width and height of the box round a map of so many tiles.
    pub fn extent(self, columns: i32, rows: i32) -> Vec2 {
        let [columns, rows] = [columns, rows].map(f64::from);
        let [width, height] = match self {
            Self::Square => [columns * SIDE, rows * SIDE],
            Self::Triangle => [(columns + 1.0) * PITCH, rows * TRIANGLE_HEIGHT],
            _ => {
                let [along, lines] = self.upright([columns, rows]);
                self.upright([(along + 0.5) * SIDE, (lines - 1.0) * PITCH + 2.0 * HEX_RADIUS])
            }
        };
        Vec2::new(width.ceil() as i32, height.ceil() as i32)
    }

    /// In whole units, but as floats, which no tile however far off can overflow.
    #[inline]
    fn exact_centre(self, tile: Tile) -> [f64; 2] {
        let [column, row] = [tile.column, tile.row].map(f64::from);
        match self {
            Self::Square => [(column + 0.5) * SIDE, (row + 0.5) * SIDE],
            Self::Triangle => {
                let down = if points_up(tile) { SIDE } else { SIDE / 2.0 };
                [round((column + 1.0) * PITCH), row * TRIANGLE_HEIGHT + down]
            }
            _ => {
                let [along, line] = self.upright([tile.column, tile.row]);
                self.upright([
                    (f64::from(along) + 0.5) * SIDE + self.indent(line),
                    round(HEX_RADIUS + f64::from(line) * PITCH),
                ])
            }
        }
    }

    /// Flat hexagons are pointed ones with the axes exchanged.
    #[inline]
    fn upright<T>(self, [x, y]: [T; 2]) -> [T; 2] {
        if matches!(self, Self::FlatHex | Self::FlatHexEven) { [y, x] } else { [x, y] }
    }

    /// How far a line of hexagons is moved along itself.
    #[inline]
    fn indent(self, line: i32) -> f64 {
        let moves_even = matches!(self, Self::HexEven | Self::FlatHexEven);
        if (line & 1 == 0) == moves_even { SIDE / 2.0 } else { 0.0 }
    }
}

#[inline]
fn points_up(tile: Tile) -> bool {
    (tile.column ^ tile.row) & 1 == 0
}

#[inline]
fn floor(value: f64) -> i32 {
    value.floor() as i32
}

/// Halves go up, as with JavaScript's `Math.round`.
#[inline]
fn round(value: f64) -> f64 {
    (value + 0.5).floor()
}

#[cfg(test)]
mod tests {
    use super::Tiling::*;
    use super::*;

    const ALL: [Tiling; 6] = [Square, Hex, HexEven, FlatHex, FlatHexEven, Triangle];

    fn tiles() -> impl Iterator<Item = Tile> {
        (0..25).map(|n| Tile::new(n % 5 - 2, n / 5 - 2)).chain([Tile::new(2001, 1500)])
    }

    #[test]
    fn centres_are_where_the_manual_puts_them() {
        let is_at = |tiling: Tiling, column, row, x, y| {
            tiling.centre(Tile::new(column, row)).is_within(Vec2::from_tiles(x, y), 1)
        };
        assert!(is_at(Hex, 1, 4, 1.5, 4.0415) && is_at(Hex, 0, 1, 1.0, 1.4434));
        assert!(is_at(HexEven, 0, 0, 1.0, 0.5774) && is_at(FlatHex, 1, 0, 1.4434, 1.0));
        assert!(is_at(Triangle, 1, 2, 1.7321, 3.5) && is_at(Triangle, 12, 2, 11.2583, 4.0));
    }

    #[test]
    fn neighbours_are_mutual_and_one_tile_apart() {
        for (tiling, tile) in ALL.into_iter().flat_map(|it| tiles().map(move |tile| (it, tile))) {
            assert_eq!(tiling.neighbours(tile).count(), tiling.corners(tile).count());
            for other in tiling.neighbours(tile) {
                assert!(tiling.neighbours(other).any(|it| it == tile), "{tiling:?} {tile:?}");
                assert!(tiling.centre(tile).distance(tiling.centre(other)).abs_diff(TILE) <= 2);
            }
        }
    }

    #[test]
    fn a_tile_covers_all_that_is_inside_its_corners() {
        for (tiling, tile) in ALL.into_iter().flat_map(|it| tiles().map(move |tile| (it, tile))) {
            let centre = tiling.centre(tile);
            for corner in tiling.corners(tile) {
                let at = |percent| tiling.tile_at(centre + (corner - centre).scaled(percent, 100));
                assert_eq!([at(0), at(99)], [tile; 2], "{tiling:?}");
                assert_ne!(at(101), tile, "{tiling:?}");
            }
        }
    }

    #[test]
    fn no_point_is_too_far_off() {
        for tiling in ALL {
            for part in [i32::MIN, i32::MAX] {
                let tile = tiling.tile_at(Vec2::new(part, part));
                assert_eq!(tiling.centre(tile).x.signum(), part.signum());
            }
        }
    }
}
