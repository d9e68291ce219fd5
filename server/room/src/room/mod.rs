//! A room, and the order of its tick.

mod backend;
mod backlog;
mod brains;
mod combat;
mod commands;
mod events;
mod image;
mod interact;
mod mail;
mod membership;
mod memory;
mod parties;
mod saves;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use pincer_sim::StableHasher;
use rand_core::RngCore;

use self::backlog::{Backlog, Quota};
use self::mail::Post;
use crate::broadcast::Broadcaster;
use crate::limits::MAX_SCRIPT_STEPS;
use crate::script::{
    Field, Hook, HookCall, Parcel, Remote, Response, Script, ScriptValue, StateCell,
};
use crate::state::RoomState;
use crate::{Blueprint, ListenerId, Opening, Output, ScriptError, Tick, Usage};

/// The parts of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Applying commands, which ends when [`Room::step`] begins.
    Commands,
    /// One of the simulation's passes, which each map with a hero goes through.
    World(pincer_sim::Phase),
    /// Timers, brains, and telling the script what has happened.
    Scripts,
    /// Encoding the watched cells, and the inspections.
    Encode,
}

impl Phase {
    /// Every phase, in order.
    pub fn all() -> impl Iterator<Item = Self> {
        let world = pincer_sim::Phase::ALL.map(Self::World);
        [Self::Commands].into_iter().chain(world).chain([Self::Scripts, Self::Encode])
    }

    /// One lower-case word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Commands => "commands",
            Self::World(phase) => phase.name(),
            Self::Scripts => "scripts",
            Self::Encode => "encode",
        }
    }
}

/// One running game.
pub struct Room {
    blueprint: Arc<Blueprint>,
    state: StateCell,
    script: Option<Script>,
    broadcaster: Broadcaster,
    backlog: Backlog,
    post: Post,
    quotas: Quotas,
    /// The script's steps in this tick.
    steps: u64,
    /// The tick until which it counts as [heavy](Room::is_heavy).
    heavy_until: u32,
}

/// Each sort of work that can wait has its own, so that none starves another.
#[derive(Default)]
struct Quotas {
    /// Messages, requests, chat and interactions.
    players: Quota,
    timers: Quota,
    brains: Quota,
    /// Joins, leaves and the store's answers, which wait with the host.
    host: Quota,
}

impl Room {
    /// A room with no heroes, whose script has started.
    pub fn new(blueprint: Arc<Blueprint>, opening: Opening) -> Self {
        let loaded = blueprint.load_script(None);
        let state = RoomState::new(blueprint.info.clone(), &opening);
        let mut room = Self::assemble(blueprint, state, None);
        match loaded {
            Ok(script) => room.script = script,
            // It has loaded before, so only the watchdog can have stopped it.
            Err(error) => {
                room.state.report(&error.to_string());
                room.state.close("The game's script failed to load.");
            }
        }
        let first = room.state.first_map();
        room.state.world(first);
        let mode = room.state.mode().name.clone();
        let fields = [("mode", mode.as_str().into()), ("data", ScriptValue::Kept(&opening.data))];
        room.fire(Hook::Start, &mode, &fields);
        room.dispatch_events();
        room.take_steps();
        room
    }

    /// Runs a tick, calling `finished` after each phase so that the caller can time it.
    pub fn step(&mut self, mut finished: impl FnMut(Phase)) -> Tick {
        self.fail_interrupted_calls();
        self.work_off_backlog();
        self.deliver_mail();
        finished(Phase::Commands);
        self.state.tick += 1;
        self.state.advance_date();
        if self.state.stands_still() {
            self.idle();
        } else {
            self.state.clock += 1;
            for map in self.state.maps.with_heroes() {
                self.step_map(map, |phase| finished(Phase::World(phase)));
            }
            self.dispatch_events();
            self.retry_interactions();
            self.fire_timers();
            self.think();
        }
        self.state.expire_requests();
        self.dispatch_events();
        finished(Phase::Scripts);

        let tick = self.broadcaster.broadcast(&mut self.state);
        self.state.maps.clear_events();
        self.state.seats.departing.clear();
        self.send_away();
        self.refill();
        finished(Phase::Encode);
        tick
    }

    /// Goes on with a new version of the game, or on an error with the old one.
    pub fn reload(&mut self, blueprint: Arc<Blueprint>) -> Result<(), ScriptError> {
        let name = &self.state.mode().name;
        let Some(mode) = blueprint.game().modes.iter().position(|mode| mode.name == *name) else {
            self.state.close("The game no longer has this mode.");
            return Ok(());
        };
        self.note_saves();
        let image = self.script.as_ref().map(Script::image).transpose()?;
        self.script = blueprint.load_script(image.as_ref())?;
        self.open_missing_saves();
        self.state.adopt(blueprint.info.clone(), mode);
        self.blueprint = blueprint;
        self.broadcaster.reset();
        self.announce_reload();
        Ok(())
    }

    /// Whether joins, leaves and the store's answers should wait for the next tick. Any that is
    /// applied all the same is dealt with in full.
    pub fn is_busy(&self) -> bool {
        self.quotas.host.is_spent()
    }

    /// Whether its script has lately filled a tick, so that the next may hold a thread for long.
    pub fn is_heavy(&self) -> bool {
        self.state.tick < self.heavy_until
    }

    /// What the host must know or do, in order, since this was last called.
    pub fn take_outputs(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.state.outputs)
    }

    /// What each of the script's listeners has cost since this was last called.
    pub fn take_usage(&mut self) -> Vec<(ListenerId, Usage)> {
        self.script.as_mut().map(Script::take_usage).unwrap_or_default()
    }

    /// Makes each later tick carry [`recorded_views`](Tick::recorded_views).
    pub fn record_views(&mut self, on: bool) {
        self.broadcaster.is_recording = on;
    }

    /// The version of the game that it runs.
    pub fn blueprint(&self) -> &Arc<Blueprint> {
        &self.blueprint
    }

    /// How many steps it has run, those before a restart included.
    pub fn tick(&self) -> u32 {
        self.state.tick
    }

    /// The heroes in it.
    pub fn hero_count(&self) -> usize {
        self.state.seats.heroes().len()
    }

    /// The monsters on all its maps.
    pub fn monster_count(&self) -> usize {
        self.state.maps.iter().map(|(_, world)| world.monster_count()).sum()
    }

    /// Each map that has been built, by name.
    pub fn worlds(&self) -> impl Iterator<Item = (&str, &pincer_sim::World)> {
        self.state.maps.iter().map(|(map, world)| (self.state.map_name(map), world))
    }

    /// Differs between two runs whose worlds, fields or luck have come apart.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = StableHasher::default();
        let state = &*self.state;
        (state.tick, state.clock, state.rng.clone().next_u64()).hash(&mut hasher);
        state.maps.iter().for_each(|(map, world)| (map, world.state_hash()).hash(&mut hasher));
        state.metadata.hash(&mut hasher);
        hasher.finish()
    }

    /// Does what a test asks of `pincer`.
    pub(crate) fn serve(&mut self, remote: Remote) -> Result<Parcel, String> {
        let script = self.script.as_mut().ok_or("the game's script has failed to load")?;
        let outcome = script.serve(&mut self.state, remote);
        self.dispatch_events();
        outcome
    }

    fn assemble(blueprint: Arc<Blueprint>, state: RoomState, script: Option<Script>) -> Self {
        let (state, (broadcaster, backlog, post, quotas, steps, heavy_until)) =
            (StateCell::new(state), Default::default());
        Self { blueprint, state, script, broadcaster, backlog, post, quotas, steps, heavy_until }
    }

    fn announce_reload(&mut self) {
        self.forget_missing_monsters();
        self.post.offer_again();
        self.fire(Hook::Reload, "", &[]);
        self.dispatch_events();
    }

    fn idle(&mut self) {
        for map in self.state.maps.with_heroes() {
            self.state.world(map).idle();
        }
    }

    fn fire_timers(&mut self) {
        let now = self.state.clock;
        self.take_steps();
        while !self.quotas.timers.is_spent()
            && let Some(timer) = self.state.timers.next_due(now)
        {
            // A game whose waves each set the next must not end with one lost timer.
            let tick = self.state.tick;
            if self.script.as_ref().is_some_and(|it| it.is_resting(Hook::Timer, &timer.name, tick))
            {
                self.state.timers.defer(timer, now + 1);
                continue;
            }
            let data = timer.data.to_value();
            let fields = [
                ("timer", ScriptValue::Number(timer.id as f64)),
                ("name", timer.name.as_str().into()),
                ("data", ScriptValue::Kept(&data)),
            ];
            self.fire(Hook::Timer, &timer.name, &fields);
            let steps = self.take_steps();
            self.quotas.timers.charge(steps);
        }
    }

    /// What the script has cost since this was last called.
    fn take_steps(&mut self) -> u64 {
        const HEAVY_SECONDS: u32 = 10;
        let steps = self.script.as_mut().map_or(0, Script::take_steps);
        self.steps += steps;
        if self.steps >= MAX_SCRIPT_STEPS {
            self.heavy_until = self.state.tick + HEAVY_SECONDS * self.blueprint.tick_rate();
        }
        steps
    }

    fn refill(&mut self) {
        self.take_steps();
        self.steps = 0;
        let Quotas { players, timers, brains, host } = &mut self.quotas;
        [players, timers, brains, host].into_iter().for_each(Quota::refill);
        self.script.iter().for_each(Script::begin_tick);
    }

    fn listens_to(&self, hook: Hook) -> bool {
        self.script.as_ref().is_some_and(|script| script.listens_to(hook))
    }

    fn fire(&mut self, hook: Hook, name: &str, fields: &[Field]) -> Response {
        match &mut self.script {
            Some(script) => script.fire(&mut self.state, HookCall { hook, name, fields }),
            None => Response::default(),
        }
    }
}
