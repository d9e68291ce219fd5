//! Calls that reach past the room: the date, endpoints, mail, and other rooms and their players.

use mlua::Value;
use pincer_records::{MAX_MAIL_BYTES, Mail};

use super::arguments::{Key, Name, Player};
use super::{Answer, Api, Call, HEAVY, LIGHT};
use crate::limits::{MAX_ENVELOPE_BYTES, MAX_SCRIPT_MESSAGE};
use crate::script::data::Keys;
use crate::state::StoreCallback;

pub(super) fn define(api: &Api) -> mlua::Result<()> {
    api.define("now", LIGHT, |call, ()| Ok(call.state.backend.date() as f64 / 1000.0))?;
    api.define("http", HEAVY, http)?;
    api.define("mail", HEAVY, mail)?;
    api.define("publish", HEAVY, |call, (Name(topic), data): (Name, Value)| {
        let data = call.json(&data, Keys::Text, MAX_ENVELOPE_BYTES)?;
        Ok(call.state.publish(topic, data.into()))
    })?;
    api.define("tell", HEAVY, |call, (Player(player), Name(name), data): (_, _, Value)| {
        let data = call.json(&data, Keys::Text, MAX_ENVELOPE_BYTES)?;
        Ok(call.state.tell(player, name, data.into()))
    })
}

fn http(
    call: &mut Call,
    (endpoint, body, name, data): (Value, Value, Option<Name>, Value),
) -> Answer<()> {
    // The error does not repeat it, since a URL that is given by mistake may hold a secret.
    let endpoint = endpoint.as_string().map(|it| it.to_string_lossy());
    let endpoint = endpoint.filter(|it| crate::is_endpoint_name(it));
    let endpoint = endpoint.ok_or("give the NAME of an `--endpoint NAME=URL`, and never a URL")?;
    let body = call.json(&body, Keys::Text, MAX_SCRIPT_MESSAGE)?.into();
    let callback = StoreCallback { name: name.map(|name| name.0), data: call.kept(&data)? };
    Ok(call.state.call_endpoint(endpoint, body, callback)?)
}

fn mail(
    call: &mut Call,
    (Player(player), Name(name), data, key): (Player, Name, Value, Option<Key>),
) -> Answer<()> {
    let json = call.json(&data, Keys::Exact, MAX_MAIL_BYTES)?.to_string().into();
    Ok(call.state.send_mail(Mail { player, name, json, key: key.map(|key| key.0) })?)
}
