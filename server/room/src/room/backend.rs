//! Telling the script what endpoints have answered, and what other rooms have sent.

use pincer_protocol::message::{ServerMessage, parse_exactly};
use serde_json::Value;

use super::Room;
use crate::script::{Hook, ScriptValue};
use crate::state::{StoreCallback, encode};
use crate::{Envelope, HttpAnswer, SeatId};

impl Room {
    /// When its next tick is, in milliseconds since 1970, as far as it knows.
    pub fn date(&self) -> u64 {
        self.state.backend.date()
    }

    /// Whether a `Command::Topic` of this name would do anything.
    pub fn hears_topic(&self, name: &str) -> bool {
        self.has_listener(Hook::Topic, name)
    }

    pub(super) fn has_listener(&self, hook: Hook, name: &str) -> bool {
        self.script.as_ref().is_some_and(|script| script.has_listener(hook, name))
    }

    pub(super) fn answer_http(&mut self, ticket: u32, answer: HttpAnswer) {
        let Some(StoreCallback { name, data }) = self.state.backend.callbacks.remove(&ticket)
        else {
            return;
        };
        let HttpAnswer { status, body, error } = answer;
        let Some(name) = name else {
            return error.into_iter().for_each(|it| self.state.log(&format!("pincer.http: {it}")));
        };
        let value = match parse_exactly(&body) {
            Ok(json) => json,
            Err(_) if body.is_empty() => Value::Null,
            Err(_) => Value::String(body),
        };
        let data = data.to_value();
        let fields = [
            ("name", name.as_str().into()),
            ("data", ScriptValue::Kept(&data)),
            ("value", ScriptValue::Data(&value)),
            ("status", status.map(u32::from).into()),
            ("error", error.as_deref().into()),
        ];
        self.fire(Hook::Http, &name, &fields);
    }

    pub(super) fn hear_topic(&mut self, Envelope { name, data, room }: Envelope) {
        let data = data.to_value();
        let fields = [
            ("name", name.as_str().into()),
            ("data", ScriptValue::Data(&data)),
            ("room", room.as_deref().into()),
        ];
        self.fire(Hook::Topic, &name, &fields);
    }

    /// With no listener for it, the player's client gets it as a message.
    pub(super) fn hear_tell(&mut self, seat: SeatId, Envelope { name, data, room }: Envelope) {
        let Some(hero) = self.state.seats.hero_in(seat) else { return };
        let data = data.to_value();
        if !self.has_listener(Hook::Tell, &name) {
            return self.state.send(seat, encode(&ServerMessage::Message { name, data }));
        }
        let fields = [
            ("hero", hero.into()),
            ("name", name.as_str().into()),
            ("data", ScriptValue::Data(&data)),
            ("room", room.as_deref().into()),
        ];
        self.fire(Hook::Tell, &name, &fields);
    }
}
