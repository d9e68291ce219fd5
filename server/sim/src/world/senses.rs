//! What scripts do to monsters' senses.

use pincer_protocol::{Angle, EntityId, TILE, Vec2};

use super::{World, context};
use crate::placement::on_map;
use crate::rules::limits::MAX_DISTANCE;

impl World {
    /// Makes a noise that carries `radius`, through walls. Monsters that have no target, or have
    /// lost it, turn to it and go to look. With `by`, only that body's enemies do. Returns how many.
    pub fn noise(&mut self, at: Vec2, radius: i32, by: Option<EntityId>) -> usize {
        let noise = (on_map(at, self.ground()), radius.clamp(0, MAX_DISTANCE * TILE));
        let by = by.and_then(|by| self.bodies.handle_of(by));
        self.monsters.hear_noise(context!(self), &mut self.bodies, noise, by)
    }

    /// Turns a living body. A monster faces that way again whenever it stands at home.
    pub fn set_facing(&mut self, id: EntityId, facing: Angle) -> bool {
        let Some(body) = self.bodies.find_living(id) else { return false };
        self.monsters.face(&mut self.bodies[body.slot], facing);
        true
    }

    /// The threat that enemies have with a living monster, in points of damage, the greatest first.
    pub fn threats(&self, monster: EntityId) -> Option<Vec<(EntityId, u32)>> {
        self.monsters.threats(&self.bodies, self.bodies.find_living(monster)?)
    }

    /// Sets an enemy's threat with a monster, which then fades like any other. Some threat tells
    /// the monster where the enemy is, as a blow would, and none has it forget the enemy's blows.
    pub fn set_threat(&mut self, monster: EntityId, enemy: EntityId, threat: u32) -> bool {
        let world = context!(self).with(&self.bodies);
        let pair = self.bodies.handle_of(monster).zip(self.bodies.handle_of(enemy));
        pair.is_some_and(|(monster, enemy)| {
            self.monsters.set_threat(&world, monster, enemy, threat)
        })
    }
}
