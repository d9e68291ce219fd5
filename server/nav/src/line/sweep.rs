//! A round body moving along a line.

use std::ops::ControlFlow;

use pincer_protocol::{Grid, TILE, Tile, Vec2};

use super::is_small_and_open;
use crate::TileRect;

/// How much nearer than its radius a body may pass a wall, so that one which touches a wall can
/// walk along it.
const SLACK: i32 = TILE / 64;

/// Whether a round body can move along a line with no wall nearer than its radius, less 1/64 of a
/// tile. However small it is, its centre may not touch a wall.
#[inline]
pub fn is_clear(grid: &Grid, from: Vec2, to: Vec2, radius: i32) -> bool {
    let sweep = Sweep::new(grid, from, to, radius);
    is_small_and_open(grid, sweep.bounds())
        || !grid.is_wall_at(from)
            && !grid.is_wall_at(to)
            && sweep.rows(grid).all(|row| sweep.walls(grid, row, ControlFlow::Break).is_continue())
}

/// The wall that such a body meets first. `None` exactly when [`is_clear`].
pub fn first_wall(grid: &Grid, from: Vec2, to: Vec2, radius: i32) -> Option<Tile> {
    let sweep = Sweep::new(grid, from, to, radius);
    if is_small_and_open(grid, sweep.bounds()) {
        return None;
    }
    if grid.is_wall_at(from) {
        return Some(grid.cell_at(from));
    }
    let (mut first, mut earliest) = (None, f64::INFINITY);
    for row in sweep.rows(grid) {
        if sweep.within_reach_of_row(row).0 > earliest {
            break;
        }
        let _ = sweep.walls(grid, row, |wall| {
            let contact = sweep.contact(wall);
            if contact < earliest {
                (first, earliest) = (Some(wall), contact);
            }
            ControlFlow::Continue(())
        });
    }
    first
}

/// Wide enough that no pair of points overflows. Moments are shares of the way, from 0 to 1.
struct Sweep {
    x: i64,
    y: i64,
    dx: i64,
    dy: i64,
    /// A wall blocks when it is nearer than this.
    reach: i64,
    /// The side of a cell, which is a power of two.
    side: i64,
}

impl Sweep {
    #[inline]
    fn new(grid: &Grid, from: Vec2, to: Vec2, radius: i32) -> Self {
        let (x, y) = (i64::from(from.x), i64::from(from.y));
        let reach = i64::from(radius.max(SLACK + 1) - SLACK);
        Self {
            x,
            y,
            dx: i64::from(to.x) - x,
            dy: i64::from(to.y) - y,
            reach,
            side: grid.cell().into(),
        }
    }

    #[inline]
    fn bounds(&self) -> TileRect {
        let low = |start: i64, offset: i64| self.cell_of(start + offset.min(0) - self.reach);
        let high = |start: i64, offset: i64| self.cell_of(start + offset.max(0) + self.reach);
        TileRect {
            first: Tile::new(low(self.x, self.dx), low(self.y, self.dy)),
            last: Tile::new(high(self.x, self.dx), high(self.y, self.dy)),
        }
    }

    /// The rows in the order met. Off the map, only the ring of wall round it matters.
    fn rows(&self, grid: &Grid) -> impl Iterator<Item = i32> {
        let bounds = self.bounds();
        let (top, bottom) = (bounds.first.row.max(-1), bounds.last.row.min(grid.height()));
        (top..bottom + 1).map(move |row| if self.dy < 0 { top + bottom - row } else { row })
    }

    /// The first and last moments at which the body can touch a row.
    #[inline]
    fn within_reach_of_row(&self, row: i32) -> (f64, f64) {
        let (enter, leave) =
            self.crossing(i64::from(row) * self.side - self.y, self.reach, self.dy);
        (enter.max(0.0), leave.min(1.0))
    }

    /// Visits the walls of one row that block the body.
    #[inline]
    fn walls(
        &self,
        grid: &Grid,
        row: i32,
        mut visit: impl FnMut(Tile) -> ControlFlow<Tile>,
    ) -> ControlFlow<Tile> {
        let (enter, leave) = self.within_reach_of_row(row);
        let [a, b] = [enter, leave].map(|moment| self.x + (moment * self.dx as f64) as i64);
        // One unit more covers the rounding: the span only has to hold every blocking wall.
        let left = self.cell_of(a.min(b) - self.reach - 1).max(-1);
        let right = self.cell_of(a.max(b) + self.reach + 1).min(grid.width());
        if grid.is_open(Tile::new(left, row), Tile::new(right, row)) {
            return ControlFlow::Continue(());
        }
        (left..right + 1)
            .map(|column| Tile::new(column, row))
            .filter(|&cell| grid.is_wall(cell) && self.touches(cell))
            .try_for_each(&mut visit)
    }

    /// A cell's top left corner, seen from the start.
    #[inline]
    fn corner(&self, cell: Tile) -> (i64, i64) {
        (i64::from(cell.column) * self.side - self.x, i64::from(cell.row) * self.side - self.y)
    }

    /// Whether the segment comes nearer to a cell than `reach`, exactly.
    fn touches(&self, cell: Tile) -> bool {
        let Self { dx, dy, reach, side, .. } = *self;
        let (left, top) = self.corner(cell);
        let square = |value: i64| i128::from(value) * i128::from(value);
        // Distances from the endless line, times the segment's length.
        let to_centre = dx * (top + side / 2) - dy * (left + side / 2);
        let to_corner = to_centre.abs() - (dx.abs() + dy.abs()) * (side / 2);
        let is_nearest_on_the_way = if to_corner > 0 {
            let length_squared = square(dx) + square(dy);
            if square(to_corner) >= square(reach).saturating_mul(length_squared) {
                return false;
            }
            let x = left + side * i64::from((to_centre > 0) == (dy > 0));
            let y = top + side * i64::from((to_centre > 0) != (dx > 0));
            (0..=length_squared).contains(&i128::from(x * dx + y * dy))
        } else {
            let overlaps = |low: i64, end: i64| low <= end.max(0) && end.min(0) <= low + side;
            overlaps(left, dx) && overlaps(top, dy)
        };
        let is_near = |x: i64, y: i64| {
            square(x - x.clamp(left, left + side)) + square(y - y.clamp(top, top + side))
                < square(reach)
        };
        is_nearest_on_the_way || is_near(0, 0) || is_near(dx, dy)
    }

    /// The moment at which the body meets a cell that it [touches](Self::touches): when its centre
    /// enters the cell grown by `reach`, which is two boxes and four discs.
    fn contact(&self, cell: Tile) -> f64 {
        let (left, top) = self.corner(cell);
        let boxes = [(self.reach, 0), (0, self.reach)].map(|(wider, taller)| {
            let (x, y) = (self.crossing(left, wider, self.dx), self.crossing(top, taller, self.dy));
            (x.0.max(y.0), x.1.min(y.1))
        });
        let [dx, dy, reach] = [self.dx, self.dy, self.reach].map(|value| value as f64);
        let length_squared = dx * dx + dy * dy;
        let discs = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| {
            let (x, y) = ((left + right * self.side) as f64, (top + down * self.side) as f64);
            let (along, aside) = (x * dx + y * dy, x * dy - y * dx);
            // A miss is NaN, which the filter below drops.
            let half = (reach * reach * length_squared - aside * aside).sqrt();
            ((along - half) / length_squared, (along + half) / length_squared)
        });
        let met = boxes.into_iter().chain(discs).filter(|&(enter, leave)| enter.max(0.0) <= leave);
        met.fold(1.0, |earliest, (enter, _)| enter.max(0.0).min(earliest))
    }

    #[inline]
    fn cell_of(&self, units: i64) -> i32 {
        (units >> self.side.trailing_zeros()) as i32
    }

    /// When a point that moves from 0 by `offset` enters and leaves a cell's extent on one axis, which
    /// starts at `low` and is grown by `margin`. If it never does, it leaves before it enters.
    #[inline]
    fn crossing(&self, low: i64, margin: i64, offset: i64) -> (f64, f64) {
        let (low, high) = (low - margin, low + self.side + margin);
        let pace = 1.0 / offset as f64;
        match offset {
            1.. => (low as f64 * pace, high as f64 * pace),
            ..0 => (high as f64 * pace, low as f64 * pace),
            0 if low <= 0 && 0 <= high => (0.0, 1.0),
            0 => (1.0, 0.0),
        }
    }
}
