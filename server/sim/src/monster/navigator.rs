//! The navigation that a world's monsters share, and its budget.
//!
//! The cheapest answer that will do is taken: region labels, then a line test, then the field
//! round the quarry, then a search.

use std::collections::{BTreeMap, VecDeque};

use pincer_nav::{DistanceField, Layer, Progress, Query, Search, Size, TileRect, is_clear};
use pincer_protocol::{EntityId, TILE, Tile, Vec2, to_units};

use super::Actor;
use crate::body::{Body, Handle};
use crate::rules::Rules;

/// Work a second for fields and short searches, and as much again for long ones. A unit is
/// about ten nanoseconds.
const WORK_PER_SECOND: u32 = 6_000_000;
const WORK_PER_MONSTER_SECOND: u32 = 200;
/// The most work for one search whose answer is wanted in the same tick.
const PROBE_WORK: u32 = 100_000;
/// How far a shared field reaches each way, in tiles.
const FIELD_REACH: i32 = 20;
/// How far a quarry may stray from its field's source, in tiles, before the field is made again.
const FIELD_SLACK: i32 = 2;
const FIELD_IDLE_MS: u32 = 2000;
/// How far from a point that it does not fit a body looks for one that it does, in tiles.
const MAX_FOOTHOLD_DISTANCE: i32 = 10;

#[derive(Default)]
pub(super) struct Navigator {
    tick: u32,
    map_version: u32,
    /// Work left in this tick for answers that are wanted at once.
    budget: u32,
    fields: BTreeMap<(EntityId, Size), SharedField>,
    scratch: [DistanceField; 2],
    probe: Search,
    /// Work left in this tick for those in `line`.
    line_budget: u32,
    /// Who waits for a long search. A monster stands in it once at most.
    line: VecDeque<Handle>,
    search: Search,
    search_is_under_way: bool,
}

#[derive(Default)]
struct SharedField {
    field: DistanceField,
    source: Option<Tile>,
    last_used: u32,
}

/// Where a body can stand in order to be at a point.
#[derive(Clone, Copy)]
pub(super) struct Foothold {
    pub(super) node: Tile,
    pub(super) at: Vec2,
}

impl Navigator {
    pub(super) fn begin_tick(&mut self, tick: u32, rules: &Rules, monsters: usize) {
        self.tick = tick;
        self.budget =
            (WORK_PER_SECOND + WORK_PER_MONSTER_SECOND * monsters as u32) / rules.tick_rate;
        self.line_budget = self.budget;
        let idle = rules.ticks(FIELD_IDLE_MS);
        if tick.is_multiple_of(idle) {
            self.fields.retain(|_, shared| shared.last_used + idle > tick);
        }
    }

    pub(super) fn invalidate_map(&mut self) {
        self.map_version += 1;
        self.fields.values_mut().for_each(|shared| shared.source = None);
        self.search_is_under_way = false;
    }

    /// Changes whenever a door moves.
    pub(super) fn map_version(&self) -> u32 {
        self.map_version
    }

    /// `None` if this tick has no time left to find out.
    pub(super) fn walking_distance(&mut self, actor: &Actor, other: &Body) -> Option<i32> {
        if is_clear(
            actor.world.walls(),
            actor.body.at,
            other.at,
            actor.body.radius.min(other.radius),
        ) {
            return Some(actor.body.at.distance(other.at));
        }
        let (from, to) = (own_node(actor)?, foothold_by(actor, other)?.node);
        if let Some((_, distance)) = self.field_to(actor, other.handle, from, to) {
            return Some(distance);
        }
        self.probe(actor.layer(), Query::new(from, to)).map(|search| to_units(search.length()))
    }

    /// The turning points of the way to a quarry, if its field has them.
    pub(super) fn descend(
        &mut self,
        actor: &Actor,
        quarry: Handle,
        from: Tile,
        to: Tile,
    ) -> Option<Vec<Tile>> {
        let (field, _) = self.field_to(actor, quarry, from, to)?;
        let mut turns = vec![from];
        let (mut node, mut course) = (from, (0, 0));
        while let Some(next) = field.downhill(actor.layer(), node) {
            let step = (next.column - node.column, next.row - node.row);
            if step == course {
                turns.pop();
            }
            turns.push(next);
            (node, course) = (next, step);
        }
        Some(turns)
    }

    /// The quarry's field and the distance on it, unless a shorter way could lie outside it.
    fn field_to(
        &mut self,
        actor: &Actor,
        quarry: Handle,
        from: Tile,
        to: Tile,
    ) -> Option<(&DistanceField, i32)> {
        if self.budget == 0 || tiles_apart(from, to) > FIELD_REACH - FIELD_SLACK {
            return None;
        }
        let layer = actor.layer();
        let shared = self.fields.entry((quarry.id, actor.body.profile.size)).or_default();
        let still_serves = |source: &Tile| {
            tiles_apart(*source, to) <= FIELD_SLACK && is_open_between(layer, *source, to)
        };
        let source = shared.source.filter(still_serves).unwrap_or_else(|| {
            shared.field.reset(&[to], to, FIELD_REACH);
            to
        });
        (shared.source, shared.last_used) = (Some(source), self.tick);
        let distance = shared.field.distance(layer, from, &mut self.budget)?;
        (distance <= (2 * FIELD_REACH + 2 - tiles_apart(from, source)) * TILE)
            .then_some((&shared.field, distance))
    }

    /// A finished search; `None` if there is no way, or no time to find it in this tick.
    pub(super) fn probe(&mut self, layer: &Layer, query: Query) -> Option<&Search> {
        let allowed = self.budget.min(PROBE_WORK);
        let mut left = allowed;
        self.probe.start(query);
        let found = allowed > 0 && self.probe.advance(layer, &mut left) == Progress::Found;
        self.budget -= allowed - left;
        found.then_some(&self.probe)
    }

    /// Two fields to use and forget, and the budget to charge them to; `None` if that is spent.
    pub(super) fn scratch(&mut self) -> Option<(&mut [DistanceField; 2], &mut u32)> {
        (self.budget > 0).then_some((&mut self.scratch, &mut self.budget))
    }

    pub(super) fn queue_search(&mut self, monster: Handle) {
        self.line.push_back(monster);
    }

    pub(super) fn next_search(&self) -> Option<Handle> {
        self.line.front().copied().filter(|_| self.line_budget > 0)
    }

    pub(super) fn dequeue_search(&mut self) {
        self.line.pop_front();
        self.search_is_under_way = false;
    }

    /// Works on the search of the first in line, starting it from `query` if need be.
    pub(super) fn search(&mut self, layer: &Layer, query: Query) -> (Progress, &[Tile]) {
        if !std::mem::replace(&mut self.search_is_under_way, true) {
            self.search.start(query);
        }
        match self.search.advance(layer, &mut self.line_budget) {
            Progress::Pending => {
                self.line_budget = 0;
                (Progress::Pending, &[])
            }
            Progress::NoPath => (Progress::NoPath, &[]),
            Progress::Found => (Progress::Found, self.search.path()),
        }
    }
}

fn tiles_apart(a: Tile, b: Tile) -> i32 {
    (a.column - b.column).abs().max((a.row - b.row).abs())
}

/// Whether every node in the rectangle with these two corners is open.
pub(super) fn is_open_between(layer: &Layer, a: Tile, b: Tile) -> bool {
    let TileRect { first, last } = TileRect::spanning(a, b);
    layer.nodes().is_open(first, last)
}

/// The node that a monster's routes start from. A round body can stand closer to a corner than
/// its square of tiles, so for a large one this may not be the nearest.
pub(super) fn own_node(actor: &Actor) -> Option<Tile> {
    let (layer, at) = (actor.layer(), actor.origin());
    let nearest = layer.node_at(at);
    if layer.is_open(nearest) {
        return Some(nearest);
    }
    let is_usable = |node: Tile| {
        layer.is_open(node)
            && is_clear(actor.world.walls(), at, layer.point_of(node), actor.body.radius * 3 / 4)
    };
    nearest_node(layer, at, 1 + actor.body.radius / TILE, is_usable)
}

/// Where a monster can stand to strike `other`, if it can walk there.
pub(super) fn foothold_by(actor: &Actor, other: &Body) -> Option<Foothold> {
    foothold(actor, other.at, || actor.reach(actor.farthest_attack(), other, Vec2::new(1, 1)))
}

/// Where a monster can stand at `point`, or within `reach` and sight of it, if it can walk there.
pub(super) fn foothold(
    actor: &Actor,
    point: Vec2,
    reach: impl FnOnce() -> i32,
) -> Option<Foothold> {
    let layer = actor.layer();
    let (region, node) = (layer.region(own_node(actor)?)?, layer.node_at(point));
    if let Some(found) = layer.region(node) {
        if found == region {
            return Some(Foothold {
                node,
                at: if actor.fits(point) { point } else { layer.point_of(node) },
            });
        }
        if actor.body.radius <= TILE / 2 {
            return None;
        }
    }
    let (reach, is_in_wall) = (reach(), actor.world.walls().is_wall(Tile::at(point)));
    let is_usable = |node: Tile| {
        let at = layer.point_of(node);
        layer.region(node) == Some(region)
            && at.is_within(point, reach)
            && (is_in_wall || actor.world.can_see(at, point))
    };
    let node =
        nearest_node(layer, point, (reach / TILE + 1).min(MAX_FOOTHOLD_DISTANCE), is_usable)?;
    Some(Foothold { node, at: layer.point_of(node) })
}

fn nearest_node(
    layer: &Layer,
    point: Vec2,
    tiles: i32,
    is_usable: impl Fn(Tile) -> bool,
) -> Option<Tile> {
    let centre = layer.node_at(point);
    let mut best: Option<(i32, Tile)> = None;
    for node in (-tiles..=tiles)
        .flat_map(|rows| (-tiles..=tiles).map(move |columns| centre.offset(columns, rows)))
    {
        let distance = point.distance(layer.point_of(node));
        if best.is_none_or(|(least, _)| distance < least) && is_usable(node) {
            best = Some((distance, node));
        }
    }
    best.map(|(_, node)| node)
}
