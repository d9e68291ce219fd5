//! Timed effects: slow, damage over time and healing over time.

use pincer_protocol::Effects;
use pincer_protocol::limits::MAX_EFFECTS;

use super::Outcome;
use crate::body::{Body, Handle};
use crate::rules::{AbilityId, Effect, EffectKind, Rules};

/// Damage and healing come in pulses this far apart, which spares clients an event every tick.
const PULSE_MS: u32 = 500;

/// An [`Effect`] at work on one body.
#[derive(Clone, Copy)]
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

/// Lays an effect on a body. The same effect of the same ability lasts longer, and does not stack.
pub(super) fn afflict(
    body: &mut Body,
    effect: Effect,
    by: Handle,
    ability: AbilityId,
    rules: &Rules,
    tick: u32,
) {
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
    set_speed(body, rules);
}

/// Runs a body's effects for one tick.
pub(super) fn suffer(body: &mut Body, rules: &Rules, tick: u32, outcome: &mut Outcome) {
    let mut afflictions = std::mem::take(&mut body.afflictions);
    for affliction in &mut afflictions {
        let (EffectKind::Damage(total) | EffectKind::Heal(total)) = affliction.effect.kind else {
            continue;
        };
        let elapsed = tick - affliction.began;
        if body.is_alive()
            && (elapsed.is_multiple_of(rules.ticks(PULSE_MS)) || tick == affliction.ends)
        {
            let due = u64::from(total) * u64::from(elapsed) / u64::from(affliction.effect.ticks);
            let amount = (due - std::mem::replace(&mut affliction.dealt, due)) as u32;
            match affliction.effect.kind {
                EffectKind::Heal(_) => {
                    outcome.heal(body, amount, affliction.by, affliction.ability, rules)
                }
                _ => outcome.hurt(body, amount, affliction.by, affliction.ability),
            }
        }
    }
    afflictions.retain(|affliction| tick < affliction.ends && body.is_alive());
    body.afflictions = afflictions;
    set_speed(body, rules);
}

/// The strongest slow decides.
fn set_speed(body: &mut Body, rules: &Rules) {
    let slows = body.afflictions.iter().filter_map(|affliction| match affliction.effect.kind {
        EffectKind::Slow(share) => Some(share),
        _ => None,
    });
    body.step = rules.kind(body.kind).step * slows.min().unwrap_or(1000) as i32 / 1000;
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
