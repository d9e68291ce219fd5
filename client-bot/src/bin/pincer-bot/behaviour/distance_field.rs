//! Walking distances to the tiles round a hero. The window is fixed, so the cost is bounded.

use pincer_protocol::movement::fits;
use pincer_protocol::{Grid, TILE, Tile, Vec2};

use crate::terrain::NEIGHBOURS;

/// Tiles each way: a little more than the default view.
const REACH: i32 = 20;
const SIDE: i32 = 2 * REACH + 1;
const AREA: usize = (SIDE * SIDE) as usize;
const UNREACHED: u16 = u16::MAX;

pub(super) struct DistanceField {
    corner: Tile,
    steps: [u16; AREA],
    /// Nearest first.
    reached: Vec<Tile>,
}

impl DistanceField {
    /// A breadth-first search from `start`, over the tiles on which a body of this radius fits.
    pub(super) fn new(grid: &Grid, start: Tile, radius: i32) -> Self {
        let is_open = |tile: Tile| {
            !grid.is_wall(tile) && (radius <= TILE / 2 || fits(grid, tile.centre(), radius))
        };
        let corner = start.offset(-REACH, -REACH);
        let mut field =
            Self { corner, steps: [UNREACHED; AREA], reached: Vec::with_capacity(AREA) };
        field.steps[AREA / 2] = 0;
        field.reached.push(start);
        let mut done = 0;
        while let Some(&tile) = field.reached.get(done) {
            let steps = field.steps_to(tile).map_or(0, |steps| steps + 1);
            for next in NEIGHBOURS.map(|(across, down)| tile.offset(across, down)) {
                if let Some(index) = field.index_of(next)
                    && field.steps[index] == UNREACHED
                    && is_open(next)
                {
                    field.steps[index] = steps;
                    field.reached.push(next);
                }
            }
            done += 1;
        }
        field
    }

    pub(super) fn steps_to(&self, tile: Tile) -> Option<u16> {
        Some(self.steps[self.index_of(tile)?]).filter(|&steps| steps != UNREACHED)
    }

    /// The reachable tile that lies farthest along `heading`.
    pub(super) fn farthest(&self, heading: Vec2) -> Tile {
        let along = |tile: &Tile| tile.centre().dot(heading);
        self.reached.iter().copied().max_by_key(along).unwrap_or(self.corner)
    }

    /// The reachable tile for which `cost` is least, and of several the nearest.
    pub(super) fn cheapest(&self, cost: impl Fn(Tile) -> Option<u32>) -> Option<Tile> {
        let costed = self.reached.iter().filter_map(|&tile| Some((cost(tile)?, tile)));
        costed.min_by_key(|&(cost, _)| cost).map(|(_, tile)| tile)
    }

    /// The tile centres on the way to `goal`, last first, so that the next can be popped.
    pub(super) fn way_to(&self, goal: Tile) -> impl Iterator<Item = Vec2> {
        let start = self.reached[0].centre();
        let back = move |tile: &Tile| {
            let nearer = Some(self.steps_to(*tile)?.checked_sub(1)?);
            let neighbours = NEIGHBOURS.map(|(across, down)| tile.offset(across, down)).into_iter();
            // Of equal ways, the one that keeps nearest to the straight line.
            let off_line = |next: &Tile| (next.centre() - start).cross(goal.centre() - start).abs();
            neighbours.filter(|&next| self.steps_to(next) == nearer).min_by_key(off_line)
        };
        std::iter::successors(Some(goal), back).map(Tile::centre)
    }

    fn index_of(&self, tile: Tile) -> Option<usize> {
        let (column, row) = (tile.column - self.corner.column, tile.row - self.corner.row);
        ((0..SIDE).contains(&column) && (0..SIDE).contains(&row))
            .then(|| (row * SIDE + column) as usize)
    }
}
