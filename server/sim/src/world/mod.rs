//! The world, and the order of a tick.

mod population;
mod report;

use std::collections::BTreeMap;
use std::sync::Arc;

use pincer_nav::Terrain;
use pincer_protocol::movement::{self, fits};
use pincer_protocol::{EntityId, Input};

use self::population::Population;
pub use self::report::{HeroStatus, Inspection};
use crate::body::{Bodies, Handle};
use crate::census::Census;
use crate::combat::Combat;
use crate::crowd::Crowd;
use crate::doors::{self, Doors};
use crate::hero::Hero;
use crate::monster::Monsters;
use crate::placement::nearest_floor;
use crate::scene::{Backdrop, Scene};
use crate::stage::Stage;

/// The passes of a tick, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Heroes obey their inputs, and doors move.
    Heroes,
    /// Monsters notice enemies and choose among them.
    Senses,
    /// Packs share out places and ways.
    Packs,
    /// Each monster's tactic, route and gait choose a step.
    Tactics,
    /// Long routes are searched for.
    Paths,
    /// Monsters move.
    Crowd,
    /// Blows land, and the dead come and go.
    Combat,
}

impl Phase {
    /// Every phase, in order.
    pub const ALL: [Self; 7] = [
        Self::Heroes,
        Self::Senses,
        Self::Packs,
        Self::Tactics,
        Self::Paths,
        Self::Crowd,
        Self::Combat,
    ];

    /// Its name in metrics.
    pub fn name(self) -> &'static str {
        ["heroes", "senses", "packs", "tactics", "paths", "crowd", "combat"][self as usize]
    }
}

/// One map and everything on it.
pub struct World {
    stage: Arc<Stage>,
    tick: u32,
    terrain: Terrain,
    doors: Doors,
    bodies: Bodies,
    census: Census,
    heroes: BTreeMap<EntityId, Hero>,
    monsters: Monsters,
    crowd: Crowd,
    combat: Combat,
    population: Population,
}

impl World {
    /// A world at tick 0, with its monsters and no hero.
    pub fn new(stage: Arc<Stage>, seed: u64) -> Self {
        let mut world = Self::unpopulated(stage, seed);
        world.populate();
        world
    }

    pub(crate) fn unpopulated(stage: Arc<Stage>, seed: u64) -> Self {
        Self {
            tick: 0,
            terrain: stage.terrain().clone(),
            doors: Doors::new(&stage.level().doors),
            bodies: Bodies::default(),
            census: Census::new(&stage),
            heroes: BTreeMap::new(),
            monsters: Monsters::new(seed),
            crowd: Crowd::default(),
            combat: Combat::default(),
            population: Population::new(seed),
            stage,
        }
    }

    /// Stops monsters from sleeping when no hero is near.
    pub fn keep_awake(&mut self) {
        self.monsters.keep_awake();
    }

    /// Queues an input for the next tick, which applies it or drops it, and acks it.
    pub fn push_input(&mut self, hero: EntityId, input: Input) {
        if let Some(hero) = self.heroes.get_mut(&hero) {
            hero.receive(input, self.stage.rules());
        }
    }

    /// Runs a tick. `finished` is called after each phase, so that a caller with a clock can time it.
    pub fn step(&mut self, mut finished: impl FnMut(Phase)) {
        self.tick += 1;
        self.carry_bodies();
        for hero in self.heroes.values_mut() {
            hero.obey(
                self.tick,
                self.stage.rules(),
                self.terrain.walls(),
                &mut self.bodies,
                &mut self.combat,
            );
        }
        self.take_census();
        self.work_doors();
        let backdrop = Backdrop {
            tick: self.tick,
            stage: &self.stage,
            terrain: &self.terrain,
            census: &self.census,
        };
        for hero in self.heroes.values() {
            hero.use_auto_abilities(backdrop, &mut self.bodies, &mut self.combat);
        }
        finished(Phase::Heroes);

        self.monsters.sense(backdrop, &mut self.bodies);
        finished(Phase::Senses);
        self.monsters.organise_packs(&backdrop.with(&self.bodies));
        finished(Phase::Packs);
        self.monsters.act(backdrop, &mut self.bodies, &mut self.combat);
        finished(Phase::Tactics);
        self.monsters.search_paths(&backdrop.with(&self.bodies));
        finished(Phase::Paths);
        self.crowd.step(backdrop, &mut self.bodies);
        finished(Phase::Crowd);

        self.combat.resolve(backdrop, &mut self.bodies, |scene, target, by| {
            self.monsters.shuns(scene, target, by)
        });
        self.monsters.remember_wounds(&backdrop.with(&self.bodies), &self.combat.outcome().wounds);
        self.mourn();
        self.renew();
        finished(Phase::Combat);
    }

    /// Opens or shuts the level's door of that index. A body in the way steps out of it.
    pub fn set_door(&mut self, index: usize, open: bool) {
        if !self.doors.set(index, open, self.tick) {
            return;
        }
        let door = &self.stage.level().doors[index];
        self.terrain.set_doors(door.tiles(), open);
        self.monsters.forget_the_map();
        let (centre, extent) = doors::bounds(door);
        let near =
            self.bodies.iter().filter(|body| body.at.is_within(centre, extent + body.radius));
        let caught: Vec<Handle> = near
            .filter(|body| !fits(self.terrain.walls(), body.at, body.radius))
            .map(|body| body.handle)
            .collect();
        for handle in &caught {
            let body = &self.bodies[handle.slot];
            if let Some(floor) = nearest_floor(&self.scene(), body.kind, body.at) {
                self.bodies[handle.slot].teleport(floor);
            }
        }
        if !caught.is_empty() {
            self.take_census();
        }
    }

    fn work_doors(&mut self) {
        for (door, open) in self.doors.due(&self.scene()) {
            self.set_door(door, open);
        }
    }

    /// Notes how each body has moved, and carries on its dash or its knock-back.
    fn carry_bodies(&mut self) {
        for body in self.bodies.iter_mut() {
            body.drift = (body.drift + body.at - body.was_at) / 2;
            body.was_at = body.at;
            body.rush.take_if(|rush| rush.ticks == 0);
            if let Some(rush) = &mut body.rush {
                body.at = movement::rush(self.terrain.walls(), body.at, body.radius, rush);
                body.footwork.bound_for = None;
            }
        }
    }

    fn take_census(&mut self) {
        self.census.take(&self.bodies, &self.stage);
        self.population.placement.forget();
    }

    fn scene(&self) -> Scene<'_> {
        Backdrop {
            tick: self.tick,
            stage: &self.stage,
            terrain: &self.terrain,
            census: &self.census,
        }
        .with(&self.bodies)
    }
}
