//! Calls that tell clients things: fields, which are state, and messages, which are not.

use bytes::Bytes;
use mlua::Value;
use pincer_protocol::message::ServerMessage;

use super::arguments::{Id, Name, Reason};
use super::{Answer, Api, BYTES_PER_STEP, Call, HEAVY, LIGHT, MEDIUM};
use crate::JsonText;
use crate::limits::{MAX_FIELD_BYTES, MAX_SCRIPT_MESSAGE};
use crate::script::data::Keys;
use crate::state::{Audience, encode, units};

pub(super) fn define(api: &Api) -> mlua::Result<()> {
    api.define("field", LIGHT, |call, (id, Name(key)): (Option<Id>, Name)| {
        let field = id.and_then(|id| call.state.metadata.field(id.0, &key));
        field.map(|field| read_field(call, field)).transpose()
    })?;
    api.define("set_field", MEDIUM, set_field)?;
    api.define("room_field", LIGHT, |call, Name(key): Name| {
        call.state.metadata.room_field(&key).map(|field| read_field(call, field)).transpose()
    })?;
    api.define("set_room_field", MEDIUM, |call, (Name(key), value): (Name, Value)| {
        Ok(call.state.set_room_field(&key, field(call, &value)?)?)
    })?;

    api.define("send", MEDIUM, |call, (Id(hero), name, data): (Id, Name, Value)| {
        let message = message(call, name, &data)?;
        let seat = call.state.seats.seat_of(hero);
        Ok(seat.map(|seat| call.state.send(seat, message)).is_some())
    })?;
    api.define("send_near", HEAVY, send_near)?;
    api.define("send_all", MEDIUM, |call, (name, data): (Name, Value)| {
        let message = message(call, name, &data)?;
        call.budget.spend(call.state.seats.count())?;
        call.state.send_to_all(&message);
        Ok(())
    })?;
    api.define("reply", MEDIUM, |call, (request, data, error): (u64, Value, Option<Reason>)| {
        let data = call.json(&data, Keys::Text, MAX_SCRIPT_MESSAGE)?;
        Ok(call.state.reply(request, error.map_or(Ok(data), |error| Err(error.0))))
    })
}

fn read_field(call: &Call, field: &JsonText) -> Answer<Value> {
    call.budget.spend(field.len() / BYTES_PER_STEP)?;
    call.value(&field.to_value())
}

fn set_field(
    call: &mut Call,
    (Id(id), Name(key), value, to): (Id, Name, Value, Option<Name>),
) -> Answer<bool> {
    let to = match to.as_ref().map(|to| to.0.as_str()) {
        None | Some("all") => Audience::All,
        Some("owner") => Audience::Owner,
        Some(other) => {
            return Err(format!(r#"a field goes to "all" or "owner", not {other:?}"#).into());
        }
    };
    Ok(call.state.set_field(id, &key, field(call, &value)?, to)?)
}

fn field(call: &Call, value: &Value) -> Answer<Option<JsonText>> {
    let text = call.text(value, Keys::Text, MAX_FIELD_BYTES)?;
    Ok((!value.is_nil()).then(|| JsonText::written(&text)))
}

fn send_near(
    call: &mut Call,
    (Id(id), radius, name, data): (Id, f64, Name, Value),
) -> Answer<bool> {
    let (radius, message) = (units::distance("radius", radius)?, message(call, name, &data)?);
    call.budget.spend(call.state.seats.count())?;
    let Some(seats) = call.state.seats_near(id, radius) else { return Ok(false) };
    seats.into_iter().for_each(|seat| call.state.send(seat, message.clone()));
    Ok(true)
}

fn message(call: &Call, Name(name): Name, data: &Value) -> Answer<Bytes> {
    let data = call.json(data, Keys::Text, MAX_SCRIPT_MESSAGE)?;
    Ok(encode(&ServerMessage::Message { name, data }))
}
