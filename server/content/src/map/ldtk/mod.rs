//! LDtk projects, of which one level is a map.

mod artist;
mod definitions;
mod entity;
mod level;
mod values;

use self::definitions::Definitions;
use super::document::{self, Node};
use super::{Map, Options};
use crate::problem::{Problem, choices, quoted};

pub(super) fn recognises(root: &Node<'_>) -> bool {
    let keys = root.keys();
    ["levels", "worlds", "layerInstances"].iter().any(|key| keys.contains(key))
}

pub(super) fn read(root: &Node<'_>, options: &Options<'_>) -> Result<Map, Problem> {
    let definitions = Definitions::read(root)?;
    let mut held = root.list(&[], "levels")?;
    for world in root.list(&[], "worlds")? {
        held.extend(world.list(&[], "levels")?);
    }
    let is_level_file = root.text("layerInstances").is_some();
    let levels: Vec<_> = if is_level_file { vec![root] } else { held.iter().collect() };
    let names: Vec<_> = levels.iter().map(|level| level.string("identifier")).collect();
    let valid = choices(names.iter().map(String::as_str));
    let in_file = |message| Problem::in_file(&root.source().name, message);
    let index = match options.level {
        Some(wanted) => (names.iter().position(|name| name.eq_ignore_ascii_case(wanted)))
            .ok_or_else(|| in_file(format!("there is no level {} ({valid})", quoted(wanted))))?,
        None if levels.is_empty() => return Err(in_file("the project has no levels".into())),
        None => 0,
    };

    let (entry, name) = (levels[index], &names[index]);
    let mut map = match entry.text("externalRelPath").filter(|_| !is_level_file) {
        Some(path) => document::open(&entry.linked("level file", &path)?, |root| {
            level::read(&root, &definitions, options)
        })?,
        None => level::read(entry, &definitions, options)?,
    };
    if options.level.is_none() && levels.len() > 1 {
        let (name, count) = (quoted(name), levels.len());
        let message =
            format!("took {name}, the first of {count} levels; `level` picks one ({valid})");
        map.report.warnings.push(in_file(message));
    }
    map.report.level = Some(name.replace(char::is_control, " "));
    Ok(map)
}
