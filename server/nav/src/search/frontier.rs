//! The bookkeeping of A*: the best way to each node so far, and which node is next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use pincer_protocol::Tile;
use pincer_protocol::limits::MAX_CELLS;
use rustc_hash::FxHashMap;

use crate::lanes::Direction;

/// Step costs. Their ratio is a convergent of √2, so they rank two routes as real lengths do unless
/// one has 80,782 more diagonal steps than the other.
pub(super) const STRAIGHT: u64 = 80_782;
pub(super) const DIAGONAL: u64 = 114_243;

/// A queue entry is an estimate above a node's index. The longest route on the largest map, which
/// covers two thirds of it, fits in the other 40 bits.
const INDEX_BITS: u32 = 24;
const INDEX_MASK: u64 = (1 << INDEX_BITS) - 1;
const MAX_COST: u64 = u64::MAX >> INDEX_BITS;
const _: () = assert!(MAX_CELLS <= 1 << INDEX_BITS);

/// The buffers of a search larger than this are given back, so that one does not swell a room for
/// good.
const MAX_KEPT_NODES: usize = 1 << 16;

/// The last step of the way to a node.
#[derive(Clone, Copy, Debug)]
pub(super) enum Arrival {
    Start,
    Straight(Direction),
    /// Between this direction and the next clockwise.
    Diagonal(Direction),
    /// From a neighbour, in a search that does not jump.
    Step,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub(super) tile: Tile,
    pub(super) cost: u64,
    pub(super) arrival: Arrival,
    parent: u32,
    is_expanded: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Frontier {
    max_cost: u64,
    nodes: Vec<Node>,
    indices: FxHashMap<u32, u32>,
    /// Indices are inverted: among equal estimates the newest node, likely the nearest, is first.
    queue: BinaryHeap<Reverse<u64>>,
    /// The node last popped, which is the parent of all that is offered.
    current: u32,
}

impl Frontier {
    pub(super) fn clear(&mut self) {
        if self.nodes.len() > MAX_KEPT_NODES {
            *self = Self::default();
        }
        self.nodes.clear();
        self.indices.clear();
        self.queue.clear();
        self.current = 0;
    }

    /// How many nodes it has been offered.
    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Queues the start. No way that would cost more than `max_cost` is followed.
    pub(super) fn begin(&mut self, start: Tile, rest: u64, max_cost: Option<u64>) {
        self.max_cost = max_cost.unwrap_or(MAX_COST);
        self.offer(start, 0, rest, Arrival::Start);
    }

    /// Queues a way from the current node, unless one as short is known. `rest` is the least that
    /// it can cost from there on.
    pub(super) fn offer(&mut self, tile: Tile, cost: u64, rest: u64, arrival: Arrival) {
        let estimate = cost + rest;
        if estimate > self.max_cost {
            return;
        }
        let node = Node { tile, cost, arrival, parent: self.current, is_expanded: false };
        let index = match self.indices.entry((tile.row << 16 | tile.column) as u32) {
            Entry::Occupied(entry) => {
                let known = &mut self.nodes[*entry.get() as usize];
                if known.cost <= cost {
                    return;
                }
                *known = node;
                *entry.get()
            }
            Entry::Vacant(entry) => {
                self.nodes.push(node);
                *entry.insert(self.nodes.len() as u32 - 1)
            }
        };
        self.queue.push(Reverse(estimate << INDEX_BITS | !u64::from(index) & INDEX_MASK));
    }

    /// The most promising node that has not been expanded.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<Node> {
        loop {
            self.current = (!self.queue.pop()?.0 & INDEX_MASK) as u32;
            let node = &mut self.nodes[self.current as usize];
            if !node.is_expanded {
                node.is_expanded = true;
                return Some(*node);
            }
        }
    }

    /// The nodes of the way to the current one, from that one back to the start.
    pub(super) fn trail(&self) -> impl Iterator<Item = Tile> {
        let parent = |node: &Node| {
            (!matches!(node.arrival, Arrival::Start)).then(|| self.nodes[node.parent as usize])
        };
        std::iter::successors(Some(self.nodes[self.current as usize]), parent).map(|node| node.tile)
    }
}

/// The cost of the way over plain squares with no wall.
#[inline]
pub(super) fn cost_in_the_open(from: Tile, to: Tile) -> u64 {
    let (columns, rows) = (from.column.abs_diff(to.column), from.row.abs_diff(to.row));
    u64::from(columns.max(rows)) * STRAIGHT + u64::from(columns.min(rows)) * (DIAGONAL - STRAIGHT)
}
