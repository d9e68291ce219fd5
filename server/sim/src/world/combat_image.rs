//! A combat state by name, and back.

use pincer_protocol::{EntityId, Mana};

use super::CombatState;
use crate::body::{ActiveEffect, Handle, Source};
use crate::clock::Clock;
use crate::image::{CombatImage, EffectImage, EffectName, ManaImage, Nth};
use crate::rules::limits::MAX_MANA;
use crate::rules::{Effect, Rules};
use crate::veils::Veils;

impl CombatState {
    /// As it is in `tick`, by the `rules` that it was made under.
    pub fn image(&self, rules: &Rules, tick: u32) -> CombatImage {
        let clock = Clock { tick, rate: rules.tick_rate };
        // Effects stand still while their body is gone.
        let when_left = Clock { tick: self.tick, ..clock };
        let mana =
            |it: Mana| ManaImage { amount: it.at(tick, clock.rate), max: it.max, regen: it.regen };
        let cooldown = |&(id, ready_at)| (rules.ability(id).name.clone(), clock.until(ready_at));
        CombatImage {
            health: self.health,
            max_health: self.max_health,
            mana: self.mana.map(mana),
            revives_in: self.revives.map(|it| clock.until(it)),
            cooldowns: self.cooldowns.iter().map(cooldown).collect(),
            effects: self.effects.iter().filter_map(|it| describe(it, rules, when_left)).collect(),
            veils: self.veils.image(rules),
        }
    }

    /// For a hero that is in no world. What the rules lack is left out.
    pub fn from_image(image: &CombatImage, rules: &Rules, tick: u32) -> Self {
        Self::read(image, rules, tick, |_| None)
    }

    pub(super) fn read(
        image: &CombatImage,
        rules: &Rules,
        tick: u32,
        find: impl Fn(EntityId) -> Option<Handle>,
    ) -> Self {
        let clock = Clock { tick, rate: rules.tick_rate };
        let cooldown =
            |(name, left): &(String, f64)| Some((rules.ability_named(name)?, clock.after(*left)));
        let effect = |it: &EffectImage| {
            let source = Source {
                by: it.by.map(|id| find(id).unwrap_or(Handle::absent(id))),
                ability: it.ability.as_ref().and_then(|name| rules.ability_named(name)),
            };
            let ends = it.ends_in.map_or(Effect::FOR_GOOD, |left| clock.after(left));
            let mut active = ActiveEffect::new(
                effect(&it.effect, rules)?,
                source,
                it.stacks,
                ends,
                clock.ago(it.unpaid),
            );
            active.shield = active.shield.min(it.shield.max(1));
            Some(active)
        };
        let max_health = image.max_health.max(1);
        Self {
            tick,
            health: image.health.min(max_health),
            max_health,
            mana: image.mana.map(|ManaImage { amount, max, regen }| {
                let mut mana = Mana::default();
                (mana.amount, mana.since) = (amount, tick);
                (mana.max, mana.regen) = (max.clamp(1, MAX_MANA), regen);
                mana
            }),
            revives: image.revives_in.filter(|_| image.health == 0).map(|it| clock.after(it)),
            cooldowns: image.cooldowns.iter().filter_map(cooldown).collect(),
            effects: image.effects.iter().filter_map(effect).collect(),
            veils: Veils::read(&image.veils, rules),
        }
    }

    /// Less its cooldowns, and the effects that only their place in the rules tells apart.
    pub(super) fn for_other_rules(mut self) -> Self {
        self.cooldowns.clear();
        self.effects.retain(|active| active.effect.id.is_some());
        self
    }
}

fn describe(active: &ActiveEffect, rules: &Rules, clock: Clock) -> Option<EffectImage> {
    let among = |name: &String, effects: &[Effect]| {
        Some(Nth(name.clone(), effects.iter().position(|it| *it == active.effect)?))
    };
    let ability = active.source.ability.map(|id| rules.ability(id));
    let effect = match (active.effect.id, ability) {
        (Some(id), _) => EffectName::Named(rules.effects[usize::from(id)].name.clone()),
        (None, Some(it)) => EffectName::OfAbility(among(&it.name, &it.effects)?),
        (None, None) => EffectName::OfTerrain(
            rules.terrains.iter().find_map(|it| among(&it.name, &it.effects))?,
        ),
    };
    Some(EffectImage {
        effect,
        by: active.source.by.map(|by| by.id),
        ability: ability.map(|it| it.name.clone()),
        stacks: active.stacks,
        shield: active.shield,
        ends_in: (active.ends != Effect::FOR_GOOD).then(|| clock.until(active.ends)),
        unpaid: clock.seconds(active.unpaid(clock.tick)),
    })
}

fn effect(name: &EffectName, rules: &Rules) -> Option<Effect> {
    let found = match name {
        EffectName::Named(name) => &rules.effects.iter().find(|it| it.name == *name)?.effect,
        EffectName::OfAbility(Nth(name, nth)) => {
            rules.ability(rules.ability_named(name)?).effects.get(*nth)?
        }
        EffectName::OfTerrain(Nth(name, nth)) => {
            rules.terrains.iter().find(|it| it.name == *name)?.effects.get(*nth)?
        }
    };
    let is_named = matches!(name, EffectName::Named(_));
    (found.id.is_some() == is_named).then_some(*found)
}
