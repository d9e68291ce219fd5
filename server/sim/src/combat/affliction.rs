//! Timed effects: slow, damage over time and healing over time.

use pincer_protocol::Effects;

use super::Hit;
use super::hit::Impact;
use crate::bodies::Bodies;
use crate::body::{Body, Handle};
use crate::rules::limits::MAX_EFFECTS;
use crate::rules::{AbilityId, Effect, EffectKind, Rules};

/// Damage and healing come in pulses this far apart, which spares clients an event every tick.
const PULSE_MS: u32 = 500;

/// An [`Effect`] at work on one body.
#[derive(Clone, Copy, Hash)]
pub(crate) struct Affliction {
    effect: Effect,
    by: Handle,
    ability: AbilityId,
    began: u32,
    /// The last tick in which it works.
    ends: u32,
    /// How much of its damage or healing it has dealt.
    dealt: u64,
}

impl Affliction {
    /// The same, as if it had been laid `ticks` later.
    pub(crate) fn delayed(self, ticks: u32) -> Self {
        Self { began: self.began + ticks, ends: self.ends + ticks, ..self }
    }

    /// What it deals in this tick. Ticks may have been skipped, but it never runs past its end.
    fn pulse(&mut self, rules: &Rules, tick: u32) -> Option<Impact> {
        let (total, impact): (u32, fn(u32) -> Impact) = match self.effect.kind {
            EffectKind::Slow(_) => return None,
            EffectKind::Damage(total) => (total, Impact::Toll),
            EffectKind::Heal(total) => (total, Impact::Mending),
        };
        let elapsed = tick.min(self.ends) - self.began;
        if tick < self.ends && !elapsed.is_multiple_of(rules.ticks(PULSE_MS)) {
            return None;
        }
        let due = u64::from(total) * u64::from(elapsed) / u64::from(self.effect.ticks);
        let amount = due - std::mem::replace(&mut self.dealt, due);
        (amount > 0).then(|| impact(amount.try_into().unwrap_or(u32::MAX)))
    }
}

/// Lays an effect on a body. The same effect of the same ability lasts longer, and does not stack.
pub(super) fn afflict(body: &mut Body, effect: Effect, by: Handle, ability: AbilityId, tick: u32) {
    let ends = tick + effect.ticks;
    if let Some(same) =
        body.afflictions.iter_mut().find(|old| (old.ability, old.effect) == (ability, effect))
    {
        (same.by, same.ends) = (by, ends);
        return;
    }
    if body.afflictions.len() == MAX_EFFECTS {
        body.afflictions.remove(0);
    }
    body.afflictions.push(Affliction { effect, by, ability, began: tick, ends, dealt: 0 });
    set_speed(body);
}

/// Runs every effect for one tick, and lists the pulses that are due.
pub(super) fn suffer_all(bodies: &mut Bodies, rules: &Rules, tick: u32, pulses: &mut Vec<Hit>) {
    if !bodies.has_afflicted {
        return;
    }
    let mut has_afflicted = false;
    for body in bodies.iter_mut().filter(|body| !body.afflictions.is_empty()) {
        suffer(body, rules, tick, pulses);
        has_afflicted = true;
    }
    bodies.has_afflicted = has_afflicted;
}

fn suffer(body: &mut Body, rules: &Rules, tick: u32, pulses: &mut Vec<Hit>) {
    if !body.is_alive() {
        return cure(body);
    }
    let mut afflictions = std::mem::take(&mut body.afflictions);
    for affliction in &mut afflictions {
        let pulse = affliction.pulse(rules, tick);
        pulses.extend(pulse.map(|pulse| Hit::new(affliction.by, body, affliction.ability, pulse)));
    }
    afflictions.retain(|affliction| tick < affliction.ends);
    body.afflictions = afflictions;
    set_speed(body);
}

pub(super) fn cure(body: &mut Body) {
    body.afflictions.clear();
    set_speed(body);
}

/// The strongest slow decides.
pub(crate) fn set_speed(body: &mut Body) {
    let slows = body.afflictions.iter().filter_map(|affliction| match affliction.effect.kind {
        EffectKind::Slow(share) => Some(share),
        _ => None,
    });
    body.step = body.stats().step * slows.min().unwrap_or(1000) as i32 / 1000;
}

/// What clients are told of a body's effects.
pub(crate) fn visible_effects(body: &Body) -> Effects {
    let bit = |affliction: &Affliction| match affliction.effect.kind {
        EffectKind::Slow(_) => Effects::SLOW.0,
        EffectKind::Damage(_) => Effects::DAMAGE.0,
        EffectKind::Heal(_) => Effects::HEAL.0,
    };
    Effects(body.afflictions.iter().map(bit).fold(0, |all, bit| all | bit))
}
