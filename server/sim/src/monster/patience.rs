//! When a monster gives up on an enemy, and what spares it then.
//!
//! There must be no free kill. So one that is being hurt gets at its enemy or gives up, and one
//! that has given up takes no harm.

use pincer_protocol::{TILE, Vec2};

use super::foothold::{foothold, foothold_by};
use super::idle::IdleBehaviour;
use super::map_changes::Relevance;
use super::{Actor, Navigator};
use crate::body::Body;
use crate::rules::{Gait, Route, Tactic};

/// It is bled once it has lost one part in so many of its health without striking back.
const BLED: u32 = 4;
/// How long it bears being hurt while it gets nowhere. Bodies may yet let it by, but the wall that
/// stops the route `direct` will not.
const SCRATCHED_MS: u32 = 3000;
const BLED_MS: u32 = 1500;
const WALLED_MS: u32 = 400;
/// How long after the last blow of a fight it may heal.
const CALM_MS: u32 = 3000;
/// How long a shield lasts against an enemy that the monster is chasing.
const SHIELD_MS: u32 = 10_000;
/// How far an enemy must move from where it was given up on to be worth another try.
const BAIT_RADIUS: i32 = 2 * TILE;
/// With no leash, how far aside an opening can be for it to be worth another try.
const DETOUR: i32 = 8 * TILE;
/// How far off a friend's fight is the monster's own.
const MELEE: i32 = 6 * TILE;

#[derive(Default)]
pub(super) struct Patience {
    /// The health that it has lost since it last attacked or healed.
    unanswered: u32,
    /// The part of that which hidden heroes have taken since it last found a target.
    unseen: u32,
    /// The first tick in which no enemy counts as still fighting it.
    calm_from: u32,
    /// It has hunted since it last healed.
    needs_rest: bool,
    out_of_reach_since: Option<u32>,
    /// It has given up once, and now heeds only those that it can get at.
    is_wary: bool,
    bait: Option<Bait>,
    /// It gave up hurt, and takes no harm until it has healed or struck, or until this tick.
    /// Otherwise it could be lured out again and again, and worn down.
    shielded_until: u32,
    /// Where it was when it last made headway or had no need to, and when.
    anchor: Vec2,
    anchored_at: u32,
}

/// Where an enemy stood that it seemed to have a way to, and did not get at.
#[derive(Clone, Copy)]
struct Bait {
    at: Vec2,
    map_version: u32,
    /// Whether only its leash stopped it, so that a straight way there would do.
    was_leashed: bool,
}

impl Patience {
    /// Forgets that it has given up, as when its home or its orders have changed.
    pub(super) fn start_afresh(&mut self) {
        *self = Self { calm_from: self.calm_from, needs_rest: self.needs_rest, ..Self::default() };
    }

    pub(super) fn is_wary(&self) -> bool {
        self.is_wary
    }

    /// Call when it has a new target.
    pub(super) fn take_up(&mut self, can_get_at: bool) {
        (self.out_of_reach_since, self.needs_rest, self.unseen) = (None, true, 0);
        self.is_wary &= !can_get_at;
    }

    /// Call when it begins an attack.
    pub(super) fn strike(&mut self, tick: u32) {
        (self.unanswered, self.unseen, self.shielded_until, self.anchored_at) = (0, 0, 0, tick);
    }

    pub(super) fn suffer(&mut self, actor: &Actor, attacker: &Body, damage: u32) {
        self.calm_from = actor.world.after(CALM_MS);
        // A dummy, a turret or a runaway is there to be hit.
        if actor.kind().step > 0 && actor.farthest_attack().is_some() {
            self.unanswered = self.unanswered.saturating_add(damage);
            if is_stalker(actor, attacker) {
                (self.unseen, self.needs_rest) = (self.unseen.saturating_add(damage), true);
            }
        }
    }

    /// Whether it is being worn down now, with no reply.
    pub(super) fn is_provoked(&self, actor: &Actor) -> bool {
        actor.world.tick < self.calm_from && self.is_bled(actor)
    }

    /// Whether it is being hurt now, and has begun another attack after two that missed.
    pub(super) fn is_outshot(&self, actor: &Actor) -> bool {
        actor.world.tick < self.calm_from && actor.body.vain_attacks > 2
    }

    fn is_bled(&self, actor: &Actor) -> bool {
        bleeds(actor, self.unanswered)
    }

    pub(super) fn needs_rest(&self) -> bool {
        self.needs_rest
    }

    /// Call when it is at home with no target. Returns whether it heals now.
    pub(super) fn rest(&mut self, tick: u32) -> bool {
        let heals = self.needs_rest && tick >= self.calm_from;
        if heals {
            (self.needs_rest, self.unanswered, self.unseen, self.shielded_until) = (false, 0, 0, 0);
        }
        heals
    }

    /// Call at each look, with whether it has somewhere to go.
    pub(super) fn note_headway(&mut self, actor: &Actor, is_walking: bool) {
        let body = actor.body;
        if !is_walking
            || !body.at.is_within(self.anchor, TILE)
            || body.staggered_until > self.anchored_at
            || body.is_stunned
            || body.is_rooted()
        {
            self.drop_anchor(actor);
        }
    }

    pub(super) fn drop_anchor(&mut self, actor: &Actor) {
        (self.anchor, self.anchored_at) = (actor.body.at, actor.world.tick);
    }

    /// Whether it has got nowhere for so much longer than it takes to walk a tile.
    pub(super) fn is_stuck(&self, actor: &Actor, milliseconds: u32) -> bool {
        let elapsed = actor.world.tick - self.anchored_at;
        let Some(spare) = elapsed.checked_sub(actor.world.rules().ticks(milliseconds)) else {
            return false;
        };
        let rest = if let Gait::Hop(hop) = actor.brain.gait { hop.rest[1] } else { 0 };
        spare >= rest + TILE.checked_div(actor.body.step).unwrap_or(0) as u32
    }

    /// Whether it could come to blows with `enemy`. It takes no search.
    pub(super) fn can_get_at(
        &self,
        actor: &Actor,
        idle: &IdleBehaviour,
        enemy: &Body,
        navigator: &Navigator,
    ) -> bool {
        let is_bait = |bait: Bait| {
            let ends = [actor.body.at, bait.at];
            let length = ends[0].distance(ends[1]) + 2 * actor.brain.leash.unwrap_or(DETOUR);
            enemy.at.is_within(bait.at, BAIT_RADIUS)
                && navigator.changes.relevance_to(bait.map_version, ends, length)
                    != Relevance::MayShorten
                && !(bait.was_leashed && actor.can_walk(actor.origin(), enemy.at))
        };
        // With its mana spent for good, a shot from the bank is no way to an enemy.
        let attack = actor.farthest_attack();
        let is_spent = attack.is_some_and(|attack| !actor.can_sustain(attack));
        let foothold = || match is_spent {
            true => foothold(actor, enemy.at, || actor.contact(enemy) + TILE),
            false => foothold_by(actor, enemy),
        };
        let has_way = !idle.is_past_leash(actor, enemy.at)
            && !self.bait.is_some_and(is_bait)
            && foothold().is_some();
        has_way
            || (!is_spent && (actor.tactic() == Tactic::EVADE || actor.can_strike(attack, enemy)))
    }

    /// Whether it keeps after its target, and if so whether it can get at it.
    pub(super) fn review(
        &mut self,
        actor: &Actor,
        idle: &IdleBehaviour,
        target: &Body,
        navigator: &Navigator,
    ) -> Option<bool> {
        if self.is_thwarted(actor, target) {
            self.give_up_on(target, false, navigator);
            return None;
        }
        if self.can_get_at(actor, idle, target, navigator) {
            self.out_of_reach_since = None;
            return Some(true);
        }
        let tick = actor.world.tick;
        let waited = tick - *self.out_of_reach_since.get_or_insert(tick);
        if waited >= actor.brain.memory || self.is_bled(actor) {
            self.give_up();
            return None;
        }
        Some(false)
    }

    /// Whether it is being hurt while something that its route does not know of holds it back.
    fn is_thwarted(&self, actor: &Actor, target: &Body) -> bool {
        let bearable = || {
            let ahead = actor.body.at + (target.at - actor.body.at).at_most(TILE / 2);
            match self.is_bled(actor) {
                false => SCRATCHED_MS,
                true if actor.brain.route == Route::Direct && !actor.fits(ahead) => WALLED_MS,
                true => BLED_MS,
            }
        };
        self.unanswered > 0
            && actor.world.tick < self.calm_from
            && self.is_stuck(actor, bearable())
            && actor.body.step > 0
            && actor.tactic() != Tactic::EVADE
            && !actor.can_strike(actor.farthest_attack(), target)
            && !is_behind_a_melee(actor)
    }

    pub(super) fn give_up(&mut self) {
        self.is_wary = true;
        if self.unanswered > 0 {
            self.shielded_until = u32::MAX;
        }
    }

    /// Gives up on a target that it seems to have a way to.
    pub(super) fn give_up_on(&mut self, target: &Body, was_leashed: bool, navigator: &Navigator) {
        self.bait = Some(Bait { at: target.at, map_version: navigator.map_version(), was_leashed });
        self.give_up();
    }

    /// Whether a hit by `attacker`, who may have gone, does it no harm.
    pub(super) fn shrugs_off(
        &mut self,
        actor: &Actor,
        idle: &IdleBehaviour,
        attacker: Option<&Body>,
        navigator: &Navigator,
    ) -> bool {
        let (me, world) = (actor.body, actor.world);
        let is_shielded = idle.is_recalled() || world.tick < self.shielded_until;
        if !(is_shielded || self.is_wary || self.is_bled(actor)) || me.side.foe.is_some() {
            return false;
        }
        let Some(attacker) = attacker else { return is_shielded };
        if !actor.is_hostile_to(attacker) {
            return is_shielded && attacker.side.is_hostile_to(me, world.rules());
        }
        // Wounds from an open fight do not count, or no hero could vanish and then stab.
        if is_stalker(actor, attacker) {
            return is_shielded || bleeds(actor, self.unseen);
        }
        if !self.can_get_at(actor, idle, attacker, navigator) {
            return true;
        }
        self.calm_from = world.after(CALM_MS);
        if me.target.is_some() {
            self.shielded_until = self.shielded_until.min(world.after(SHIELD_MS));
        }
        is_shielded
    }
}

fn bleeds(actor: &Actor, loss: u32) -> bool {
    loss > 0 && loss >= actor.kind().health / BLED
}

/// Whether an attacker is a hidden hero. A hidden monster is a trap, which is there to do harm.
fn is_stalker(actor: &Actor, attacker: &Body) -> bool {
    attacker.is_hero() && actor.is_blind_to(attacker)
}

/// Whether a friend nearby is trading blows at close quarters, so that it only waits its turn.
fn is_behind_a_melee(actor: &Actor) -> bool {
    let (world, me) = (actor.world, actor.body);
    let lately = world.tick.saturating_sub(world.rules().ticks(CALM_MS));
    let mut is_found = false;
    world.for_each_near(me.at, me.radius + MELEE, |friend| {
        let is_close =
            |enemy: &Body| friend.at.is_within(enemy.at, friend.radius + enemy.radius + 2 * TILE);
        is_found |= friend.side.team == me.side.team
            && friend.handle != me.handle
            && friend.ready_at.iter().any(|ready_at| ready_at > lately)
            && friend.target.and_then(|enemy| world.bodies.living(enemy)).is_some_and(is_close);
    });
    is_found
}
