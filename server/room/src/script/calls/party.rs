//! `pincer.party`: what a script does on a player's behalf. What comes of it arrives as events.

use mlua::Value;
use pincer_protocol::message::PartyAction;

use super::arguments::{Id, Name, wrong};
use super::{Answer, Api, Call, HEAVY};
use crate::state::{named, short_line};
use crate::{PartyCall, Target};

/// The bytes in the longest id that a player can have.
const MAX_PLAYER_ID: usize = 512;

pub(super) fn define(api: &Api) -> mlua::Result<()> {
    use PartyAction::*;
    api.define("get", HEAVY, |call, Id(hero): Id| {
        let Some(seat) = call.state.seats.seat_of(hero) else { return Ok(Value::Nil) };
        call.budget.spend(call.state.seats.count())?;
        call.value(&call.state.party_for_script(seat))
    })?;
    api.define("invite", HEAVY, |call, (hero, whom)| act_on(call, hero, Invite, &whom))?;
    api.define("kick", HEAVY, |call, (hero, whom)| act_on(call, hero, Kick, &whom))?;
    api.define("promote", HEAVY, |call, (hero, whom)| act_on(call, hero, Promote, &whom))?;
    api.define("accept", HEAVY, |call, (hero, leader)| answer(call, hero, Accept, &leader))?;
    api.define("decline", HEAVY, |call, (hero, leader)| answer(call, hero, Decline, &leader))?;
    api.define("leave", HEAVY, |call, hero| act(call, hero, Leave, None))?;
    api.define("unqueue", HEAVY, |call, hero| act(call, hero, Unqueue, None))?;
    api.define("queue", HEAVY, |call, (hero, Name(mode))| {
        let modes = call.state.game().modes.iter().filter(|mode| mode.queue.is_some());
        let modes = modes.map(|mode| (&mode.name, mode.name.as_str()));
        let mode = named("mode with a `queue` named", &mode, modes)?.clone();
        act(call, hero, Queue, Some(Target::Name(mode)))
    })
}

fn answer(call: &mut Call, hero: Id, action: PartyAction, leader: &Value) -> Answer<bool> {
    if leader.is_nil() { act(call, hero, action, None) } else { act_on(call, hero, action, leader) }
}

/// A name is marked as one, so that no player can pass for another by taking their id as a name.
fn act_on(call: &mut Call, hero: Id, action: PartyAction, whom: &Value) -> Answer<bool> {
    let name = whom.as_table().and_then(|it| it.raw_get::<Value>("name").ok());
    let target = match (whom, whom.as_u32(), name) {
        (Value::String(id), ..) if id.as_bytes().len() <= MAX_PLAYER_ID => {
            Target::Player(id.to_string_lossy())
        }
        (_, _, Some(Value::String(name))) => Target::Name(short_line(&name.to_string_lossy())),
        (_, Some(other), _) => {
            let seat = call.state.seats.of_hero(pincer_protocol::EntityId(other));
            let Some(player) = seat.and_then(|seat| seat.player()) else { return Ok(false) };
            Target::Player(player.id.clone())
        }
        _ => return Err(wrong("a hero, a player's id or { name = … }", whom).into()),
    };
    act(call, hero, action, Some(target))
}

fn act(call: &mut Call, Id(hero): Id, action: PartyAction, target: Option<Target>) -> Answer<bool> {
    let Some(seat) = call.state.seats.seat_of(hero) else { return Ok(false) };
    call.state.check_may_act_on_party(seat)?;
    call.state.call_party(seat, PartyCall::Act { action, target, request: None });
    Ok(true)
}
