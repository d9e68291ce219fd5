//! What a script has to do with the world outside its room: the date, endpoints and other rooms.

use std::collections::BTreeMap;

use pincer_records::{Mail, Request as StoreRequest};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::chat::Rate;
use super::{Checked, JsonText, RoomState, StoreCallback, UndoEntry};
use crate::limits::{MAX_UNANSWERED_HTTP_CALLS, PUBLISHES_PER_SECOND, TELLS_PER_SECOND};
use crate::{Envelope, HttpCall, Output, RateLimiter};

/// How many seconds' worth of publishes or tells may be made at once.
const BURST_SECONDS: u32 = 10;
const NANOS_PER_MILLI: u64 = 1_000_000;

/// Only the open calls outlive the process.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Backend {
    /// The calls to endpoints that have no answer yet, by ticket.
    pub(crate) callbacks: BTreeMap<u32, StoreCallback>,
    last_ticket: u32,
    /// Nanoseconds since 1970. Ticks advance it, so the host has only to correct it.
    #[serde(skip)]
    date: u64,
    /// What the script has sent, by its ticket with the store, in case that refuses it.
    #[serde(skip)]
    pub(crate) outgoing: BTreeMap<u32, Mail>,
    #[serde(skip)]
    publishes: RateLimiter<u64>,
    #[serde(skip)]
    tells: RateLimiter<u64>,
}

impl Backend {
    pub(crate) fn new(date: u64) -> Self {
        Self { date: date.saturating_mul(NANOS_PER_MILLI), ..Self::default() }
    }

    pub(super) fn restore(&mut self, image: &Self) {
        (self.callbacks, self.last_ticket) = (image.callbacks.clone(), image.last_ticket);
    }

    /// Milliseconds since 1970.
    pub(crate) fn date(&self) -> u64 {
        self.date / NANOS_PER_MILLI
    }

    pub(crate) fn set_date(&mut self, milliseconds: u64) {
        self.date = milliseconds.saturating_mul(NANOS_PER_MILLI);
    }
}

impl RoomState {
    pub(crate) fn advance_date(&mut self) {
        let tick = (1000 * NANOS_PER_MILLI).div_ceil(self.info.tick_rate().into());
        self.backend.date = self.backend.date.saturating_add(tick);
    }

    pub(crate) fn call_endpoint(
        &mut self,
        endpoint: String,
        body: JsonText,
        callback: StoreCallback,
    ) -> Checked<()> {
        if self.backend.callbacks.len() >= MAX_UNANSWERED_HTTP_CALLS {
            return Err(format!("a room may have {MAX_UNANSWERED_HTTP_CALLS} calls unanswered"));
        }
        let ticket = self.backend.last_ticket.wrapping_add(1);
        self.backend.last_ticket = ticket;
        self.backend.callbacks.insert(ticket, callback);
        self.put_out(Output::Http(HttpCall { ticket, endpoint, body }));
        Ok(())
    }

    pub(crate) fn send_mail(&mut self, mail: Mail) -> Checked<()> {
        let unheard = StoreCallback { name: None, data: JsonText::new(&Value::Null) };
        self.ask_store(StoreRequest::SendMail(mail.clone()), unheard)?;
        self.backend.outgoing.insert(self.pending.last_ticket(), mail);
        Ok(())
    }

    /// Says whether the room was within its rate.
    pub(crate) fn publish(&mut self, name: String, data: JsonText) -> bool {
        let (limiter, tick_rate) = (&mut self.backend.publishes, self.info.tick_rate());
        let is_allowed = rate(PUBLISHES_PER_SECOND).allows(limiter, self.tick, tick_rate);
        if is_allowed {
            self.put_out(Output::Publish(self.envelope(name, data)));
        }
        is_allowed
    }

    /// Likewise.
    pub(crate) fn tell(&mut self, player: String, name: String, data: JsonText) -> bool {
        let (limiter, tick_rate) = (&mut self.backend.tells, self.info.tick_rate());
        let is_allowed = rate(TELLS_PER_SECOND).allows(limiter, self.tick, tick_rate);
        if is_allowed {
            self.put_out(Output::Tell { player, envelope: self.envelope(name, data) });
        }
        is_allowed
    }

    pub(super) fn retract_backend_call(&mut self) {
        let is_one =
            |it: &Output| matches!(it, Output::Http(_) | Output::Publish(_) | Output::Tell { .. });
        if let Some(Output::Http(call)) = self.retract(is_one) {
            self.backend.callbacks.remove(&call.ticket);
        }
    }

    fn envelope(&self, name: String, data: JsonText) -> Envelope {
        Envelope { name, data, room: Some(self.code.clone()) }
    }

    fn put_out(&mut self, output: Output) {
        self.outputs.push(output);
        self.log_change(UndoEntry::BackendCall);
    }
}

fn rate(per_second: u32) -> Rate {
    Rate { per_minute: 60 * per_second, burst: BURST_SECONDS * per_second }
}
