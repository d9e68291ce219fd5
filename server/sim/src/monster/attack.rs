//! When a monster attacks, and whose turn it is.

use std::collections::BTreeMap;

use pincer_protocol::Vec2;

use super::{Actor, worth};
use crate::body::{Body, Handle};
use crate::combat::{self, Combat, Viewpoint, shape};
use crate::rules::{Ability, AbilityId, Gait};
use crate::world_view::WorldView;

/// A monster's wish to begin a wind-up.
#[derive(Clone, Copy)]
pub(super) struct Attack {
    pub(super) by: Handle,
    pub(super) target: Handle,
    pub(super) ability: AbilityId,
    /// The way that a roll goes, whose `target` is its user.
    pub(super) way: Option<Vec2>,
    last_attack: u32,
}

impl Attack {
    pub(super) fn toward(user: &Body, ability: AbilityId, way: Vec2) -> Self {
        Self { by: user.handle, target: user.handle, ability, way: Some(way), last_attack: 0 }
    }
}

/// The first of its abilities that is ready and would land.
pub(super) fn choose(actor: &Actor, target: Option<&Body>, last_attack: u32) -> Option<Attack> {
    let (world, body) = (actor.world, actor.body);
    let mut ready = body.profile.repertoire().iter().filter(|&&id| body.is_ready(id, world.tick));
    ready.find_map(|&id| {
        let ability = actor.ability(id);
        let would_land = |target: &&Body| {
            actor.can_strike(Some(ability), target) && !should_get_nearer(actor, ability, target)
        };
        let target = if ability.is_attack() { Some(target.filter(would_land)?) } else { target };
        let target = worth::mark(actor, ability, target)?;
        Some(Attack { by: body.handle, target, ability: id, way: None, last_attack })
    })
}

/// An enemy that it can strike, while it cannot strike its target.
pub(super) fn obstructor(actor: &Actor) -> Option<Handle> {
    let (world, attack) = (actor.world, actor.farthest_attack()?);
    actor.target().filter(|target| !actor.can_strike(Some(attack), target))?;
    // In a jam it is most often among friends, and this finds that out without touching each.
    let (me, mut has_enemy) = (actor.body, actor.body.side.foe.is_some());
    let enemies = world.rules().teams[usize::from(me.side.team)].hostile;
    let largest = world.stage.largest_body;
    let reach = shape::extent(attack, me, largest) + largest;
    world.spatial.members_near(enemies, me.at, reach, |_| has_enemy = true);
    if !has_enemy {
        return None;
    }
    let nearest = combat::nearest_in_reach(world, Viewpoint::PRESENT, actor.body, attack)?;
    actor.senses(&world.bodies[nearest.slot]).then_some(nearest)
}

/// Whether the target would walk out of a blow begun now, and a few more steps could help.
fn should_get_nearer(actor: &Actor, ability: &Ability, target: &Body) -> bool {
    let (body, offset) = (actor.body, actor.body.at - target.at);
    let (distance, retreat) = (offset.length(), actor.retreat(ability, target, offset));
    let is_gaining = matches!(actor.brain.gait, Gait::Free | Gait::FourWay { .. })
        && body.steering.stalled == 0
        && target.drift.length() < body.step;
    is_gaining
        && distance > actor.contact(target) + body.step / 2
        && distance + retreat > actor.reach(Some(ability), target, offset)
}

/// Takes the attacks that may go ahead. Where a target's `max_attackers` leaves too few attack
/// tokens, they go to those that have waited longest.
pub(super) fn grant<'a>(
    attacks: &'a mut Vec<Attack>,
    world: &WorldView,
    combat: &Combat,
) -> std::vec::Drain<'a, Attack> {
    let cap = |target: Handle| world.bodies.get(target)?.stats().max_attackers;
    if attacks.iter().any(|attack| cap(attack.target).is_some()) {
        let mut attackers: BTreeMap<Handle, u32> = BTreeMap::new();
        combat
            .monster_targets(world.rules())
            .for_each(|target| *attackers.entry(target).or_default() += 1);
        attacks.sort_unstable_by_key(|attack| (attack.last_attack, attack.by));
        attacks.retain(|attack| {
            let ability =
                world.bodies[attack.by.slot].profile.ability(attack.ability, world.rules());
            let is_attack = ability.is_attack();
            cap(attack.target).filter(|_| is_attack).is_none_or(|cap| {
                let count = attackers.entry(attack.target).or_default();
                *count += 1;
                *count <= cap
            })
        });
    }
    attacks.drain(..)
}
