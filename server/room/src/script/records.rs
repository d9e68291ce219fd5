//! Tables with a fixed set of keys: events, and the answers of calls such as `pincer.get`.
//!
//! Setting a key through the host's API interns it and finds it a slot. A table constructor in Luau
//! copies a template whose keys are in place, so one is compiled for each set of keys.

use mlua::{Either, Function, Lua, Table, Variadic};

use super::ScriptValue;
use super::sandbox::{METERED, allocate};

/// A key, which must be an identifier, and its value.
pub(crate) type Field<'a> = (&'static str, ScriptValue<'a>);

#[derive(Default)]
pub(super) struct Records {
    constructors: Vec<(Box<[&'static str]>, Function)>,
}

impl Records {
    pub(super) fn make(&mut self, lua: &Lua, fields: &[Field]) -> mlua::Result<Table> {
        let values = Variadic::from_iter(fields.iter().map(|&(_, value)| match value {
            // This needs no handle to the string.
            ScriptValue::Text(text) => Either::Left(text),
            value => Either::Right(value),
        }));
        allocate(lua, || self.constructor(lua, fields)?.call(values))
    }

    fn constructor(&mut self, lua: &Lua, fields: &[Field]) -> mlua::Result<&Function> {
        let keys = || fields.iter().map(|&(key, _)| key);
        let fits = |known: &[&str]| known.len() == fields.len() && keys().eq(known.iter().copied());
        let found = self.constructors.iter().position(|(known, _)| fits(known));
        let index = found.unwrap_or(self.constructors.len());
        if found.is_none() {
            let parameters = Vec::from_iter(keys()).join(", ");
            let entries = String::from_iter(keys().map(|key| format!("{key} = {key}, ")));
            let source = format!("return function({parameters}) return {{ {entries} }} end");
            let constructor = lua.load(source).set_name(format!("={METERED}")).call(())?;
            self.constructors.push((keys().collect(), constructor));
        }
        Ok(&self.constructors[index].1)
    }
}
