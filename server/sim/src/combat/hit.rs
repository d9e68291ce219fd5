//! What a hit does to its target.

use pincer_protocol::limits::MAX_HEALTH;
use pincer_protocol::{EntityId, EventKind, Vec2};

use super::limit_rush;
use crate::bodies::Bodies;
use crate::body::{Body, Dose, Handle, Rush, Source};
use crate::events::{EventQueue, HitReport, ScriptEvent};
use crate::profile::Weapon;
use crate::rules::{AbilityId, Affects, EffectId, KindId, Rules};

/// How long a knock-back takes, unless the stagger that comes with it is shorter.
const KNOCKBACK_MS: u32 = 150;

/// A blow, a bolt or a pulse of damage that has found its target, and has yet to land. Of the
/// public fields, `World::land` heeds `damage` and `staggers`.
#[derive(Debug)]
pub struct Hit {
    /// Whom it found.
    pub target: EntityId,
    /// The target's kind.
    pub kind: KindId,
    /// The health that it takes, but for what shields absorb.
    pub damage: u32,
    /// Whether the ability's stagger and knock-back come with it.
    pub staggers: bool,
    pub(crate) source: Source,
    pub(crate) victim: Handle,
    impact: Impact,
}

#[derive(Debug)]
pub(super) enum Impact {
    /// `direction` is the way that it throws the target, and `from` is where its user dealt it,
    /// unless it came from the ground.
    Blow { weapon: Weapon, direction: Vec2, from: Option<Vec2> },
    /// Damage over time.
    Pulse(Option<EffectId>),
    /// Damage that a script deals as a hit.
    Scripted,
    /// Healing over time, which waits in line with the hits only to keep its place among them.
    Heal(u32),
}

/// Who did something, and with what, as events tell it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cause {
    pub(crate) by: Option<EntityId>,
    pub(crate) ability: Option<AbilityId>,
    pub(crate) effect: Option<EffectId>,
    pub(crate) over_time: bool,
}

impl Cause {
    fn report(self, target: EntityId, kind: KindId, damage: u32) -> HitReport {
        let Self { by, ability, effect, over_time } = self;
        HitReport { by, target, kind, ability, effect, damage, over_time }
    }
}

impl Hit {
    /// What it would be told as, if it landed as it is.
    pub fn report(&self) -> HitReport {
        self.cause().report(self.target, self.kind, self.damage)
    }

    pub(super) fn blow(
        by: Handle,
        target: &Body,
        weapon: &Weapon,
        direction: Vec2,
        from: Option<Vec2>,
        rules: &Rules,
    ) -> Self {
        let source = Source { by: Some(by), ability: Some(weapon.id) };
        let impact = Impact::Blow { weapon: weapon.clone(), direction, from };
        Self::new(source, target, weapon.ability(rules).damage, impact)
    }

    pub(crate) fn scripted(source: Source, target: &Body, damage: u32, bodies: &Bodies) -> Self {
        let mut hit = Self::new(source, target, damage, Impact::Scripted);
        hit.scale(bodies);
        hit
    }

    pub(super) fn new(source: Source, target: &Body, damage: u32, impact: Impact) -> Self {
        let (victim, kind) = (target.handle, target.kind);
        Self { target: victim.id, kind, damage, staggers: true, source, victim, impact }
    }

    pub(crate) fn is_heal(&self) -> bool {
        matches!(self.impact, Impact::Heal(_))
    }

    pub(crate) fn is_over_time(&self) -> bool {
        matches!(self.impact, Impact::Pulse(_) | Impact::Heal(_))
    }

    /// Where its attacker stood, if the hit shows that.
    pub(crate) fn origin(&self) -> Option<Vec2> {
        if let Impact::Blow { from, .. } = self.impact { from } else { None }
    }

    /// Whether it is an enemy's blow, and its target has begun a roll since it was found.
    pub(super) fn is_dodged(&self, target: &Body, rules: &Rules) -> bool {
        let Impact::Blow { weapon, .. } = &self.impact else { return false };
        target.is_dodging()
            && weapon.ability(rules).affects == Affects::Enemies
            && self.source.by != Some(target.handle)
    }

    /// Scales its damage by the effects on its attacker and its target. A pulse comes scaled.
    pub(super) fn scale(&mut self, bodies: &Bodies) {
        if bodies.has_effects && !self.is_over_time() {
            let attacker = self.source.by.and_then(|by| bodies.get(by));
            let factor = bodies[self.victim.slot].damage_factor(attacker);
            let scaled = (u64::from(self.damage) * u64::from(factor) + 500) / 1000;
            self.damage = scaled.min(MAX_HEALTH.into()) as u32;
        }
    }

    fn cause(&self) -> Cause {
        Cause {
            by: self.source.by.map(|by| by.id),
            ability: self.source.ability,
            effect: if let Impact::Pulse(effect) = self.impact { effect } else { None },
            over_time: self.is_over_time(),
        }
    }

    /// Lands on `body`, which is alive.
    pub(crate) fn land(&self, body: &mut Body, rules: &Rules, tick: u32, events: &mut EventQueue) {
        let (cause, damage) = (self.cause(), body.absorb(self.damage));
        let (weapon, direction) = match &self.impact {
            Impact::Blow { weapon, direction, .. } => (weapon, *direction),
            Impact::Pulse(_) | Impact::Scripted => return hurt(body, damage, cause, events),
            Impact::Heal(amount) => return heal(body, *amount, cause, events),
        };
        let (ability, target) = (weapon.ability(rules), body.handle.id);
        let by = cause.by.unwrap_or_default();
        events.emit(body.at, EventKind::Hit { by, target, damage, ability: weapon.id });
        wound(body, damage, cause, events);
        if !body.is_alive() {
            return;
        }
        heal(body, ability.heal, cause, events);
        for effect in &ability.effects {
            body.add_effect(*effect, Dose::of(effect), self.source, tick);
        }
        // Whoever is thrown reels for as long as it flies.
        let flight = if ability.knockback > 0 { rules.ticks(KNOCKBACK_MS) } else { 0 };
        let stagger = if ability.stagger > 0 { ability.stagger } else { flight };
        if self.staggers && stagger > 0 {
            body.interrupt();
            body.staggered_until = body.staggered_until.max(tick + stagger + 1);
            let left = direction.with_length(limit_rush(ability.knockback));
            body.rush = (flight > 0).then_some(Rush::new(left, flight.min(stagger)));
        }
    }
}

/// Damage that is no blow, to a body that is alive.
pub(crate) fn hurt(body: &mut Body, damage: u32, cause: Cause, events: &mut EventQueue) {
    if damage == 0 {
        return;
    }
    let (Cause { by, ability, .. }, target) = (cause, body.handle.id);
    events.emit(body.at, EventKind::Hurt { by, target, damage, ability });
    wound(body, damage, cause, events);
}

/// Heals a body that is alive.
pub(crate) fn heal(body: &mut Body, amount: u32, cause: Cause, events: &mut EventQueue) {
    let amount = amount.min(body.stats().health - body.health);
    if amount > 0 {
        body.health += amount;
        let (Cause { by, ability, .. }, target) = (cause, body.handle.id);
        events.emit(body.at, EventKind::Heal { by, target, amount, ability });
    }
}

fn wound(body: &mut Body, damage: u32, cause: Cause, events: &mut EventQueue) {
    let (by, target, kind) = (cause.by, body.handle.id, body.kind);
    body.health = body.health.saturating_sub(damage);
    events.raise(ScriptEvent::Hit(cause.report(target, kind, damage)));
    if !body.is_alive() {
        body.interrupt();
        body.clear_effects();
        body.drop_target();
        (body.z, body.steering.bound_for) = (0, None);
        events.emit(body.at, EventKind::Death { by, target });
        events.raise(ScriptEvent::Death { by, target, kind });
    }
}
