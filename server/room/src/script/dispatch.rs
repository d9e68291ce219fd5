//! Calling the listeners to an event, and what becomes of one that fails.

use std::time::Instant;

use pincer_protocol::EntityId;

use super::hook::{Atomicity, Payer};
use super::{Field, Hook, Response, Script, ScriptError, ScriptValue, StateCell, StateGuard};
use crate::state::{RoomState, Throttle};

/// Something that the script is told.
#[derive(Clone, Copy)]
pub(crate) struct HookCall<'a> {
    pub(crate) hook: Hook,
    /// What a listener may have asked for.
    pub(crate) name: &'a str,
    pub(crate) fields: &'a [Field<'a>],
}

impl HookCall<'_> {
    /// The hero whose player pays for it, if one does.
    fn player(&self) -> Option<EntityId> {
        let &(_, ScriptValue::Entity(hero)) = self.fields.first()? else { return None };
        (self.hook.payer() == Payer::Player).then_some(hero)
    }
}

impl Script {
    /// Calls each listener that wants the event, with one table of its fields between them.
    pub(crate) fn fire(&mut self, state: &mut StateCell, event: HookCall) -> Response {
        let (HookCall { hook, name, .. }, mut response) = (event, Response::default());
        let is_throttled = event.player().is_some_and(|hero| state.is_resting(hero));
        let is_one_change = hook.atomicity() == Atomicity::Event;
        let mut uncommitted = None;
        for index in 0..self.listeners.of(hook).len() {
            let listener = &self.listeners.of(hook)[index];
            if !listener.wants(name) {
                continue;
            }
            if is_throttled || listener.throttle.is_resting(state.tick) {
                response.has_failed = true;
                continue;
            }
            if uncommitted.is_none() {
                state.begin();
            }
            let has_failed = !self.run(state, event, index, &mut response);
            response.has_failed |= has_failed;
            if has_failed && hook.atomicity() != Atomicity::None {
                self.roll_back(state);
                if is_one_change {
                    return response;
                }
            } else if is_one_change {
                uncommitted = Some(index);
            } else {
                response.has_failed |= !self.commit(state, hook, index);
            }
        }
        if let Some(index) = uncommitted {
            response.has_failed |= !self.commit(state, hook, index);
        }
        response
    }

    /// Calls one listener and charges for it. Says whether it returned.
    pub(super) fn run(
        &mut self,
        state: &mut StateCell,
        event: HookCall,
        index: usize,
        response: &mut Response,
    ) -> bool {
        let began = Instant::now();
        self.budget.begin_call();
        self.has_run = true;
        self.size_at_rest.set(None);
        let error = self.call(state, event, index, response).err();
        let is_out_of_memory = error.as_ref().is_some_and(ScriptError::is_out_of_memory);
        let has_overrun = error.is_some() && (is_out_of_memory || self.budget.is_spent());
        if has_overrun {
            // The next call is not to fail for this one's garbage.
            let _ = self.lua.gc_collect();
        }
        let steps = self.budget.end_call();
        self.steps += steps;

        let listener = &mut self.listeners.of_mut(event.hook)[index];
        listener.usage.add_call(steps, began.elapsed());
        error.iter().for_each(|error| listener.report(state, error));
        let (tick, tick_rate) = (state.tick, state.info.tick_rate());
        let charge = |it: &mut Throttle| it.charge(steps, has_overrun, tick, tick_rate);
        match event.hook.payer() {
            Payer::Nobody => {}
            Payer::Listener => {
                if let Some(why) = charge(&mut listener.throttle) {
                    state.report(&listener.fault(&format!("this listener {why}")).to_string());
                }
            }
            Payer::Player => {
                let seat = event.player().and_then(|hero| state.seats.of_hero_mut(hero));
                if let Some(player) = seat.and_then(|seat| seat.player_mut())
                    && let Some(why) = charge(&mut player.throttle)
                {
                    let why = format!("what {:?} sets off {why}", player.name);
                    state.report(&listener.fault(&why).to_string());
                }
            }
        }
        error.is_none()
    }

    fn call(
        &self,
        state: &mut StateCell,
        HookCall { hook, fields, .. }: HookCall,
        index: usize,
        response: &mut Response,
    ) -> Result<(), ScriptError> {
        let listener = &self.listeners.of(hook)[index];
        let event = match &mut response.event {
            Some(event) => event,
            none => {
                let event = self.context().records.make(&self.lua, fields);
                none.insert(event.map_err(|it| listener.blame(&it))?)
            }
        };
        let _guard = StateGuard::new(&self.lua, state);
        let outcome = self.pcall.call(&listener.function, &*event);
        response.returned = outcome.map_err(|error| listener.blame(&error))?;
        Ok(())
    }

    /// Keeps what a listener has done, unless it has left a table that cannot be saved.
    pub(super) fn commit(&mut self, state: &mut RoomState, hook: Hook, index: usize) -> bool {
        let outcome = self.context().saves.commit(&self.lua);
        let Err(cause) = outcome else {
            state.commit();
            return true;
        };
        self.roll_back(state);
        let listener = &mut self.listeners.of_mut(hook)[index];
        let error = format!("this call is undone, since a saved table cannot be saved: {cause}");
        listener.report(state, &listener.fault(&error));
        false
    }

    pub(super) fn roll_back(&self, state: &mut RoomState) {
        self.context().saves.roll_back(&self.lua);
        state.roll_back();
    }
}
