//! Calls for effects, and for abilities and hits that no body begins.

use mlua::Value;
use serde_json::json;

use super::arguments::{Amount, Id, Name};
use super::{Api, HEAVY, MEDIUM};

pub(super) fn define(api: &Api) -> mlua::Result<()> {
    api.define("effects", MEDIUM, |call, Id(id): Id| call.value(&json!(call.state.effects(id))))?;
    api.define("add_effect", HEAVY, |call, (Id(id), Name(name), options): (Id, Name, Value)| {
        Ok(call.state.add_effect(id, &name, call.options(&options)?)?)
    })?;
    api.define("remove_effect", HEAVY, |call, (Id(id), Name(name)): (Id, Name)| {
        Ok(call.state.remove_effect(id, Some(&name))?)
    })?;
    api.define("clear_effects", HEAVY, |call, Id(id): Id| {
        Ok(call.state.remove_effect(id, None)?)
    })?;
    api.define("land", HEAVY, |call, (Id(owner), Name(name), spot): (Id, Name, Value)| {
        Ok(call.state.land(owner, &name, call.options(&spot)?)?)
    })?;
    api.define(
        "hit",
        HEAVY,
        |call, (Id(id), Amount(amount), by, ability): (Id, Amount, Option<Id>, Option<Name>)| {
            let ability = ability.as_ref().map(|name| name.0.as_str());
            Ok(call.state.hit(id, amount, by.map(|by| by.0), ability)?)
        },
    )
}
