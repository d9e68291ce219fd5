//! The messages that a slow client may not miss.

use bytes::Bytes;

/// What may wait for one client, beyond what its socket is already sending.
const MAX_BYTES: usize = 256 << 10;
/// What a message costs to keep, however short it is.
const LEAST_WEIGHT: usize = 64;
/// A map is shared by all its clients, so it counts as this at most.
const MOST_WEIGHT: usize = 64 << 10;

#[derive(Default)]
pub(super) struct Mailbox {
    /// Each in parts, which other clients may share.
    messages: Vec<Vec<Bytes>>,
    weight: usize,
}

impl Mailbox {
    pub(super) fn add(&mut self, parts: Vec<Bytes>) {
        self.weight += parts.iter().map(Bytes::len).sum::<usize>().clamp(LEAST_WEIGHT, MOST_WEIGHT);
        self.messages.push(parts);
    }

    pub(super) fn is_overflowing(&self) -> bool {
        self.weight > MAX_BYTES
    }

    pub(super) fn take(&mut self) -> Vec<Vec<Bytes>> {
        std::mem::take(self).messages
    }
}
