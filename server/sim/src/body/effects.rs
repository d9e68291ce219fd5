//! Timed effects: slow, damage over time and healing over time.

use pincer_protocol::Effects;

use super::{Body, Handle};
use crate::rules::limits::MAX_EFFECTS;
use crate::rules::{AbilityId, Effect, EffectKind, Rules};

/// Damage and healing come in pulses this far apart, which spares clients an event every tick.
const PULSE_MS: u32 = 500;

/// An [`Effect`] at work on one body.
#[derive(Clone, Copy, Hash)]
pub(crate) struct ActiveEffect {
    pub(crate) effect: Effect,
    pub(crate) by: Handle,
    pub(crate) ability: AbilityId,
    began: u32,
    /// The last tick in which it works.
    ends: u32,
    /// How much of its damage or healing it has dealt.
    dealt: u64,
}

impl ActiveEffect {
    /// The same, as if it had been laid `ticks` later.
    pub(crate) fn delayed(self, ticks: u32) -> Self {
        Self { began: self.began + ticks, ends: self.ends + ticks, ..self }
    }

    /// The damage or healing that it deals in this tick. Ticks may have been skipped, but it never
    /// runs past its end.
    pub(crate) fn pulse(&mut self, rules: &Rules, tick: u32) -> Option<u32> {
        let (EffectKind::Damage(total) | EffectKind::Heal(total)) = self.effect.kind else {
            return None;
        };
        let elapsed = tick.min(self.ends) - self.began;
        if tick < self.ends && !elapsed.is_multiple_of(rules.ticks(PULSE_MS)) {
            return None;
        }
        let due = u64::from(total) * u64::from(elapsed) / u64::from(self.effect.ticks);
        let amount = due - std::mem::replace(&mut self.dealt, due);
        (amount > 0).then(|| amount.try_into().unwrap_or(u32::MAX))
    }
}

impl Body {
    /// Adds an effect. The same effect of the same ability lasts longer, and does not stack.
    pub(crate) fn add_effect(&mut self, effect: Effect, by: Handle, ability: AbilityId, tick: u32) {
        let ends = tick + effect.ticks;
        if let Some(same) =
            self.effects.iter_mut().find(|old| (old.ability, old.effect) == (ability, effect))
        {
            (same.by, same.ends) = (by, ends);
            return;
        }
        if self.effects.len() == MAX_EFFECTS {
            self.effects.remove(0);
        }
        self.effects.push(ActiveEffect { effect, by, ability, began: tick, ends, dealt: 0 });
        self.update_speed();
    }

    pub(crate) fn expire_effects(&mut self, tick: u32) {
        self.effects.retain(|active| tick < active.ends);
        self.update_speed();
    }

    pub(crate) fn clear_effects(&mut self) {
        self.effects.clear();
        self.update_speed();
    }

    /// The strongest slow decides.
    pub(crate) fn update_speed(&mut self) {
        let slows = self.effects.iter().filter_map(|active| match active.effect.kind {
            EffectKind::Slow(share) => Some(share),
            _ => None,
        });
        self.step = self.stats().step * slows.min().unwrap_or(1000) as i32 / 1000;
    }

    /// What clients are told of its effects.
    pub(crate) fn visible_effects(&self) -> Effects {
        let bit = |active: &ActiveEffect| match active.effect.kind {
            EffectKind::Slow(_) => Effects::SLOW.0,
            EffectKind::Damage(_) => Effects::DAMAGE.0,
            EffectKind::Heal(_) => Effects::HEAL.0,
        };
        Effects(self.effects.iter().map(bit).fold(0, |all, bit| all | bit))
    }
}
