//! Cells, dots and spots.

use crate::{TILE, Tile, Vec2};

/// Tiles along a cell's side.
const CELL_TILES: i32 = 8;
/// Units along a cell's side.
const CELL: i32 = CELL_TILES * TILE;
/// Units to a dot. A cell's side is 256 dots, so a place in one is two bytes.
pub(super) const DOT: i32 = CELL / 256;

/// A square of 8×8 tiles. Cells are ordered row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cell {
    pub(crate) row: i32,
    pub(crate) column: i32,
}

impl Cell {
    /// The cell that covers a point.
    #[inline]
    pub(crate) fn at(point: Vec2) -> Self {
        Self { column: point.x >> CELL.ilog2(), row: point.y >> CELL.ilog2() }
    }

    /// Where a point lies in its cell, rounded down to dots.
    #[inline]
    pub(crate) fn spot_of(point: Vec2) -> [u8; 2] {
        [(point.x >> DOT.ilog2()) as u8, (point.y >> DOT.ilog2()) as u8]
    }

    /// The point at a spot in this cell.
    #[inline]
    pub(super) fn point(self, [x, y]: [u8; 2]) -> Vec2 {
        Vec2::new(self.column, self.row) * CELL + Vec2::new(x.into(), y.into()) * DOT
    }

    /// A number that is ordered as cells are, and is quicker to compare.
    #[inline]
    pub(crate) fn rank(self) -> i32 {
        (self.row << 16) + self.column
    }

    /// Its top left corner.
    pub(crate) fn corner(self) -> Vec2 {
        self.point([0, 0])
    }

    /// A tile's number in its cell, counted row by row.
    pub(crate) fn number_of(tile: Tile) -> u8 {
        (tile.row.rem_euclid(CELL_TILES) * CELL_TILES + tile.column.rem_euclid(CELL_TILES)) as u8
    }

    /// The tile with that number in this cell.
    pub(super) fn tile(self, number: u8) -> Option<Tile> {
        let (row, column) = (i32::from(number) / CELL_TILES, i32::from(number) % CELL_TILES);
        (row < CELL_TILES).then(|| Tile::at(self.point([0, 0])).offset(column, row))
    }

    /// The three cells that touch the quarter of its own cell in which a point lies.
    pub(crate) fn beside(point: Vec2) -> [Self; 3] {
        let Self { row, column } = Self::at(point);
        let [across, down] = Self::spot_of(point).map(|dots| if dots < 128 { -1 } else { 1 });
        [(across, 0), (0, down), (across, down)]
            .map(|(across, down)| Self { row: row + down, column: column + across })
    }
}

/// A rectangle of cells. The default holds none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CellRect {
    pub(crate) first: Cell,
    pub(crate) columns: i32,
    pub(crate) rows: i32,
}

impl CellRect {
    /// The cells of a whole map, whose size is in units.
    pub(crate) fn covering(extent: Vec2) -> Self {
        let Vec2 { x, y } = extent + Vec2::new(CELL - 1, CELL - 1);
        Self { first: Cell::default(), columns: x / CELL, rows: y / CELL }
    }

    /// The nearest point that these cells cover.
    #[inline]
    pub(crate) fn clamp(self, point: Vec2) -> Vec2 {
        let least = self.first.point([0, 0]);
        let most = least + Vec2::new(self.columns * CELL - 1, self.rows * CELL - 1);
        Vec2::new(point.x.max(least.x).min(most.x), point.y.max(least.y).min(most.y))
    }

    /// Clamps a point in place, and returns it.
    pub(crate) fn move_in(self, point: &mut Vec2) -> Vec2 {
        *point = self.clamp(*point);
        *point
    }

    /// The top left and bottom right of what they cover within `reach` of `centre` each way.
    #[inline]
    pub(crate) fn corners_around(self, centre: Vec2, reach: i32) -> [Vec2; 2] {
        let (centre, extent) = (self.clamp(centre), Vec2::new(reach, reach));
        [self.clamp(centre - extent), self.clamp(centre + extent)]
    }

    /// Those of these cells that hold a point within `reach` of `centre` each way.
    #[inline]
    pub(crate) fn around(self, centre: Vec2, reach: i32) -> Self {
        let [first, last] = self.corners_around(centre, reach).map(Cell::at);
        Self { first, columns: last.column - first.column + 1, rows: last.row - first.row + 1 }
    }

    /// The least rectangle that holds both these cells and the others.
    pub(crate) fn spanning(self, other: Self) -> Self {
        let (a, b) = (self.first, other.first);
        let first = Cell { row: a.row.min(b.row), column: a.column.min(b.column) };
        let columns = (a.column + self.columns).max(b.column + other.columns) - first.column;
        let rows = (a.row + self.rows).max(b.row + other.rows) - first.row;
        Self { first, columns, rows }
    }

    /// A cell's place among these, row by row, if it is one of them.
    #[inline]
    pub(crate) fn index_of(self, cell: Cell) -> Option<usize> {
        let (column, row) = (cell.column - self.first.column, cell.row - self.first.row);
        ((0..self.columns).contains(&column) && (0..self.rows).contains(&row))
            .then(|| (row * self.columns + column) as usize)
    }

    /// The first cell of each row.
    pub(crate) fn row_starts(self) -> impl Iterator<Item = Cell> {
        (0..self.rows).map(move |row| Cell { row: self.first.row + row, ..self.first })
    }

    /// Every cell, row by row.
    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        self.row_starts().flat_map(move |start| {
            (0..self.columns).map(move |column| Cell { column: start.column + column, ..start })
        })
    }
}
