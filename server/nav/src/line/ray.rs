//! Thin lines.

use pincer_protocol::{Grid, Tile, Vec2};

use super::is_small_and_open;
use crate::TileRect;

/// Whether a thin line meets no wall. It may graze one wall's corner, but never passes between two
/// walls that touch there. The answer is the same from either end.
#[inline]
pub fn can_see(grid: &Grid, from: Vec2, to: Vec2) -> bool {
    !grid.is_wall_at(from) && last_floor(grid, from, to).is_none()
}

/// `to` if it can be seen, or else the last point on the way that can. From inside a wall, `from`.
pub fn ray_end(grid: &Grid, from: Vec2, mut to: Vec2) -> Vec2 {
    if grid.is_wall_at(from) {
        return from;
    }
    // Rounding the end bends the line a little, which on rare occasions nicks an earlier corner.
    while let Some(cell) = last_floor(grid, from, to) {
        to = exit_point(grid, cell, from, to);
    }
    to
}

/// The line's progress along one axis.
struct Axis {
    /// The way that it runs: -1, 0 or 1.
    sign: i32,
    length: i64,
    /// From the start to the edge by which it leaves the cell.
    to_edge: i64,
}

impl Axis {
    #[inline]
    fn new(from: i32, to: i32, cell: i32, side: i32) -> Self {
        let offset = i64::from(to) - i64::from(from);
        let edge = (cell + i32::from(offset >= 0)) * side;
        let to_edge = i64::from(edge.abs_diff(from));
        Self { sign: offset.signum() as i32, length: offset.abs(), to_edge }
    }
}

#[inline]
fn axes(grid: &Grid, cell: Tile, from: Vec2, to: Vec2) -> (Axis, Axis) {
    let side = grid.cell();
    (Axis::new(from.x, to.x, cell.column, side), Axis::new(from.y, to.y, cell.row, side))
}

/// Walks the cells of a line that starts on the floor. If it is stopped, the cell before the wall.
#[inline]
fn last_floor(grid: &Grid, from: Vec2, to: Vec2) -> Option<Tile> {
    let (mut cell, end) = (grid.cell_at(from), grid.cell_at(to));
    if is_small_and_open(grid, TileRect::spanning(cell, end)) {
        return None;
    }
    let (x, y) = axes(grid, cell, from, to);
    // Negative when the next column comes before the next row, and zero at a corner.
    let mut lead = x.to_edge * y.length - y.to_edge * x.length;
    while cell != end {
        let across = cell.column != end.column && (lead <= 0 || cell.row == end.row);
        let down = cell.row != end.row && (lead >= 0 || cell.column == end.column);
        let next = cell.offset(x.sign * i32::from(across), y.sign * i32::from(down));
        let is_pinched =
            || grid.is_wall(cell.offset(x.sign, 0)) && grid.is_wall(cell.offset(0, y.sign));
        if grid.is_wall(next) || across && down && is_pinched() {
            return Some(cell);
        }
        lead +=
            (y.length * i64::from(across) - x.length * i64::from(down)) * i64::from(grid.cell());
        cell = next;
    }
    None
}

/// The point inside a cell at which a line leaves it.
fn exit_point(grid: &Grid, cell: Tile, from: Vec2, to: Vec2) -> Vec2 {
    let (x, y) = axes(grid, cell, from, to);
    let by_the_side = y.length == 0 || x.to_edge * y.length < y.to_edge * x.length;
    let exit = if by_the_side { &x } else { &y };
    let part = |axis: &Axis, start: i32, low: i32| {
        let travelled = (axis.length * exit.to_edge / exit.length) as i32;
        (start + axis.sign * travelled).clamp(low, low + grid.cell() - 1)
    };
    Vec2::new(part(&x, from.x, grid.corner(cell).x), part(&y, from.y, grid.corner(cell).y))
}
