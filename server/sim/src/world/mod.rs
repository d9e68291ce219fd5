//! The world, and the order of a tick.

mod brains;
mod combat_image;
mod combat_state;
mod damage;
mod effects;
mod ground;
mod guide;
mod hash;
mod image;
mod lifecycle;
mod monster_zones;
mod overrides;
mod queries;
mod schedule;
mod senses;
mod spawn_points;
mod travel;
mod triggers;
mod undo;
mod uses;
mod visibility;

use std::collections::BTreeMap;
use std::sync::Arc;

use pincer_nav::NavMap;
use pincer_protocol::movement;
use pincer_protocol::{EntityId, Input};

pub use self::combat_state::CombatState;
pub use self::effects::{Condition, EffectReport};
pub use self::guide::Guidance;
use self::lifecycle::Population;
use self::monster_zones::Occupants;
pub use self::queries::{Cone, HeroStatus, Inspection};
use self::schedule::Schedule;
pub use self::travel::Traveller;
pub use self::undo::Removed;
pub use self::uses::{Aim, Landing};
use crate::bodies::Bodies;
use crate::combat::{Combat, Wound};
use crate::crowd::Crowd;
use crate::doors::{self, Doors};
use crate::events::{EventQueue, ScriptEvent};
use crate::hero::Hero;
use crate::ids::Ids;
use crate::items::Items;
use crate::monster::{MapChange, Monsters};
use crate::pool;
use crate::profile::Interner;
use crate::spatial_index::SpatialIndex;
use crate::stable_hasher::StableHasher;
use crate::stage::Stage;
use crate::visibility::Fog;
use crate::world_view::WorldView;

/// From so many waking monsters, a tick gains more from a second core than it takes to wake one.
const LARGE_WORLD: usize = 4000;
/// The bodies in one part of a pass that does little to each.
const LIGHT_PART: usize = 4096;

/// Borrows a world's `TickContext`. A method would borrow the rest too.
macro_rules! context {
    ($world:expr) => {
        crate::world_view::TickContext {
            tick: $world.tick,
            stage: &$world.stage,
            map: &$world.map,
            bodies: (),
            spatial: &$world.spatial,
            is_large: $world.monsters.awake() >= crate::world::LARGE_WORLD,
        }
    };
}
use context;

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
///
/// [`World::step`] runs a tick. A room runs its parts one by one instead, and lets scripts call any
/// other method in between, with any id and any numbers. A call on an entity that is missing or of
/// the wrong role does nothing, and returns false or `None`.
pub struct World {
    stage: Arc<Stage>,
    tick: u32,
    /// The last tick that it ran. `tick` is later after a skip.
    last_run: u32,
    /// Whether some hero's player may be sending `seen`.
    has_lagging_heroes: bool,
    ids: Ids,
    map: NavMap,
    /// Of every change to the ground so far.
    ground_changes: StableHasher,
    doors: Doors,
    bodies: Bodies,
    profiles: Interner,
    items: Items,
    spatial: SpatialIndex,
    heroes: BTreeMap<EntityId, Hero>,
    monsters: Monsters,
    crowd: Crowd,
    combat: Combat,
    /// This tick's, which monsters take in at its end.
    wounds: Vec<Wound>,
    population: Population,
    schedule: Schedule,
    occupants: Occupants,
    events: EventQueue,
    fog: Option<Box<Fog>>,
}

impl World {
    /// A world at tick 0, with its monsters and items and no hero.
    pub fn new(stage: Arc<Stage>, seed: u64) -> Self {
        let mut world = Self::unpopulated(stage, seed, Ids::default(), 0, false);
        world.populate();
        world
    }

    /// One of a room's worlds, which opens at `tick`. It keeps [`ScriptEvent`]s, and leaves it to
    /// the caller to [pick up](World::pick_up) the items that heroes touch.
    pub fn in_room(stage: Arc<Stage>, seed: u64, ids: Ids, tick: u32) -> Self {
        let mut world = Self::unpopulated(stage, seed, ids, tick, true);
        world.populate();
        world
    }

    pub(crate) fn unpopulated(
        stage: Arc<Stage>,
        seed: u64,
        ids: Ids,
        tick: u32,
        is_in_room: bool,
    ) -> Self {
        Self {
            tick,
            last_run: tick,
            has_lagging_heroes: false,
            map: stage.map.clone(),
            ground_changes: StableHasher::default(),
            doors: Doors::new(&stage.level().doors, tick),
            bodies: Bodies::default(),
            profiles: Interner::default(),
            items: Items::default(),
            spatial: SpatialIndex::new(stage.rules()),
            heroes: BTreeMap::new(),
            monsters: Monsters::new(seed),
            crowd: Crowd::default(),
            combat: Combat::new(ids.clone()),
            wounds: Vec::new(),
            population: Population::new(seed),
            schedule: Schedule::default(),
            occupants: Occupants::default(),
            events: EventQueue::new(is_in_room),
            fog: None,
            ids,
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
            self.has_lagging_heroes |= input.seen.is_some();
        }
    }

    /// Readies a hero for a new connection: its ack is 0, its queue empty and its buttons let go.
    pub fn restart_inputs(&mut self, hero: EntityId) -> bool {
        self.heroes.get_mut(&hero).map(Hero::restart).is_some()
    }

    /// Runs a tick. `finished` is called after each phase, so that a caller with a clock can time it.
    pub fn step(&mut self, mut finished: impl FnMut(Phase)) {
        self.clear_events();
        self.advance(self.tick + 1, &mut finished);
        while let Some(hit) = self.next_hit() {
            self.land(hit);
        }
        self.finish_tick(finished);
    }

    /// The first part of `tick`: everyone moves, and wind-ups begin. It [skips](World::skip_to)
    /// the ticks since the last.
    pub fn advance(&mut self, tick: u32, mut finished: impl FnMut(Phase)) {
        self.open_tick(tick);
        self.apply_rushes();
        for (&id, hero) in &mut self.heroes {
            hero.buttons.report(id, &mut self.events);
            hero.apply_inputs(context!(self), &mut self.bodies, &mut self.combat);
        }
        self.rebuild_index();
        self.update_doors();
        self.feel_ground();
        let context = context!(self);
        for hero in self.heroes.values() {
            hero.use_auto_abilities(context, &mut self.bodies, &mut self.combat);
        }
        finished(Phase::Heroes);

        self.monsters.sense(context, &mut self.bodies);
        finished(Phase::Senses);
        self.monsters.organise_packs(&context.with(&self.bodies));
        finished(Phase::Packs);
        self.monsters.act(context, &mut self.bodies, &mut self.combat, &mut self.events);
        finished(Phase::Tactics);
        self.monsters.search_paths(&context.with(&self.bodies));
        finished(Phase::Paths);
        self.crowd.step(context, &mut self.bodies);
        finished(Phase::Crowd);
        self.combat.open();
    }

    /// The last part of a tick, after its hits: the dead come and go, and heroes meet what is on
    /// the ground. Hits that the caller has not taken land first.
    pub fn finish_tick(&mut self, mut finished: impl FnMut(Phase)) {
        while let Some(hit) = self.next_hit() {
            self.land(hit);
        }
        self.remember_wounds();
        self.bodies.drop_lost_targets(self.stage.rules());
        self.run_schedule();
        self.check_triggers();
        self.touch_items();
        finished(Phase::Combat);
    }

    /// A paused tick: inputs are acked and dropped, but their buttons are reported. No time passes,
    /// so the caller leaves paused ticks out of those that it gives to [`World::advance`].
    pub fn idle(&mut self) {
        for (&id, hero) in &mut self.heroes {
            hero.buttons.report(id, &mut self.events);
            hero.idle(self.stage.rules());
        }
    }

    /// Moves the clock on to `tick` and runs nothing, so that times are counted from the room's
    /// tick on a map that is not being stepped. What falls due meanwhile happens in its next tick.
    pub fn skip_to(&mut self, tick: u32) {
        self.tick = self.tick.max(tick);
    }

    /// Forgets the [events](World::events) so far.
    pub fn clear_events(&mut self) {
        self.events.for_clients.clear();
    }

    /// Moves the script events so far to the end of `into`, in order.
    pub fn take_script_events(&mut self, into: &mut Vec<ScriptEvent>) {
        into.append(&mut self.events.for_script);
    }

    /// Opens or shuts the level's door of that index. What is in the way moves to the nearest floor.
    pub fn set_door(&mut self, index: usize, open: bool) {
        if !self.doors.set(index, open, self.tick) {
            return;
        }
        let door = &self.stage.level().doors[index];
        self.map.set_doors(door.tiles(), open);
        let (centre, extent) = doors::bounds(door, self.map.ground().tiling());
        self.monsters.note_map_change(MapChange { centre, extent, may_open: open });
        if !open {
            self.clear_away(centre, extent);
        }
    }

    fn open_tick(&mut self, tick: u32) {
        self.skip_to(tick);
        if self.tick > self.last_run + 1 {
            self.combat.skip_to(self.tick);
        }
        if self.has_lagging_heroes {
            self.record_history();
        }
        self.last_run = self.tick;
        self.combat.areas.open_tick(self.stage.rules(), self.tick);
        if self.bodies.has_team_changes {
            self.bodies.drop_lost_targets(self.stage.rules());
        }
    }

    /// Keeps the end of the last tick, for as long as any hero has a use for it.
    fn record_history(&mut self) {
        let rewind = self.stage.rules().rewind;
        let most_lag =
            self.heroes.values().filter_map(|hero| hero.lag).max().filter(|_| rewind > 0);
        self.has_lagging_heroes = most_lag.is_some();
        let history = &mut self.combat.history;
        let Some(lag) = most_lag else { return history.clear() };
        history.record(self.last_run, &self.bodies, rewind);
        history.trim(lag);
    }

    fn update_doors(&mut self) {
        for (door, open) in self.doors.due(&self.view()) {
            self.set_door(door, open);
        }
        if self.bodies.has_unindexed() {
            self.rebuild_index();
        }
    }

    /// Notes how each body has moved, and carries on its dash or its knock-back.
    fn apply_rushes(&mut self) {
        let context = context!(self);
        pool::share(self.bodies.runs(context.part(LIGHT_PART)), |bodies| {
            for body in bodies.iter_mut().flatten() {
                body.drift = (body.drift + body.at - body.was_at) / 2;
                body.was_at = body.at;
                body.rush.take_if(|rush| rush.ticks == 0);
                if let Some(rush) = &mut body.rush {
                    body.at =
                        movement::rush(context.map.walls(body.layer), body.at, body.radius, rush);
                    body.steering.bound_for = None;
                }
            }
        });
    }

    fn rebuild_index(&mut self) {
        self.spatial.rebuild(&mut self.bodies);
        self.population.placement.forget();
    }

    fn view(&self) -> WorldView<'_> {
        context!(self).with(&self.bodies)
    }
}
