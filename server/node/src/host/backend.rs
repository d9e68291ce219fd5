//! What comes to a room from beyond its players and the store: the date, endpoints' answers, and
//! what is relayed from other rooms.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pincer_room::limits::{MAX_HTTP_CALLS, MAX_WAITING_ENVELOPES};
use pincer_room::{Command, Envelope, HttpAnswer, HttpCall};

use super::RoomHost;
use crate::messages::{FromRoom, Occupant, Relay};

/// How far a room's date may be out, in milliseconds. Each correction is recorded.
const MAX_DRIFT: u64 = 250;
/// Of answers, and likewise of envelopes, so that a flood does not delay those who are playing.
const PER_TICK: usize = 256;

#[derive(Default)]
pub(super) struct Backend {
    /// Calls that endpoints have yet to answer.
    calls: usize,
    answers: VecDeque<(u32, HttpAnswer)>,
    /// Each is on a topic, or for one player.
    envelopes: VecDeque<(Option<Occupant>, Arc<Envelope>)>,
    /// Each of these is logged once, and not for each loss.
    is_overflowing: bool,
    has_dropped_topics: bool,
}

impl Backend {
    pub(super) fn answered(&mut self, ticket: u32, answer: HttpAnswer) {
        self.calls = self.calls.saturating_sub(1);
        self.answers.push_back((ticket, answer));
    }
}

impl RoomHost {
    /// To be called before a tick, with the time since 1970 as of `now`.
    pub fn set_date(&mut self, date: Duration, now: Instant) {
        // As of when the tick was due, so that catching up does not run the date ahead.
        let date = date.saturating_sub(now.saturating_duration_since(self.due()));
        let date = date.as_millis() as u64;
        if date.abs_diff(self.room.date()) > MAX_DRIFT {
            self.apply(Command::Date(date));
        }
    }

    pub(super) fn call_endpoint(&mut self, call: HttpCall) {
        if self.backend.calls >= MAX_HTTP_CALLS {
            let why = format!("this room is waiting for {MAX_HTTP_CALLS} calls already");
            return self.backend.answers.push_back((call.ticket, HttpAnswer::failed(why)));
        }
        self.backend.calls += 1;
        self.reports.push(FromRoom::Http(call));
    }

    pub(super) fn keep_envelope(&mut self, to: Option<Occupant>, envelope: Arc<Envelope>) {
        if to.is_none() && !self.room.hears_topic(&envelope.name) {
            return;
        }
        if self.backend.envelopes.len() < MAX_WAITING_ENVELOPES {
            self.backend.envelopes.push_back((to, envelope));
        } else if !std::mem::replace(&mut self.backend.is_overflowing, true) {
            self.log_error("the script cannot keep up with topics and tells; some are lost".into());
        }
    }

    pub(super) fn note_dropped_topic(&mut self) {
        if !std::mem::replace(&mut self.backend.has_dropped_topics, true) {
            self.log_error("this node's rooms publish too fast; some topics are lost".into());
        }
    }

    pub(super) fn give_backend_events(&mut self) {
        for _ in 0..PER_TICK {
            let is_free = !self.room.is_busy();
            let Some((ticket, answer)) = self.backend.answers.pop_front_if(|_| is_free) else {
                break;
            };
            self.apply(Command::HttpAnswer { ticket, answer });
        }
        for _ in 0..PER_TICK {
            let is_free = !self.room.is_busy();
            let Some((to, envelope)) = self.backend.envelopes.pop_front_if(|_| is_free) else {
                break;
            };
            let envelope = Arc::unwrap_or_clone(envelope);
            match to {
                None => self.apply(Command::Topic(envelope)),
                Some(Occupant { seat, .. }) if self.participants.contains_key(&seat) => {
                    self.apply(Command::Tell { seat, envelope });
                }
                // The hero is between rooms, so the message follows it.
                Some(Occupant { player, .. }) => {
                    let player = player.to_string();
                    self.reports.push(FromRoom::Relay(Relay::Tell { player, envelope }));
                }
            }
        }
        self.backend.is_overflowing &= !self.backend.envelopes.is_empty();
    }
}
