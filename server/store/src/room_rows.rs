//! The rows of stored rooms, as other transactions change them.

use pincer_records::StoredRoom;
use sqlx::query;

use crate::database::{Session, now, runs, with_rows};
use crate::{Error, text};

/// Writes a room with its batch, but nothing that holds a player who has been `deleted`.
pub(crate) async fn write(
    session: &mut Session,
    room: &StoredRoom,
    deleted: &[String],
) -> Result<(), Error> {
    let seats = Vec::from_iter(room.seats.iter().filter(|it| !deleted.contains(&it.player)));
    let image = if seats.len() == room.seats.len() { &*room.image } else { "" };
    let insert =
        query("INSERT INTO pincer_rooms VALUES ($1, $2, $3, $4, $5, 0, '') ON CONFLICT DO NOTHING");
    let insert = insert.bind(&room.id).bind(&room.code).bind(&room.listing);
    if session.run(insert.bind(image.to_owned()).bind(now())).await? == 0 {
        return Ok(());
    }
    for run in runs(&seats) {
        let mut insert = with_rows("INSERT INTO pincer_seats VALUES", run.len(), 6, "");
        for seat in run {
            insert = insert.bind(&room.id).bind(text::player(&seat.player)?);
            insert = insert.bind(i64::from(seat.slot)).bind(seat.epoch.life).bind(seat.epoch.turn);
            insert = insert.bind(&seat.request);
        }
        session.run(insert).await?;
    }
    Ok(())
}

/// Removes a player's seats, which it counts, and the images that hold their hero. A room that
/// still waits keeps its listing, for the new room that its other players will get.
pub(crate) async fn forget_player(session: &mut Session, escaped_id: &str) -> Result<u64, Error> {
    let about = |sql: &'static str| query(sql).bind(escaped_id.to_owned());
    let images = "UPDATE pincer_rooms \
                  SET image = '', listing = CASE WHEN taken_at = 0 THEN listing ELSE '' END \
                  WHERE id IN (SELECT room FROM pincer_seats WHERE player = $1)";
    session.run(about(images)).await?;
    session.run(about("DELETE FROM pincer_seats WHERE player = $1")).await
}
