//! A spatial hash, filled by a counting sort, that finds what is near a point.

use std::ops::Range;

use pincer_protocol::Vec2;

use crate::body::{Body, Slot};

/// How many bodies come before one in spatial order.
pub(crate) type Place = u32;

/// A body as it was when the hash was filled.
#[derive(Clone, Copy, Default)]
pub(crate) struct Proxy {
    pub(crate) at: Vec2,
    pub(crate) radius: i32,
    pub(crate) slot: Slot,
}

impl Proxy {
    #[inline]
    pub(crate) fn of(body: &Body) -> Self {
        Self { at: body.at, radius: body.radius, slot: body.handle.slot }
    }

    #[inline]
    fn is_near(&self, at: Vec2, distance: i32) -> bool {
        let [x, y, reach] =
            [self.at.x - at.x, self.at.y - at.y, distance + self.radius].map(i64::from);
        x * x + y * y <= reach * reach
    }
}

/// Proxies sorted by square cell, refilled each tick.
///
/// The table is sized by the number of proxies and wraps round, so a vast map with few bodies
/// costs as little as a small one. A row of cells is one run of memory.
pub(crate) struct SpatialHash {
    cell_shift: u32,
    side_shift: u32,
    /// Where each cell's proxies start in `sorted`, and where the last cell's end.
    starts: Vec<u32>,
    sorted: Vec<Proxy>,
    added: Vec<Proxy>,
    largest_radius: i32,
}

impl SpatialHash {
    /// `cell` is the side of a cell, and a power of two.
    pub(crate) fn new(cell: i32) -> Self {
        let (sorted, added) = (Vec::new(), Vec::new());
        Self {
            cell_shift: cell.ilog2(),
            side_shift: 0,
            starts: vec![0; 2],
            sorted,
            added,
            largest_radius: 0,
        }
    }

    pub(crate) fn add(&mut self, proxy: Proxy) {
        self.added.push(proxy);
    }

    /// Replaces the contents with what has been added since the last call.
    pub(crate) fn sort(&mut self) {
        // Most of a small world's hashes stay empty, and their tables would only miss the cache.
        if self.added.is_empty() && self.sorted.is_empty() {
            return;
        }
        self.side_shift = self.added.len().next_power_of_two().ilog2().div_ceil(2);
        self.starts.clear();
        self.starts.resize((1 << (2 * self.side_shift)) + 1, 0);
        self.largest_radius = 0;
        for proxy in &self.added {
            let cell = self.cell_of(proxy.at);
            self.starts[cell] += 1;
            self.largest_radius = self.largest_radius.max(proxy.radius);
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.sorted.resize(self.added.len(), Proxy::default());
        while let Some(proxy) = self.added.pop() {
            let cell = self.cell_of(proxy.at);
            self.starts[cell] -= 1;
            self.sorted[self.starts[cell] as usize] = proxy;
        }
    }

    /// Every proxy, with neighbours close together.
    pub(crate) fn proxies(&self) -> &[Proxy] {
        &self.sorted
    }

    /// Visits each proxy whose edge is within `distance` of `at`.
    #[inline]
    pub(crate) fn near(&self, at: Vec2, distance: i32, mut visit: impl FnMut(&Proxy)) {
        // Most games have no large bodies, and most searches ask for them.
        if !self.sorted.is_empty() {
            self.search(at, distance, &mut visit);
        }
    }

    fn search(&self, at: Vec2, distance: i32, mut visit: impl FnMut(&Proxy)) {
        for run in self.runs(at, distance) {
            for batch in self.sorted[run].chunks(u64::BITS as usize) {
                // In a crowd the test is a coin toss, so it is made with no branch.
                let mut found = batch
                    .iter()
                    .rev()
                    .fold(0, |bits, proxy| bits << 1 | u64::from(proxy.is_near(at, distance)));
                while found != 0 {
                    visit(&batch[found.trailing_zeros() as usize]);
                    found &= found - 1;
                }
            }
        }
    }

    /// Adds the places of those proxies, counted from `first`, to the first `count` of `found`, and
    /// returns how many that makes. The last of `found` is scratch. For short lists, this has fewer
    /// branches than a visit.
    #[inline]
    pub(crate) fn gather<const N: usize>(
        &self,
        (at, distance): (Vec2, i32),
        (first, but): (Place, Place),
        found: &mut [Place; N],
        mut count: usize,
    ) -> usize {
        if !self.sorted.is_empty() {
            for run in self.runs(at, distance) {
                for (place, proxy) in (first + run.start as Place..).zip(&self.sorted[run]) {
                    found[count.min(N - 1)] = place;
                    count += usize::from(proxy.is_near(at, distance) & (place != but));
                }
            }
        }
        count.min(N - 1)
    }

    pub(crate) fn has_any_near(&self, at: Vec2, distance: i32) -> bool {
        let mut proxies = self.runs(at, distance).flat_map(|run| &self.sorted[run]);
        proxies.any(|proxy| proxy.is_near(at, distance))
    }

    /// The parts of `sorted` in the cells that a search touches, each once.
    #[inline]
    fn runs(&self, at: Vec2, distance: i32) -> impl Iterator<Item = Range<usize>> {
        let side = 1 << self.side_shift;
        let span = |centre: i32| {
            let reach = distance + self.largest_radius;
            let (first, last) =
                ((centre - reach) >> self.cell_shift, (centre + reach) >> self.cell_shift);
            (first as usize & (side - 1), ((last - first + 1) as usize).min(side))
        };
        let ((column, columns), (row, rows)) = (span(at.x), span(at.y));
        let wrapped = (column + columns).saturating_sub(side);
        let run_count = rows << usize::from(wrapped > 0);
        (0..run_count).map(move |nth| {
            let (row, first, count) = if nth < rows {
                (row + nth, column, columns - wrapped)
            } else {
                (row + nth - rows, 0, wrapped)
            };
            let first = ((row & (side - 1)) << self.side_shift) + first;
            self.starts[first] as usize..self.starts[first + count] as usize
        })
    }

    fn cell_of(&self, at: Vec2) -> usize {
        let wrap = |part: i32| (part >> self.cell_shift) as usize & ((1 << self.side_shift) - 1);
        wrap(at.y) << self.side_shift | wrap(at.x)
    }
}

#[cfg(test)]
mod tests {
    use pincer_protocol::TILE;

    use super::*;
    use crate::rng::Rng;

    #[test]
    fn finds_what_a_scan_finds_and_each_once() {
        let (mut rng, mut hash) = (Rng::new(1, 0), SpatialHash::new(2 * TILE));
        let map = Vec2::new(90 * TILE, 50 * TILE);
        for count in [300, 0, 1, 7, 2000] {
            let proxy = |slot| Proxy { at: rng.point(map), radius: rng.below(4000) as i32, slot };
            let proxies: Vec<Proxy> = (0..count).map(proxy).collect();
            proxies.iter().for_each(|&proxy| hash.add(proxy));
            hash.sort();
            for distance in [0, TILE, 9 * TILE, 200 * TILE].repeat(20) {
                let (at, mut found) = (rng.point(map), Vec::new());
                hash.near(at, distance, |proxy| found.push(proxy.slot));
                found.sort_unstable();
                let near =
                    proxies.iter().filter(|proxy| at.is_within(proxy.at, distance + proxy.radius));
                assert_eq!(found, near.map(|proxy| proxy.slot).collect::<Vec<_>>());
            }
        }
    }
}
