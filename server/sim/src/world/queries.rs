//! What a world tells of itself.

use std::sync::Arc;

use pincer_protocol::{Angle, Area, Bolt, DoorTile, Entity, EntityId, Event, OwnHero, State, Vec2};

use super::World;
use crate::body::Body;
use crate::hero::own_view;
use crate::items::Item;
use crate::monster::Activity;
use crate::placement::on_map;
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
    /// What it is about, where its state does not say.
    pub activity: Option<Activity>,
    /// What it sees, unless it sees all round.
    pub cone: Option<Cone>,
}

/// A monster's field of view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cone {
    /// Its middle.
    pub facing: Angle,
    /// Half its width, in 65,536ths of a turn.
    pub half_angle: i32,
    /// How far it reaches.
    pub range: i32,
    /// How far it senses in every direction.
    pub hearing: i32,
}

impl World {
    /// The rules and the level.
    pub fn stage(&self) -> &Arc<Stage> {
        &self.stage
    }

    /// The tick that it is in, or that ran last.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// Whether it has [skipped](World::skip_to) this tick. If so, its bolts will never fly again.
    pub fn stands_still(&self) -> bool {
        self.tick > self.last_run
    }

    /// `None` unless that hero is in the world.
    pub fn hero(&self, id: EntityId) -> Option<HeroStatus> {
        let hero = self.heroes.get(&id)?;
        Some(HeroStatus { ack: hero.ack, own: own_view(&self.bodies[hero.body.slot], self.tick) })
    }

    /// How many heroes there are, the dead included.
    pub fn hero_count(&self) -> usize {
        self.heroes.len()
    }

    /// How many monsters there are, the newly dead included.
    pub fn monster_count(&self) -> usize {
        self.bodies.len() - self.heroes.len()
    }

    /// How many entries its tables and indices have: a few for each entity at the busiest moment so
    /// far, and no more however many have come and gone.
    pub fn record_count(&self) -> usize {
        let entities = self.bodies.record_count() + self.items.record_count();
        let entities = entities + self.bodies.veils.len();
        entities + self.monsters.record_count() + self.schedule.len() + self.wounds.len()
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
        let items = self.items.iter().filter(|item| wanted(item.at));
        let items: Vec<&Item> = items.collect();
        let bodies = self.bodies.iter().filter(move |body| wanted(body.at));
        bodies.map(|body| self.show_body(body)).chain(items.into_iter().map(show_item))
    }

    /// A hero, a monster or an item.
    pub fn entity(&self, id: EntityId) -> Option<Entity> {
        let body = self.bodies.find(id).map(|body| self.show_body(body));
        body.or_else(|| self.items.get(id).map(show_item))
    }

    /// Every entity whose centre is in the box from `corner` at the top left to `far_corner`, edges
    /// included, in order of id.
    pub fn within(&self, corner: Vec2, far_corner: Vec2) -> Vec<Entity> {
        let is_inside = |at: Vec2| {
            (corner.x..=far_corner.x).contains(&at.x) && (corner.y..=far_corner.y).contains(&at.y)
        };
        let [first, last] = [corner, far_corner].map(|point| on_map(point, self.ground()));
        let (centre, distance) = ((first + last) / 2, first.distance(last) / 2 + 2);
        let mut bodies: Vec<&Body> = Vec::new();
        self.view().for_each_near(centre, distance, |body| bodies.push(body));
        self.spatial.dead_near(centre, distance, |proxy| {
            bodies.extend(self.bodies.in_slot(proxy.slot).filter(|body| !body.is_unindexed));
        });
        let bodies = bodies.into_iter().filter(|body| is_inside(body.at));
        let items = self.items.around(centre, distance).filter(|item| is_inside(item.at));
        let mut found: Vec<Entity> =
            bodies.map(|body| self.show_body(body)).chain(items.map(show_item)).collect();
        found.sort_unstable_by_key(|entity| entity.id);
        found
    }

    /// What has happened since [`World::step`] began, or since [`World::clear_events`].
    pub fn events(&self) -> &[Event] {
        &self.events.for_clients
    }

    /// The bolts in flight.
    pub fn bolts(&self) -> impl Iterator<Item = Bolt> + '_ {
        self.combat.bolts()
    }

    /// The warnings, pools, bursts and beams of this tick.
    pub fn areas(&self) -> impl Iterator<Item = Area> + '_ {
        self.combat.areas().filter(|area| area.ends >= self.tick)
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
                let (route, place) = self.monsters.plans(&self.view(), body)?;
                let Entity { id, at, state, target, facing, .. } = self.show_body(body);
                let (activity, brain) =
                    (self.monsters.activity(&self.view(), body), body.stats().brain()?);
                let cone = brain.half_view.map(|half_angle| Cone {
                    facing,
                    half_angle,
                    range: brain.sight,
                    hearing: brain.hearing,
                });
                Some(Inspection { id, at, state, target, route, place, activity, cone })
            },
        )
    }

    pub(crate) fn nearest_enemy(&self, id: EntityId) -> Option<EntityId> {
        let me = self.bodies.find(id)?;
        let is_enemy = |body: &&Body| {
            body.is_alive()
                && body.handle != me.handle
                && me.side.is_hostile_to(body, self.stage.rules())
        };
        self.bodies
            .iter()
            .filter(is_enemy)
            .map(|body| (me.at.distance(body.at), body.handle.id))
            .min()
            .map(|(_, id)| id)
    }

    #[inline]
    pub(super) fn show_body(&self, body: &Body) -> Entity {
        let target = self.bodies.target_of(body, self.stage.rules());
        let mut entity = Entity::default();
        entity.id = body.handle.id;
        entity.kind = body.kind;
        entity.at = body.at;
        entity.z = body.z;
        entity.facing = body.facing.angle();
        entity.state = body.state(self.tick);
        entity.health = body.health;
        entity.target = target.map(|target| target.id);
        entity.ability = body.winding_up;
        entity.effects = body.visible_effects();
        entity
    }
}

pub(super) fn show_item(item: &Item) -> Entity {
    let mut entity = Entity::default();
    (entity.id, entity.kind, entity.at) = (item.id, item.kind, item.at);
    entity
}
