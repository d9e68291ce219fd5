//! Sliding along a slanted wall, which a fine grid can only hold as stairs.
//!
//! A body that is pressed against stairs would catch on each. So a step that is one cell high is
//! given a ramp, as in morphological antialiasing, and the ramps of a staircase join up into the
//! line that was drawn. They only turn a move, and so close no passage that the cells leave open.

use super::nearest::Nearest;
use crate::{Grid, Tile, Vec2};

/// The longest ramp, in cells.
const MAX_RUN: i32 = 8;

/// `part`, turned along the nearest ramp that it runs into.
pub(super) fn along_slant(grid: &Grid, at: Vec2, radius: i32, part: Vec2) -> Vec2 {
    let to = at + part;
    let Some([top, foot]) = nearest_ramp(grid, to, radius) else { return part };
    // A body that is already on a ramp is not thrown off it, but goes no deeper.
    let kept = radius.min(at.distance(at.nearest_between(top, foot)));
    let contact = to.nearest_between(top, foot);
    if to.distance(contact) >= kept {
        return part;
    }
    let turned = (contact + (to - contact).with_length(kept) - at).at_most(part.length());
    // One that heads straight in is let in, or it could never reach a spot between two steps.
    if turned.length() * 8 < part.length() { part } else { turned }
}

/// The two ends of the nearest ramp that is less than `reach` from `at`.
fn nearest_ramp(grid: &Grid, at: Vec2, reach: i32) -> Option<[Vec2; 2]> {
    Nearest::among_cells(grid, at, reach, |nearest, cell| {
        if grid.is_wall(cell) {
            return;
        }
        for down in [Vec2::new(1, 0), Vec2::new(0, 1), Vec2::new(-1, 0), Vec2::new(0, -1)] {
            if !grid.is_wall(cell.offset(down.x, down.y)) {
                continue;
            }
            for ahead in [down.perpendicular(), -down.perpendicular()] {
                let Some([top, foot]) = ramp(grid, cell, down, ahead) else { continue };
                let contact = at.nearest_between(top, foot);
                // Its ends are on the wall, which turns a body there by itself.
                if contact != top && contact != foot {
                    nearest.offer(contact, [top, foot]);
                }
            }
        }
    })
}

/// The ramp over a floor cell that has wall on its `down` side, if a step lies `ahead`.
fn ramp(grid: &Grid, cell: Tile, down: Vec2, ahead: Vec2) -> Option<[Vec2; 2]> {
    let is_wall = |forward: i32, downward: i32| {
        let offset = ahead * forward + down * downward;
        grid.is_wall(cell.offset(offset.x, offset.y))
    };
    let is_tread = |forward: &i32| !is_wall(*forward, 0) && is_wall(*forward, 1);
    let riser = (1..MAX_RUN + 1).find(|forward| !is_tread(forward))?;
    if !is_wall(riser, 0) || is_wall(riser, -1) || is_wall(riser - 1, -1) {
        return None;
    }
    let run = (1..MAX_RUN + 1).map(|back| riser - back).take_while(is_tread).count() as i32;
    let half = grid.cell() / 2;
    let top = grid.centre(cell) + ahead * ((2 * riser - 1) * half) - down * half;
    Some([top, top + (down - ahead * run) * grid.cell()])
}
