//! A map's ground and doors, with a plane for each thing that is stopped and a layer for each
//! kind of walker.

use std::sync::Arc;

use pincer_protocol::{Grid, Ground, Surface, Surfaces, Tile, Vec2};

use crate::lattice::{Lattice, cell_centres};
use crate::{Layer, TileRect, Walker};

/// Names one of a [`NavMap`]'s planes, and the same in its clones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlaneId(u16);

/// Names one of a [`NavMap`]'s layers, and the same in its clones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LayerId {
    index: u16,
    plane: PlaneId,
}

/// All that is known in advance about the ways through one map.
///
/// Clones share all but the pages of their tables that they have changed.
#[derive(Clone, Debug)]
pub struct NavMap {
    /// Shut doors are walls on it.
    ground: Arc<Ground>,
    planes: Vec<Arc<Plane>>,
    layers: Vec<(PlaneId, Arc<Layer>)>,
    /// Sorted.
    doors: Arc<[Tile]>,
}

#[derive(Clone, Debug)]
struct Plane {
    blocking: Surfaces,
    radius: i32,
    grid: Grid,
}

impl NavMap {
    /// Doors start open, whatever `ground` has there. It has no plane or layer yet.
    pub fn new(ground: impl Into<Ground>, door_tiles: &[Tile]) -> Self {
        let mut ground: Ground = ground.into();
        let is_on_map = |door: &Tile| {
            (0..ground.columns()).contains(&door.column) && (0..ground.rows()).contains(&door.row)
        };
        let mut doors: Vec<Tile> = door_tiles.iter().copied().filter(is_on_map).collect();
        doors.sort_unstable();
        doors.dedup();
        doors.iter().for_each(|&door| ground.set_shut(door, false));
        Self { ground: ground.into(), planes: Vec::new(), layers: Vec::new(), doors: doors.into() }
    }

    /// The plane on which these surfaces stop a body of this radius, or with zero a thin line. It
    /// is drawn unless there is one like it.
    pub fn add_plane(&mut self, blocking: Surfaces, radius: i32) -> PlaneId {
        let (ground, blocking) = (&self.ground, blocking.with(Surface::WALL));
        let index = self.planes.iter().position(|plane| {
            plane.blocking == blocking && ground.clearance(plane.radius) == ground.clearance(radius)
        });
        PlaneId(index.unwrap_or_else(|| {
            let grid = ground.plane(blocking, radius);
            self.planes.push(Arc::new(Plane { blocking, radius, grid }));
            self.planes.len() - 1
        }) as u16)
    }

    /// The layer for a walker. Unless there is one like it, it is built, which takes a moment on a
    /// large map.
    pub fn add_layer(&mut self, walker: &Walker) -> LayerId {
        let plane = self.add_plane(walker.blocked_by, walker.radius);
        let lattice = Lattice::new(&self.ground, walker);
        let index = self
            .layers
            .iter()
            .position(|(own_plane, layer)| *own_plane == plane && layer.is_for(lattice, walker));
        let index = index.unwrap_or_else(|| {
            let layer = Layer::build(&self.ground, self.plane(plane), walker, &self.doors);
            self.layers.push((plane, layer.into()));
            self.layers.len() - 1
        });
        LayerId { index: index as u16, plane }
    }

    /// How many layers it has.
    pub fn layer_count(&self) -> usize {
        self.layers.len()
    }

    /// The ground, with shut doors as walls.
    #[inline]
    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// A plane, with shut doors as walls.
    #[inline]
    pub fn plane(&self, id: PlaneId) -> &Grid {
        &self.planes[usize::from(id.0)].grid
    }

    /// The plane that stops a layer's walkers.
    #[inline]
    pub fn walls(&self, id: LayerId) -> &Grid {
        self.plane(id.plane)
    }

    /// A layer.
    #[inline]
    pub fn layer(&self, id: LayerId) -> &Layer {
        &self.layers[usize::from(id.index)].1
    }

    /// Opens or shuts doors, and ignores tiles that are not doors.
    ///
    /// The cost grows with the number of doors and not with the map, except that the first change
    /// to a clone copies its lists of pages. Fields that cover a door must be reset.
    pub fn set_doors(&mut self, tiles: impl IntoIterator<Item = Tile>, open: bool) {
        let mut changed = false;
        for door in tiles {
            let centre = self.ground.tiling().centre(door);
            if self.is_door(door) && (self.ground.surface_at(centre) == Surface::WALL) == open {
                // Which region is the largest must not depend on when it is first asked.
                self.layers.iter().for_each(|(_, layer)| _ = layer.regions());
                Arc::make_mut(&mut self.ground).set_shut(door, !open);
                let [corner, far_corner] = cell_centres(&self.ground, door);
                self.follow(corner, far_corner, |_, _| {});
                changed = true;
            }
        }
        for (_, layer) in self.layers.iter_mut().filter(|_| changed) {
            Arc::make_mut(layer).rejoin_regions();
        }
    }

    /// Changes some cells, but for those of doors. Returns the top left and bottom right of the
    /// centres of those that were not so already, if any.
    ///
    /// Each layer on which that opens or closes a node labels those rows again when it is next asked
    /// for a region, and joins them to the rest at a cost that grows with the map. Fields that cover the cells must be reset.
    pub fn paint(&mut self, cells: impl IntoIterator<Item = (Tile, Surface)>) -> Option<[Vec2; 2]> {
        let mut bounds: Option<[Vec2; 2]> = None;
        for (cell, surface) in cells {
            let ground = &self.ground;
            if !ground.walls().contains(cell) || ground.surface(cell) == surface {
                continue;
            }
            let at = ground.centre(cell);
            if !self.is_door(ground.tiling().tile_at(at)) {
                Arc::make_mut(&mut self.ground).set(cell, surface);
                let [low, high] = bounds.unwrap_or([at, at]);
                let low = Vec2::new(low.x.min(at.x), low.y.min(at.y));
                bounds = Some([low, Vec2::new(high.x.max(at.x), high.y.max(at.y))]);
            }
        }
        let [corner, far_corner] = bounds?;
        self.follow(corner, far_corner, Layer::forget_regions);
        bounds
    }

    fn is_door(&self, tile: Tile) -> bool {
        self.doors.binary_search(&tile).is_ok()
    }

    /// Brings all up to date with cells whose centres are in a box, and calls `reshaped` for each
    /// layer on which that has opened or closed a node.
    fn follow(&mut self, corner: Vec2, far_corner: Vec2, reshaped: impl Fn(&mut Layer, TileRect)) {
        for plane in &mut self.planes {
            let Plane { blocking, radius, grid } = Arc::make_mut(plane);
            self.ground.redraw(grid, *blocking, *radius, corner, far_corner);
        }
        for (plane, layer) in &mut self.layers {
            let (walls, layer) = (&self.planes[usize::from(plane.0)].grid, Arc::make_mut(layer));
            if let Some(area) = layer.follow(&self.ground, walls, corner, far_corner) {
                reshaped(layer, area);
            }
        }
    }
}
