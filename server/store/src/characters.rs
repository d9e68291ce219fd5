//! Claiming characters.

use serde::{Deserialize, Serialize};
use sqlx::query;

use crate::database::{Access, bounded};
use crate::{Error, Store, now, random, text};

/// How long a claim of an empty slot is kept, in milliseconds.
const EMPTY_CLAIM_LIFE: i64 = 24 * 3600 * 1000;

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

impl Store {
    /// Loads a character, and fences off everyone who claimed it before. If the save cannot be
    /// read, this fails and changes nothing.
    pub async fn claim(&self, player: &str, slot: u8) -> Result<Claim, Error> {
        // An empty slot's row may be removed, and its count of turns lost. So there, each claim
        // begins a life.
        let claim = query(
            "INSERT INTO pincer_characters VALUES ($1, $2, $3, 1, 0, $4, '', '') \
             ON CONFLICT (player, slot) \
             DO UPDATE SET turn = pincer_characters.turn + 1, revision = 0, \
             life = CASE pincer_characters.hero WHEN '' THEN $3 ELSE pincer_characters.life END \
             RETURNING life, turn, hero, data",
        );
        // Odd, so that it is never the life of `Epoch::NEW`.
        let life = i64::from_le_bytes(random()?) | 1;
        let claim = claim.bind(text::player(player)?).bind(i64::from(slot)).bind(life).bind(now());
        bounded(async {
            let mut session = self.database.begin(Access::Claim).await?;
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

    /// Gives up the claim of a slot in which nothing has been saved, so that it leaves no row.
    pub async fn release(&self, player: &str, slot: u8, epoch: Epoch) -> Result<(), Error> {
        let delete = query(
            "DELETE FROM pincer_characters \
             WHERE player = $1 AND slot = $2 AND life = $3 AND hero = ''",
        );
        let delete = delete.bind(text::player(player)?).bind(i64::from(slot)).bind(epoch.life);
        bounded(async {
            let mut session = self.database.begin(Access::Claim).await?;
            session.run(delete).await?;
            session.commit().await
        })
        .await
    }

    /// Releases old claims of empty slots, as a crash leaves. Their holders may still save.
    pub async fn release_abandoned(&self) -> Result<(), Error> {
        let delete = query("DELETE FROM pincer_characters WHERE hero = '' AND saved_at < $1");
        self.database.write(delete.bind(now() - EMPTY_CLAIM_LIFE)).await.map(drop)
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
