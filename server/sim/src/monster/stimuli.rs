//! What reaches a monster's senses unlooked for: blows, noises and changes of threat.

use pincer_protocol::{Angle, EntityId, Vec2};

use super::mind::Mind;
use super::{Actor, Monsters};
use crate::bodies::Bodies;
use crate::body::{Body, Handle};
use crate::combat::{Hit, Wound};
use crate::world_view::{TickContext, WorldView};

impl Monsters {
    /// Whether the hit is on a monster that has given up, and so takes no harm from it.
    pub(crate) fn shrugs_off(&mut self, world: &WorldView, hit: &Hit) -> bool {
        let Some(mind) = self.minds.get_mut(hit.victim) else { return false };
        let Some(actor) = Actor::new(world, hit.victim).filter(|_| !hit.is_heal()) else {
            return false;
        };
        let attacker = hit.source.by.and_then(|by| world.bodies.living(by));
        mind.senses.shrugs_off(&actor, &mind.idle, attacker, hit.is_over_time(), &self.navigator)
    }

    pub(crate) fn remember_wounds(&mut self, world: &WorldView, wounds: &[Wound]) {
        for wound in wounds {
            if let Some((mind, actor)) = self.mind_of(world, wound.target) {
                mind.senses.on_damage(&actor, &mind.idle, wound);
            }
        }
    }

    /// Returns how many heed it.
    pub(crate) fn hear_noise(
        &mut self,
        context: TickContext,
        bodies: &mut Bodies,
        (at, radius): (Vec2, i32),
        by: Option<Handle>,
    ) -> usize {
        let (world, mut heeders) = (context.with(bodies), Vec::new());
        world.for_each_near(at, radius, |body| {
            let is_concerned = |actor: &Actor| match by.and_then(|by| world.bodies.get(by)) {
                Some(maker) => actor.is_hostile_to(maker),
                None => world.rules().teams[usize::from(body.side.team)].hostile != 0,
            };
            if body.at.is_within(at, radius)
                && let Some((mind, actor)) = self.mind_of(&world, body.handle)
                && is_concerned(&actor)
                && mind.senses.hear_noise(&actor, &mind.idle, at)
            {
                heeders.push(body.handle);
            }
        });
        for heeder in &heeders {
            let body = &mut bodies[heeder.slot];
            body.face(at - body.at);
            self.wake(body);
        }
        heeders.len()
    }

    /// Turns a body. A monster faces that way whenever it stands at home.
    pub(crate) fn face(&mut self, body: &mut Body, facing: Angle) {
        body.face_angle(facing);
        if let Some(mind) = self.minds.get_mut(body.handle) {
            mind.idle.keep_facing(facing);
            mind.wake(body);
        }
    }

    /// The threat of each living enemy that has any, the greatest first.
    pub(crate) fn threats(&self, bodies: &Bodies, monster: Handle) -> Option<Vec<(EntityId, u32)>> {
        let threats = self.minds.get(monster)?.senses.threats();
        let mut threats: Vec<_> = threats
            .filter(|&(enemy, threat)| threat > 0 && bodies.living(enemy).is_some())
            .map(|(enemy, threat)| (enemy.id, threat))
            .collect();
        threats.sort_unstable_by_key(|&(id, threat)| (std::cmp::Reverse(threat), id));
        Some(threats)
    }

    /// Returns false unless one is a living monster, and the other its living enemy.
    pub(crate) fn set_threat(
        &mut self,
        world: &WorldView,
        monster: Handle,
        enemy: Handle,
        threat: u32,
    ) -> bool {
        match (self.mind_of(world, monster), world.bodies.living(enemy)) {
            (Some((mind, actor)), Some(enemy)) if actor.is_hostile_to(enemy) => {
                mind.senses.set_threat(&actor, enemy, threat);
                true
            }
            _ => false,
        }
    }

    fn mind_of<'a>(
        &mut self,
        world: &'a WorldView,
        monster: Handle,
    ) -> Option<(&mut Mind, Actor<'a>)> {
        self.minds.get_mut(monster).zip(Actor::new(world, monster))
    }
}
