//! The map as one kind of walker finds it.

use pincer_protocol::{Grid, Ground, TILE, Tile, Tiling, Vec2};

use crate::costs::Costs;
use crate::lanes::{Direction, Lanes};
use crate::lattice::{Lattice, cell_centres};
use crate::regions::{Labels, Region, Regions};
use crate::{TileRect, Walker, Weights};

/// A walk no longer than this is too short for a way round slow ground to be worth finding.
const SHORT_WALK: i32 = 2 * TILE;
/// How exactly a line's crossing from one node to the next is found.
const PRECISION: i32 = TILE / 64;
/// What it counts for to step onto harmful ground or off it, however briefly.
const TOLL: i32 = TILE / 2;

/// The map for one [`Walker`], on which its body is a point.
///
/// Nodes are named by column and row. They are a tile apart, or a cell apart on fine ground, and
/// are open where the body fits. A *time* is in units: the distance that the body would cover in
/// that time on plain floor.
#[derive(Clone, Debug)]
pub struct Layer {
    lattice: Lattice,
    nodes: Grid,
    lanes: [Lanes; 4],
    labels: Labels,
    costs: Costs,
    pub(crate) has_diagonals: bool,
}

impl Layer {
    /// A layer by itself, for a map that has no doors and does not change.
    pub fn new(ground: &Ground, walker: &Walker) -> Self {
        Self::build(ground, &ground.plane(walker.blocked_by, walker.radius), walker, &[])
    }

    /// The same, for a body that fits on a tile and a map that has only walls.
    pub fn of_walls(walls: Grid) -> Self {
        Self::new(&walls.into(), &Walker::default())
    }

    pub(crate) fn build(ground: &Ground, walls: &Grid, walker: &Walker, doors: &[Tile]) -> Self {
        let lattice = Lattice::new(ground, walker);
        let nodes = lattice.nodes(ground, walls);
        let lanes = Lanes::all(&nodes);
        let over = |&door| {
            let [corner, far_corner] = cell_centres(ground, door);
            lattice.nodes_over(corner, far_corner).within(&nodes).tiles()
        };
        let labels = Labels::new(&nodes, lattice.tiling(), doors.iter().flat_map(over).collect());
        let costs = Costs::new(walker.weights.clone());
        let mut layer =
            Self { lattice, nodes, lanes, labels, costs, has_diagonals: walker.has_diagonals };
        layer.weigh(ground, TileRect::of(&layer.nodes));
        layer.regions();
        layer
    }

    pub(crate) fn is_for(&self, lattice: Lattice, walker: &Walker) -> bool {
        (self.lattice, &self.costs.weights, self.has_diagonals)
            == (lattice, &walker.weights, walker.has_diagonals)
    }

    /// The shape of the map's tiles.
    #[inline]
    pub fn tiling(&self) -> Tiling {
        self.lattice.tiling()
    }

    /// The distance between neighbouring nodes.
    #[inline]
    pub fn pitch(&self) -> i32 {
        self.lattice.pitch()
    }

    /// How many steps from node to node make a distance, rounded down.
    #[inline]
    pub fn nodes_in(&self, distance: i32) -> i32 {
        distance >> self.pitch().trailing_zeros()
    }

    /// The node nearest to a point, open or not.
    #[inline]
    pub fn node_at(&self, point: Vec2) -> Tile {
        self.lattice.node_at(point)
    }

    /// Where a body's centre is when it is on a node.
    #[inline]
    pub fn point_of(&self, node: Tile) -> Vec2 {
        self.lattice.point_of(node)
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

    /// The open nodes that are one step from a node, each with the time that the step takes. On
    /// squares they include the diagonal steps that cut no corner, if the walker has those.
    #[inline]
    pub fn neighbours(&self, node: Tile) -> impl Iterator<Item = (Tile, i32)> + use<> {
        let (mut steps, mut count) = ([(node, 0); 8], 0);
        let (here, is_on_corners) = (self.costs.weight(node), self.lattice.is_on_corners());
        let mut offer = |next: Tile, length: i32| {
            let is_open = self.is_open(next);
            if is_open {
                let [here, there] = match is_on_corners {
                    true => [self.costs.weight(TileRect::spanning(node, next).first); 2],
                    false => [here, self.costs.weight(next)],
                }
                .map(i32::from);
                steps[count] = (next, length * (here + there) / (2 * i32::from(Weights::PLAIN)));
                count += 1;
            }
            // Whether a diagonal may pass its corner.
            is_open && (!self.costs.is_harmful(next) || self.costs.is_harmful(node))
        };
        match self.tiling() {
            Tiling::Square => {
                let open = Direction::ALL.map(|way| offer(way.advance(node, 1), self.pitch()));
                for way in Direction::ALL {
                    if self.has_diagonals && open[way as usize] && open[way.turned(1) as usize] {
                        let corner = way.turned(1).advance(way.advance(node, 1), 1);
                        offer(corner, self.pitch() * 1448 / 1024);
                    }
                }
            }
            tiling => tiling.neighbours(node).for_each(|next| _ = offer(next, TILE)),
        }
        steps.into_iter().take(count)
    }

    /// Adds a node to a path, and on squares keeps only those at which the path turns.
    pub fn extend_path(&self, path: &mut Vec<Tile>, node: Tile) {
        let course = |from: Tile, to: Tile| (to.column.cmp(&from.column), to.row.cmp(&from.row));
        match path.as_mut_slice() {
            [.., last] if *last == node => {}
            [.., before, last]
                if self.tiling() == Tiling::Square
                    && course(*before, *last) == course(*last, node) =>
            {
                *last = node;
            }
            _ => path.push(node),
        }
    }

    /// The nearest node to a point that passes a test, looking so far each way.
    pub fn nearest_node(
        &self,
        point: Vec2,
        distance: i32,
        is_usable: impl Fn(Tile) -> bool,
    ) -> Option<Tile> {
        // No node of a ring is nearer than this for each ring inside it.
        let spacing = if self.tiling() == Tiling::Square { self.pitch() } else { TILE * 6 / 7 };
        let (centre, mut best) = (self.node_at(point), None::<(i32, i32, i32)>);
        for ring in 0..=distance / spacing {
            if best.is_some_and(|(least, ..)| least < (ring - 1) * spacing) {
                break;
            }
            for node in TileRect::around(centre, ring).rim() {
                let rank = (point.distance(self.point_of(node)), node.row, node.column);
                if best.is_none_or(|best| rank < best) && is_usable(node) {
                    best = Some(rank);
                }
            }
        }
        best.map(|(_, row, column)| Tile::new(column, row))
    }

    /// Whether the ground at a point harms its walkers.
    #[inline]
    pub fn is_harmful(&self, point: Vec2) -> bool {
        !self.is_uniform() && self.costs.is_harmful(self.lattice.node_sharing(point))
    }

    /// Whether all its ground takes the same time to cross.
    #[inline]
    pub fn is_uniform(&self) -> bool {
        self.costs.is_uniform()
    }

    /// Whether all the ground in the box round two points is as quick as plain floor, and no quicker.
    #[inline]
    pub fn is_plain(&self, from: Vec2, to: Vec2) -> bool {
        self.is_uniform()
            || self.is_plain_between(self.lattice.node_sharing(from), self.lattice.node_sharing(to))
    }

    #[inline]
    fn is_plain_between(&self, a: Tile, b: Tile) -> bool {
        let TileRect { first, last } = TileRect::spanning(a, b);
        // Rows and columns of other shapes zigzag, so a line may stray into the next.
        let margin = i32::from(self.tiling() != Tiling::Square);
        let area =
            TileRect { first: first.offset(-margin, -margin), last: last.offset(margin, margin) };
        self.costs.is_plain(area.within(&self.nodes))
    }

    /// The time that a straight walk takes, walls aside.
    #[inline]
    pub fn time(&self, from: Vec2, to: Vec2) -> i32 {
        if self.is_uniform() {
            return from.distance(to);
        }
        let weigh = |aside: Vec2| {
            self.weigh_line(
                [from + aside, to + aside].map(|it| (it, self.lattice.node_sharing(it))),
            )
        };
        let total = if self.tiling() == Tiling::Square {
            weigh(Vec2::ZERO)
        } else {
            // A line between two centres can run along an edge, and a walk strays to either side.
            let aside = (to - from).perpendicular().with_length(PRECISION);
            weigh(aside).max(weigh(-aside))
        };
        (total / i64::from(Weights::PLAIN)).min(i32::MAX.into()) as i32
    }

    /// A line's length times its weight, by halving it until each part is on one kind of ground.
    fn weigh_line(&self, [(from, a), (to, b)]: [(Vec2, Tile); 2]) -> i64 {
        let length = i64::from(from.distance(to));
        let [first, second] = [a, b].map(|node| i64::from(self.costs.weight(node)));
        let are_adjacent = self.tiling() == Tiling::Square
            && a.column.abs_diff(b.column) + a.row.abs_diff(b.row) == 1;
        if a == b || (first == second && (are_adjacent || self.is_plain_between(a, b))) {
            length * first
        } else if length <= PRECISION.into() {
            let mut touched = TileRect::spanning(a, b).tiles();
            let is_edge =
                touched.any(|node| self.costs.is_harmful(node) != self.costs.is_harmful(a));
            let toll = if is_edge { TOLL } else { 0 };
            length * (first + second) / 2 + i64::from(toll) * i64::from(Weights::PLAIN)
        } else {
            let middle = (from + to) / 2;
            let middle = (middle, self.lattice.node_sharing(middle));
            self.weigh_line([(from, a), middle]) + self.weigh_line([middle, (to, b)])
        }
    }

    /// Whether no other way could be much quicker than a straight walk that is clear of walls.
    #[inline]
    pub fn is_straight_quickest(&self, from: Vec2, to: Vec2) -> bool {
        if self.is_uniform() {
            return true;
        }
        let length = from.distance(to);
        let fair = if length <= SHORT_WALK {
            self.weight_at(from).min(self.weight_at(to)).max(Weights::PLAIN.into())
        } else {
            self.costs.lightest.into()
        };
        i64::from(self.time(from, to)) * 50
            <= i64::from(length) * fair * 51 / i64::from(Weights::PLAIN)
    }

    /// The region of an open node, in constant time.
    #[inline]
    pub fn region(&self, node: Tile) -> Option<Region> {
        self.is_open(node).then(|| self.regions().of(node))
    }

    /// The region that had the most nodes when the layer was built or its ground last changed, or
    /// `None` if no node was open. While shut doors divide it, this is the part that holds its
    /// largest room.
    pub fn largest_region(&self) -> Option<Region> {
        self.regions().largest()
    }

    #[inline]
    fn weight_at(&self, point: Vec2) -> i64 {
        self.costs.weight(self.lattice.node_sharing(point)).into()
    }

    #[inline]
    pub(crate) fn costs(&self) -> &Costs {
        &self.costs
    }

    #[inline]
    pub(crate) fn lanes(&self, direction: Direction) -> &Lanes {
        &self.lanes[direction as usize]
    }

    /// Catches up with cells whose centres are in a box, and returns an area if any of its nodes has
    /// opened or closed. If so, [`Self::rejoin_regions`] or [`Self::forget_regions`] must follow.
    pub(crate) fn follow(
        &mut self,
        ground: &Ground,
        walls: &Grid,
        corner: Vec2,
        far_corner: Vec2,
    ) -> Option<TileRect> {
        let area = self.lattice.nodes_over(corner, far_corner).within(&self.nodes);
        let mut is_reshaped = false;
        for node in area.tiles() {
            let closed = !self.lattice.is_open(walls, node);
            if self.nodes.is_wall(node) != closed {
                self.nodes.set_wall(node, closed);
                self.lanes.iter_mut().for_each(|lanes| lanes.set_closed(node, closed));
                is_reshaped = true;
            }
        }
        self.weigh(ground, area);
        is_reshaped.then_some(area)
    }

    /// Enough when only doors have changed.
    pub(crate) fn rejoin_regions(&mut self) {
        self.labels.rejoin(&self.nodes);
    }

    pub(crate) fn forget_regions(&mut self, area: TileRect) {
        self.labels.forget(area);
    }

    #[inline]
    pub(crate) fn regions(&self) -> &Regions {
        self.labels.regions(&self.nodes, self.lanes(Direction::East))
    }

    fn weigh(&mut self, ground: &Ground, area: TileRect) {
        if ground.has_terrain() && self.costs.weights != Weights::default() {
            for node in area.tiles() {
                let surface = ground.beneath(ground.cell_at(self.point_of(node)));
                self.costs.set(&self.nodes, node, surface);
            }
        }
    }
}
