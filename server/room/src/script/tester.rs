//! The Luau state that a test file runs in, which is apart from the room's.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use mlua::{Error, Function, Lua, MultiValue, Table, Value, VmState};
use pincer_content::Game;
use serde_json::Value as Json;

use super::data::{Keys, to_lua};
use super::error::ProtectedCall;
use super::json::{parse, to_json};
use super::remote::{Parcel, Remote};
use super::{Program, ScriptError, calls, game_table, modules, sandbox};
use crate::limits::{MAX_SAVED_BYTES, MAX_TEST_STEPS};

/// The server that a test drives.
pub(crate) trait TestHost: Send + 'static {
    fn act(&mut self, action: Json) -> Result<Json, String>;
    fn serve(&mut self, remote: Remote) -> Result<Parcel, String>;
    fn print(&mut self, line: String);
}

/// A test file that has loaded.
pub(crate) struct Tester {
    /// Its functions are of use only for as long as this lives.
    _lua: Lua,
    pcall: ProtectedCall,
    runner: Function,
    file: String,
    tests: Vec<(String, Function)>,
}

/// The tests that a file has declared so far. It is gone once the file has loaded.
struct Declared(Vec<(String, Function)>);

impl Tester {
    /// Runs the program's main module, which is the test file.
    pub(crate) fn load(
        program: &Arc<Program>,
        game: &Game,
        seed: u64,
        host: &Arc<Mutex<impl TestHost>>,
    ) -> Result<Self, ScriptError> {
        let failed = |error| ScriptError::in_file(program.main(), &error);
        let (lua, runner) = prepare(game, seed, host).map_err(failed)?;
        let pcall = ProtectedCall::new(&lua).map_err(failed)?;
        lua.set_app_data(Declared(Vec::new()));
        modules::run_main(&lua, program, &pcall).map_err(failed)?;
        let tests = lua.remove_app_data::<Declared>().map_or(Vec::new(), |it| it.0);
        Ok(Self { _lua: lua, pcall, runner, file: program.main().into(), tests })
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.tests.iter().map(|(name, _)| name.clone()).collect()
    }

    pub(crate) fn run(&self, name: &str) -> Result<(), ScriptError> {
        let test = self.tests.iter().find(|(other, _)| other == name);
        let test = test.ok_or_else(|| Error::runtime(format!("there is no test {name:?}")));
        let outcome = test.and_then(|(_, body)| self.pcall.call(&self.runner, body));
        outcome.map(drop).map_err(|error| ScriptError::in_file(&self.file, &error))
    }
}

pub(crate) fn lock<T>(host: &Mutex<T>) -> MutexGuard<'_, T> {
    host.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Also gives the function that runs a test.
fn prepare(
    game: &Game,
    seed: u64,
    host: &Arc<Mutex<impl TestHost>>,
) -> mlua::Result<(Lua, Function)> {
    let lua = sandbox::new()?;
    let globals = lua.globals();
    sandbox::strip(&globals)?;
    globals.get::<Table>("math")?.get::<Function>("randomseed")?.call::<()>(seed as i32)?;
    globals.set("pincer", pincer(&lua, game, host)?)?;
    globals.set("test", lua.create_function(declare)?)?;
    let library =
        |source| lua.load(source).set_name(format!("={}", sandbox::METERED)).eval::<Value>();
    let checks: Table = lua.unpack(library(include_str!("expect.luau"))?)?;
    globals.set("expect", checks.get::<Function>("expect")?)?;

    let actor = host.clone();
    let act = lua.create_function(move |lua, (action, is_kept): (Value, Option<bool>)| {
        let keys = if is_kept == Some(true) { Keys::Exact } else { Keys::Text };
        let action = to_json(&action, keys, MAX_SAVED_BYTES).map_err(Error::runtime)?;
        let answer = lock(&actor).act(parse(&action)).map_err(Error::runtime)?;
        to_lua(lua, &answer, keys)
    })?;
    let make_server: Function = lua.unpack(library(include_str!("tester.luau"))?)?;
    let guard: Function = checks.get("guard")?;
    let server: Table = make_server.call((act, game.rules.tick_rate, guard))?;
    server.raw_set(
        "set_state",
        forward(&lua, host, |_, values| Remote::SetState(values), String::new())?,
    )?;
    globals.set("server", server)?;

    let printer = host.clone();
    let print = move |_: &Lua, values: MultiValue| {
        lock(&printer).print(calls::line(&values));
        Ok(())
    };
    globals.set("print", lua.create_function(print)?)?;
    lua.sandbox(true)?;
    let steps = AtomicU64::new(0);
    lua.set_interrupt(move |_| match steps.fetch_add(1, Ordering::Relaxed) < MAX_TEST_STEPS {
        true => Ok(VmState::Continue),
        false => Err(Error::runtime(format!("stopped after {MAX_TEST_STEPS} steps in one test"))),
    });
    Ok((lua, checks.get("run")?))
}

fn declare(lua: &Lua, (name, body): (Value, Value)) -> mlua::Result<()> {
    let (Value::String(name), Value::Function(body)) = (name, body) else {
        return Err(Error::runtime("`test` takes a name and a function"));
    };
    let declared = lua.app_data_mut::<Declared>();
    let mut declared = declared.ok_or_else(|| Error::runtime("a test cannot be inside another"))?;
    let name = name.to_string_lossy();
    if declared.0.iter().any(|(other, _)| *other == name) {
        return Err(Error::runtime(format!("two tests are called {name:?}")));
    }
    declared.0.push((name, body));
    Ok(())
}

/// A `pincer` whose calls are made in the room.
fn pincer(lua: &Lua, game: &Game, host: &Arc<Mutex<impl TestHost>>) -> mlua::Result<Table> {
    let pincer = mirror(lua, &calls::table(lua, &Arc::default())?, "", host)?;
    pincer.raw_set("game", game_table::table(lua, game)?)?;
    let read_state = forward(lua, host, |_, _| Remote::ReadState, String::new())?;
    let index = lua.create_function(move |_, (_, key): (Value, String)| match key.as_str() {
        "state" => read_state.call::<Value>(()),
        "on" => Err(Error::runtime("`pincer.on` is for the game's script, and not for a test")),
        _ => Ok(Value::Nil),
    })?;
    pincer.set_metatable(Some(lua.create_table_from([("__index", index)])?))?;
    Ok(pincer)
}

fn mirror(
    lua: &Lua,
    calls: &Table,
    prefix: &str,
    host: &Arc<Mutex<impl TestHost>>,
) -> mlua::Result<Table> {
    let mirrored = lua.create_table()?;
    calls.for_each(|name: String, member: Value| {
        let path = format!("{prefix}{name}");
        match member {
            Value::Table(inner) => {
                mirrored.raw_set(name, mirror(lua, &inner, &(path + "."), host)?)
            }
            _ => {
                mirrored.raw_set(name, forward(lua, host, |path, it| Remote::Call(path, it), path)?)
            }
        }
    })?;
    Ok(mirrored)
}

fn forward(
    lua: &Lua,
    host: &Arc<Mutex<impl TestHost>>,
    remote: fn(&str, Parcel) -> Remote<'_>,
    path: String,
) -> mlua::Result<Function> {
    let host = host.clone();
    lua.create_function(move |lua, arguments: MultiValue| {
        let remote = remote(&path, Parcel::pack(lua, arguments)?);
        let is_live = matches!(remote, Remote::ReadState | Remote::Call("saved" | "memory", _));
        let results = lock(&host).serve(remote).map_err(Error::runtime)?.open(lua)?;
        if is_live {
            freeze(results.iter().cloned().collect())?;
        }
        Ok(results)
    })
}

/// A test gets copies of what a script can change in place, so writing to one must not pass.
fn freeze(mut values: Vec<Value>) -> mlua::Result<()> {
    while let Some(value) = values.pop() {
        if let Value::Table(table) = value
            && !table.is_readonly()
        {
            table.set_readonly(true);
            table.for_each(|_: Value, inner: Value| {
                values.extend(inner.is_table().then_some(inner));
                Ok(())
            })?;
        }
    }
    Ok(())
}
