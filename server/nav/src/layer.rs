//! The map as bodies of one size see it.

use pincer_protocol::{Grid, TILE, Tile, Vec2};

use crate::TileRect;
use crate::lanes::{Direction, Lanes};
use crate::regions::{Region, Regions};

/// The side of the smallest square of whole tiles that holds a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size(u8);

impl Size {
    /// Fits on one tile.
    pub const ONE: Self = Self(1);

    const MAX_RADIUS: i32 = 8 * TILE;

    /// For a round body. A radius over 8 tiles counts as 8.
    #[inline]
    pub fn of(radius: i32) -> Self {
        Self(((2 * radius.clamp(1, Self::MAX_RADIUS) + TILE - 1) / TILE) as u8)
    }

    /// The side, in tiles.
    #[inline]
    pub fn tiles(self) -> i32 {
        i32::from(self.0)
    }

    /// The nodes whose blocks hold a tile. Some may be off the map.
    fn nodes_over(self, tile: Tile) -> impl Iterator<Item = Tile> {
        TileRect { first: tile.offset(1 - self.tiles(), 1 - self.tiles()), last: tile }.tiles()
    }

    fn fits(self, walls: &Grid, node: Tile) -> bool {
        walls.is_open(node, node.offset(self.tiles() - 1, self.tiles() - 1))
    }

    /// Closes each node whose block holds a wall, at a cost that does not grow with the size.
    fn nodes(self, walls: &Grid) -> Grid {
        let mut nodes = walls.clone();
        if self == Self::ONE {
            return nodes;
        }
        let mut wide_rows_below = vec![0; walls.width() as usize];
        for row in (0..walls.height()).rev() {
            let mut floor_to_the_right = 0;
            for (column, wide_rows) in wide_rows_below.iter_mut().enumerate().rev() {
                let node = Tile::new(column as i32, row);
                floor_to_the_right = (floor_to_the_right + 1) * i32::from(!walls.is_wall(node));
                *wide_rows = (*wide_rows + 1) * i32::from(floor_to_the_right >= self.tiles());
                nodes.set_wall(node, *wide_rows < self.tiles());
            }
        }
        nodes
    }
}

/// The map for one [`Size`], on which such a body is a point.
///
/// A node is named by the top left tile of a block of that size. It is open when the whole block
/// is floor.
#[derive(Clone, Debug)]
pub struct Layer {
    size: Size,
    nodes: Grid,
    lanes: [Lanes; 4],
    regions: Regions,
}

impl Layer {
    /// `doors` are floor in `walls`.
    pub(crate) fn new(size: Size, walls: &Grid, doors: &[Tile]) -> Self {
        let nodes = size.nodes(walls);
        let lanes = Lanes::all(&nodes);
        let door_nodes = doors.iter().flat_map(|&door| size.nodes_over(door));
        let regions = Regions::new(&nodes, &lanes[Direction::East as usize], door_nodes);
        Self { size, nodes, lanes, regions }
    }

    /// The size that this layer is for.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// The node nearest to a point, open or not.
    #[inline]
    pub fn node_at(&self, point: Vec2) -> Tile {
        let inset = (self.size.tiles() - 1) * (TILE / 2);
        Tile::at(Vec2::new(point.x.saturating_sub(inset), point.y.saturating_sub(inset)))
    }

    /// The centre of a node's block.
    #[inline]
    pub fn point_of(&self, node: Tile) -> Vec2 {
        node.corner() + Vec2::new(TILE / 2, TILE / 2) * self.size.tiles()
    }

    /// Whether a body fits on a node.
    #[inline]
    pub fn is_open(&self, node: Tile) -> bool {
        !self.nodes.is_wall(node)
    }

    /// The nodes, with closed ones as walls.
    #[inline]
    pub fn nodes(&self) -> &Grid {
        &self.nodes
    }

    /// The region of an open node, in constant time.
    #[inline]
    pub fn region(&self, node: Tile) -> Option<Region> {
        self.is_open(node).then(|| self.regions.of(node))
    }

    /// The region that has the most nodes when all doors are open, or `None` if no node is open.
    /// While shut doors divide it, this is the part that holds its largest room.
    pub fn largest_region(&self) -> Option<Region> {
        self.regions.largest()
    }

    #[inline]
    pub(crate) fn lanes(&self, direction: Direction) -> &Lanes {
        &self.lanes[direction as usize]
    }

    /// Opens or closes a node that lies over a door. [`Self::rejoin_regions`] must follow.
    pub(crate) fn set_closed(&mut self, node: Tile, closed: bool) {
        if self.nodes.is_wall(node) != closed {
            self.nodes.set_wall(node, closed);
            self.lanes.iter_mut().for_each(|lanes| lanes.set_closed(node, closed));
        }
    }

    /// Follows a door that has changed in `walls`. [`Self::rejoin_regions`] must follow.
    pub(crate) fn follow_door(&mut self, walls: &Grid, door: Tile) {
        for node in self.size.nodes_over(door) {
            self.set_closed(node, !self.size.fits(walls, node));
        }
    }

    pub(crate) fn rejoin_regions(&mut self) {
        self.regions.rejoin(&self.nodes);
    }
}
