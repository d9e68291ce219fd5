//! Bodies against walls, and the hero's movement step.
//!
//! The server moves heroes with [`walk`] and they collide with walls alone, so a client that
//! calls it with the same inputs gets the same positions.
//!
//! Points, offsets and radii must be no larger than a map can be, or the arithmetic may overflow.
//! Those of a [`Replica`](crate::Replica)'s own hero never are.

mod nearest;
mod slant;

use std::cmp::Reverse;

use self::nearest::Nearest;
use self::slant::along_slant;
use crate::{Grid, TILE, Tile, Tiling, Vec2};

/// Two walls of a corner, and a second try at each.
const PUSHES: usize = 4;

/// How a hero's input moves it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum HeroGait {
    /// In any direction.
    #[default]
    Free,
    /// Along one axis at a time.
    FourWay,
    /// From tile centre to tile centre: eight ways on squares, six on hexagons, three on triangles.
    Tile,
    /// The same, but four ways on squares.
    TileFourWay,
}

/// All that [`walk`] carries from one input to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Motion {
    /// The hero's centre.
    pub at: Vec2,
    /// On tiles, the centre that it is on its way to.
    pub bound_for: Option<Vec2>,
}

impl Motion {
    /// At rest.
    pub fn new(at: Vec2) -> Self {
        Self { at, bound_for: None }
    }
}

/// A dash or a knock-back: movement in a straight line that its owner does not steer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rush {
    /// The way that is still to go.
    pub left: Vec2,
    /// The ticks over which that is spread.
    pub ticks: u32,
}

impl Rush {
    /// From the way to go, and the ticks that it takes.
    pub fn new(left: Vec2, ticks: u32) -> Self {
        Self { left, ticks }
    }
}

/// Carries a body one tick further on its rush. A wall stops the body, but the rush runs its time.
pub fn rush(grid: &Grid, at: Vec2, radius: i32, rush: &mut Rush) -> Vec2 {
    if rush.ticks == 0 {
        return at;
    }
    let part = rush.left / i32::try_from(rush.ticks).unwrap_or(i32::MAX);
    *rush = Rush { left: rush.left - part, ticks: rush.ticks - 1 };
    advance(grid, at, radius, part)
}

/// A body's `step` on ground where it keeps so many thousandths of its speed. For each input, the
/// ground that counts is that under the hero's centre before it moves.
#[inline]
pub fn step_on(step: i32, thousandths: u32) -> i32 {
    (i64::from(step) * i64::from(thousandths) / 1000) as i32
}

/// Applies one input's `movement` to a hero that covers `step` units a tick.
pub fn walk(
    grid: &Grid,
    from: Motion,
    gait: HeroGait,
    radius: i32,
    step: i32,
    movement: Vec2,
) -> Motion {
    let movement = movement.at_most(TILE);
    match gait {
        HeroGait::Free => Motion::new(slide(grid, from.at, radius, movement.scaled(step, TILE))),
        HeroGait::FourWay => {
            let major = movement.major_axis();
            let length = (i64::from(movement.length()) * i64::from(step) / i64::from(TILE)) as i32;
            let along = |axis: Vec2| on_axis(grid, from.at, radius, axis.with_length(length));
            let to = along(major);
            Motion::new(if to == from.at { along(movement - major) } else { to })
        }
        HeroGait::Tile | HeroGait::TileFourWay => {
            let on_tiles = |from: Motion, step: i32| {
                let next = || match grid.tiling() {
                    Tiling::Square => {
                        next_square(grid, from.at, radius, movement, gait == HeroGait::Tile)
                    }
                    _ => next_neighbour(grid, from.at, radius, movement),
                };
                let Some(centre) = from.bound_for.or_else(next) else { return from };
                let stride = (centre - from.at).at_most(step);
                let at = advance(grid, from.at, radius, stride);
                Motion { at, bound_for: (at != centre && at == from.at + stride).then_some(centre) }
            };
            let to = on_tiles(from, step);
            // Running straight on, it does not pause on a centre, which would cost it speed.
            let left = step - from.at.distance(to.at) - 1;
            let goes_on = to.bound_for.is_none() && left > 0 && movement.length() > TILE * 15 / 16;
            let is_straight_on = |on: &Motion| {
                grid.tiling() != Tiling::Square || (on.at - to.at).cross(to.at - from.at) == 0
            };
            goes_on.then(|| on_tiles(to, left)).filter(is_straight_on).unwrap_or(to)
        }
    }
}

/// The neighbouring tile that `movement` points to, or failing that the one along a wall.
fn next_square(
    grid: &Grid,
    at: Vec2,
    radius: i32,
    movement: Vec2,
    diagonals: bool,
) -> Option<Vec2> {
    let major = movement.major_axis();
    let minor = Some(movement - major)
        .filter(|minor| minor.length() * 5 > major.length() * 2)
        .unwrap_or_default();
    [if diagonals { major + minor } else { major }, major, minor]
        .into_iter()
        .filter(|&way| way != Vec2::ZERO)
        .map(|way| Tile::at(at).offset(way.x.signum(), way.y.signum()).centre())
        .find(|&centre| advance(grid, at, radius, centre - at) == centre)
}

/// The same, for hexagons and triangles.
fn next_neighbour(grid: &Grid, at: Vec2, radius: i32, movement: Vec2) -> Option<Vec2> {
    let tiling = grid.tiling();
    let here = tiling.tile_at(at);
    let lead = |tile: Tile| (tiling.centre(tile) - tiling.centre(here)).dot(movement);
    // Between two that are equally good it keeps to its column or row, and so does not drift.
    let drift = |tile: Tile| ((tile.column ^ here.column) + (tile.row ^ here.row)).abs();
    tiling
        .neighbours(here)
        .filter(|&tile| lead(tile) * 4 > i64::from(movement.length()) * i64::from(TILE))
        .map(|tile| ((Reverse(lead(tile)), drift(tile)), tiling.centre(tile)))
        .filter(|&(_, centre)| advance(grid, at, radius, centre - at) == centre)
        .min_by_key(|&(rank, _)| rank)
        .map(|(_, centre)| centre)
}

/// Moves a round body along one axis. Walls stop it, except among hexagons and triangles, where
/// passages run aslant and it must slide to get through them.
pub fn on_axis(grid: &Grid, from: Vec2, radius: i32, offset: Vec2) -> Vec2 {
    match grid.tiling() {
        Tiling::Square => advance(grid, from, radius, offset),
        _ => slide(grid, from, radius, offset),
    }
}

/// Moves a round body by `offset`, sliding along the walls that it meets. It never goes farther.
#[inline(always)]
pub fn slide(grid: &Grid, from: Vec2, radius: i32, offset: Vec2) -> Vec2 {
    // A ramp stands out from its wall by up to a cell.
    let ramps = if grid.cell() < TILE { grid.cell() } else { 0 };
    if has_room(grid, from, from + offset, radius + ramps) {
        return from + offset;
    }
    slide_by_parts(grid, from, radius, offset)
}

fn slide_by_parts(grid: &Grid, from: Vec2, radius: i32, offset: Vec2) -> Vec2 {
    let is_too_far = |to: Vec2| (to - from).dot(to - from) > offset.dot(offset);
    let mut at = from;
    for part in parts(offset, radius) {
        let part = if grid.cell() < TILE { along_slant(grid, at, radius, part) } else { part };
        let mut clear = pushed_clear(grid, at + part, radius);
        // The push off an outside corner can add a tenth to a move.
        if clear.is_some_and(is_too_far) {
            clear =
                pushed_clear(grid, at + part.scaled(7, 8), radius).filter(|&to| !is_too_far(to));
        }
        let Some(clear) = clear else { break };
        at = clear;
    }
    at
}

/// Moves a round body by `offset` in a straight line, and stops it at the first wall.
pub fn advance(grid: &Grid, from: Vec2, radius: i32, offset: Vec2) -> Vec2 {
    if has_room(grid, from, from + offset, radius) {
        return from + offset;
    }
    let mut at = from;
    for mut part in parts(offset, radius) {
        if !fits(grid, at + part, radius) {
            while part != Vec2::ZERO {
                part = part / 2;
                if fits(grid, at + part, radius) {
                    at += part;
                }
            }
            break;
        }
        at += part;
    }
    at
}

/// Whether a round body is clear of all walls. It may touch them.
#[inline]
pub fn fits(grid: &Grid, at: Vec2, radius: i32) -> bool {
    grid.is_open_around(at, radius) || nearest_wall(grid, at, radius).is_none()
}

/// The nearest point of any wall that is less than `reach` from `at`.
pub fn nearest_wall(grid: &Grid, at: Vec2, reach: i32) -> Option<Vec2> {
    Nearest::among_cells(grid, at, reach, |nearest, cell| {
        if grid.is_wall(cell) {
            let point = grid.nearest_point(cell, at);
            nearest.offer(point, point);
        }
    })
}

/// Whether the box round a whole move holds no wall, as it does for most moves.
#[inline]
fn has_room(grid: &Grid, from: Vec2, to: Vec2, radius: i32) -> bool {
    let first = Vec2::new(from.x.min(to.x) - radius, from.y.min(to.y) - radius);
    let last = Vec2::new(from.x.max(to.x) + radius, from.y.max(to.y) + radius);
    grid.is_open(grid.cell_at(first), grid.cell_at(last))
}

/// Cuts a move into parts too short to carry a body's centre into a wall.
fn parts(offset: Vec2, radius: i32) -> impl Iterator<Item = Vec2> {
    let count = offset.length() / (radius * 3 / 4).max(1) + 1;
    (0..count).map(move |part| offset.scaled(part + 1, count) - offset.scaled(part, count))
}

/// Pushes a body out of walls, the nearest first so that it does not catch on seams.
fn pushed_clear(grid: &Grid, mut at: Vec2, radius: i32) -> Option<Vec2> {
    for _ in 0..PUSHES {
        let Some(wall) = nearest_wall(grid, at, radius) else { return Some(at) };
        let away = at - wall;
        // Off a corner, both parts round toward the wall.
        let rounding = if away.x == 0 || away.y == 0 { 0 } else { 2 };
        at = wall + away.with_length(radius + rounding);
    }
    fits(grid, at, radius).then_some(at)
}
