//! Sends a pack to cut off a target that is on the move.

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

/// The most that are sent. The rest of a pack come straight on.
const MAX_HUNTERS: usize = 8;
/// How many patches a plan weighs. It is the fewer, the more packs share the budget.
const MIN_PATCHES: usize = 150;
const MAX_PATCHES: usize = 1200;
/// A pack that is farther off than this only comes nearer.
const TOO_FAR: i32 = 96 * TILE;
/// How near to its reach a hunter comes before it goes for the target itself.
const AT_HEEL: i32 = 2 * TILE;
/// The walk to the point that a hunter is sent by: the least distance, and the least time.
const LEG: i32 = 4 * TILE;
const LEG_MS: u32 = 1000;

#[derive(Default)]
pub(super) struct Cordons {
    /// Each with the version of the map that it is true for.
    maps: BTreeMap<LayerId, (CoarseMap, u32)>,
    cover: Cover,
    /// The work that one pack may do for a plan, and what all have left in this tick.
    share: u32,
    left: u32,
}

impl Cordons {
    /// Packs may spend half of what is left, so that routes always have the rest.
    pub(super) fn begin_tick(
        &mut self,
        world: &WorldView,
        packs: usize,
        navigator: &mut Navigator,
    ) {
        self.left = *navigator.budget() / 2;
        self.share = self.left * world.rules().ticks(REVIEW_MS) / packs.max(1) as u32;
    }

    pub(super) fn review(
        &mut self,
        world: &WorldView,
        target: &Body,
        pack: impl Iterator<Item = Handle> + Clone,
        minds: &mut Minds,
        navigator: &mut Navigator,
    ) {
        // A pack that has lost its target has nothing to plan by.
        let mut senses = pack.clone().filter_map(|body| Some(&minds.get(body)?.senses));
        if senses.clone().all(|it| it.search_spot().is_some()) {
            return;
        }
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
        let layer = first.layer();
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
        let patches = Cover::patches_for(self.share, hunters.len()).clamp(MIN_PATCHES, MAX_PATCHES);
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
    let reach = actor.reach(actor.closest_attack(), target, actor.body.at - target.at);
    (has_stopped || is_nearest)
        && actor.body.at.is_within(target.at, reach + AT_HEEL)
        && actor.can_hit(target)
}

/// A point on the way to a patch that will serve until the next plan. It is near, so that the
/// hunter's route needs no long search.
fn first_stop(actor: &Actor, patch: &Reached, flood: &Flood) -> Vec2 {
    let (at, leg) = (actor.body.at, patch.first_leg);
    let length = LEG.max(actor.body.step * actor.world.rules().ticks(LEG_MS) as i32);
    let end = at + leg.at_most(2 * length);
    if leg.length() > length * 2 / 3
        && actor.can_walk(at, end)
        && actor.layer().is_straight_quickest(at, end)
    {
        return at + leg.at_most(length);
    }
    flood.way_back(patch).take_while(|it| it.time >= length).last().unwrap_or(patch).at
}
