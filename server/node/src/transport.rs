//! The bytes under a websocket.

use std::any::Any;
use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::ops::AddAssign;

use bytes::Bytes;

use crate::close::CloseReason;

/// A stream that fails with `WouldBlock` rather than wait. Its `flush` writes what it can.
pub trait Transport: Read + Write + Send + Sync + Any {
    /// The bytes moved since the caller last reset this.
    fn traffic(&mut self) -> &mut Traffic;

    /// Whether bytes that a write accepted are still held, as TLS may hold them.
    fn holds_bytes(&self) -> bool;

    /// Sends `unsent` in its own time, and hangs up. Nothing is called after this.
    fn close(&mut self, unsent: VecDeque<Bytes>, reason: CloseReason);
}

/// Bytes moved, framing and TLS included.
#[derive(Clone, Copy, Default)]
pub struct Traffic {
    pub received: usize,
    pub sent: usize,
}

impl AddAssign for Traffic {
    fn add_assign(&mut self, other: Self) {
        self.received += other.received;
        self.sent += other.sent;
    }
}

pub fn is_not_ready(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
