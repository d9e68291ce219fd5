//! A layer cut into blocks a few tiles wide. Each connected part of a block is a *patch*.
//!
//! Patches are linked where their nodes are, so they keep every passage that the layer has,
//! however thin, and a flood over them costs the same on any tiling and with any size of cell.

use std::collections::HashMap;
use std::ops::Range;

use pincer_protocol::{TILE, Tile, Vec2};

use crate::{Layer, TileRect};

/// The side of a block.
const BLOCK: i32 = 3 * TILE;
/// Past either of these the map is forgotten, and worked out again where it is needed.
const MAX_NODES: usize = 1 << 22;
const MAX_PATCHES: usize = 1 << 15;
/// The work of visiting a node's neighbours, within a block and across its edge.
const INNER_WORK: u32 = 4;
const RIM_WORK: u32 = 10;
const CLOSED: u16 = u16::MAX;

/// The patches of one layer, worked out as [floods](super::Flood) come to them.
#[derive(Clone, Debug, Default)]
pub struct CoarseMap {
    /// By their first nodes.
    blocks: HashMap<Tile, Block>,
    /// Which of its block's patches each node is in, block by block and row by row.
    labels: Vec<u16>,
    pub(super) patches: Vec<Patch>,
    links: Vec<Link>,
    members: Vec<Tile>,
}

#[derive(Clone, Copy, Debug)]
struct Block {
    area: TileRect,
    first_label: usize,
    first_patch: u32,
    patches: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Patch {
    /// The node nearest to its middle, and that node's point.
    node: Tile,
    pub(super) at: Vec2,
    pub(super) nodes: u32,
    links: Option<Range<u32>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub(super) to: u32,
    pub(super) time: i32,
}

impl CoarseMap {
    /// Call when nodes within a distance of a point may have changed.
    pub fn forget_around(&mut self, layer: &Layer, point: Vec2, distance: i32) {
        let extent = Vec2::new(distance, distance);
        let changed =
            TileRect::spanning(layer.node_at(point - extent), layer.node_at(point + extent));
        let side = layer.nodes_in(BLOCK);
        let block = |node: Tile| Tile::new(node.column.div_euclid(side), node.row.div_euclid(side));
        let stale = TileRect { first: block(changed.first), last: block(changed.last) };
        let around = TileRect { first: stale.first.offset(-1, -1), last: stale.last.offset(1, 1) };
        if around.len() > self.blocks.len() {
            return *self = Self::default();
        }
        for block in around.tiles() {
            let key = Tile::new(block.column * side, block.row * side);
            if stale.contains(block) {
                self.blocks.remove(&key);
            } else if let Some(block) = self.blocks.get(&key) {
                let patches = self.patches.iter_mut().skip(block.first_patch as usize);
                patches.take(block.patches as usize).for_each(|patch| patch.links = None);
            }
        }
    }

    /// Keeps its memory bounded.
    pub(super) fn trim(&mut self) {
        if self.labels.len() > MAX_NODES || self.patches.len() > MAX_PATCHES {
            *self = Self::default();
        }
    }

    /// The patch of an open node.
    pub(super) fn patch_of(&mut self, layer: &Layer, node: Tile, budget: &mut u32) -> u32 {
        let block = self.block_of(layer, node, budget);
        self.patch_in(block, node)
    }

    /// Works out a patch's links, unless they are known or `budget` is spent.
    #[inline]
    pub(super) fn link(&mut self, layer: &Layer, patch: u32, budget: &mut u32) {
        if self.patches[patch as usize].links.is_none() && *budget > 0 {
            self.find_links(layer, patch, budget);
        }
    }

    /// A patch's links, if they have been worked out.
    #[inline]
    pub(super) fn links_of(&self, patch: u32) -> &[Link] {
        let links = self.patches[patch as usize].links.clone().unwrap_or_default();
        &self.links[links.start as usize..links.end as usize]
    }

    fn find_links(&mut self, layer: &Layer, patch: u32, budget: &mut u32) {
        let Patch { node, at, .. } = self.patches[patch as usize];
        let (block, first) = (self.block_of(layer, node, budget), self.links.len());
        for node in block.area.rim() {
            if !layer.is_open(node) || self.patch_in(block, node) != patch {
                continue;
            }
            *budget = budget.saturating_sub(RIM_WORK);
            for (next, _) in layer.neighbours(node).filter(|(next, _)| !block.area.contains(*next))
            {
                let to = self.patch_of(layer, next, budget);
                if self.links[first..].iter().all(|link| link.to != to) {
                    let time = layer.time(at, self.patches[to as usize].at);
                    self.links.push(Link { to, time });
                }
            }
        }
        self.patches[patch as usize].links = Some(first as u32..self.links.len() as u32);
    }

    fn patch_in(&self, block: Block, node: Tile) -> u32 {
        block.first_patch + u32::from(self.labels[block.first_label + index_in(block.area, node)])
    }

    fn block_of(&mut self, layer: &Layer, node: Tile, budget: &mut u32) -> Block {
        let side = layer.nodes_in(BLOCK);
        let first = node.offset(-node.column.rem_euclid(side), -node.row.rem_euclid(side));
        self.blocks.get(&first).copied().unwrap_or_else(|| {
            let area = TileRect { first, last: first.offset(side - 1, side - 1) };
            let block = self.divide(layer, area, budget);
            self.blocks.insert(first, block);
            block
        })
    }

    /// Finds a block's patches.
    fn divide(&mut self, layer: &Layer, area: TileRect, budget: &mut u32) -> Block {
        let (first_label, first_patch) = (self.labels.len(), self.patches.len());
        if layer.nodes().is_open(area.first, area.last) {
            *budget = budget.saturating_sub(INNER_WORK + area.len() as u32 / 32);
            self.labels.resize(first_label + area.len(), 0);
            let node = area.first.offset(area.width() / 2, area.height() / 2);
            self.patches.push(Patch::new(layer, node, area.len()));
        } else {
            *budget = budget.saturating_sub(INNER_WORK * area.len() as u32);
            self.labels.resize(first_label + area.len(), CLOSED);
            for seed in area.tiles().filter(|&node| layer.is_open(node)) {
                let labels = &mut self.labels[first_label..];
                if labels[index_in(area, seed)] == CLOSED {
                    let label = (self.patches.len() - first_patch) as u16;
                    fill(layer, area, seed, label, labels, &mut self.members);
                    let node = middle_of(&self.members).unwrap_or(seed);
                    self.patches.push(Patch::new(layer, node, self.members.len()));
                }
            }
        }
        let patches = (self.patches.len() - first_patch) as u32;
        Block { area, first_label, first_patch: first_patch as u32, patches }
    }
}

impl Patch {
    fn new(layer: &Layer, node: Tile, nodes: usize) -> Self {
        Self { node, at: layer.point_of(node), nodes: nodes as u32, links: None }
    }
}

/// Labels and lists the nodes that can be reached from `seed` within `area`.
fn fill(
    layer: &Layer,
    area: TileRect,
    seed: Tile,
    label: u16,
    labels: &mut [u16],
    members: &mut Vec<Tile>,
) {
    labels[index_in(area, seed)] = label;
    members.clear();
    members.push(seed);
    let mut visited = 0;
    while let Some(&node) = members.get(visited) {
        visited += 1;
        for (next, _) in layer.neighbours(node) {
            if area.contains(next) && labels[index_in(area, next)] == CLOSED {
                labels[index_in(area, next)] = label;
                members.push(next);
            }
        }
    }
}

fn index_in(area: TileRect, node: Tile) -> usize {
    ((node.row - area.first.row) * area.width() + node.column - area.first.column) as usize
}

/// The node that is nearest to the mean of all.
fn middle_of(nodes: &[Tile]) -> Option<Tile> {
    let count = nodes.len() as i32;
    let (columns, rows) =
        nodes.iter().fold((0, 0), |(columns, rows), node| (columns + node.column, rows + node.row));
    let off_centre =
        |node: &Tile| (node.column * count - columns).abs() + (node.row * count - rows).abs();
    nodes.iter().copied().min_by_key(off_centre)
}
