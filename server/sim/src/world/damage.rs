//! Hits, and the damage, healing and abilities that scripts ask for.

use pincer_protocol::limits::MAX_MAP_SIDE;
use pincer_protocol::{Angle, EntityId, TILE, Vec2};

use super::{World, context};
use crate::combat::{self, Cause, Hit, Target, Wound};
use crate::rules::AbilityId;

/// Where a script aims an ability. It is worked out when the blow falls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// At an entity; if that has died or gone, the way that the user faces.
    Target(EntityId),
    /// At a point.
    At(Vec2),
    /// In a direction.
    Angle(Angle),
    /// The way that the user faces.
    Facing,
}

impl World {
    /// The next of this tick's hits, to be [landed](World::land) or dropped before the one after
    /// it is taken. Effects over time come first, then bolts and heroes' blows, then monsters'.
    /// Those whose target has died or gone meanwhile are left out.
    pub fn next_hit(&mut self) -> Option<Hit> {
        loop {
            let hit = self.combat.next_hit(
                context!(self),
                &mut self.bodies,
                &mut self.events,
                |world, hit| self.monsters.shrugs_off(world, hit),
            )?;
            if !hit.is_heal() {
                return Some(hit);
            }
            self.land(hit);
        }
    }

    /// Lands a hit, unless its target has died or gone since it was taken.
    pub fn land(&mut self, hit: Hit) {
        let Some(body) = self.bodies.get_mut(hit.victim).filter(|body| body.is_alive()) else {
            return;
        };
        hit.land(body, self.stage.rules(), self.tick, &mut self.events);
        let (is_alive, is_hero) = (body.is_alive(), body.is_hero());
        if body.taunters().any(|by| body.target != Some(by)) {
            self.monsters.wake(body);
        }
        self.bodies.has_effects |= !body.effects.is_empty();
        if !is_alive {
            self.handle_death(hit.victim);
        } else if let Some(by) = hit.source.by
            && !is_hero
            && (hit.damage > 0 || !hit.is_over_time())
        {
            self.wounds.push(Wound {
                by,
                target: hit.victim,
                damage: hit.damage,
                is_over_time: hit.is_over_time(),
            });
        }
    }

    /// Takes health from a living body, whatever its team. A monster holds it against `by`.
    pub fn damage(&mut self, id: EntityId, amount: u32, by: Option<EntityId>) -> bool {
        let Some(target) = self.bodies.find_living(id) else { return false };
        let body = &mut self.bodies[target.slot];
        combat::hurt(body, amount, Cause { by, ..Cause::default() }, &mut self.events);
        if !body.is_alive() {
            self.handle_death(target);
        } else if let Some(by) = by.and_then(|by| self.bodies.find_living(by)) {
            let world = context!(self).with(&self.bodies);
            self.monsters.remember_wounds(
                &world,
                &[Wound { by, target, damage: amount, is_over_time: false }],
            );
        }
        true
    }

    /// Gives health to a living body, up to its full health.
    pub fn heal(&mut self, id: EntityId, amount: u32, by: Option<EntityId>) -> bool {
        let Some(target) = self.bodies.find_living(id) else { return false };
        let cause = Cause { by, ..Cause::default() };
        combat::heal(&mut self.bodies[target.slot], amount, cause, &mut self.events);
        true
    }

    /// Sets a living body's health, from 1 to full, with no event.
    pub fn set_health(&mut self, id: EntityId, health: u32) -> bool {
        let Some(target) = self.bodies.find_living(id) else { return false };
        let body = &mut self.bodies[target.slot];
        body.health = health.clamp(1, body.stats().health);
        true
    }

    /// Begins any of the game's abilities, even during another's wind-up. It fails if the user is
    /// dead, staggered or rushing, or if the ability is one of its own and is not ready.
    pub fn use_ability(&mut self, id: EntityId, ability: AbilityId, aim: Aim) -> bool {
        let (rules, tick) = (self.stage.rules(), self.tick);
        let Some(user) = self.bodies.find(id) else { return false };
        let is_cooling = user.stats().abilities.contains(&ability) && !user.is_ready(ability, tick);
        let exists = usize::from(ability) < rules.abilities.len();
        if !exists || is_cooling || !user.can_act(tick) || !self.combat.has_room() {
            return false;
        }
        let (slot, aim_at) = (user.handle.slot, self.aim_at(aim));
        let lag = self.heroes.get(&id).and_then(|hero| hero.lag).unwrap_or(0);
        self.combat.begin(&mut self.bodies[slot], ability, aim_at, lag, rules, tick);
        self.monsters.wake(&mut self.bodies[slot]);
        true
    }

    fn aim_at(&self, aim: Aim) -> Target {
        let limit = |part: i32| part.clamp(-MAX_MAP_SIDE * TILE, 2 * MAX_MAP_SIDE * TILE);
        match aim {
            Aim::Target(id) => match self.bodies.find(id) {
                Some(body) => Target::Body(body.handle),
                None => self.items.get(id).map_or(Target::Facing, |item| Target::Point(item.at)),
            },
            Aim::At(point) => Target::Point(Vec2::new(limit(point.x), limit(point.y))),
            Aim::Angle(angle) => Target::Direction(angle.offset(TILE)),
            Aim::Facing => Target::Facing,
        }
    }
}
