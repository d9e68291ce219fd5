//! What a monster knows of where its target is.

use pincer_protocol::{EntityId, TILE, Vec2};

use super::Actor;
use super::search::Search;
use crate::body::{Body, Slot};
use crate::rules::TeamId;

/// How long a sighting serves the rest of a team, whose looks fall in other ticks.
const SHARED_MS: u32 = 300;
/// How long a blow shows where its dealer stands, if that stays put.
const REVEALED_MS: u32 = 2000;
/// A target that is this near to where it was last sensed has not gone anywhere.
const SAME_SPOT: i32 = TILE * 3 / 2;
/// How many times its `memory` it may take over the walk to where it lost its target.
const LONGEST_WALK: u32 = 4;

#[derive(Default)]
pub(super) struct Trail {
    /// Where the target was when it was last sensed, and how it was moving.
    at: Vec2,
    course: Vec2,
    /// When it last sensed its target, was hurt by it, or was called to it.
    last_contact: u32,
    revealed_until: u32,
    is_warm: bool,
    /// For the target that it has lost, or with none for a noise.
    pub(super) search: Option<Box<Search>>,
}

impl Trail {
    /// Keeps its target in mind, and tells it nothing of where that is.
    pub(super) fn remind(&mut self, tick: u32) {
        self.last_contact = tick;
    }

    /// Call when it has sensed its target, or been told of it.
    pub(super) fn pick_up(&mut self, target: &Body, tick: u32) {
        self.locate(target);
        self.last_contact = tick;
    }

    /// Call when all that it knows of its target is where that struck from, and when.
    pub(super) fn reveal(&mut self, actor: &Actor, from: Vec2, tick: u32) {
        let revealed_until = tick + actor.world.rules().ticks(REVEALED_MS);
        *self = Self { at: from, last_contact: tick, revealed_until, ..Self::default() };
    }

    fn locate(&mut self, target: &Body) {
        (self.at, self.course, self.is_warm, self.search) = (target.at, target.drift, true, None);
    }

    /// Call at each look that does not find the target. Unless its team has, it may begin a search.
    pub(super) fn miss(&mut self, actor: &Actor, target: &Body, reports: &Reports) {
        if let Some(sighting) = reports.latest(actor, target) {
            let travel = sighting.course.length() * (actor.world.tick - sighting.tick) as i32;
            if target.at.is_within(sighting.at, SAME_SPOT + travel) {
                return self.locate(target);
            }
            (self.at, self.course, self.search) = (sighting.at, sighting.course, None);
        }
        if self.search.is_some() {
            return;
        }
        let has_stayed = target.at.is_within(self.at, SAME_SPOT);
        // It went out of sight at some time since the last look.
        if std::mem::take(&mut self.is_warm) && has_stayed {
            self.at = target.at;
        }
        // Hunting one that has stayed put is going to where it was last seen, and the tactic does
        // that better. Striking it takes more than that.
        let would_strike_blind = || {
            actor.world.tick >= self.revealed_until
                && actor.can_strike(actor.farthest_attack(), target)
        };
        if !has_stayed || would_strike_blind() {
            self.search = Some(Box::new(Search::new(self.at, self.course)));
        }
    }

    /// While it searches: the tick after its last contact.
    pub(super) fn lost_since(&self) -> Option<u32> {
        self.search.as_ref().map(|_| self.last_contact + 1)
    }

    /// Whether it has gone without its target for `memory`, and has been to look for it.
    pub(super) fn is_cold(&self, actor: &Actor) -> bool {
        let (elapsed, memory) = (actor.world.tick - self.last_contact, actor.brain.memory);
        let is_pending = self.search.as_ref().is_some_and(|search| search.is_pending());
        elapsed > memory && (!is_pending || elapsed > LONGEST_WALK * memory)
    }
}

/// When each team last sensed each body that it hunts, so that those who share a target share
/// what they sense of it. It is by team, and then by the body's slot.
#[derive(Default)]
pub(super) struct Reports(Vec<Vec<Sighting>>);

#[derive(Clone, Copy, Default)]
struct Sighting {
    of: EntityId,
    by: EntityId,
    tick: u32,
    at: Vec2,
    course: Vec2,
}

/// A sighting on its way to the team.
pub(super) struct Report {
    team: TeamId,
    slot: Slot,
    sighting: Sighting,
}

impl Report {
    #[inline]
    pub(super) fn of(actor: &Actor, target: &Body) -> Self {
        let (of, by, tick) = (target.handle.id, actor.body.handle.id, actor.world.tick);
        let sighting = Sighting { of, by, tick, at: target.at, course: target.drift };
        Self { team: actor.body.side.team, slot: target.handle.slot, sighting }
    }
}

impl Reports {
    pub(super) fn add(&mut self, report: Report) {
        let (team, slot) = (usize::from(report.team), report.slot as usize);
        if self.0.len() <= team {
            self.0.resize_with(team + 1, Vec::new);
        }
        let by_slot = &mut self.0[team];
        if by_slot.len() <= slot {
            by_slot.resize(slot + 1, Default::default());
        }
        by_slot[slot] = report.sighting;
    }

    /// A teammate's fresh sighting.
    fn latest(&self, actor: &Actor, target: &Body) -> Option<Sighting> {
        let by_slot = self.0.get(usize::from(actor.body.side.team))?;
        by_slot.get(target.handle.slot as usize).copied().filter(|sighting| {
            sighting.of == target.handle.id
                && sighting.by != actor.body.handle.id
                && actor.world.tick - sighting.tick <= actor.world.rules().ticks(SHARED_MS)
        })
    }
}
