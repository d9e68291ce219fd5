//! The game's modules: compiled once, and loaded into each room by `require`.

use std::collections::BTreeMap;
use std::sync::Arc;

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Error, Lua, Value};
use pincer_content::Scripts;

use super::ScriptError;
use super::error::ProtectedCall;

const ENDINGS: [&str; 5] = ["", ".luau", ".lua", "/init.luau", "/init.lua"];
const MAX_NESTING: usize = 32;
const MAX_NAME_BYTES: usize = 1024;

pub(crate) struct Program {
    main: String,
    /// Bytecode by path. A file that does not compile is an error only if it is required.
    modules: BTreeMap<String, Result<Vec<u8>, ScriptError>>,
}

/// What one state has loaded.
struct Loader {
    program: Arc<Program>,
    pcall: ProtectedCall,
    loaded: BTreeMap<String, Value>,
    under_way: Vec<String>,
}

/// Luau takes a NUL for the end of the file, and would silently leave out what follows.
fn check_text(source: &str) -> mlua::Result<()> {
    let Some((before, _)) = source.split_once('\0') else { return Ok(()) };
    let line = before.matches('\n').count() + 1;
    Err(mlua::Error::runtime(format!("{line}: this line has a NUL character")))
}

impl Program {
    pub(crate) fn compile(scripts: &Scripts) -> Self {
        // Otherwise `pincer.state.wave` is looked up once, when its module loads.
        let compiler = Compiler::new().add_mutable_global("pincer");
        let compile = |(path, source): (&String, &String)| {
            let bytecode = check_text(source).and_then(|()| compiler.compile(source));
            let bytecode = bytecode.map_err(|it| ScriptError::of_syntax(path, &it));
            (path.clone(), bytecode)
        };
        Self { main: scripts.main.clone(), modules: scripts.sources.iter().map(compile).collect() }
    }

    /// The same modules, with another as the main one.
    pub(crate) fn starting_at(&self, main: &str) -> Self {
        Self { main: main.into(), modules: self.modules.clone() }
    }

    pub(super) fn main(&self) -> &str {
        &self.main
    }

    /// The module that `require(name)` means in the module `from`.
    fn resolve(&self, from: &str, name: &str) -> Result<&str, String> {
        let name = name[..name.floor_char_boundary(MAX_NAME_BYTES)].replace('\\', "/");
        // As in Luau, `a/init.luau` is the module `a`, so its neighbours are those of that folder.
        let mut parts: Vec<_> = from.rsplit_once('.').map_or(from, |it| it.0).split('/').collect();
        parts.pop_if(|file| *file == "init");
        let mut path = name.split('/').peekable();
        match path.next_if(|first| first.starts_with('@')) {
            Some("@self") => {}
            Some(alias) => return Err(format!("there is no alias {alias:?}, but only \"@self\"")),
            None if name.starts_with('.') => drop(parts.pop()),
            None => parts.clear(),
        }
        for part in path {
            match part {
                "." => {}
                ".." if parts.pop().is_some() => {}
                ".." | "" => return Err(format!("{name:?} is outside the game's folder")),
                part => parts.push(part),
            }
        }
        let paths = ENDINGS.map(|ending| parts.join("/") + ending);
        let exact = paths.iter().find_map(|path| Some(self.modules.get_key_value(path)?.0));
        let is_alike = |module: &&String| paths.iter().any(|it| it.eq_ignore_ascii_case(module));
        let found = exact.or_else(|| self.modules.keys().find(is_alike));
        found.map(String::as_str).ok_or_else(|| format!("there is no module {:?}", paths[1]))
    }
}

pub(super) fn run_main(
    lua: &Lua,
    program: &Arc<Program>,
    pcall: &ProtectedCall,
) -> mlua::Result<()> {
    let (loaded, under_way) = Default::default();
    lua.set_app_data(Loader { program: program.clone(), pcall: pcall.clone(), loaded, under_way });
    load_once(lua, &program.main).map(drop)
}

pub(super) fn main_of(lua: &Lua) -> String {
    Loader::of(lua).program.main.clone()
}

fn load_once(lua: &Lua, path: &str) -> mlua::Result<Value> {
    if let Some(value) = Loader::of(lua).loaded.get(path) {
        return Ok(value.clone());
    }
    Loader::of(lua).begin(path).map_err(Error::runtime)?;
    let outcome = run(lua, path);
    let mut loader = Loader::of(lua);
    loader.under_way.pop();
    outcome.inspect(|value| drop(loader.loaded.insert(path.to_owned(), value.clone())))
}

/// Runs a module with globals of its own.
fn run(lua: &Lua, path: &str) -> mlua::Result<Value> {
    let program = Loader::of(lua).program.clone();
    let pcall = Loader::of(lua).pcall.clone();
    let bytecode = program.modules[path].as_ref().map_err(|it| Error::external(it.clone()))?;
    let chunk = lua.load(&bytecode[..]).set_name(format!("@{path}")).set_mode(ChunkMode::Binary);

    let (from, modules) = (path.to_owned(), program.clone());
    let require = lua.create_function(move |lua, name: String| {
        load_once(lua, modules.resolve(&from, &name).map_err(Error::runtime)?)
    })?;
    let globals = lua.create_table_from([("require", require)])?;
    let inherited = lua.create_table_from([("__index", lua.globals())])?;
    inherited.set_readonly(true);
    globals.set_metatable(Some(inherited))?;
    globals.set_safeenv(true);
    pcall.call(&chunk.set_environment(globals).into_function()?, Value::Nil)
}

impl Loader {
    fn of(lua: &Lua) -> mlua::AppDataRefMut<'_, Self> {
        lua.app_data_mut().expect("the main module has begun to load")
    }

    fn begin(&mut self, path: &str) -> Result<(), String> {
        if self.under_way.iter().any(|other| other == path) {
            return Err(format!(
                "modules require each other: {} > {path}",
                self.under_way.join(" > ")
            ));
        }
        if self.under_way.len() >= MAX_NESTING {
            return Err(format!("modules may require each other {MAX_NESTING} deep"));
        }
        self.under_way.push(path.to_owned());
        Ok(())
    }
}
