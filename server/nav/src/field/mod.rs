//! A distance field (a Dijkstra map) round a few sources, worked out only as far as it is asked.

mod wave;

use pincer_protocol::{TILE, Tile};

use crate::lanes::Direction;
use crate::{Layer, TileRect};
use wave::{CLOSED, DIAGONAL, SOURCE, STRAIGHT, UNSEEN, Wavefront};

/// Eight cells for each byte of closed bits.
static CELLS_OF_BYTE: [[u16; 8]; 256] = {
    let mut table = [[UNSEEN; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        if (index / 8) >> (index % 8) & 1 == 1 {
            table[index / 8][index % 8] = CLOSED;
        }
        index += 1;
    }
    table
};

/// Walking distances to the nearest source, within a square window of one layer.
///
/// A diagonal step counts as 1.4 tiles. The first question after [`reset`](Self::reset) copies the
/// window from the layer, so reset the field when doors change.
#[derive(Clone, Debug, Default)]
pub struct DistanceField {
    sources: Vec<Tile>,
    centre: Tile,
    reach: i32,
    /// The part of the window that is on the map. `None` until the first question.
    area: Option<TileRect>,
    /// The area row by row, inside a border of closed cells.
    cells: Vec<u16>,
    stride: usize,
    wave: Wavefront,
    /// The cells whose costs are below `ranked_below`, in order of cost.
    ranked: Vec<u16>,
    ranked_below: u16,
}

impl DistanceField {
    /// The largest `reach`.
    pub const MAX_REACH: i32 = 64;

    /// Starts afresh, with a window of `reach` tiles each way of `centre`. Sources that are closed
    /// or outside it are ignored. No work is done until the first question.
    pub fn reset(&mut self, sources: &[Tile], centre: Tile, reach: i32) {
        self.sources.clear();
        self.sources.extend_from_slice(sources);
        (self.centre, self.reach, self.area) = (centre, reach.clamp(0, Self::MAX_REACH), None);
    }

    /// The walking distance in units from a node to the nearest source, if there is a way inside
    /// the window. It always answers, and takes its work from `budget` down to zero.
    #[inline]
    pub fn distance(&mut self, layer: &Layer, node: Tile, budget: &mut u32) -> Option<i32> {
        self.load(layer, budget);
        let cell = self.cell(node)?;
        if self.cells[cell] >= self.wave.horizon() {
            self.settle(layer, node, cell, budget);
        }
        (SOURCE..self.wave.horizon()).contains(&self.cells[cell]).then(|| units(self.cells[cell]))
    }

    /// The next node toward a source, from a node whose distance is known. `None` at a source.
    pub fn downhill(&self, layer: &Layer, node: Tile) -> Option<Tile> {
        let cell = self.cell(node)?;
        let cost = Some(self.cells[cell])
            .filter(|cost| (SOURCE + 1..self.wave.horizon()).contains(cost))?;
        let near = |columns: i32, rows: i32| {
            self.cells[cell.wrapping_add_signed((columns + rows * self.stride as i32) as isize)]
        };
        let straight = [(1, 0), (0, 1), (-1, 0), (0, -1)]
            .into_iter()
            .filter(|&(columns, rows)| near(columns, rows) == cost - STRAIGHT);
        let diagonal =
            [(1, 1), (-1, 1), (-1, -1), (1, -1)].into_iter().filter(|&(columns, rows)| {
                near(columns, rows) == cost - DIAGONAL
                    && near(columns, 0) != CLOSED
                    && near(0, rows) != CLOSED
            });
        let steps = diagonal.chain(straight);
        steps.map(|(columns, rows)| node.offset(columns, rows)).find(|&next| layer.is_open(next))
    }

    /// The node at place `n`, from 0, in order of distance, and that distance. `None` if fewer can
    /// be reached. It takes its work from `budget` as [`distance`](Self::distance) does.
    pub fn nth_nearest(
        &mut self,
        layer: &Layer,
        n: usize,
        budget: &mut u32,
    ) -> Option<(Tile, i32)> {
        self.load(layer, budget);
        while self.ranked.len() <= n && self.rank_more(budget) {}
        let cell = usize::from(*self.ranked.get(n)?);
        let (column, row) = ((cell % self.stride) as i32, (cell / self.stride) as i32);
        Some((self.area?.first.offset(column - 1, row - 1), units(self.cells[cell])))
    }

    #[inline]
    fn cell(&self, node: Tile) -> Option<usize> {
        let first = self.area.filter(|area| area.contains(node))?.first;
        Some(
            (node.row - first.row + 1) as usize * self.stride
                + (node.column - first.column + 1) as usize,
        )
    }

    #[inline]
    fn load(&mut self, layer: &Layer, budget: &mut u32) {
        if self.area.is_none() {
            self.copy_window(layer);
            self.seed();
            *budget = budget.saturating_sub((self.cells.len() / 64 + self.sources.len()) as u32);
        }
    }

    fn copy_window(&mut self, layer: &Layer) {
        let cut = |middle: i32, side: i32| {
            let first = middle.saturating_sub(self.reach).clamp(0, side);
            (first, middle.saturating_add(self.reach + 1).clamp(0, side) - first)
        };
        let (left, width) = cut(self.centre.column, layer.nodes().width());
        let (top, height) = cut(self.centre.row, layer.nodes().height());
        let first = Tile::new(left, top);
        self.area = Some(TileRect { first, last: first.offset(width - 1, height - 1) });
        self.stride = (width as usize + 2).next_multiple_of(8);
        self.cells.clear();
        self.cells.resize(self.stride * (height as usize + 2), CLOSED);
        let lanes = layer.lanes(Direction::East);
        for (cells, row) in self.cells.chunks_mut(self.stride).skip(1).zip(top..top + height) {
            let start = lanes.place(Tile::new(left - 1, row));
            for (word, cells) in cells.chunks_mut(64).enumerate() {
                let bytes = lanes.closed_from(start + word * 64).to_le_bytes();
                for (eight, byte) in cells.as_chunks_mut().0.iter_mut().zip(bytes) {
                    *eight = CELLS_OF_BYTE[usize::from(byte)];
                }
            }
            (cells[0], cells[width as usize + 1]) = (CLOSED, CLOSED);
        }
    }

    fn seed(&mut self) {
        self.ranked.clear();
        self.ranked_below = SOURCE;
        self.wave.clear();
        for &source in &self.sources {
            if let Some(cell) = self.cell(source) {
                self.wave.add_source(&mut self.cells, cell, self.stride);
            }
        }
    }

    fn settle(&mut self, layer: &Layer, node: Tile, cell: usize, budget: &mut u32) {
        // Without this, one body that is walled off would flood the whole window.
        let region = layer.region(node);
        if self.sources.iter().any(|&source| layer.region(source) == region) {
            while self.cells[cell] >= self.wave.horizon()
                && self.wave.advance(&mut self.cells, budget)
            {}
        }
    }

    /// Ranks more cells, unless none is left. Finding them takes a pass over the window, so each
    /// call goes half as far again as the last.
    fn rank_more(&mut self, budget: &mut u32) -> bool {
        let aim = self.ranked_below.saturating_add(self.ranked_below / 2 + 4 * STRAIGHT);
        while self.wave.horizon() < aim && self.wave.advance(&mut self.cells, budget) {}
        let (costs, known) = (self.ranked_below..self.wave.horizon(), self.ranked.len());
        if costs.is_empty() {
            return false;
        }
        let found = (0..).zip(&self.cells).filter(|(_, cost)| costs.contains(cost));
        self.ranked.extend(found.map(|(cell, _): (u16, _)| cell));
        self.ranked[known..].sort_unstable_by_key(|&cell| (self.cells[usize::from(cell)], cell));
        self.ranked_below = costs.end;
        *budget =
            budget.saturating_sub((self.cells.len() / 16 + 2 * (self.ranked.len() - known)) as u32);
        true
    }
}

#[inline]
fn units(cost: u16) -> i32 {
    i32::from(cost - SOURCE) * TILE / i32::from(STRAIGHT)
}
