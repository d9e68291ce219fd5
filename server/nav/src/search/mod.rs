//! Exact shortest routes by jump point search (Harabor and Grastien, 2011 and 2014).
//!
//! Of equally short routes only the one that takes its diagonal steps first is followed. Such a
//! route turns only where a wall has just ended, and those nodes are marked in the layer's lanes,
//! so A* queues little else.

mod frontier;
mod jump;

use pincer_protocol::Tile;

use crate::{Layer, TileRect};
use frontier::Frontier;
use jump::Jumper;

/// A route to look for, between nodes of a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Query {
    /// The start.
    pub from: Tile,
    /// The goal.
    pub to: Tile,
    /// In units. The search gives up as soon as it knows that any route would be longer.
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
    /// [`Search::path`] is a shortest route.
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
    frontier: Frontier,
    path: Vec<Tile>,
}

impl Search {
    /// Drops what it was doing. No work is done until [`advance`](Self::advance).
    pub fn start(&mut self, query: Query) {
        self.query = Some(query);
        self.frontier.clear();
        self.path.clear();
    }

    /// Works until there is an answer or `budget` is zero. Any budget above zero makes progress,
    /// and the answer does not depend on how the work was divided.
    ///
    /// Pass the same layer each time, and start again if its doors have changed.
    pub fn advance(&mut self, layer: &Layer, budget: &mut u32) -> Progress {
        if let Some(query) = self.query.filter(|query| is_worth_trying(query, layer)) {
            if self.frontier.is_new() {
                self.frontier.begin(&query);
            }
            let mut jumper = Jumper::new(layer, &query, &mut self.frontier);
            loop {
                if *budget == 0 {
                    return Progress::Pending;
                }
                let Some(node) = jumper.frontier.pop() else { break };
                if node.tile == query.to {
                    self.frontier.trace(&mut self.path);
                    *budget = budget.saturating_sub(self.path.len() as u32);
                    break;
                }
                *budget = budget.saturating_sub(jumper.expand(node));
            }
        }
        self.query = None;
        if self.path.is_empty() { Progress::NoPath } else { Progress::Found }
    }

    /// The turning points from start to goal, both included; empty unless a route was found. Each
    /// leg is straight or exactly diagonal. From a node to itself, it is that one node.
    pub fn path(&self) -> &[Tile] {
        &self.path
    }

    /// The length of [`path`](Self::path), in tiles.
    pub fn length(&self) -> f64 {
        let leg = |ends: &[Tile]| {
            let (columns, rows) = (ends[1].column - ends[0].column, ends[1].row - ends[0].row);
            f64::from(columns * columns + rows * rows).sqrt()
        };
        self.path.windows(2).map(leg).fold(0.0, |total, length| total + length)
    }
}

fn is_worth_trying(query: &Query, layer: &Layer) -> bool {
    let is_avoided = |node| query.avoid.is_some_and(|barrier| barrier.contains(node));
    layer.region(query.from).is_some_and(|region| layer.region(query.to) == Some(region))
        && !is_avoided(query.from)
        && !is_avoided(query.to)
}
