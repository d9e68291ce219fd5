//! Rectangles of tiles.

use pincer_protocol::Tile;

/// The tiles from `first` to `last`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
