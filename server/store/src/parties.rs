//! The parties, which the node that keeps them leaves here for the next.

use pincer_records::StoredParties;
use serde::Serialize;
use serde_json::json;
use sqlx::query;

use crate::database::Session;
use crate::{Error, Store};

const SELECT: &str = "SELECT state FROM pincer_parties";

/// What the stored parties say of one player. It names no other.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ExportedParty {
    /// What the player is called there.
    pub name: String,
    /// How many are in the player's party.
    pub members: usize,
    /// Whether the player leads it.
    pub leader: bool,
    /// The mode that it is queuing for.
    pub queue: Option<String>,
    /// The player's rating in that queue.
    pub rating: Option<f64>,
}

impl Store {
    /// The JSON that was last kept, if any was.
    pub async fn parties(&self) -> Result<Option<String>, Error> {
        let rows = self.database.read(query(SELECT)).await?;
        Ok(rows.into_iter().map(|(json,): (String,)| json).next())
    }

    /// Keeps this JSON in place of the last.
    pub async fn keep_parties(&self, json: String) -> Result<(), Error> {
        let upsert = query(
            "INSERT INTO pincer_parties VALUES (0, $1) \
             ON CONFLICT (id) DO UPDATE SET state = excluded.state",
        );
        self.database.write(upsert.bind(json)).await.map(drop)
    }

    pub(crate) async fn party_of(&self, player: &str) -> Result<Option<ExportedParty>, Error> {
        let stored = self.parties().await?.as_deref().and_then(parse);
        let Some(StoredParties { mut names, parties, .. }) = stored else { return Ok(None) };
        // One who is only invited leads a party of one.
        let party = parties.into_iter().find(|it| it.members.iter().any(|it| it == player));
        let ticket = party.as_ref().and_then(|it| it.ticket.as_ref());
        Ok(names.remove(player).map(|name| ExportedParty {
            name,
            members: party.as_ref().map_or(1, |it| it.members.len()),
            leader: party.as_ref().is_none_or(|it| it.members[0] == player),
            queue: ticket.map(|it| it.mode.clone()),
            rating: ticket.and_then(|it| *it.ratings.get(player)?),
        }))
    }
}

/// Takes these players out of the stored parties, and says whether any was in them.
pub(crate) async fn forget_players(session: &mut Session, ids: &[String]) -> Result<bool, Error> {
    let Some::<(String,)>((json,)) = session.rows(query(SELECT)).await?.pop() else {
        return Ok(false);
    };
    let Some(mut parties) = parse(&json) else {
        // No coordinator could go on from them either.
        return session.run(query("DELETE FROM pincer_parties")).await.map(|_| false);
    };
    if ids.iter().filter(|id| parties.forget(id)).count() == 0 {
        return Ok(false);
    }
    let update = query("UPDATE pincer_parties SET state = $1").bind(json!(parties).to_string());
    session.run(update).await.map(|_| true)
}

fn parse(json: &str) -> Option<StoredParties> {
    let parties = serde_json::from_str::<StoredParties>(json).ok();
    parties.filter(|it| it.version == StoredParties::VERSION)
}
