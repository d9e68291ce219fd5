//! A room's Luau state, and the one way into it: [`Script::fire`].

mod budget;
mod calls;
mod catalogue;
mod copier;
mod data;
mod error;
mod hook;
mod json;
mod modules;
mod sandbox;

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use mlua::{Lua, Table, Value};
use pincer_content::Game;
use pincer_protocol::EntityId;

use self::budget::Budget;
pub(crate) use self::data::Datum;
use self::data::Keys;
pub use self::error::ScriptError;
pub(crate) use self::hook::{Hook, Response};
use self::hook::{Listener, Listeners};
pub(crate) use self::modules::Program;
use crate::play::{NO_DATA, Play};

/// The room's state, which is lent to the script for the length of each hook.
pub(crate) struct Lendable(Option<Box<Play>>);

/// What the script's calls work with.
#[derive(Default)]
struct Context {
    /// `None` while the script loads.
    play: Option<Box<Play>>,
    /// `None` once it has loaded.
    registered: Option<Listeners>,
    saved: BTreeMap<EntityId, Table>,
}

pub(crate) struct Script {
    lua: Lua,
    budget: Arc<Budget>,
    listeners: Listeners,
    state: Table,
    guard: error::Guard,
}

impl Script {
    /// Runs the main module. `pincer.state` and the saved tables are copied from a predecessor.
    pub(crate) fn load(
        program: &Arc<Program>,
        game: &Game,
        predecessor: Option<&Script>,
    ) -> Result<Self, ScriptError> {
        let failed = |error| ScriptError::in_file(program.main(), &error);
        let mut script = Self::prepare(game, predecessor).map_err(failed)?;
        script.budget.begin_call();
        modules::run_main(&script.lua, program, &script.guard).map_err(failed)?;
        script.budget.refill();
        let registered = script.context().registered.take();
        script.listeners = registered.expect("only a script that has loaded stops registering");
        Ok(script)
    }

    fn prepare(game: &Game, predecessor: Option<&Script>) -> mlua::Result<Self> {
        let (lua, budget) = (sandbox::new()?, Arc::new(Budget::default()));
        let mut context = Context { registered: Some(Listeners::default()), ..Context::default() };
        let state = match predecessor {
            Some(old) => {
                let mut copier = copier::Copier::new(&lua);
                for (&hero, table) in &old.context().saved {
                    context.saved.insert(hero, copier.copy(table)?);
                }
                copier.copy(&old.state)?
            }
            None => lua.create_table()?,
        };
        lua.set_app_data(context);

        let pincer = calls::table(&lua, &budget)?;
        pincer.raw_set("on", hook::table(&lua)?)?;
        pincer.raw_set("game", catalogue::table(&lua, game)?)?;
        pincer.raw_set("state", &state)?;
        sandbox::seal(&lua, pincer, &budget)?;
        let guard = error::Guard::new(&lua)?;
        Ok(Self { lua, budget, listeners: Listeners::default(), state, guard })
    }

    pub(crate) fn memory(&self) -> usize {
        self.lua.used_memory()
    }

    pub(crate) fn listens_to(&self, hook: Hook) -> bool {
        !self.listeners.of(hook).is_empty()
    }

    /// Whether some listener that wants this event would miss it now.
    pub(crate) fn is_resting(&self, hook: Hook, name: &str, tick: u32) -> bool {
        self.listeners.of(hook).iter().any(|it| it.is_resting(tick) && it.wants(name))
    }

    /// Calls each listener to `hook` that wants `name`, with one table of `fields` between them.
    pub(crate) fn fire(
        &mut self,
        play: &mut Lendable,
        hook: Hook,
        name: &str,
        fields: &[(&str, Datum)],
    ) -> Response {
        let mut response = Response::default();
        for index in 0..self.listeners.of(hook).len() {
            let listener = &self.listeners.of(hook)[index];
            if !listener.wants(name) {
                continue;
            }
            if listener.is_resting(play.tick) {
                response.has_failed = true;
                continue;
            }
            if let Err(error) = self.call(play, listener, &mut response, fields) {
                response.has_failed = true;
                let has_run_away = self.budget.is_spent() || error.is_out_of_memory();
                if has_run_away {
                    // The other listeners are not to blame.
                    self.budget.refill();
                    let _ = self.lua.gc_collect();
                }
                self.listeners.of_mut(hook)[index].fail(play, &error, has_run_away);
            }
        }
        response
    }

    fn call(
        &self,
        play: &mut Lendable,
        listener: &Listener,
        response: &mut Response,
        fields: &[(&str, Datum)],
    ) -> Result<(), ScriptError> {
        let event = match &mut response.event {
            Some(event) => event,
            none => none.insert(data::record(&self.lua, fields).map_err(|it| listener.blame(&it))?),
        };
        let _loan = Loan::new(&self.lua, play);
        self.budget.begin_call();
        let outcome = self.guard.call(&listener.function, &*event);
        outcome.map(drop).map_err(|error| listener.blame(&error))
    }

    /// Gives the script a new tick's budget.
    pub(crate) fn refill(&self) {
        self.budget.refill();
    }

    /// Makes a hero's saved table from its JSON.
    pub(crate) fn open_save(&mut self, hero: EntityId, json: &str) -> Result<(), String> {
        let json: serde_json::Value = serde_json::from_str(json).map_err(|it| it.to_string())?;
        match data::to_lua(&self.lua, &json, Keys::Exact).map_err(|it| it.to_string())? {
            Value::Table(table) => drop(self.context().saved.insert(hero, table)),
            _ => return Err("it is not a table".into()),
        }
        Ok(())
    }

    /// A hero's saved table as JSON, with any complaint about it.
    pub(crate) fn read_save(&self, hero: EntityId) -> Option<(String, Option<String>)> {
        let table = self.context().saved.get(&hero)?.clone();
        if table.is_empty() {
            return Some((NO_DATA.into(), None));
        }
        let (json, complaint) = json::to_save(&table);
        Some((json.to_string(), complaint))
    }

    pub(crate) fn has_save(&self, hero: EntityId) -> bool {
        self.context().saved.contains_key(&hero)
    }

    pub(crate) fn close_save(&mut self, hero: EntityId) {
        self.context().saved.remove(&hero);
    }

    fn context(&self) -> mlua::AppDataRefMut<'_, Context> {
        Context::of(&self.lua)
    }
}

impl Context {
    fn of(lua: &Lua) -> mlua::AppDataRefMut<'_, Self> {
        lua.app_data_mut().expect("every state has a context")
    }
}

impl Lendable {
    pub(crate) fn new(play: Play) -> Self {
        Self(Some(Box::new(play)))
    }
}

impl Deref for Lendable {
    type Target = Play;

    fn deref(&self) -> &Play {
        self.0.as_ref().expect("a loan borrows its lender")
    }
}

impl DerefMut for Lendable {
    fn deref_mut(&mut self) -> &mut Play {
        self.0.as_mut().expect("a loan borrows its lender")
    }
}

/// Keeps the room's state in the script's context, and gives it back even on a panic.
struct Loan<'a> {
    lua: &'a Lua,
    lender: &'a mut Lendable,
}

impl<'a> Loan<'a> {
    fn new(lua: &'a Lua, lender: &'a mut Lendable) -> Self {
        Context::of(lua).play = lender.0.take();
        Self { lua, lender }
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.lender.0 = Context::of(self.lua).play.take();
    }
}
