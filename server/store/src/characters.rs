//! Claiming characters.

use pincer_records::{Character, Claim, Epoch};
use sqlx::query;

use crate::database::{Access, bounded, now};
use crate::random::random;
use crate::tombstones::accounts_of;
use crate::{Error, Store, text};

/// How long a claim of an empty slot is kept, in milliseconds.
const EMPTY_CLAIM_LIFE: i64 = 24 * 3600 * 1000;

impl Store {
    /// Loads a character, and fences off everyone who claimed it before. If the save cannot be
    /// read, this fails and changes nothing. A guest who has signed in is [refused](Error::Refused).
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
            if !accounts_of(&mut session, &[&text::escape(player)]).await?.is_empty() {
                session.roll_back().await?;
                return Err(Error::Refused("this guest has signed in to an account".into()));
            }
            let (life, turn, hero, data): (_, _, String, _) = session.row(claim).await?;
            let saved = (!hero.is_empty()).then(|| from_columns(&hero, data));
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

pub(crate) fn from_columns(hero: &str, data: String) -> serde_json::Result<Character> {
    serde_json::from_str::<serde::de::IgnoredAny>(&data)?;
    Ok(Character { data, ..serde_json::from_str(hero)? })
}
