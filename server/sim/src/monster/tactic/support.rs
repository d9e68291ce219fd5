//! The tactic `support`: stay behind its friends, within reach of the one that needs it most.

use pincer_nav::ray_end;
use pincer_protocol::{State, TILE, Vec2};

use super::approach::close_in;
use super::evade::Evade;
use super::{Behaviour, Hunt, Params, TacticOptions};
use crate::body::Body;
use crate::combat;
use crate::monster::Actor;
use crate::monster::foothold::own_node;
use crate::monster::intent::{Goal, Intent};
use crate::rules::{Ability, Affects};

const RETHINK_MS: u32 = 400;
/// How far from itself, or else from its target, it looks for friends.
const COMPANY: i32 = 12 * TILE;
const DIRECTIONS: i32 = 16;
/// How much better another spot must be for it to move.
const INERTIA: i32 = TILE;

#[derive(Default)]
pub(super) struct Support {
    plan: Plan,
    rethink: u32,
    evade: Evade,
}

#[derive(Clone, Copy, Default)]
enum Plan {
    /// No friend is in the fight.
    #[default]
    Alone,
    Stay,
    Go(Vec2),
}

/// The friend that it stays by, and what it would use on that one.
#[derive(Clone, Copy)]
struct Ward<'a> {
    body: &'a Body,
    aid: Option<&'a Ability>,
}

impl Behaviour for Support {
    fn read(options: &mut dyn TacticOptions) -> Params {
        let about = "How far from its target it stays, if it can reach its friends from there.";
        [options.distance("behind", about, 5.0), 0, 0, 0]
    }

    fn intent(&mut self, [behind, ..]: Params, hunt: &mut Hunt) -> Intent {
        let Hunt { actor, target, .. } = *hunt;
        if actor.world.tick >= self.rethink {
            self.rethink = actor.world.next_beat(actor.body, RETHINK_MS);
            let ward =
                [actor.body.at, target.at].into_iter().find_map(|at| ward(actor, target, at));
            self.plan = ward.map_or(Plan::Alone, |ward| self.plan.review(hunt, ward, behind));
        }
        let is_armed = actor.closest_attack().is_some();
        match self.plan {
            _ if is_armed && hunt.is_provoked => close_in(hunt),
            Plan::Alone if is_armed => close_in(hunt),
            Plan::Alone => {
                Intent { may_attack: true, ..self.evade.intent(Params::default(), hunt) }
            }
            Plan::Go(spot) if !actor.has_reached(spot) => {
                // Were it to give way as it falls back, its friends would push it to the front.
                let falls_back = spot.distance(target.at) > actor.body.at.distance(target.at);
                let intent = Intent::go(State::Chase, Goal::point(spot));
                if falls_back { intent } else { intent.waiting() }
            }
            Plan::Go(_) | Plan::Stay => Intent::stand(State::Chase).waiting(),
        }
    }
}

/// Of the friends that fight near a point, the worst hurt that it can help. If it can help none,
/// it is the nearest to the target.
fn ward<'a>(actor: &Actor<'a>, target: &Body, near: Vec2) -> Option<Ward<'a>> {
    let me = actor.body;
    let aids = || {
        let abilities = me.profile.repertoire().iter().map(|&id| actor.ability(id));
        abilities.filter(|ability| ability.affects == Affects::Allies)
    };
    let mut best = None;
    actor.world.for_each_near(near, COMPANY, |body| {
        let is_fighting = body.stats().hero().is_some()
            || (body.target.is_some() && body.profile.closest_attack.is_some());
        // Two of them would each back away behind the other.
        let tactic = body.profile.choices.tactic.or(body.stats().brain().map(|it| it.tactic));
        let is_like_me = tactic.is_some_and(|tactic| tactic.is_support());
        if body.side.team != me.side.team || body.handle == me.handle || !is_fighting || is_like_me
        {
            return;
        }
        let needed = aids().find(|aid| combat::is_worthwhile(aid, body));
        // In quarters, so that a scratch does not send it from one to another.
        let health = needed.map_or(u64::MAX, |_| {
            4 * u64::from(body.health) / u64::from(body.stats().health.max(1))
        });
        let rank = (health, body.at.distance(target.at), body.handle);
        if best.is_none_or(|(least, _)| rank < least) && body.at.is_within(near, COMPANY) {
            best = Some((rank, Ward { body, aid: needed.or_else(|| aids().next()) }));
        }
    });
    best.map(|(_, ward)| ward)
}

impl Plan {
    /// Chooses among spots from which it reaches its ward.
    fn review(self, hunt: &Hunt, ward: Ward, behind: i32) -> Self {
        let Hunt { actor, target, idle, .. } = *hunt;
        let (here, friend) = (actor.origin(), ward.body);
        let front = friend.at.distance(target.at);
        // It keeps to its own side of a melee, or it would cross that for each friend in turn.
        let rear = friend.at - target.at + (here - target.at).with_length(2 * TILE);
        let contact = actor.contact(friend);
        let reach =
            ward.aid.map_or(behind, |aid| actor.reach(Some(aid), friend, rear)).max(contact);
        // Well within reach, so that a step by its friend does not spoil it.
        let radius =
            (contact + (reach - contact) * 3 / 4).min((behind - front).max(2 * TILE) + contact);

        let serves = |spot: &Vec2| {
            spot.is_within(friend.at, reach)
                && actor.world.can_hit(*spot, friend.at)
                && !idle.is_past_leash(actor, *spot)
        };
        let cost = |spot: Vec2| {
            let too_near = (behind.max(front + TILE) - spot.distance(target.at)).max(0);
            let off_line = spot.distance(friend.at + rear.with_length(radius));
            2 * too_near + off_line + here.distance(spot) / 2
        };
        let present = if let Self::Go(spot) = self { Some(spot) } else { None };
        // Others may have had the same idea.
        let present = present.filter(|_| !actor.body.steering.is_hindered());
        let held = [Some((here, Self::Stay)), present.map(|spot| (spot, self))];
        let held = held.into_iter().flatten().filter(|(spot, _)| serves(spot));
        let others = (0..DIRECTIONS)
            .map(|nth| rear.angle().turned(nth * (0x1_0000 / DIRECTIONS)).offset(radius))
            .filter_map(|offset| spot_toward(actor, friend.at, offset))
            .filter(serves);
        held.map(|(spot, plan)| (cost(spot) - INERTIA, plan))
            .chain(others.map(|spot| (cost(spot), Self::Go(spot))))
            .min_by_key(|(cost, _)| *cost)
            .map_or(Self::Go(friend.at), |(_, plan)| plan)
    }
}

/// Where it can stand at an offset from a point, or as far out toward that as there is room.
fn spot_toward(actor: &Actor, from: Vec2, offset: Vec2) -> Option<Vec2> {
    let (layer, margin) = (actor.layer(), offset.with_length(actor.body.radius + TILE / 16));
    let spot = ray_end(actor.world.solid(), from, from + offset + margin) - margin;
    let node = layer.node_at(spot);
    let spot = if actor.fits(spot) && !actor.is_on_tiles() { spot } else { layer.point_of(node) };
    let region = own_node(actor).and_then(|node| layer.region(node));
    (region.is_some() && layer.region(node) == region && !layer.is_harmful(spot)).then_some(spot)
}
