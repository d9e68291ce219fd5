//! A map's walls and doors, with a layer for each size of body.

use std::sync::Arc;

use pincer_protocol::{Grid, Tile};

use crate::{Layer, Size};

/// All that is known in advance about the ways through one map.
///
/// Clones share everything until a door changes, and the region labels even then.
#[derive(Clone, Debug)]
pub struct Terrain {
    /// By rising size. The first is of size one, so its nodes are the walls.
    layers: Arc<[Layer]>,
    /// Sorted.
    doors: Arc<[Tile]>,
}

impl Terrain {
    /// Doors start open, whatever `walls` has there. There is always a layer for [`Size::ONE`].
    pub fn new(mut walls: Grid, door_tiles: &[Tile], sizes: &[Size]) -> Self {
        let doors = sorted_set(door_tiles.iter().copied().filter(|&door| walls.contains(door)));
        doors.iter().for_each(|&door| walls.set_wall(door, false));
        let sizes = sorted_set(sizes.iter().copied().chain([Size::ONE]));
        let layers = sizes.into_iter().map(|size| Layer::new(size, &walls, &doors)).collect();
        Self { layers, doors: doors.into() }
    }

    /// The walls, shut doors among them.
    #[inline]
    pub fn walls(&self) -> &Grid {
        self.layers[0].nodes()
    }

    /// The layer for a size.
    ///
    /// # Panics
    /// If the size was not given to [`Terrain::new`].
    #[inline]
    pub fn layer(&self, size: Size) -> &Layer {
        let layer = self.layers.iter().find(|layer| layer.size() == size);
        layer.expect("the terrain was built for every size of body")
    }

    /// Opens or shuts doors, and ignores tiles that are not doors.
    ///
    /// The cost grows with the number of doors and not with the map, except that the first change
    /// to a clone copies the bit grids. Searches and fields under way must be started again.
    pub fn set_doors(&mut self, tiles: impl IntoIterator<Item = Tile>, open: bool) {
        let mut changed = false;
        for door in tiles {
            if self.walls().is_wall(door) == open && self.doors.binary_search(&door).is_ok() {
                let (smallest, larger) = Arc::make_mut(&mut self.layers).split_at_mut(1);
                smallest[0].set_closed(door, !open);
                larger.iter_mut().for_each(|layer| layer.follow_door(smallest[0].nodes(), door));
                changed = true;
            }
        }
        if changed {
            Arc::make_mut(&mut self.layers).iter_mut().for_each(Layer::rejoin_regions);
        }
    }
}

fn sorted_set<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}
