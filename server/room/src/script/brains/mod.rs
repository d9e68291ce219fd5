//! The `think` hook: a monster's situation goes in, and a standing intent comes out.

mod intent;
mod memories;

use mlua::Table;
use pincer_content::{Game, MapId};
use pincer_protocol::{EntityId, Vec2, to_tiles};
use pincer_sim::rules::KindId;
use pincer_sim::{Situation, StandingIntent, Turn};

use self::intent::{IntentReader, Tactics};
pub(super) use self::memories::Memories;
use super::hook::Listeners;
use super::sandbox::allocate;
use super::{
    Hook, HookCall, Response, Script, ScriptError, ScriptValue, StateCell, error, filters,
};
use crate::state::RoomState;

/// What it costs to tell a brain its situation and to read its answer.
const STEPS_PER_THOUGHT: u64 = 100;
const BYTES_PER_STEP: usize = 4;
const LATE: &str = "the room's brains need more steps than a tick has, so some think too seldom \
                    and use their kind's tactic in between";

#[derive(Default)]
pub(super) struct Brains {
    /// The kinds that some listener wants, in order.
    kinds: Vec<KindId>,
    tactics: Tactics,
}

impl Brains {
    /// Fails if a listener names no monster, since it would never be called.
    pub(super) fn new(listeners: &Listeners, game: &Game) -> Result<Self, ScriptError> {
        if let Some(error) = filters::unmatched(listeners, Hook::Think, game).into_iter().next() {
            return Err(error);
        }
        let monsters = (0..).zip(&game.rules.kinds).filter(|(_, kind)| kind.brain().is_some());
        let monsters = monsters.map(|(id, kind)| (id, kind.name.as_str()));
        let listeners = listeners.of(Hook::Think);
        let wanted = monsters.filter(|(_, name)| listeners.iter().any(|it| it.wants(name)));
        Ok(Self { kinds: wanted.map(|(id, _)| id).collect(), tactics: Tactics::default() })
    }
}

/// One monster's turn.
struct Thought<'a> {
    map: MapId,
    turn: Turn,
    kind: &'a str,
    situation: Situation,
    response: Response,
}

impl Script {
    pub(crate) fn thinking_kinds(&self) -> &[KindId] {
        &self.brains.kinds
    }

    /// Asks a monster's listeners. The last intent counts, and any failure leaves it with none.
    pub(crate) fn think(&mut self, state: &mut StateCell, map: MapId, turn: Turn) {
        let Some(situation) = state.maps.get(map).and_then(|it| it.situation(turn.id)) else {
            return;
        };
        let info = state.info.clone();
        let kind = info.kind_name(situation.kind);
        let mut thought = Thought { map, turn, kind, situation, response: Response::default() };
        let mut intent = None;
        for index in 0..self.listeners.of(Hook::Think).len() {
            if self.listeners.of(Hook::Think)[index].wants(kind) {
                let answer = self.consult(state, &mut thought, index);
                thought.response.has_failed |= answer.is_err();
                intent = answer.ok().flatten().or(intent);
            }
        }
        let intent = intent.filter(|_| !thought.response.has_failed);
        state.world(map).steer(turn.id, &intent.unwrap_or_default());
    }

    pub(crate) fn forget_monster(&self, id: EntityId) {
        self.context().memories.forget(id);
    }

    pub(crate) fn retain_monsters(&self, exists: impl Fn(EntityId) -> bool) {
        self.context().memories.retain(exists);
    }

    /// Calls one listener. A failure has been reported.
    fn consult(
        &mut self,
        state: &mut StateCell,
        thought: &mut Thought,
        index: usize,
    ) -> Result<Option<StandingIntent>, ()> {
        if self.listeners.of(Hook::Think)[index].throttle.is_resting(state.tick) {
            return Err(());
        }
        let (id, kind) = (thought.turn.id, thought.kind);
        self.steps += STEPS_PER_THOUGHT;
        // Making it takes a step, which must not fail for what the last call spent.
        self.budget.begin_call();
        let event = self.event(state, thought).map_err(|it| {
            self.complain(state, index, &error::describe(&it));
        })?;

        state.begin();
        let call = HookCall { hook: Hook::Think, name: kind, fields: &[] };
        let has_returned = self.run(state, call, index, &mut thought.response);
        let kept = self.context().memories.keep(id, event.raw_get("memory").unwrap_or_default());
        self.steps +=
            (kept.as_ref().map_or(memories::MOST_BYTES, |&it| it) / BYTES_PER_STEP) as u64;
        if let Err(cause) = kept {
            // What it did would be done again, since it will not remember.
            self.roll_back(state);
            let error =
                format!("this call is undone, since {kind}'s memory cannot be kept: {cause}");
            self.complain(state, index, &error);
            return Err(());
        }
        if !(self.commit(state, Hook::Think, index) && has_returned) {
            return Err(());
        }

        let returned = std::mem::take(&mut thought.response.returned);
        let (tactics, steps) = (&mut self.brains.tactics, &mut self.steps);
        let reader = IntentReader { lua: &self.lua, state, map: thought.map, id, tactics, steps };
        let intent = reader.read(&returned).map_err(|cause| {
            self.complain(state, index, &format!("{kind}'s intent is ignored: {cause}"));
        })?;
        if thought.turn.has_lapsed {
            self.complain(state, index, LATE);
        }
        Ok(intent)
    }

    /// The table that a thought's listeners share.
    fn event(&self, state: &RoomState, thought: &mut Thought) -> mlua::Result<Table> {
        let event = match &mut thought.response.event {
            Some(event) => event,
            none => none.insert(self.describe(state, thought.turn.id, &thought.situation)?),
        };
        event.raw_set("memory", self.context().memories.open(&self.lua, thought.turn.id)?)?;
        Ok(event.clone())
    }

    fn complain(&mut self, state: &mut RoomState, index: usize, message: &str) {
        let listener = &mut self.listeners.of_mut(Hook::Think)[index];
        listener.report(state, &listener.fault(message));
    }

    fn describe(&self, state: &RoomState, id: EntityId, it: &Situation) -> mlua::Result<Table> {
        let (lua, records) = (&self.lua, &mut self.context().records);
        let target = it.target.map(|(id, at)| {
            let fields = [
                ("id", id.into()),
                ("x", to_tiles(at.x).into()),
                ("y", to_tiles(at.y).into()),
                ("distance", to_tiles(it.at.distance(at)).into()),
                ("visible", it.sees_target.into()),
            ];
            records.make(lua, &fields)
        });
        let (target, search) = (target.transpose()?, it.search.map(Vec2::to_tiles));
        let ready = it.ready.iter().map(|&id| (state.rules().ability(id).name.as_str(), true));
        let ready = allocate(lua, || lua.create_table_from(ready))?;
        let fields = [
            ("entity", id.into()),
            ("kind", state.info.kind_name(it.kind).into()),
            ("time", state.time().into()),
            ("x", to_tiles(it.at.x).into()),
            ("y", to_tiles(it.at.y).into()),
            ("facing", it.facing.to_degrees().into()),
            ("health", it.health.into()),
            ("max_health", it.max_health.into()),
            ("target", target.as_ref().map(ScriptValue::Table).into()),
            ("search", search.as_ref().map(|at| ScriptValue::Numbers(at)).into()),
            ("ready", ScriptValue::Table(&ready)),
            ("arrived", it.has_arrived.into()),
            ("blocked", it.is_blocked.into()),
        ];
        records.make(lua, &fields)
    }
}
