//! Whom an ability can be used on.

use pincer_nav::can_see;

use super::Viewpoint;
use super::shape::{self, Pose};
use crate::body::{Body, Handle, Side};
use crate::rules::{Ability, Affects, Rules};
use crate::world_view::WorldView;

/// The nearest body that the ability is worth using on from here.
pub(crate) fn nearest_in_reach(
    world: &WorldView,
    viewpoint: Viewpoint,
    user: &Body,
    ability: &Ability,
) -> Option<Handle> {
    let is_worthwhile = |body: &Body| is_worthwhile(ability, body);
    if ability.affects == Affects::User {
        return is_worthwhile(user).then_some(user.handle);
    }
    let helps = ability.heals() || ability.effects.iter().any(|effect| effect.id.is_some());
    let helps = helps && ability.affects == Affects::Allies && ability.damage == 0;
    let mut nearest =
        (ability.include_self && helps && is_worthwhile(user)).then_some((i32::MAX, user.handle));
    let walls = if ability.flies() { world.shots() } else { world.solid() };
    for_each_candidate(world, viewpoint, user, ability, |target, poses| {
        for pose in poses {
            let rank = (user.at.distance(pose.at), target.handle);
            if nearest.is_none_or(|best| rank < best)
                && is_worthwhile(target)
                && world.can_aim_at(user, target)
                && shape::is_in_reach(ability, user, pose)
                && can_see(walls, user.at, pose.at)
            {
                nearest = Some(rank);
            }
        }
    });
    nearest.map(|(_, handle)| handle)
}

/// False for a heal on one who is whole, and for named effects on one who has them already.
#[inline]
pub(crate) fn is_worthwhile(ability: &Ability, body: &Body) -> bool {
    if ability.damage > 0 {
        return true;
    }
    let mut named = ability.effects.iter().filter(|effect| effect.id.is_some());
    if ability.heals() {
        return body.health < body.stats().health
            || named.any(|it| it.heal == 0 && body.would_gain(it));
    }
    let does_more = ability.stagger > 0 || ability.knockback > 0 || ability.on_end.is_some();
    let only_lays_named =
        !ability.effects.is_empty() && named.clone().count() == ability.effects.len();
    does_more || !only_lays_named || named.any(|effect| body.would_gain(effect))
}

/// Visits the others that the ability affects and that may be near enough.
fn for_each_candidate(
    world: &WorldView,
    viewpoint: Viewpoint,
    user: &Body,
    ability: &Ability,
    mut visit: impl FnMut(&Body, &[Pose]),
) {
    let extent = shape::extent(ability, user, world.stage.largest_body);
    viewpoint.for_each_near(world, user.at, extent, |body, poses| {
        if body.handle != user.handle && affects(world.rules(), ability, user.side, body) {
            visit(body, poses);
        }
    });
}

#[inline]
pub(super) fn affects(rules: &Rules, ability: &Ability, side: Side, target: &Body) -> bool {
    target.is_alive()
        && match ability.affects {
            Affects::Enemies => side.is_hostile_to(target, rules) && !target.is_dodging(),
            Affects::Allies => side.team == target.side.team,
            Affects::User => false,
        }
}
