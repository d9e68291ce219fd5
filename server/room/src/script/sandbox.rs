//! A Luau state with no way to the disk, the network, the clock or the collector.

use std::sync::{Arc, LazyLock};

use mlua::chunk::{Chunk, ChunkMode, Compiler};
use mlua::state::{GcIncParams, GcMode};
use mlua::{Error, Function, Lua, LuaOptions, StdLib, Table, Value};

use super::Budget;
use crate::limits::MAX_SCRIPT_MEMORY;

/// What errors call our own Luau, which is no file of the game.
pub(super) const METERED: &str = "<library>";
/// As a limit on memory.
pub(super) const NO_LIMIT: usize = 0;
/// Each module gets a `require` of its own. The rest would load code, or make two runs differ.
const REMOVED: [&str; 7] =
    ["require", "loadstring", "getfenv", "setfenv", "collectgarbage", "gcinfo", "newproxy"];

/// Percentages. Luau lets a heap double before it collects, which is much to pay for every room.
const HEAP_GOAL: i32 = 150;
const COLLECTOR_PACE: i32 = 300;

/// One of our own Luau files, which is compiled once for all rooms.
pub(super) type Library = LazyLock<Vec<u8>>;

static METERED_CALLS: Library = Library::new(|| compile(include_str!("metered.luau")));

pub(super) fn compile(source: &str) -> Vec<u8> {
    Compiler::new().compile(source).expect("our own Luau compiles")
}

pub(super) fn load<'a>(lua: &Lua, library: &'a Library) -> Chunk<'a> {
    lua.load(&library[..]).set_name(format!("={METERED}")).set_mode(ChunkMode::Binary)
}

pub(super) fn new() -> mlua::Result<Lua> {
    let libraries = StdLib::COROUTINE
        | StdLib::TABLE
        | StdLib::STRING
        | StdLib::UTF8
        | StdLib::BIT
        | StdLib::MATH
        | StdLib::BUFFER
        | StdLib::VECTOR;
    let lua = Lua::new_with(libraries, LuaOptions::default())?;
    lua.set_memory_limit(MAX_SCRIPT_MEMORY)?;
    let pace = GcIncParams::default().goal(HEAP_GOAL).step_multiplier(COLLECTOR_PACE);
    lua.gc_set_mode(GcMode::Incremental(pace));
    Ok(lua)
}

/// Makes values of a bounded size, and checks the limit on memory once they are made. Under a limit,
/// mlua guards each string and each key with a protected call, which costs more than the rest.
pub(super) fn allocate<T>(lua: &Lua, make: impl FnOnce() -> mlua::Result<T>) -> mlua::Result<T> {
    let limit = lua.set_memory_limit(NO_LIMIT)?;
    let made = make();
    lua.set_memory_limit(limit)?;
    if limit != NO_LIMIT && lua.used_memory() > limit {
        return Err(Error::MemoryError("not enough memory".into()));
    }
    made
}

pub(super) fn strip(globals: &Table) -> mlua::Result<()> {
    REMOVED.into_iter().try_for_each(|name| globals.raw_set(name, Value::Nil))
}

/// Adds `pincer` to the globals, and makes them all read-only.
pub(super) fn seal(lua: &Lua, pincer: Table, budget: &Arc<Budget>) -> mlua::Result<()> {
    let globals = lua.globals();
    strip(&globals)?;
    let math: Table = globals.raw_get("math")?;
    math.raw_set("random", pincer.raw_get::<Function>("random")?)?;
    math.raw_set("randomseed", Value::Nil)?;
    globals.raw_set("print", super::calls::print(lua, budget)?)?;
    globals.raw_set("pincer", pincer)?;
    let meter = budget.clone();
    let spend =
        move |_: &Lua, steps: f64| meter.spend(steps as u32 as usize).map_err(Error::runtime);
    load(lua, &METERED_CALLS).call::<()>(lua.create_function(spend)?)?;
    lua.sandbox(true)?;
    budget.meter(lua);
    Ok(())
}
