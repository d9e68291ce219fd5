//! Making a world's image, and putting what it holds into a new world.

use std::sync::Arc;

use pincer_protocol::{EntityId, Vec2};

use super::schedule::Task;
use super::{CombatState, World, context};
use crate::body::{Body, Handle};
use crate::clock::Clock;
use crate::ids::Ids;
use crate::image::{
    BodyImage, DoorImage, EntityImage, MindImage, Names, Occupant, Origin, Respawn, RoleImage,
    WorldImage,
};
use crate::level::Place;
use crate::monster::{MonsterOrder, SpawnSource};
use crate::placement::{Placement, on_map};
use crate::rules::{KindId, Rules};
use crate::stage::Stage;
use crate::veils::Veils;

/// The parts of a level that an image refers to.
struct Parts<'a> {
    spawns: Names<'a>,
    doors: Names<'a>,
    zones: Names<'a>,
    rules: &'a Rules,
}

impl<'a> Parts<'a> {
    fn of(stage: &'a Stage) -> Self {
        let (level, rules) = (stage.level(), stage.rules());
        Self {
            spawns: Names::new(level.spawns.iter().map(|it| &rules.kind(it.kind).name)),
            doors: Names::new(level.doors.iter().map(|it| &it.name)),
            zones: Names::new(level.zones.iter().map(|it| &it.name)),
            rules,
        }
    }

    fn kind_name(&self, kind: KindId) -> String {
        self.rules.kind(kind).name.clone()
    }

    fn monster_named(&self, name: &str) -> Option<KindId> {
        let mut kinds = (0..).zip(&self.rules.kinds);
        kinds.find(|(_, it)| it.name == name && it.brain().is_some()).map(|(id, _)| id)
    }

    fn origin(&self, source: SpawnSource) -> Option<Origin> {
        match source {
            SpawnSource::Spawn(index) => Some(Origin::Spawn(self.spawns.name(index))),
            SpawnSource::Pet { owner, kind } => {
                Some(Origin::Pet { owner: owner.id, kind: self.kind_name(kind) })
            }
            SpawnSource::Other => None,
        }
    }

    fn source(&self, origin: &Origin, world: &World) -> Option<SpawnSource> {
        Some(match origin {
            Origin::Spawn(spawn) => SpawnSource::Spawn(self.spawns.index(spawn)?),
            Origin::Pet { owner, kind } => SpawnSource::Pet {
                owner: world.heroes.get(owner)?.body,
                kind: self.monster_named(kind)?,
            },
        })
    }
}

impl World {
    /// All of it that can outlive a reload or a restart. `tick` is the room's, which a world that
    /// has no hero lags behind.
    pub fn image(&self, tick: u32) -> WorldImage {
        let (parts, clock) = (Parts::of(&self.stage), Clock { tick, ..self.clock() });
        let entity = |id, kind, at: Vec2, source, role| EntityImage {
            id,
            kind: parts.kind_name(kind),
            at: at.to_tiles(),
            visible_to: self.visible_to(id).clone(),
            origin: parts.origin(source),
            role,
        };
        let heroes = self.heroes.values().map(|hero| &self.bodies[hero.body.slot]);
        let monsters = self.bodies.iter().filter(|body| !body.is_hero() && body.is_alive());
        let bodies = heroes.chain(monsters).filter_map(|body| {
            let source = self.monsters.origin(body.handle).unwrap_or(SpawnSource::Other);
            Some(entity(body.handle.id, body.kind, body.at, source, self.role_image(body, tick)?))
        });
        let items = self.items.iter().map(|item| {
            let expires_in = self.schedule.due(Task::Expire(item.id)).map(|it| clock.until(it));
            let source = item.spawn.map_or(SpawnSource::Other, SpawnSource::Spawn);
            entity(item.id, item.kind, item.at, source, RoleImage::Item { expires_in })
        });
        let doors = (0..self.stage.level().doors.len()).map(|index| DoorImage {
            door: parts.doors.name(index),
            open: self.doors.is_open(index),
            age: clock.since(self.doors.moved_at(index)),
        });
        let respawns = self.schedule.spawns().filter_map(|(tick, source, replaces)| {
            Some(Respawn { origin: parts.origin(source)?, replaces, due_in: clock.until(tick) })
        });
        let occupants = self.occupants.0.iter().map(|(&id, (kind, zones))| Occupant {
            id,
            kind: parts.kind_name(*kind),
            zones: zones.iter().map(|&zone| parts.zones.name(zone)).collect(),
        });
        WorldImage {
            entities: bodies.chain(items).collect(),
            doors: doors.collect(),
            respawns: respawns.collect(),
            occupants: occupants.collect(),
            blows: self.combat.image(&self.view(), clock),
            veils: self.bodies.veils.select(self.combat.owners()).image(parts.rules),
        }
    }

    /// As [`World::in_room`], but with nothing on it.
    pub fn vacant(stage: Arc<Stage>, seed: u64, ids: Ids, tick: u32) -> Self {
        Self::unpopulated(stage, seed, ids, tick, true)
    }

    /// Sets the doors as in an image of the same level.
    pub fn resume_doors(&mut self, image: &WorldImage) {
        let stage = self.stage.clone();
        let parts = Parts::of(&stage);
        for DoorImage { door, open, age } in &image.doors {
            if let Some(index) = parts.doors.index(door) {
                self.set_door(index, *open);
                self.doors.backdate(index, self.clock().ago(*age));
            }
        }
    }

    /// As [`World::add`], for an entity of an image of the same level. It goes on belonging to its
    /// spawn or its owner, a hero gets no new pets, and other bodies do not move it aside.
    pub fn resume_entity(&mut self, it: &EntityImage, kind: KindId, place: Option<Place>) -> bool {
        let usual = std::mem::replace(&mut self.population.placement, Placement::ignoring_bodies());
        let at = self.admit(kind, place).filter(|_| !self.contains(it.id));
        self.population.placement = usual;
        let Some(at) = at else { return false };
        if self.stage.rules().kind(kind).hero().is_some() {
            self.enter(it.id, kind, at);
        } else {
            let source = it.origin.as_ref().and_then(|it| Parts::of(&self.stage).source(it, self));
            self.appear(it.id, kind, at, source.unwrap_or(SpawnSource::Other));
        }
        true
    }

    /// Carries on from an image of the same level and rules, once its entities are all back. The
    /// script hears of nothing that has happened in this world so far.
    pub fn resume(&mut self, image: &WorldImage) {
        let (stage, clock) = (self.stage.clone(), self.clock());
        let parts = Parts::of(&stage);
        self.rebuild_index();
        for entity in &image.entities {
            self.resume_role(entity);
        }
        for Respawn { origin, replaces, due_in } in &image.respawns {
            if let Some(source) = parts.source(origin, self) {
                self.schedule.plan(Some(clock.after(*due_in)), Task::Spawn(source, *replaces));
            }
        }
        for Occupant { id, kind, zones } in &image.occupants {
            let mut zones = Vec::from_iter(zones.iter().filter_map(|it| parts.zones.index(it)));
            zones.sort_unstable();
            self.occupants.0.extend(parts.monster_named(kind).map(|kind| (*id, (kind, zones))));
        }
        self.adopt_veils(&Veils::read(&image.veils, parts.rules));
        self.combat.resume(&image.blows, &context!(self).with(&self.bodies), clock);
        self.events.for_script.clear();
    }

    /// Gives a body what it keeps under new rules: its shares of health and mana, and those of its
    /// named effects that the game still has. A dead hero is as good as new.
    pub fn inherit_condition(&mut self, entity: &EntityImage) {
        let Some(image) = entity.body() else { return };
        let state = self.read_combat(image).filter(CombatState::is_alive);
        self.set_condition(entity.id, image, state.map(CombatState::for_other_rules));
    }

    fn role_image(&self, body: &Body, tick: u32) -> Option<RoleImage> {
        let (id, rules) = (body.handle.id, self.stage.rules());
        let combat = self.combat_state(id, None).map(|state| state.image(rules, tick));
        let image = BodyImage { facing: body.facing.angle(), combat };
        if let Some(hero) = self.heroes.get(&id) {
            let (buttons, touches) = (hero.buttons.reported(), hero.contacts.items.clone());
            return Some(RoleImage::Hero { body: image, buttons, touches });
        }
        let (post, leader) = self.monsters.post(body.handle)?;
        let mut threats = self.threats(id)?;
        // It would not know of a target that it has only seen or been called to.
        let unlisted = body.target.filter(|target| threats.iter().all(|it| it.0 != target.id));
        threats.extend(unlisted.map(|target| (target.id, 1)));
        let [leader, foe] = [leader, body.side.foe].map(|other| other.map(|it| it.id));
        Some(RoleImage::Monster { body: image, mind: MindImage { post, leader, foe, threats } })
    }

    fn resume_role(&mut self, entity: &EntityImage) {
        let id = entity.id;
        match &entity.role {
            RoleImage::Hero { buttons, touches, .. } => {
                if let Some(hero) = self.heroes.get_mut(&id) {
                    hero.buttons.resume(*buttons);
                    hero.contacts.items.clone_from(touches);
                    hero.contacts.items.sort_unstable();
                }
            }
            RoleImage::Monster { mind, .. } => {
                if let Some(monster) = self.bodies.handle_of(id) {
                    self.resume_mind(monster, mind);
                }
            }
            RoleImage::Item { expires_in } if self.items.get(id).is_some() => {
                self.schedule.plan(expires_in.map(|it| self.clock().after(it)), Task::Expire(id));
            }
            RoleImage::Item { .. } => {}
        }
        if let Some(image) = entity.body() {
            self.set_condition(id, image, self.read_combat(image));
        }
    }

    fn resume_mind(&mut self, monster: Handle, mind: &MindImage) {
        let [x, y] = mind.post.at;
        let home = on_map(Vec2::from_tiles(x, y), self.ground());
        // Orders keep the lists of followers right. A pet with no leader was sent somewhere.
        self.order(
            monster.id,
            Some(mind.leader.map_or(MonsterOrder::Go(home), MonsterOrder::Follow)),
        );
        if let Some(foe) = mind.foe {
            self.order(monster.id, Some(MonsterOrder::Attack(foe)));
        }
        self.monsters.resume_post(monster, home, &mind.post);
        for &(enemy, threat) in &mind.threats {
            self.set_threat(monster.id, enemy, threat);
        }
    }

    fn read_combat(&self, image: &BodyImage) -> Option<CombatState> {
        let find = |id| self.bodies.handle_of(id);
        Some(CombatState::read(image.combat.as_ref()?, self.stage.rules(), self.tick, find))
    }

    fn set_condition(&mut self, id: EntityId, image: &BodyImage, state: Option<CombatState>) {
        let Some(handle) = self.bodies.handle_of(id) else { return };
        let body = &mut self.bodies[handle.slot];
        body.face_angle(image.facing);
        body.recover();
        // Only a hero stays once it is dead.
        if let Some(state) = state.filter(|state| state.is_alive() || body.is_hero()) {
            self.set_combat_state(id, &state);
        }
    }

    fn clock(&self) -> Clock {
        Clock { tick: self.tick, rate: self.stage.rules().tick_rate }
    }
}
