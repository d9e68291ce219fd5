//! Finds what is near a point.

use pincer_protocol::Vec2;

use crate::body::{Body, Slot};

/// A body as it was when the buckets were filled.
#[derive(Clone, Copy, Default)]
pub(crate) struct Marker {
    pub(crate) at: Vec2,
    pub(crate) radius: i32,
    pub(crate) slot: Slot,
}

impl Marker {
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

/// Markers sorted by square cell, refilled each tick.
///
/// The table is sized by the number of markers and wraps round, so a vast map with few bodies
/// costs as little as a small one. A row of cells is one run of memory.
pub(crate) struct Buckets {
    cell_shift: u32,
    side_shift: u32,
    /// Where each cell's markers start in `sorted`, and where the last cell's end.
    starts: Vec<u32>,
    sorted: Vec<Marker>,
    added: Vec<Marker>,
    largest_radius: i32,
}

impl Buckets {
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

    pub(crate) fn add(&mut self, marker: Marker) {
        self.added.push(marker);
    }

    /// Replaces the contents with what has been added since the last call.
    pub(crate) fn sort(&mut self) {
        self.side_shift = self.added.len().next_power_of_two().ilog2().div_ceil(2);
        self.starts.clear();
        self.starts.resize((1 << (2 * self.side_shift)) + 1, 0);
        self.largest_radius = 0;
        for marker in &self.added {
            let cell = self.cell_of(marker.at);
            self.starts[cell] += 1;
            self.largest_radius = self.largest_radius.max(marker.radius);
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.sorted.resize(self.added.len(), Marker::default());
        while let Some(marker) = self.added.pop() {
            let cell = self.cell_of(marker.at);
            self.starts[cell] -= 1;
            self.sorted[self.starts[cell] as usize] = marker;
        }
    }

    /// Every marker, with neighbours close together.
    pub(crate) fn markers(&self) -> &[Marker] {
        &self.sorted
    }

    /// Visits each marker whose edge is within `distance` of `at`.
    #[inline]
    pub(crate) fn near(&self, at: Vec2, distance: i32, mut visit: impl FnMut(&Marker)) {
        // Most games have no large bodies, and most searches ask for them.
        if !self.sorted.is_empty() {
            self.search(at, distance, &mut visit);
        }
    }

    fn search(&self, at: Vec2, distance: i32, mut visit: impl FnMut(&Marker)) {
        for run in self.runs(at, distance) {
            for batch in run.chunks(u64::BITS as usize) {
                // In a crowd the test is a coin toss, so it is made with no branch.
                let mut found = batch
                    .iter()
                    .rev()
                    .fold(0, |bits, marker| bits << 1 | u64::from(marker.is_near(at, distance)));
                while found != 0 {
                    visit(&batch[found.trailing_zeros() as usize]);
                    found &= found - 1;
                }
            }
        }
    }

    pub(crate) fn has_any_near(&self, at: Vec2, distance: i32) -> bool {
        self.runs(at, distance).flatten().any(|marker| marker.is_near(at, distance))
    }

    /// The markers of the cells that a search touches, each once.
    #[inline]
    fn runs(&self, at: Vec2, distance: i32) -> impl Iterator<Item = &[Marker]> {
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
            &self.sorted[self.starts[first] as usize..self.starts[first + count] as usize]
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
    use crate::dice::Dice;

    #[test]
    fn finds_what_a_scan_finds_and_each_once() {
        let (mut dice, mut buckets) = (Dice::new(1, 0), Buckets::new(2 * TILE));
        let map = Vec2::new(90 * TILE, 50 * TILE);
        for count in [300, 0, 1, 7, 2000] {
            let marker =
                |slot| Marker { at: dice.point(map), radius: dice.below(4000) as i32, slot };
            let markers: Vec<Marker> = (0..count).map(marker).collect();
            markers.iter().for_each(|&marker| buckets.add(marker));
            buckets.sort();
            for distance in [0, TILE, 9 * TILE, 200 * TILE].repeat(20) {
                let (at, mut found) = (dice.point(map), Vec::new());
                buckets.near(at, distance, |marker| found.push(marker.slot));
                found.sort_unstable();
                let near = markers
                    .iter()
                    .filter(|marker| at.is_within(marker.at, distance + marker.radius));
                assert_eq!(found, near.map(|marker| marker.slot).collect::<Vec<_>>());
            }
        }
    }
}
