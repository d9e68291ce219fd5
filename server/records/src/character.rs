//! A saved hero, and the right to write it.

use serde::{Deserialize, Serialize};

/// What is saved of a hero.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Character {
    /// The name that others see.
    pub name: String,
    /// `None` for the plain hero.
    pub class: Option<String>,
    /// The map that it is on.
    pub map: String,
    /// Its place there, in tiles.
    pub at: [f64; 2],
    /// Where it has been since, in versions of the game that lacked its class or that map.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fallbacks: Vec<Position>,
    /// The script's table, as JSON.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub data: String,
}

/// A map's name, and a place there in tiles.
pub type Position = (String, [f64; 2]);

impl Character {
    /// The one to use is the first that the game has.
    pub fn positions(&self) -> Vec<Position> {
        [(self.map.clone(), self.at)].into_iter().chain(self.fallbacks.clone()).collect()
    }
}

/// A character as it was loaded, with the right to write it.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    /// To be presented with each save.
    pub epoch: Epoch,
    /// None if the slot is empty.
    pub saved: Option<Character>,
}

/// A fencing token: the right to write one character, until the next claim of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Epoch {
    /// Drawn when an empty slot is claimed, so that a deleted character's epochs never return.
    pub life: i64,
    /// Counts the claims in that life.
    pub turn: i64,
}

impl Epoch {
    /// For a guest whose id was made just now. Nobody else can have written or claimed such a
    /// character, so it needs no claim.
    pub const NEW: Self = Self { life: 0, turn: 0 };
}
