//! Dijkstra's algorithm as it is taught, for hexagons, triangles and ground of several speeds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use pincer_protocol::Tile;

use crate::{Layer, TileRect};

const UNSEEN: i32 = i32::MAX;
const WORK_PER_NODE: u32 = 10;

#[derive(Clone, Debug, Default)]
pub(super) struct Dijkstra {
    area: TileRect,
    /// For each node of the area, row by row.
    times: Vec<i32>,
    /// The next node toward a source, or at a source that node itself.
    parents: Vec<u16>,
    queue: BinaryHeap<Reverse<(i32, u16)>>,
    /// The nodes whose times are final, the nearest first.
    settled: Vec<u16>,
}

impl Dijkstra {
    pub(super) fn start(&mut self, layer: &Layer, area: TileRect, sources: &[Tile]) {
        self.area = area;
        self.times.clear();
        self.times.resize(area.len(), UNSEEN);
        self.parents.resize(area.len(), 0);
        self.queue.clear();
        self.settled.clear();
        for &source in sources.iter().filter(|&&source| layer.is_open(source)) {
            if let Some(index) = self.index(source) {
                self.offer(index, 0, index);
            }
        }
    }

    /// The time from a node, if that is final.
    #[inline]
    pub(super) fn known(&self, node: Tile) -> Option<i32> {
        let time = self.times[usize::from(self.index(node)?)];
        (time != UNSEEN && self.queue.peek().is_none_or(|next| time <= next.0.0)).then_some(time)
    }

    /// Works until a node's time is final, or nothing is left.
    pub(super) fn reach(&mut self, layer: &Layer, node: Tile, budget: &mut u32) {
        while self.known(node).is_none() && self.settle_next(layer, budget) {}
    }

    pub(super) fn downhill(&self, node: Tile) -> Option<Tile> {
        let index = self.known(node).and(self.index(node))?;
        let parent = self.parents[usize::from(index)];
        (parent != index).then(|| self.node(parent))
    }

    pub(super) fn nth_nearest(
        &mut self,
        layer: &Layer,
        n: usize,
        budget: &mut u32,
    ) -> Option<(Tile, i32)> {
        while self.settled.len() <= n && self.settle_next(layer, budget) {}
        self.settled.get(n).map(|&index| (self.node(index), self.times[usize::from(index)]))
    }

    fn settle_next(&mut self, layer: &Layer, budget: &mut u32) -> bool {
        let Some(Reverse((time, index))) = self.queue.pop() else { return false };
        if time == self.times[usize::from(index)] {
            self.settled.push(index);
            *budget = budget.saturating_sub(WORK_PER_NODE);
            for (next, step) in layer.neighbours(self.node(index)) {
                if let Some(next) = self.index(next) {
                    self.offer(next, time.saturating_add(step), index);
                }
            }
        }
        true
    }

    #[inline]
    fn offer(&mut self, index: u16, time: i32, parent: u16) {
        if time < self.times[usize::from(index)] {
            (self.times[usize::from(index)], self.parents[usize::from(index)]) = (time, parent);
            self.queue.push(Reverse((time, index)));
        }
    }

    #[inline]
    fn index(&self, node: Tile) -> Option<u16> {
        let first = self.area.first;
        self.area.contains(node).then(|| {
            ((node.row - first.row) * self.area.width() + node.column - first.column) as u16
        })
    }

    #[inline]
    fn node(&self, index: u16) -> Tile {
        let (index, width) = (i32::from(index), self.area.width());
        self.area.first.offset(index % width, index / width)
    }
}
