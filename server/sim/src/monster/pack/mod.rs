//! Packs: those that hunt one target share out places round it, ways to it, and its ground.

mod compass;
mod cordon;
mod cover;
mod quarry;
mod ring;
mod roles;
mod split;
mod stretch;

use std::collections::BTreeMap;
use std::ops::Range;

use pincer_nav::TileRect;
use pincer_protocol::{TILE, Vec2};

use self::cordon::Cordons;
use self::quarry::{Quarry, SETTLE_MS};
use self::ring::Rings;
pub(super) use self::ring::{Ring, RingPlace};
pub(super) use self::roles::hang_back;
use self::split::Splits;
use super::minds::Run;
use super::{Actor, Minds, Navigator};
use crate::body::{Handle, Slot};
use crate::pool;
use crate::rules::Permille;
use crate::world_view::WorldView;

/// How often a pack takes stock.
const REVIEW_MS: u32 = 250;
/// In one part of a large world: the slots that are searched for members, and about how many members
/// are given places.
const SLOTS_IN_PART: usize = 4096;
const MEMBERS_IN_PART: usize = 512;

/// What the pack asks of one member. It lapses when it changes target.
#[derive(Clone, Copy, Default)]
pub(super) struct Assignment {
    pub(super) place: Option<RingPlace>,
    pub(super) part: Part,
    /// How slowly it comes on, while it lets the melee go first.
    pub(super) rear_pace: Option<Permille>,
}

impl Assignment {
    pub(super) const NONE: Self = Self { place: None, part: Part::None, rear_pace: None };

    /// Whether it is left to come by the shortest way.
    pub(super) fn is_direct(&self) -> bool {
        !matches!(self.part, Part::Flank { .. } | Part::Cut { .. })
    }

    /// Where it is going in order to cut its target off.
    pub(super) fn cut_off_point(&self) -> Option<Vec2> {
        if let Part::Cut { point, .. } = self.part { Some(point) } else { None }
    }

    /// The same for one that was sent out of sight, until it gets there. It keeps on when the rest
    /// of its pack lose the target.
    pub(super) fn blind_run(&mut self, actor: &Actor) -> Option<Vec2> {
        let Part::Cut { point, is_blind, .. } = &mut self.part else { return None };
        *is_blind &= !actor.body.at.is_within(*point, actor.body.radius + TILE);
        is_blind.then_some(*point)
    }
}

/// A member's part in a pincer.
#[derive(Clone, Copy, Default)]
pub(super) enum Part {
    #[default]
    None,
    /// Comes by the shortest way, slowly enough not to be early.
    Lead { pace: Permille },
    /// Comes by the second way: the shortest that does not pass this gate.
    Flank { avoid: TileRect },
    /// Makes for ground that a target on the run could escape over.
    Cut {
        point: Vec2,
        /// The next stop on the way there.
        via: Vec2,
        /// Whether it did not itself sense the target when it was sent.
        is_blind: bool,
    },
}

#[derive(Clone, Copy)]
struct Member {
    target: Handle,
    body: Handle,
    is_pincer: bool,
}

/// Some whole packs, whose places one thread works out.
#[derive(Default)]
struct Batch {
    /// Into [`Packs::members`].
    members: Range<usize>,
    rings: Rings,
    /// For each member.
    places: Vec<Option<RingPlace>>,
}

#[derive(Default)]
pub(super) struct Packs {
    /// Those whose turn it is, pack by pack, and the same by the part that found them.
    members: Vec<Member>,
    found: Vec<Vec<Member>>,
    batches: Vec<Batch>,
    splits: Splits,
    cordons: Cordons,
    /// The targets of pincers.
    quarries: BTreeMap<Handle, Quarry>,
}

impl Packs {
    /// Gives new assignments to the packs whose turn it is.
    pub(super) fn organise(
        &mut self,
        world: &WorldView,
        minds: &mut Minds,
        navigator: &mut Navigator,
    ) {
        let runs = minds.runs_with(world.part(SLOTS_IN_PART), &mut self.found);
        pool::share(runs, |(minds, found)| find_members(world, minds, found));
        self.members.clear();
        self.found.iter_mut().for_each(|found| self.members.append(found));
        // One number compares much faster than a pair.
        self.members
            .sort_unstable_by_key(|it| u64::from(it.target.id.0) << 32 | u64::from(it.body.id.0));
        self.forget_old(world);
        self.cordons.begin_tick(world, self.quarries.len(), navigator);
        for pack in self.members.chunk_by(|a, b| a.target == b.target) {
            let pincers = pack.iter().filter(|member| member.is_pincer).map(|member| member.body);
            if pincers.clone().next().is_some() {
                let target = &world.bodies[pack[0].target.slot];
                let quarry = self.quarries.entry(target.handle);
                let conduct =
                    quarry.or_insert_with(|| Quarry::new(world, target)).review(world, target);
                if !self.splits.review(world, target, conduct, pincers.clone(), minds, navigator) {
                    self.cordons.review(world, target, pincers, minds, navigator);
                }
            }
        }
        self.give_places(world, minds);
    }

    fn give_places(&mut self, world: &WorldView, minds: &mut Minds) {
        let (members, length) = (&self.members, world.part(MEMBERS_IN_PART));
        let start_of = |nth: usize| match members.get(nth.saturating_mul(length)) {
            Some(member) => members.partition_point(|it| it.target.id < member.target.id),
            None => members.len(),
        };
        let count = members.len().div_ceil(length);
        self.batches.resize_with(count.max(self.batches.len()), Batch::default);
        pool::share(self.batches[..count].iter_mut().enumerate(), |(nth, batch)| {
            batch.members = start_of(nth)..start_of(nth + 1);
            batch.places.clear();
            for pack in members[batch.members.clone()].chunk_by(|a, b| a.target == b.target) {
                let (target, pack) =
                    (&world.bodies[pack[0].target.slot], pack.iter().map(|member| member.body));
                batch.rings.share_out(world, target, pack, minds, &mut batch.places);
            }
        });
        let mut minds = minds.all();
        for batch in &self.batches[..count] {
            for (member, place) in members[batch.members.clone()].iter().zip(&batch.places) {
                if let Some(mind) = minds.get_mut(member.body) {
                    mind.assignment.place = *place;
                }
            }
        }
    }

    fn forget_old(&mut self, world: &WorldView) {
        self.splits.forget_old(world);
        let patience = world.rules().ticks(SETTLE_MS);
        if world.tick.is_multiple_of(patience) {
            self.quarries.retain(|_, quarry| quarry.last_review + patience > world.tick);
            if self.quarries.is_empty() {
                self.cordons = Cordons::default();
            }
        }
    }
}

/// Lists those that take a place round a target whose turn it is, and sets the pace of the rear.
fn find_members(world: &WorldView, mut minds: Run, found: &mut Vec<Member>) {
    let period = world.rules().ticks(REVIEW_MS);
    let is_due = |target: &Handle| world.tick.wrapping_add(target.id.0).is_multiple_of(period);
    found.extend(minds.slots().filter_map(|slot| {
        let body = world.bodies.in_slot(slot as Slot)?;
        Some(Member { target: body.target.filter(is_due)?, body: body.handle, is_pincer: false })
    }));
    // In a loop of their own, the reads of minds that miss the cache overlap.
    found.retain_mut(|member| {
        let Some(mind) = minds.get_mut(member.body) else { return false };
        let Some(tactic) = mind.tactic_against(member.target) else { return false };
        mind.assignment.rear_pace = roles::rear_pace(world, &world.bodies[member.body.slot]);
        member.is_pincer = tactic.pincer_detour().is_some();
        tactic.takes_a_place() && world.bodies.living(member.target).is_some()
    });
}
