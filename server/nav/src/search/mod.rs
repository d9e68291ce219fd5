//! Quickest routes: exact on plain squares, and otherwise within 2%.
//!
//! On plain squares they are found by jump point search (Harabor and Grastien, 2011 and 2014). Of
//! equally short routes only the one that takes its diagonal steps first is followed. Such a route
//! turns only where a wall has just ended, and those nodes are marked in the layer's lanes, so A*
//! queues little else.
//!
//! That route is also the quickest if it meets no slow ground and the map has no fast ground.
//! Otherwise, and on hexagons and triangles, A* goes a step at a time.

mod frontier;
mod jump;
mod step;

use pincer_protocol::{TILE, Tile, Tiling};

use crate::{Layer, TileRect};
use frontier::{Frontier, STRAIGHT, cost_in_the_open};
use jump::Jumper;
use step::Stepper;

/// A search by steps that queues more nodes than this settles for the shortest route.
const MAX_STEPPED_NODES: usize = 1 << 19;

/// A route to look for, between nodes of a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Query {
    /// The start.
    pub from: Tile,
    /// The goal.
    pub to: Tile,
    /// A [time](Layer). The search gives up as soon as it knows that any route would take longer.
    pub max_length: Option<i32>,
    /// Nodes that this search alone treats as closed.
    pub avoid: Option<TileRect>,
}

impl Query {
    /// With no limit and nothing to avoid.
    pub fn new(from: Tile, to: Tile) -> Self {
        Self { from, to, max_length: None, avoid: None }
    }
}

/// How a search stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The budget ran out.
    Pending,
    /// [`Search::path`] is a quickest route.
    Found,
    /// No route meets the query.
    NoPath,
}

/// A search that can be spread over many ticks, and used again. Its memory grows with the nodes
/// that it queues, and not with the map.
#[derive(Clone, Debug, Default)]
pub struct Search {
    /// `None` once there is an answer.
    query: Option<Query>,
    /// Whether the shortest route has been found, and may not be the quickest.
    is_improving: bool,
    frontier: Frontier,
    path: Vec<Tile>,
    length: f64,
}

impl Search {
    /// Drops what it was doing. No work is done until [`advance`](Self::advance).
    pub fn start(&mut self, query: Query) {
        (self.query, self.is_improving, self.length) = (Some(query), false, 0.0);
        self.frontier.clear();
        self.path.clear();
    }

    /// Works until there is an answer or `budget` is zero. Any budget above zero makes progress,
    /// and the answer does not depend on how the work was divided.
    ///
    /// Pass the same layer each time. If it has changed meanwhile, the answer may be out of date:
    /// a route through what has closed, or none through what has opened.
    pub fn advance(&mut self, layer: &Layer, budget: &mut u32) -> Progress {
        while let Some(query) = self.query {
            let progress = if !is_worth_trying(&query, layer) {
                Progress::NoPath
            } else if self.is_improving || layer.tiling() != Tiling::Square {
                self.step(layer, &query, budget)
            } else {
                self.jump(layer, &query, budget)
            };
            match progress {
                Progress::Pending => return progress,
                Progress::Found if !self.is_improving && !self.is_quickest(layer) => {
                    self.is_improving = true;
                    self.frontier.clear();
                }
                Progress::Found => self.query = None,
                Progress::NoPath => {
                    self.query = None;
                    self.path.clear();
                }
            }
        }
        if self.path.is_empty() { Progress::NoPath } else { Progress::Found }
    }

    /// The turning points from start to goal, both included, once a route is found. On squares each
    /// leg is straight or exactly diagonal, and on other tilings it is one step. From a node to
    /// itself, it is that one node.
    pub fn path(&self) -> &[Tile] {
        &self.path
    }

    /// The [time](Layer) that [`path`](Self::path) takes, in tiles.
    pub fn length(&self) -> f64 {
        self.length
    }

    fn jump(&mut self, layer: &Layer, query: &Query, budget: &mut u32) -> Progress {
        if self.frontier.len() == 0 {
            // On fast ground, a longer route may still be in time.
            let limit =
                query.max_length.map(|time| cost_of(layer.costs().farthest_in(time), layer));
            self.frontier.begin(query.from, cost_in_the_open(query.from, query.to), limit);
        }
        let mut jumper = Jumper::new(layer, query, &mut self.frontier);
        while *budget > 0 {
            let Some(node) = jumper.pop() else { return Progress::NoPath };
            if node.tile == query.to {
                return self.trace(layer, budget);
            }
            *budget = budget.saturating_sub(jumper.expand(node));
        }
        Progress::Pending
    }

    fn step(&mut self, layer: &Layer, query: &Query, budget: &mut u32) -> Progress {
        let stepper = Stepper::new(layer, query);
        if self.frontier.len() == 0 {
            let limit = query.max_length.map(|time| time.max(0) as u64);
            self.frontier.begin(query.from, stepper.rest(query.from), limit);
        }
        while *budget > 0 {
            if self.is_improving && self.frontier.len() > MAX_STEPPED_NODES {
                return Progress::Found;
            }
            let Some(node) = self.frontier.pop() else { return Progress::NoPath };
            if node.tile == query.to {
                return self.trace(layer, budget);
            }
            *budget = budget.saturating_sub(stepper.expand(node, &mut self.frontier));
        }
        Progress::Pending
    }

    /// Takes the way to the frontier's current node as the route.
    fn trace(&mut self, layer: &Layer, budget: &mut u32) -> Progress {
        self.path.clear();
        for node in self.frontier.trail() {
            // A jump goes diagonally first, and then straight.
            if let Some(&next) = self.path.last().filter(|_| layer.tiling() == Tiling::Square) {
                let (columns, rows) = (next.column - node.column, next.row - node.row);
                let diagonals = columns.abs().min(rows.abs());
                let bend = node.offset(columns.signum() * diagonals, rows.signum() * diagonals);
                layer.extend_path(&mut self.path, bend);
            }
            layer.extend_path(&mut self.path, node);
        }
        self.path.reverse();
        *budget = budget.saturating_sub(self.path.len() as u32);
        self.length = self.measure(layer, layer.is_uniform());
        Progress::Found
    }

    /// In tiles: the route's length, or else its time.
    fn measure(&self, layer: &Layer, by_length: bool) -> f64 {
        let leg = |ends: &[Tile]| {
            let (from, to) = (layer.point_of(ends[0]), layer.point_of(ends[1]));
            if by_length {
                ((to - from).dot(to - from) as f64).sqrt()
            } else {
                layer.time(from, to).into()
            }
        };
        self.path.windows(2).map(leg).fold(0.0, |total, units| total + units) / f64::from(TILE)
    }

    /// Whether no route can be quicker than the first that was found.
    fn is_quickest(&self, layer: &Layer) -> bool {
        layer.is_uniform()
            || layer.tiling() != Tiling::Square
            || layer.has_diagonals
                && self.length <= self.measure(layer, true) * layer.costs().least_share()
    }
}

/// A distance as jumps count it.
fn cost_of(distance: i32, layer: &Layer) -> u64 {
    distance.max(0) as u64 * STRAIGHT / layer.pitch() as u64
}

fn is_worth_trying(query: &Query, layer: &Layer) -> bool {
    let is_avoided = |node| query.avoid.is_some_and(|barrier| barrier.contains(node));
    layer.region(query.from).is_some_and(|region| layer.region(query.to) == Some(region))
        && query.max_length.is_none_or(|time| time >= 0)
        && !is_avoided(query.from)
        && !is_avoided(query.to)
}
