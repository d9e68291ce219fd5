//! The navigation that a world's monsters share, and its budget.
//!
//! The cheapest answer that will do is taken: region labels, then a line test, then the field
//! round the quarry, then a search.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Deref;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use pincer_nav::{DistanceField, Layer, LayerId, Progress, Query, Search, TileRect, is_clear};
use pincer_protocol::{EntityId, TILE, Tile, Vec2, to_units};

use super::Actor;
use super::foothold::{MAX_FOOTHOLD_DISTANCE, foothold_by, own_node};
use super::map_changes::{MapChange, MapChanges};
use crate::body::{Body, Handle};
use crate::rules::Rules;

/// Work a second for fields and short searches, and as much again for long ones. A unit is
/// about ten nanoseconds.
const WORK_PER_SECOND: u32 = 6_000_000;
const WORK_PER_MONSTER_SECOND: u32 = 200;
/// The most work for one search whose answer is wanted in the same tick.
const PROBE_WORK: u32 = 100_000;
/// How far a shared field reaches each way.
const FIELD_REACH: i32 = 20 * TILE;
/// How far a quarry may stray from its field's source before the field is made again.
const FIELD_SLACK: i32 = 2 * TILE;
const FIELD_IDLE_MS: u32 = 2000;

#[derive(Default)]
pub(super) struct Navigator {
    tick: u32,
    pub(super) changes: MapChanges,
    /// Work left in this tick for answers that are wanted at once.
    budget: u32,
    fields: BTreeMap<(EntityId, LayerId), SharedField>,
    scratch: [DistanceField; 2],
    probe: Search,
    /// Work left in this tick for those in `line`.
    line_budget: u32,
    /// Who waits for a long search. A monster stands in it once at most.
    line: VecDeque<Handle>,
    search: Search,
    /// The map's version when the search under way began.
    searching_since: Option<u32>,
}

#[derive(Default)]
struct SharedField {
    field: DistanceField,
    source: Option<Tile>,
    /// Where that is.
    centre: Vec2,
    /// Minds that work at once all store the same tick.
    last_used: AtomicU32,
}

impl SharedField {
    /// Whether it will do for a quarry at that node.
    fn serves(&self, layer: &Layer, quarry: Tile) -> bool {
        self.source.is_some_and(|source| {
            nodes_apart(source, quarry) <= layer.nodes_in(FIELD_SLACK)
                && is_open_between(layer, source, quarry)
        })
    }
}

/// How a mind holds the navigator. Minds that work at once can only read it, and one that asks for
/// more is run again when it has the navigator to itself.
pub(super) enum Access<'a> {
    Sole(&'a mut Navigator),
    Shared { navigator: &'a Navigator, was_refused: bool },
}

impl<'a> Access<'a> {
    pub(super) fn shared(navigator: &'a Navigator) -> Self {
        Self::Shared { navigator, was_refused: false }
    }

    /// The navigator to work with. On `None`, the caller must change nothing that it remembers.
    pub(super) fn sole(&mut self) -> Option<&mut Navigator> {
        match self {
            Self::Sole(navigator) => return Some(navigator),
            Self::Shared { was_refused, .. } => *was_refused = true,
        }
        None
    }

    pub(super) fn is_shared(&self) -> bool {
        matches!(self, Self::Shared { .. })
    }

    pub(super) fn was_refused(&self) -> bool {
        matches!(self, Self::Shared { was_refused: true, .. })
    }

    /// The [time](Layer) of the walk. `None` if this tick has no work left to find out.
    pub(super) fn walking_distance(&mut self, actor: &Actor, other: &Body) -> Option<i32> {
        let (at, layer) = (actor.body.at, actor.layer());
        if is_clear(actor.walls(), at, other.at, actor.body.radius.min(other.radius)) {
            return Some(layer.time(at, other.at));
        }
        let (from, to) = (own_node(actor)?, foothold_by(actor, other)?.node);
        if let Some((_, distance)) = self.field_to(actor, other.handle, from, to) {
            return Some(distance);
        }
        self.sole()?.probe(layer, Query::new(from, to)).map(|search| to_units(search.length()))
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
        let (layer, mut turns) = (actor.layer(), Vec::new());
        for node in std::iter::successors(Some(from), |&node| field.downhill(layer, node)) {
            layer.extend_path(&mut turns, node);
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
        let (layer, key) = (actor.layer(), (quarry.id, actor.body.layer));
        let reach = field_reach(layer);
        if self.budget == 0 || nodes_apart(from, to) > reach - layer.nodes_in(FIELD_SLACK) {
            return None;
        }
        let is_ready = |it: &SharedField| it.serves(layer, to) && it.field.known(from).is_some();
        if !self.fields.get(&key).is_some_and(is_ready) {
            self.sole()?.grow_field(key, layer, from, to);
        }
        let shared = self.fields.get(&key)?;
        shared.last_used.store(self.tick, Relaxed);
        let distance = shared.field.known(from)?;
        (distance <= (2 * reach + 2 - nodes_apart(from, shared.source?)) * layer.pitch())
            .then_some((&shared.field, distance))
    }
}

impl Deref for Access<'_> {
    type Target = Navigator;

    fn deref(&self) -> &Navigator {
        match self {
            Self::Sole(navigator) => navigator,
            Self::Shared { navigator, .. } => navigator,
        }
    }
}

impl Navigator {
    pub(super) fn begin_tick(&mut self, tick: u32, rules: &Rules, monsters: usize) {
        self.tick = tick;
        self.budget =
            (WORK_PER_SECOND + WORK_PER_MONSTER_SECOND * monsters as u32) / rules.tick_rate;
        self.line_budget = self.budget;
        let idle = rules.ticks(FIELD_IDLE_MS);
        if tick.is_multiple_of(idle) {
            self.fields.retain(|_, shared| *shared.last_used.get_mut() + idle > tick);
        }
    }

    /// Drops the fields that cover it. A long search goes on, or a busy door would starve it.
    pub(super) fn note_map_change(&mut self, change: MapChange) {
        self.changes.push(change);
        // To a window's corner on the widest tiling, and on by the largest body.
        let reach = change.extent + 2 * FIELD_REACH + MAX_FOOTHOLD_DISTANCE;
        for shared in self.fields.values_mut() {
            shared.source.take_if(|_| shared.centre.is_within(change.centre, reach));
        }
    }

    /// Changes whenever a door moves or the ground changes.
    pub(super) fn map_version(&self) -> u32 {
        self.changes.version()
    }

    /// Works on a quarry's field until it has the distance from a node, or cannot.
    fn grow_field(&mut self, key: (EntityId, LayerId), layer: &Layer, from: Tile, to: Tile) {
        let shared = self.fields.entry(key).or_default();
        if !shared.serves(layer, to) {
            shared.field.reset(&[to], to, field_reach(layer));
            (shared.source, shared.centre) = (Some(to), layer.point_of(to));
        }
        shared.field.distance(layer, from, &mut self.budget);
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

    /// The work that is left in this tick, to charge other work to.
    pub(super) fn budget(&mut self) -> &mut u32 {
        &mut self.budget
    }

    pub(super) fn queue_search(&mut self, monster: Handle) {
        self.line.push_back(monster);
    }

    pub(super) fn next_search(&self) -> Option<Handle> {
        self.line.front().copied().filter(|_| self.line_budget > 0)
    }

    pub(super) fn dequeue_search(&mut self) {
        self.line.pop_front();
        self.searching_since = None;
    }

    /// Call when a monster's layer is no longer the one that its search may have begun on.
    pub(super) fn restart_search_of(&mut self, monster: Handle) {
        self.searching_since.take_if(|_| self.line.front() == Some(&monster));
    }

    /// Whether the map has changed while the search of the first in line has been under way.
    pub(super) fn is_search_dated(&self) -> bool {
        self.searching_since.is_some_and(|version| version != self.map_version())
    }

    /// Works on the search of the first in line, starting it from `query` if need be.
    pub(super) fn search(&mut self, layer: &Layer, query: Query) -> (Progress, &[Tile]) {
        if self.searching_since.is_none() {
            self.searching_since = Some(self.map_version());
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

/// In nodes.
fn field_reach(layer: &Layer) -> i32 {
    layer.nodes_in(FIELD_REACH).min(DistanceField::MAX_REACH)
}

fn nodes_apart(a: Tile, b: Tile) -> i32 {
    (a.column - b.column).abs().max((a.row - b.row).abs())
}

/// Whether every node in the rectangle with these two corners is open.
pub(super) fn is_open_between(layer: &Layer, a: Tile, b: Tile) -> bool {
    let TileRect { first, last } = TileRect::spanning(a, b);
    layer.nodes().is_open(first, last)
}
