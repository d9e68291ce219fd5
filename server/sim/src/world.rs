#![allow(unused_variables, missing_docs)]
// The signatures of the world's API. The bodies are on their way.
use crate::{level::Level, rules::Rules};
use pincer_protocol::*;
use std::sync::Arc;

/// Rules and a level with their navigation data, which rooms share.
pub struct Stage {
    rules: Rules,
    level: Level,
}
impl Stage {
    pub fn new(rules: Rules, level: Level) -> Self {
        Self { rules, level }
    }
    pub fn rules(&self) -> &Rules {
        &self.rules
    }
    pub fn level(&self) -> &Level {
        &self.level
    }
}
/// The passes of a tick, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Heroes,
    Senses,
    Packs,
    Tactics,
    Paths,
    Crowd,
    Combat,
}
impl Phase {
    pub const ALL: [Self; 7] = [
        Self::Heroes,
        Self::Senses,
        Self::Packs,
        Self::Tactics,
        Self::Paths,
        Self::Crowd,
        Self::Combat,
    ];
    pub fn name(self) -> &'static str {
        ""
    }
}
pub struct HeroStatus {
    pub ack: u32,
    pub own: OwnHero,
}
pub struct Inspection {
    pub id: EntityId,
    pub at: Vec2,
    pub state: State,
    pub target: Option<EntityId>,
    pub route: Vec<Vec2>,
    pub place: Option<Vec2>,
}
pub struct World {
    stage: Arc<Stage>,
    tick: u32,
    heroes: u32,
}
impl World {
    pub fn new(stage: Arc<Stage>, seed: u64) -> Self {
        Self { stage, tick: 0, heroes: 0 }
    }
    pub(crate) fn unpopulated(stage: Arc<Stage>, seed: u64) -> Self {
        Self::new(stage, seed)
    }
    pub(crate) fn populate(&mut self) {}
    pub(crate) fn keep_awake(&mut self) {}
    pub(crate) fn add_hero_at(&mut self, at: Vec2) -> EntityId {
        self.add_hero()
    }
    pub(crate) fn nearest_enemy(&self, id: EntityId) -> Option<EntityId> {
        None
    }
    pub fn stage(&self) -> &Arc<Stage> {
        &self.stage
    }
    pub fn tick(&self) -> u32 {
        self.tick
    }
    pub fn add_hero(&mut self) -> EntityId {
        self.heroes += 1;
        EntityId(self.heroes)
    }
    pub fn remove_hero(&mut self, id: EntityId) {}
    /// Queues an input. The world does the banking, dropping and acking, and bounds the queue.
    pub fn push_input(&mut self, id: EntityId, input: Input) {}
    pub fn set_door(&mut self, door: usize, open: bool) {}
    /// Runs a tick, calling `finished` after each phase so that the caller can time it.
    pub fn step(&mut self, finished: impl FnMut(Phase)) {
        self.tick += 1;
    }
    pub fn hero(&self, id: EntityId) -> Option<HeroStatus> {
        Some(HeroStatus { ack: 0, own: OwnHero::default() })
    }
    /// Every entity, in a repeatable order that is not by id.
    pub fn entities(&self) -> impl Iterator<Item = Entity> + '_ {
        std::iter::empty()
    }
    /// The entities whose position passes `wanted`; the others cost almost nothing.
    pub fn entities_where<'a>(
        &'a self,
        wanted: impl Fn(Vec2) -> bool + 'a,
    ) -> impl Iterator<Item = Entity> + 'a {
        std::iter::empty()
    }
    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        &[]
    }
    pub fn bolts(&self) -> impl Iterator<Item = Bolt> + '_ {
        std::iter::empty()
    }
    pub fn door_tiles(&self) -> impl Iterator<Item = DoorTile> + '_ {
        std::iter::empty()
    }
    pub fn monster_count(&self) -> usize {
        0
    }
    /// What the monsters whose position passes `wanted` have in mind.
    pub fn inspect<'a>(
        &'a self,
        wanted: impl Fn(Vec2) -> bool + 'a,
    ) -> impl Iterator<Item = Inspection> + 'a {
        std::iter::empty()
    }
}
