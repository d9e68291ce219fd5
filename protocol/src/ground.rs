//! What a map is made of, and the bit planes that are drawn from it.

use crate::limits::MAX_TERRAINS;
use crate::{Grid, Paged, TILE, Tile, Tiling, Vec2};

/// How finely hexagons and triangles are drawn on a plane, in cells to a tile.
const RASTER: i32 = 8;
/// Half the diagonal of such a cell, with a little for rounding.
const RASTER_ERROR: i32 = 368;
/// Radii are rounded up to this, so that bodies of nearly one size share a plane.
const RADIUS_STEP: i32 = TILE / 32;

/// What a piece of ground is: floor, wall, or one of the game's terrains.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Surface(pub u8);

impl Surface {
    /// It stops nothing.
    pub const FLOOR: Self = Self(0);
    /// It stops walking, sight and shots.
    pub const WALL: Self = Self(1);
    /// How many there can be.
    pub const COUNT: usize = MAX_TERRAINS + 2;

    /// The game's terrain of this index, which is below [`MAX_TERRAINS`].
    pub const fn terrain(index: usize) -> Self {
        Self(index as u8 + 2)
    }

    /// Its index among the game's terrains, unless it is floor or wall.
    pub fn terrain_index(self) -> Option<usize> {
        usize::from(self.0).checked_sub(2)
    }
}

/// A set of surfaces, with a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Surfaces(pub u64);

impl Surfaces {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// Wall alone.
    pub const WALL: Self = Self::NONE.with(Surface::WALL);

    /// Whether it holds a surface.
    #[inline]
    pub const fn contains(self, surface: Surface) -> bool {
        self.0.unbounded_shr(surface.0 as u32) & 1 == 1
    }

    /// These and one more.
    pub const fn with(self, surface: Surface) -> Self {
        Self(self.0 | 1_u64.unbounded_shl(surface.0 as u32))
    }

    /// These but for some.
    pub const fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    /// Each of them, in order.
    pub fn iter(self) -> impl Iterator<Item = Surface> {
        (0..Surface::COUNT as u8).map(Surface).filter(move |&surface| self.contains(surface))
    }
}

impl FromIterator<Surface> for Surfaces {
    fn from_iter<I: IntoIterator<Item = Surface>>(surfaces: I) -> Self {
        surfaces.into_iter().fold(Self::NONE, Self::with)
    }
}

/// A map's surfaces, one for each *cell*. A square tile is cut into 1, 2, 4 or 8 cells each way,
/// and a hexagon or a triangle is one cell. Everything outside the map is wall.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ground {
    tiling: Tiling,
    walls: Grid,
    /// Row by row, the surface of each cell that is not wall, and what lies under each that is.
    /// It is empty until there is any terrain.
    terrain: Paged<Surface, 4096>,
}

impl Ground {
    /// All floor. `None` if `cells_per_tile` does not suit the tiling, or if the map would be
    /// empty, wider or higher than [`MAX_MAP_SIDE`](crate::limits::MAX_MAP_SIDE), or have planes of
    /// more than [`MAX_CELLS`](crate::limits::MAX_CELLS).
    pub fn new(tiling: Tiling, columns: i32, rows: i32, cells_per_tile: i32) -> Option<Self> {
        let walls = match tiling {
            Tiling::Square => Grid::of_cells(
                columns.checked_mul(cells_per_tile)?,
                rows.checked_mul(cells_per_tile)?,
                cells_per_tile,
            )?,
            _ => {
                let [width, height] = raster_size(tiling.extent(columns, rows));
                let is_allowed = cells_per_tile == 1 && Grid::is_allowed(width, height, RASTER);
                is_allowed.then(|| Grid::new(columns, rows))??
            }
        };
        Some(Self { tiling, walls, terrain: Paged::default() })
    }

    /// The shape of its tiles.
    #[inline]
    pub fn tiling(&self) -> Tiling {
        self.tiling
    }

    /// The cells along one side of a tile.
    #[inline]
    pub fn cells_per_tile(&self) -> i32 {
        TILE / self.walls.cell()
    }

    /// Its width in tiles.
    pub fn columns(&self) -> i32 {
        self.width() / self.cells_per_tile()
    }

    /// Its height in tiles.
    pub fn rows(&self) -> i32 {
        self.height() / self.cells_per_tile()
    }

    /// Its width in cells.
    #[inline]
    pub fn width(&self) -> i32 {
        self.walls.width()
    }

    /// Its height in cells.
    #[inline]
    pub fn height(&self) -> i32 {
        self.walls.height()
    }

    /// Its width and height in units.
    pub fn extent(&self) -> Vec2 {
        self.tiling.extent(self.columns(), self.rows())
    }

    /// A bit for each cell, which is set for a wall. To move or look, use a [`plane`](Self::plane).
    pub fn walls(&self) -> &Grid {
        &self.walls
    }

    /// Whether any cell has ever held terrain.
    #[inline]
    pub fn has_terrain(&self) -> bool {
        !self.terrain.is_empty()
    }

    /// The cell that covers a point.
    #[inline]
    pub fn cell_at(&self, point: Vec2) -> Tile {
        match self.tiling {
            Tiling::Square => self.walls.cell_at(point),
            tiling => tiling.tile_at(point),
        }
    }

    /// The middle of a cell.
    #[inline]
    pub fn centre(&self, cell: Tile) -> Vec2 {
        match self.tiling {
            Tiling::Square => self.walls.centre(cell),
            tiling => tiling.centre(cell),
        }
    }

    /// The cells of a tile, row by row.
    pub fn cells_of(&self, tile: Tile) -> impl Iterator<Item = Tile> + use<> {
        let side = self.cells_per_tile();
        let first = Tile::new(tile.column.saturating_mul(side), tile.row.saturating_mul(side));
        (0..side * side).map(move |n| Tile::new(first.column | (n % side), first.row | (n / side)))
    }

    /// What a cell is.
    #[inline]
    pub fn surface(&self, cell: Tile) -> Surface {
        if self.walls.is_wall(cell) { Surface::WALL } else { self.beneath(cell) }
    }

    /// What is at a point.
    #[inline]
    pub fn surface_at(&self, point: Vec2) -> Surface {
        self.surface(self.cell_at(point))
    }

    /// What a cell would be with no wall or shut door on it.
    #[inline]
    pub fn beneath(&self, cell: Tile) -> Surface {
        let has_any = self.has_terrain() && self.walls.contains(cell);
        if has_any { self.terrain[self.index_of(cell)] } else { Surface::FLOOR }
    }

    /// Changes a cell, unless it is off the map. A wall keeps what was there beneath it.
    pub fn set(&mut self, cell: Tile, surface: Surface) {
        self.walls.set_wall(cell, surface == Surface::WALL);
        if surface == Surface::WALL || !self.walls.contains(cell) || self.beneath(cell) == surface {
            return;
        }
        if self.terrain.is_empty() {
            self.terrain = Paged::filled(Surface::FLOOR, (self.width() * self.height()) as usize);
        }
        self.terrain.set(self.index_of(cell), surface);
    }

    /// Walls up a whole tile, as a door does, or bares what is beneath it.
    pub fn set_shut(&mut self, tile: Tile, shut: bool) {
        self.cells_of(tile).for_each(|cell| self.walls.set_wall(cell, shut));
    }

    /// The room that a plane keeps for a body round the lines between tiles' centres. Bodies for
    /// which it is the same can share a plane. It is zero on squares, and for a radius of zero.
    ///
    /// A hexagon's edge is shorter than most bodies are wide. So that any body which fits on a tile
    /// can also step to the next, the corners of the walls on either side give way for it.
    pub fn clearance(&self, radius: i32) -> i32 {
        if self.tiling == Tiling::Square || radius <= 0 {
            return 0;
        }
        (radius.min(TILE / 2) + RADIUS_STEP - 1) / RADIUS_STEP * RADIUS_STEP + RASTER_ERROR
    }

    /// The bit plane on which these surfaces are walls, for a body of this radius, or with a radius
    /// of zero for a thin line. Walls always are.
    pub fn plane(&self, blocking: Surfaces, radius: i32) -> Grid {
        let mut plane = match self.tiling {
            Tiling::Square if blocking == Surfaces::WALL || !self.has_terrain() => {
                return self.walls.clone();
            }
            Tiling::Square => self.walls.clone(),
            tiling => {
                let [width, height] = raster_size(self.extent());
                Grid::blank(width, height, RASTER, tiling)
            }
        };
        self.redraw(&mut plane, blocking, radius, Vec2::ZERO, self.extent());
        plane
    }

    /// Brings a [`plane`](Self::plane) up to date after a change to cells whose centres are in the
    /// box from `corner` to `far_corner`.
    pub fn redraw(
        &self,
        plane: &mut Grid,
        blocking: Surfaces,
        radius: i32,
        corner: Vec2,
        far_corner: Vec2,
    ) {
        let (blocking, clearance) = (blocking.with(Surface::WALL), self.clearance(radius));
        let margin = if self.tiling == Tiling::Square { 0 } else { 2 * TILE };
        let first = plane.cell_at(corner - Vec2::new(margin, margin));
        let last = plane.cell_at(far_corner + Vec2::new(margin, margin));
        for row in first.row.max(0)..=last.row.min(plane.height() - 1) {
            for column in first.column.max(0)..=last.column.min(plane.width() - 1) {
                let cell = Tile::new(column, row);
                plane.set_wall(cell, self.blocks(plane.centre(cell), blocking, clearance));
            }
        }
    }

    #[inline]
    fn index_of(&self, cell: Tile) -> usize {
        (cell.row * self.width() + cell.column) as usize
    }

    #[inline]
    fn blocks(&self, point: Vec2, blocking: Surfaces, clearance: i32) -> bool {
        let is_open = |cell: &Tile| !blocking.contains(self.surface(*cell));
        let (tiling, cell) = (self.tiling, self.cell_at(point));
        let is_on_a_way = |from: Tile| {
            tiling.neighbours(from).filter(is_open).chain([from]).any(|to| {
                let nearest = point.nearest_between(tiling.centre(from), tiling.centre(to));
                point.is_within(nearest, clearance)
            })
        };
        !is_open(&cell)
            && (clearance == 0 || !tiling.neighbours(cell).filter(is_open).any(is_on_a_way))
    }
}

/// Square tiles, with these walls and no terrain.
impl From<Grid> for Ground {
    fn from(walls: Grid) -> Self {
        Self { tiling: Tiling::Square, walls, terrain: Paged::default() }
    }
}

fn raster_size(extent: Vec2) -> [i32; 2] {
    [extent.x, extent.y].map(|units| (units.max(0) as u32).div_ceil((TILE / RASTER) as u32) as i32)
}
