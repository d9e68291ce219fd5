//! Whether an ability is worth a monster's using now, and on whom.

use pincer_protocol::Vec2;

use super::Actor;
use crate::body::{Body, Handle};
use crate::combat::shape::{self, Pose};
use crate::combat::{self, Viewpoint};
use crate::rules::{Ability, AbilityId, Affects};

/// Whom to use an ability on, if anyone. For an attack, `target` is one on whom it would land.
pub(super) fn mark(actor: &Actor, ability: &Ability, target: Option<&Body>) -> Option<Handle> {
    let (world, body) = (actor.world, actor.body);
    if !body.can_begin(ability, world.rules(), world.tick) {
        return None;
    }
    if ability.affects == Affects::Enemies {
        let is_worthwhile = |it: &&Body| ability.is_attack() && combat::is_worthwhile(ability, it);
        return target.filter(is_worthwhile).map(|target| target.handle);
    }
    // Out of a fight, only healing is called for.
    if target.is_none() && !ability.heals() {
        return None;
    }
    let ally = combat::nearest_in_reach(world, Viewpoint::PRESENT, body, ability)?;
    let Body { health, ref profile, .. } = world.bodies[ally.slot];
    (target.is_some() || ability.damage > 0 || health < profile.kind.health).then_some(ally)
}

/// A roll: toward the `exit` of a hazard, or aside from an attack that its target is winding up.
#[inline]
pub(super) fn dodge(actor: &Actor, exit: Option<Vec2>) -> Option<(AbilityId, Vec2)> {
    let body = actor.body;
    let id = body.profile.dodge.filter(|&id| body.z == 0 && actor.can_begin(id))?;
    let direction = exit.map(|exit| exit - body.at).or_else(|| {
        let target = actor.target()?;
        let attack = target.profile.ability(target.winding_up?, actor.world.rules());
        let offset = body.at - target.at;
        let is_threat = attack.is_attack()
            && target.facing.dot(offset) > 0
            && shape::is_in_reach(attack, target, &Pose::of(body))
            && actor.can_see(target);
        let range = actor.ability(id).range;
        let ways = [offset.perpendicular(), -offset.perpendicular(), offset];
        let is_open = |way: &Vec2| actor.can_walk(body.at, body.at + way.with_length(range));
        is_threat.then(|| ways.into_iter().find(is_open).unwrap_or(offset))
    })?;
    Some((id, direction))
}
