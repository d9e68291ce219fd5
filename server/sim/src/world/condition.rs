//! What a fight has done to a hero, which leaving and joining again must not undo.

use pincer_protocol::EntityId;

use super::World;
use super::calendar::Appointment;
use crate::body::Affliction;
use crate::rules::AbilityId;

/// A hero's wounds, effects and cooldowns. It fits any world with the same rules and clock.
pub struct Condition {
    tick: u32,
    health: u32,
    max_health: u32,
    revives: Option<u32>,
    cooldowns: Vec<(AbilityId, u32)>,
    afflictions: Vec<Affliction>,
}

impl Condition {
    /// Whether the hero was alive.
    pub fn is_alive(&self) -> bool {
        self.health > 0
    }
}

impl World {
    /// `None` if the hero is as good as new.
    pub fn condition(&self, hero: EntityId) -> Option<Condition> {
        let body = self.bodies.find(hero)?;
        let cooldowns = body.stats().abilities.iter().copied().zip(body.ready_at);
        let condition = Condition {
            tick: self.tick,
            health: body.health,
            max_health: body.stats().health,
            revives: self.calendar.due(Appointment::Revive(body.handle)),
            cooldowns: cooldowns.filter(|&(_, ready_at)| ready_at > self.tick).collect(),
            afflictions: body.afflictions.clone(),
        };
        let is_fresh = condition.health == condition.max_health
            && condition.cooldowns.is_empty()
            && condition.afflictions.is_empty();
        (!is_fresh).then_some(condition)
    }

    /// Gives a hero the same share of its health, with no event. Cooldowns and the wait to respawn
    /// have run on meanwhile, but effects have not.
    pub fn set_condition(&mut self, hero: EntityId, condition: &Condition) {
        let Some(handle) = self.bodies.find(hero).map(|body| body.handle) else { return };
        let body = &mut self.bodies[handle.slot];
        let share = u64::from(condition.health) * u64::from(body.stats().health);
        let health = (share / u64::from(condition.max_health)) as u32;
        body.health = health.max(condition.is_alive().into());
        for &(ability, ready_at) in &condition.cooldowns {
            body.set_ready_at(ability, ready_at);
        }
        let absence = self.tick.saturating_sub(condition.tick);
        body.afflictions = condition.afflictions.iter().map(|it| it.delayed(absence)).collect();
        body.update_speed();
        self.bodies.has_afflicted |= !condition.afflictions.is_empty();
        self.calendar.plan(condition.revives, Appointment::Revive(handle));
    }
}
