//! When a monster attacks, and whose turn it is.

use std::collections::BTreeMap;

use super::Actor;
use crate::body::{Body, Handle};
use crate::combat::{self, Combat, Viewpoint};
use crate::rules::{Ability, AbilityId, Affects, Gait};
use crate::scene::Scene;

/// A monster's wish to begin a wind-up.
#[derive(Clone, Copy)]
pub(super) struct Bid {
    pub(super) by: Handle,
    pub(super) target: Handle,
    pub(super) ability: AbilityId,
    last_attack: u32,
}

/// The first of its abilities that is ready and would land.
pub(super) fn choose(actor: &Actor, target: Option<&Body>, last_attack: u32) -> Option<Bid> {
    let (scene, body) = (actor.scene, actor.body);
    let mut ready = actor
        .kind()
        .abilities
        .iter()
        .zip(body.ready_at)
        .filter(|(_, ready_at)| *ready_at <= scene.tick);
    ready.find_map(|(&id, _)| {
        let ability = actor.ability(id);
        let target = match ability.affects {
            Affects::Enemies => {
                target
                    .filter(|target| {
                        actor.can_strike(Some(ability), target)
                            && !should_get_nearer(actor, ability, target)
                    })?
                    .handle
            }
            // Out of a fight, only healing is called for.
            Affects::Allies if target.is_none() && !ability.heals() => return None,
            Affects::Allies => combat::nearest_in_reach(scene, Viewpoint::PRESENT, body, ability)?,
        };
        Some(Bid { by: body.handle, target, ability: id, last_attack })
    })
}

/// Whether the target would walk out of a blow begun now, and a few more steps could help.
fn should_get_nearer(actor: &Actor, ability: &Ability, target: &Body) -> bool {
    let (body, offset) = (actor.body, actor.body.at - target.at);
    let (distance, retreat) = (offset.length(), actor.retreat(ability, target, offset));
    let is_gaining = matches!(actor.brain.gait, Gait::Free | Gait::FourWay { .. })
        && body.footwork.stalled == 0
        && target.drift.length() < body.step;
    is_gaining
        && distance > actor.contact(target) + body.step / 2
        && distance + retreat > actor.reach(Some(ability), target, offset)
}

/// One tick's bids.
#[derive(Default)]
pub(super) struct Turns(Vec<Bid>);

impl Turns {
    pub(super) fn extend(&mut self, bid: Option<Bid>) {
        self.0.extend(bid);
    }

    /// Takes the bids that may go ahead. Where a target's `max_attackers` leaves too few turns,
    /// they go to those that have waited longest.
    pub(super) fn grant(&mut self, scene: &Scene, combat: &Combat) -> std::vec::Drain<'_, Bid> {
        let cap = |target: Handle| scene.bodies.get(target)?.stats().max_attackers;
        if self.0.iter().any(|bid| cap(bid.target).is_some()) {
            let mut attackers: BTreeMap<Handle, u32> = BTreeMap::new();
            combat
                .monsters_marks(scene.rules())
                .for_each(|target| *attackers.entry(target).or_default() += 1);
            self.0.sort_unstable_by_key(|bid| (bid.last_attack, bid.by));
            self.0.retain(|bid| {
                let ability = scene.bodies[bid.by.slot].profile.ability(bid.ability, scene.rules());
                let is_attack = ability.affects == Affects::Enemies;
                cap(bid.target).filter(|_| is_attack).is_none_or(|cap| {
                    let count = attackers.entry(bid.target).or_default();
                    *count += 1;
                    *count <= cap
                })
            });
        }
        self.0.drain(..)
    }
}
