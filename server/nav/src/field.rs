//! Walking distances round a few sources, worked out only as far as they are asked for.
//!
//! This is Dijkstra's algorithm with two savings. It needs no heap, because nodes whose costs lie
//! within one straight step cannot improve each other, and so a whole *band* of them is settled in
//! any order. And of equally short routes it follows only the one that takes its diagonal steps
//! first, so that most nodes offer a cost to one neighbour instead of eight.

use std::mem;

use pincer_protocol::{TILE, Tile};

use crate::lanes::Heading;
use crate::{Layer, TileRect};

/// Step costs. This ratio is within 1% of √2, and the longest walk in a window fits in a `u16`.
const STRAIGHT: u16 = 5;
const DIAGONAL: u16 = 7;

/// A cell holds one of these or a cost. No offer is below `CLOSED`, so walls need no test.
const CLOSED: u16 = 0;
const SOURCE: u16 = STRAIGHT;
const UNSEEN: u16 = u16::MAX;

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
pub struct Field {
    sources: Vec<Tile>,
    centre: Tile,
    reach: i32,
    /// The part of the window that is on the map. `None` until the first question.
    area: Option<TileRect>,
    /// The area row by row, inside a border of closed cells.
    cells: Vec<u16>,
    stride: usize,
    /// The band that is expanded next, and the two that it feeds.
    bands: [Band; 3],
    /// Where the costs of `bands[0]` end. Every cost below this is final.
    horizon: u16,
    /// The cells of all expanded bands. The first `ranked` are in order of cost.
    settled: Vec<u16>,
    ranked: usize,
}

/// The offers whose costs lie within one straight step, by the kind of their last step.
#[derive(Clone, Debug, Default)]
struct Band {
    straight: Vec<Offer>,
    diagonal: Vec<Offer>,
}

/// A way into a cell.
#[derive(Clone, Copy, Debug)]
struct Offer {
    cell: u16,
    cost: u16,
    /// The last step was `ahead` if straight, and `ahead + aside` if diagonal.
    ahead: i16,
    aside: i16,
}

impl Field {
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
        if self.cells[cell] >= self.horizon {
            self.settle(layer, node, cell, budget);
        }
        (SOURCE..self.horizon).contains(&self.cells[cell]).then(|| units(self.cells[cell]))
    }

    /// The next node toward a source, from a node whose distance is known. `None` at a source.
    pub fn downhill(&self, layer: &Layer, node: Tile) -> Option<Tile> {
        let cell = self.cell(node)?;
        let cost =
            Some(self.cells[cell]).filter(|cost| (SOURCE + 1..self.horizon).contains(cost))?;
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
        while self.settled.len() <= n && self.expand(budget) {}
        if self.ranked <= n {
            let unranked = &mut self.settled[self.ranked..];
            unranked.sort_unstable_by_key(|&cell| (self.cells[usize::from(cell)], cell));
            *budget = budget.saturating_sub(unranked.len() as u32);
            self.ranked = self.settled.len();
        }
        let cell = usize::from(*self.settled.get(n)?);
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
        let lanes = layer.lanes(Heading::East);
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

    /// Settles the sources, which are the first band.
    fn seed(&mut self) {
        self.settled.clear();
        self.ranked = 0;
        for band in &mut self.bands {
            band.straight.clear();
            band.diagonal.clear();
        }
        for &source in &self.sources {
            if let Some(cell) = self.cell(source).filter(|&cell| self.cells[cell] == UNSEEN) {
                self.cells[cell] = SOURCE;
                self.settled.push(cell as u16);
            }
        }
        self.horizon = SOURCE + 2 * STRAIGHT;
        let [next, later, _] = &mut self.bands;
        let mut front = Front { cells: &mut self.cells, next, later, horizon: self.horizon };
        let down = self.stride as i16;
        for &cell in &self.settled {
            for (ahead, aside) in [(1, down), (down, -1), (-1, -down), (-down, 1)] {
                let from = Offer { cell, cost: SOURCE, ahead, aside };
                front.go_straight(from);
                front.go_diagonally(from);
            }
        }
    }

    fn settle(&mut self, layer: &Layer, node: Tile, cell: usize, budget: &mut u32) {
        // Without this, one body that is walled off would flood the whole window.
        let region = layer.region(node);
        if self.sources.iter().any(|&source| layer.region(source) == region) {
            while self.cells[cell] >= self.horizon && self.expand(budget) {}
        }
    }

    /// Expands one band, unless none is left.
    fn expand(&mut self, budget: &mut u32) -> bool {
        let [band, next, later] = &mut self.bands;
        if band.len() + next.len() == 0 {
            return false;
        }
        *budget = budget.saturating_sub(2 + band.len() as u32 / 2);
        self.horizon += STRAIGHT;
        let mut front = Front { cells: &mut self.cells, next, later, horizon: self.horizon };
        for offer in band.straight.drain(..) {
            if front.stands(offer) {
                self.settled.push(offer.cell);
                front.go_straight(offer);
                front.round_corner(offer);
                front.round_corner(Offer { aside: -offer.aside, ..offer });
            }
        }
        for offer in band.diagonal.drain(..) {
            if front.stands(offer) {
                self.settled.push(offer.cell);
                front.go_straight(offer);
                front.go_straight(offer.turned());
                front.go_diagonally(offer);
            }
        }
        mem::swap(band, next);
        mem::swap(next, later);
        true
    }
}

impl Band {
    fn len(&self) -> usize {
        self.straight.len() + self.diagonal.len()
    }
}

impl Offer {
    #[inline]
    fn turned(self) -> Self {
        Self { ahead: self.aside, aside: self.ahead, ..self }
    }

    #[inline]
    fn stepped(self, step: i16, cost: u16) -> Self {
        Self { cell: self.cell.wrapping_add_signed(step), cost: self.cost + cost, ..self }
    }
}

/// Makes the offers that follow from one band.
struct Front<'a> {
    cells: &'a mut [u16],
    next: &'a mut Band,
    later: &'a mut Band,
    /// Where the costs of `next` end.
    horizon: u16,
}

impl Front<'_> {
    /// Whether no better offer has come since.
    #[inline]
    fn stands(&self, offer: Offer) -> bool {
        self.cells[usize::from(offer.cell)] == offer.cost
    }

    #[inline]
    fn is_open(&self, from: Offer, step: i16) -> bool {
        self.cells[usize::from(from.cell.wrapping_add_signed(step))] != CLOSED
    }

    #[inline]
    fn improve(&mut self, offer: Offer) -> bool {
        let cost = &mut self.cells[usize::from(offer.cell)];
        let is_better = offer.cost < *cost;
        if is_better {
            *cost = offer.cost;
        }
        is_better
    }

    #[inline]
    fn go_straight(&mut self, from: Offer) {
        let offer = from.stepped(from.ahead, STRAIGHT);
        if self.improve(offer) {
            self.next.straight.push(offer);
        }
    }

    #[inline]
    fn go_diagonally(&mut self, from: Offer) {
        let offer = from.stepped(from.ahead + from.aside, DIAGONAL);
        if self.is_open(from, from.ahead) && self.is_open(from, from.aside) && self.improve(offer) {
            let band = if offer.cost < self.horizon { &mut self.next } else { &mut self.later };
            band.diagonal.push(offer);
        }
    }

    /// A straight route turns only where a wall beside it has just ended.
    #[inline]
    fn round_corner(&mut self, from: Offer) {
        if !self.is_open(from, from.aside - from.ahead) && self.is_open(from, from.aside) {
            self.go_straight(from.turned());
            self.go_diagonally(from);
        }
    }
}

#[inline]
fn units(cost: u16) -> i32 {
    i32::from(cost - SOURCE) * TILE / i32::from(STRAIGHT)
}
