//! A body's named effects and its mana, as clients and scripts read them and scripts change them.

use pincer_protocol::{EntityId, Status};

use super::World;
use crate::body::{ActiveEffect, Body, Dose, ManaPool, Rush, Source};
use crate::rules::{AbilityId, EffectId};

/// A named effect on a body, with what only a script is told.
#[derive(Clone, Copy, Debug)]
pub struct EffectReport {
    /// What clients are told.
    pub status: Status,
    /// Who laid it last.
    pub by: Option<EntityId>,
    /// The damage that it can still absorb.
    pub shield: u32,
}

/// A body's effects and mana, and what a stun would void, for a script that may yet fail.
pub struct Condition {
    effects: Vec<ActiveEffect>,
    mana: ManaPool,
    begun: (u32, Option<AbilityId>, u32, Option<Rush>, bool),
}

impl World {
    /// Lays a named effect on a living body. It fails if the effect ignores a second dose.
    pub fn add_effect(
        &mut self,
        id: EntityId,
        effect: EffectId,
        dose: Dose,
        by: Option<EntityId>,
    ) -> bool {
        let named = self.stage.rules().effects.get(usize::from(effect));
        let (Some(named), Some(on)) = (named, self.bodies.find_living(id)) else { return false };
        let source = Source { by: by.and_then(|by| self.bodies.handle_of(by)), ability: None };
        if named.effect.taunt {
            self.monsters.wake(&mut self.bodies[on.slot]);
        }
        self.bodies.add_effect(on, named.effect, dose, source, self.tick)
    }

    /// Ends a named effect, or with `None` every effect, named or not. Returns whether there was any.
    pub fn remove_effect(&mut self, id: EntityId, effect: Option<EffectId>) -> bool {
        let Some(on) = self.bodies.handle_of(id) else { return false };
        self.bodies[on.slot].remove_effects(|active| effect.is_none() || active.effect.id == effect)
    }

    /// A body's named effects, the oldest first.
    pub fn effects_of(&self, id: EntityId) -> impl Iterator<Item = EffectReport> + '_ {
        self.bodies.find(id).into_iter().flat_map(named_effects)
    }

    /// The named effects of every body.
    pub fn statuses(&self) -> impl Iterator<Item = Status> + '_ {
        let has_any = self.bodies.has_effects && !self.stage.rules().effects.is_empty();
        let bodies = has_any.then(|| self.bodies.iter()).into_iter().flatten();
        bodies.flat_map(named_effects).map(|report| report.status)
    }

    /// A body's mana, in thousandths.
    pub fn mana(&self, id: EntityId) -> Option<u32> {
        Some(self.bodies.find(id)?.mana_at(self.stage.rules(), self.tick))
    }

    /// Sets a living body's mana, in thousandths, up to full.
    pub fn set_mana(&mut self, id: EntityId, thousandths: u32) -> bool {
        let body = self.bodies.find_living(id);
        body.map(|body| self.bodies[body.slot].set_mana(thousandths, self.tick)).is_some()
    }

    /// `None` unless it is a body.
    pub fn condition(&self, id: EntityId) -> Option<Condition> {
        let it = self.bodies.find(id)?;
        let begun = (it.interruptions, it.winding_up, it.channel_ends, it.rush, it.is_rolling);
        Some(Condition { effects: it.effects.clone(), mana: it.mana, begun })
    }

    /// Puts back what was so earlier in this tick, if the body is still alive. What it had begun
    /// goes on only if nothing but a stun has come between.
    pub fn restore_condition(&mut self, id: EntityId, condition: Condition) {
        let Some(handle) = self.bodies.find_living(id) else { return };
        self.bodies.has_effects |= !condition.effects.is_empty();
        let it = &mut self.bodies[handle.slot];
        let was_stunned = it.is_stunned;
        (it.effects, it.mana) = (condition.effects, condition.mana);
        it.update_speed();
        if was_stunned && !it.is_stunned && it.placed < self.tick {
            (it.interruptions, it.winding_up, it.channel_ends, it.rush, it.is_rolling) =
                condition.begun;
        }
    }
}

fn named_effects(body: &Body) -> impl Iterator<Item = EffectReport> {
    body.effects.iter().filter_map(|active| {
        let mut status = Status::default();
        (status.on, status.effect) = (body.handle.id, active.effect.id?);
        (status.stacks, status.ends) = (active.stacks, active.ends);
        Some(EffectReport { status, by: active.source.by.map(|by| by.id), shield: active.shield })
    })
}
