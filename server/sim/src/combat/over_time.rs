//! Turns the damage and healing of timed effects into hits.

use super::hit::{Hit, Impact};
use crate::bodies::Bodies;
use crate::rules::{EffectKind, Rules};

/// Runs every effect for one tick, and lists the pulses that are due.
pub(super) fn run_effects(bodies: &mut Bodies, rules: &Rules, tick: u32, pulses: &mut Vec<Hit>) {
    if !bodies.has_effects {
        return;
    }
    let mut has_effects = false;
    for body in bodies.iter_mut().filter(|body| !body.effects.is_empty()) {
        has_effects = true;
        if !body.is_alive() {
            body.clear_effects();
        }
        for index in 0..body.effects.len() {
            let active = &mut body.effects[index];
            let Some(amount) = active.pulse(rules, tick) else { continue };
            let impact = match active.effect.kind {
                EffectKind::Heal(_) => Impact::Heal(amount),
                _ => Impact::Damage(amount),
            };
            let (by, ability) = (active.by, active.ability);
            pulses.push(Hit::new(by, body, ability, impact));
        }
        body.expire_effects(tick);
    }
    bodies.has_effects = has_effects;
}
