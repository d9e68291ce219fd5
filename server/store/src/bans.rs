//! Players who may not join.

use std::time::Duration;

use serde::Serialize;
use sqlx::query;

use crate::database::{Access, Statement, bounded, in_seconds, now};
use crate::{Error, MAX_ROWS, Store, text};

/// The `ends_at` of a ban that does not end.
const NEVER: i64 = i64::MAX;

/// A ban that is in force. Times are seconds since 1970.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Ban {
    /// The player's id.
    pub player: String,
    /// What the player was last called, if that is known.
    pub name: Option<String>,
    /// What the player is told.
    pub reason: String,
    /// When it began.
    pub banned_at: i64,
    /// When it ends, if ever.
    pub ends_at: Option<i64>,
}

/// A ban that is asked for.
#[derive(Clone, Debug, Default)]
pub struct BanTerms {
    /// Without one, that of an earlier ban stays.
    pub name: Option<String>,
    /// What the player is told.
    pub reason: String,
    /// `None` for good.
    pub length: Option<Duration>,
    /// Whether it may replace one that ends later.
    pub may_shorten: bool,
}

impl Store {
    /// Bans a player in place of any earlier ban. `None` if a longer one stays instead.
    pub async fn ban(&self, player: &str, terms: &BanTerms) -> Result<Option<Ban>, Error> {
        let length = terms.length.and_then(|length| i64::try_from(length.as_millis()).ok());
        let banned_at = now();
        let ends_at = length.map_or(NEVER, |length| banned_at.saturating_add(length));
        let upsert = query(
            "INSERT INTO pincer_bans VALUES ($1, $2, $3, $4, $5) ON CONFLICT (player) DO UPDATE SET \
             reason = $2, banned_at = $3, ends_at = $4, \
             name = coalesce(nullif($5, ''), pincer_bans.name) \
             WHERE pincer_bans.ends_at <= $6 RETURNING *",
        );
        let upsert = upsert.bind(text::player(player)?).bind(text::escape(&terms.reason));
        let name = text::escape(terms.name.as_deref().unwrap_or_default());
        let replaces_up_to = if terms.may_shorten { NEVER } else { ends_at };
        let upsert = upsert.bind(banned_at).bind(ends_at).bind(name).bind(replaces_up_to);
        bounded(async {
            let mut session = self.database.begin(Access::Write).await?;
            let stored = session.rows(upsert).await?.pop();
            session.commit().await?;
            Ok(stored.map(from_row))
        })
        .await
    }

    /// Lifts a ban, and says whether there was one.
    pub async fn unban(&self, player: &str) -> Result<bool, Error> {
        let delete = query("DELETE FROM pincer_bans WHERE player = $1");
        Ok(self.database.write(delete.bind(text::player(player)?)).await? > 0)
    }

    /// The ban that is in force on a player.
    pub async fn ban_of(&self, player: &str) -> Result<Option<Ban>, Error> {
        let select = query("SELECT * FROM pincer_bans WHERE ends_at > $1 AND player = $2");
        Ok(self.read_bans(select.bind(now()).bind(text::player(player)?)).await?.pop())
    }

    /// The bans in force, newest first and at most [`MAX_ROWS`].
    pub async fn bans(&self) -> Result<Vec<Ban>, Error> {
        let select =
            "SELECT * FROM pincer_bans WHERE ends_at > $1 ORDER BY banned_at DESC LIMIT $2";
        self.read_bans(query(select).bind(now()).bind(i64::from(MAX_ROWS))).await
    }

    async fn read_bans(&self, select: Statement) -> Result<Vec<Ban>, Error> {
        Ok(self.database.read(select).await?.into_iter().map(from_row).collect())
    }
}

fn from_row((player, reason, banned_at, ends_at, name): (String, String, i64, i64, String)) -> Ban {
    Ban {
        player: text::unescape(&player),
        name: (!name.is_empty()).then(|| text::unescape(&name)),
        reason: text::unescape(&reason),
        banned_at: in_seconds(banned_at),
        ends_at: (ends_at != NEVER).then_some(in_seconds(ends_at)),
    }
}
