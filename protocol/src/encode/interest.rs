//! The set of watched cells.

use crate::Vec2;
use crate::codec::{Cell, CellRect};

/// The cells that some view covers in one tick.
///
/// They are numbered row by row, and a cell's number is its *slot*. So the cells of one row of
/// a view have slots that follow each other.
pub struct InterestSet {
    map: CellRect,
    words_per_row: usize,
    words: Vec<Word>,
    /// The indexes of the words that are not zero, rising. No pass visits the others.
    used: Vec<usize>,
    count: usize,
}

/// 32 cells of one row.
#[derive(Clone, Copy, Default)]
struct Word {
    bits: u32,
    first_slot: u32,
}

const BITS: usize = u32::BITS as usize;

impl InterestSet {
    pub(super) fn new(map: CellRect) -> Self {
        let words_per_row = (map.columns as usize).div_ceil(BITS);
        let words = vec![Word::default(); words_per_row * map.rows as usize];
        Self { map, words_per_row, words, used: Vec::new(), count: 0 }
    }

    /// Whether some view covers a point.
    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        self.find(point).is_some()
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub(super) fn slot(&self, point: Vec2) -> Option<u32> {
        self.find(point).map(|(word, bit)| word.first_slot + (word.bits & (bit - 1)).count_ones())
    }

    /// In the order of their slots.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.used.iter().flat_map(|&index| {
            let (row, first) = (index / self.words_per_row, index % self.words_per_row * BITS);
            crate::codec::bits(self.words[index].bits)
                .map(move |bit| Cell { row: row as i32, column: (first + bit) as i32 })
        })
    }

    /// Replaces the set with the cells of these views, which lie on the map.
    pub(super) fn set(&mut self, views: impl Iterator<Item = CellRect>) {
        for index in self.used.drain(..) {
            self.words[index].bits = 0;
        }
        for view in views {
            view.row_starts().for_each(|start| self.add_row(start, view.columns as usize));
        }
        self.used.sort_unstable();
        self.count = 0;
        for &index in &self.used {
            self.words[index].first_slot = self.count as u32;
            self.count += self.words[index].bits.count_ones() as usize;
        }
    }

    fn add_row(&mut self, start: Cell, columns: usize) {
        let first = self.bit_index(start);
        let last = first + columns - 1;
        for index in first / BITS..=last / BITS {
            let from = first.saturating_sub(index * BITS);
            let to = (last - index * BITS).min(BITS - 1);
            if self.words[index].bits == 0 {
                self.used.push(index);
            }
            self.words[index].bits |= u32::MAX << from & u32::MAX >> (BITS - 1 - to);
        }
    }

    /// The word and the bit of a point's cell, if it is watched.
    #[inline]
    fn find(&self, point: Vec2) -> Option<(Word, u32)> {
        let cell = Cell::at(point);
        self.map.index_of(cell)?;
        let index = self.bit_index(cell);
        let (word, bit) = (self.words[index / BITS], 1 << (index % BITS));
        (word.bits & bit != 0).then_some((word, bit))
    }

    #[inline]
    fn bit_index(&self, cell: Cell) -> usize {
        cell.row as usize * self.words_per_row * BITS + cell.column as usize
    }
}
