//! What a world tells of itself.

use std::sync::Arc;

use pincer_protocol::{Bolt, DoorTile, Entity, EntityId, Event, OwnHero, State, Vec2};

use super::World;
use crate::body::Body;
use crate::combat::visible_effects;
use crate::hero::own_view;
use crate::stage::Stage;

/// What a hero's own player is told.
#[derive(Clone, Copy, Debug)]
pub struct HeroStatus {
    /// The last input dealt with.
    pub ack: u32,
    /// Its exact state.
    pub own: OwnHero,
}

/// What a monster has in mind.
#[derive(Clone, Debug)]
pub struct Inspection {
    /// The monster.
    pub id: EntityId,
    /// Where it is.
    pub at: Vec2,
    /// What it is doing.
    pub state: State,
    /// Whom it hunts or flees.
    pub target: Option<EntityId>,
    /// The next points that it means to walk through.
    pub route: Vec<Vec2>,
    /// Its place on a ring.
    pub place: Option<Vec2>,
}

impl World {
    /// The rules and the level.
    pub fn stage(&self) -> &Arc<Stage> {
        &self.stage
    }

    /// How many ticks have run.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// `None` unless that hero is in the world.
    pub fn hero(&self, id: EntityId) -> Option<HeroStatus> {
        let hero = self.heroes.get(&id)?;
        Some(HeroStatus { ack: hero.ack, own: own_view(&self.bodies[hero.body.slot], self.tick) })
    }

    /// How many monsters there are, the newly dead included.
    pub fn monster_count(&self) -> usize {
        self.bodies.len() - self.heroes.len()
    }

    /// Every entity, in a repeatable order that is not by id.
    pub fn entities(&self) -> impl Iterator<Item = Entity> + '_ {
        self.entities_where(|_| true)
    }

    /// The entities whose position passes `wanted`.
    pub fn entities_where<'a>(
        &'a self,
        wanted: impl Fn(Vec2) -> bool + 'a,
    ) -> impl Iterator<Item = Entity> + 'a {
        self.bodies.iter().filter(move |body| wanted(body.at)).map(|body| self.entity(body))
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        &self.combat.outcome().events
    }

    /// The bolts in flight.
    pub fn bolts(&self) -> impl Iterator<Item = Bolt> + '_ {
        self.combat.bolts()
    }

    /// Every tile of every door.
    pub fn door_tiles(&self) -> impl Iterator<Item = DoorTile> + '_ {
        self.doors.tiles(&self.stage.level().doors)
    }

    /// What the living monsters whose position passes `wanted` have in mind.
    pub fn inspect<'a>(
        &'a self,
        wanted: impl Fn(Vec2) -> bool + 'a,
    ) -> impl Iterator<Item = Inspection> + 'a {
        self.bodies.iter().filter(move |body| body.is_alive() && wanted(body.at)).filter_map(
            |body| {
                let (route, place) = self.monsters.plans(&self.scene(), body)?;
                let Entity { id, at, state, target, .. } = self.entity(body);
                Some(Inspection { id, at, state, target, route, place })
            },
        )
    }

    pub(crate) fn nearest_enemy(&self, id: EntityId) -> Option<EntityId> {
        let me = self.bodies.find(id)?;
        let is_enemy = |body: &&Body| {
            body.is_alive()
                && body.handle != me.handle
                && self.stage.rules().is_hostile(me.team, body.team)
        };
        self.bodies
            .iter()
            .filter(is_enemy)
            .map(|body| (me.at.distance(body.at), body.handle.id))
            .min()
            .map(|(_, id)| id)
    }

    fn entity(&self, body: &Body) -> Entity {
        let mut entity = Entity::default();
        entity.id = body.handle.id;
        entity.kind = body.kind;
        entity.at = body.at;
        entity.z = body.z;
        entity.facing = body.facing.angle();
        entity.state = body.state(self.tick);
        entity.health = body.health;
        entity.target = body.target.map(|target| target.id);
        entity.ability = body.winding_up;
        entity.effects = visible_effects(body);
        entity
    }
}
