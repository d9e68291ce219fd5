//! Things on the ground. They are not bodies: nothing collides with, hunts or hits them.

use std::collections::BTreeMap;

use pincer_protocol::{EntityId, Vec2};

use crate::rules::KindId;
use crate::sparse_grid::SparseGrid;

#[derive(Clone, Copy, Hash)]
pub(crate) struct Item {
    pub(crate) id: EntityId,
    pub(crate) kind: KindId,
    pub(crate) at: Vec2,
    /// The index of the level's spawn that replaces it.
    pub(crate) spawn: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Items {
    by_id: BTreeMap<EntityId, Item>,
    by_place: SparseGrid<Item>,
}

impl Items {
    pub(crate) fn len(&self) -> usize {
        self.by_id.len()
    }

    pub(crate) fn record_count(&self) -> usize {
        self.by_id.len() + self.by_place.len()
    }

    pub(crate) fn get(&self, id: EntityId) -> Option<&Item> {
        self.by_id.get(&id)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Item> {
        self.by_id.values()
    }

    /// Adds an item, or moves the one of that id.
    pub(crate) fn insert(&mut self, item: Item) {
        if let Some(old) = self.by_id.insert(item.id, item) {
            self.by_place.remove(old.id, old.at);
        }
        self.by_place.insert(item.id, item.at, item);
    }

    pub(crate) fn remove(&mut self, id: EntityId) -> Option<Item> {
        self.by_id.remove(&id).inspect(|item| self.by_place.remove(id, item.at))
    }

    /// All that are within `distance` of `at` each way, and some that are a little farther.
    pub(crate) fn around(&self, at: Vec2, distance: i32) -> impl Iterator<Item = &Item> {
        self.by_place.around(at, distance)
    }
}
