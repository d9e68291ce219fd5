//! Distances over plain squares, where every step is one of two lengths.

use pincer_protocol::Tile;

use super::wavefront::{CLOSED, DIAGONAL, SOURCE, STRAIGHT, UNSEEN, Wavefront};
use crate::lanes::Direction;
use crate::{Layer, TileRect};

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

#[derive(Clone, Debug, Default)]
pub(super) struct Wave {
    area: TileRect,
    /// The distance between nodes.
    pitch: i32,
    /// The area row by row, inside a border of closed cells.
    cells: Vec<u16>,
    stride: usize,
    front: Wavefront,
    /// The cells whose costs are below `ranked_below`, in order of cost.
    ranked: Vec<u16>,
    ranked_below: u16,
}

impl Wave {
    pub(super) fn start(&mut self, layer: &Layer, area: TileRect, sources: &[Tile]) {
        (self.area, self.pitch) = (area, layer.pitch());
        self.copy_window(layer);
        self.ranked.clear();
        self.ranked_below = SOURCE;
        self.front.clear();
        for &source in sources {
            if let Some(cell) = self.cell(source) {
                self.front.add_source(&mut self.cells, cell, self.stride);
            }
        }
    }

    /// The distance from a node, if that is final.
    #[inline]
    pub(super) fn known(&self, node: Tile) -> Option<i32> {
        let cost = self.cells[self.cell(node)?];
        (SOURCE..self.front.horizon()).contains(&cost).then(|| self.units(cost))
    }

    /// Works until a node's distance is final, or nothing is left.
    pub(super) fn reach(&mut self, node: Tile, budget: &mut u32) {
        let Some(cell) = self.cell(node) else { return };
        while self.cells[cell] >= self.front.horizon()
            && self.front.advance(&mut self.cells, budget)
        {}
    }

    pub(super) fn downhill(&self, layer: &Layer, node: Tile) -> Option<Tile> {
        let cell = self.cell(node)?;
        let cost = Some(self.cells[cell])
            .filter(|cost| (SOURCE + 1..self.front.horizon()).contains(cost))?;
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

    pub(super) fn nth_nearest(&mut self, n: usize, budget: &mut u32) -> Option<(Tile, i32)> {
        while self.ranked.len() <= n && self.rank_more(budget) {}
        let cell = usize::from(*self.ranked.get(n)?);
        let (column, row) = ((cell % self.stride) as i32, (cell / self.stride) as i32);
        Some((self.area.first.offset(column - 1, row - 1), self.units(self.cells[cell])))
    }

    #[inline]
    fn cell(&self, node: Tile) -> Option<usize> {
        let first = Some(self.area).filter(|area| area.contains(node))?.first;
        Some(
            (node.row - first.row + 1) as usize * self.stride
                + (node.column - first.column + 1) as usize,
        )
    }

    #[inline]
    fn units(&self, cost: u16) -> i32 {
        i32::from(cost - SOURCE) * self.pitch / i32::from(STRAIGHT)
    }

    fn copy_window(&mut self, layer: &Layer) {
        let Tile { column: left, row: top } = self.area.first;
        let (width, height) = (self.area.width(), self.area.height());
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

    /// Ranks more cells, unless none is left. Finding them takes a pass over the window, so each
    /// call goes half as far again as the last.
    fn rank_more(&mut self, budget: &mut u32) -> bool {
        let aim = self.ranked_below.saturating_add(self.ranked_below / 2 + 4 * STRAIGHT);
        while self.front.horizon() < aim && self.front.advance(&mut self.cells, budget) {}
        let (costs, known) = (self.ranked_below..self.front.horizon(), self.ranked.len());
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
