//! Keeps one side's sightings up to date.
//!
//! What is seen is looked at again only now and then, and first by whoever saw it last. What is
//! unseen is looked for in every round, unless that has been costing more than the side's budget.

use pincer_protocol::{EntityId, TILE};

use super::eyes::{Eyes, Target};
use crate::body::Slot;
use crate::doors::Doors;
use crate::level::{Door, DoorTrigger};
use crate::rules::TeamId;
use crate::sightings::{HOLD_DISTANCE, Leaders, Observer, Seen, Sighting};
use crate::world_view::WorldView;

/// A sighting is trusted for this long, unless the entity moves this far.
const TRUST_MS: u32 = 200;
const TRUST_DISTANCE: i32 = TILE * 3 / 4;
/// One that cannot be renewed is held for this long, so that a body at an edge does not flicker.
const HOLD_MS: u32 = 400;
/// However crowded the map, everything is looked for this often.
const LONGEST_WAIT_MS: u32 = 1000;

/// What a round needs to know of a body or an item.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    pub(super) id: EntityId,
    pub(super) target: Target,
    /// `None` for an item.
    pub(super) team: Option<TeamId>,
    /// `None` unless it is a living body.
    pub(super) eye: Option<Slot>,
    pub(super) is_hero: bool,
}

/// What all sides share in one round.
pub(super) struct Round<'a> {
    pub(super) number: u32,
    pub(super) world: &'a WorldView<'a>,
    pub(super) subjects: &'a [Subject],
    pub(super) doors: &'a Doors,
    pub(super) leaders: &'a Leaders,
    /// The lines that one side may try for unseen heroes, and as many for all else.
    pub(super) budget: usize,
}

pub(super) struct Sight {
    observer: Observer,
    pub(super) eyes: Eyes,
    /// Whether each door was open when it was last seen.
    pub(super) doors: Vec<bool>,
    /// In how many rounds each unseen monster or item is looked for once, and likewise each hero.
    waits: [u32; 2],
}

impl Sight {
    pub(super) fn new(observer: Observer, doors: &[Door]) -> Self {
        let doors = doors.iter().map(|door| door.open).collect();
        Self { observer, eyes: Eyes::new(), doors, waits: [1; 2] }
    }

    pub(super) fn update(&mut self, round: &Round, seen: &mut Seen) {
        self.find_eyes(round);
        self.look_for_entities(round, seen);
        self.look_at_doors(round);
    }

    fn find_eyes(&mut self, round: &Round) {
        let Observer { team, loner } = self.observer;
        if let Some(loner) = loner {
            let body = round.world.bodies.find(loner).filter(|body| body.is_alive());
            return self.eyes.set(body.map(|body| (body.handle.slot, body.at)).into_iter());
        }
        let members = round.subjects.iter().filter(|it| it.team == Some(team));
        self.eyes.set(members.filter_map(|it| Some((it.eye?, it.target.at))));
    }

    fn look_for_entities(&mut self, round: &Round, seen: &mut Seen) {
        let (world, now, rules) = (round.world, round.number, round.world.rules());
        let [trust, hold, longest_wait] =
            [TRUST_MS, HOLD_MS, LONGEST_WAIT_MS].map(|ms| rules.ticks(ms));
        let (mut near, mut costs) = (Vec::new(), [0; 2]);
        for &Subject { id, target, team, is_hero, .. } in round.subjects {
            if !self.eyes.may_reach(target.at, target.range(world))
                || !round.leaders.must_see(self.observer, (id, team), rules)
            {
                continue;
            }
            let last = seen.get(&id).copied();
            let is_within = |last: &Sighting, rounds, distance| {
                now - last.round < rounds && last.at.is_within(target.at, distance)
            };
            let wait = self.waits[usize::from(is_hero)];
            let is_due = match &last {
                Some(last) => !is_within(last, trust, TRUST_DISTANCE),
                None => now.wrapping_add(id.0).is_multiple_of(wait),
            };
            if !is_due {
                continue;
            }

            let still_sees = |&slot: &Slot| {
                let eye = world.bodies.in_slot(slot).filter(|&body| self.observer.includes(body));
                eye.is_some_and(|eye| target.is_seen_from(world, eye.at))
            };
            let witness = last.map(|last| last.witness).filter(still_sees).or_else(|| {
                let (witness, tries) = self.eyes.find_witness(world, target, now / wait, &mut near);
                if witness.is_none() {
                    costs[usize::from(is_hero)] += 1 + tries;
                }
                witness
            });
            if let Some(witness) = witness {
                seen.insert(id, Sighting { round: now, at: target.at, witness });
            } else if last.is_some_and(|last| !is_within(&last, hold, HOLD_DISTANCE)) {
                seen.remove(&id);
            }
        }
        // These have gone, or are far from every member.
        seen.retain(|_, last| now - last.round <= hold);
        for (wait, cost) in self.waits.iter_mut().zip(costs) {
            let needed = (cost * *wait as usize).div_ceil(round.budget);
            *wait = needed.clamp(1, longest_wait as usize) as u32;
        }
    }

    /// A door that opens for heroes would give them away, so it changes only in sight.
    fn look_at_doors(&mut self, round: &Round) {
        let tiling = round.world.ground().tiling();
        // A shut door stops the line to its own middle, so the ground just outside it is looked at.
        let faces = |tile| {
            let centre = tiling.centre(tile);
            tiling.neighbours(tile).map(move |it| centre + (tiling.centre(it) - centre) * 3 / 4)
        };
        for (index, door) in round.world.stage.level().doors.iter().enumerate() {
            let is_open = round.doors.is_open(index);
            let is_in_sight =
                || door.tiles().flat_map(faces).any(|at| self.eyes.see(round.world, at));
            if self.doors[index] != is_open && (!gives_heroes_away(door) || is_in_sight()) {
                self.doors[index] = is_open;
            }
        }
    }
}

pub(super) fn gives_heroes_away(door: &Door) -> bool {
    matches!(door.trigger, DoorTrigger::HeroWithin(_))
}
