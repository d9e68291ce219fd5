//! What a monster has in mind, as a client is told it.

use pincer_protocol::message::{Cone, MonsterPlan};
use pincer_protocol::to_tiles;
use pincer_sim::{Activity, Inspection, Movement, Perspective};

use crate::describe::degrees;

/// `None` for a monster that is hidden from `perspective`.
pub(crate) fn plan(it: &Inspection, perspective: Option<&Perspective>) -> Option<MonsterPlan> {
    let knows = |id| perspective.is_none_or(|sight| sight.knows(id));
    if !knows(it.id) {
        return None;
    }
    // A monster's plans lead to whom it hunts, follows or last saw. Its senses give nobody away.
    let is_told = it.target.map_or(perspective.is_none(), knows);
    let mut plan = match is_told {
        true => MonsterPlan::new(it.id, it.state, it.target, &it.route, it.place),
        false => MonsterPlan::new(it.id, it.state, None, &[], None),
    };
    let activity = it.activity.filter(|&activity| is_told || activity == Activity::Patrolling);
    plan.activity = activity.map(|activity| name(activity).into());
    match activity {
        Some(Activity::Searching(spot)) => plan.search = Some(spot.to_tiles()),
        Some(Activity::CuttingOff(point)) => plan.cut_off = Some(point.to_tiles()),
        _ => {}
    }
    plan.cone = it.cone.map(|from| {
        let mut cone = Cone::default();
        cone.facing = degrees(from.facing.0.into());
        cone.angle = degrees(2.0 * f64::from(from.half_angle));
        (cone.sight, cone.hearing) = (to_tiles(from.range), to_tiles(from.hearing));
        cone
    });
    Some(plan)
}

fn name(activity: Activity) -> &'static str {
    match activity {
        Activity::Patrolling => "patrol",
        Activity::Waiting => "wait",
        Activity::Searching(_) => "search",
        Activity::CuttingOff(_) => "cut_off",
        Activity::Steered(Movement::Go(_)) => "go",
        Activity::Steered(Movement::Keep { .. }) => "keep",
        Activity::Steered(Movement::Orbit { .. }) => "orbit",
        Activity::Steered(_) => "hold",
    }
}
