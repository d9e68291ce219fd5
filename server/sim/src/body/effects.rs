//! The effects on a body, and what they add up to.

use pincer_protocol::movement::step_on;
use pincer_protocol::{Effects, EntityId, TILE};

use super::{Body, Handle};
use crate::rules::limits::{MAX_DAMAGE_FACTOR, MAX_EFFECTS_ON_A_BODY, MAX_SPEED};
use crate::rules::{AbilityId, Effect, Permille, Rules, Stacking, stacked};

/// Damage and healing come in pulses this far apart, which spares clients an event every tick.
const PULSE_MS: u32 = 500;

/// Who did something, and with what. The ground and scripts need name neither.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(crate) struct Source {
    pub(crate) by: Option<Handle>,
    pub(crate) ability: Option<AbilityId>,
}

/// One laying of an effect.
#[derive(Clone, Copy, Debug)]
pub struct Dose {
    /// How long it lasts, or [`Effect::FOR_GOOD`]. Damage and healing keep the effect's own rate.
    pub ticks: u32,
    /// How many stacks it adds, if the effect stacks.
    pub stacks: u16,
}

impl Dose {
    /// As the game file has it.
    pub fn of(effect: &Effect) -> Self {
        Self { ticks: effect.ticks, stacks: 1 }
    }
}

/// An [`Effect`] at work on one body.
#[derive(Clone, Copy, Hash)]
pub(crate) struct ActiveEffect {
    pub(crate) effect: Effect,
    /// Of the latest to lay it.
    pub(crate) source: Source,
    pub(crate) stacks: u16,
    /// The last tick in which it works.
    pub(crate) ends: u32,
    /// What it can still absorb.
    pub(crate) shield: u32,
    /// When it began, or last pulsed.
    pulsed: u32,
    /// The fractions of a point of damage and of healing that its pulses have yet to deal.
    owed: [u64; 2],
}

impl ActiveEffect {
    /// One that counts from the tick after `began`, with its whole shield.
    pub(crate) fn new(effect: Effect, source: Source, stacks: u16, ends: u32, began: u32) -> Self {
        let stacks = stacks.clamp(1, effect.max_stacks());
        let shield = effect.shield * u32::from(stacks);
        Self { effect, source, stacks, ends, shield, pulsed: began, owed: [0; 2] }
    }

    /// The ticks up to `tick` whose damage and healing it has yet to deal.
    pub(crate) fn unpaid(&self, tick: u32) -> u32 {
        tick.min(self.ends).saturating_sub(self.pulsed)
    }

    /// The same, as if it had been laid `ticks` later.
    pub(crate) fn delayed(self, ticks: u32) -> Self {
        Self { pulsed: self.pulsed + ticks, ends: self.ends.saturating_add(ticks), ..self }
    }

    pub(crate) fn is_due(&self, rules: &Rules, tick: u32) -> bool {
        (self.effect.damage > 0 || self.effect.heal > 0)
            && tick >= self.ends.min(self.pulsed + rules.ticks(PULSE_MS))
    }

    /// The damage, scaled by `factor`, and the healing that it has come to owe. Ticks may have been
    /// skipped, but it never runs past its end.
    pub(crate) fn pulse(&mut self, factor: Permille, tick: u32) -> [u32; 2] {
        let now = tick.min(self.ends);
        let elapsed = now - std::mem::replace(&mut self.pulsed, now);
        let (time, point) = (u128::from(elapsed), u128::from(self.effect.ticks) * 1000);
        let pay = |owed: &mut u64, total: u32, factor: Permille| {
            let rate = u128::from(total) * u128::from(factor) * u128::from(self.stacks);
            let due = u128::from(*owed) + rate * time;
            *owed = (due % point) as u64;
            (due / point).try_into().unwrap_or(u32::MAX)
        };
        let [damage, heal] = &mut self.owed;
        [pay(damage, self.effect.damage, factor), pay(heal, self.effect.heal, 1000)]
    }

    /// A named effect is one whoever lays it. One with no name belongs to its ability.
    fn is(&self, effect: &Effect, source: Source) -> bool {
        match effect.id {
            Some(_) => self.effect.id == effect.id,
            None => (&self.effect, self.source.ability) == (effect, source.ability),
        }
    }

    /// Returns whether its rule of stacking let the dose count.
    fn top_up(&mut self, dose: Dose, tick: u32) -> bool {
        let (mut ends, mut shield) = (tick.saturating_add(dose.ticks), self.effect.shield);
        match self.effect.stacking {
            Stacking::Ignore => return false,
            Stacking::Refresh => {}
            Stacking::Extend(most) => {
                let limit = tick.saturating_add(self.effect.ticks.saturating_mul(most.into()));
                ends = ends.max(self.ends.saturating_add(dose.ticks).min(limit));
            }
            Stacking::Stack(most) => {
                self.stacks = self.stacks.saturating_add(dose.stacks).min(most);
                let added = shield.saturating_mul(dose.stacks.into());
                shield = self.shield.saturating_add(added).min(shield * u32::from(self.stacks));
            }
        }
        (self.ends, self.shield) = (self.ends.max(ends), shield);
        true
    }
}

impl Body {
    /// Lays an effect, which first counts in the tick after `tick`. The caller must set
    /// `Bodies::has_effects`. Returns false if the body has it and it ignores another dose.
    pub(crate) fn add_effect(
        &mut self,
        effect: Effect,
        dose: Dose,
        source: Source,
        tick: u32,
    ) -> bool {
        if let Some(same) = self.effects.iter_mut().find(|old| old.is(&effect, source)) {
            if !same.top_up(dose, tick) {
                return false;
            }
            same.source = source;
        } else {
            if self.effects.len() == MAX_EFFECTS_ON_A_BODY {
                let shortest = (0..self.effects.len()).min_by_key(|&it| self.effects[it].ends);
                self.effects.remove(shortest.unwrap_or(0));
            }
            let ends = tick.saturating_add(dose.ticks);
            self.effects.push(ActiveEffect::new(effect, source, dose.stacks, ends, tick));
        }
        if effect.stun && !self.is_stunned {
            self.interrupt();
        }
        self.update_speed();
        true
    }

    /// Returns whether there were any.
    pub(crate) fn remove_effects(&mut self, is_over: impl Fn(&ActiveEffect) -> bool) -> bool {
        let count = self.effects.len();
        self.effects.retain(|active| !is_over(active));
        let has_changed = self.effects.len() < count;
        if has_changed {
            self.update_speed();
        }
        has_changed
    }

    pub(crate) fn clear_effects(&mut self) {
        self.remove_effects(|_| true);
    }

    /// Works out again what its effects leave of its speed, and whether they stun it.
    pub(crate) fn update_speed(&mut self) {
        self.step = step_on(self.step_in(0), self.footing.into());
        self.is_stunned = self.effects.iter().any(|active| active.effect.stun);
    }

    /// Its step under the effects that last until `tick`: the strongest slow, and the strongest haste.
    pub(crate) fn step_in(&self, tick: u32) -> i32 {
        let lasting = self.effects.iter().filter(|active| active.ends >= tick);
        let (slow, haste) = lasting
            .map(|active| active.effect.speed_with(active.stacks) as i32)
            .fold((1000, 1000), |(slow, haste), share| (share.min(slow), share.max(haste)));
        (self.stats().step * slow / 1000 * haste / 1000).min(MAX_SPEED as i32 * TILE)
    }

    /// What the effects on it and on `attacker` make of the damage that it takes.
    pub(crate) fn damage_factor(&self, attacker: Option<&Body>) -> Permille {
        let taken = self.effects.iter().map(|it| stacked(it.effect.taken, it.stacks));
        let dealt = attacker.into_iter().flat_map(|attacker| &attacker.effects);
        let shares = taken.chain(dealt.map(|it| stacked(it.effect.dealt, it.stacks)));
        let product = shares.fold(1000.0, |product, share| product * f64::from(share) / 1000.0);
        (product.round() as Permille).min(MAX_DAMAGE_FACTOR)
    }

    /// Returns the damage that gets past its shields, of which the oldest goes first.
    pub(crate) fn absorb(&mut self, mut damage: u32) -> u32 {
        for active in &mut self.effects {
            let absorbed = damage.min(active.shield);
            (active.shield, damage) = (active.shield - absorbed, damage - absorbed);
        }
        self.remove_effects(|active| active.effect.shield > 0 && active.shield == 0);
        damage
    }

    pub(crate) fn is_rooted(&self) -> bool {
        self.effects.iter().any(|active| active.effect.root)
    }

    /// Whether a named effect would add to what it has, and not only last longer.
    pub(crate) fn would_gain(&self, effect: &Effect) -> bool {
        let same = self.effects.iter().find(|active| active.effect.id == effect.id);
        same.is_none_or(|same| same.stacks < effect.max_stacks())
    }

    /// Those who laid its effects.
    pub(crate) fn effect_sources(&self) -> impl Iterator<Item = EntityId> {
        self.effects.iter().filter_map(|active| Some(active.source.by?.id))
    }

    /// Those who have taunted it, the latest first.
    pub(crate) fn taunters(&self) -> impl Iterator<Item = Handle> {
        self.effects.iter().rev().filter(|it| it.effect.taunt).filter_map(|it| it.source.by)
    }

    /// What clients are told of its effects, its roll and its channel.
    #[inline]
    pub(crate) fn visible_effects(&self) -> Effects {
        let mut bits = (u32::from(self.is_dodging()) * Effects::DODGE.0)
            | (u32::from(self.is_channelling()) * Effects::CHANNEL.0);
        for ActiveEffect { effect, .. } in &self.effects {
            let parts = [
                (effect.speed < 1000, Effects::SLOW),
                (effect.damage > 0, Effects::DAMAGE),
                (effect.heal > 0, Effects::HEAL),
                (effect.speed > 1000, Effects::HASTE),
                (effect.stun, Effects::STUN),
                (effect.root, Effects::ROOT),
                (effect.shield > 0, Effects::SHIELD),
                (effect.taunt, Effects::TAUNT),
            ];
            bits = parts.iter().filter(|(has, _)| *has).fold(bits, |bits, (_, bit)| bits | bit.0);
        }
        Effects(bits)
    }
}
