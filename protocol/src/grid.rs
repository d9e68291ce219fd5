//! The wall grid.

use crate::limits::MAX_MAP_SIDE;
use crate::{TILE, Vec2};

/// A tile's place on a map, or outside it.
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

/// Which tiles are walls, at one bit each. Everything outside the map is wall.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    width: i32,
    height: i32,
    words_per_row: usize,
    words: Vec<u64>,
}

impl Grid {
    /// An open field, or `None` unless each side is from 1 to [`MAX_MAP_SIDE`].
    pub fn new(width: i32, height: i32) -> Option<Self> {
        let sides = 1..=MAX_MAP_SIDE;
        (sides.contains(&width) && sides.contains(&height)).then(|| {
            let words_per_row = (width as usize).div_ceil(64);
            Self { width, height, words_per_row, words: vec![0; words_per_row * height as usize] }
        })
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

    /// Whether a tile is on the map.
    #[inline]
    pub fn contains(&self, tile: Tile) -> bool {
        (0..self.width).contains(&tile.column) && (0..self.height).contains(&tile.row)
    }

    /// Whether a tile is a wall.
    #[inline]
    pub fn is_wall(&self, tile: Tile) -> bool {
        !self.contains(tile) || self.words[self.word_of(tile)] >> (tile.column % 64) & 1 == 1
    }

    /// Makes a tile wall or floor. Outside the map it does nothing.
    pub fn set_wall(&mut self, tile: Tile, wall: bool) {
        if self.contains(tile) {
            let (index, bit) = (self.word_of(tile), tile.column % 64);
            self.words[index] = self.words[index] & !(1 << bit) | u64::from(wall) << bit;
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
                if self.words[row * self.words_per_row + word] & bits != 0 {
                    return false;
                }
            }
            bits = u64::MAX;
        }
        true
    }

    #[inline]
    fn word_of(&self, tile: Tile) -> usize {
        tile.row as usize * self.words_per_row + tile.column as usize / 64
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
