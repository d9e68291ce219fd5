//! Answers that are owed: by the script to clients, and by the store to the script.

use std::collections::BTreeMap;

use pincer_protocol::message::{Reply, ServerMessage};
use pincer_records::Request as StoreRequest;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Checked, JsonText, RoomState, UndoEntry, counter, encode};
use crate::limits::{MAX_OPEN_REQUESTS, MAX_PARTING_BYTES, MAX_STORE_READS, MAX_UNWRITTEN_BYTES};
use crate::{Output, SeatId};

/// How long a script may put a request off.
const REPLY_SECONDS: u32 = 8;

#[derive(Default)]
pub(crate) struct Pending {
    /// By the script's number for each, which rises, so the first is the first to expire.
    requests: BTreeMap<u64, Request>,
    last_request: u64,
    callbacks: BTreeMap<u32, (StoreCallback, Cost)>,
    last_ticket: u32,
    reads: usize,
    unwritten_bytes: usize,
    /// What the hero who is leaving may yet write, however much else waits.
    parting_bytes: usize,
    /// The reads among the calls, which can be made again after a restart.
    repeatable: BTreeMap<u32, StoreRequest>,
    /// The other calls that a restart has cut off.
    pub(crate) interrupted: Vec<u32>,
}

/// Clients' requests are left out, since their connections end.
#[derive(Serialize, Deserialize)]
pub(super) struct PendingImage {
    last_request: u64,
    last_ticket: u32,
    /// Those whose answers the script is to hear, by ticket, each with what it reads.
    calls: BTreeMap<u32, (StoreCallback, Option<StoreRequest>)>,
}

/// What a call to the store counts for until it is answered.
#[derive(Clone, Copy)]
enum Cost {
    Read,
    Write { bytes: usize },
}

pub(crate) struct Request {
    seat: SeatId,
    /// The client's number for it.
    id: u32,
    expires: u32,
}

/// How the script wants to hear the store's answer, or an endpoint's.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct StoreCallback {
    /// `None` if it does not.
    pub(crate) name: Option<String>,
    pub(crate) data: JsonText,
}

impl RoomState {
    /// Notes a client's request, and returns the script's number for it.
    pub(crate) fn open_request(&mut self, seat: SeatId, id: u32) -> u64 {
        if self.pending.requests.len() >= MAX_OPEN_REQUESTS {
            self.give_up_oldest_request();
        }
        let expires = self.tick + REPLY_SECONDS * self.info.tick_rate();
        self.pending.last_request += 1;
        self.pending.requests.insert(self.pending.last_request, Request { seat, id, expires });
        self.pending.last_request
    }

    /// Answers a request, unless that has been done.
    pub(crate) fn reply(&mut self, number: u64, answer: Result<Value, String>) -> bool {
        let Some(request) = self.pending.requests.remove(&number) else { return false };
        self.send(request.seat, encode(&ServerMessage::Reply(Reply::new(request.id, answer))));
        self.log_change(UndoEntry::Reply(number, request));
        true
    }

    pub(super) fn reopen_request(&mut self, number: u64, request: Request) {
        self.pending.requests.insert(number, request);
    }

    /// The script may still reply, to no effect.
    pub(crate) fn forget_request(&mut self, number: u64) {
        self.pending.requests.remove(&number);
    }

    /// A new connection numbers its requests afresh, so it must not get an old one's replies.
    pub(crate) fn forget_requests(&mut self, seat: SeatId) {
        self.pending.requests.retain(|_, request| request.seat != seat);
    }

    pub(crate) fn expire_requests(&mut self) {
        while self.pending.requests.values().next().is_some_and(|it| it.expires <= self.tick) {
            self.give_up_oldest_request();
        }
    }

    pub(crate) fn ask_store(
        &mut self,
        request: StoreRequest,
        callback: StoreCallback,
    ) -> Checked<()> {
        let cost = Cost::of(&request, &callback);
        self.pending.charge(cost)?;
        let read = (!request.is_write()).then(|| request.clone());
        if read.is_none() {
            // Made again after a restart, an earlier read would see this write.
            self.pending.repeatable.retain(|_, read| read.subject() != request.subject());
        }
        let ticket = self.ask_store_for_room(request);
        self.pending.repeatable.extend(read.map(|read| (ticket, read)));
        self.pending.callbacks.insert(ticket, (callback, cost));
        self.log_change(UndoEntry::StoreCall);
        Ok(())
    }

    /// The script is not charged for it, and does not hear the answer. Returns its ticket.
    pub(crate) fn ask_store_for_room(&mut self, request: StoreRequest) -> u32 {
        let ticket = self.pending.last_ticket.wrapping_add(1);
        self.pending.last_ticket = ticket;
        self.outputs.push(Output::Store { ticket, request });
        ticket
    }

    pub(crate) fn take_callback(&mut self, ticket: u32) -> Option<StoreCallback> {
        let (callback, cost) = self.pending.callbacks.remove(&ticket)?;
        self.pending.repeatable.remove(&ticket);
        match cost {
            Cost::Read => self.pending.reads -= 1,
            Cost::Write { bytes } => self.pending.unwritten_bytes -= bytes,
        }
        Some(callback)
    }

    /// Asks for the image's reads again. A write may have been made, so it is not.
    pub(super) fn restore_pending(&mut self, image: &PendingImage) -> Checked<()> {
        let pending = &mut self.pending;
        pending.last_request = counter("requests", image.last_request)?;
        pending.last_ticket = image.last_ticket;
        for (&ticket, (callback, read)) in &image.calls {
            let cost = match read.clone().filter(|it| !it.is_write()) {
                Some(request) => {
                    pending.repeatable.insert(ticket, request.clone());
                    self.outputs.push(Output::Store { ticket, request });
                    Cost::Read
                }
                None => {
                    pending.interrupted.push(ticket);
                    Cost::Write { bytes: 0 }
                }
            };
            pending.charge(cost)?;
            pending.callbacks.insert(ticket, (callback.clone(), cost));
        }
        Ok(())
    }

    /// To be set around a `leave`, which has no later chance to write.
    pub(crate) fn set_parting(&mut self, is_parting: bool) {
        self.pending.parting_bytes = if is_parting { MAX_PARTING_BYTES } else { 0 };
    }

    fn give_up_oldest_request(&mut self) {
        if let Some(&oldest) = self.pending.requests.keys().next() {
            self.reply(oldest, Err("the game did not answer".into()));
        }
    }
}

impl Pending {
    pub(crate) fn awaits_answers(&self) -> bool {
        self.awaited().any(|(ticket, _)| !self.repeatable.contains_key(&ticket))
    }

    pub(super) fn image(&self) -> PendingImage {
        let call = |(ticket, callback): (u32, &StoreCallback)| {
            (ticket, (callback.clone(), self.repeatable.get(&ticket).cloned()))
        };
        let Self { last_request, last_ticket, .. } = *self;
        PendingImage { last_request, last_ticket, calls: self.awaited().map(call).collect() }
    }

    fn awaited(&self) -> impl Iterator<Item = (u32, &StoreCallback)> {
        let callbacks = self.callbacks.iter().map(|(&ticket, (callback, _))| (ticket, callback));
        callbacks.filter(|(_, callback)| callback.name.is_some())
    }

    pub(super) fn last_ticket(&self) -> u32 {
        self.last_ticket
    }

    fn charge(&mut self, cost: Cost) -> Checked<()> {
        match cost {
            Cost::Read if self.reads >= MAX_STORE_READS => {
                return Err(format!("a room may wait for {MAX_STORE_READS} reads of the store"));
            }
            Cost::Read => self.reads += 1,
            Cost::Write { bytes } => {
                if self.unwritten_bytes + bytes > MAX_UNWRITTEN_BYTES {
                    self.parting_bytes = self.parting_bytes.checked_sub(bytes).ok_or_else(|| {
                        format!("a room may have {MAX_UNWRITTEN_BYTES} bytes on the way to the store")
                    })?;
                }
                self.unwritten_bytes += bytes;
            }
        }
        Ok(())
    }
}

impl Cost {
    fn of(request: &StoreRequest, callback: &StoreCallback) -> Self {
        match request.is_write() {
            true => Self::Write { bytes: request.bytes() + callback.data.len() },
            false => Self::Read,
        }
    }
}
