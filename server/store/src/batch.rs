//! What is saved in one transaction, and what becomes of it.

use serde::{Deserialize, Serialize};

use crate::{Call, Error, Replied, text};

/// One moment of a room, or of several that depend on each other.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Batch {
    /// The characters. If one is here twice, its last entry counts.
    pub entries: Vec<Entry>,
    /// What scripts have asked, in order.
    pub calls: Vec<Call>,
    /// No call with a lower number will ever be sent again, in any batch.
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
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Whose it is.
    pub player: String,
    /// Which of that player's characters.
    pub slot: u8,
    /// From its claim.
    pub epoch: Epoch,
    /// What to keep.
    pub save: Save,
}

/// A character as it is kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Save {
    /// The hero's name.
    pub name: String,
    /// Its class, if it has one.
    pub class: Option<String>,
    /// The map that it was on.
    pub map: String,
    /// Where it stood, in tiles.
    pub at: [f64; 2],
    /// The same, from versions of the game that lacked its class or that map.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fallbacks: Vec<(String, [f64; 2])>,
    /// The script's table, as JSON. It has a column of its own.
    #[serde(skip)]
    pub data: String,
}

/// The right to write one character, which lasts until the next claim of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Epoch {
    pub(crate) life: i64,
    pub(crate) turn: i64,
}

impl Epoch {
    /// For a guest whose id was made just now. Nobody else can have written or claimed such a
    /// character, so it needs no claim.
    pub const NEW: Self = Self { life: 0, turn: 0 };
}

impl Save {
    pub(crate) fn from_columns(hero: &str, data: String) -> serde_json::Result<Self> {
        serde_json::from_str::<serde::de::IgnoredAny>(&data)?;
        Ok(Self { data, ..serde_json::from_str(hero)? })
    }

    pub(crate) fn into_columns(mut self) -> Result<(String, String), Error> {
        text::check_json("a character's data", &self.data)?;
        // JSON has no NaN, and a position is not worth losing a character for.
        self.at = self.at.map(|axis| if axis.is_finite() { axis } else { 0.0 });
        let hero = serde_json::to_string(&self);
        Ok((hero.map_err(|cause| Error::Invalid(cause.to_string()))?, self.data))
    }
}
