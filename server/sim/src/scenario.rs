//! Scripted heroes, for running a level with no network.

use std::sync::Arc;

use pincer_protocol::movement::HeroGait;
use pincer_protocol::{EntityId, Input, TILE, Vec2};

use crate::rules::{AbilityId, HERO};
use crate::{Ids, Stage, World};

/// A `[scenario]` table, already validated.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// How long it runs.
    pub ticks: u32,
    /// Its seed, unless another is given.
    pub seed: u64,
    /// Its heroes, who get rising ids.
    pub heroes: Vec<ScriptedHero>,
    /// What happens to its doors.
    pub doors: Vec<DoorChange>,
}

/// A hero that follows a script.
#[derive(Clone, Debug, Default)]
pub struct ScriptedHero {
    /// Where it starts.
    pub at: Vec2,
    /// Points that it walks to in straight lines.
    pub walk: Vec<Vec2>,
    /// Whether it walks the list again and again.
    pub looped: bool,
    /// What it uses on the nearest enemy whenever it can.
    pub ability: Option<AbilityId>,
    /// The tick at which it disconnects.
    pub leave: Option<u32>,
}

/// A door that a scenario opens or shuts.
#[derive(Clone, Copy, Debug)]
pub struct DoorChange {
    /// When.
    pub tick: u32,
    /// An index into the level's doors.
    pub door: usize,
    /// Whether it opens.
    pub open: bool,
}

/// A scenario under way. Nothing in it sleeps, because a trace shows the whole map.
pub struct Playback {
    world: World,
    scenario: Scenario,
    drivers: Vec<HeroDriver>,
}

struct HeroDriver {
    id: EntityId,
    gait: HeroGait,
    next_point: usize,
}

impl Playback {
    /// Sets up tick 0. Heroes are placed first, so that no monster takes their spot.
    pub fn new(stage: Arc<Stage>, scenario: Scenario, seed: u64) -> Self {
        let gait = stage.rules().kind(HERO).hero().map(|hero| hero.gait).unwrap_or_default();
        let mut world = World::unpopulated(stage, seed, Ids::default(), 0, false);
        world.keep_awake();
        let enter = |hero: &ScriptedHero| HeroDriver {
            id: world.add_hero_at(hero.at),
            gait,
            next_point: 0,
        };
        let drivers = scenario.heroes.iter().map(enter).collect();
        world.populate();
        Self { world, scenario, drivers }
    }

    /// The world as it is now.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Runs one tick, or returns false if the scenario is over.
    pub fn step(&mut self) -> bool {
        let tick = self.world.tick() + 1;
        if tick > self.scenario.ticks {
            return false;
        }
        for change in self.scenario.doors.iter().filter(|change| change.tick.max(1) == tick) {
            self.world.set_door(change.door, change.open);
        }
        for (driver, script) in self.drivers.iter_mut().zip(&self.scenario.heroes) {
            if script.leave.is_some_and(|leave| leave <= tick) {
                self.world.remove(driver.id);
            } else if let Some(input) = driver.input(script, &self.world) {
                self.world.push_input(driver.id, input);
            }
        }
        self.world.step(|_| {});
        true
    }
}

impl HeroDriver {
    fn input(&mut self, script: &ScriptedHero, world: &World) -> Option<Input> {
        let own = world.hero(self.id)?.own;
        let at = own.motion.at;
        let mut input = Input::new(world.tick() + 1, Vec2::ZERO);
        let tiling = world.ground().tiling();
        let centre_by = |point: Vec2| tiling.centre(tiling.tile_at(point));
        let has_reached = |point: &Vec2| match self.gait {
            HeroGait::Tile | HeroGait::TileFourWay => at == centre_by(*point),
            _ => at.is_within(*point, TILE / 256),
        };
        if script.walk.get(self.next_point).is_some_and(has_reached) {
            self.next_point += 1;
            if script.looped {
                self.next_point %= script.walk.len();
            }
        }
        if let Some(&point) = script.walk.get(self.next_point).filter(|point| !has_reached(point)) {
            let mut offset = point - at;
            if self.gait == HeroGait::FourWay {
                offset = if offset.x.abs() > TILE / 512 { Vec2::new(offset.x, 0) } else { offset };
            }
            let rules = world.stage().rules();
            let step = rules.step_at(rules.kind(HERO), own.step, world.ground(), at);
            input.movement = offset.at_most(step).scaled(TILE, step.max(1));
            if own.motion.bound_for == Some(centre_by(point)) {
                input.movement = Vec2::ZERO;
            }
        }
        if script.ability.is_some() {
            input.ability = script.ability;
            input.target = world.nearest_enemy(self.id);
        }
        Some(input)
    }
}
