//! What is saved in one transaction, and what becomes of it.

use serde::{Deserialize, Serialize};

use crate::{Call, Character, Epoch, Replied, StoredRoom};

/// One moment of a room, or of several that depend on each other.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    /// The characters. If one is here twice, its last entry counts.
    pub entries: Vec<Entry>,
    /// What scripts have asked, in order.
    pub calls: Vec<Call>,
    /// The rooms for which this moment is the last on their server.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rooms: Vec<StoredRoom>,
    /// No call with a lower number will ever be sent again, in any batch.
    #[serde(skip)]
    pub answered: u64,
}

impl From<Vec<Entry>> for Batch {
    fn from(entries: Vec<Entry>) -> Self {
        Self { entries, ..Self::default() }
    }
}

/// What became of a batch.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Saved {
    /// The batch was written.
    Written {
        /// But for these players, whose data was deleted as they played. End their sessions.
        deleted: Vec<String>,
        /// One for each call.
        replies: Vec<Replied>,
    },
    /// Nothing was written, because some characters have been claimed again.
    ///
    /// Those went back to their last save, so the rest of the room must too: saving it now or
    /// later would double whatever they were given since. End the room without saving it.
    Stale {
        /// The owners of those characters.
        players: Vec<String>,
    },
}

/// One character of a batch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Whose it is.
    pub player: String,
    /// Which of that player's characters.
    pub slot: u8,
    /// From its claim.
    pub epoch: Epoch,
    /// Whether its data may differ from what is stored. If not, nothing else depends on it.
    pub may_have_traded: bool,
    /// What to keep.
    pub save: Character,
}

/// Why a batch may not have been written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// For scripts that wait for a read.
    pub message: String,
    /// Whether the same batch may be written later.
    pub is_transient: bool,
}
