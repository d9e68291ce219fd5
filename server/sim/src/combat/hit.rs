//! What a hit does to its target.

use pincer_protocol::{EntityId, EventKind, Vec2};

use super::limit_rush;
use crate::body::{Body, Handle, Rush};
use crate::events::{EventQueue, HitReport, ScriptEvent};
use crate::profile::Weapon;
use crate::rules::{AbilityId, KindId, Rules};

/// How long a knock-back takes, unless the stagger that comes with it is shorter.
const KNOCKBACK_MS: u32 = 150;

/// A blow, a bolt or a pulse of damage that has found its target, and has yet to land. Of the
/// public fields, `World::land` heeds `damage` and `staggers`.
#[derive(Debug)]
pub struct Hit {
    /// Who dealt it, and may since have gone.
    pub by: EntityId,
    /// Whom it found.
    pub target: EntityId,
    /// The target's kind.
    pub kind: KindId,
    /// What dealt it.
    pub ability: AbilityId,
    /// The health that it takes.
    pub damage: u32,
    /// Whether it is a pulse of damage over time.
    pub over_time: bool,
    /// Whether the ability's stagger and knock-back come with it.
    pub staggers: bool,
    pub(crate) attacker: Handle,
    pub(crate) victim: Handle,
    impact: Impact,
}

#[derive(Debug)]
pub(super) enum Impact {
    /// `direction` is the way that it throws the target.
    Blow {
        weapon: Weapon,
        direction: Vec2,
    },
    Damage(u32),
    /// Healing over time, which waits in line with the hits only to keep its place among them.
    Heal(u32),
}

/// Who did something, and with what. A script need name neither.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cause {
    pub(crate) by: Option<EntityId>,
    pub(crate) ability: Option<AbilityId>,
    pub(crate) over_time: bool,
}

impl Hit {
    /// What it would be told as, if it landed as it is.
    pub fn report(&self) -> HitReport {
        let Self { by, target, kind, ability, damage, over_time, .. } = *self;
        HitReport { by: Some(by), target, kind, ability: Some(ability), damage, over_time }
    }

    pub(super) fn blow(
        by: Handle,
        target: &Body,
        weapon: &Weapon,
        direction: Vec2,
        rules: &Rules,
    ) -> Self {
        let impact = Impact::Blow { weapon: weapon.clone(), direction };
        Self { damage: weapon.ability(rules).damage, ..Self::new(by, target, weapon.id, impact) }
    }

    pub(super) fn new(by: Handle, target: &Body, ability: AbilityId, impact: Impact) -> Self {
        Self {
            by: by.id,
            target: target.handle.id,
            kind: target.kind,
            ability,
            damage: if let Impact::Damage(damage) = impact { damage } else { 0 },
            over_time: !matches!(impact, Impact::Blow { .. }),
            staggers: true,
            attacker: by,
            victim: target.handle,
            impact,
        }
    }

    pub(crate) fn is_heal(&self) -> bool {
        matches!(self.impact, Impact::Heal(_))
    }

    /// Lands on `body`, which is alive.
    pub(crate) fn land(&self, body: &mut Body, rules: &Rules, tick: u32, events: &mut EventQueue) {
        let (by, damage) = (self.attacker.id, self.damage);
        let cause = Cause { by: Some(by), ability: Some(self.ability), over_time: self.over_time };
        let (weapon, direction) = match &self.impact {
            Impact::Blow { weapon, direction } => (weapon, *direction),
            Impact::Damage(_) => return hurt(body, damage, cause, events),
            Impact::Heal(amount) => return heal(body, *amount, cause, events),
        };
        let (ability, target) = (weapon.ability(rules), body.handle.id);
        events.emit(body.at, EventKind::Hit { by, target, damage, ability: weapon.id });
        wound(body, damage, cause, events);
        if !body.is_alive() {
            return;
        }
        heal(body, ability.heal, cause, events);
        for &effect in &ability.effects {
            body.add_effect(effect, self.attacker, weapon.id, tick);
        }
        // Whoever is thrown reels for as long as it flies.
        let flight = if ability.knockback > 0 { rules.ticks(KNOCKBACK_MS) } else { 0 };
        let stagger = if ability.stagger > 0 { ability.stagger } else { flight };
        if self.staggers && stagger > 0 {
            interrupt(body);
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
    if !body.is_alive() {
        body.clear_effects();
    }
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
    let (Cause { by, ability, over_time }, target, kind) = (cause, body.handle.id, body.kind);
    body.health = body.health.saturating_sub(damage);
    events.raise(ScriptEvent::Hit(HitReport { by, target, kind, ability, damage, over_time }));
    if !body.is_alive() {
        interrupt(body);
        body.drop_target();
        (body.z, body.steering.bound_for) = (0, None);
        events.emit(body.at, EventKind::Death { by, target });
        events.raise(ScriptEvent::Death { by, target, kind });
    }
}

fn interrupt(body: &mut Body) {
    body.interruptions = body.interruptions.wrapping_add(1);
    (body.winding_up, body.rush) = (None, None);
}
