//! Seeded maps, shared by the tests and the benchmarks.

use pincer_nav::{Layer, LayerId, NavMap, TileRect, Walker};
use pincer_protocol::{Grid, TILE, Tile, Vec2};
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

/// A map with a layer for each size of body, in tiles, from one up.
#[derive(Clone)]
pub(crate) struct Layered {
    pub(crate) map: NavMap,
    layers: Vec<LayerId>,
}

impl Layered {
    pub(crate) fn new(walls: Grid, doors: &[Tile], largest: i32) -> Self {
        let mut map = NavMap::new(walls, doors);
        let layers =
            (1..=largest).map(|size| map.add_layer(&Walker::new(size * TILE / 2))).collect();
        Self { map, layers }
    }

    pub(crate) fn layer(&self, size: i32) -> &Layer {
        self.map.layer(self.layers[size as usize - 1])
    }

    pub(crate) fn walls(&self) -> &Grid {
        self.map.walls(self.layers[0])
    }
}

pub(crate) struct Dice(Pcg32);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    /// From `low` to `high`, both included.
    pub(crate) fn between(&mut self, low: i32, high: i32) -> i32 {
        low + (self.0.next_u32() % (high - low + 1) as u32) as i32
    }

    pub(crate) fn tile(&mut self, grid: &Grid) -> Tile {
        Tile::new(self.between(0, grid.width() - 1), self.between(0, grid.height() - 1))
    }

    /// A floor tile, unless there is hardly any.
    pub(crate) fn floor(&mut self, grid: &Grid) -> Tile {
        (0..100).map(|_| self.tile(grid)).find(|&tile| !grid.is_wall(tile)).unwrap_or_default()
    }

    /// Up to so many tiles each way.
    pub(crate) fn offset(&mut self, tiles: i32) -> Vec2 {
        let most = tiles * TILE;
        Vec2::new(self.between(-most, most), self.between(-most, most))
    }

    /// A map strewn with blocks up to `side` tiles each way, enough to cover about `percent` of it.
    pub(crate) fn blocks(&mut self, width: i32, height: i32, side: i32, percent: i32) -> Grid {
        let mut grid = Grid::new(width, height).unwrap();
        for _ in 0..width * height * percent / 25 / (side + 1).pow(2) {
            let first = self.tile(&grid);
            let last = first.offset(self.between(0, side - 1), self.between(0, side - 1));
            TileRect { first, last }.tiles().for_each(|tile| grid.set_wall(tile, true));
        }
        grid
    }

    /// Square rooms, with a gap in most of the walls between them.
    pub(crate) fn rooms(&mut self, width: i32, height: i32, side: i32) -> Grid {
        let mut grid = Grid::new(width, height).unwrap();
        for tile in all_tiles(&grid) {
            grid.set_wall(tile, tile.column % side == 0 || tile.row % side == 0);
        }
        for corner in all_tiles(&grid).filter(|tile| tile.column % side + tile.row % side == 0) {
            for (right, down) in [(1, 0), (0, 1)] {
                let start = self.between(1, side - 1);
                for along in start..side.min(start + self.between(0, 3)) {
                    grid.set_wall(corner.offset(right * along, down * along), false);
                }
            }
        }
        grid
    }
}

pub(crate) fn all_tiles(grid: &Grid) -> impl Iterator<Item = Tile> + use<> {
    TileRect { first: Tile::new(0, 0), last: Tile::new(grid.width() - 1, grid.height() - 1) }
        .tiles()
}
