//! All that is kept about one player: showing it, and deleting it.

use serde::Serialize;
use serde_json::Value;
use sqlx::query;

use crate::database::{Access, bounded, in_seconds};
use crate::tombstones::digest;
use crate::{Ban, Error, Store, rooms, text};

/// All that is kept about a player. Times are seconds since 1970.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Export {
    /// The version of this shape.
    pub format: u32,
    /// The player's id.
    pub player: String,
    /// By slot.
    pub characters: Vec<ExportedCharacter>,
    /// By board.
    pub scores: Vec<ExportedScore>,
    /// The ban in force.
    pub ban: Option<Ban>,
}

/// A character in an [`Export`]. A part that is damaged is given as a string of what is stored.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ExportedCharacter {
    /// Which of the player's characters.
    pub slot: i64,
    /// When it was last written.
    pub saved_at: i64,
    /// Its name, class, map and position.
    pub hero: Value,
    /// The script's table.
    pub data: Value,
}

/// A score in an [`Export`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ExportedScore {
    /// The leaderboard.
    pub board: String,
    /// The hero's name when it scored.
    pub name: String,
    /// The player's best.
    pub score: i64,
    /// When it was set.
    pub scored_at: i64,
}

impl Export {
    /// Whether nothing is kept about the player.
    pub fn is_empty(&self) -> bool {
        self.characters.is_empty() && self.scores.is_empty() && self.ban.is_none()
    }
}

impl Store {
    /// All that is kept about a player.
    pub async fn export(&self, player: &str) -> Result<Export, Error> {
        let id = text::player(player)?;
        let characters = query(
            "SELECT slot, saved_at, hero, data FROM pincer_characters \
             WHERE player = $1 AND hero <> '' ORDER BY slot",
        );
        let json = |text: String| serde_json::from_str(&text).unwrap_or(Value::String(text));
        let character = |(slot, saved_at, hero, data)| ExportedCharacter {
            slot,
            saved_at: in_seconds(saved_at),
            hero: json(hero),
            data: json(data),
        };
        let scores = query(
            "SELECT board, name, score, scored_at FROM pincer_scores \
             WHERE player = $1 ORDER BY board",
        );
        let score = |(board, name, score, scored_at): (String, String, _, _)| ExportedScore {
            board: text::unescape(&board),
            name: text::unescape(&name),
            score,
            scored_at: in_seconds(scored_at),
        };
        let characters = self.database.read(characters.bind(&id)).await?;
        let scores = self.database.read(scores.bind(&id)).await?;
        Ok(Export {
            format: 1,
            player: player.into(),
            characters: characters.into_iter().map(character).collect(),
            scores: scores.into_iter().map(score).collect(),
            ban: self.ban_of(player).await?,
        })
    }

    /// Deletes a player's characters and scores, and says whether there were any. A ban stays.
    /// A server that has the player in a room can write none of it back.
    pub async fn delete(&self, player: &str) -> Result<bool, Error> {
        let id = text::player(player)?;
        bounded(async {
            let mut session = self.database.begin(Access::Exclusive).await?;
            let mark = query("INSERT INTO pincer_deleted VALUES ($1) ON CONFLICT DO NOTHING");
            session.run(mark.bind(digest(&id))).await?;
            let characters = query("DELETE FROM pincer_characters WHERE player = $1").bind(&id);
            let scores = query("DELETE FROM pincer_scores WHERE player = $1").bind(&id);
            let rows = session.run(characters).await? + session.run(scores).await?;
            rooms::forget_player(&mut session, &id).await?;
            session.commit().await?;
            Ok(rows > 0)
        })
        .await
    }
}
