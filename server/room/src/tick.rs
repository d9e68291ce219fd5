//! What one step gives.

use std::sync::Arc;

use bytes::Bytes;
use pincer_protocol::encode::{Frame, Viewer};

use crate::{SeatId, Welcome};

/// All that a room's connections need to send one tick.
#[derive(Debug)]
pub struct Tick {
    pub(crate) number: u32,
    /// In order of seat.
    pub(crate) seats: Vec<SeatView>,
    pub(crate) recorded_views: Vec<RecordedView>,
}

/// What one player or spectator is sent.
#[derive(Debug)]
pub struct SeatView {
    pub(crate) seat: SeatId,
    /// The watched cells of its map.
    pub frame: Arc<Frame>,
    /// Its view, its ack and its private state.
    pub viewer: Viewer,
    /// The `inspection` message, if it asked for them.
    pub inspection: Option<Box<str>>,
    /// Messages that go before the snapshot, even one that is skipped.
    pub mail: Vec<Mail>,
}

/// A message that may not be skipped.
#[derive(Clone, Debug)]
pub enum Mail {
    /// The snapshots after it need a new cursor.
    Welcome(Welcome),
    /// A `map` message. The snapshots after it need a new cursor.
    Map(Bytes),
    /// Any other JSON message.
    Message(Bytes),
}

/// One view that covers all the heroes of a map, for a recording.
#[derive(Debug)]
pub struct RecordedView {
    /// The map's name.
    pub map: String,
    /// What a spectator of that map is told.
    pub welcome: Welcome,
    /// Its watched cells.
    pub frame: Arc<Frame>,
    /// The view.
    pub viewer: Viewer,
}

impl Tick {
    /// How many steps the room has run.
    pub fn number(&self) -> u32 {
        self.number
    }

    /// The part for a seat, unless it is empty or away.
    pub fn seat(&self, seat: SeatId) -> Option<&SeatView> {
        let index = self.seats.binary_search_by_key(&seat, |view| view.seat).ok()?;
        Some(&self.seats[index])
    }

    /// One for each map that has heroes, if `Room::record_views` is on.
    pub fn recorded_views(&self) -> &[RecordedView] {
        &self.recorded_views
    }
}
