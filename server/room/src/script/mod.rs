//! A room's Luau state, and the one way into it: [`Script::fire`].

mod brains;
mod budget;
mod calls;
mod data;
mod dispatch;
mod error;
mod filters;
mod game_table;
mod heap;
mod hook;
mod image;
mod json;
mod modules;
mod records;
mod remote;
mod sandbox;
mod saves;
mod snapshot;
mod tester;
mod usage;

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use mlua::{Lua, Table, Value};
use pincer_content::Game;
use pincer_protocol::EntityId;

use self::brains::{Brains, Memories};
use self::budget::Budget;
use self::data::Keys;
pub(crate) use self::data::ScriptValue;
pub(crate) use self::dispatch::HookCall;
pub use self::error::ScriptError;
use self::hook::Listeners;
pub(crate) use self::hook::{Hook, Response};
pub(crate) use self::image::ScriptImage;
pub(crate) use self::modules::Program;
pub(crate) use self::records::Field;
use self::records::Records;
pub(crate) use self::remote::{Parcel, Remote};
use self::saves::Saves;
pub(crate) use self::saves::{Blame, SaveFailure};
use self::snapshot::Snapshots;
pub(crate) use self::tester::{TestHost, Tester, lock};
pub use self::usage::{ListenerId, Usage};
use crate::state::RoomState;

/// The room's state, which is lent to the script for the length of each hook.
pub(crate) struct StateCell(Option<Box<RoomState>>);

/// What the script's calls work with.
struct Context {
    /// `None` while the script loads.
    state: Option<Box<RoomState>>,
    /// `None` once it has loaded.
    registered: Option<Listeners>,
    saves: Saves,
    memories: Memories,
    records: Records,
}

pub(crate) struct Script {
    lua: Lua,
    budget: Arc<Budget>,
    listeners: Listeners,
    brains: Brains,
    state_table: Table,
    pcall: error::ProtectedCall,
    /// Spent since they were last [taken](Self::take_steps).
    steps: u64,
    /// Whether a listener has run since the saved tables were last checked.
    has_run: bool,
    /// Its size, while nothing has touched it and it has nothing to report. In most ticks that is
    /// so, and its memory stays out of the cache.
    size_at_rest: Cell<Option<usize>>,
}

impl Script {
    /// Runs the main module. `pincer.state`, the saved tables and monsters' memories are those
    /// of a predecessor's image.
    pub(crate) fn load(
        program: &Arc<Program>,
        game: &Game,
        predecessor: Option<&ScriptImage>,
    ) -> Result<Self, ScriptError> {
        let failed = |error| ScriptError::in_file(program.main(), &error);
        let mut script = Self::prepare(game, predecessor).map_err(failed)?;
        script.budget.begin_call();
        modules::run_main(&script.lua, program, &script.pcall).map_err(failed)?;
        let registered = script.context().registered.take();
        script.listeners = registered.expect("only a script that has loaded stops registering");
        script.brains = Brains::new(&script.listeners, game)?;
        script.lua.gc_collect().map_err(failed)?;
        Ok(script)
    }

    fn prepare(game: &Game, predecessor: Option<&ScriptImage>) -> mlua::Result<Self> {
        let (lua, budget) = (sandbox::new()?, Arc::new(Budget::default()));
        let (state_table, saved) = match predecessor {
            Some(old) => old.tables(&lua)?,
            None => (lua.create_table()?, Vec::new()),
        };
        let pincer = calls::table(&lua, &budget)?;
        pincer.raw_set("on", hook::table(&lua)?)?;
        pincer.raw_set("game", game_table::table(&lua, game)?)?;
        pincer.raw_set("state", &state_table)?;
        sandbox::seal(&lua, pincer, &budget)?;

        let mut saves = Saves::new(Snapshots::load(&lua)?, budget.clone());
        for (hero, table) in saved {
            saves.open(&lua, hero, || Ok(table)).map_err(mlua::Error::runtime)?;
        }
        lua.set_memory_limit(saves.memory_limit())?;
        let memories = Memories::new(&lua, predecessor.map_or(&[], |old| &old.memories))?;
        let (registered, records) = (Some(Listeners::default()), Records::default());
        lua.set_app_data(Context { state: None, registered, saves, memories, records });
        let (pcall, (listeners, brains)) = (error::ProtectedCall::new(&lua)?, Default::default());
        let (steps, has_run, size_at_rest) = Default::default();
        Ok(Self {
            lua,
            budget,
            listeners,
            brains,
            state_table,
            pcall,
            steps,
            has_run,
            size_at_rest,
        })
    }

    pub(crate) fn memory(&self) -> usize {
        let measure = || self.lua.used_memory() + self.context().memories.bytes();
        self.size_at_rest.get().unwrap_or_else(measure)
    }

    pub(crate) fn unmatched_listeners(&self, game: &Game) -> Vec<ScriptError> {
        let errors = Hook::all().flat_map(|hook| filters::unmatched(&self.listeners, hook, game));
        let mut errors = Vec::from_iter(errors);
        errors.sort_by(|one, other| one.location().cmp(other.location()));
        errors
    }

    pub(crate) fn listens_to(&self, hook: Hook) -> bool {
        !self.listeners.of(hook).is_empty()
    }

    pub(crate) fn has_listener(&self, hook: Hook, name: &str) -> bool {
        self.listeners.of(hook).iter().any(|listener| listener.wants(name))
    }

    /// Whether some listener that wants this event would miss it now.
    pub(crate) fn is_resting(&self, hook: Hook, name: &str, tick: u32) -> bool {
        self.listeners.of(hook).iter().any(|it| it.throttle.is_resting(tick) && it.wants(name))
    }

    pub(crate) fn begin_tick(&self) {
        if self.size_at_rest.get().is_none() {
            self.budget.begin_tick();
            let is_at_rest = self.context().saves.failures.is_empty();
            self.size_at_rest.set(is_at_rest.then(|| self.memory()));
        }
    }

    /// What the script has cost since this was last called.
    pub(crate) fn take_steps(&mut self) -> u64 {
        std::mem::take(&mut self.steps)
    }

    /// Makes a hero's saved table from its JSON.
    pub(crate) fn open_save(&mut self, hero: EntityId, json: &str) -> Result<(), String> {
        self.steps += json.len() as u64;
        self.context().saves.open(&self.lua, hero, || {
            let json = serde_json::from_str(json).map_err(|it| it.to_string())?;
            match data::to_lua(&self.lua, &json, Keys::Exact).map_err(|it| it.to_string())? {
                Value::Table(table) => Ok(table),
                _ => Err("it is not a table".into()),
            }
        })
    }

    pub(crate) fn check_saves(&mut self) {
        if std::mem::take(&mut self.has_run) {
            let saves = &mut self.context().saves;
            saves.check(&self.lua, Vec::from_iter(saves.tables().map(|(hero, _)| hero)));
        }
    }

    /// A hero's saved table as JSON, if it has changed since this last gave it.
    pub(crate) fn serialise_save(&mut self, hero: EntityId) -> Option<String> {
        let saves = &mut self.context().saves;
        if self.has_run {
            saves.check(&self.lua, [hero]);
        }
        saves.serialise(hero)
    }

    pub(crate) fn take_save_failures(&self) -> Vec<SaveFailure> {
        if self.size_at_rest.get().is_some() {
            return Vec::new();
        }
        std::mem::take(&mut self.context().saves.failures)
    }

    /// Puts a hero's saved table back if the next call is undone, even one that does not take it.
    pub(crate) fn guard_save(&self, hero: EntityId) {
        self.context().saves.take(&self.lua, hero);
    }

    pub(crate) fn has_save(&self, hero: EntityId) -> bool {
        self.context().saves.has(hero)
    }

    pub(crate) fn close_save(&mut self, hero: EntityId) {
        self.context().saves.close(&self.lua, hero);
    }

    fn context(&self) -> mlua::AppDataRefMut<'_, Context> {
        self.size_at_rest.set(None);
        Context::of(&self.lua)
    }
}

impl Context {
    fn of(lua: &Lua) -> mlua::AppDataRefMut<'_, Self> {
        lua.app_data_mut().expect("every state has a context")
    }
}

impl StateCell {
    pub(crate) fn new(state: RoomState) -> Self {
        Self(Some(Box::new(state)))
    }
}

impl Deref for StateCell {
    type Target = RoomState;

    fn deref(&self) -> &RoomState {
        self.0.as_ref().expect("only a guard takes the state")
    }
}

impl DerefMut for StateCell {
    fn deref_mut(&mut self) -> &mut RoomState {
        self.0.as_mut().expect("only a guard takes the state")
    }
}

/// Keeps the room's state in the script's context, and gives it back even on a panic.
struct StateGuard<'a> {
    lua: &'a Lua,
    cell: &'a mut StateCell,
}

impl<'a> StateGuard<'a> {
    fn new(lua: &'a Lua, cell: &'a mut StateCell) -> Self {
        Context::of(lua).state = cell.0.take();
        Self { lua, cell }
    }
}

impl Drop for StateGuard<'_> {
    fn drop(&mut self) {
        self.cell.0 = Context::of(self.lua).state.take();
    }
}
