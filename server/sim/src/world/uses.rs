//! The abilities that scripts begin, vet and land.

use pincer_protocol::limits::MAX_MAP_SIDE;
use pincer_protocol::{Angle, EntityId, TILE, Vec2};

use super::{World, context};
use crate::combat::{Blow, Target, Use};
use crate::placement::on_map;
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

/// An ability that is to land at a point. It fits any world with the same rules.
pub struct Landing(Blow);

impl World {
    /// Begins any of the game's abilities, even during another's wind-up. It fails if the user is
    /// dead, staggered or rushing, or if the ability is one of its own that it cannot begin now.
    pub fn use_ability(&mut self, id: EntityId, ability: AbilityId, aim: Aim) -> bool {
        let (rules, tick) = (self.stage.rules(), self.tick);
        let (Some(user), Some(own)) = (self.bodies.find(id), self.ability_of(id, ability)) else {
            return false;
        };
        let is_ready = user.is_ready(ability, tick) && user.can_begin(own, rules, tick);
        if (user.has_ability(ability) && !is_ready)
            || !user.can_act(tick)
            || !self.combat.has_room()
        {
            return false;
        }
        let (slot, aim_at) = (user.handle.slot, self.aim_at(aim));
        let lag = self.heroes.get(&id).and_then(|hero| hero.lag).unwrap_or(0);
        self.combat.begin(&mut self.bodies[slot], ability, aim_at, lag, rules, tick);
        self.monsters.wake(&mut self.bodies[slot]);
        true
    }

    /// The uses that have begun since the last call. Call it between [`World::advance`] and the
    /// tick's hits. One that is begun later in that tick then waits to be taken in the next.
    pub fn take_uses(&mut self) -> Vec<Use> {
        self.combat.take_uses(&context!(self).with(&self.bodies))
    }

    /// Stops a use that is still winding up, and gives back its cost and its cooldown.
    pub fn cancel_use(&mut self, begun: &Use) {
        if let Some(user) = self.bodies.handle_of(begun.by) {
            self.combat.cancel(begun, &mut self.bodies[user.slot], self.stage.rules(), self.tick);
        }
    }

    /// One of the game's abilities as this body, alive or dead, would deal it. A dash cannot land.
    pub fn landing(&self, owner: EntityId, ability: AbilityId) -> Option<Landing> {
        self.ability_of(owner, ability).filter(|ability| !ability.is_dash())?;
        Some(Landing(Blow::of(self.bodies.find(owner)?, ability, 0)))
    }

    /// Lands an ability among the next hits, as `on_end` would. By default it points the way that
    /// its owner faced. It fails if too many wait already.
    pub fn land_at(&mut self, Landing(blow): Landing, at: Vec2, aim: Option<Angle>) -> bool {
        let aim = aim.map_or(blow.aim(), |aim| aim.offset(TILE));
        self.combat.order(blow.moved(on_map(at, self.ground()), aim), self.tick)
    }

    /// Takes back the last [`World::land_at`].
    pub fn retract_landing(&mut self) {
        self.combat.retract_order();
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
