//! The changes to one map's ground, kept by cell for whoever comes to see them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::InterestSet;
use crate::codec::{Cell, Patch};
use crate::{Ground, Surface, TILE, Tile, Tiling, Vec2};

/// For each cell whose ground has ever changed, the least rectangle that holds those changes.
#[derive(Default)]
pub struct GroundPatches {
    patches: BTreeMap<Cell, Arc<Patch>>,
}

impl GroundPatches {
    /// Call after these tiles have changed. `surface` gives a cell of `ground` with no door on it.
    pub fn note(
        &mut self,
        ground: &Ground,
        tiles: impl IntoIterator<Item = Tile>,
        surface: impl Fn(Tile) -> Surface,
    ) {
        let mut boxes = BTreeMap::new();
        for tile in tiles {
            for cell in cells_near(ground.tiling(), tile) {
                let held = self.patches.get(&cell).map(|patch| [patch.first, patch.last()]);
                let covers =
                    |[first, last]: [Tile; 2]| widened([first, last], tile) == [first, last];
                if touches(ground.tiling(), tile, cell) || held.is_some_and(covers) {
                    let corners = boxes.entry(cell).or_insert(held.unwrap_or([tile; 2]));
                    *corners = widened(*corners, tile);
                }
            }
        }
        for (cell, [first, last]) in boxes {
            let (columns, rows) = (last.column - first.column + 1, last.row - first.row + 1);
            let mut patch = Patch { first, columns, rows, runs: Vec::new() };
            let surfaces = Vec::from_iter(patch.cells(ground.cells_per_tile()).map(&surface));
            patch.runs.extend(surfaces.chunk_by(Surface::eq).map(|run| (run[0], run.len() as u32)));
            self.patches.insert(cell, Arc::new(patch));
        }
    }

    /// Every cell of the ground that may have changed. Some come more than once.
    pub fn cells(&self, ground: &Ground) -> impl Iterator<Item = Tile> {
        self.patches.values().flat_map(|patch| patch.cells(ground.cells_per_tile()))
    }

    /// The patch of each watched cell, or an empty list if the map has none.
    pub(super) fn by_slot(&self, watched: &InterestSet) -> Vec<Option<Arc<Patch>>> {
        if self.patches.is_empty() {
            return Vec::new();
        }
        watched.cells().map(|cell| self.patches.get(&cell).cloned()).collect()
    }
}

/// The cells whose patches may hold a tile. A rectangle of hexagons or triangles has a ragged
/// edge, and so holds some that lie just outside its cell.
fn cells_near(tiling: Tiling, tile: Tile) -> BTreeSet<Cell> {
    cells_within(tiling, tile, 3 * TILE)
}

/// Whether a client that sees a cell needs this tile.
fn touches(tiling: Tiling, tile: Tile, cell: Cell) -> bool {
    cells_within(tiling, tile, TILE).contains(&cell)
}

fn cells_within(tiling: Tiling, tile: Tile, reach: i32) -> BTreeSet<Cell> {
    let (centre, reach) = (tiling.centre(tile), if tiling == Tiling::Square { 0 } else { reach });
    let corners = [[-1, -1], [1, -1], [-1, 1], [1, 1]];
    corners.into_iter().map(|[x, y]| Cell::at(centre + Vec2::new(x, y) * reach)).collect()
}

fn widened([first, last]: [Tile; 2], tile: Tile) -> [Tile; 2] {
    [
        Tile::new(first.column.min(tile.column), first.row.min(tile.row)),
        Tile::new(last.column.max(tile.column), last.row.max(tile.row)),
    ]
}
