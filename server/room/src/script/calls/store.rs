//! `pincer.store`: values and leaderboards that all rooms share. Answers come as events.

use mlua::Value;
use pincer_records::{Request as StoreRequest, Score};

use super::arguments::{Id, Key, Name, Whole};
use super::{Answer, Api, Call, HEAVY};
use crate::limits::MAX_SCRIPT_MESSAGE;
use crate::script::data::Keys;
use crate::state::StoreCallback;

const MAX_SCORES: i64 = 100;

pub(super) fn define(api: &Api) -> mlua::Result<()> {
    api.define("get", HEAVY, |call, (Key(key), name, data): (Key, Name, Value)| {
        ask(call, StoreRequest::Get { key }, Some(name), &data)
    })?;
    api.define("set", HEAVY, |call, (Key(key), value, name, data): (Key, Value, _, Value)| {
        let json = call.json(&value, Keys::Exact, MAX_SCRIPT_MESSAGE)?.to_string().into();
        ask(call, StoreRequest::Set { key, json }, name, &data)
    })?;
    api.define("add", HEAVY, |call, (Key(key), Whole(amount), name, data): (_, _, _, Value)| {
        ask(call, StoreRequest::Add { key, amount }, name, &data)
    })?;
    api.define("submit", HEAVY, submit)?;
    api.define("top", HEAVY, |call, (Key(board), Whole(count), name, data): (_, _, Name, Value)| {
        if !(1..=MAX_SCORES).contains(&count) {
            return Err(format!("`count` must be from 1 to {MAX_SCORES}, not {count}").into());
        }
        ask(call, StoreRequest::Top { board, count: count as u32 }, Some(name), &data)
    })
}

fn submit(
    call: &mut Call,
    (Key(board), Id(hero), Whole(score), name, data): (Key, Id, Whole, Option<Name>, Value),
) -> Answer<()> {
    let player = call.state.seats.of_hero(hero).and_then(|seat| seat.player());
    let player = player.ok_or_else(|| format!("{} is not a hero in this room", hero.0))?;
    let score = Score { player: player.id.clone(), name: player.name.clone(), score };
    ask(call, StoreRequest::Submit { board, score }, name, &data)
}

fn ask(call: &mut Call, request: StoreRequest, name: Option<Name>, data: &Value) -> Answer<()> {
    let data = call.kept(data)?;
    Ok(call.state.ask_store(request, StoreCallback { name: name.map(|name| name.0), data })?)
}
