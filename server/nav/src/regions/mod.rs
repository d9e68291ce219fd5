//! Connected-component labelling: which nodes can reach each other.
//!
//! A route that cuts no corner exists exactly where one from edge to edge does. The map is labelled once,
//! into *pieces*: each node over a door is a piece, and so is each room that is left between them.
//! When doors change, only the links between pieces are joined again.
//!
//! Labels are kept per *run*, a stretch of one piece along a row, and found by counting bits. That
//! takes a small share of the memory of a label per node.

use std::cmp::Reverse;
use std::sync::Arc;

use pincer_protocol::{Grid, Tile, Tiling};

use crate::TileRect;
use crate::lanes::Lanes;

/// A set of nodes that can all reach each other. Compare only those of one layer, taken since
/// doors last changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region(u32);

#[derive(Clone, Debug)]
pub(crate) struct Regions {
    pieces: Arc<Pieces>,
    /// The region of each linked piece. Any other piece is a region by itself.
    joined: UnionFind,
    /// Many maps are one piece, and so need no lookup.
    is_whole: bool,
}

#[derive(Debug)]
struct Pieces {
    runs: Runs,
    /// Linked pieces have the lowest numbers.
    piece_of_run: Vec<u32>,
    links: Vec<Link>,
    /// The largest piece of the region that was largest when it was labelled.
    largest: Option<u32>,
}

/// A node over a door and a neighbour, with their pieces.
#[derive(Debug)]
struct Link {
    nodes: [Tile; 2],
    pieces: [u32; 2],
}

impl Regions {
    /// `rows` is the eastward lanes of `nodes`. `door_nodes` are on the map, and include every node
    /// that a door can open or close.
    pub(crate) fn new(
        nodes: &Grid,
        rows: &Lanes,
        tiling: Tiling,
        door_nodes: impl Iterator<Item = Tile>,
    ) -> Self {
        let mut rooms = Bitmap::open_nodes(nodes, rows);
        let mut doors: Vec<Tile> = door_nodes.collect();
        doors.sort_unstable();
        doors.dedup();
        doors.iter().for_each(|&node| rooms.clear(node));
        let runs = Runs::new(&rooms, &doors);
        let mut sets = match tiling {
            Tiling::Square => runs.join_rows(&rooms),
            _ => runs.join_neighbours(&rooms, nodes, tiling),
        };

        let mut numbers = vec![None; runs.count];
        let mut count = 0;
        let mut number = |run: u32| {
            *numbers[sets.root(run) as usize].get_or_insert_with(|| {
                count += 1;
                count - 1
            })
        };
        let links: Vec<Link> = doors
            .iter()
            .flat_map(|&door| tiling.neighbours(door).map(move |neighbour| [door, neighbour]))
            .filter(|[_, other]| !nodes.is_wall(*other) || doors.binary_search(other).is_ok())
            .map(|nodes| Link { nodes, pieces: nodes.map(|node| number(runs.of(node))) })
            .collect();
        let piece_of_run = (0..runs.count as u32).map(number).collect();

        let linked = links.iter().flat_map(|link| link.pieces).max().map_or(0, |last| last + 1);
        let mut pieces = Pieces { runs, piece_of_run, links, largest: None };
        let mut joined = UnionFind::new(linked as usize);
        pieces.join(nodes, &mut joined);
        doors.retain(|&node| !nodes.is_wall(node));
        pieces.largest = pieces.find_largest(&rooms, &doors, &joined, count);
        Self { pieces: Arc::new(pieces), joined, is_whole: count == 1 }
    }

    /// The region of an open node.
    #[inline]
    pub(crate) fn of(&self, node: Tile) -> Region {
        if self.is_whole { Region(0) } else { Region(self.joined.parent(self.pieces.of(node))) }
    }

    pub(crate) fn largest(&self) -> Option<Region> {
        self.pieces.largest.map(|piece| Region(self.joined.parent(piece)))
    }

    /// Catches up with doors that have changed in `nodes`.
    pub(crate) fn rejoin(&mut self, nodes: &Grid) {
        self.pieces.join(nodes, &mut self.joined);
    }
}

impl Pieces {
    #[inline]
    fn of(&self, node: Tile) -> u32 {
        self.piece_of_run[self.runs.of(node) as usize]
    }

    fn join(&self, nodes: &Grid, joined: &mut UnionFind) {
        joined.separate();
        for link in &self.links {
            if link.nodes.iter().all(|&node| !nodes.is_wall(node)) {
                joined.join(link.pieces[0], link.pieces[1]);
            }
        }
        joined.flatten();
    }

    fn find_largest(
        &self,
        rooms: &Bitmap,
        doors: &[Tile],
        joined: &UnionFind,
        count: u32,
    ) -> Option<u32> {
        let mut room_sizes = vec![0; count as usize];
        let mut region_sizes = vec![0; count as usize];
        for (index, mut word) in rooms.words.iter().copied().enumerate() {
            while word != 0 {
                let bit = word.trailing_zeros();
                let length = (word >> bit).trailing_ones();
                let piece = self.piece_of_run[self.runs.at(index, bit) as usize];
                room_sizes[piece as usize] += length;
                region_sizes[joined.parent(piece) as usize] += length;
                word &= u64::MAX.unbounded_shl(bit + length);
            }
        }
        doors.iter().for_each(|&door| region_sizes[joined.parent(self.of(door)) as usize] += 1);
        let size = |piece: u32| region_sizes[joined.parent(piece) as usize];
        (0..count)
            .filter(|&piece| size(piece) > 0)
            .min_by_key(|&piece| Reverse((size(piece), room_sizes[piece as usize])))
    }
}

/// A bit for each node. Every row ends in at least one clear bit.
#[derive(Debug)]
struct Bitmap {
    words: Vec<u64>,
    words_per_row: usize,
}

impl Bitmap {
    fn open_nodes(nodes: &Grid, rows: &Lanes) -> Self {
        let words_per_row = nodes.width() as usize / 64 + 1;
        let first = rows.place(Tile::new(0, 0));
        let words = (0..words_per_row * nodes.height() as usize)
            .map(|index| !rows.closed_from(first + index * 64))
            .collect();
        Self { words, words_per_row }
    }

    #[inline]
    fn locate(&self, node: Tile) -> (usize, u32) {
        (
            node.row as usize * self.words_per_row + node.column as usize / 64,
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
    fn new(rooms: &Bitmap, doors: &[Tile]) -> Self {
        let mut carry = 0;
        let words = rooms.words.iter().map(|&word| {
            let starts = word & !(word << 1 | carry);
            carry = word >> 63;
            starts
        });
        let mut starts = Bitmap { words: words.collect(), words_per_row: rooms.words_per_row };
        for &door in doors {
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
    fn join_neighbours(&self, rooms: &Bitmap, nodes: &Grid, tiling: Tiling) -> UnionFind {
        let mut sets = UnionFind::new(self.count);
        let is_in_room = |node: &Tile| nodes.contains(*node) && rooms.contains(*node);
        for node in TileRect::of(nodes).tiles().filter(is_in_room) {
            for above in tiling.neighbours(node).filter(|it| it.row < node.row && is_in_room(it)) {
                sets.join(self.of(node), self.of(above));
            }
        }
        sets
    }
}

/// Disjoint sets of numbers. Each set's root is its lowest member.
#[derive(Clone, Debug)]
struct UnionFind(Vec<u32>);

impl UnionFind {
    fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    fn separate(&mut self) {
        self.0.iter_mut().zip(0..).for_each(|(parent, member)| *parent = member);
    }

    /// After [`Self::flatten`], the root. A number out of range is its own.
    #[inline]
    fn parent(&self, member: u32) -> u32 {
        self.0.get(member as usize).copied().unwrap_or(member)
    }

    fn root(&mut self, mut member: u32) -> u32 {
        while self.parent(member) != member {
            let grandparent = self.parent(self.parent(member));
            self.0[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// Points every member straight at its root. One pass does, since parents come first.
    fn flatten(&mut self) {
        for member in 0..self.0.len() {
            self.0[member] = self.parent(self.0[member]);
        }
    }
}
