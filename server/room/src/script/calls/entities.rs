//! Calls that change entities.

use mlua::Value;
use pincer_protocol::{Angle, EntityId};
use pincer_sim::{Aim, MonsterOrder};
use serde::Deserialize;

use super::arguments::{Amount, Flag, Id, Name, Point};
use super::{Answer, Api, Call, HEAVY};
use crate::state::{EntityType, Stats};

pub(super) fn define(api: &Api) -> mlua::Result<()> {
    api.define("spawn", HEAVY, spawn)?;
    api.define("remove", HEAVY, |call, Id(id): Id| Ok(call.state.remove(id)?))?;
    api.define("teleport", HEAVY, |call, (Id(id), place): (Id, Value)| {
        Ok(call.state.teleport(id, &call.options(&place)?)?)
    })?;
    api.define("damage", HEAVY, |call, (Id(id), Amount(amount), by): (Id, Amount, Option<Id>)| {
        Ok(call.state.world_of(id).is_some_and(|it| it.damage(id, amount, by.map(|by| by.0))))
    })?;
    api.define("heal", HEAVY, |call, (Id(id), Amount(amount), by): (Id, Amount, Option<Id>)| {
        Ok(call.state.world_of(id).is_some_and(|it| it.heal(id, amount, by.map(|by| by.0))))
    })?;
    api.define("revive", HEAVY, |call, (Id(hero), place): (Id, Option<Value>)| {
        let place = place.map(|place| call.options(&place)).transpose()?;
        Ok(call.state.revive(hero, place.as_ref())?)
    })?;
    api.define("use", HEAVY, use_ability)?;

    api.define("follow", HEAVY, |call, (Id(monster), Id(leader)): (Id, Id)| {
        Ok(call.state.order(monster, Some(MonsterOrder::Follow(leader))))
    })?;
    api.define("go", HEAVY, |call, (Id(monster), Point(to)): (Id, Point)| {
        let to = call.state.maps.find(monster).map(|(map, _)| call.state.point_on(map, to));
        Ok(to.is_some_and(|to| call.state.order(monster, Some(MonsterOrder::Go(to)))))
    })?;
    api.define("attack", HEAVY, |call, (Id(monster), Id(target)): (Id, Id)| {
        Ok(call.state.order(monster, Some(MonsterOrder::Attack(target))))
    })?;
    api.define("dismiss", HEAVY, |call, Id(monster): Id| Ok(call.state.order(monster, None)))?;

    api.define("set", HEAVY, |call, (Id(id), stats): (Id, Value)| {
        Ok(call.state.set_stats(id, call.options(&stats)?)?)
    })?;
    api.define("set_ability", HEAVY, |call, (Id(id), Name(name), numbers): (Id, Name, Value)| {
        Ok(call.state.set_ability(id, &name, call.options(&numbers)?)?)
    })?;
    api.define(
        "set_door",
        HEAVY,
        |call, (Name(door), Flag(open), map): (Name, Flag, Option<Name>)| {
            Ok(call.state.set_door(&door, open, map.as_ref().map(|map| map.0.as_str()))?)
        },
    )
}

fn spawn(
    call: &mut Call,
    (Name(kind), place, options): (Name, Value, Value),
) -> Answer<Option<u32>> {
    #[derive(Default, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct SpawnOptions {
        overlap: bool,
        facing: Option<f64>,
    }
    let (place, SpawnOptions { overlap, facing }) =
        (call.options(&place)?, call.options(&options)?);
    if facing.is_some() && call.state.type_of(call.state.kind_named(&kind)?) == EntityType::Item {
        return Err("an item has no `facing`".into());
    }
    let id = call.state.spawn(&kind, &place, overlap)?;
    if let Some((id, degrees)) = id.zip(facing) {
        call.state.set_stats(id, Stats::facing(degrees))?;
    }
    Ok(id.map(|id| id.0))
}

fn use_ability(call: &mut Call, (Id(id), Name(name), aim): (Id, Name, Value)) -> Answer<bool> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Toward {
        target: Option<EntityId>,
        at: Option<[f64; 2]>,
        aim: Option<f64>,
    }
    let (ability, toward): (_, Toward) = (call.state.ability_named(&name)?, call.options(&aim)?);
    let Some((map, _)) = call.state.maps.find(id) else { return Ok(false) };
    let aim = match toward {
        Toward { target: Some(target), .. } => Aim::Target(target),
        Toward { at: Some(at), .. } => Aim::At(call.state.point_on(map, at)),
        Toward { aim: Some(degrees), .. } => Aim::Angle(Angle::from_degrees(degrees)),
        Toward { .. } => Aim::Facing,
    };
    Ok(call.state.world(map).use_ability(id, ability, aim))
}
