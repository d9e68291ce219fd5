//! The bookkeeping of A*: the best way to each node so far, and which node is next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use pincer_protocol::limits::MAX_MAP_SIDE;
use pincer_protocol::{TILE, Tile};
use rustc_hash::FxHashMap;

use super::Query;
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
const _: () = assert!(MAX_MAP_SIDE * MAX_MAP_SIDE <= 1 << INDEX_BITS);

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
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub(super) tile: Tile,
    pub(super) cost: u64,
    pub(super) arrival: Arrival,
    /// The way from there is diagonal first, then straight.
    parent: u32,
    is_expanded: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Frontier {
    goal: Tile,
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

    pub(super) fn is_new(&self) -> bool {
        self.nodes.is_empty()
    }

    pub(super) fn begin(&mut self, query: &Query) {
        self.goal = query.to;
        self.max_cost = match query.max_length.map(u64::try_from) {
            None => MAX_COST,
            Some(Ok(units)) => units * STRAIGHT / TILE as u64,
            Some(Err(_)) => return,
        };
        self.offer(query.from, 0, Arrival::Start);
    }

    /// Queues a way from the current node, unless one as short is known.
    pub(super) fn offer(&mut self, tile: Tile, cost: u64, arrival: Arrival) {
        let estimate = cost + cost_in_the_open(tile, self.goal);
        if estimate > self.max_cost {
            return;
        }
        let node = Node { tile, cost, arrival, parent: self.current, is_expanded: false };
        let index = match self.indices.entry((tile.row * MAX_MAP_SIDE + tile.column) as u32) {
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

    /// Fills an empty `path` with the turning points of the way to the current node.
    pub(super) fn trace(&self, path: &mut Vec<Tile>) {
        let mut node = self.nodes[self.current as usize];
        path.push(node.tile);
        while !matches!(node.arrival, Arrival::Start) {
            let parent = self.nodes[node.parent as usize];
            let (columns, rows) = offset(parent.tile, node.tile);
            let diagonals = columns.abs().min(rows.abs());
            extend(
                path,
                parent.tile.offset(columns.signum() * diagonals, rows.signum() * diagonals),
            );
            extend(path, parent.tile);
            node = parent;
        }
        path.reverse();
    }
}

/// Adds a point, and keeps only those at which the path turns.
fn extend(path: &mut Vec<Tile>, point: Tile) {
    let direction = |from, to| {
        let (columns, rows) = offset(from, to);
        (columns.signum(), rows.signum())
    };
    match path.as_mut_slice() {
        [.., last] if *last == point => {}
        [.., before, last] if direction(*before, *last) == direction(*last, point) => *last = point,
        _ => path.push(point),
    }
}

#[inline]
fn offset(from: Tile, to: Tile) -> (i32, i32) {
    (to.column - from.column, to.row - from.row)
}

#[inline]
fn cost_in_the_open(from: Tile, to: Tile) -> u64 {
    let (columns, rows) = (from.column.abs_diff(to.column), from.row.abs_diff(to.row));
    u64::from(columns.max(rows)) * STRAIGHT + u64::from(columns.min(rows)) * (DIAGONAL - STRAIGHT)
}
