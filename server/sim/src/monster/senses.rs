//! Noticing enemies, and choosing among them.

use pincer_protocol::{TILE, Vec2};

use super::aggro::AggroTable;
use super::idle::IdleBehaviour;
use super::{Actor, Navigator};
use crate::body::{Body, Handle};
use crate::combat::Wound;
use crate::rules::Tactic;
use crate::world_view::WorldView;

const LOOK_MS: u32 = 250;
const DOZE_MS: u32 = 500;
const CALL_MS: u32 = 1000;
/// Added to every distance, so that half a step does not decide between two that are near.
const ARMS_LENGTH: i32 = 2 * TILE;
/// A new target must cost at most this many tenths of the present one.
const CLEARLY_BETTER: i64 = 7;
/// Added to the cost of one that it cannot get at, so that any other comes first.
const OUT_OF_REACH: i32 = 1 << 29;
/// The most enemies that one look tests for sight, and the most that it measures the way to.
const MAX_SEEN: usize = 16;
const MAX_MEASURED: usize = 4;

#[derive(Default)]
pub(super) struct Senses {
    next_look: u32,
    /// When it last sensed its target, was hurt by it, or was called to it.
    last_contact: u32,
    sees_target: bool,
    out_of_reach_since: Option<u32>,
    /// It has given up once, and now heeds only those that it can get at.
    wary: bool,
    /// Where its target stood when the way there took it past its leash, and on which map.
    bait: Option<(Vec2, u32)>,
    quiet_until: u32,
    aggro: AggroTable,
}

/// Room for one look's candidates, each with the least that it can cost.
#[derive(Default)]
pub(super) struct Candidates(Vec<(i32, Handle)>);

/// A monster's cry for its team to join in.
pub(super) struct CallForHelp {
    pub(super) by: Handle,
    pub(super) from: Vec2,
    pub(super) distance: i32,
    pub(super) target: Handle,
}

impl Senses {
    pub(super) fn is_due(&self, tick: u32) -> bool {
        self.next_look <= tick
    }

    pub(super) fn wait(&mut self, actor: &Actor, asleep: bool) {
        self.next_look = actor.world.next_beat(actor.body, if asleep { DOZE_MS } else { LOOK_MS });
    }

    /// Keeps its target in mind, as when the pack has sent it out of sight.
    pub(super) fn remind(&mut self, tick: u32) {
        self.last_contact = tick;
    }

    /// Forgets that it has given up, as when its home or its orders have changed.
    pub(super) fn start_afresh(&mut self) {
        (self.wary, self.bait, self.out_of_reach_since) = (false, None, None);
    }

    /// Makes it look round in the next tick.
    pub(super) fn alert(&mut self) {
        self.next_look = 0;
    }

    /// The target that it has from now on. `walk` is what is left of its route to the present one.
    pub(super) fn look(
        &mut self,
        actor: &Actor,
        idle: &IdleBehaviour,
        walk: i32,
        candidates: &mut Candidates,
        navigator: &mut Navigator,
    ) -> Option<Handle> {
        self.aggro.fade();
        self.sees_target = false;
        if idle.heeds_nobody() {
            return None;
        }
        if actor.body.side.foe.is_some() {
            self.take_up(actor.world.tick);
            return actor.body.side.foe;
        }
        if let Some(taunter) = actor.taunter() {
            self.take_up(actor.world.tick);
            return Some(taunter);
        }
        let present = actor.target().and_then(|target| {
            Some((self.review(actor, idle, target, walk, navigator)?, target.handle))
        });
        let to_beat = match present {
            None => i32::MAX,
            Some((OUT_OF_REACH.., _)) => OUT_OF_REACH,
            Some((cost, _)) => (i64::from(cost) * CLEARLY_BETTER / 10) as i32,
        };
        self.list_candidates(actor, idle, to_beat, candidates, navigator);
        let Some((cost, chosen)) =
            self.cheapest(actor, to_beat, present.is_some(), candidates, navigator)
        else {
            return present.map(|(_, target)| target);
        };
        self.take_up(actor.world.tick);
        self.sees_target = true;
        self.wary &= cost >= OUT_OF_REACH;
        Some(chosen)
    }

    fn take_up(&mut self, tick: u32) {
        (self.last_contact, self.out_of_reach_since) = (tick, None);
    }

    /// What the present target costs, or `None` if it is time to let it go.
    fn review(
        &mut self,
        actor: &Actor,
        idle: &IdleBehaviour,
        target: &Body,
        walk: i32,
        navigator: &Navigator,
    ) -> Option<i32> {
        let (tick, memory) = (actor.world.tick, actor.brain.memory);
        self.sees_target = actor.senses(target);
        if self.sees_target {
            self.last_contact = tick;
        }
        let can_get_at = self.can_get_at(actor, idle, target, navigator);
        self.out_of_reach_since = self.out_of_reach_since.or(Some(tick)).filter(|_| !can_get_at);
        let has_waited_enough = self.out_of_reach_since.is_some_and(|since| tick - since >= memory);
        let has_forgotten = tick - self.last_contact > memory;
        if has_waited_enough || has_forgotten {
            self.wary |= !can_get_at;
            return None;
        }
        let distance = walk.max(actor.body.at.distance(target.at));
        Some(self.cost(actor, target.handle, distance) + if can_get_at { 0 } else { OUT_OF_REACH })
    }

    /// Lists the enemies that could cost less than `to_beat`, the cheapest first.
    fn list_candidates(
        &self,
        actor: &Actor,
        idle: &IdleBehaviour,
        to_beat: i32,
        candidates: &mut Candidates,
        navigator: &Navigator,
    ) {
        let (world, me) = (actor.world, actor.body);
        candidates.0.clear();
        let mut consider = |enemy: &Body| {
            if enemy.handle != me.handle && Some(enemy.handle) != me.target {
                let can_get_at = self.can_get_at(actor, idle, enemy, navigator);
                let least = self.cost(actor, enemy.handle, me.at.distance(enemy.at))
                    + if can_get_at { 0 } else { OUT_OF_REACH };
                if least < to_beat && (can_get_at || !self.wary) {
                    candidates.0.push((least, enemy.handle));
                }
            }
        };
        let range = actor.brain.sight.max(actor.brain.hearing).min(to_beat - ARMS_LENGTH);
        let enemies = world.rules().teams[usize::from(me.side.team)].hostile;
        if range > 0 {
            world
                .spatial
                .members_near(enemies, me.at, range, |proxy| consider(&world.bodies[proxy.slot]));
        }
        let attackers = self.attackers(actor).filter_map(|attacker| world.bodies.living(attacker));
        attackers
            .filter(|attacker| actor.is_hostile_to(attacker))
            .filter(|attacker| range <= 0 || !me.at.is_within(attacker.at, range))
            .for_each(consider);
        if candidates.0.len() > MAX_SEEN {
            candidates.0.select_nth_unstable(MAX_SEEN);
            candidates.0.truncate(MAX_SEEN);
        }
        candidates.0.sort_unstable();
    }

    /// The candidate that it senses and that costs least on foot, if that beats `to_beat`.
    fn cheapest(
        &self,
        actor: &Actor,
        mut to_beat: i32,
        has_target: bool,
        candidates: &Candidates,
        navigator: &mut Navigator,
    ) -> Option<(i32, Handle)> {
        let is_sensed = |enemy: &Body| {
            actor.senses(enemy) || self.attackers(actor).any(|attacker| attacker == enemy.handle)
        };
        let candidates =
            candidates.0.iter().map(|&(least, enemy)| (least, &actor.world.bodies[enemy.slot]));
        let mut candidates =
            candidates.filter(|(_, enemy)| is_sensed(enemy)).take(MAX_MEASURED).peekable();
        let mut best = None;
        while let Some((least, enemy)) = candidates.next_if(|(least, _)| *least < to_beat) {
            let is_only_choice = !has_target
                && best.is_none()
                && candidates.peek().is_none_or(|(least, _)| *least >= OUT_OF_REACH);
            let cost = if is_only_choice || least >= OUT_OF_REACH {
                least
            } else {
                match navigator.walking_distance(actor, enemy) {
                    Some(walk) => self.cost(actor, enemy.handle, walk),
                    // With no time to measure, it takes a guess over nobody but not over somebody.
                    None if has_target || best.is_some() => continue,
                    None => (least * 2).min(OUT_OF_REACH - 1),
                }
            };
            if cost < to_beat {
                (to_beat, best) = (cost, Some((cost, enemy.handle)));
            }
        }
        best
    }

    fn cost(&self, actor: &Actor, enemy: Handle, distance: i32) -> i32 {
        self.aggro.weigh(enemy, distance.min(OUT_OF_REACH / 2) + ARMS_LENGTH, actor.kind().health)
    }

    /// Those that it knows of because they have lately hurt it.
    fn attackers(&self, actor: &Actor) -> impl Iterator<Item = Handle> {
        self.aggro.since(actor.world.tick.saturating_sub(actor.brain.memory.max(1)))
    }

    /// Whether it could come to blows with `enemy`. It takes no search.
    fn can_get_at(
        &self,
        actor: &Actor,
        idle: &IdleBehaviour,
        enemy: &Body,
        navigator: &Navigator,
    ) -> bool {
        let is_bait = |(at, map): (Vec2, u32)| {
            map == navigator.map_version()
                && enemy.at.is_within(at, 2 * TILE)
                && !actor.can_walk(actor.origin(), enemy.at)
        };
        let has_way = !idle.is_past_leash(actor, enemy.at)
            && !self.bait.is_some_and(is_bait)
            && super::navigator::foothold_by(actor, enemy).is_some();
        has_way
            || actor.tactic() == Tactic::EVADE
            || actor.can_strike(actor.farthest_attack(), enemy)
    }

    /// Call when the way to a target has led past the leash.
    pub(super) fn give_up(&mut self, target_at: Vec2, navigator: &Navigator) {
        (self.wary, self.bait) = (true, Some((target_at, navigator.map_version())));
    }

    /// Whether it has given up on `attacker`. Were such blows to count, there would be a safe spot
    /// from which to kill it.
    pub(super) fn is_immune_to(
        &self,
        actor: &Actor,
        idle: &IdleBehaviour,
        attacker: &Body,
        navigator: &Navigator,
    ) -> bool {
        self.wary
            && actor.is_hostile_to(attacker)
            && !self.can_get_at(actor, idle, attacker, navigator)
    }

    pub(super) fn on_damage(&mut self, actor: &Actor, wound: &Wound) {
        if actor.world.bodies.living(wound.by).is_some_and(|attacker| actor.is_hostile_to(attacker))
        {
            self.aggro.add(wound.by, wound.damage, actor.world.tick);
            match actor.body.target {
                Some(target) if target == wound.by => self.remind(actor.world.tick),
                Some(_) => {}
                None => self.alert(),
            }
        }
    }

    /// Only one that senses the target itself calls, so an alarm does not run across the map.
    pub(super) fn call(&self, actor: &Actor, target: Option<Handle>) -> Option<CallForHelp> {
        let target = target.filter(|_| actor.brain.call > 0 && self.sees_target)?;
        Some(CallForHelp {
            by: actor.body.handle,
            from: actor.body.at,
            distance: actor.brain.call,
            target,
        })
    }

    /// Whether it may call now; if so it will not again for a while.
    pub(super) fn try_call(&mut self, world: &WorldView) -> bool {
        let may_call = self.quiet_until <= world.tick;
        if may_call {
            self.quiet_until = world.after(CALL_MS);
        }
        may_call
    }

    /// Whether it answers a call, or is already on that target.
    pub(super) fn hear(
        &mut self,
        actor: &Actor,
        idle: &IdleBehaviour,
        call: &CallForHelp,
        navigator: &Navigator,
    ) -> bool {
        let (me, bodies) = (actor.body, actor.world.bodies);
        if me.side.team != bodies[call.by.slot].side.team
            || me.handle == call.target
            || idle.heeds_nobody()
        {
            return false;
        }
        if me.target.is_none()
            && (!self.wary || self.can_get_at(actor, idle, &bodies[call.target.slot], navigator))
        {
            self.take_up(actor.world.tick);
        } else if me.target == Some(call.target) {
            self.last_contact = actor.world.tick;
        } else {
            return false;
        }
        // One voice serves for those beside it, or a horde would call to itself without end.
        if me.at.is_within(call.from, call.distance / 4) {
            self.quiet_until = actor.world.after(CALL_MS);
        }
        true
    }
}
