//! Less of the cells at the edge of a view.
//!
//! A view is whole cells, so a third of it lies beyond the reach that a client is promised. In a
//! crowded frame, a cell at the edge is *cropped* to a half if the reach touches no more of it. The
//! client knows nothing of this: an entity that steps out of that half is removed from the cell,
//! and one that steps in is added. Clients share the halves as they do cells.

use crate::Vec2;
use crate::codec::{Cell, CellRect};

/// The first dot of a cell's second half.
const MIDDLE: u8 = 128;

/// The quarter of a cell that something is in, as one of four bits, or none if it is elsewhere.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Quarter(u8);

impl Quarter {
    pub(super) const NONE: Self = Self(0);

    #[inline]
    pub(super) fn at([x, y]: [u8; 2]) -> Self {
        Self(1 << (y / MIDDLE * 2 + x / MIDDLE))
    }
}

/// How much of a cell a client is sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Crop {
    #[default]
    All,
    Left,
    Right,
    Top,
    Bottom,
}

impl Crop {
    pub(super) const EACH: [Self; 5] =
        [Self::All, Self::Left, Self::Right, Self::Top, Self::Bottom];

    #[inline]
    pub(super) fn shows(self, quarter: Quarter) -> bool {
        [0b1111, 0b0101, 0b1010, 0b0011, 0b1100][self as usize] & quarter.0 != 0
    }
}

/// The cells of a view, and how those at its edges are cropped. A corner goes with its row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Window {
    pub(super) cells: CellRect,
    /// The first and the last.
    columns: [Crop; 2],
    rows: [Crop; 2],
}

impl Window {
    pub(super) fn uncropped(cells: CellRect) -> Self {
        Self { cells, ..Self::default() }
    }

    /// It shows all of a map that is within `reach` of `centre` each way.
    #[inline]
    pub(super) fn around(map: CellRect, centre: Vec2, reach: i32) -> Self {
        let [[left, top], [right, bottom]] = map.corners_around(centre, reach).map(Cell::spot_of);
        let only = |half, is_enough| std::hint::select_unpredictable(is_enough, half, Crop::All);
        Self {
            cells: map.around(centre, reach),
            columns: [only(Crop::Right, left >= MIDDLE), only(Crop::Left, right < MIDDLE)],
            rows: [only(Crop::Bottom, top >= MIDDLE), only(Crop::Top, bottom < MIDDLE)],
        }
    }

    /// What it shows of a cell, if anything.
    #[inline]
    pub(super) fn crop(&self, cell: Cell) -> Option<Crop> {
        self.cells.index_of(cell)?;
        let mut end = self.cells.first.column;
        let holds_cell = |&(count, _): &(usize, Crop)| {
            end += count as i32;
            cell.column < end
        };
        self.runs(cell.row).into_iter().find(holds_cell).map(|(_, crop)| crop)
    }

    /// One of its rows from left to right, as counts of cells with their crop. Some may be 0.
    #[inline]
    pub(super) fn runs(&self, row: i32) -> [(usize, Crop); 3] {
        let CellRect { first, columns, rows } = self.cells;
        let ([left, right], [top, bottom]) = (self.columns, self.rows);
        let middle = match row - first.row {
            0 if top != Crop::All => top,
            last if last == rows - 1 => bottom,
            _ => Crop::All,
        };
        let [before, after] =
            [left, right].map(|it| usize::from(it != Crop::All && middle == Crop::All));
        [(before, left), (columns as usize - before - after, middle), (after, right)]
    }
}

/// Whether a frame is worth cropping: each of its cells is in enough views to share the halves, and
/// holds enough entities to pay for them. A change gives every client a whole view, so one that is
/// cropped stays so until it has thinned by a quarter.
pub(super) fn is_crowded(cells: usize, viewed: usize, entities: usize, was_crowded: bool) -> bool {
    let [views_of_a_cell, entities_in_a_cell] = if was_crowded { [6, 3] } else { [8, 4] };
    viewed >= views_of_a_cell * cells && entities >= entities_in_a_cell * cells
}
