//! The search for the nearest of something among the cells round a point.

use crate::{Grid, Tile, Vec2};

/// The nearest thing so far. Of two that are as near, the first is kept.
pub(super) struct Nearest<T> {
    at: Vec2,
    squared: i64,
    found: Option<T>,
}

impl<T> Nearest<T> {
    /// The nearest that is less than `reach` from `at`, of what `visit` offers for each cell.
    #[inline]
    pub(super) fn among_cells(
        grid: &Grid,
        at: Vec2,
        reach: i32,
        visit: impl Fn(&mut Self, Tile),
    ) -> Option<T> {
        let extent = Vec2::new(reach, reach);
        let (first, last) = (grid.cell_at(at - extent), grid.cell_at(at + extent));
        let mut nearest = Self { at, squared: i64::from(reach) * i64::from(reach), found: None };
        for row in first.row..last.row + 1 {
            for column in first.column..last.column + 1 {
                visit(&mut nearest, Tile::new(column, row));
            }
        }
        nearest.found
    }

    /// Offers a thing whose nearest point is `point`.
    #[inline]
    pub(super) fn offer(&mut self, point: Vec2, thing: T) {
        let squared = (self.at - point).dot(self.at - point);
        if squared < self.squared {
            (self.squared, self.found) = (squared, Some(thing));
        }
    }
}
