//! What one step gives.

use std::sync::Arc;

use pincer_protocol::EntityId;
use pincer_protocol::encode::{Frame, Viewer};

/// All that a room's connections need to send one tick.
#[derive(Debug)]
pub struct Tick {
    pub(crate) frame: Arc<Frame>,
    /// In order of hero.
    pub(crate) seats: Vec<SeatView>,
}

/// What one player alone is sent.
#[derive(Debug)]
pub struct SeatView {
    pub(crate) hero: EntityId,
    /// The centre of its view, its ack and its hero's exact state.
    pub viewer: Viewer,
    /// The `inspection` message, if it asked for them.
    pub inspection: Option<Box<str>>,
}

impl Tick {
    /// The cells that some player sees.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The part for this hero's player, if it was in the room.
    pub fn seat(&self, hero: EntityId) -> Option<&SeatView> {
        let index = self.seats.binary_search_by_key(&hero, |seat| seat.hero).ok()?;
        Some(&self.seats[index])
    }
}
