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
    pub(super) fn clear(&mut self) {
        self.items.clear();
        self.ends.clear();
    }

    /// Makes what was added to `items` since the last call the next slot's list.
    pub(super) fn end_slot(&mut self) {
        self.ends.push(self.items.len() as u32);
    }

    #[inline]
    pub(super) fn get(&self, slot: usize) -> &[T] {
        &self.items[self.range(slot..slot + 1)]
    }

    /// Where the lists of these slots lie in `items`.
    #[inline]
    pub(super) fn range(&self, slots: Range<usize>) -> Range<usize> {
        let start = |slot: usize| self.ends.get(slot.wrapping_sub(1)).map_or(0, |&at| at as usize);
        start(slots.start)..start(slots.end)
    }
}

impl<T: Copy> Bins<T> {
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

/// The working memory of a counting sort into [`Bins`].
pub(super) struct Sorter<T> {
    /// Each item with its slot and its key.
    staged: Vec<(T, u32, u32)>,
    /// An item's key above its index in `staged`, so that equal keys keep their order.
    order: Vec<u64>,
}

impl<T: Copy> Sorter<T> {
    pub(super) fn new() -> Self {
        Self { staged: Vec::new(), order: Vec::new() }
    }

    /// Fills `bins` with the watched items. `place` gives each its point, and its key in its bin.
    pub(super) fn sort(
        &mut self,
        items: impl IntoIterator<Item = T>,
        place: impl Fn(&T) -> (Vec2, u32),
        watched: &InterestSet,
        bins: &mut Bins<T>,
    ) {
        bins.clear();
        self.staged.clear();
        items.into_iter().for_each(|item| {
            let (point, key) = place(&item);
            if let Some(slot) = watched.slot(point) {
                self.staged.push((item, slot, key));
            }
        });
        if self.staged.is_empty() {
            return;
        }

        // `ends` holds each slot's count, then its start, and once the slot is filled its end.
        bins.ends.resize(watched.count(), 0);
        for &(_, slot, _) in &self.staged {
            bins.ends[slot as usize] += 1;
        }
        let mut total = 0;
        for count in &mut bins.ends {
            total += std::mem::replace(count, total);
        }
        self.order.resize(self.staged.len(), 0);
        for (index, &(_, slot, key)) in self.staged.iter().enumerate() {
            let next = &mut bins.ends[slot as usize];
            self.order[*next as usize] = u64::from(key) << 32 | index as u64;
            *next += 1;
        }

        for slot in 0..watched.count() {
            self.order[bins.range(slot..slot + 1)].sort_unstable();
        }
        bins.items.extend(self.order.iter().map(|&entry| self.staged[entry as u32 as usize].0));
    }
}
