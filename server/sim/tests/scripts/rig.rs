//! A world as a room has it, with names for its kinds and abilities.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use pincer_protocol::{Entity, EntityId, Input, Vec2, to_tiles};
use pincer_sim::level::Place;
use pincer_sim::rules::{AbilityId, Brain, Kind, KindId, Role, TeamId};
use pincer_sim::{Ids, ScriptEvent, Stage, World};

pub(crate) const FIELD: &str = "maps.main.size = [80, 21]\n";
/// A monster that stands and takes it.
pub(crate) const POST: &str = "monsters.post = { speed = 0, health = 100, abilities = [] }\n";

pub(crate) struct Rig {
    world: World,
    ids: Ids,
}

pub(crate) fn point(x: f64, y: f64) -> Vec2 {
    Vec2::from_tiles(x, y)
}

pub(crate) fn at(x: f64, y: f64) -> Option<Place> {
    Some(Place::At(point(x, y)))
}

pub(crate) fn stage(source: &str) -> Arc<Stage> {
    let game = pincer_content::parse(source).unwrap_or_else(|error| panic!("{error}\n{source}"));
    game.maps[0].stage.clone()
}

pub(crate) fn brain(kind: &mut Kind) -> &mut Brain {
    let Role::Monster(brain) = &mut kind.role else { panic!("{} is no monster", kind.name) };
    brain
}

impl Rig {
    pub(crate) fn new(source: &str) -> Self {
        let ids = Ids::default();
        Self { world: World::in_room(stage(source), 1, ids.clone(), 0), ids }
    }

    /// Another world of the same room, on a like map.
    pub(crate) fn sibling(&self) -> Self {
        let world = World::in_room(self.stage().clone(), 2, self.ids.clone(), self.tick());
        Self { world, ids: self.ids.clone() }
    }

    pub(crate) fn kind(&self, name: &str) -> KindId {
        self.stage().rules().kinds.iter().position(|it| it.name == name).unwrap() as KindId
    }

    pub(crate) fn ability(&self, name: &str) -> AbilityId {
        self.stage().rules().abilities.iter().position(|it| it.name == name).unwrap() as AbilityId
    }

    pub(crate) fn team(&self, name: &str) -> TeamId {
        self.stage().rules().teams.iter().position(|it| it.name == name).unwrap() as TeamId
    }

    pub(crate) fn spawn(&mut self, kind: &str, x: f64, y: f64) -> EntityId {
        let kind = self.kind(kind);
        self.add(kind, at(x, y), None).unwrap()
    }

    pub(crate) fn get(&self, id: EntityId) -> Entity {
        self.entity(id).unwrap_or_else(|| panic!("{id:?} has gone"))
    }

    pub(crate) fn all(&self, kind: &str) -> Vec<EntityId> {
        let kind = self.kind(kind);
        self.entities().filter(|it| it.kind == kind).map(|it| it.id).collect()
    }

    pub(crate) fn gap(&self, id: EntityId, to: Vec2) -> f64 {
        to_tiles(self.get(id).at.distance(to))
    }

    /// Pushes an input, and gives it the number of the tick that it is for.
    pub(crate) fn press(&mut self, hero: EntityId, fill: impl FnOnce(&mut Input)) {
        let mut input = Input::new(self.tick() + 1, Vec2::ZERO);
        fill(&mut input);
        self.push_input(hero, input);
    }

    /// Runs so many ticks, and returns all that has happened since the last call.
    pub(crate) fn run(&mut self, ticks: u32) -> Vec<ScriptEvent> {
        (0..ticks).for_each(|_| self.step(|_| {}));
        let mut script_events = Vec::new();
        self.take_script_events(&mut script_events);
        script_events
    }

    /// Walks a hero for so many ticks.
    pub(crate) fn walk(&mut self, hero: EntityId, way: Vec2, ticks: u32) -> Vec<ScriptEvent> {
        for _ in 0..ticks {
            self.press(hero, |input| input.movement = way);
            self.step(|_| {});
        }
        self.run(0)
    }

    /// The first part of the next tick.
    pub(crate) fn begin_tick(&mut self) {
        let tick = self.tick() + 1;
        self.clear_events();
        self.advance(tick, |_| {});
    }
}

impl Deref for Rig {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}
