//! From one node to its neighbours. Costs here are times, in units.

use pincer_protocol::{Tile, Tiling};

use super::Query;
use super::frontier::{Arrival, Frontier, Node, STRAIGHT, cost_in_the_open};
use crate::Layer;

const EXPANSION_WORK: u32 = 20;
/// Overstating what is left by 2% costs a route no more than that, and spares the search all the
/// ways that are nearly as good.
const HASTE: f64 = 1.02;

pub(super) struct Stepper<'a> {
    layer: &'a Layer,
    query: &'a Query,
    /// The estimate of the time for each unit of distance.
    pace: f64,
}

impl<'a> Stepper<'a> {
    pub(super) fn new(layer: &'a Layer, query: &'a Query) -> Self {
        let haste = if query.max_length.is_some() { 1.0 } else { HASTE };
        Self { layer, query, pace: layer.costs().least_share() * haste }
    }

    /// The estimate of the time from a node to the goal.
    #[inline]
    pub(super) fn rest(&self, node: Tile) -> u64 {
        let Self { layer, query, pace } = *self;
        let distance = match layer.tiling() {
            Tiling::Square if !layer.has_diagonals => {
                let steps = node.column.abs_diff(query.to.column) + node.row.abs_diff(query.to.row);
                u64::from(steps) * layer.pitch() as u64
            }
            Tiling::Square => cost_in_the_open(node, query.to) * layer.pitch() as u64 / STRAIGHT,
            _ => layer.point_of(node).distance(layer.point_of(query.to)) as u64,
        };
        (distance as f64 * pace) as u64
    }

    /// Offers each neighbour of a node, and returns the units of work done.
    #[inline]
    pub(super) fn expand(&self, node: Node, frontier: &mut Frontier) -> u32 {
        for (next, time) in self.layer.neighbours(node.tile) {
            if !self.is_barred(node.tile, next) {
                frontier.offer(next, node.cost + time as u64, self.rest(next), Arrival::Step);
            }
        }
        EXPANSION_WORK
    }

    /// Whether a step enters what the query avoids, or cuts its corner.
    #[inline]
    fn is_barred(&self, from: Tile, to: Tile) -> bool {
        self.query.avoid.is_some_and(|barrier| {
            let corners = [Tile::new(from.column, to.row), Tile::new(to.column, from.row)];
            barrier.contains(to)
                || self.layer.tiling() == Tiling::Square
                    && corners.into_iter().any(|corner| barrier.contains(corner))
        })
    }
}
