//! The ground of a map while it is being drawn. It has whole tiles until a shape needs finer cells.

use std::collections::BTreeMap;

use pincer_protocol::limits::{MAX_CELLS, MAX_MAP_SIDE};
use pincer_protocol::{Ground, Surface, Surfaces, Tile, Tiling};

use super::options::Options;
use super::palette::Palette;
use super::raster::{Raster, Shape};
use crate::budget::Budget;
use crate::problem::quoted;

/// Cells to a tile for shapes, unless the game says otherwise.
const FINE: i32 = 4;

pub(super) struct Canvas<'a> {
    ground: Ground,
    /// Whether the shapes decide how fine the cells are.
    is_adaptive: bool,
    palette: &'a Palette,
    /// How many tiles' worth of each terrain a wall has covered.
    buried: BTreeMap<Surface, f64>,
}

/// The cells that a tile of a tileset covers, wherever it is put.
#[derive(Default)]
pub(super) struct Stamp {
    /// From the tile's first cell.
    cells: Vec<(Tile, Surface)>,
    cells_per_tile: i32,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(
        tiling: Tiling,
        size: [usize; 2],
        options: &Options<'a>,
    ) -> Result<Self, String> {
        let [columns, rows] = check_size(size)?;
        let setting = options.setting;
        Ok(Self {
            ground: ground(tiling, columns, rows, options.cells_per_tile.unwrap_or(1))?,
            is_adaptive: tiling == Tiling::Square
                && options.cells_per_tile.is_none()
                && !setting.is_on_tiles,
            palette: &setting.palette,
            buried: BTreeMap::new(),
        })
    }

    pub(super) fn ground(&self) -> &Ground {
        &self.ground
    }

    /// Whether a cell is, and will stay, a whole tile.
    pub(super) fn is_coarse(&self) -> bool {
        !self.is_adaptive && self.ground.cells_per_tile() == 1
    }

    /// Replaces whatever a tile has.
    pub(super) fn set(&mut self, tile: Tile, surface: Surface) {
        self.ground.cells_of(tile).for_each(|cell| self.ground.set(cell, surface));
    }

    /// Draws a shape, whose points are in tiles.
    pub(super) fn draw(
        &mut self,
        shape: &Shape,
        surface: Surface,
        budget: &Budget,
    ) -> Result<(), String> {
        self.suit(shape)?;
        let (tiling, cells_per_tile) = (self.ground.tiling(), self.ground.cells_per_tile());
        let clip = [0..self.ground.width(), 0..self.ground.height()];
        Raster { tiling, cells_per_tile, clip, budget }.cover(shape, |it| self.blend(it, surface))
    }

    /// `shapes` are measured from the corner of a square tile.
    pub(super) fn make_stamp(
        &mut self,
        shapes: &[(Shape, Surface)],
        budget: &Budget,
    ) -> Result<Stamp, String> {
        shapes.iter().try_for_each(|(shape, _)| self.suit(shape))?;
        let (mut cells, cells_per_tile) = (Vec::new(), self.ground.cells_per_tile());
        let clip = [self.ground.width(), self.ground.height()].map(|side| -side..side);
        let raster = Raster { tiling: Tiling::Square, cells_per_tile, clip, budget };
        for (shape, surface) in shapes {
            // Counted first, which takes no memory.
            let mut count = 0;
            raster.cover(shape, |_| count += 1)?;
            budget.keep(count * size_of::<(Tile, Surface)>())?;
            raster.cover(shape, |cell| cells.push((cell, *surface)))?;
        }
        Ok(Stamp { cells, cells_per_tile })
    }

    pub(super) fn stamp(&mut self, stamp: &Stamp, at: Tile, budget: &Budget) -> Result<(), String> {
        let (side, finest) = (stamp.cells_per_tile, self.ground.cells_per_tile());
        let mut work = 0;
        for &(cell, surface) in &stamp.cells {
            let [column, row] = [(at.column, cell.column), (at.row, cell.row)]
                .map(|(tile, cell)| tile.saturating_mul(side).saturating_add(cell));
            let cell = Tile::new(column, row);
            if side == finest {
                self.blend(cell, surface);
                work += 1;
            } else {
                self.ground.cells_of(cell).for_each(|cell| self.blend(cell, surface));
                work += finest * finest;
            }
        }
        // A layer has paid for one cell of each of its tiles.
        if work > 1 { budget.spend(work.into()) } else { Ok(()) }
    }

    /// Warnings of rivers and the like that have had collision painted over most of them.
    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        let is_buried = |surface| {
            let cells = tiles(&self.ground).flat_map(|tile| self.ground.cells_of(tile));
            let left = cells.filter(|&cell| self.ground.surface(cell) == surface);
            self.buried.get(&surface).is_some_and(|&it| it > left.count() as f64 * self.cell_area())
        };
        let paints = self.palette.paints().filter(|(it, _)| !self.palette.is_barrier(*it));
        paints.filter(move |(surface, paint)| paint.blocks_walk && is_buried(*surface)).map(|(_, paint)| {
            format!(
                "walls cover most of the terrain {}, so nothing crosses it there, not even a shot; \
                 erase them, since it blocks walking by itself",
                quoted(&paint.name)
            )
        })
    }

    /// The ground, in whole tiles if its shapes came to no more than that.
    pub(super) fn finish(self) -> Ground {
        let fine = self.ground;
        if !self.is_adaptive || fine.cells_per_tile() == 1 {
            return fine;
        }
        let Some(mut whole) = Ground::new(Tiling::Square, fine.columns(), fine.rows(), 1) else {
            return fine;
        };
        for tile in tiles(&fine) {
            let surface = fine.surface_at(tile.centre());
            if fine.cells_of(tile).any(|cell| fine.surface(cell) != surface) {
                return fine;
            }
            whole.set(tile, surface);
        }
        whole
    }

    fn blend(&mut self, cell: Tile, surface: Surface) {
        let old = self.ground.surface(cell);
        if old.min(surface) == Surface::WALL && old != surface && self.ground.walls().contains(cell)
        {
            *self.buried.entry(old.max(surface)).or_default() += self.cell_area();
        }
        self.ground.set(cell, self.palette.blend(old, surface));
    }

    fn cell_area(&self) -> f64 {
        f64::from(self.ground.cells_per_tile()).powi(-2)
    }

    /// Makes the cells fine enough for a shape.
    fn suit(&mut self, shape: &Shape) -> Result<(), String> {
        if !self.is_adaptive || self.ground.cells_per_tile() == FINE || shape.is_whole() {
            return Ok(());
        }
        let fine = ground(Tiling::Square, self.ground.columns(), self.ground.rows(), FINE)
            .map_err(|why| format!("this does not cover whole tiles, and {why}"))?;
        let whole = std::mem::replace(&mut self.ground, fine);
        for tile in tiles(&whole).filter(|&tile| whole.surface(tile) != Surface::FLOOR) {
            self.set(tile, whole.surface(tile));
        }
        Ok(())
    }
}

/// A ground's tiles, row by row.
pub fn tiles(ground: &Ground) -> impl Iterator<Item = Tile> + use<> {
    let columns = ground.columns();
    (0..ground.rows()).flat_map(move |row| (0..columns).map(move |column| Tile::new(column, row)))
}

/// Whether any cell of a tile is one of these.
pub(crate) fn has_any(ground: &Ground, tile: Tile, surfaces: Surfaces) -> bool {
    ground.cells_of(tile).any(|cell| surfaces.contains(ground.surface(cell)))
}

pub(super) fn check_size(size @ [width, height]: [usize; 2]) -> Result<[i32; 2], String> {
    if size.iter().all(|side| (1..=MAX_MAP_SIDE as usize).contains(side)) {
        return Ok(size.map(|side| side as i32));
    }
    Err(format!("the map is {width} x {height}, but each side must be from 1 to {MAX_MAP_SIDE}"))
}

fn ground(tiling: Tiling, columns: i32, rows: i32, cells_per_tile: i32) -> Result<Ground, String> {
    Ground::new(tiling, columns, rows, cells_per_tile).ok_or_else(|| {
        let cells = |side: i32| i64::from(columns * side) * i64::from(rows * side);
        let fitting = [4, 2].into_iter().find(|&side| cells(side) <= MAX_CELLS.into());
        match tiling {
            Tiling::Square => format!(
                "at {cells_per_tile} cells to a tile's side, a map of {columns} x {rows} needs {} \
                 cells of the {MAX_CELLS} that it may have; set `cells_per_tile = {}` in its \
                 `[maps]` table",
                cells(cells_per_tile),
                fitting.unwrap_or(1)
            ),
            _ if cells_per_tile > 1 => {
                "`cells_per_tile` must be 1, since only square tiles are cut into cells".into()
            }
            _ => format!(
                "a map of {columns} x {rows} such tiles needs more than the {MAX_CELLS} cells that \
                 it may have; use squares, or split it into maps of up to 512 x 512 hexagons or \
                 400 x 400 triangles"
            ),
        }
    })
}
