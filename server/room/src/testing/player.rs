//! A test's player, and what its client has been sent.

use std::collections::VecDeque;

use pincer_protocol::EntityId;
use serde_json::Value;

use crate::{Entrant, Mail, SeatView};

/// How many of the latest things of each sort are kept for a test that has not asked for them.
const MAX_RECENT: usize = 10_000;

pub(super) struct Player {
    pub(super) entrant: Entrant,
    pub(super) hero: EntityId,
    /// Why it is no longer in the room.
    pub(super) gone: Option<String>,
    pub(super) is_away: bool,
    pub(super) last_input: u32,
    pub(super) last_request: u32,
    /// The script's answer to the latest ready check: a rating, or why not.
    pub(super) readiness: Option<Result<Option<f64>, String>>,
    pub(super) messages: Recent,
    pub(super) chats: Recent,
    pub(super) replies: Recent,
}

/// The latest of some things, oldest first.
#[derive(Default)]
pub(super) struct Recent(VecDeque<Value>);

impl Player {
    pub(super) fn new(entrant: Entrant) -> Self {
        let (hero, gone, is_away, last_input, last_request, readiness, messages, chats, replies) =
            Default::default();
        Self {
            entrant,
            hero,
            gone,
            is_away,
            last_input,
            last_request,
            readiness,
            messages,
            chats,
            replies,
        }
    }

    pub(super) fn character(&self) -> (String, u8) {
        (self.entrant.player.clone(), self.entrant.slot)
    }

    pub(super) fn receive(&mut self, view: &SeatView) {
        for mail in &view.mail {
            let Mail::Message(text) = mail else { continue };
            let Ok(Value::Object(mut message)) = serde_json::from_slice(text) else { continue };
            let inbox = match message.remove("type").as_ref().and_then(Value::as_str) {
                Some("message") => &mut self.messages,
                Some("chat") => &mut self.chats,
                Some("reply") => &mut self.replies,
                _ => continue,
            };
            inbox.push(message);
        }
    }
}

impl Recent {
    pub(super) fn push(&mut self, value: impl Into<Value>) {
        if self.0.len() == MAX_RECENT {
            self.0.pop_front();
        }
        self.0.push_back(value.into());
    }

    pub(super) fn take(&mut self) -> Value {
        std::mem::take(&mut self.0).into_iter().collect()
    }

    pub(super) fn take_lines(&mut self) -> Vec<String> {
        self.0.drain(..).filter_map(|line| Some(line.as_str()?.to_owned())).collect()
    }
}
