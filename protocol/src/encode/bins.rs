//! Things grouped by the cell that they are in.

use std::ops::Range;

use super::InterestSet;
use crate::Vec2;

/// One list for each slot, end to end in one allocation.
pub(super) struct Bins<T> {
    pub(super) items: Vec<T>,
    /// Where each slot's list ends. It may be empty when all the lists are.
    ends: Vec<u32>,
}

impl<T> Default for Bins<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ends: Vec::new() }
    }
}

impl<T> Bins<T> {
    pub(super) fn with_capacity(items: usize, slots: usize) -> Self {
        Self { items: Vec::with_capacity(items), ends: Vec::with_capacity(slots) }
    }

    pub(super) fn map<U>(&self, change: impl FnMut(&T) -> U) -> Bins<U> {
        Bins { items: self.items.iter().map(change).collect(), ends: self.ends.clone() }
    }

    /// Cuts so many slots into ranges of about `size` items.
    pub(super) fn divide(&self, slots: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
        let mut start = 0;
        std::iter::from_fn(move || {
            let full = self.range(start..slots).start + size;
            // A small rest is not worth a range of its own.
            let is_last = self.items.len() < full + size / 2;
            let end = if is_last {
                slots
            } else {
                self.ends.partition_point(|&it| (it as usize) < full) + 1
            };
            (start < slots).then(|| std::mem::replace(&mut start, end)..end)
        })
    }

    /// Makes what was added to `items` since the last call the next slot's list.
    #[inline]
    pub(super) fn end_slot(&mut self) {
        self.ends.push(self.items.len() as u32);
    }

    #[inline]
    pub(super) fn get(&self, slot: usize) -> &[T] {
        if self.items.is_empty() { &[] } else { &self.items[self.range(slot..slot + 1)] }
    }

    /// Where the lists of these slots lie in `items`.
    #[inline]
    pub(super) fn range(&self, slots: Range<usize>) -> Range<usize> {
        let start = |slot: usize| self.ends.get(slot.wrapping_sub(1)).map_or(0, |&at| at as usize);
        start(slots.start)..start(slots.end)
    }
}

impl<T: Copy> Bins<T> {
    /// The watched items. `place` gives each its point, and its key in its bin.
    pub(super) fn sorted(
        items: impl IntoIterator<Item = T>,
        place: impl Fn(&T) -> (Vec2, u32),
        watched: &InterestSet,
    ) -> Self {
        let items = Vec::from_iter(items.into_iter().filter(|it| watched.contains(place(it).0)));
        Bins::index(&items, place, watched).map(|entry| items[entry.index()])
    }

    /// Adds the slots of another after its own.
    pub(super) fn append(&mut self, other: &Self) {
        let start = self.items.len() as u32;
        self.items.extend_from_slice(&other.items);
        self.ends.extend(other.ends.iter().map(|end| start + end));
    }

    /// Adds a last slot, `to`, with the list of `from`, and returns that. `edit` is given all the
    /// items, and may change those from the index that it is given.
    pub(super) fn copy_slot(
        &mut self,
        [from, to]: [usize; 2],
        edit: impl FnOnce(&mut Vec<T>, usize),
    ) -> &mut [T] {
        let start = self.items.len();
        self.ends.resize(to, start as u32);
        self.items.extend_from_within(self.range(from..from + 1));
        edit(&mut self.items, start);
        self.end_slot();
        &mut self.items[start..]
    }
}

/// An item's key above its index, so that equal keys keep their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry(u64);

impl Entry {
    #[inline]
    pub(super) fn new(key: u32, index: usize) -> Self {
        Self(u64::from(key) << 32 | index as u64)
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0 as u32 as usize
    }
}

impl Bins<Entry> {
    /// An entry for each watched item, by a counting sort. `place` gives an item's point and key.
    pub(super) fn index<T>(
        items: &[T],
        place: impl Fn(&T) -> (Vec2, u32),
        watched: &InterestSet,
    ) -> Self {
        if items.is_empty() {
            return Self::default();
        }
        // `ends` holds each slot's count, then its start, and once the slot is filled its end.
        let (mut ends, mut staged) = (vec![0; watched.count()], Vec::with_capacity(items.len()));
        for (index, (point, key)) in items.iter().map(place).enumerate() {
            if let Some(slot) = watched.slot(point) {
                ends[slot as usize] += 1;
                staged.push((slot, Entry::new(key, index)));
            }
        }
        let mut total = 0;
        for count in &mut ends {
            total += std::mem::replace(count, total);
        }
        let mut entries = vec![Entry(0); staged.len()];
        for (slot, entry) in staged {
            let next = &mut ends[slot as usize];
            entries[*next as usize] = entry;
            *next += 1;
        }
        let mut start = 0;
        for &end in &ends {
            entries[std::mem::replace(&mut start, end) as usize..end as usize].sort_unstable();
        }
        Self { items: entries, ends }
    }
}
