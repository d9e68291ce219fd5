//! Finds what is near a point, among things that come and go one at a time.

use std::collections::BTreeMap;

use pincer_protocol::limits::MAX_MAP_SIDE;
use pincer_protocol::{EntityId, TILE, Vec2};

const CELL: i32 = 2 * TILE;

/// Values at points that do not move. Unlike `SpatialHash`, it is never
/// out of date, and costs nothing in a tick in which nothing changes.
pub(crate) struct SparseGrid<T>(BTreeMap<(i32, i32, EntityId), T>);

impl<T> Default for SparseGrid<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> SparseGrid<T> {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn insert(&mut self, id: EntityId, at: Vec2, value: T) {
        self.0.insert((cell(at.y), cell(at.x), id), value);
    }

    pub(crate) fn remove(&mut self, id: EntityId, at: Vec2) {
        self.0.remove(&(cell(at.y), cell(at.x), id));
    }

    pub(crate) fn drain(&mut self) -> impl Iterator<Item = T> + use<T> {
        std::mem::take(&mut self.0).into_values()
    }

    /// All that are within `distance` of `at` each way, and some that are a little farther.
    pub(crate) fn around(&self, at: Vec2, distance: i32) -> impl Iterator<Item = &T> {
        let (left, right) = (cell(at.x - distance), cell(at.x + distance));
        (cell(at.y - distance)..=cell(at.y + distance))
            .flat_map(move |row| {
                self.0.range((row, left, EntityId(0))..=(row, right, EntityId(u32::MAX)))
            })
            .map(|(_, value)| value)
    }
}

fn cell(coordinate: i32) -> i32 {
    coordinate.clamp(0, MAX_MAP_SIDE * TILE) / CELL
}
