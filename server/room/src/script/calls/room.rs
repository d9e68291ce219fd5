//! Calls on the room as a whole: its state, its timers and its luck.

use mlua::{Table, Value};
use pincer_protocol::limits::MAX_HEROES;
use rand_core::RngCore;

use super::arguments::{Flag, Id, Name, Reason, Whole};
use super::{Answer, Api, Call, HEAVY, LIGHT};
use crate::limits::MAX_SCRIPT_MESSAGE;
use crate::script::data::Keys;
use crate::state::{UndoEntry, named, units};
use crate::{Destination, Output};

pub(super) fn define(api: &Api) -> mlua::Result<()> {
    api.define("lock", HEAVY, |call, Flag(is_locked): Flag| {
        call.state.lock(is_locked);
        Ok(())
    })?;
    api.define("pause", LIGHT, |call, Flag(is_paused): Flag| {
        call.state.is_paused = is_paused;
        Ok(())
    })?;
    api.define("close", LIGHT, |call, reason: Option<Reason>| {
        call.state.close(reason.as_ref().map_or("The game has ended.", |it| &it.0));
        Ok(())
    })?;
    api.define("kick", LIGHT, |call, (Id(hero), reason): (Id, Option<Reason>)| {
        let Some(seat) = call.state.seats.seat_of(hero) else { return Ok(false) };
        call.state.seats.kick(seat, reason.as_ref().map_or("The game sent you away.", |it| &it.0));
        Ok(true)
    })?;
    api.define("send_party", HEAVY, send_party)?;

    api.define("after", HEAVY, |call, arguments| timer(call, arguments, false))?;
    api.define("every", HEAVY, |call, arguments| timer(call, arguments, true))?;
    api.define("cancel", LIGHT, |call, timer: Option<u64>| {
        let timer = timer.and_then(|timer| call.state.timers.cancel(timer));
        Ok(timer.map(|timer| call.state.log_change(UndoEntry::TimerCancelled(timer))).is_some())
    })?;
    api.define("random", 1, random)
}

fn send_party(
    call: &mut Call,
    (heroes, mode, options): (Table, Option<Name>, Option<Table>),
) -> Answer<()> {
    const OPTIONS: &str = "the options are `public`, true or false, `data`, and `room`, a code";
    let modes = call.state.game().modes.iter().map(|mode| (&mode.name, mode.name.as_str()));
    let mode = mode.map(|Name(mode)| named("mode", &mode, modes).cloned()).transpose()?;
    let (mut is_public, mut data, mut room) = (false, serde_json::Value::Null, None);
    for option in options.iter().flat_map(Table::pairs::<String, Value>) {
        match option? {
            (key, Value::Boolean(flag)) if key == "public" => is_public = flag,
            (key, code @ Value::String(_)) if key == "room" => {
                room = Some(call.lua.unpack::<Name>(code)?.0)
            }
            (key, value) if key == "data" => {
                data = call.json(&value, Keys::Exact, MAX_SCRIPT_MESSAGE)?
            }
            _ => return Err(OPTIONS.into()),
        }
    }
    let to = match (room, mode) {
        (Some(code), mode) if !is_public && data.is_null() => Destination::Room { code, mode },
        (Some(_), _) => return Err("`room` goes with neither `public` nor `data`".into()),
        (None, Some(mode)) => Destination::Mode { mode, is_public, data },
        (None, None) => return Err("give a mode, or the option `room`".into()),
    };
    let mut seats = Vec::new();
    for hero in heroes.sequence_values::<Id>().take(MAX_HEROES as usize) {
        call.budget.spend(LIGHT)?;
        seats.extend(call.state.seats.seat_of(hero?.0));
    }
    // A hero goes with the first party that it is put in.
    seats.retain(|&seat| call.state.seats.departing.insert(seat));
    if !seats.is_empty() {
        const LEAST_TICKS: u32 = 10;
        let leaves_by = call.state.tick + call.state.info.tick_rate().max(LEAST_TICKS);
        call.state.seats.party_leaves_by = leaves_by;
        call.state.seats.mark_sent_on(&seats, leaves_by);
        call.state.outputs.push(Output::Party { seats, to });
        call.state.log_change(UndoEntry::Party);
    }
    Ok(())
}

fn timer(
    call: &mut Call,
    (seconds, Name(name), data): (f64, Name, Value),
    repeats: bool,
) -> Answer<u64> {
    let ticks = units::ticks("seconds", seconds, call.state.info.tick_rate())?.max(1);
    let data = call.kept(&data)?;
    let id =
        call.state.timers.set(call.state.clock + ticks, repeats.then_some(ticks), name, data)?;
    call.state.log_change(UndoEntry::TimerSet(id));
    Ok(id)
}

fn random(call: &mut Call, bounds: (Option<Whole>, Option<Whole>)) -> Answer<f64> {
    let bits = call.state.rng.next_u64();
    let (least, most) = match bounds {
        (None, _) => return Ok((bits >> 11) as f64 / (1_u64 << 53) as f64),
        (Some(Whole(most)), None) => (1, most),
        (Some(Whole(least)), Some(Whole(most))) => (least, most),
    };
    if least > most {
        return Err(format!("there is no number from {least} to {most}").into());
    }
    let step = (u128::from(bits) * (most - least + 1) as u128) >> 64;
    Ok((least + step as i64) as f64)
}
