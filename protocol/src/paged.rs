//! An array whose clones share all that they have not changed.

use std::ops::Index;
use std::sync::Arc;

/// An array in pages of `PAGE` items, each of which is copied when a clone first changes it. Its
/// length is a whole number of pages.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Paged<T, const PAGE: usize>(Vec<Arc<[T; PAGE]>>);

impl<T: Copy + PartialEq, const PAGE: usize> Paged<T, PAGE> {
    /// At least `length` times an item, which takes one page until it changes.
    pub fn filled(item: T, length: usize) -> Self {
        let page = Arc::new([item; PAGE]);
        Self(vec![page; length.div_ceil(PAGE)])
    }

    /// Whether it has no page.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Every item, to the end of the last page.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().flat_map(|page| page.iter())
    }

    /// Replaces an item. A page stays shared if it has that item there already.
    #[inline]
    pub fn set(&mut self, index: usize, item: T) {
        if self[index] != item {
            Arc::make_mut(&mut self.0[index / PAGE])[index % PAGE] = item;
        }
    }
}

impl<T, const PAGE: usize> Index<usize> for Paged<T, PAGE> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.0[index / PAGE][index % PAGE]
    }
}
