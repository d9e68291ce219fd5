//! The room's side of monsters' brains.

use pincer_protocol::EntityId;

use super::{Aim, World, context};
use crate::monster::think::{self, Bearing, Situation, StandingIntent, Turn};
use crate::rules::KindId;

impl World {
    /// Says which kinds of monster have a brain, in rising order. It is free if nothing changes.
    pub fn set_thinking_kinds(&mut self, kinds: &[KindId]) {
        self.monsters.set_thinking_kinds(kinds, &mut self.bodies, self.stage.rules());
    }

    /// The waking monsters whose turn it is to think. Call it once after each tick. A turn that is
    /// not ended by [`World::steer`] comes up again.
    pub fn call_thinkers(&mut self) -> Vec<Turn> {
        self.monsters.call_thinkers(self.tick, &mut self.bodies, self.stage.rules())
    }

    /// `None` unless that is a living monster with a brain.
    pub fn situation(&self, id: EntityId) -> Option<Situation> {
        self.monsters.situation(&self.view(), self.bodies.find_living(id)?)
    }

    /// Ends a monster's turn with its brain's answer, whose points must be on the map.
    pub fn steer(&mut self, id: EntityId, intent: &StandingIntent) {
        let Some(monster) = self.bodies.find_living(id) else { return };
        let (body, rules) = (&mut self.bodies[monster.slot], self.stage.rules());
        body.adopt(think::choices(body, intent, rules), rules);

        let (world, body) = (context!(self).with(&self.bodies), &self.bodies[monster.slot]);
        let ability = self.monsters.steer(&world, monster, intent);
        let aim = intent.aim.and_then(|aim| match aim {
            Bearing::Target => body.target.map(|target| Aim::Target(target.id)),
            Bearing::Point(point) => Some(Aim::At(point)),
            Bearing::Angle(angle) => Some(Aim::Angle(angle)),
        });
        if let Some((ability, aim)) = ability.zip(aim) {
            self.use_ability(id, ability, aim);
        }
    }
}
