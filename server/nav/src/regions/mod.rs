//! Connected-component labelling: which nodes can reach each other.
//!
//! A route that cuts no corner exists exactly where one from edge to edge does. The map is labelled once,
//! into *pieces*: each node over a door is a piece, and so is each room that is left between them.
//! When doors change, only the links between pieces are joined again.
//!
//! Pieces are put together from the parts of [bands](Band) of rows. A change to the ground costs
//! only its own bands, and clones go on sharing the others.

mod band;
mod union_find;

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use pincer_protocol::{Grid, Tile, Tiling};

use self::band::{Band, ROWS};
use self::union_find::UnionFind;
use crate::TileRect;
use crate::lanes::Lanes;

/// A set of nodes that can all reach each other. Compare only those of one layer, taken since
/// doors last changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region(u32);

/// A layer's regions. After a change to the ground they wait until they are wanted, so many changes
/// cost as one.
#[derive(Clone, Debug)]
pub(crate) struct Labels {
    tiling: Tiling,
    /// The nodes that a door can open or close, sorted.
    doors: Arc<[Tile]>,
    bands: Vec<OnceLock<Arc<Band>>>,
    regions: OnceLock<Regions>,
}

impl Labels {
    /// `doors` are on the map, and include every node that a door can open or close.
    pub(crate) fn new(nodes: &Grid, tiling: Tiling, mut doors: Vec<Tile>) -> Self {
        doors.sort_unstable();
        doors.dedup();
        let bands = vec![OnceLock::new(); band_of(nodes.height() - 1) + 1];
        Self { tiling, doors: doors.into(), bands, regions: OnceLock::new() }
    }

    /// `rows` is the eastward lanes of `nodes`.
    #[inline]
    pub(crate) fn regions(&self, nodes: &Grid, rows: &Lanes) -> &Regions {
        self.regions.get_or_init(|| {
            let label = |index| Arc::new(Band::new(index, nodes, rows, self.tiling, &self.doors));
            let bands = self.bands.iter().enumerate();
            let bands = bands.map(|(index, band)| Arc::clone(band.get_or_init(|| label(index))));
            Regions::new(Parts::new(bands), nodes, self.tiling, &self.doors)
        })
    }

    /// Catches up with doors that have changed in `nodes`.
    pub(crate) fn rejoin(&mut self, nodes: &Grid) {
        if let Some(Regions { pieces, joined, .. }) = self.regions.get_mut() {
            pieces.join(nodes, joined);
        }
    }

    /// Call when nodes in an area of the map have changed for any other reason.
    pub(crate) fn forget(&mut self, area: TileRect) {
        self.bands[band_of(area.first.row)..=band_of(area.last.row)].fill(OnceLock::new());
        self.regions.take();
    }
}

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
    parts: Parts,
    /// Linked pieces have the lowest numbers.
    piece_of_part: Vec<u32>,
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
    fn new(parts: Parts, nodes: &Grid, tiling: Tiling, doors: &[Tile]) -> Self {
        let mut sets = parts.join_bands(nodes, tiling);
        let mut numbers = vec![None; parts.count];
        let mut count = 0;
        let mut number = |part: u32| {
            *numbers[sets.root(part) as usize].get_or_insert_with(|| {
                count += 1;
                count - 1
            })
        };
        let links: Vec<Link> = doors
            .iter()
            .flat_map(|&door| tiling.neighbours(door).map(move |neighbour| [door, neighbour]))
            .filter(|[_, other]| !nodes.is_wall(*other) || doors.binary_search(other).is_ok())
            .map(|nodes| Link { nodes, pieces: nodes.map(|node| number(parts.of(node))) })
            .collect();
        let piece_of_part = (0..parts.count as u32).map(number).collect();

        let linked = links.iter().flat_map(|link| link.pieces).max().map_or(0, |last| last + 1);
        let mut pieces = Pieces { parts, piece_of_part, links, largest: None };
        let mut joined = UnionFind::new(linked as usize);
        pieces.join(nodes, &mut joined);
        let open_doors = doors.iter().copied().filter(|&node| !nodes.is_wall(node));
        pieces.largest = pieces.find_largest(open_doors, &joined, count);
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
}

impl Pieces {
    #[inline]
    fn of(&self, node: Tile) -> u32 {
        self.piece_of_part[self.parts.of(node) as usize]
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
        doors: impl Iterator<Item = Tile>,
        joined: &UnionFind,
        count: u32,
    ) -> Option<u32> {
        let mut room_sizes = vec![0; count as usize];
        let mut region_sizes = vec![0; count as usize];
        let sizes = self.parts.bands.iter().flat_map(|(band, _)| &band.sizes);
        for (size, &piece) in sizes.zip(&self.piece_of_part) {
            room_sizes[piece as usize] += size;
            region_sizes[joined.parent(piece) as usize] += size;
        }
        doors.for_each(|door| region_sizes[joined.parent(self.of(door)) as usize] += 1);
        let size = |piece: u32| region_sizes[joined.parent(piece) as usize];
        (0..count)
            .filter(|&piece| size(piece) > 0)
            .min_by_key(|&piece| Reverse((size(piece), room_sizes[piece as usize])))
    }
}

/// Numbers the parts of all the bands, in reading order.
#[derive(Debug)]
struct Parts {
    /// Each with the number of its first part.
    bands: Vec<(Arc<Band>, u32)>,
    count: usize,
}

impl Parts {
    fn new(bands: impl Iterator<Item = Arc<Band>>) -> Self {
        let mut parts = Self { bands: Vec::new(), count: 0 };
        for band in bands {
            let first = parts.count as u32;
            parts.count += band.sizes.len();
            parts.bands.push((band, first));
        }
        parts
    }

    #[inline]
    fn of(&self, node: Tile) -> u32 {
        let (band, first) = &self.bands[band_of(node.row)];
        first + band.part(node)
    }

    /// Joins the parts that touch across the edges of bands, but for doors.
    fn join_bands(&self, nodes: &Grid, tiling: Tiling) -> UnionFind {
        let is_in_room = |node: &Tile| {
            !nodes.is_wall(*node) && {
                let (band, _) = &self.bands[band_of(node.row)];
                band.sizes[band.part(*node) as usize] > 0
            }
        };
        let mut sets = UnionFind::new(self.count);
        for row in (ROWS..nodes.height()).step_by(ROWS as usize) {
            for node in (0..nodes.width()).map(|column| Tile::new(column, row)).filter(is_in_room) {
                for above in tiling.neighbours(node).filter(|it| it.row < row && is_in_room(it)) {
                    sets.join(self.of(node), self.of(above));
                }
            }
        }
        sets
    }
}

#[inline]
fn band_of(row: i32) -> usize {
    row as usize / ROWS as usize
}
