//! `pincer.game`: the `data` tables of the game file.

use mlua::{Lua, Table, Value};
use pincer_content::{Extra, Game};
use pincer_sim::rules::{HERO, Kind};
use serde_json::{Value as Json, json};

use super::data::{self, Keys};

pub(super) fn table(lua: &Lua, game: &Game) -> mlua::Result<Value> {
    let kinds = |is_wanted: fn(&Kind) -> bool| {
        let kinds = game.rules.kinds.iter().zip(&game.kinds).skip(1);
        by_name(kinds.filter(|(kind, _)| is_wanted(kind)).map(|(kind, extra)| (&kind.name, extra)))
    };
    let table = json!({
        "name": game.name,
        "tick_rate": game.rules.tick_rate,
        "data": game.extra.data,
        "hero": { "data": game.kinds[usize::from(HERO)].data },
        "classes": kinds(|kind| kind.hero().is_some()),
        "monsters": kinds(|kind| kind.brain().is_some()),
        "items": kinds(|kind| kind.item().is_some()),
        "abilities": by_name(game.rules.abilities.iter().map(|it| &it.name).zip(&game.abilities)),
        "effects": by_name(game.rules.effects.iter().map(|it| &it.name).zip(&game.effects)),
        "terrain": by_name(game.rules.terrains.iter().map(|it| &it.name).zip(&game.terrains)),
        "modes": by_name(game.modes.iter().map(|mode| (&mode.name, &mode.extra))),
        "maps": by_name(game.maps.iter().map(|map| (&map.stage.level().name, &map.extra))),
    });
    let table = data::to_lua(lua, &table, Keys::Text)?;
    table.as_table().map(freeze).transpose()?;
    Ok(table)
}

fn by_name<'a>(tables: impl Iterator<Item = (&'a String, &'a Extra)>) -> Json {
    tables.map(|(name, extra)| (name, json!({ "data": extra.data }))).collect()
}

fn freeze(table: &Table) -> mlua::Result<()> {
    table.set_readonly(true);
    table.for_each(|_: Value, value: Value| value.as_table().map_or(Ok(()), freeze))
}
