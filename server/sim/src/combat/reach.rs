//! Whom an ability can be used on.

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
    let only_heals = ability.heals() && ability.damage == 0;
    let is_worthwhile = |body: &Body| !only_heals || body.health < body.stats().health;
    let mut nearest = (ability.include_self && only_heals && is_worthwhile(user))
        .then_some((i32::MAX, user.handle));
    for_each_candidate(world, viewpoint, user, ability, |target, poses| {
        for pose in poses {
            let rank = (user.at.distance(pose.at), target.handle);
            if nearest.is_none_or(|best| rank < best)
                && is_worthwhile(target)
                && shape::is_in_reach(ability, user, pose)
                && world.can_hit(user.at, pose.at)
            {
                nearest = Some(rank);
            }
        }
    });
    nearest.map(|(_, handle)| handle)
}

/// Visits the others that the ability affects and that may be near enough.
pub(super) fn for_each_candidate(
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
            Affects::Enemies => side.is_hostile_to(target, rules),
            Affects::Allies => side.team == target.side.team,
        }
}
