//! The named effects that scripts add and remove.

use pincer_protocol::EntityId;

use super::World;
use crate::body::{Dose, Source};
use crate::rules::EffectId;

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
}
