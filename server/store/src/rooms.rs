//! Rooms that wait for a server to take them.
//!
//! Taking a room claims its characters, provided that nobody has since it was stored. So an image
//! is used once at most, and never once any of its characters has been played without it.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use pincer_records::{Claim, Epoch, TakenRoom, TakenSeat};
use sqlx::query;

use crate::characters::from_columns;
use crate::database::{Access, Session, bounded, now, within};
use crate::{Error, ROOM_LIFE, Store, TIMEOUT, text};

/// An image may be far larger than anything else that is read.
const TAKE_TIMEOUT: Duration = TIMEOUT.saturating_mul(3);
const RESTORED: &str = "restored";

/// What a stored room is looked for by.
#[derive(Clone, Copy, Debug)]
pub enum Wanted<'a> {
    /// Its code, in upper case.
    Code(&'a str),
    /// The id of one of its players.
    Player(&'a str),
}

/// How far a stored room has come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Whereabouts {
    /// It waits to be taken by this id.
    Waiting(String),
    /// A server has taken it, and is about to run it.
    Moving,
    /// A server has just finished with it.
    Arrived,
}

impl Store {
    /// The ids of the rooms that wait, the oldest first.
    pub async fn waiting_rooms(&self) -> Result<Vec<String>, Error> {
        let select = query(
            "SELECT id FROM pincer_rooms WHERE taken_at = 0 AND stored_at > $1 \
             ORDER BY stored_at, code",
        );
        let rows = self.database.read(select.bind(ago(ROOM_LIFE))).await?;
        Ok(rows.into_iter().map(|(id,)| id).collect())
    }

    /// The latest such room that waits, or was taken within the last few seconds.
    pub async fn find_room(&self, wanted: Wanted<'_>) -> Result<Option<Whereabouts>, Error> {
        macro_rules! latest {
            ($condition:literal) => {
                query(concat!(
                    "SELECT id, taken_at, outcome FROM pincer_rooms WHERE ",
                    $condition,
                    " AND stored_at > $2 AND (taken_at = 0 OR taken_at > $3) \
                     ORDER BY stored_at DESC LIMIT 1"
                ))
            };
        }
        let select = match wanted {
            Wanted::Code(code) => latest!("code = $1").bind(text::key("a room's code", code)?),
            Wanted::Player(player) => {
                latest!("id IN (SELECT room FROM pincer_seats WHERE player = $1)")
                    .bind(text::player(player)?)
            }
        };
        let select = select.bind(ago(ROOM_LIFE)).bind(ago(TAKE_TIMEOUT));
        let found: Option<(String, i64, String)> = self.database.read(select).await?.pop();
        Ok(found.map(|(id, taken_at, outcome)| match (taken_at, outcome.is_empty()) {
            (0, _) => Whereabouts::Waiting(id),
            (_, true) => Whereabouts::Moving,
            (_, false) => Whereabouts::Arrived,
        }))
    }

    /// Takes a room, unless another server has. [`Self::settle_room`] is then due.
    pub async fn take_room(&self, id: &str) -> Result<Option<TakenRoom>, Error> {
        within(TAKE_TIMEOUT, async {
            // A power cut that loses this loses all that follows from it too.
            let mut session = self.database.begin(Access::Claim).await?;
            let room = take(&mut session, id).await?;
            session.commit().await?;
            Ok(room)
        })
        .await
    }

    /// Notes what has become of a room that was taken. An image that has failed is kept, with its
    /// listing and the error, until it expires. A listing goes with its image, as it may name players.
    pub async fn settle_room(&self, id: &str, error: Option<&str>) -> Result<(), Error> {
        let update = match error {
            Some(_) => query(
                "UPDATE pincer_rooms SET outcome = $1, \
                 listing = CASE WHEN image = '' THEN '' ELSE listing END WHERE id = $2",
            ),
            None => query(
                "UPDATE pincer_rooms SET outcome = $1, listing = '', image = '' WHERE id = $2",
            ),
        };
        let outcome = text::escape(error.unwrap_or(RESTORED));
        self.database.write(update.bind(outcome).bind(id.to_owned())).await.map(drop)
    }

    /// Removes the rooms that were stored over [`ROOM_LIFE`] ago.
    pub async fn expire_rooms(&self) -> Result<(), Error> {
        let seats = "DELETE FROM pincer_seats \
                     WHERE room IN (SELECT id FROM pincer_rooms WHERE stored_at <= $1)";
        let limit = ago(ROOM_LIFE);
        bounded(async {
            let mut session = self.database.begin(Access::Claim).await?;
            for delete in [seats, "DELETE FROM pincer_rooms WHERE stored_at <= $1"] {
                session.run(query(delete).bind(limit)).await?;
            }
            session.commit().await
        })
        .await
    }
}

async fn take(session: &mut Session, id: &str) -> Result<Option<TakenRoom>, Error> {
    let about = |sql: &'static str| query(sql).bind(id.to_owned());
    let mark = about(
        "UPDATE pincer_rooms SET taken_at = $2 WHERE id = $1 AND taken_at = 0 AND stored_at > $3 \
         RETURNING code, listing, image",
    );
    let marked = session.rows(mark.bind(now()).bind(ago(ROOM_LIFE))).await?.pop();
    let Some::<(String, String, String)>((code, listing, image)) = marked else { return Ok(None) };

    let requests = about("SELECT player, request FROM pincer_seats WHERE room = $1");
    let mut requests = HashMap::<String, String>::from_iter(session.rows(requests).await?);
    session.run(about("UPDATE pincer_seats SET request = '' WHERE room = $1")).await?;
    let bans = about(
        "SELECT player FROM pincer_bans \
         WHERE player IN (SELECT player FROM pincer_seats WHERE room = $1) AND ends_at > $2",
    );
    let banned = HashSet::<(String,)>::from_iter(session.rows(bans.bind(now())).await?);
    let claims = about(
        "UPDATE pincer_characters SET turn = turn + 1, revision = 0 \
         WHERE (player, slot, life, turn) IN \
         (SELECT player, slot, life, turn FROM pincer_seats WHERE room = $1) AND hero <> '' \
         RETURNING player, slot, life, turn, hero, data",
    );
    let mut seats = Vec::new();
    for row in session.rows::<(String, i64, i64, i64, String, String)>(claims).await? {
        let (player, slot, life, turn, hero, data) = row;
        if let (Ok(saved), Ok(slot)) = (from_columns(&hero, data), slot.try_into())
            && let Some(request) = requests.remove(&player)
        {
            let claim = Claim { epoch: Epoch { life, turn }, saved: Some(saved) };
            let (player, is_banned) = (text::unescape(&player), banned.contains(&(player,)));
            seats.push(TakenSeat { player, slot, claim, request, is_banned });
        }
    }
    seats.sort_by(|one, other| one.player.cmp(&other.player));

    let image = match requests.keys().min() {
        Some(player) => Err(format!("the save of {} has changed since", text::unescape(player))),
        None if image.is_empty() => Err("it has no image".into()),
        None => Ok(image),
    };
    Ok(Some(TakenRoom { id: id.into(), code, listing, image, seats }))
}

fn ago(time: Duration) -> i64 {
    now() - time.as_millis() as i64
}
