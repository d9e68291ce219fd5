//! A room that outlives its server.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Claim, Epoch};

/// A room as its server stopped. It is written with the saves of all who are in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredRoom {
    /// Random. A room with this id is stored once, however often it is sent.
    pub id: String,
    /// The code that players join it by.
    pub code: String,
    /// What the node knows of it, as JSON.
    pub listing: String,
    /// All that is in it, as JSON. It is empty if only the seats could be kept.
    pub image: Arc<str>,
    /// Its players.
    pub seats: Vec<StoredSeat>,
}

/// A player in a [`StoredRoom`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredSeat {
    /// Whose it is.
    pub player: String,
    /// Which of that player's characters is in it.
    pub slot: u8,
    /// The claim under which that was last saved. Any later one outdates the image.
    pub epoch: Epoch,
    /// What the node knows of the player, as JSON.
    pub request: String,
}

/// A stored room that one server has taken, and no other can.
#[derive(Clone, Debug, PartialEq)]
pub struct TakenRoom {
    /// As it was stored.
    pub id: String,
    /// As it was stored.
    pub code: String,
    /// As it was stored.
    pub listing: String,
    /// The image, or why it must not be used.
    pub image: Result<String, String>,
    /// The players whose characters nobody has claimed since.
    pub seats: Vec<TakenSeat>,
}

/// A player in a [`TakenRoom`].
#[derive(Clone, Debug, PartialEq)]
pub struct TakenSeat {
    /// Whose it is.
    pub player: String,
    /// Which of that player's characters is in it.
    pub slot: u8,
    /// That character, claimed afresh.
    pub claim: Claim,
    /// As it was stored.
    pub request: String,
    /// Whether the player has been banned since.
    pub is_banned: bool,
}
