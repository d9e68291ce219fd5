//! Terrain, and ground that is more than whole tiles of floor and wall.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Appearance, runs};
use crate::{Ground, Surface, Surfaces, Tile, Tiling};

/// A named kind of ground.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Terrain {
    /// Its name.
    pub name: String,
    /// What it stops.
    pub blocks: Vec<Blocks>,
    /// The share of its speed that a body keeps while its centre is on it.
    pub speed: f64,
    /// How to draw it, as the game file says.
    #[serde(default, skip_serializing_if = "Appearance::is_empty")]
    #[cfg_attr(test, ts(optional, type = "Appearance"))]
    pub look: Appearance,
}

/// Something that a terrain may stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Blocks {
    /// Bodies that do not cross it.
    Walk,
    /// Lines of sight.
    Sight,
    /// Bolts and blows.
    Shots,
    /// Something from a later release.
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
    Unknown,
}

impl Blocks {
    /// Wall, and those of a game's terrains that stop this.
    pub fn surfaces(self, terrains: &[Terrain]) -> Surfaces {
        surfaces_where(terrains, |terrain| terrain.blocks.contains(&self)).with(Surface::WALL)
    }
}

pub(crate) fn surfaces_where(terrains: &[Terrain], test: impl Fn(&Terrain) -> bool) -> Surfaces {
    let all = terrains.iter().zip(2..Surface::COUNT as u8);
    all.filter(|(terrain, _)| test(terrain)).map(|(_, code)| Surface(code)).collect()
}

/// The surface of each cell of a map. Tiles repeat, so each different one is sent once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PackedGround {
    /// The cells along one side of a tile.
    pub cells_per_tile: i32,
    /// As packed runs, the surfaces of each pattern in turn, row by row.
    pub patterns: String,
    /// As packed runs, the index of each tile's pattern, row by row.
    pub tiles: String,
}

impl PackedGround {
    pub(super) fn new(ground: &Ground) -> Self {
        // Each pattern, with the number that it got when it was first met.
        let (mut numbers, mut uses) = (HashMap::<Vec<u8>, u32>::new(), Vec::<u32>::new());
        let (mut tiles, mut pattern) = (Vec::new(), Vec::new());
        for tile in tiles_of(ground) {
            pattern.clear();
            pattern.extend(ground.cells_of(tile).map(|cell| ground.surface(cell).0));
            let number = numbers.get(&pattern).copied().unwrap_or_else(|| {
                numbers.insert(pattern.clone(), uses.len() as u32);
                uses.push(0);
                uses.len() as u32 - 1
            });
            uses[number as usize] += 1;
            tiles.push(number);
        }

        // The commonest get the lowest indexes, which are the shortest.
        let mut patterns = Vec::from_iter(numbers);
        patterns.sort_unstable_by_key(|&(_, number)| (Reverse(uses[number as usize]), number));
        let mut indexes = vec![0; patterns.len()];
        (0..).zip(&patterns).for_each(|(index, &(_, number))| indexes[number as usize] = index);
        tiles.iter_mut().for_each(|tile| *tile = indexes[*tile as usize]);
        let surfaces = patterns.into_iter().flat_map(|(pattern, _)| pattern).map(u32::from);
        Self {
            cells_per_tile: ground.cells_per_tile(),
            patterns: runs::pack(&Vec::from_iter(surfaces)),
            tiles: runs::pack(&tiles),
        }
    }

    pub(super) fn unpack(&self, tiling: Tiling, columns: i32, rows: i32) -> Option<Ground> {
        let mut ground = Ground::new(tiling, columns, rows, self.cells_per_tile)?;
        let (count, area) = ((columns * rows) as usize, self.cells_per_tile.pow(2) as usize);
        let tiles = runs::unpack(&self.tiles, count).filter(|tiles| tiles.len() == count)?;
        let patterns = runs::unpack(&self.patterns, count * area)
            .filter(|codes| codes.iter().all(|&code| (code as usize) < Surface::COUNT))?;
        for (tile, index) in tiles_of(&ground).zip(tiles) {
            let pattern = patterns.chunks_exact(area).nth(index as usize)?;
            for (cell, &code) in ground.cells_of(tile).zip(pattern).filter(|(_, code)| **code > 0) {
                ground.set(cell, Surface(code as u8));
            }
        }
        Some(ground)
    }
}

/// Row by row.
pub(super) fn tiles_of(ground: &Ground) -> impl Iterator<Item = Tile> + use<> {
    let columns = ground.columns();
    (0..columns * ground.rows()).map(move |index| Tile::new(index % columns, index / columns))
}

/// Whether a tile is a wall to those who know only whole tiles.
pub(crate) fn is_mostly(ground: &Ground, tile: Tile, surfaces: Surfaces) -> bool {
    let count =
        ground.cells_of(tile).filter(|&cell| surfaces.contains(ground.surface(cell))).count();
    2 * count as i32 >= ground.cells_per_tile().pow(2)
}
