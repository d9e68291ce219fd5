//! Noticing enemies, and choosing among them.

use pincer_protocol::{TILE, Vec2};

use super::aggro::AggroTable;
use super::foothold::foothold;
use super::idle::IdleBehaviour;
use super::navigator::Access;
use super::patience::Patience;
use super::search::Search;
use super::trail::{Reports, Trail};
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
    sees_target: bool,
    quiet_until: u32,
    aggro: AggroTable,
    pub(super) trail: Trail,
    pub(super) patience: Patience,
}

/// What a world's monsters share when they look round.
#[derive(Default)]
pub(super) struct Lookout {
    pub(super) candidates: Candidates,
    pub(super) reports: Reports,
}

/// Room for one look's candidates, each with the least that it can cost.
pub(super) type Candidates = Vec<(i32, Handle)>;

/// What the first half of a look comes to.
pub(super) enum Verdict {
    /// The target that it has from now on.
    Settled(Option<Handle>),
    Open(Contest),
}

/// What other enemies have to beat.
#[derive(Clone, Copy)]
pub(super) struct Contest {
    present: Option<Handle>,
    to_beat: i32,
}

/// A monster's cry for its team to join in.
pub(super) struct CallForHelp {
    pub(super) by: Handle,
    pub(super) from: Vec2,
    pub(super) distance: i32,
    pub(super) target: Handle,
}

impl Senses {
    pub(super) fn next_look(&self) -> u32 {
        self.next_look
    }

    pub(super) fn wait(&mut self, actor: &Actor, asleep: bool) {
        self.next_look = actor.world.next_beat(actor.body, if asleep { DOZE_MS } else { LOOK_MS });
    }

    /// Whether it sensed its target at its last look.
    pub(super) fn sees_target(&self) -> bool {
        self.sees_target
    }

    /// Keeps its target in mind, as when the pack has sent it out of sight.
    pub(super) fn remind(&mut self, tick: u32) {
        self.trail.remind(tick);
    }

    /// Where it is searching, if it has lost its target or has heard a noise.
    pub(super) fn search_spot(&self) -> Option<Vec2> {
        self.trail.search.as_ref().map(|search| search.spot())
    }

    /// Forgets its search and that it has given up, as when its home or its orders have changed.
    pub(super) fn start_afresh(&mut self) {
        self.trail.search = None;
        self.patience.start_afresh();
    }

    /// Makes it look round in the next tick.
    pub(super) fn alert(&mut self) {
        self.next_look = 0;
    }

    /// The first half of a look, which reviews its present target, and returns that too if it
    /// senses it. `walk` is what is left of its route there.
    pub(super) fn glance<'a>(
        &mut self,
        actor: &Actor<'a>,
        idle: &IdleBehaviour,
        walk: i32,
        reports: &Reports,
        navigator: &Navigator,
    ) -> (Verdict, Option<&'a Body>) {
        let world = actor.world;
        self.aggro.fade(world.tick, actor.brain.memory);
        self.sees_target = false;
        if idle.heeds_nobody() {
            return (Verdict::Settled(None), None);
        }
        if let Some(foe) = actor.body.side.foe {
            let foe = world.bodies.living(foe).inspect(|foe| self.take_up(actor, foe, true));
            return (Verdict::Settled(foe.map(|foe| foe.handle)), None);
        }
        let target = actor.target();
        let present = target.and_then(|target| {
            let can_get_at = self.review(actor, idle, target, reports, navigator)?;
            let cost = self.cost(actor, target.handle, walk.max(actor.body.at.distance(target.at)));
            Some((cost + if can_get_at { 0 } else { OUT_OF_REACH }, target.handle))
        });
        let sighted = target.filter(|_| self.sees_target);
        // A taunt from a safe spot would be a free kill, so it binds only one that has a way there.
        if let Some(taunter) = actor.taunter().map(|taunter| &world.bodies[taunter.slot])
            && !actor.is_blind_to(taunter)
            && self.patience.can_get_at(actor, idle, taunter, navigator)
        {
            self.take_up(actor, taunter, true);
            return (Verdict::Settled(Some(taunter.handle)), sighted);
        }
        let to_beat = match present {
            None => i32::MAX,
            Some((OUT_OF_REACH.., _)) => OUT_OF_REACH,
            // An enemy in plain sight is better than one that it has lost.
            Some(_) if self.trail.search.is_some() => OUT_OF_REACH,
            Some((cost, _)) => (i64::from(cost) * CLEARLY_BETTER / 10) as i32,
        };
        (Verdict::Open(Contest { present: present.map(|(_, target)| target), to_beat }), sighted)
    }

    /// The second half, which returns the target that it has from now on.
    pub(super) fn choose(
        &mut self,
        actor: &Actor,
        idle: &IdleBehaviour,
        Contest { present, to_beat }: Contest,
        candidates: &mut Candidates,
        navigator: &mut Access,
    ) -> Option<Handle> {
        self.list_candidates(actor, idle, to_beat, candidates, navigator);
        let cheapest = self.cheapest(actor, to_beat, present.is_some(), candidates, navigator);
        if navigator.was_refused() {
            return present;
        }
        let Some((cost, chosen)) = cheapest else {
            // The search for a noise ends as that for a target does.
            if present.is_none() && self.trail.search.is_some() && self.trail.is_cold(actor) {
                self.trail.search = None;
            }
            return present;
        };
        let enemy = &actor.world.bodies[chosen.slot];
        self.take_up(actor, enemy, cost < OUT_OF_REACH);
        if let Some((from, tick)) = self.aggro.last_blow(chosen).filter(|_| !actor.senses(enemy)) {
            self.trail.reveal(actor, from, tick);
        }
        self.sees_target = true;
        Some(chosen)
    }

    fn take_up(&mut self, actor: &Actor, target: &Body, can_get_at: bool) {
        self.trail.pick_up(target, actor.world.tick);
        self.patience.take_up(can_get_at);
    }

    /// Whether it can get at its present target, or `None` if it is time to let that go.
    fn review(
        &mut self,
        actor: &Actor,
        idle: &IdleBehaviour,
        target: &Body,
        reports: &Reports,
        navigator: &Navigator,
    ) -> Option<bool> {
        // It keeps an eye on its target whichever way it walks, until it has lost it.
        let is_searching = self.trail.search.is_some();
        self.sees_target = if is_searching { actor.notices(target) } else { actor.senses(target) };
        if self.sees_target {
            self.trail.pick_up(target, actor.world.tick);
        } else {
            self.trail.miss(actor, target, reports);
        }
        let can_get_at = self.patience.review(actor, idle, target, navigator);
        // With a short memory it would turn for home between one shot and the next.
        if can_get_at.is_some() && (!self.trail.is_cold(actor) || self.patience.is_provoked(actor))
        {
            return can_get_at;
        }
        if can_get_at == Some(false) {
            self.patience.give_up();
        }
        self.trail.search = None;
        None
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
        candidates.clear();
        let mut consider = |enemy: &Body| {
            if enemy.handle != me.handle
                && Some(enemy.handle) != me.target
                && !actor.is_blind_to(enemy)
            {
                let can_get_at = self.patience.can_get_at(actor, idle, enemy, navigator);
                let least = self.cost(actor, enemy.handle, me.at.distance(enemy.at))
                    + if can_get_at { 0 } else { OUT_OF_REACH };
                if least < to_beat && (can_get_at || !self.patience.is_wary()) {
                    candidates.push((least, enemy.handle));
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
        if candidates.len() > MAX_SEEN {
            candidates.select_nth_unstable(MAX_SEEN);
            candidates.truncate(MAX_SEEN);
        }
        candidates.sort_unstable();
    }

    /// The candidate that it senses and that costs least on foot, if that beats `to_beat`.
    fn cheapest(
        &self,
        actor: &Actor,
        mut to_beat: i32,
        has_target: bool,
        candidates: &[(i32, Handle)],
        navigator: &mut Access,
    ) -> Option<(i32, Handle)> {
        // Of two that it cannot find, it keeps after the one that it heard from last.
        let news_from = if has_target { self.trail.lost_since().unwrap_or(0) } else { 0 };
        let is_sensed = |enemy: &Body| {
            actor.notices(enemy)
                || (self.attackers(actor).any(|it| it == enemy.handle)
                    && self.aggro.since(news_from).any(|it| it == enemy.handle))
        };
        let candidates =
            candidates.iter().map(|&(least, enemy)| (least, &actor.world.bodies[enemy.slot]));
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

    /// Whether a hit by `attacker`, who may have gone, does it no harm. It still notes the attempt.
    pub(super) fn shrugs_off(
        &mut self,
        actor: &Actor,
        idle: &IdleBehaviour,
        attacker: Option<&Body>,
        is_over_time: bool,
        navigator: &Navigator,
    ) -> bool {
        let is_unharmed = self.patience.shrugs_off(actor, idle, attacker, navigator);
        if let Some(attacker) = attacker.filter(|it| is_unharmed && actor.is_hostile_to(it)) {
            self.resent(actor, attacker, 0, is_over_time);
        }
        is_unharmed
    }

    pub(super) fn on_damage(&mut self, actor: &Actor, idle: &IdleBehaviour, wound: &Wound) {
        let attacker = actor.world.bodies.living(wound.by);
        if let Some(attacker) = attacker.filter(|attacker| actor.is_hostile_to(attacker)) {
            self.patience.suffer(actor, attacker, wound.damage);
            self.resent(actor, attacker, wound.damage, wound.is_over_time);
            // It learns of a hidden attacker only where the blow came from, or else that it is hurt.
            if actor.is_blind_to(attacker)
                && let Some(at) =
                    wound.from.or(self.trail.search.is_none().then_some(actor.body.at))
            {
                self.hear_noise(actor, idle, at);
            }
            if actor.body.target.is_none() {
                self.alert();
            }
        }
    }

    /// Adds to an enemy's threat. A blow shows where the enemy is, and a poison does not.
    fn resent(&mut self, actor: &Actor, enemy: &Body, threat: u32, is_over_time: bool) {
        let tick = actor.world.tick;
        self.aggro.add(enemy, threat, !is_over_time, tick);
        match actor.body.target {
            Some(target) if target != enemy.handle => {}
            Some(_) if is_over_time => self.trail.remind(tick),
            Some(_) => self.trail.reveal(actor, enemy.at, tick),
            None => {}
        }
    }

    pub(super) fn threats(&self) -> impl Iterator<Item = (Handle, u32)> {
        self.aggro.threats()
    }

    pub(super) fn set_threat(&mut self, actor: &Actor, enemy: &Body, threat: u32) {
        self.aggro.remove(enemy.handle);
        if threat > 0 {
            self.resent(actor, enemy, threat, false);
        }
        self.alert();
    }

    /// Whether it heeds a noise. It goes to look if it may, and otherwise only turns.
    pub(super) fn hear_noise(&mut self, actor: &Actor, idle: &IdleBehaviour, at: Vec2) -> bool {
        let is_busy = actor.body.target.is_some() && self.trail.search.is_none();
        if is_busy || idle.heeds_nobody() || idle.leader().is_some() {
            return false;
        }
        let may_go = actor.tactic() != Tactic::EVADE
            && !idle.is_past_leash(actor, at)
            && foothold(actor, at, || actor.body.radius + TILE).is_some();
        let search = if may_go { Search::new(at, Vec2::ZERO) } else { Search::from_afar(at) };
        self.trail.search = Some(Box::new(search));
        self.trail.remind(actor.world.tick);
        self.patience.drop_anchor(actor);
        true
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
        let target = &bodies[call.target.slot];
        if me.target.is_none()
            && (!self.patience.is_wary()
                || self.patience.can_get_at(actor, idle, target, navigator))
        {
            self.take_up(actor, target, false);
        } else if me.target == Some(call.target) {
            self.trail.pick_up(target, actor.world.tick);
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
