//! The server's end of a simulated connection.

use std::time::Instant;

use pincer_protocol::message::ErrorCode;

use super::checks::views::Promises;
use super::wire::{End, Wire};
use crate::connection::{HasLine, Line};
use crate::session::{Ending, Session};
use crate::socket::{Form, Socket};

/// Stands in for a [`Connection`](crate::connection::Connection).
pub(super) struct Peer {
    line: Line<End>,
    wire: Wire,
    /// What the server means this client to see.
    pub(super) promises: Promises,
    has_ended: bool,
}

impl Peer {
    pub(super) fn new(end: End, wire: Wire, form: Form, promises: Promises, now: Instant) -> Self {
        let line = Line::new(Session::new(form, now), Socket::new(end, None, Vec::new()));
        Self { line, wire, promises, has_ended: false }
    }

    pub(super) fn end(mut self, ending: Ending) {
        self.say_farewell(ending);
    }

    fn say_farewell(&mut self, ending: Ending) {
        if !std::mem::replace(&mut self.has_ended, true) {
            self.wire.widen();
            self.line.queue_farewell(ending);
            let _ = self.line.socket.flush();
        }
    }
}

impl HasLine for Peer {
    type Stream = End;

    fn line(&mut self) -> &mut Line<End> {
        &mut self.line
    }
}

/// A client fails the run if it gets this error and no room has failed.
impl Drop for Peer {
    fn drop(&mut self) {
        self.say_farewell(Ending::because(ErrorCode::Internal));
    }
}
