//! Calls that only read.

use mlua::{Table, Value};
use pincer_protocol::{State, to_tiles};
use pincer_sim::VisibleTo;
use serde_json::json;

use super::arguments::{Id, Name};
use super::{Answer, Api, Call, HEAVY, LIGHT, MEDIUM};
use crate::describe;
use crate::script::ScriptValue;
use crate::state::EntityType;

pub(super) fn define(api: &Api) -> mlua::Result<()> {
    api.define("time", LIGHT, |call, ()| Ok(call.state.time()))?;
    api.define("room", MEDIUM, room)?;
    api.define("heroes", LIGHT, heroes)?;
    api.define("player", MEDIUM, player)?;
    api.define("saved", LIGHT, saved)?;
    api.define("memory", MEDIUM, memory)?;
    api.define("get", MEDIUM, get)?;
    api.define("find", MEDIUM, find)?;
    api.define("ability", HEAVY, ability)?;
    api.define("zones", MEDIUM, zones)
}

fn room(call: &mut Call, (): ()) -> Answer<Table> {
    let state = &*call.state;
    let maps = Vec::from_iter(state.mode().maps.iter().map(|&map| state.map_name(map)));
    let fields = [
        ("code", state.code.as_str().into()),
        ("mode", state.mode().name.as_str().into()),
        ("maps", ScriptValue::Names(&maps)),
        ("private", state.is_private.into()),
        ("locked", state.is_locked.into()),
        ("paused", state.is_paused.into()),
    ];
    Ok(call.records.make(call.lua, &fields)?)
}

fn heroes(call: &mut Call, map: Option<Name>) -> Answer<Table> {
    let state = &*call.state;
    let map = map.map(|name| state.map_named(&name.0)).transpose()?;
    let is_there = |&hero: &_| map.is_none() || state.seats.of_hero(hero).map(|it| it.map) == map;
    call.ids(state.seats.heroes().filter(is_there))
}

fn player(call: &mut Call, hero: Option<Id>) -> Answer<Option<Table>> {
    let Some(seat) = hero.and_then(|hero| call.state.seats.of_hero(hero.0)) else {
        return Ok(None);
    };
    let Some(player) = seat.player() else { return Ok(None) };
    let no_claims = json!({});
    let claims = if player.claims.is_null() { &no_claims } else { &player.claims };
    let fields = [
        ("id", player.id.as_str().into()),
        ("name", player.name.as_str().into()),
        ("guest", player.is_guest.into()),
        ("claims", ScriptValue::Data(claims)),
        ("away", seat.is_away.into()),
    ];
    Ok(Some(call.records.make(call.lua, &fields)?))
}

fn saved(call: &mut Call, Id(hero): Id) -> Answer<Table> {
    let table = call.saves.take(call.lua, hero);
    Ok(table.ok_or_else(|| format!("{} is not a hero in this room", hero.0))?)
}

fn memory(call: &mut Call, id: Option<Id>) -> Answer<Option<Table>> {
    let Some((_, entity)) = id.and_then(|id| call.state.maps.find(id.0)) else { return Ok(None) };
    if call.state.type_of(entity.kind) != EntityType::Monster {
        return Err("only a monster has a memory".into());
    }
    Ok(Some(call.memories.open(call.lua, entity.id)?))
}

fn get(call: &mut Call, id: Option<Id>) -> Answer<Option<Table>> {
    let state = &*call.state;
    let Some((map, entity)) = id.and_then(|id| state.maps.find(id.0)) else { return Ok(None) };
    let (id, rules) = (entity.id, state.rules());
    let own = state.maps.get(map).and_then(|world| world.kind_of(id));
    let mana = state.maps.get(map).and_then(|world| world.mana(id));
    let kind = own.unwrap_or(rules.kind(entity.kind));
    let player = state.seats.of_hero(id).and_then(|seat| seat.player());
    let entity_type = state.type_of(entity.kind);
    let team = (entity_type != EntityType::Item)
        .then(|| rules.teams[usize::from(kind.team)].name.as_str());
    let abilities =
        Vec::from_iter(kind.abilities.iter().map(|&it| rules.ability(it).name.as_str()));
    let crosses = describe::terrain_names(rules, kind.crosses).into();
    let visible_to = match state.maps.get(map).map(|world| world.visible_to(id)) {
        Some(VisibleTo::Team) => Some(json!("team")),
        Some(VisibleTo::Heroes(heroes)) => {
            call.budget.spend(heroes.len())?;
            Some(json!(heroes))
        }
        _ => None,
    };
    let fields = [
        ("id", id.into()),
        ("type", entity_type.name().into()),
        ("kind", state.info.kind_name(entity.kind).into()),
        ("class", state.class_of(entity.kind).into()),
        ("name", player.map(|it| it.name.as_str()).or(state.metadata.name(id)).into()),
        ("map", state.map_name(map).into()),
        ("x", to_tiles(entity.at.x).into()),
        ("y", to_tiles(entity.at.y).into()),
        ("facing", entity.facing.to_degrees().into()),
        ("state", entity.state.name().into()),
        ("alive", (entity.state != State::Dead).into()),
        ("health", entity.health.into()),
        ("max_health", kind.health.into()),
        ("mana", (f64::from(mana.unwrap_or(0)) / 1000.0).into()),
        ("max_mana", kind.mana.into()),
        ("mana_regen", (f64::from(kind.mana_regen) / 1000.0).into()),
        ("speed", describe::speed(rules, kind.step).into()),
        ("team", team.into()),
        ("abilities", ScriptValue::Names(&abilities)),
        ("crosses", ScriptValue::Data(&crosses)),
        ("target", entity.target.into()),
        ("visible_to", visible_to.as_ref().map_or("all".into(), ScriptValue::Data)),
    ];
    Ok(Some(call.records.make(call.lua, &fields)?))
}

fn find(call: &mut Call, search: Value) -> Answer<Table> {
    let (found, considered) = call.state.find(call.options(&search)?)?;
    call.budget.spend(considered / 4)?;
    call.ids(found)
}

fn ability(call: &mut Call, (Id(id), Name(name)): (Id, Name)) -> Answer<Value> {
    call.value(&json!(call.state.ability(id, call.state.ability_named(&name)?)))
}

fn zones(call: &mut Call, map: Option<Name>) -> Answer<Table> {
    let zones = call.lua.create_table()?;
    for map in call.state.maps_named(map.as_ref().map(|name| name.0.as_str()))? {
        let map = &call.state.game().maps[map];
        let level = map.stage.level();
        call.budget.spend(level.zones.len() * MEDIUM)?;
        for (zone, extra) in level.zones.iter().zip(&map.zones) {
            let area = [zone.area.corner.to_tiles(), zone.area.size.to_tiles()];
            let fields = [
                ("name", zone.name.as_str().into()),
                ("map", level.name.as_str().into()),
                ("area", ScriptValue::Numbers(area.as_flattened())),
                ("data", ScriptValue::Data(&extra.data)),
            ];
            zones.raw_push(call.records.make(call.lua, &fields)?)?;
        }
    }
    Ok(zones)
}
