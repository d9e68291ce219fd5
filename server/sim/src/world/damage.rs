//! Hits, and the damage and healing that scripts ask for.

use pincer_protocol::EntityId;

use super::{World, context};
use crate::body::{Handle, Source};
use crate::combat::{self, Cause, Hit, Wound};
use crate::events::{HitReport, ScriptEvent};
use crate::rules::AbilityId;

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
        if let Some(attacker) = hit.source.by.and_then(|by| self.bodies.get_mut(by)) {
            attacker.vain_attacks = 0;
        }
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
                from: hit.origin(),
            });
            // A script's hit may come between ticks, on a map that is standing still.
            if self.stands_still() {
                self.remember_wounds();
            }
        }
    }

    pub(super) fn remember_wounds(&mut self) {
        self.monsters.remember_wounds(&context!(self).with(&self.bodies), &self.wounds);
        self.wounds.clear();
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
                &[Wound { by, target, damage: amount, is_over_time: false, from: None }],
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

    /// Asks for damage to be dealt as a hit, by raising [`ScriptEvent::Dealt`].
    pub fn deal(
        &mut self,
        target: EntityId,
        damage: u32,
        by: Option<EntityId>,
        ability: Option<AbilityId>,
    ) -> bool {
        let Some(body) = self.bodies.find(target).filter(|it| it.is_alive()) else { return false };
        let (kind, effect, over_time) = (body.kind, None, false);
        let hit = HitReport { by, target, kind, ability, effect, damage, over_time };
        self.events.raise(ScriptEvent::Dealt(hit));
        true
    }

    /// Takes back the last [`World::deal`].
    pub fn retract_deal(&mut self) {
        self.events.retract(|it| matches!(it, ScriptEvent::Dealt(_)));
    }

    /// What comes of a [deal](World::deal), to be [landed](World::land) or dropped. `None` if the
    /// target is dead or gone, or would not be hurt by a blow of that attacker's.
    pub fn hit_for(&mut self, dealt: HitReport) -> Option<Hit> {
        let target =
            self.bodies.find(dealt.target).filter(|it| it.is_alive() && !it.is_dodging())?;
        let by = dealt.by.map(|id| self.bodies.handle_of(id).unwrap_or(Handle::absent(id)));
        let source = Source { by, ability: dealt.ability };
        let hit = Hit::scripted(source, target, dealt.damage, &self.bodies);
        (!self.monsters.shrugs_off(&context!(self).with(&self.bodies), &hit)).then_some(hit)
    }
}
