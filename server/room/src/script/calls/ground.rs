//! Calls that read and change the ground.

use mlua::{IntoLua, Value};
use pincer_content::MapId;
use pincer_protocol::Surface;

use super::arguments::{Name, Point};
use super::{Answer, Api, Call, HEAVY, LIGHT};
use crate::state::point_near_map;

/// What a change costs: for the cells that it covers, and for those whose routes it makes stale.
/// Those are mended once for all the changes in a row, so each pays a share.
const CELLS_PER_STEP: usize = 2;
const RELABELLED_PER_STEP: usize = 1024;

pub(super) fn define(api: &Api) -> mlua::Result<()> {
    api.define("is_wall", LIGHT, |call, (Point(at), map): (Point, Option<Name>)| {
        let map = map_or_first(call, map)?;
        let ground = call.state.world_to_view(map).ground();
        Ok(ground.surface_at(point_near_map(at)) == Surface::WALL)
    })?;
    api.define("ground", LIGHT, |call, (Point(at), map): (Point, Option<Name>)| {
        let map = map_or_first(call, map)?;
        Ok(call.state.ground_at(map, point_near_map(at)).into_lua(call.lua)?)
    })?;
    api.define("set_ground", HEAVY, |call, (place, Name(name)): (Value, Name)| {
        change(call, &place, Some(&name))
    })?;
    api.define("reset_ground", HEAVY, |call, place: Value| change(call, &place, None))
}

fn map_or_first(call: &Call, name: Option<Name>) -> Answer<MapId> {
    Ok(name.map_or(Ok(call.state.first_map()), |name| call.state.map_named(&name.0))?)
}

fn change(call: &mut Call, place: &Value, name: Option<&str>) -> Answer<bool> {
    let Some((change, covered)) = call.state.plan_ground(&call.options(place)?, name)? else {
        return Ok(false);
    };
    let relabelled = call.state.cells_to_relabel(&change);
    call.budget.spend(covered / CELLS_PER_STEP + relabelled / RELABELLED_PER_STEP)?;
    call.state.change_ground(change);
    Ok(true)
}
