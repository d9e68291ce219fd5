//! The name before a listener, as in `pincer.on.death("wolf", …)`, against what the game has.

use pincer_content::{Game, nearest};
use pincer_protocol::message::PartyAction;
use pincer_sim::rules::Kind;

use super::hook::Listeners;
use super::{Hook, ScriptError};

/// An error for each listener to this hook that asks for something which the game lacks.
pub(super) fn unmatched(listeners: &Listeners, hook: Hook, game: &Game) -> Vec<ScriptError> {
    let listeners = listeners.of(hook);
    if listeners.iter().all(|listener| listener.only.is_none()) {
        return Vec::new();
    }
    let Some((what, names)) = subjects(hook, game) else { return Vec::new() };
    let unmatched = listeners.iter().filter(|it| !names.iter().any(|name| it.wants(name)));
    let errors = unmatched.filter_map(|listener| {
        let name = listener.only.as_ref()?;
        let is_class = |it: &Kind| it.hero().is_some() && listener.wants(&it.name);
        let advice = match nearest(name, &names) {
            _ if what == BODY && game.rules.kinds.iter().any(is_class) => {
                "; the kind of every class is \"hero\"".into()
            }
            Some(nearest) => format!("; the nearest is {nearest:?}"),
            None => ", nor any other".into(),
        };
        let hook = hook.name();
        Some(listener.fault(&format!("pincer.on.{hook}: there is no {what} {name:?}{advice}")))
    });
    errors.collect()
}

const BODY: &str = "kind of body";

/// What a hook's events are named after, and all such names. `None` if scripts or clients choose.
fn subjects(hook: Hook, game: &Game) -> Option<(&'static str, Vec<&str>)> {
    use Hook::*;
    let kinds = |is_wanted: fn(&Kind) -> bool| {
        game.rules.kinds.iter().filter(move |it| is_wanted(it)).map(|it| it.name.as_str())
    };
    let monsters = kinds(|it| it.brain().is_some());
    let levels = game.maps.iter().map(|map| map.stage.level());
    Some(match hook {
        Start => ("mode", game.modes.iter().map(|it| it.name.as_str()).collect()),
        MapStart => ("map", levels.map(|it| it.name.as_str()).collect()),
        Spawn => ("monster or item", kinds(|it| it.hero().is_none()).collect()),
        BeforeHit | Hit | Death | Interact => (BODY, monsters.chain(["hero"]).collect()),
        Pickup => ("item", kinds(|it| it.item().is_some()).collect()),
        Arrive | Think => ("monster", monsters.collect()),
        BeforeUse | BoltEnd => {
            ("ability", game.rules.abilities.iter().map(|it| it.name.as_str()).collect())
        }
        EnterZone | LeaveZone | MonsterEnterZone | MonsterLeaveZone => {
            ("zone", levels.flat_map(|it| &it.zones).map(|it| it.name.as_str()).collect())
        }
        Portal => {
            ("portal", levels.flat_map(|it| &it.portals).map(|it| it.name.as_str()).collect())
        }
        Queue => {
            let modes = game.modes.iter().filter(|it| it.queue.is_some());
            ("queue for a mode", modes.map(|it| it.name.as_str()).collect())
        }
        BeforeParty | PartyFailed => ("action", PartyAction::ALL.iter().map(|it| it.1).collect()),
        _ => return None,
    })
}
