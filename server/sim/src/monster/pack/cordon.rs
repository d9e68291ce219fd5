//! Sends a pack to cut off a target that is on the run.

use std::collections::BTreeMap;

use pincer_nav::{CoarseMap, Flood, LayerId, Reached};
use pincer_protocol::{TILE, Vec2};

use super::cover::{Cover, Mover};
use super::{Part, REVIEW_MS, roles};
use crate::body::{Body, Handle};
use crate::monster::foothold::{foothold_by, own_node};
use crate::monster::{Actor, Minds, Navigator};
use crate::rules::Route;
use crate::world_view::WorldView;

/// A target is on the run once it has gone so far, and until it has stayed put for so long.
const RUN: i32 = 2 * TILE;
const SETTLE_MS: u32 = 8000;
/// How long one that is moving when the hunt begins has to show that it is running.
const GRACE_MS: u32 = 1000;
const PLAN_MS: u32 = 2 * REVIEW_MS;
/// The most that are sent. The rest of a pack come straight on.
const MAX_HUNTERS: usize = 8;
/// How many patches a plan weighs. It is the fewer, the more packs share the budget.
const MIN_PATCHES: usize = 150;
const MAX_PATCHES: usize = 1200;
/// A pack that is farther off than this only comes nearer.
const TOO_FAR: i32 = 96 * TILE;
/// How near a hunter comes before it goes for the target itself: the nearest of a pack, and any
/// one if the target has stopped.
const AT_HEEL: i32 = 2 * TILE;
const AT_BAY: i32 = 4 * TILE;
/// The least distance to the point that a hunter is sent by.
const LEG: i32 = 4 * TILE;

#[derive(Default)]
pub(super) struct Cordons {
    quarries: BTreeMap<Handle, Quarry>,
    /// Each with the version of the map that it is true for.
    maps: BTreeMap<LayerId, (CoarseMap, u32)>,
    cover: Cover,
    /// The work that all packs may do in a tick, and what is left of it.
    allowance: u32,
    left: u32,
}

struct Quarry {
    /// Where it was when it last had gone some way.
    anchor: Vec2,
    runs_until: u32,
    next_plan: u32,
}

impl Cordons {
    /// Packs may spend half of what is left, so that routes always have the rest.
    pub(super) fn begin_tick(&mut self, world: &WorldView, navigator: &mut Navigator) {
        self.allowance = *navigator.budget() / 2;
        self.left = self.allowance;
        let patience = world.rules().ticks(SETTLE_MS);
        if world.tick.is_multiple_of(patience) {
            self.quarries.retain(|_, quarry| quarry.next_plan + patience > world.tick);
            if self.quarries.is_empty() {
                (self.maps, self.cover) = Default::default();
            }
        }
    }

    /// Gives the pack its parts and returns true, if the target is on the run.
    pub(super) fn review(
        &mut self,
        world: &WorldView,
        target: &Body,
        pack: impl Iterator<Item = Handle> + Clone,
        minds: &mut Minds,
        navigator: &mut Navigator,
    ) -> bool {
        let quarry = self.quarries.entry(target.handle).or_insert_with(|| Quarry {
            anchor: target.at,
            runs_until: if target.drift == Vec2::ZERO { 0 } else { world.after(GRACE_MS) },
            next_plan: 0,
        });
        if !target.at.is_within(quarry.anchor, RUN) {
            (quarry.anchor, quarry.runs_until) = (target.at, world.after(SETTLE_MS));
        }
        if world.tick >= quarry.runs_until {
            quarry.next_plan = world.tick;
            return false;
        }
        // A pack that has lost its target has nothing to plan by.
        let mut senses = pack.clone().filter_map(|body| Some(&minds.get(body)?.senses));
        if world.tick < quarry.next_plan || senses.clone().all(|it| it.search_spot().is_some()) {
            return true;
        }
        quarry.next_plan = world.after(PLAN_MS);
        let is_sensed = senses.any(|it| it.sees_target());

        let hunters = enlist(world, target, pack, minds);
        for company in hunters.chunk_by(|a, b| a.body.layer == b.body.layer) {
            if company.len() > 1 {
                self.send(company, target, minds, navigator);
            }
        }
        // One that is sent out of earshot keeps the target in mind for as long as its pack senses it.
        for hunter in hunters.iter().filter(|_| is_sensed) {
            if let Some(mind) = minds.get_mut(hunter.body.handle) {
                mind.senses.remind(world.tick);
            }
        }
        true
    }

    /// Plans for hunters that share a layer, unless this tick has no work left.
    fn send(
        &mut self,
        company: &[Actor],
        target: &Body,
        minds: &mut Minds,
        navigator: &mut Navigator,
    ) -> Option<()> {
        let first = company.first().filter(|_| self.left > 0)?;
        let (world, layer) = (first.world, first.layer());
        let mover =
            |body: &Body, node| Mover { node, at: body.at, course: body.drift, step: body.step };
        let runner = mover(target, foothold_by(first, target)?.node);
        let hunters = company.iter().map(|actor| Some(mover(actor.body, own_node(actor)?)));
        let hunters: Vec<Mover> = hunters.collect::<Option<_>>()?;

        let (map, version) = self.maps.entry(first.body.layer).or_default();
        match navigator.changes.since(std::mem::replace(version, navigator.map_version())) {
            Some(changes) => changes.for_each(|change| {
                map.forget_around(
                    layer,
                    change.centre,
                    change.extent + first.body.radius + 2 * TILE,
                )
            }),
            None => *map = CoarseMap::default(),
        }
        let work = self.allowance * world.rules().ticks(PLAN_MS) / self.quarries.len() as u32;
        let patches = Cover::patches_for(work, hunters.len()).clamp(MIN_PATCHES, MAX_PATCHES);
        let (granted, budget) = (self.left, navigator.budget());
        self.cover.plan((map, layer), runner, &hunters, patches, &mut self.left);
        *budget = budget.saturating_sub(granted - self.left);

        for (nth, actor) in company.iter().enumerate() {
            let cut = self.cover.cut(nth).filter(|_| !has_arrived(actor, target, nth == 0));
            if let (Some((patch, flood)), Some(mind)) = (cut, minds.get_mut(actor.body.handle)) {
                let is_blind = nth > 0 && !mind.senses.sees_target();
                let via = first_stop(actor, patch, flood);
                mind.assignment.part = Part::Cut { point: patch.at, via, is_blind };
            }
        }
        Some(())
    }
}

/// Takes back every part, and lists those to be sent: layer by layer, and the nearest first.
fn enlist<'a>(
    world: &'a WorldView<'a>,
    target: &Body,
    pack: impl Iterator<Item = Handle>,
    minds: &mut Minds,
) -> Vec<Actor<'a>> {
    let mut fit: Vec<_> = pack
        .filter_map(|body| {
            let (actor, mind) = (Actor::new(world, body)?, minds.get_mut(body)?);
            let was_sent = matches!(std::mem::take(&mut mind.assignment.part), Part::Cut { .. });
            let distance = actor.body.at.distance(target.at);
            let can_go = actor.brain.route != Route::Direct && actor.body.step > 0;
            // One that is on its way round must not lose its part for being far off.
            (can_go && distance < TOO_FAR).then_some((!was_sent, distance, actor))
        })
        .collect();
    if fit.iter().any(|(.., actor)| roles::is_melee(actor.body, world)) {
        fit.retain(|(.., actor)| roles::is_melee(actor.body, world));
    }
    fit.sort_unstable_by_key(|(_, distance, actor)| (*distance, actor.body.handle));
    if let Some(others) = fit.get_mut(MAX_HUNTERS / 2..) {
        others.sort_by_key(|(is_new, ..)| *is_new);
    }
    fit.truncate(MAX_HUNTERS);
    fit.sort_by_key(|(_, distance, actor)| (actor.body.layer, *distance));
    fit.into_iter().map(|(.., actor)| actor).collect()
}

/// Whether a hunter does better to take a place by the target than to take its ground.
fn has_arrived(actor: &Actor, target: &Body, is_nearest: bool) -> bool {
    let has_stopped = target.drift.length() * 3 < actor.body.step;
    let margin = match (has_stopped, is_nearest) {
        (true, _) => AT_BAY,
        (false, true) => AT_HEEL,
        (false, false) => return false,
    };
    let reach = actor.reach(actor.closest_attack(), target, actor.body.at - target.at);
    actor.body.at.is_within(target.at, reach + margin) && actor.can_hit(target)
}

/// A point on the way to a patch that will serve until the next plan. It is near, so that the
/// hunter's route needs no long search.
fn first_stop(actor: &Actor, patch: &Reached, flood: &Flood) -> Vec2 {
    let (at, leg) = (actor.body.at, patch.first_leg);
    let length = LEG.max(actor.body.step * actor.world.rules().ticks(2 * PLAN_MS) as i32);
    if leg.length() > length * 2 / 3 && actor.can_walk(at, at + leg.at_most(2 * length)) {
        return at + leg.at_most(length);
    }
    flood.way_back(patch).take_while(|it| it.time >= length).last().unwrap_or(patch).at
}
