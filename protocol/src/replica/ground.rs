//! What a client holds of the ground, and the plane on which its hero walks.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::repeat_n;
use std::sync::{Arc, Mutex, PoisonError};

use crate::codec::{Patch, Reader};
use crate::message::{Blocks, Kind, Map, Terrain, Welcome, is_mostly, surfaces_where};
use crate::movement::step_on;
use crate::{DecodeError, DoorTile, Grid, Ground, Surfaces, TILE, Tile, Vec2, to_units};

#[derive(Clone, Debug)]
pub(super) struct HeldGround {
    shared: Arc<Shared>,
    pub(super) ground: Arc<Ground>,
    pub(super) plane: Arc<Grid>,
    walker: Walker,
    shut: BTreeSet<Tile>,
}

/// What the replicas of one map have in common.
#[derive(Debug)]
struct Shared {
    terrains: Vec<Terrain>,
    /// For each kind.
    walkers: Vec<Walker>,
    /// The ground as it was sent, and the planes that have been drawn from that.
    ground: Arc<Ground>,
    planes: Mutex<BTreeMap<Walker, Arc<Grid>>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Walker {
    crosses: Surfaces,
    radius: i32,
}

impl HeldGround {
    pub(super) fn new(welcome: &Welcome, map: &Map) -> Option<Self> {
        let (ground, terrains) = (Arc::new(map.ground()?), welcome.terrains.clone());
        let walker = |kind: &Kind| Walker {
            crosses: named(&terrains, &kind.crosses),
            radius: to_units(kind.radius),
        };
        let walkers = welcome.kinds.iter().map(walker).collect();
        let shared = Shared { terrains, walkers, ground: ground.clone(), planes: Mutex::default() };
        let (walker, shut) = (shared.walker(0), BTreeSet::new());
        Some(Self {
            plane: shared.plane(&ground, walker),
            shared: shared.into(),
            ground,
            walker,
            shut,
        })
    }

    /// Follows the own hero's kind, and what a script has let it cross.
    pub(super) fn fit(&mut self, kind: u16, crosses: Option<&[String]>) {
        let mut walker = self.shared.walker(kind);
        walker.crosses =
            crosses.map_or(walker.crosses, |names| named(&self.shared.terrains, names));
        if walker != self.walker {
            (self.plane, self.walker) = (self.shared.plane(&self.ground, walker), walker);
        }
    }

    pub(super) fn step_at(&self, step: i32, point: Vec2) -> i32 {
        let surface = Some(self.ground.surface_at(point));
        let index = surface.filter(|&it| !self.walker.crosses.contains(it));
        let terrain = index.and_then(|it| self.shared.terrains.get(it.terrain_index()?));
        terrain.map_or(step, |it| step_on(step, (it.speed * 1000.0).round() as u32))
    }

    pub(super) fn set_door(&mut self, DoorTile { tile, open }: DoorTile) {
        let is_on_map = tile.column < self.ground.columns() && tile.row < self.ground.rows();
        if is_on_map && if open { self.shut.remove(&tile) } else { self.shut.insert(tile) } {
            Arc::make_mut(&mut self.ground).set_shut(tile, !open);
            self.redraw(tile, tile);
        }
    }

    /// Also keeps up `tiles`, which are the map's `walls`.
    pub(super) fn read_patch(
        &mut self,
        record: Reader,
        tiles: &mut Arc<Grid>,
    ) -> Result<(), DecodeError> {
        let side = self.ground.cells_per_tile();
        let patch = Patch::read(record, [self.ground.columns(), self.ground.rows()], side)?;
        let surfaces = patch.runs.iter().flat_map(|&(it, length)| repeat_n(it, length as usize));
        let mut changed = BTreeSet::new();
        for (cell, surface) in patch.cells(side).zip(surfaces) {
            let tile = Tile::new(cell.column / side, cell.row / side);
            if self.ground.surface(cell) != surface && !self.shut.contains(&tile) {
                Arc::make_mut(&mut self.ground).set(cell, surface);
                changed.insert(tile);
            }
        }
        if !changed.is_empty() {
            self.redraw(patch.first, patch.last());
            let blocking = self.shared.blocking(self.shared.walker(0));
            for tile in changed {
                Arc::make_mut(tiles).set_wall(tile, is_mostly(&self.ground, tile, blocking));
            }
        }
        Ok(())
    }

    fn redraw(&mut self, first: Tile, last: Tile) {
        let (tiling, margin) = (self.ground.tiling(), Vec2::new(TILE, TILE));
        let (corner, far_corner) = (tiling.centre(first) - margin, tiling.centre(last) + margin);
        let (plane, blocking) = (Arc::make_mut(&mut self.plane), self.shared.blocking(self.walker));
        self.ground.redraw(plane, blocking, self.walker.radius, corner, far_corner);
    }
}

impl Shared {
    fn walker(&self, kind: u16) -> Walker {
        self.walkers.get(usize::from(kind)).copied().unwrap_or_default()
    }

    fn blocking(&self, walker: Walker) -> Surfaces {
        Blocks::Walk.surfaces(&self.terrains).without(walker.crosses)
    }

    fn plane(&self, ground: &Arc<Ground>, walker: Walker) -> Arc<Grid> {
        const MOST_KEPT: usize = 16;
        let draw = || Arc::new(ground.plane(self.blocking(walker), walker.radius));
        let mut planes = self.planes.lock().unwrap_or_else(PoisonError::into_inner);
        let has_room = planes.len() < MOST_KEPT || planes.contains_key(&walker);
        if has_room && Arc::ptr_eq(ground, &self.ground) {
            planes.entry(walker).or_insert_with(draw).clone()
        } else {
            draw()
        }
    }
}

fn named(terrains: &[Terrain], names: &[String]) -> Surfaces {
    surfaces_where(terrains, |terrain| names.contains(&terrain.name))
}
