//! Bit planes.

use crate::limits::{MAX_CELLS, MAX_MAP_SIDE};
use crate::{Paged, TILE, Tiling, Vec2};

/// The place of a tile or a cell, on a map or outside it. Its own methods are for square tiles;
/// [`Tiling`] and [`Grid`] have those for other tiles and for cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile {
    /// Counted from the left.
    pub column: i32,
    /// Counted from the top.
    pub row: i32,
}

impl Tile {
    /// From a column and a row.
    pub const fn new(column: i32, row: i32) -> Self {
        Self { column, row }
    }

    /// The tile that covers a point.
    #[inline]
    pub fn at(point: Vec2) -> Self {
        Self::new(point.x.div_euclid(TILE), point.y.div_euclid(TILE))
    }

    /// The top left corner.
    #[inline]
    pub fn corner(self) -> Vec2 {
        Vec2::new(self.column * TILE, self.row * TILE)
    }

    /// The middle.
    #[inline]
    pub fn centre(self) -> Vec2 {
        self.corner() + Vec2::new(TILE / 2, TILE / 2)
    }

    /// The tile so many columns and rows further on.
    #[inline]
    pub fn offset(self, columns: i32, rows: i32) -> Self {
        Self::new(self.column + columns, self.row + rows)
    }
}

/// Which square cells are walls, at one bit each. Everything outside the map is wall.
///
/// A cell is a whole tile, unless the grid is made [`of_cells`](Self::of_cells) or is a
/// [plane](crate::Ground::plane) of fine ground, hexagons or triangles. Clones share the parts
/// that they have not changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    width: i32,
    height: i32,
    /// The logarithm of a cell's side in units.
    shift: u32,
    tiling: Tiling,
    /// Strips of 64 columns, each from top to bottom, so that the rows round a point lie together.
    words: Paged<u64, 256>,
}

impl Grid {
    /// An open field, or `None` unless each side is from 1 to [`MAX_MAP_SIDE`].
    pub fn new(width: i32, height: i32) -> Option<Self> {
        Self::of_cells(width, height, 1)
    }

    /// An open field of so many cells, of which 1, 2, 4 or 8 make a tile's side. `None` if it is
    /// empty, has a side longer than [`MAX_MAP_SIDE`], or has more than [`MAX_CELLS`].
    pub fn of_cells(width: i32, height: i32, cells_per_tile: i32) -> Option<Self> {
        Self::is_allowed(width, height, cells_per_tile)
            .then(|| Self::blank(width, height, cells_per_tile, Tiling::Square))
    }

    pub(crate) fn is_allowed(width: i32, height: i32, cells_per_tile: i32) -> bool {
        [1, 2, 4, 8].contains(&cells_per_tile)
            && [width, height].iter().all(|side| (1..=MAX_MAP_SIDE * cells_per_tile).contains(side))
            && width * height <= MAX_CELLS
    }

    pub(crate) fn blank(width: i32, height: i32, cells_per_tile: i32, tiling: Tiling) -> Self {
        let shift = (TILE / cells_per_tile).ilog2();
        let words = Paged::filled(0, (width as usize).div_ceil(64) * height as usize);
        Self { width, height, shift, tiling, words }
    }

    /// The tiling of the ground that it was drawn from.
    #[inline]
    pub fn tiling(&self) -> Tiling {
        self.tiling
    }

    /// The side of a cell, in units.
    #[inline]
    pub fn cell(&self) -> i32 {
        1 << self.shift
    }

    /// Its width and height in units.
    #[inline]
    pub fn extent(&self) -> Vec2 {
        self.corner(Tile::new(self.width, self.height))
    }

    /// The cell that covers a point.
    #[inline]
    pub fn cell_at(&self, point: Vec2) -> Tile {
        Tile::new(point.x >> self.shift, point.y >> self.shift)
    }

    /// The top left corner of a cell.
    #[inline]
    pub fn corner(&self, cell: Tile) -> Vec2 {
        Vec2::new(cell.column << self.shift, cell.row << self.shift)
    }

    /// The middle of a cell.
    #[inline]
    pub fn centre(&self, cell: Tile) -> Vec2 {
        self.corner(cell) + Vec2::new(self.cell() / 2, self.cell() / 2)
    }

    /// The point of a cell, edges included, that is nearest to `point`.
    #[inline]
    pub fn nearest_point(&self, cell: Tile, point: Vec2) -> Vec2 {
        let (Vec2 { x, y }, side) = (self.corner(cell), self.cell());
        Vec2::new(point.x.max(x).min(x + side), point.y.max(y).min(y + side))
    }

    /// Whether a point is in a wall.
    #[inline]
    pub fn is_wall_at(&self, point: Vec2) -> bool {
        self.is_wall(self.cell_at(point))
    }

    /// Whether all is floor within `reach` of a point each way.
    #[inline]
    pub fn is_open_around(&self, point: Vec2, reach: i32) -> bool {
        let extent = Vec2::new(reach, reach);
        self.is_open(self.cell_at(point - extent), self.cell_at(point + extent))
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> i32 {
        self.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> i32 {
        self.height
    }

    /// Whether a cell is on the map.
    #[inline]
    pub fn contains(&self, tile: Tile) -> bool {
        // A negative number becomes a large one.
        (tile.column as u32) < self.width as u32 && (tile.row as u32) < self.height as u32
    }

    /// Whether a cell is a wall.
    #[inline]
    pub fn is_wall(&self, tile: Tile) -> bool {
        !self.contains(tile) || self.words[self.word_of(tile)] >> (tile.column & 63) & 1 == 1
    }

    /// Makes a cell wall or floor. Outside the map it does nothing.
    #[inline]
    pub fn set_wall(&mut self, tile: Tile, wall: bool) {
        if self.contains(tile) {
            let (index, bit) = (self.word_of(tile), tile.column % 64);
            self.words.set(index, self.words[index] & !(1 << bit) | u64::from(wall) << bit);
        }
    }

    /// The number of walls on the map.
    pub fn wall_count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether all is floor from `first` at the top left to `last` at the bottom right.
    #[inline]
    pub fn is_open(&self, first: Tile, last: Tile) -> bool {
        if !self.contains(first) || !self.contains(last) {
            return false;
        }
        let (first_word, last_word) = (first.column as usize / 64, last.column as usize / 64);
        // Plain loops over half-open ranges, because this is the simulation's busiest function.
        let mut bits = u64::MAX << (first.column & 63);
        for word in first_word..last_word + 1 {
            if word == last_word {
                bits &= u64::MAX >> (63 - (last.column & 63));
            }
            for row in first.row as usize..last.row as usize + 1 {
                if self.words[word * self.height as usize + row] & bits != 0 {
                    return false;
                }
            }
            bits = u64::MAX;
        }
        true
    }

    #[inline]
    fn word_of(&self, tile: Tile) -> usize {
        tile.column as usize / 64 * self.height as usize + tile.row as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_outside_is_wall() {
        let grid = Grid::new(3, 2).unwrap();
        assert!(!grid.is_wall(Tile::new(2, 1)));
        assert!(grid.is_wall(Tile::new(3, 1)));
        assert!(grid.is_wall(Tile::at(Vec2::new(-1, 0))));
    }

    #[test]
    fn areas_are_tested_across_words() {
        let mut grid = Grid::new(200, 3).unwrap();
        grid.set_wall(Tile::new(64, 1), true);
        assert!(grid.is_open(Tile::new(0, 0), Tile::new(63, 2)));
        assert!(grid.is_open(Tile::new(65, 0), Tile::new(199, 2)));
        assert!(!grid.is_open(Tile::new(10, 1), Tile::new(150, 1)));
        assert_eq!(grid.wall_count(), 1);
    }

    #[test]
    fn sizes_out_of_range_are_refused() {
        assert_eq!(Grid::new(0, 5), None);
        assert_eq!(Grid::new(5, MAX_MAP_SIDE + 1), None);
    }
}
