//! Calls on monsters' senses: noise and threat.

use mlua::{FromLua, Table, Value};
use pincer_protocol::EntityId;
use serde::Deserialize;

use super::arguments::{Amount, Id, Point};
use super::{Answer, Api, Call, HEAVY, LIGHT, MEDIUM};
use crate::state::units::distance;

pub(super) fn define(api: &Api) -> mlua::Result<()> {
    api.define("noise", HEAVY, noise)?;
    api.define("threats", MEDIUM, threats)?;
    api.define("threat", MEDIUM, |call, (Id(monster), Id(enemy)): (Id, Id)| {
        let threats = call.state.world_of(monster).and_then(|world| world.threats(monster));
        Ok(threats.map(|all| all.iter().find(|it| it.0 == enemy).map_or(0, |it| it.1)))
    })?;
    api.define(
        "set_threat",
        HEAVY,
        |call, (Id(monster), Id(enemy), Amount(threat)): (Id, Id, Amount)| {
            Ok(call.state.world_of(monster).is_some_and(|it| it.set_threat(monster, enemy, threat)))
        },
    )
}

fn noise(call: &mut Call, (source, radius, options): (Value, f64, Value)) -> Answer<Option<usize>> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct NoiseOptions {
        by: Option<EntityId>,
        map: Option<String>,
    }
    let (radius, NoiseOptions { by, map }) = (distance("radius", radius)?, call.options(&options)?);
    let (state, wrong) = (&mut *call.state, |_| "argument 1 must be an entity's id, or { x, y }");
    let (map, at, by) = if source.is_table() {
        let Point(point) = Point::from_lua(source, call.lua).map_err(wrong)?;
        let makers = by.and_then(|by| state.maps.find(by)).map_or(state.first_map(), |it| it.0);
        let map = map.map_or(Ok(makers), |name| state.map_named(&name))?;
        (map, state.point_on(map, point), by)
    } else {
        let Id(id) = Id::from_lua(source, call.lua).map_err(wrong)?;
        if map.is_some() {
            return Err("`map` needs a point, since an entity is on its own map".into());
        }
        let Some((map, entity)) = state.maps.find(id) else { return Ok(None) };
        (map, entity.at, by.or(Some(id)))
    };
    let heeders = state.world(map).noise(at, radius, by);
    call.budget.spend(heeders * LIGHT)?;
    Ok(Some(heeders))
}

fn threats(call: &mut Call, Id(monster): Id) -> Answer<Option<Table>> {
    let Some(threats) = call.state.world_of(monster).and_then(|world| world.threats(monster))
    else {
        return Ok(None);
    };
    let list = call.lua.create_table()?;
    for (enemy, threat) in threats {
        list.raw_push(
            call.records.make(call.lua, &[("entity", enemy.into()), ("threat", threat.into())])?,
        )?;
    }
    Ok(Some(list))
}
