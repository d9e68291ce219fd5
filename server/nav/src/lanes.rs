//! A layer as bits, laid out so that travel in one direction is a scan for the next set bit.

use pincer_protocol::{Grid, Paged, Tile};

/// One of the four straight directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    East,
    South,
    West,
    North,
}

impl Direction {
    /// Clockwise from east.
    pub(crate) const ALL: [Self; 4] = [Self::East, Self::South, Self::West, Self::North];

    /// Turned clockwise by so many quarters.
    #[inline]
    pub(crate) fn turned(self, quarters: usize) -> Self {
        Self::ALL[(self as usize + quarters) % 4]
    }

    /// The tile so many steps on.
    #[inline]
    pub(crate) fn advance(self, tile: Tile, steps: i32) -> Tile {
        let (columns, rows) = [(1, 0), (0, 1), (-1, 0), (0, -1)][self as usize];
        tile.offset(columns * steps, rows * steps)
    }

    /// How far a tile lies from the origin in this direction.
    #[inline]
    pub(crate) fn measure(self, tile: Tile) -> i32 {
        let step = self.advance(Tile::new(0, 0), 1);
        tile.column * step.column + tile.row * step.row
    }
}

/// Sixty-four nodes in a line. A scan reads both halves, so they share a cache line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Block {
    closed: u64,
    /// Closed nodes, and jump points: those beside which a wall has just ended.
    stops: u64,
}

impl Block {
    const CLOSED: Self = Self { closed: u64::MAX, stops: u64::MAX };
}

/// Where a scan ended.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop {
    pub(crate) steps: i32,
    pub(crate) is_closed: bool,
}

/// The rows or columns of a layer, end to end, in the order in which one direction meets the nodes.
///
/// Closed nodes pad the map on every side, so scans need no test for its edge. A node's *place*
/// is its bit's index.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lanes {
    blocks: Paged<Block, 256>,
    block_count: usize,
    blocks_per_lane: usize,
    origin: i32,
    per_column: i32,
    per_row: i32,
}

impl Lanes {
    /// Closed lanes before and after the map. A repair rewrites blocks up to a lane and a block
    /// away, and reads a lane beyond those.
    const MARGIN: usize = 3;

    /// The lanes of each direction, in the order of [`Direction::ALL`].
    pub(crate) fn all(nodes: &Grid) -> [Self; 4] {
        let (mut east, mut south) = (
            Self::closed(nodes.width(), nodes.height()),
            Self::closed(nodes.height(), nodes.width()),
        );
        (south.per_column, south.per_row) = (south.per_row, south.per_column);
        east.open(nodes, nodes.width(), nodes.height(), Tile::new);
        south.open(nodes, nodes.height(), nodes.width(), |along, lane| Tile::new(lane, along));
        let (west, north) = (east.reversed(), south.reversed());
        [east, south, west, north].map(|mut lanes| {
            let margin = Self::MARGIN * lanes.blocks_per_lane;
            (margin..lanes.block_count - margin).for_each(|block| lanes.find_stops(block));
            lanes
        })
    }

    fn closed(length: i32, count: i32) -> Self {
        let blocks_per_lane = length as usize / 64 + 1;
        let block_count = blocks_per_lane * (count as usize + 2 * Self::MARGIN);
        Self {
            blocks: Paged::filled(Block::CLOSED, block_count),
            block_count,
            blocks_per_lane,
            origin: (Self::MARGIN * blocks_per_lane * 64) as i32,
            per_column: 1,
            per_row: blocks_per_lane as i32 * 64,
        }
    }

    /// Opens the nodes that are open in `nodes`, a block at a time.
    fn open(&mut self, nodes: &Grid, length: i32, count: i32, node: impl Fn(i32, i32) -> Tile) {
        for lane in 0..count {
            for first in (0..length).step_by(64) {
                let is_closed = |bit: i32| u64::from(nodes.is_wall(node(first + bit, lane)));
                let closed = (0..64).fold(0, |word, bit| word | is_closed(bit) << bit);
                self.set_word(self.place(node(first, lane)) / 64, closed);
            }
        }
    }

    fn reversed(&self) -> Self {
        let mut reversed = Self {
            blocks: Paged::filled(Block::CLOSED, self.block_count),
            origin: self.block_count as i32 * 64 - 1 - self.origin,
            per_column: -self.per_column,
            per_row: -self.per_row,
            ..*self
        };
        for (to, from) in (0..self.block_count).rev().enumerate() {
            reversed.set_word(to, self.blocks[from].closed.reverse_bits());
        }
        reversed
    }

    fn set_word(&mut self, block: usize, closed: u64) {
        self.blocks.set(block, Block { closed, ..self.blocks[block] });
    }

    fn find_stops(&mut self, block: usize) {
        let wall_ends = |side: usize| {
            let (before, here) = (self.blocks[side - 1].closed, self.blocks[side].closed);
            (here << 1 | before >> 63) & !here
        };
        let closed = self.blocks[block].closed;
        let stops = closed
            | wall_ends(block - self.blocks_per_lane)
            | wall_ends(block + self.blocks_per_lane);
        self.blocks.set(block, Block { closed, stops });
    }

    /// Opens or closes a node on the map, and repairs the jump points round it.
    pub(crate) fn set_closed(&mut self, node: Tile, closed: bool) {
        let place = self.place(node);
        let others = self.blocks[place / 64].closed & !(1 << (place % 64));
        self.set_word(place / 64, others | u64::from(closed) << (place % 64));
        for block in [place / 64, (place + 1) / 64] {
            for near in [block - self.blocks_per_lane, block, block + self.blocks_per_lane] {
                self.find_stops(near);
            }
        }
    }

    /// The place of a node on the map, or of one next to it.
    #[inline]
    pub(crate) fn place(&self, node: Tile) -> usize {
        (self.origin + node.column * self.per_column + node.row * self.per_row) as usize
    }

    #[inline]
    pub(crate) fn is_closed(&self, place: usize) -> bool {
        self.blocks[place / 64].closed >> (place % 64) & 1 == 1
    }

    /// Which of the 64 nodes from `place` on are closed, the first in the lowest bit.
    #[inline]
    pub(crate) fn closed_from(&self, place: usize) -> u64 {
        let (low, high) = (self.blocks[place / 64].closed, self.blocks[place / 64 + 1].closed);
        ((u128::from(high) << 64 | u128::from(low)) >> (place % 64)) as u64
    }

    /// The first closed node or jump point after `place`.
    #[inline]
    pub(crate) fn scan(&self, place: usize) -> Stop {
        let mut index = (place + 1) / 64;
        let mut block = self.blocks[index];
        block.stops &= u64::MAX << ((place + 1) % 64);
        while block.stops == 0 {
            index += 1;
            block = self.blocks[index];
        }
        let bit = block.stops.trailing_zeros() as usize;
        Stop { steps: (index * 64 + bit - place) as i32, is_closed: block.closed >> bit & 1 == 1 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::TileRect;

    #[test]
    fn a_repair_gives_the_same_bits_as_a_rebuild() {
        for (width, height) in [(1, 1), (63, 3), (64, 3), (130, 3), (3, 130)] {
            let mut nodes = Grid::new(width, height).unwrap();
            let mut lanes = Lanes::all(&nodes);
            let map = TileRect { first: Tile::new(0, 0), last: Tile::new(width - 1, height - 1) };
            for closed in [true, false] {
                for node in map.tiles() {
                    nodes.set_wall(node, closed);
                    lanes.iter_mut().for_each(|lanes| lanes.set_closed(node, closed));
                    assert!(lanes == Lanes::all(&nodes), "{node:?} of {width} by {height}");
                }
            }
        }
    }
}
