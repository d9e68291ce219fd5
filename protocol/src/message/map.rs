//! A map as clients are told it. Distances are tiles.

use serde::{Deserialize, Serialize};

use super::ground::{is_mostly, tiles_of};
use super::{Appearance, PackedGround};
use crate::{Grid, Ground, Surface, Surfaces, Tile, Tiling, Vec2};

/// A map as it is sent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "MapData"))]
#[non_exhaustive]
pub struct Map {
    /// Its name in the game.
    pub name: String,
    /// The number of columns.
    pub width: i32,
    /// The number of rows.
    pub height: i32,
    /// The tiles row by row as run lengths, floor and wall by turns and floor first. A tile is
    /// wall if half or more of it stops the plain hero.
    pub walls: Vec<u32>,
    /// The shape of its tiles.
    #[serde(default, skip_serializing_if = "is_square")]
    #[cfg_attr(test, ts(optional, as = "Option<_>"))]
    pub tiling: Tiling,
    /// Its terrain and its fine walls, if it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub ground: Option<PackedGround>,
    /// For a hexagonal or staggered map from Tiled, where a point is among the pixels that Tiled
    /// draws: `[a, b, c, d, e, f]` puts `[x, y]` at `[a x + c y + e, b x + d y + f]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub pixels: Option<[f64; 6]>,
    /// The asset that describes its layers, if it is drawn from its own images.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub art: Option<String>,
    /// The column and row of each door tile. `walls` has these as floor.
    #[serde(default)]
    pub doors: Vec<[i32; 2]>,
    /// Words to write on the floor.
    #[serde(default)]
    pub labels: Vec<Label>,
    /// The ways to other maps.
    #[serde(default)]
    pub portals: Vec<Portal>,
    /// The zones that have a `look`.
    #[serde(default)]
    pub zones: Vec<Zone>,
    /// How to draw it, as the game file says.
    #[serde(default, skip_serializing_if = "Appearance::is_empty")]
    #[cfg_attr(test, ts(optional, type = "Appearance"))]
    pub look: Appearance,
}

impl Map {
    /// A map with these walls, and as yet nothing else.
    pub fn new(name: impl Into<String>, grid: &Grid) -> Self {
        Self::with_ground(name, &grid.clone().into(), Surfaces::WALL)
    }

    /// A map with this ground, on which `blocking` stops the plain hero, and as yet nothing else.
    pub fn with_ground(name: impl Into<String>, ground: &Ground, blocking: Surfaces) -> Self {
        let is_plain = ground.cells_per_tile() == 1 && !ground.has_terrain();
        let (mut walls, mut run) = (Vec::new(), 0);
        for tile in tiles_of(ground) {
            if is_mostly(ground, tile, blocking) != (walls.len() % 2 == 1) {
                walls.push(std::mem::take(&mut run));
            }
            run += 1;
        }
        walls.push(run);
        Self {
            name: name.into(),
            width: ground.columns(),
            height: ground.rows(),
            walls,
            tiling: ground.tiling(),
            ground: (!is_plain).then(|| PackedGround::new(ground)),
            ..Self::default()
        }
    }

    /// All of its ground, with doors as floor, or `None` if that does not add up.
    pub fn ground(&self) -> Option<Ground> {
        if let Some(packed) = &self.ground {
            return packed.unpack(self.tiling, self.width, self.height);
        }
        let (grid, mut ground) =
            (self.grid()?, Ground::new(self.tiling, self.width, self.height, 1)?);
        for tile in tiles_of(&ground).filter(|&tile| grid.is_wall(tile)) {
            ground.set(tile, Surface::WALL);
        }
        Some(ground)
    }

    /// Its `walls`, or `None` if the size is out of range or the runs do not add up to it.
    pub fn grid(&self) -> Option<Grid> {
        let mut grid = Grid::new(self.width, self.height)?;
        let tiles: u64 = self.walls.iter().copied().map(u64::from).sum();
        if tiles != (self.width * self.height) as u64 {
            return None;
        }
        let mut start = 0;
        for (index, &run) in self.walls.iter().enumerate() {
            let end = start + run as i32;
            if index % 2 == 1 {
                for tile in start..end {
                    grid.set_wall(Tile::new(tile % self.width, tile / self.width), true);
                }
            }
            start = end;
        }
        Some(grid)
    }
}

/// Words on the floor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Label {
    /// The x of their centre.
    pub x: f64,
    /// The y of their centre.
    pub y: f64,
    /// The words.
    pub text: String,
}

impl Label {
    /// From a centre in units.
    pub fn new(at: Vec2, text: impl Into<String>) -> Self {
        let [x, y] = at.to_tiles();
        Self { x, y, text: text.into() }
    }
}

/// An area that carries a hero who walks into it elsewhere.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Portal {
    /// Its name.
    pub name: String,
    /// Its x, y, width and height.
    pub area: [f64; 4],
    /// The name of the map that it leads to.
    pub to: String,
}

impl Portal {
    /// From its top left corner and its size, in units.
    pub fn new(name: impl Into<String>, corner: Vec2, size: Vec2, to: impl Into<String>) -> Self {
        Self { name: name.into(), area: area(corner, size), to: to.into() }
    }
}

/// An area that means something to the game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Zone {
    /// Its name.
    pub name: String,
    /// Its x, y, width and height.
    pub area: [f64; 4],
    /// How to draw it, as the game file says.
    #[serde(default)]
    #[cfg_attr(test, ts(type = "Appearance"))]
    pub look: Appearance,
}

impl Zone {
    /// From its top left corner and its size, in units.
    pub fn new(name: impl Into<String>, corner: Vec2, size: Vec2, look: Appearance) -> Self {
        Self { name: name.into(), area: area(corner, size), look }
    }
}

fn is_square(tiling: &Tiling) -> bool {
    *tiling == Tiling::Square
}

fn area(corner: Vec2, size: Vec2) -> [f64; 4] {
    [corner.x, corner.y, size.x, size.y].map(crate::to_tiles)
}
