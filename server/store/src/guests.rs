//! A guest signs in, and all that it has becomes the account's.

use pincer_records::{Mail, Sender};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sqlx::query;

use crate::database::{Access, Session, bounded, now};
use crate::{Error, Store, mail, text};

/// The name of the mail that tells the script.
const SIGNED_IN: &str = "signed_in";

/// Where one of a guest's characters has gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MovedSlot {
    /// The guest's slot.
    pub from: i64,
    /// The account's.
    pub to: i64,
}

/// With the guest as `$1` and the account as `$2`. The account keeps the better of two scores. A
/// letter whose key both have been sent loses its key, since they were two players then.
const MOVES: [&str; 3] = [
    "INSERT INTO pincer_scores SELECT $2, board, name, score, scored_at FROM pincer_scores \
     WHERE player = $1 ON CONFLICT (player, board) DO UPDATE \
     SET name = excluded.name, score = excluded.score, scored_at = excluded.scored_at \
     WHERE excluded.score > pincer_scores.score",
    "UPDATE pincer_mail SET mail_key = id WHERE player = $1 \
     AND mail_key IN (SELECT mail_key FROM pincer_mail WHERE player = $2)",
    "UPDATE pincer_mail SET player = $2 WHERE player = $1",
];
/// With the guest as `$1`.
const REMOVALS: [&str; 2] = [
    "DELETE FROM pincer_scores WHERE player = $1",
    "DELETE FROM pincer_characters WHERE player = $1",
];

impl Store {
    /// Gives an account a guest's characters, scores and mail: all of them or none. No server can
    /// write or claim the guest again. To repeat it changes nothing, and gives the same answer.
    ///
    /// It is `None` if another account has the guest, and [`Error::Refused`] if too few of this
    /// one's `slots` are free.
    pub async fn sign_in(
        &self,
        guest: &str,
        account: &str,
        slots: u8,
    ) -> Result<Option<Vec<MovedSlot>>, Error> {
        bounded(async {
            let mut session = self.database.begin(Access::Exclusive).await?;
            let outcome = sign_in(&mut session, guest, account, slots).await;
            match outcome {
                Ok(_) => session.commit().await?,
                Err(Error::Refused(_)) => session.roll_back().await?,
                Err(_) => {}
            }
            outcome
        })
        .await
    }
}

async fn sign_in(
    session: &mut Session,
    guest: &str,
    account: &str,
    slots: u8,
) -> Result<Option<Vec<MovedSlot>>, Error> {
    let (from, to) = (text::player(guest)?, text::player(account)?);
    let earlier = query("SELECT account, slots FROM pincer_guests WHERE guest = $1").bind(&from);
    if let Some((owner, moved)) = session.rows::<(String, String)>(earlier).await?.pop() {
        let moved = (owner == to).then(|| serde_json::from_str(&moved)).transpose();
        return moved.map_err(|cause| Error::Corrupt(cause.to_string()));
    }

    let saved = "SELECT slot FROM pincer_characters WHERE player = $1 AND hero <> '' ORDER BY slot";
    let saved: Vec<(i64,)> = session.rows(query(saved).bind(&from)).await?;
    // A slot that is claimed and has no save yet is being played.
    let used = query("SELECT slot FROM pincer_characters WHERE player = $1").bind(&to);
    let used: Vec<(i64,)> = session.rows(used).await?;
    let free = (0..slots.into()).filter(|&slot| !used.contains(&(slot,)));
    let moved = place(saved.into_iter().map(|(slot,)| slot).collect(), free.collect())?;
    for slot in &moved {
        let update = query(
            "UPDATE pincer_characters SET player = $1, slot = $2, turn = turn + 1 \
             WHERE player = $3 AND slot = $4",
        );
        session.run(update.bind(&to).bind(slot.to).bind(&from).bind(slot.from)).await?;
    }
    for statement in MOVES {
        session.run(query(statement).bind(&from).bind(&to)).await?;
    }
    for statement in REMOVALS {
        session.run(query(statement).bind(&from)).await?;
    }
    let note = query("INSERT INTO pincer_guests VALUES ($1, $2, $3, $4)");
    session.run(note.bind(&from).bind(&to).bind(json!(moved).to_string()).bind(now())).await?;

    let json = json!({ "guest": guest, "slots": moved }).to_string().into();
    let news = Mail { player: account.into(), name: SIGNED_IN.into(), json, key: None };
    match mail::post(session, &news, Sender::Server).await {
        // A mailbox that is full of these shows that the game does not listen for them.
        Ok(_) | Err(Error::Refused(_)) => Ok(Some(moved)),
        Err(error) => Err(error),
    }
}

/// Each character keeps its slot if that is free, and otherwise takes the lowest that is left.
fn place(characters: Vec<i64>, free: Vec<i64>) -> Result<Vec<MovedSlot>, Error> {
    let mut spare = free.iter().filter(|slot| !characters.contains(slot));
    let moved = characters.iter().map(|&from| {
        let to = if free.contains(&from) { from } else { *spare.next()? };
        Some(MovedSlot { from, to })
    });
    moved.collect::<Option<_>>().ok_or_else(|| {
        let (characters, free) = (characters.len(), free.len());
        Error::Refused(format!(
            "the guest has {characters} characters, and the account has {free} free slots"
        ))
    })
}
