//! The effects, mana, landings and hits that a script asks for. All can be undone.

use pincer_protocol::{Angle, EntityId, Status};
use pincer_sim::rules::limits::MAX_STACKS;
use pincer_sim::rules::{EffectId, Rules};
use pincer_sim::{Dose, World};
use serde::Deserialize;
use serde_json::{Value, json};

use super::units::{ticks, unless_false, whole};
use super::{Checked, RoomState, UndoEntry, named};
use crate::describe;

/// What `pincer.add_effect` takes.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct EffectOptions {
    by: Option<EntityId>,
    seconds: Option<Value>,
    stacks: Option<f64>,
}

/// What `pincer.land` takes.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LandingSpot {
    at: [f64; 2],
    aim: Option<f64>,
    map: Option<String>,
}

impl RoomState {
    pub(crate) fn add_effect(
        &mut self,
        id: EntityId,
        name: &str,
        options: EffectOptions,
    ) -> Checked<bool> {
        let (which, rules) = (self.effect_named(name)?, self.rules());
        let effect = &rules.effects[usize::from(which)].effect;
        let mut dose = Dose::of(effect);
        if let Some(seconds) = &options.seconds {
            let time =
                unless_false("seconds", seconds, |it| ticks("seconds", it, rules.tick_rate))?;
            dose.ticks = time.map_or(Status::NEVER, |time| time.max(1));
        }
        if let Some(stacks) = options.stacks {
            dose.stacks = whole("stacks", stacks, 1..=MAX_STACKS.into())? as u16;
        }
        Ok(self.change_condition(id, |world| world.add_effect(id, which, dose, options.by)))
    }

    /// With no name, every effect goes.
    pub(crate) fn remove_effect(&mut self, id: EntityId, name: Option<&str>) -> Checked<bool> {
        let which = name.map(|name| self.effect_named(name)).transpose()?;
        Ok(self.change_condition(id, |world| world.remove_effect(id, which)))
    }

    /// An entity's named effects, by name.
    pub(crate) fn effects(&self, id: EntityId) -> Option<Value> {
        let (world, rules) = (self.maps.get(self.maps.find(id)?.0)?, self.rules());
        let effects = world.effects_of(id).map(|it| {
            let seconds = seconds_left(it.status, rules, self.clock);
            let report = json!({
                "stacks": it.status.stacks, "seconds": seconds, "by": it.by, "shield": it.shield,
            });
            (&rules.effects[usize::from(it.status.effect)].name, report)
        });
        Some(effects.collect())
    }

    pub(super) fn set_mana(&mut self, id: EntityId, thousandths: u32) {
        self.change_condition(id, |world| world.set_mana(id, thousandths));
    }

    pub(crate) fn land(&mut self, owner: EntityId, name: &str, spot: LandingSpot) -> Checked<bool> {
        let ability = self.ability_named(name)?;
        if self.rules().ability(ability).is_dash() {
            return Err(format!("{name:?} is a dash, which cannot land at a point"));
        }
        let named_map = spot.map.map(|name| self.map_named(&name)).transpose()?;
        let Some((own_map, _)) = self.maps.find(owner) else { return Ok(false) };
        let Some(landing) = self.world(own_map).landing(owner, ability) else { return Ok(false) };
        let map = named_map.unwrap_or(own_map);
        let (at, aim) = (self.point_on(map, spot.at), spot.aim.map(Angle::from_degrees));
        let is_ordered = self.world(map).land_at(landing, at, aim);
        if is_ordered {
            self.log_change(UndoEntry::Landing(map));
        }
        Ok(is_ordered)
    }

    pub(crate) fn hit(
        &mut self,
        target: EntityId,
        damage: u32,
        by: Option<EntityId>,
        ability: Option<&str>,
    ) -> Checked<bool> {
        let ability = ability.map(|name| self.ability_named(name)).transpose()?;
        let Some((map, _)) = self.maps.find(target) else { return Ok(false) };
        let is_dealt = self.world(map).deal(target, damage, by, ability);
        if is_dealt {
            self.log_change(UndoEntry::Hit(map));
        }
        Ok(is_dealt)
    }

    fn effect_named(&self, name: &str) -> Checked<EffectId> {
        named("effect", name, (0..).zip(self.rules().effects.iter().map(|it| it.name.as_str())))
    }

    fn change_condition(&mut self, id: EntityId, change: impl FnOnce(&mut World) -> bool) -> bool {
        let Some(world) = self.world_of(id) else { return false };
        let Some(before) = world.condition(id) else { return false };
        let has_changed = change(world);
        if has_changed {
            self.log_change(UndoEntry::Condition(id, before));
        }
        has_changed
    }
}

/// `None` for one that lasts until it is removed.
fn seconds_left(status: Status, rules: &Rules, tick: u32) -> Option<f64> {
    (status.ends != Status::NEVER)
        .then(|| describe::seconds(rules, status.ends.saturating_sub(tick)))
}
