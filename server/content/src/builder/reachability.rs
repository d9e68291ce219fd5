//! Finds places that walls cut off from the heroes, even with every door open. Terrain does not
//! count, since an archer across a moat is where it was meant to be.

use std::collections::{HashMap, HashSet};

use pincer_nav::{Layer, Region, TileRect, Walker};
use pincer_protocol::{TILE, Vec2};
use pincer_sim::level::{Area, Place};
use pincer_sim::rules::Kind;
use pincer_sim::scenario::Scenario;

use super::LevelBuilder;
use crate::problem::quoted;

/// Nodes that are looked at in all. Places past it get the benefit of the doubt.
const BUDGET: usize = 1 << 26;

pub(crate) struct Reach {
    layer: Layer,
    reached: HashSet<Region>,
    budget: usize,
}

impl Reach {
    pub(crate) fn new(builder: &LevelBuilder, scenario: Option<&Scenario>) -> Self {
        let LevelBuilder { level, arrivals, .. } = builder;
        let layer =
            Layer::new(&level.ground, &Walker::new(TILE / 2 / level.ground.cells_per_tile()));
        let mut reach = Self { layer, reached: HashSet::new(), budget: BUDGET };
        let scripted = scenario.iter().flat_map(|it| &it.heroes).map(|hero| Place::At(hero.at));
        let drawn =
            level.anywhere.first().filter(|_| level.entries.is_empty()).copied().map(Place::Area);
        for start in level.entries.iter().copied().chain(drawn).chain(scripted) {
            let regions = reach.regions(start);
            reach.reached.extend(regions.into_iter().flatten());
        }
        if reach.reached.is_empty() {
            reach.reached.extend(reach.layer.largest_region());
        }
        for &arrival in arrivals {
            let regions = reach.regions(arrival);
            reach.reached.extend(regions.into_iter().flatten());
        }
        reach
    }

    pub(crate) fn warning(kind: &Kind) -> String {
        format!("this {} is sealed off: no way leads to it from the heroes", quoted(&kind.name))
    }

    /// With no floor in its place, a spawn moves, and only the simulation knows where to.
    pub(crate) fn is_sealed(&mut self, place: Place) -> bool {
        let regions = self.regions(place).unwrap_or_default();
        !regions.is_empty() && !regions.iter().any(|region| self.reached.contains(region))
    }

    pub(crate) fn is_in_wall(&mut self, place: Place) -> bool {
        self.regions(place).is_some_and(|regions| regions.is_empty())
    }

    /// From now on, counts only the region that has the most of `entries`, or the first such.
    pub(crate) fn keep_main_region(&mut self, entries: &[Place]) {
        let all: Vec<_> = entries.iter().filter_map(|&it| self.regions(it)).flatten().collect();
        let mut counts = HashMap::new();
        all.iter().for_each(|&region| *counts.entry(region).or_insert(0) += 1);
        self.reached = all.into_iter().rev().max_by_key(|it| counts[it]).into_iter().collect();
    }

    /// The regions that a place touches; `None` for anywhere, or past the budget.
    fn regions(&mut self, place: Place) -> Option<Vec<Region>> {
        let corners = match place {
            Place::At(point) => [point, point],
            Place::Area(Area { corner, size }) => [corner, corner + size - Vec2::new(1, 1)],
            Place::Anywhere => return None,
        };
        let [one, other] = corners.map(|point| self.layer.node_at(point));
        let TileRect { first, last } = TileRect::spanning(one, other);
        let area = (last.column - first.column + 1) * (last.row - first.row + 1);
        self.budget = self.budget.checked_sub(area as usize)?;
        let (layer, mut seen) = (&self.layer, HashSet::new());
        let mut regions: Vec<_> =
            TileRect { first, last }.tiles().filter_map(|tile| layer.region(tile)).collect();
        regions.dedup();
        regions.retain(|&region| seen.insert(region));
        Some(regions)
    }
}
