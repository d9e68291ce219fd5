//! Claiming and saving characters.

use serde::{Deserialize, Serialize};
use sqlx::query;

use crate::database::{Access, bounded};
use crate::{Error, Store, random, text};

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
    /// The script's table, as JSON. It has a column of its own.
    #[serde(skip)]
    pub data: String,
}

/// The right to write one character, which lasts until the next claim of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Epoch {
    pub(crate) life: i64,
    pub(crate) turn: i64,
}

impl Epoch {
    /// For a guest whose id was made just now. Nobody else can have written or claimed such a
    /// character, so it needs no [`Store::claim`].
    pub const NEW: Self = Self { life: 0, turn: 0 };
}

/// What [`Store::claim`] gives.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    /// To be presented with each save.
    pub epoch: Epoch,
    /// None if the slot is empty.
    pub saved: Option<Save>,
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

/// What became of a batch.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Saved {
    /// The batch was written.
    Written {
        /// But for these players, whose data was deleted as they played. End their sessions.
        deleted: Vec<String>,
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

impl Store {
    /// Loads a character, and fences off everyone who claimed it before. If the save cannot be
    /// read, this fails and changes nothing.
    pub async fn claim(&self, player: &str, slot: u8) -> Result<Claim, Error> {
        let claim = query(
            "INSERT INTO pincer_characters VALUES ($1, $2, $3, 1, 0, 0, '', '') \
             ON CONFLICT (player, slot) \
             DO UPDATE SET turn = pincer_characters.turn + 1, revision = 0 \
             RETURNING life, turn, hero, data",
        );
        // Odd, so that it is never the life of `Epoch::NEW`.
        let life = i64::from_le_bytes(random()?) | 1;
        let claim = claim.bind(text::player(player)?).bind(i64::from(slot)).bind(life);
        bounded(async {
            let mut session = self.database.begin(Access::Write).await?;
            let (life, turn, hero, data): (_, _, String, _) = session.row(claim).await?;
            let saved = (!hero.is_empty()).then(|| Save::from_columns(&hero, data));
            let saved = saved.transpose().map_err(|cause| {
                Error::Corrupt(format!("slot {slot} of {player:?} cannot be read: {cause}"))
            })?;
            session.commit().await?;
            Ok(Claim { epoch: Epoch { life, turn }, saved })
        })
        .await
    }

    /// Writes the characters of one room: all of them or none. Calls that overlap share a
    /// transaction, so save many rooms at once rather than in turn.
    ///
    /// A later call always wins over an earlier one, even one that timed out and lands late. If
    /// a character is in the batch twice, its last entry counts.
    pub async fn save(&self, batch: Vec<Entry>) -> Result<Saved, Error> {
        self.writer.save(batch).await
    }
}

impl Save {
    fn from_columns(hero: &str, data: String) -> serde_json::Result<Self> {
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
