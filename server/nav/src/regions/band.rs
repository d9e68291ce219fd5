//! A few rows of a layer, labelled by themselves.
//!
//! Labels are kept per *run*, a stretch of one part along a row, and found by counting bits. That
//! takes a small share of the memory of a label per node.

use std::ops::Range;

use pincer_protocol::{Grid, Tile, Tiling};

use super::union_find::UnionFind;
use crate::TileRect;
use crate::lanes::Lanes;

/// The rows of a band.
pub(super) const ROWS: i32 = 64;

/// Each node over a door is a *part*, and so is each set of the other nodes that can reach each
/// other within the band. Parts are numbered in reading order.
#[derive(Debug)]
pub(super) struct Band {
    runs: Runs,
    part_of_run: Vec<u32>,
    /// The nodes of each part, or 0 for a door.
    pub(super) sizes: Vec<u32>,
}

impl Band {
    /// `lanes` is the eastward lanes of `nodes`.
    pub(super) fn new(
        index: usize,
        nodes: &Grid,
        lanes: &Lanes,
        tiling: Tiling,
        doors: &[Tile],
    ) -> Self {
        let top = index as i32 * ROWS;
        let rows = top..nodes.height().min(top + ROWS);
        let doors = doors.iter().copied().filter(|door| rows.contains(&door.row));
        let mut rooms = Bitmap::open_nodes(nodes, lanes, rows.clone());
        doors.clone().for_each(|node| rooms.clear(node));
        let runs = Runs::new(&rooms, doors);
        let mut sets = match tiling {
            Tiling::Square => runs.join_rows(&rooms),
            _ => {
                let last = Tile::new(nodes.width() - 1, rows.end - 1);
                runs.join_neighbours(&rooms, TileRect { first: Tile::new(0, top), last }, tiling)
            }
        };

        let (mut part_of_run, mut sizes) = (Vec::with_capacity(runs.count), Vec::new());
        for run in 0..runs.count as u32 {
            let part = part_of_run.get(sets.root(run) as usize).copied().unwrap_or_else(|| {
                sizes.push(0);
                sizes.len() as u32 - 1
            });
            part_of_run.push(part);
        }
        for (index, mut word) in rooms.words.iter().copied().enumerate() {
            while word != 0 {
                let bit = word.trailing_zeros();
                let length = (word >> bit).trailing_ones();
                sizes[part_of_run[runs.at(index, bit) as usize] as usize] += length;
                word &= u64::MAX.unbounded_shl(bit + length);
            }
        }
        Self { runs, part_of_run, sizes }
    }

    /// The part of one of its nodes that is open or over a door.
    #[inline]
    pub(super) fn part(&self, node: Tile) -> u32 {
        self.part_of_run[self.runs.of(node) as usize]
    }
}

/// A bit for each node of a band. Every row ends in at least one clear bit.
#[derive(Debug)]
struct Bitmap {
    words: Vec<u64>,
    words_per_row: usize,
}

impl Bitmap {
    fn open_nodes(nodes: &Grid, lanes: &Lanes, rows: Range<i32>) -> Self {
        let words_per_row = nodes.width() as usize / 64 + 1;
        let first = lanes.place(Tile::new(0, rows.start));
        let words = (0..words_per_row * rows.len())
            .map(|index| !lanes.closed_from(first + index * 64))
            .collect();
        Self { words, words_per_row }
    }

    #[inline]
    fn locate(&self, node: Tile) -> (usize, u32) {
        (
            node.row as usize % ROWS as usize * self.words_per_row + node.column as usize / 64,
            node.column as u32 % 64,
        )
    }

    fn contains(&self, node: Tile) -> bool {
        let (index, bit) = self.locate(node);
        self.words[index] >> bit & 1 == 1
    }

    fn clear(&mut self, node: Tile) {
        let (index, bit) = self.locate(node);
        self.words[index] &= !(1 << bit);
    }
}

/// Numbers the runs in reading order.
#[derive(Debug)]
struct Runs {
    starts: Bitmap,
    /// For each word of `starts`, how many runs start before it.
    earlier: Vec<u32>,
    count: usize,
}

impl Runs {
    fn new(rooms: &Bitmap, doors: impl Iterator<Item = Tile>) -> Self {
        let mut carry = 0;
        let words = rooms.words.iter().map(|&word| {
            let starts = word & !(word << 1 | carry);
            carry = word >> 63;
            starts
        });
        let mut starts = Bitmap { words: words.collect(), words_per_row: rooms.words_per_row };
        for door in doors {
            let (index, bit) = starts.locate(door);
            starts.words[index] |= 1 << bit;
        }
        let mut count = 0;
        let mut earlier = Vec::with_capacity(starts.words.len());
        for word in &starts.words {
            earlier.push(count);
            count += word.count_ones();
        }
        Self { starts, earlier, count: count as usize }
    }

    #[inline]
    fn of(&self, node: Tile) -> u32 {
        let (index, bit) = self.starts.locate(node);
        self.at(index, bit)
    }

    #[inline]
    fn at(&self, index: usize, bit: u32) -> u32 {
        self.earlier[index] + (self.starts.words[index] << (63 - bit)).count_ones() - 1
    }

    /// Joins each run of `rooms` to those that it touches in the row above.
    fn join_rows(&self, rooms: &Bitmap) -> UnionFind {
        let mut sets = UnionFind::new(self.count);
        for (above, below) in (rooms.words_per_row..rooms.words.len()).enumerate() {
            let touching = rooms.words[above] & rooms.words[below];
            let mut contacts = touching & !(touching << 1);
            while contacts != 0 {
                let bit = contacts.trailing_zeros();
                sets.join(self.at(above, bit), self.at(below, bit));
                contacts &= contacts - 1;
            }
        }
        sets
    }

    /// The same for any tiling, a node at a time. In all of them, a run's nodes are neighbours.
    fn join_neighbours(&self, rooms: &Bitmap, area: TileRect, tiling: Tiling) -> UnionFind {
        let mut sets = UnionFind::new(self.count);
        let is_in_room = |node: &Tile| area.contains(*node) && rooms.contains(*node);
        for node in area.tiles().filter(is_in_room) {
            for above in tiling.neighbours(node).filter(|it| it.row < node.row && is_in_room(it)) {
                sets.join(self.of(node), self.of(above));
            }
        }
        sets
    }
}
