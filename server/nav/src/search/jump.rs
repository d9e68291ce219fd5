//! From one node to the jump points that follow it.

use pincer_protocol::Tile;

use super::Query;
use super::frontier::{Arrival, DIAGONAL, Frontier, Node, STRAIGHT, cost_in_the_open};
use crate::lanes::{Direction, Lanes, Stop};
use crate::{Layer, TileRect};

/// A diagonal jump is queued again after this many steps. That bounds the work of one expansion,
/// and spares a short search on open ground from sweeping the whole map.
const MAX_DIAGONAL_STEPS: u32 = 16;

/// Work is counted in the steps of a scan, which are the cheapest thing done.
const STEPS_PER_UNIT: u32 = 512;
const SCAN_WORK: u32 = STEPS_PER_UNIT / 2;
const OFFER_WORK: u32 = STEPS_PER_UNIT * 3;
const EXPANSION_WORK: u32 = STEPS_PER_UNIT * 7;

pub(super) struct Jumper<'a> {
    frontier: &'a mut Frontier,
    layer: &'a Layer,
    goal: Tile,
    /// The goal's place in the lanes of each direction.
    goal_places: [usize; 4],
    barrier: Option<TileRect>,
    work: u32,
}

impl<'a> Jumper<'a> {
    pub(super) fn new(layer: &'a Layer, query: &Query, frontier: &'a mut Frontier) -> Self {
        let near_map = |tile: Tile| {
            let nodes = layer.nodes();
            Tile::new(tile.column.clamp(-1, nodes.width()), tile.row.clamp(-1, nodes.height()))
        };
        let barrier =
            query.avoid.filter(|barrier| barrier.contains(barrier.first)).map(|barrier| TileRect {
                first: near_map(barrier.first),
                last: near_map(barrier.last),
            });
        let goal_places = Direction::ALL.map(|direction| layer.lanes(direction).place(query.to));
        Self { frontier, layer, goal: query.to, goal_places, barrier, work: 0 }
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<Node> {
        self.frontier.pop()
    }

    /// Offers every jump point that follows a node, and returns the units of work done.
    #[inline]
    pub(super) fn expand(&mut self, node: Node) -> u32 {
        self.work = EXPANSION_WORK;
        let Node { tile, cost, .. } = node;
        match node.arrival {
            Arrival::Start | Arrival::Step => {
                for direction in Direction::ALL {
                    self.go_straight(tile, cost, direction);
                    self.go_diagonally(tile, cost, direction);
                }
            }
            Arrival::Straight(direction) => {
                self.go_straight(tile, cost, direction);
                let (right, left) = (direction.turned(1), direction.turned(3));
                for (side, diagonal) in [(right, direction), (left, left)] {
                    let beside = side.advance(tile, 1);
                    if self.is_closed(direction.advance(beside, -1)) & !self.is_closed(beside) {
                        self.go_straight(tile, cost, side);
                        self.go_diagonally(tile, cost, diagonal);
                    }
                }
            }
            Arrival::Diagonal(direction) => {
                self.go_straight(tile, cost, direction);
                self.go_straight(tile, cost, direction.turned(1));
                self.go_diagonally(tile, cost, direction);
            }
        }
        self.work / STEPS_PER_UNIT
    }

    #[inline]
    fn offer(&mut self, node: Tile, cost: u64, arrival: Arrival) {
        self.work += OFFER_WORK;
        self.frontier.offer(node, cost, cost_in_the_open(node, self.goal), arrival);
    }

    #[inline]
    fn is_closed(&self, node: Tile) -> bool {
        let lanes = self.layer.lanes(Direction::East);
        lanes.is_closed(lanes.place(node)) || self.is_barred(node)
    }

    #[inline]
    fn is_barred(&self, node: Tile) -> bool {
        self.barrier.is_some_and(|barrier| barrier.contains(node))
    }

    #[inline]
    fn go_straight(&mut self, from: Tile, cost: u64, direction: Direction) {
        let lanes = self.layer.lanes(direction);
        self.scan(lanes, lanes.place(from), from, cost, direction);
    }

    /// Offers the goal or the next jump point in a direction, and says whether the first step is open.
    #[inline(always)]
    fn scan(
        &mut self,
        lanes: &Lanes,
        place: usize,
        from: Tile,
        cost: u64,
        direction: Direction,
    ) -> bool {
        let mut stop = lanes.scan(place);
        self.work += SCAN_WORK + stop.steps as u32;
        if let Some(barrier) = self.barrier {
            stop = stop_for_barrier(barrier, from, direction, stop);
        }
        // Every lane ends in a closed node, so a place before the stop is in this lane.
        let to_goal = self.goal_places[direction as usize].wrapping_sub(place);
        if to_goal < stop.steps as usize {
            stop = Stop { steps: to_goal as i32, is_closed: false };
        }
        if !stop.is_closed {
            let cost = cost + stop.steps as u64 * STRAIGHT;
            self.offer(direction.advance(from, stop.steps), cost, Arrival::Straight(direction));
        }
        stop.steps > i32::from(stop.is_closed)
    }

    /// Steps between `direction` and the next clockwise, and scans in both from each node. Those
    /// nodes are not queued: what they find is offered as following the node being expanded.
    fn go_diagonally(&mut self, mut at: Tile, mut cost: u64, direction: Direction) {
        let other = direction.turned(1);
        if self.is_closed(direction.advance(at, 1)) | self.is_closed(other.advance(at, 1)) {
            return;
        }
        let (lanes, other_lanes) = (self.layer.lanes(direction), self.layer.lanes(other));
        let step = other.advance(direction.advance(Tile::new(0, 0), 1), 1);
        for steps in 1..MAX_DIAGONAL_STEPS + 1 {
            (at, cost) = (at.offset(step.column, step.row), cost + DIAGONAL);
            let place = lanes.place(at);
            if lanes.is_closed(place) || self.is_barred(at) {
                return;
            }
            if steps == MAX_DIAGONAL_STEPS || at == self.goal {
                return self.offer(at, cost, Arrival::Diagonal(direction));
            }
            let is_open = self.scan(lanes, place, at, cost, direction)
                & self.scan(other_lanes, other_lanes.place(at), at, cost, other);
            if !is_open {
                return;
            }
        }
    }
}

/// Cuts a scan short where it runs into a barrier, or passes the end of one beside it.
///
/// The barrier may also hide a jump point of the layer's own. Stopping there does no harm, since
/// expansion looks again.
fn stop_for_barrier(barrier: TileRect, from: Tile, direction: Direction, stop: Stop) -> Stop {
    let extent = |axis: Direction| {
        let [a, b] =
            [barrier.first, barrier.last].map(|end| axis.measure(end) - axis.measure(from));
        (a.min(b), a.max(b))
    };
    let ((near, far), (left, right)) = (extent(direction), extent(direction.turned(1)));
    if left <= 0 && 0 <= right && (1..=stop.steps).contains(&near) {
        Stop { steps: near, is_closed: true }
    } else if (left == 1 || right == -1) && (1..stop.steps).contains(&(far + 1)) {
        Stop { steps: far + 1, is_closed: false }
    } else {
        stop
    }
}
