//! The broad phase: who is where. It is rebuilt each tick, after heroes move and before monsters.

use pincer_protocol::movement::step_on;
use pincer_protocol::{TILE, Vec2};

use crate::bodies::Bodies;
use crate::body::Slot;
use crate::rules::{Brain, Kind, Rules};
use crate::spatial_hash::{Place, Proxy, SpatialHash};

/// Bodies larger than this are kept apart, so that one giant does not widen every search.
const LARGE: i32 = TILE * 3 / 4;
/// A client's view runs on to the edge of a cell, and a hero covers ground between two looks.
const WAKE_MARGIN: i32 = 14 * TILE;

/// It is exact until the crowd moves. After that scripts may add, remove and teleport bodies, so
/// ask `WorldView::for_each_near` instead.
pub(crate) struct SpatialIndex {
    small: SpatialHash,
    large: SpatialHash,
    dead: SpatialHash,
    /// The dead too, since their players still watch.
    heroes: SpatialHash,
    /// The living of each team that monsters hunt, in cells that suit the range of senses.
    teams: Vec<SpatialHash>,
    /// One bit for each team that some monster looks out for.
    hunted_teams: u64,
    /// The farthest that a monster moves between a rebuild and the end of the tick.
    staleness: i32,
    /// How far from a hero a monster can be seen, or be called by another.
    earshot: i32,
}

impl SpatialIndex {
    pub(crate) fn new(rules: &Rules) -> Self {
        let mut index = Self {
            small: SpatialHash::new(2 * TILE),
            large: SpatialHash::new(8 * TILE),
            dead: SpatialHash::new(8 * TILE),
            heroes: SpatialHash::new(16 * TILE),
            teams: rules.teams.iter().map(|_| SpatialHash::new(8 * TILE)).collect(),
            hunted_teams: 0,
            staleness: 0,
            earshot: rules.view,
        };
        for kind in rules.kinds.iter().filter(|kind| kind.item().is_none()) {
            index.allow_for(kind, rules);
        }
        index
    }

    /// Call with each kind that is not as the game file has it, before a body of it moves.
    pub(crate) fn allow_for(&mut self, kind: &Kind, rules: &Rules) {
        let quickest = rules.terrains.iter().map(|terrain| terrain.speed).fold(1000, u32::max);
        let hasted = step_on(step_on(kind.step, rules.top_haste()), quickest);
        self.staleness = self.staleness.max(hasted * 3 / 2);
        let Some(brain) = kind.brain() else { return };
        self.hunted_teams |= rules.teams[usize::from(kind.team)].hostile;
        if brain.call > 0 {
            self.earshot = self.earshot.max(brain.sight.max(brain.hearing) + brain.call);
        }
    }

    pub(crate) fn rebuild(&mut self, bodies: &mut Bodies) {
        bodies.mark_indexed();
        for body in bodies.iter() {
            let proxy = Proxy::of(body);
            let point = Proxy { radius: 0, ..proxy };
            if body.is_hero() {
                self.heroes.add(point);
            }
            if !body.is_alive() {
                self.dead.add(point);
                continue;
            }
            if body.radius > LARGE { &mut self.large } else { &mut self.small }.add(proxy);
            if self.hunted_teams >> body.side.team & 1 == 1 {
                self.teams[usize::from(body.side.team)].add(point);
            }
        }
        [&mut self.small, &mut self.large, &mut self.dead, &mut self.heroes]
            .into_iter()
            .chain(&mut self.teams)
            .for_each(SpatialHash::sort);
    }

    pub(crate) fn staleness(&self) -> i32 {
        self.staleness
    }

    pub(crate) fn living(&self) -> usize {
        self.small.proxies().len() + self.large.proxies().len()
    }

    /// The living from one [`Place`] on, in an order that keeps neighbours close together.
    pub(crate) fn in_spatial_order(&self, from: usize) -> impl Iterator<Item = Slot> {
        self.small.proxies().iter().chain(self.large.proxies()).skip(from).map(|proxy| proxy.slot)
    }

    /// Visits each living body whose edge was within `distance` of `at`.
    #[inline]
    pub(crate) fn near(&self, at: Vec2, distance: i32, mut visit: impl FnMut(&Proxy)) {
        self.small.near(at, distance, &mut visit);
        self.large.near(at, distance, &mut visit);
    }

    /// The places of the first few of those, but for one. The last of `found` is scratch.
    #[inline]
    pub(crate) fn neighbours<'a, const N: usize>(
        &self,
        at: Vec2,
        distance: i32,
        but: Place,
        found: &'a mut [Place; N],
    ) -> &'a [Place] {
        let first_large = self.small.proxies().len() as Place;
        let count = self.small.gather((at, distance), (0, but), found, 0);
        let count = self.large.gather((at, distance), (first_large, but), found, count);
        &found[..count]
    }

    /// Visits each dead body whose centre was within `distance` of `at`.
    pub(crate) fn dead_near(&self, at: Vec2, distance: i32, visit: impl FnMut(&Proxy)) {
        self.dead.near(at, distance, visit);
    }

    /// Visits each living member of `teams`, a bit mask, whose centre was within `distance`.
    pub(crate) fn members_near(
        &self,
        teams: u64,
        at: Vec2,
        distance: i32,
        mut visit: impl FnMut(&Proxy),
    ) {
        for (_, members) in self.teams.iter().enumerate().filter(|(team, _)| teams >> team & 1 == 1)
        {
            members.near(at, distance, &mut visit);
        }
    }

    /// With no hero this near, a monster has nothing to sense, nobody to call it and nobody to see it.
    pub(crate) fn has_hero_to_wake(&self, at: Vec2, brain: &Brain) -> bool {
        self.heroes.has_any_near(at, self.earshot.max(brain.sight).max(brain.hearing) + WAKE_MARGIN)
    }
}
