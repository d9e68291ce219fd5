//! Rectangles of tiles, cells or nodes.

use pincer_protocol::{Grid, Tile};

/// The tiles from `first` to `last`, both included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TileRect {
    /// The top left tile.
    pub first: Tile,
    /// The bottom right tile.
    pub last: Tile,
}

impl TileRect {
    /// The smallest rectangle that holds two tiles.
    #[inline]
    pub fn spanning(a: Tile, b: Tile) -> Self {
        Self {
            first: Tile::new(a.column.min(b.column), a.row.min(b.row)),
            last: Tile::new(a.column.max(b.column), a.row.max(b.row)),
        }
    }

    /// So many tiles each way of one.
    #[inline]
    pub fn around(centre: Tile, reach: i32) -> Self {
        let corner =
            |by: i32| Tile::new(centre.column.saturating_add(by), centre.row.saturating_add(by));
        Self { first: corner(-reach), last: corner(reach) }
    }

    /// All of a grid.
    pub fn of(grid: &Grid) -> Self {
        Self { first: Tile::new(0, 0), last: Tile::new(grid.width() - 1, grid.height() - 1) }
    }

    /// The part that is on a grid, which may be empty.
    pub fn within(self, grid: &Grid) -> Self {
        let (width, height) = (grid.width(), grid.height());
        Self {
            first: Tile::new(self.first.column.clamp(0, width), self.first.row.clamp(0, height)),
            last: Tile::new(
                self.last.column.clamp(-1, width - 1),
                self.last.row.clamp(-1, height - 1),
            ),
        }
    }

    /// The number of columns.
    #[inline]
    pub fn width(self) -> i32 {
        self.last.column - self.first.column + 1
    }

    /// The number of rows.
    #[inline]
    pub fn height(self) -> i32 {
        self.last.row - self.first.row + 1
    }

    pub(crate) fn len(self) -> usize {
        (self.width() * self.height()) as usize
    }

    /// The tiles along its edges, row by row.
    pub(crate) fn rim(self) -> impl Iterator<Item = Tile> {
        (self.first.row..=self.last.row).flat_map(move |row| {
            let is_end = row == self.first.row || row == self.last.row;
            let stride = if is_end { 1 } else { (self.width() - 1).max(1) as usize };
            let columns = (self.first.column..=self.last.column).step_by(stride);
            columns.map(move |column| Tile::new(column, row))
        })
    }

    /// Whether a tile is inside.
    #[inline]
    pub fn contains(self, tile: Tile) -> bool {
        (self.first.column..=self.last.column).contains(&tile.column)
            && (self.first.row..=self.last.row).contains(&tile.row)
    }

    /// Every tile, row by row.
    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        (self.first.row..=self.last.row).flat_map(move |row| {
            (self.first.column..=self.last.column).map(move |column| Tile::new(column, row))
        })
    }
}
