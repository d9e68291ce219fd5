//! Dijkstra's algorithm over patches, with its ways straightened.

use pincer_protocol::{TILE, Tile, Vec2};

use super::patches::CoarseMap;
use crate::Layer;

/// Patches whose times lie within one band are taken in any order, which needs no heap.
const BAND: i32 = 2 * TILE;
/// No flood goes farther than so many bands.
const MAX_BANDS: usize = 256;
/// A way from link to link counts as straight if it is within so many 16ths of the straight line.
const STRAIGHT: i32 = 18;
const UNREACHED: u32 = u32::MAX;

/// A patch that a flood has come to.
#[derive(Clone, Copy, Debug)]
pub struct Reached {
    patch: u32,
    /// The place in the flood of the patch before it.
    previous: u32,
    /// The point of a node in its middle.
    pub at: Vec2,
    /// How many nodes it has.
    pub nodes: u32,
    /// About how long the walk to it takes, as a [`Layer`] counts time.
    pub time: i32,
    /// The first straight leg of that walk, as an offset from the source.
    pub first_leg: Vec2,
}

/// The ground round one point: about how far off each patch is, and which way a walk to it sets out.
///
/// A source is an open node, with the point on or beside it that walks are measured from.
#[derive(Clone, Debug, Default)]
pub struct Flood {
    reached: Vec<Reached>,
    /// One for each patch of the map.
    marks: Vec<Mark>,
    /// The patches that have been marked, band by band. One may be in several.
    bands: Vec<Vec<u32>>,
}

#[derive(Clone, Copy, Debug)]
struct Mark {
    /// The time of the best way yet, from link to link.
    time: i32,
    previous: u32,
    /// Its place in `reached`.
    place: u32,
}

impl Mark {
    const NONE: Self = Self { time: i32::MAX, previous: UNREACHED, place: UNREACHED };
}

impl Flood {
    /// The work of taking one patch.
    pub const PATCH_WORK: u32 = 5;

    /// Floods the `most` patches nearest to a source. It stops short where `budget` does not suffice
    /// to work out more of the map. Earlier floods on that map cannot be compared with this one.
    pub fn spread(
        &mut self,
        map: &mut CoarseMap,
        layer: &Layer,
        source: (Tile, Vec2),
        most: usize,
        budget: &mut u32,
    ) {
        map.trim();
        self.run(map, layer, source, most, None, budget);
    }

    /// Floods the patches of `bounds` that can be reached without leaving them.
    pub fn spread_within(
        &mut self,
        bounds: &Self,
        map: &mut CoarseMap,
        layer: &Layer,
        source: (Tile, Vec2),
        budget: &mut u32,
    ) {
        self.run(map, layer, source, bounds.reached.len(), Some(bounds), budget);
    }

    /// Its patches: the source's, and then roughly the nearest first.
    #[inline]
    pub fn reached(&self) -> &[Reached] {
        &self.reached
    }

    /// This flood's record of a patch that another has reached.
    #[inline]
    pub fn find(&self, other: &Reached) -> Option<&Reached> {
        self.reached.get(self.marks.get(other.patch as usize)?.place as usize)
    }

    /// The patches on the way from one of this flood's back to its source.
    pub fn way_back<'a>(&'a self, from: &'a Reached) -> impl Iterator<Item = &'a Reached> {
        std::iter::successors(Some(from), |it| self.reached.get(it.previous as usize))
    }

    fn has(&self, patch: u32) -> bool {
        self.marks.get(patch as usize).is_some_and(|mark| mark.place != UNREACHED)
    }

    fn run(
        &mut self,
        map: &mut CoarseMap,
        layer: &Layer,
        (node, at): (Tile, Vec2),
        most: usize,
        bounds: Option<&Self>,
        budget: &mut u32,
    ) {
        self.clear();
        let is_allowed = |patch: u32| bounds.is_none_or(|bounds| bounds.has(patch));
        let source = layer.is_open(node).then(|| map.patch_of(layer, node, budget));
        let Some(source) = source.filter(|&source| is_allowed(source)) else { return };
        self.marks.resize(map.patches.len(), Mark::NONE);
        self.mark(source, 0, UNREACHED);
        let (mut band, mut taken) = (0, 0);
        while band < self.bands.len() && self.reached.len() < most {
            let Some(&patch) = self.bands[band].get(taken) else {
                (band, taken) = (band + 1, 0);
                continue;
            };
            taken += 1;
            if self.has(patch) {
                continue;
            }
            self.reach(map, patch, at);
            if bounds.is_none() {
                map.link(layer, patch, budget);
                self.marks.resize(map.patches.len(), Mark::NONE);
            }
            let Mark { time, place, .. } = self.marks[patch as usize];
            for link in map.links_of(patch) {
                if time + link.time < self.marks[link.to as usize].time && is_allowed(link.to) {
                    self.mark(link.to, time + link.time, place);
                }
            }
        }
        *budget = budget.saturating_sub(Self::PATCH_WORK * self.reached.len() as u32);
    }

    fn clear(&mut self) {
        self.reached.clear();
        for patch in self.bands.iter_mut().flat_map(|band| band.drain(..)) {
            self.marks[patch as usize] = Mark::NONE;
        }
    }

    fn mark(&mut self, patch: u32, time: i32, previous: u32) {
        let band = (time / BAND) as usize;
        if band < MAX_BANDS {
            if self.bands.len() <= band {
                self.bands.resize_with(band + 1, Vec::new);
            }
            self.bands[band].push(patch);
            let mark = &mut self.marks[patch as usize];
            (mark.time, mark.previous) = (time, previous);
        }
    }

    /// Records a marked patch.
    ///
    /// Links run in few directions, so ways along them are too long and many are equally so. Where
    /// nothing seems to be in between, the straight line is taken instead.
    fn reach(&mut self, map: &CoarseMap, patch: u32, source: Vec2) {
        self.marks[patch as usize].place = self.reached.len() as u32;
        let Mark { time: by_links, previous, .. } = self.marks[patch as usize];
        let (at, nodes) = (map.patches[patch as usize].at, map.patches[patch as usize].nodes);
        let is_straight = || {
            let start = self.reached[0].at;
            // A way that beats the straight line is over quick ground.
            !start.is_within(at, by_links * 16 / STRAIGHT) && start.is_within(at, by_links + BAND)
        };
        let (time, first_leg) = match self.reached.get(previous as usize) {
            Some(before) if !is_straight() => (
                before.time + by_links - self.marks[before.patch as usize].time,
                if previous == 0 { at - source } else { before.first_leg },
            ),
            _ => (source.distance(at), at - source),
        };
        self.reached.push(Reached { patch, previous, at, nodes, time, first_leg });
    }
}
