//! Turns the damage and healing of timed effects into hits.

use super::hit::{Hit, Impact};
use crate::bodies::Bodies;
use crate::body::Slot;
use crate::rules::Rules;

/// Runs every effect for one tick, and lists the pulses that are due.
pub(super) fn run_effects(bodies: &mut Bodies, rules: &Rules, tick: u32, pulses: &mut Vec<Hit>) {
    if !std::mem::take(&mut bodies.has_effects) {
        return;
    }
    for slot in 0..bodies.slot_count() as Slot {
        let Some(body) = bodies.in_slot(slot).filter(|it| !it.effects.is_empty()) else { continue };
        let is_alive = body.is_alive();
        for index in 0..if is_alive { body.effects.len() } else { 0 } {
            pulse(bodies, slot, index, rules, tick, pulses);
        }
        bodies[slot].remove_effects(|active| !is_alive || active.ends <= tick);
        bodies.has_effects = true;
    }
}

fn pulse(
    bodies: &mut Bodies,
    slot: Slot,
    index: usize,
    rules: &Rules,
    tick: u32,
    pulses: &mut Vec<Hit>,
) {
    let (body, active) = (&bodies[slot], &bodies[slot].effects[index]);
    if !active.is_due(rules, tick) {
        return;
    }
    let (source, effect) = (active.source, active.effect.id);
    let factor = body.damage_factor(source.by.and_then(|by| bodies.get(by)));
    let body = &mut bodies[slot];
    let [damage, heal] = body.effects[index].pulse(factor, tick);
    if damage > 0 {
        pulses.push(Hit::new(source, body, damage, Impact::Pulse(effect)));
    }
    if heal > 0 {
        pulses.push(Hit::new(source, body, 0, Impact::Heal(heal)));
    }
}
