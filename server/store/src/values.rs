//! What all rooms share: values by key, and leaderboards.

use serde_json::Value;
use sqlx::query;

use crate::database::{Access, bounded};
use crate::players::digest;
use crate::{Error, MAX_ROWS, Store, now, text};

/// A row of a leaderboard.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Score {
    /// The player's id.
    pub player: String,
    /// The hero's name when it scored.
    pub name: String,
    /// That player's best.
    pub score: i64,
}

impl Store {
    /// The value of a key, or null.
    pub async fn get(&self, key: &str) -> Result<Value, Error> {
        let select = query("SELECT value FROM pincer_values WHERE name = $1");
        let found = self.database.read(select.bind(text::key("a key", key)?)).await?.pop();
        found.map_or(Ok(Value::Null), |(json,): (String,)| parse(key, &json))
    }

    /// Replaces the value of a key. Null deletes it.
    pub async fn set(&self, key: &str, value: &Value) -> Result<(), Error> {
        let name = text::key("a key", key)?;
        let statement = if value.is_null() {
            query("DELETE FROM pincer_values WHERE name = $1").bind(name)
        } else {
            let json = value.to_string();
            text::check_json("a value", &json)?;
            let upsert = "INSERT INTO pincer_values VALUES ($1, $2) \
                          ON CONFLICT (name) DO UPDATE SET value = excluded.value";
            query(upsert).bind(name).bind(json)
        };
        self.database.write(statement).await.map(drop)
    }

    /// Adds to a whole number, atomically, and gives the sum. A missing value counts as 0.
    pub async fn add(&self, key: &str, amount: i64) -> Result<i64, Error> {
        let name = text::key("a key", key)?;
        let lock = "INSERT INTO pincer_values VALUES ($1, '0') \
                    ON CONFLICT (name) DO UPDATE SET value = pincer_values.value RETURNING value";
        bounded(async {
            let mut session = self.database.begin(Access::Write).await?;
            let (json,): (String,) = session.row(query(lock).bind(&name)).await?;
            let sum = match sum(key, &json, amount) {
                Ok(sum) => sum,
                Err(error) => return session.roll_back().await.and(Err(error)),
            };
            let update = query("UPDATE pincer_values SET value = $1 WHERE name = $2");
            session.run(update.bind(sum.to_string()).bind(&name)).await?;
            session.commit().await?;
            Ok(sum)
        })
        .await
    }

    /// Enters a score on a board, which keeps each player's highest.
    pub async fn submit(&self, board: &str, score: &Score) -> Result<(), Error> {
        // A deleted player has no character until they join again.
        let upsert = query(
            "INSERT INTO pincer_scores SELECT $1, $2, $3, $4, $5 \
             WHERE NOT EXISTS (SELECT 1 FROM pincer_deleted WHERE digest = $6) \
             OR EXISTS (SELECT 1 FROM pincer_characters WHERE player = $1) \
             ON CONFLICT (player, board) DO UPDATE \
             SET name = excluded.name, score = excluded.score, scored_at = excluded.scored_at \
             WHERE excluded.score > pincer_scores.score",
        );
        let player = text::player(&score.player)?;
        let upsert = upsert.bind(&player).bind(text::key("a board's name", board)?);
        let upsert = upsert.bind(text::key("a hero's name", &score.name)?).bind(score.score);
        self.database.write(upsert.bind(now()).bind(digest(&player))).await.map(drop)
    }

    /// The best of a board, at most [`MAX_ROWS`]. Of equal scores, the earlier ranks higher.
    pub async fn top(&self, board: &str, count: u32) -> Result<Vec<Score>, Error> {
        let select = query(
            "SELECT player, name, score FROM pincer_scores WHERE board = $1 \
             ORDER BY score DESC, scored_at LIMIT $2",
        );
        let select = select.bind(text::key("a board's name", board)?);
        let rows = self.database.read(select.bind(i64::from(count.min(MAX_ROWS)))).await?;
        let score = |(player, name, score): (String, String, i64)| Score {
            player: text::unescape(&player),
            name: text::unescape(&name),
            score,
        };
        Ok(rows.into_iter().map(score).collect())
    }
}

fn parse(key: &str, json: &str) -> Result<Value, Error> {
    let unreadable = |cause| Error::Corrupt(format!("{key:?} cannot be read: {cause}"));
    serde_json::from_str(json).map_err(unreadable)
}

fn sum(key: &str, json: &str, amount: i64) -> Result<i64, Error> {
    let value = parse(key, json)?;
    // Scripts have one type of number, so 5 may have been stored as 5.0.
    let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < i64::MAX as f64;
    let whole = value.as_i64().or_else(|| value.as_f64().filter(is_whole).map(|n| n as i64));
    let whole = whole.ok_or_else(|| Error::Invalid(format!("{key:?} is not a whole number")))?;
    whole.checked_add(amount).ok_or_else(|| Error::Invalid(format!("{key:?} would overflow")))
}
