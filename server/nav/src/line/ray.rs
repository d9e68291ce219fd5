//! Thin lines.

use pincer_protocol::{Grid, TILE, Tile, Vec2};

use super::is_small_and_open;
use crate::TileRect;

/// Whether a thin line meets no wall. It may graze one wall's corner, but never passes between two
/// walls that touch there. The answer is the same from either end.
#[inline]
pub fn can_see(grid: &Grid, from: Vec2, to: Vec2) -> bool {
    !grid.is_wall(Tile::at(from)) && last_floor(grid, from, to).is_none()
}

/// `to` if it can be seen, or else the last point on the way that can. From inside a wall, `from`.
pub fn ray_end(grid: &Grid, from: Vec2, mut to: Vec2) -> Vec2 {
    if grid.is_wall(Tile::at(from)) {
        return from;
    }
    // Rounding the end bends the line a little, which on rare occasions nicks an earlier corner.
    while let Some(tile) = last_floor(grid, from, to) {
        to = exit_point(tile, from, to);
    }
    to
}

/// The line's progress along one axis.
struct Axis {
    /// The way that it runs: -1, 0 or 1.
    sign: i32,
    length: i64,
    /// From the start to the edge by which it leaves the tile.
    to_edge: i64,
}

impl Axis {
    #[inline]
    fn new(from: i32, to: i32, tile: i32) -> Self {
        let offset = i64::from(to) - i64::from(from);
        let edge = (tile + i32::from(offset >= 0)) * TILE;
        let to_edge = i64::from(edge.abs_diff(from));
        Self { sign: offset.signum() as i32, length: offset.abs(), to_edge }
    }
}

/// Walks the tiles of a line that starts on the floor. If it is stopped, the tile before the wall.
#[inline]
fn last_floor(grid: &Grid, from: Vec2, to: Vec2) -> Option<Tile> {
    let (mut tile, end) = (Tile::at(from), Tile::at(to));
    if is_small_and_open(grid, TileRect::spanning(tile, end)) {
        return None;
    }
    let (x, y) = (Axis::new(from.x, to.x, tile.column), Axis::new(from.y, to.y, tile.row));
    // Negative when the next column comes before the next row, and zero at a corner.
    let mut lead = x.to_edge * y.length - y.to_edge * x.length;
    while tile != end {
        let across = tile.column != end.column && (lead <= 0 || tile.row == end.row);
        let down = tile.row != end.row && (lead >= 0 || tile.column == end.column);
        let next = tile.offset(x.sign * i32::from(across), y.sign * i32::from(down));
        let is_pinched =
            || grid.is_wall(tile.offset(x.sign, 0)) && grid.is_wall(tile.offset(0, y.sign));
        if grid.is_wall(next) || across && down && is_pinched() {
            return Some(tile);
        }
        lead += (y.length * i64::from(across) - x.length * i64::from(down)) * i64::from(TILE);
        tile = next;
    }
    None
}

/// The point inside a tile at which a line leaves it.
fn exit_point(tile: Tile, from: Vec2, to: Vec2) -> Vec2 {
    let (x, y) = (Axis::new(from.x, to.x, tile.column), Axis::new(from.y, to.y, tile.row));
    let by_the_side = y.length == 0 || x.to_edge * y.length < y.to_edge * x.length;
    let exit = if by_the_side { &x } else { &y };
    let part = |axis: &Axis, start: i32, low: i32| {
        let travelled = (axis.length * exit.to_edge / exit.length) as i32;
        (start + axis.sign * travelled).clamp(low, low + TILE - 1)
    };
    Vec2::new(part(&x, from.x, tile.corner().x), part(&y, from.y, tile.corner().y))
}
