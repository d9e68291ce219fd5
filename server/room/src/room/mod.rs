//! A room, and the order of its tick.

mod commands;
mod happenings;
mod membership;
mod memory;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use rand_core::RngCore;

use crate::broadcast::Broadcaster;
use crate::play::Play;
use crate::script::{Datum, Hook, Lendable, Response, Script};
use crate::{Blueprint, Opening, Output, ScriptError, Tick};

/// The parts of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Applying commands, which ends when [`Room::step`] begins.
    Commands,
    /// One of the simulation's passes, which each map with a hero goes through.
    World(pincer_sim::Phase),
    /// Timers, and telling the script what has happened.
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
    play: Lendable,
    script: Option<Script>,
    broadcaster: Broadcaster,
}

impl Room {
    /// A room with no heroes, whose script has started.
    pub fn new(blueprint: Arc<Blueprint>, opening: Opening) -> Self {
        let loaded = blueprint.load_script(None);
        let play = Lendable::new(Play::new(blueprint, &opening));
        let mut room = Self { play, script: None, broadcaster: Broadcaster::default() };
        match loaded {
            Ok(script) => room.script = script,
            // It has loaded before, so only the watchdog can have stopped it.
            Err(error) => {
                room.play.report(&error.to_string());
                room.play.close("The game's script failed to load.");
            }
        }
        let first = room.play.first_map();
        room.play.world(first);
        let mode = room.play.mode().name.clone();
        let fields = [("mode", mode.as_str().into()), ("data", Datum::Kept(&opening.data))];
        room.fire(Hook::Start, &mode, &fields);
        room.tell_happenings();
        room
    }

    /// Runs a tick, calling `finished` after each phase so that the caller can time it.
    pub fn step(&mut self, mut finished: impl FnMut(Phase)) -> Tick {
        finished(Phase::Commands);
        self.play.tick += 1;
        if self.play.is_paused {
            self.idle();
        } else {
            self.play.clock += 1;
            for map in self.play.maps.with_heroes() {
                self.step_map(map, |phase| finished(Phase::World(phase)));
            }
            self.tell_happenings();
            self.ring_timers();
        }
        self.play.expire_requests();
        self.tell_happenings();
        finished(Phase::Scripts);

        let tick = self.broadcaster.broadcast(&mut self.play);
        self.play.maps.clear_events();
        self.play.seats.departing.clear();
        self.send_away();
        self.script.iter().for_each(Script::refill);
        finished(Phase::Encode);
        tick
    }

    /// Goes on with a new version of the game, or on an error with the old one.
    pub fn reload(&mut self, blueprint: Arc<Blueprint>) -> Result<(), ScriptError> {
        let name = &self.play.mode().name;
        let Some(mode) = blueprint.game().modes.iter().position(|mode| mode.name == *name) else {
            self.play.close("The game no longer has this mode.");
            return Ok(());
        };
        let script = blueprint.load_script(self.script.as_ref())?;
        self.note_saves();
        self.script = script;
        self.open_missing_saves();
        self.play.adopt(blueprint, mode);
        self.broadcaster.reset();
        self.fire(Hook::Reload, "", &[]);
        self.tell_happenings();
        Ok(())
    }

    /// What the host must know or do, in order, since this was last called.
    pub fn take_outputs(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.play.outputs)
    }

    /// Makes each later tick carry [`films`](Tick::films).
    pub fn film(&mut self, on: bool) {
        self.broadcaster.is_filming = on;
    }

    /// The version of the game that it runs.
    pub fn blueprint(&self) -> &Arc<Blueprint> {
        &self.play.blueprint
    }

    /// The heroes in it.
    pub fn hero_count(&self) -> usize {
        self.play.seats.heroes().len()
    }

    /// The monsters on all its maps.
    pub fn monster_count(&self) -> usize {
        self.play.maps.iter().map(|(_, world)| world.monster_count()).sum()
    }

    /// Each map that has been built, by name.
    pub fn worlds(&self) -> impl Iterator<Item = (&str, &pincer_sim::World)> {
        self.play.maps.iter().map(|(map, world)| (self.play.map_name(map), world))
    }

    /// Differs between two runs, by one build, whose worlds, fields or luck have come apart.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        let play = &*self.play;
        (play.tick, play.clock, play.dice.clone().next_u64()).hash(&mut hasher);
        play.maps.iter().for_each(|(map, world)| (map, world.state_hash()).hash(&mut hasher));
        play.notes.hash(&mut hasher);
        hasher.finish()
    }

    fn idle(&mut self) {
        for map in self.play.maps.with_heroes() {
            self.play.world(map).idle();
        }
    }

    fn ring_timers(&mut self) {
        let now = self.play.clock;
        while let Some(timer) = self.play.timers.next_due(now) {
            // A game whose waves each set the next must not end with one lost timer.
            if self.is_resting(Hook::Timer, &timer.name) {
                self.play.timers.put_off(timer, now + 1);
                continue;
            }
            let data = timer.data.to_value();
            let fields = [
                ("timer", Datum::Number(timer.id as f64)),
                ("name", timer.name.as_str().into()),
                ("data", Datum::Kept(&data)),
            ];
            self.fire(Hook::Timer, &timer.name, &fields);
        }
    }

    fn is_resting(&self, hook: Hook, name: &str) -> bool {
        self.script.as_ref().is_some_and(|script| script.is_resting(hook, name, self.play.tick))
    }

    fn listens_to(&self, hook: Hook) -> bool {
        self.script.as_ref().is_some_and(|script| script.listens_to(hook))
    }

    fn fire(&mut self, hook: Hook, name: &str, fields: &[(&str, Datum)]) -> Response {
        match &mut self.script {
            Some(script) => script.fire(&mut self.play, hook, name, fields),
            None => Response::default(),
        }
    }
}
