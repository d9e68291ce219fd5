//! Ids that are never used twice.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use pincer_protocol::EntityId;

/// The counter from which entities and bolts get their ids. Clones share it, so the worlds of one
/// room never give out the same id.
#[derive(Clone, Debug, Default)]
pub struct Ids(Arc<AtomicU32>);

impl Ids {
    /// An id that has never been used.
    ///
    /// # Panics
    /// When all four billion have been.
    pub fn next(&self) -> EntityId {
        let last = self.0.fetch_add(1, Ordering::Relaxed);
        EntityId(last.checked_add(1).expect("the room has used all its ids"))
    }

    /// The latest that has been given out.
    pub fn last(&self) -> EntityId {
        EntityId(self.0.load(Ordering::Relaxed))
    }

    /// Makes sure that `id` is not given out later.
    pub fn reserve(&self, id: EntityId) {
        self.0.fetch_max(id.0, Ordering::Relaxed);
    }
}
