//! Who is where, counted once a tick after heroes have moved and before monsters do.

use pincer_protocol::{TILE, Vec2};

use crate::body::{Bodies, Slot};
use crate::buckets::{Buckets, Marker};
use crate::stage::Stage;

/// Bodies larger than this are kept apart, so that one giant does not widen every search.
const LARGE: i32 = TILE * 3 / 4;

pub(crate) struct Census {
    small: Buckets,
    large: Buckets,
    /// The dead too, since their players still watch.
    heroes: Buckets,
    /// The living of each team that monsters hunt, in cells that suit the range of senses.
    teams: Vec<Buckets>,
    /// The farthest that a monster moves between the census and the end of the tick.
    staleness: i32,
}

impl Census {
    pub(crate) fn new(stage: &Stage) -> Self {
        let rules = stage.rules();
        Self {
            small: Buckets::new(2 * TILE),
            large: Buckets::new(8 * TILE),
            heroes: Buckets::new(16 * TILE),
            teams: rules.teams.iter().map(|_| Buckets::new(8 * TILE)).collect(),
            staleness: rules.kinds.iter().map(|kind| kind.step * 3 / 2).max().unwrap_or(0),
        }
    }

    pub(crate) fn take(&mut self, bodies: &Bodies, stage: &Stage) {
        for body in bodies.iter() {
            let marker = Marker { at: body.at, radius: body.radius, slot: body.handle.slot };
            let point = Marker { radius: 0, ..marker };
            if body.is_hero() {
                self.heroes.add(point);
            }
            if body.is_alive() {
                if body.radius > LARGE { &mut self.large } else { &mut self.small }.add(marker);
                if stage.hunted_teams() >> body.team & 1 == 1 {
                    self.teams[usize::from(body.team)].add(point);
                }
            }
        }
        [&mut self.small, &mut self.large, &mut self.heroes]
            .into_iter()
            .chain(&mut self.teams)
            .for_each(Buckets::sort);
    }

    /// Every living body, in an order that keeps its neighbours in the cache.
    pub(crate) fn in_spatial_order(&self) -> impl Iterator<Item = Slot> {
        self.small.markers().iter().chain(self.large.markers()).map(|marker| marker.slot)
    }

    /// Visits each living body whose edge was within `distance` of `at`.
    #[inline]
    pub(crate) fn near(&self, at: Vec2, distance: i32, mut visit: impl FnMut(&Marker)) {
        self.small.near(at, distance, &mut visit);
        self.large.near(at, distance, &mut visit);
    }

    /// As [`Census::near`], but wide enough to hold all that have come that near since.
    pub(crate) fn maybe_near(&self, at: Vec2, distance: i32, visit: impl FnMut(&Marker)) {
        self.near(at, distance + self.staleness, visit);
    }

    /// Visits each living member of `teams`, a bit mask, whose centre was within `distance`.
    pub(crate) fn members_near(
        &self,
        teams: u64,
        at: Vec2,
        distance: i32,
        mut visit: impl FnMut(&Marker),
    ) {
        for (_, members) in self.teams.iter().enumerate().filter(|(team, _)| teams >> team & 1 == 1)
        {
            members.near(at, distance, &mut visit);
        }
    }

    pub(crate) fn has_hero_near(&self, at: Vec2, distance: i32) -> bool {
        self.heroes.has_any_near(at, distance)
    }
}
