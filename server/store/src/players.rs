//! All that is kept about one player: showing it, and deleting it.

use serde::Serialize;
use serde_json::Value;
use sqlx::query;

use crate::database::{Access, bounded, in_seconds};
use crate::tombstones::digest;
use crate::{Ban, Error, ExportedParty, Store, parties, room_rows, text};

const GUESTS: &str = "SELECT guest FROM pincer_guests WHERE account = $1 ORDER BY signed_in_at";
const DELETIONS: [&str; 4] = [
    "DELETE FROM pincer_characters WHERE player = $1",
    "DELETE FROM pincer_scores WHERE player = $1",
    "DELETE FROM pincer_mail WHERE player = $1",
    "DELETE FROM pincer_guests WHERE account = $1 OR guest = $1",
];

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
    /// The oldest first.
    pub mail: Vec<ExportedMail>,
    /// The ids that the player had before signing in.
    pub guests: Vec<String>,
    /// The player's seats in stored rooms, the oldest first.
    pub rooms: Vec<ExportedSeat>,
    /// The player's place in the stored parties.
    pub party: Option<ExportedParty>,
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

/// A letter in an [`Export`]. One that has been delivered has no name or data any more.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ExportedMail {
    /// What a listener asks for.
    pub name: Option<String>,
    /// Its data.
    pub data: Value,
    /// The key, if its sender gave one.
    pub key: Option<String>,
    /// `admin`, `script` or `server`.
    pub from: String,
    /// When it was sent.
    pub sent_at: i64,
    /// When a room's save took it.
    pub delivered_at: Option<i64>,
}

/// A seat in a stored room, in an [`Export`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ExportedSeat {
    /// The room's code.
    pub code: String,
    /// Which of the player's characters was in it.
    pub slot: i64,
    /// When it was stored.
    pub stored_at: i64,
    /// The player's name, address, claims and `data`, until a server takes the room.
    pub join: Value,
}

impl Export {
    /// Whether nothing is kept about the player.
    pub fn is_empty(&self) -> bool {
        let has_no_play = self.characters.is_empty() && self.scores.is_empty();
        let has_no_place = self.rooms.is_empty() && self.party.is_none();
        let has_no_past = self.ban.is_none() && self.mail.is_empty() && self.guests.is_empty();
        has_no_play && has_no_place && has_no_past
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
        let mail = query(
            "SELECT name, data, nullif(mail_key, id), sender, sent_at, nullif(taken_at, 0) \
             FROM pincer_mail WHERE player = $1 ORDER BY sent_at, id",
        );
        type MailRow = (String, String, Option<String>, String, i64, Option<i64>);
        let letter = |(name, data, key, from, sent_at, taken_at): MailRow| ExportedMail {
            name: taken_at.is_none().then(|| text::unescape(&name)),
            data: if taken_at.is_none() { json(data) } else { Value::Null },
            key: key.as_deref().map(text::unescape),
            from,
            sent_at: in_seconds(sent_at),
            delivered_at: taken_at.map(in_seconds),
        };
        let seats = query(
            "SELECT code, slot, stored_at, request FROM pincer_seats \
             JOIN pincer_rooms ON id = room WHERE player = $1 ORDER BY stored_at, id",
        );
        let seat = |(code, slot, stored_at, request): (_, _, _, String)| ExportedSeat {
            code,
            slot,
            stored_at: in_seconds(stored_at),
            join: if request.is_empty() { Value::Null } else { json(request) },
        };
        let seats = self.database.read(seats.bind(&id)).await?;
        let mail = self.database.read(mail.bind(&id)).await?;
        let guests = self.database.read::<(String,)>(query(GUESTS).bind(&id)).await?;
        let characters = self.database.read(characters.bind(&id)).await?;
        let scores = self.database.read(scores.bind(&id)).await?;
        Ok(Export {
            format: 1,
            player: player.into(),
            characters: characters.into_iter().map(character).collect(),
            scores: scores.into_iter().map(score).collect(),
            ban: self.ban_of(player).await?,
            mail: mail.into_iter().map(letter).collect(),
            guests: guests.iter().map(|(guest,)| text::unescape(guest)).collect(),
            rooms: seats.into_iter().map(seat).collect(),
            party: self.party_of(player).await?,
        })
    }

    /// Deletes all that an [`Export`] has but the ban, and says whether there was anything.
    /// A server that has the player in a room can write none of it back.
    pub async fn delete(&self, player: &str) -> Result<bool, Error> {
        let id = text::player(player)?;
        bounded(async {
            let mut session = self.database.begin(Access::Exclusive).await?;
            let guests: Vec<(String,)> = session.rows(query(GUESTS).bind(&id)).await?;
            let ids = Vec::from_iter(guests.iter().map(|(guest,)| guest).chain([&id]));
            let plain_ids = Vec::from_iter(ids.iter().map(|id| text::unescape(id)));
            let mut rows = u64::from(parties::forget_players(&mut session, &plain_ids).await?);
            for id in ids {
                let mark = query("INSERT INTO pincer_deleted VALUES ($1) ON CONFLICT DO NOTHING");
                session.run(mark.bind(digest(id))).await?;
                rows += room_rows::forget_player(&mut session, id).await?;
            }
            for delete in DELETIONS {
                rows += session.run(query(delete).bind(&id)).await?;
            }
            let forget_name = query("UPDATE pincer_bans SET name = '' WHERE player = $1");
            session.run(forget_name.bind(&id)).await?;
            session.commit().await?;
            Ok(rows > 0)
        })
        .await
    }
}
