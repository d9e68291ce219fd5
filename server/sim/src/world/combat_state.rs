//! What a fight has done to a hero, which leaving and joining again must not undo.

use pincer_protocol::{EntityId, Mana};

use super::World;
use super::schedule::Task;
use crate::body::ActiveEffect;
use crate::rules::AbilityId;
use crate::rules::limits::MAX_EFFECTS_ON_A_BODY;
use crate::veils::Veils;

/// A hero's wounds, mana, effects and cooldowns. It fits any world with the same rules and clock.
pub struct CombatState {
    pub(super) tick: u32,
    pub(super) health: u32,
    pub(super) max_health: u32,
    /// `None` if it is full.
    pub(super) mana: Option<Mana>,
    pub(super) revives: Option<u32>,
    pub(super) cooldowns: Vec<(AbilityId, u32)>,
    pub(super) effects: Vec<ActiveEffect>,
    /// Over those who laid the effects.
    pub(super) veils: Veils,
}

impl CombatState {
    /// Whether the hero was alive.
    pub fn is_alive(&self) -> bool {
        self.health > 0
    }
}

impl World {
    /// `None` if the hero is as good as new. One with no mana keeps that of its `earlier` state, so
    /// that a visit as another class refills nothing. Its wind-ups count as interrupted.
    pub fn combat_state(
        &self,
        hero: EntityId,
        earlier: Option<&CombatState>,
    ) -> Option<CombatState> {
        let body = self.bodies.find(hero)?;
        let (mut own, mut cooldowns) =
            (body.mana(), body.ready_if_cut_short(self.stage.rules(), self.tick));
        for (ability, paid) in self.combat.wind_ups(body) {
            own.amount = own.amount.saturating_add(paid * 1000);
            cooldowns.retain(|&(id, _)| id != ability);
        }
        cooldowns.retain(|&(_, ready_at)| ready_at > self.tick);
        let mana = if own.max > 0 { Some(own) } else { earlier.and_then(|it| it.mana) };
        let state = CombatState {
            tick: self.tick,
            health: body.health,
            max_health: body.stats().health,
            mana: mana
                .filter(|mana| mana.at(self.tick, self.stage.rules().tick_rate) < mana.max * 1000),
            revives: self.schedule.due(Task::Revive(body.handle)),
            cooldowns,
            effects: body.effects.clone(),
            veils: self.bodies.veils.select(body.effect_sources()),
        };
        let is_fresh = state.health == state.max_health
            && state.mana.is_none()
            && state.cooldowns.is_empty()
            && state.effects.is_empty();
        (!is_fresh).then_some(state)
    }

    /// Gives a hero the same share of its health and its mana, with no event. Cooldowns, mana and
    /// the wait to respawn have run on meanwhile, but effects have not.
    pub fn set_combat_state(&mut self, hero: EntityId, state: &CombatState) {
        let Some(handle) = self.bodies.handle_of(hero) else { return };
        let body = &mut self.bodies[handle.slot];
        let share = u64::from(state.health) * u64::from(body.stats().health);
        let health = (share / u64::from(state.max_health)) as u32;
        body.health = health.max(state.is_alive().into());
        if let Some(mana) = state.mana {
            let amount = u64::from(mana.at(self.tick, self.stage.rules().tick_rate));
            let share = amount * u64::from(body.stats().mana) / u64::from(mana.max);
            body.set_mana(share as u32, self.tick);
        }
        for &(ability, ready_at) in &state.cooldowns {
            body.set_ready_at(ability, ready_at);
        }
        let absence = self.tick.saturating_sub(state.tick);
        // A script may have laid others as the hero joined.
        let is_new = |id| state.effects.iter().all(|it| it.effect.id != Some(id));
        body.effects.retain(|active| active.effect.id.is_some_and(is_new));
        body.effects.splice(..0, state.effects.iter().map(|it| it.delayed(absence)));
        body.effects.truncate(MAX_EFFECTS_ON_A_BODY);
        body.update_speed();
        self.bodies.has_effects |= !state.effects.is_empty();
        self.adopt_veils(&state.veils);
        self.schedule.plan(state.revives, Task::Revive(handle));
    }
}
