//! Who goes in front: those that must get close, and after them those that fight from afar.

use pincer_protocol::{State, TILE, Vec2};

use crate::body::Body;
use crate::monster::Actor;
use crate::monster::intent::{Goal, Intent};
use crate::rules::Permille;
use crate::world_view::WorldView;

/// The longest reach, edge to edge, that counts as melee.
pub(super) const MELEE: i32 = 2 * TILE;
/// How near a friend must be to be waited for, and how far ahead it is let get.
const COMPANY: i32 = 5 * TILE;
const RANK: i32 = 2 * TILE;
/// One that has been stuck for so long is not waited for.
const STUCK_MS: u32 = 1500;

/// Whether it has an attack that it must get close for.
pub(super) fn is_melee(body: &Body, world: &WorldView) -> bool {
    let attack = body.profile.closest_attack.map(|id| body.profile.ability(id, world.rules()));
    attack.is_some_and(|it| it.own_box().is_some() || it.reach(body.radius) - body.radius <= MELEE)
}

/// The pace at which one that fights from afar lets the melee beside it go first, if it need.
pub(super) fn rear_pace(world: &WorldView, me: &Body) -> Option<Permille> {
    if me.profile.closest_attack.is_none() || is_melee(me, world) {
        return None;
    }
    let actor = Actor::new(world, me.handle)?;
    let target = actor.target()?;
    if actor.can_strike(actor.farthest_attack(), target) || !actor.can_see(target) {
        return None;
    }
    let (distance, mut best_lead) = (me.at.distance(target.at), None);
    world.for_each_near(me.at, COMPANY, |friend| {
        let lead = distance - friend.at.distance(target.at);
        let is_coming = matches!(friend.stance, State::Chase | State::Flank)
            && friend.steering.request.wish != Vec2::ZERO
            && friend.steering.stalled < world.rules().ticks(STUCK_MS);
        if friend.target == me.target
            && Some(lead) > best_lead
            && (is_coming || lead >= RANK)
            && friend.at.is_within(me.at, COMPANY)
            && is_melee(friend, world)
            && world.can_hit(me.at, friend.at)
        {
            best_lead = Some(lead);
        }
    });
    best_lead.filter(|&lead| lead < RANK).map(|lead| (lead.max(0) * 1000 / RANK) as Permille)
}

/// Slows an approach to a pace. At none it stands, and steps aside for those who would push it on.
pub(in crate::monster) fn hang_back(
    actor: &Actor,
    target: &Body,
    intent: Intent,
    pace: Permille,
) -> Intent {
    let Some(goal) = intent.goal.filter(|_| intent.stance != State::Flee) else { return intent };
    let (at, drift) = (actor.origin(), actor.body.drift);
    let forward = (target.at - at).with_length(TILE);
    let aside = || {
        let side = forward.perpendicular();
        let side = if drift.dot(side) < 0 { -side } else { side };
        [at + side, at - side].into_iter().find(|&spot| actor.can_walk(at, spot))
    };
    let is_pushed = drift.dot(forward) * 3 > i64::from(actor.body.step) * i64::from(TILE);
    let goal = match pace {
        0 => is_pushed.then(aside).flatten().map(Goal::plain),
        _ => Some(Goal { pace: pace.min(goal.pace), ..goal }),
    };
    Intent { goal, ..intent.waiting() }
}
