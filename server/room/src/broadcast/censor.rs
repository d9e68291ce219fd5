//! Events, bolts and areas, less whatever would give a hidden entity away.
//!
//! Each function gives what a perspective may be told of one thing, if anything.

use pincer_protocol::{Area, Bolt, EntityId, Event, EventKind, TILE, Vec2};
use pincer_sim::{Perspective, World};

/// Stands for a hidden entity where the protocol has no way to say nobody. No entity has this id.
const SOMEONE: EntityId = EntityId(0);
/// How far from a hidden user its bolts and beams begin to show.
const MUZZLE: i32 = 2 * TILE;
/// What happens this near to a body happens where it stands.
const UNDERFOOT: i32 = TILE;
/// The time that a bolt has left would tell where it began, so it is rounded up to this many ticks.
const FLIGHT_ROUNDING: u32 = 1 << 10;
/// How many points of a beam are tried, to find where it comes out of the fog.
const BEAM_POINTS: i32 = 16;

pub(super) struct Censor<'a> {
    pub(super) world: &'a World,
    pub(super) perspective: Perspective<'a>,
    /// The room's tick, by which bolts are counted.
    pub(super) tick: u32,
}

impl Censor<'_> {
    pub(super) fn with_hero(&self, hero: EntityId) -> Self {
        Self { perspective: self.perspective.with_hero(hero), ..*self }
    }

    pub(super) fn event(&self, mut event: Event) -> Option<Event> {
        let (sight, at) = (&self.perspective, event.at);
        let is_told = match &mut event.kind {
            EventKind::Attack { by, .. } => {
                sight.witnessed(*by, at) && (self.stands_at(*by, at) || sight.sees(at))
            }
            EventKind::Hit { by, target, .. } => {
                *by = self.name(*by).unwrap_or(SOMEONE);
                sight.witnessed(*target, at)
            }
            EventKind::Hurt { by, target, .. }
            | EventKind::Heal { by, target, .. }
            | EventKind::Death { by, target } => {
                *by = by.and_then(|by| self.name(by));
                sight.witnessed(*target, at)
            }
            EventKind::BoltEnd { .. } => sight.sees(at),
            EventKind::Pickup { by, target, .. } => {
                sight.witnessed(*by, at) && sight.witnessed(*target, at)
            }
            _ => false,
        };
        is_told.then_some(event)
    }

    /// A bolt shows only out of the fog, and one that may have been shot from hiding is told as if
    /// it had just begun.
    pub(super) fn bolt(&self, mut bolt: Bolt) -> Option<Bolt> {
        let (at, by) = (bolt.at(self.tick), self.name(bolt.by));
        let is_flying = self.tick.saturating_sub(bolt.launched) < bolt.ticks;
        let is_at_muzzle = by.is_none() && at.is_within(bolt.from, MUZZLE) && {
            // A homing bolt starts afresh at each turn.
            self.world.entity(bolt.by).is_none_or(|shooter| at.is_within(shooter.at, 2 * MUZZLE))
        };
        if !is_flying || is_at_muzzle || !self.perspective.sees(at) {
            return None;
        }
        if by.is_none() || self.perspective.must_see(bolt.by) {
            (bolt.by, bolt.from, bolt.launched) = (by.unwrap_or(SOMEONE), at, self.tick);
            bolt.ticks = bolt.ticks.next_multiple_of(FLIGHT_ROUNDING);
        }
        Some(bolt)
    }

    /// An area shows if any part is out of the fog, but never says where a hidden user stands.
    pub(super) fn area(&self, mut area: Area) -> Option<Area> {
        let (sight, user) = (&self.perspective, area.by);
        area.by = user.and_then(|user| self.name(user));
        let is_on_user = area.follows || user.is_some_and(|user| self.stands_at(user, area.at));
        let is_own_warning = |by| area.began < area.lands && !sight.must_see(by);
        if area.by.is_some_and(|by| is_on_user || is_own_warning(by)) {
            return Some(area);
        }
        if area.width == 0 {
            let rim = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)].map(|(x, y)| Vec2::new(x, y));
            let is_seen = |&way: &Vec2| sight.sees(area.at + way * (area.reach * 7 / 8));
            return (!is_on_user && rim.iter().any(is_seen)).then_some(area);
        }
        let step = (area.reach / BEAM_POINTS).max(TILE / 2);
        let first = if area.by.is_some() { 0 } else { MUZZLE };
        let mut cuts = (first..area.reach).step_by(step as usize);
        let cut = cuts.find(|&cut| sight.sees(area.at + area.aim.offset(cut)))?;
        (area.at, area.reach) = (area.at + area.aim.offset(cut), area.reach - cut);
        area.follows = false;
        Some(area)
    }

    fn name(&self, id: EntityId) -> Option<EntityId> {
        self.perspective.knows(id).then_some(id)
    }

    fn stands_at(&self, id: EntityId, at: Vec2) -> bool {
        self.world.entity(id).is_some_and(|entity| entity.at.is_within(at, UNDERFOOT))
    }
}

/// The entities that an event names.
pub(super) fn named_in(event: &Event) -> [Option<EntityId>; 2] {
    match event.kind {
        EventKind::Attack { by, .. } => [Some(by), None],
        EventKind::Hit { by, target, .. } | EventKind::Pickup { by, target, .. } => {
            [Some(by), Some(target)]
        }
        EventKind::Hurt { by, target, .. }
        | EventKind::Heal { by, target, .. }
        | EventKind::Death { by, target } => [by, Some(target)],
        _ => [None; 2],
    }
}
