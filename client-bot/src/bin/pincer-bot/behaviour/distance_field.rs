//! Walking distances to the tiles round a hero. The window is fixed, so the cost is bounded.

use pincer_protocol::{Grid, Tile, Tiling, Vec2};

use crate::site::can_step;

/// Tiles each way: a little more than the default view.
const REACH: i32 = 20;
const SIDE: i32 = 2 * REACH + 1;
const AREA: usize = (SIDE * SIDE) as usize;
const UNREACHED: u16 = u16::MAX;

pub(super) struct DistanceField {
    tiling: Tiling,
    corner: Tile,
    steps: [u16; AREA],
    /// For each tile, a bit for each of its neighbours from which a shortest way leads to it.
    sources: [u8; AREA],
    /// Nearest first.
    reached: Vec<Tile>,
}

impl DistanceField {
    /// A breadth-first search from `at`, over the steps that a body of this radius can take.
    pub(super) fn new(plane: &Grid, at: Vec2, radius: i32) -> Self {
        let tiling = plane.tiling();
        let start = tiling.tile_at(at);
        let mut field = Self {
            tiling,
            corner: start.offset(-REACH, -REACH),
            steps: [UNREACHED; AREA],
            sources: [0; AREA],
            reached: Vec::with_capacity(AREA),
        };
        field.steps[AREA / 2] = 0;
        field.reached.push(start);
        let mut done = 0;
        while let Some(&tile) = field.reached.get(done) {
            let steps = field.steps_to(tile).map_or(0, |steps| steps + 1);
            for next in tiling.neighbours(tile) {
                // Among fine walls, the centre of the hero's own tile may be blocked.
                let leads_on = |from: Vec2| can_step(plane, from, next, radius);
                let is_open = |&index: &usize| {
                    field.steps[index] >= steps
                        && (leads_on(tiling.centre(tile)) || done == 0 && leads_on(at))
                };
                let Some(index) = field.index_of(next).filter(is_open) else { continue };
                if std::mem::replace(&mut field.steps[index], steps) == UNREACHED {
                    field.reached.push(next);
                }
                field.sources[index] |=
                    1 << tiling.neighbours(next).take_while(|&it| it != tile).count();
            }
            done += 1;
        }
        field
    }

    pub(super) fn centre(&self, tile: Tile) -> Vec2 {
        self.tiling.centre(tile)
    }

    /// The steps to the tile of a point, and that tile.
    pub(super) fn tile_for(&self, point: Vec2) -> Option<(u16, Tile)> {
        let tile = self.tiling.tile_at(point);
        Some((self.steps_to(tile)?, tile))
    }

    fn steps_to(&self, tile: Tile) -> Option<u16> {
        Some(self.steps[self.index_of(tile)?]).filter(|&steps| steps != UNREACHED)
    }

    /// The reachable tile that lies farthest along `heading`.
    pub(super) fn farthest(&self, heading: Vec2) -> Tile {
        let along = |tile: &Tile| self.centre(*tile).dot(heading);
        self.reached.iter().copied().max_by_key(along).unwrap_or(self.corner)
    }

    /// The reachable tile for which `cost` is least, and of several the nearest.
    pub(super) fn cheapest(&self, cost: impl Fn(Tile) -> Option<u32>) -> Option<Tile> {
        let costed = self.reached.iter().filter_map(|&tile| Some((cost(tile)?, tile)));
        costed.min_by_key(|&(cost, _)| cost).map(|(_, tile)| tile)
    }

    /// The tile centres on the way to `goal`, last first, so that the next can be popped.
    pub(super) fn way_to(&self, goal: Tile) -> impl Iterator<Item = Vec2> {
        let (start, end) = (self.centre(self.reached[0]), self.centre(goal));
        let back = move |&tile: &Tile| {
            let bits = self.sources[self.index_of(tile)?];
            let neighbours = self.tiling.neighbours(tile).enumerate();
            let sources = neighbours.filter(|(bit, _)| bits >> bit & 1 == 1).map(|(_, it)| it);
            // Of equal ways, the one that keeps nearest to the straight line.
            sources.min_by_key(|&next| (self.centre(next) - start).cross(end - start).abs())
        };
        std::iter::successors(Some(goal), back).map(|tile| self.centre(tile))
    }

    fn index_of(&self, tile: Tile) -> Option<usize> {
        let (column, row) = (tile.column - self.corner.column, tile.row - self.corner.row);
        ((0..SIDE).contains(&column) && (0..SIDE).contains(&row))
            .then(|| (row * SIDE + column) as usize)
    }
}
