//! Where a layer's nodes lie, and what must be floor for one to be open.

use pincer_protocol::movement::fits;
use pincer_protocol::{Grid, Ground, TILE, Tile, Tiling, Vec2};

use crate::{TileRect, Walker};

/// A larger radius counts as this.
const MAX_RADIUS: i32 = 8 * TILE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lattice {
    /// On squares. A node is the smallest block of squares that holds the body, and is named by the
    /// top left one. The squares are the ground's cells, or whole tiles for a body that keeps to those.
    Blocks {
        /// The logarithm of a square's side in units.
        shift: u32,
        /// The squares along a block's side.
        size: i32,
    },
    /// On hexagons and triangles. A node is a tile, which is open with so much room round its centre.
    Centres { tiling: Tiling, room: i32 },
}

impl Lattice {
    pub(crate) fn new(ground: &Ground, walker: &Walker) -> Self {
        let radius = walker.radius.clamp(1, MAX_RADIUS);
        match ground.tiling() {
            Tiling::Square => {
                let side = if walker.on_tiles { TILE } else { ground.walls().cell() };
                Self::Blocks { shift: side.ilog2(), size: (2 * radius + side - 1) / side }
            }
            // Its plane leaves it a way between any two open tiles.
            tiling if radius <= TILE / 2 => Self::Centres { tiling, room: 1 },
            // With this much room at both ends of a step, it is clear all the way.
            tiling => Self::Centres { tiling, room: Vec2::new(radius, TILE / 2).length() + 2 },
        }
    }

    #[inline]
    pub(crate) fn tiling(self) -> Tiling {
        if let Self::Centres { tiling, .. } = self { tiling } else { Tiling::Square }
    }

    /// The distance between neighbouring nodes.
    #[inline]
    pub(crate) fn pitch(self) -> i32 {
        if let Self::Blocks { shift, .. } = self { 1 << shift } else { TILE }
    }

    #[inline]
    pub(crate) fn node_at(self, point: Vec2) -> Tile {
        match self {
            Self::Blocks { shift, size } => {
                let index = |part: i32| part.saturating_sub((size - 1) << (shift - 1)) >> shift;
                Tile::new(index(point.x), index(point.y))
            }
            Self::Centres { tiling, .. } => tiling.tile_at(point),
        }
    }

    /// The node that stands on the same square of ground as a point.
    #[inline]
    pub(crate) fn node_sharing(self, point: Vec2) -> Tile {
        match self {
            Self::Blocks { shift, size } => {
                Tile::new(point.x >> shift, point.y >> shift).offset(-size / 2, -size / 2)
            }
            Self::Centres { tiling, .. } => tiling.tile_at(point),
        }
    }

    /// Whether nodes lie on the corners of squares. Each then stands on the square that is below
    /// it and to the right, and a step is all on one square.
    #[inline]
    pub(crate) fn is_on_corners(self) -> bool {
        matches!(self, Self::Blocks { size, .. } if size % 2 == 0)
    }

    #[inline]
    pub(crate) fn point_of(self, node: Tile) -> Vec2 {
        match self {
            Self::Blocks { shift, size } => {
                Vec2::new(2 * node.column + size, 2 * node.row + size) * (1 << (shift - 1))
            }
            Self::Centres { tiling, .. } => tiling.centre(node),
        }
    }

    pub(crate) fn is_open(self, walls: &Grid, node: Tile) -> bool {
        match self {
            Self::Blocks { shift, size } => {
                let corner = Vec2::new(node.column, node.row) * (1 << shift);
                let last = corner + Vec2::new(1, 1) * ((size << shift) - 1);
                walls.is_open(walls.cell_at(corner), walls.cell_at(last))
            }
            Self::Centres { tiling, room } => fits(walls, tiling.centre(node), room),
        }
    }

    /// The nodes that depend on the cells whose centres are in a box, and some others. They may be
    /// off the map.
    pub(crate) fn nodes_over(self, corner: Vec2, far_corner: Vec2) -> TileRect {
        match self {
            Self::Blocks { shift, size } => TileRect {
                first: Tile::new(corner.x >> shift, corner.y >> shift).offset(1 - size, 1 - size),
                last: Tile::new(far_corner.x >> shift, far_corner.y >> shift),
            },
            Self::Centres { tiling, room } => {
                let around = if room > 1 { 3 + 2 * room / TILE } else { 1 };
                TileRect {
                    first: tiling.tile_at(corner).offset(-around, -around),
                    last: tiling.tile_at(far_corner).offset(around, around),
                }
            }
        }
    }

    /// Every node, with the closed ones as walls.
    pub(crate) fn nodes(self, ground: &Ground, walls: &Grid) -> Grid {
        if let Self::Blocks { size, .. } = self
            && self.pitch() == walls.cell()
        {
            return eroded(walls, size);
        }
        let mut nodes = Grid::new(ground.columns(), ground.rows()).expect("it is a map's size");
        for node in TileRect::of(&nodes).tiles() {
            nodes.set_wall(node, !self.is_open(walls, node));
        }
        nodes
    }
}

/// The centres of a tile's top left and bottom right cells.
pub(crate) fn cell_centres(ground: &Ground, tile: Tile) -> [Vec2; 2] {
    let inset = (TILE - ground.walls().cell()) / 2;
    [-inset, inset].map(|offset| ground.tiling().centre(tile) + Vec2::new(offset, offset))
}

/// Closes each cell whose block holds a wall, at a cost that does not grow with the size.
fn eroded(walls: &Grid, size: i32) -> Grid {
    let mut nodes = walls.clone();
    if size == 1 {
        return nodes;
    }
    let mut wide_rows_below = vec![0; walls.width() as usize];
    for row in (0..walls.height()).rev() {
        let mut floor_to_the_right = 0;
        for (column, wide_rows) in wide_rows_below.iter_mut().enumerate().rev() {
            let node = Tile::new(column as i32, row);
            floor_to_the_right = (floor_to_the_right + 1) * i32::from(!walls.is_wall(node));
            *wide_rows = (*wide_rows + 1) * i32::from(floor_to_the_right >= size);
            nodes.set_wall(node, *wide_rows < size);
        }
    }
    nodes
}
