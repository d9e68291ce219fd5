//! Who may write the characters of one transaction.

use std::collections::{BTreeMap, HashMap, HashSet};

use pincer_records::{Entry, Epoch, Saved};

use crate::database::{Database, Session, runs, with_rows};
use crate::tombstones::{accounts_of, deleted_among};
use crate::{Error, text};

/// An escaped player id and a slot.
pub(crate) type Key = (String, i64);

/// An [`Entry`] as it is stored.
pub(crate) struct Row {
    pub(crate) key: Key,
    pub(crate) epoch: Epoch,
    pub(crate) hero: String,
    pub(crate) data: String,
}

impl Row {
    pub(crate) fn new(Entry { player, slot, epoch, mut save, .. }: Entry) -> Result<Self, Error> {
        let data = std::mem::take(&mut save.data);
        text::check_json("a character's data", &data)?;
        // JSON has no NaN, and a position is not worth losing a character for.
        save.at = save.at.map(|axis| if axis.is_finite() { axis } else { 0.0 });
        let hero =
            serde_json::to_string(&save).map_err(|cause| Error::Invalid(cause.to_string()))?;
        Ok(Self { key: (text::player(&player)?, slot.into()), epoch, hero, data })
    }
}

pub(crate) struct Ownership {
    epochs: HashMap<Key, Epoch>,
    /// Players who were once deleted, among those whose epoch is not the stored one.
    deleted: HashSet<String>,
    /// Likewise, guests who have signed in, with their accounts.
    signed_in: HashMap<String, String>,
}

#[derive(PartialEq)]
enum ClaimStatus {
    Current,
    Stale,
    Deleted,
}

impl Ownership {
    /// Reads the epochs, and holds off claims until the transaction ends.
    pub(crate) async fn lock(
        database: &Database,
        session: &mut Session,
        rows: &[&Row],
    ) -> Result<Self, Error> {
        let mut players: Vec<&str> = rows.iter().map(|row| row.key.0.as_str()).collect();
        players.sort_unstable();
        players.dedup();
        let select = "SELECT player, slot, life, turn FROM pincer_characters WHERE player IN";
        let lock = if database.is_postgres { "ORDER BY player, slot FOR UPDATE" } else { "" };
        let mut epochs = HashMap::new();
        for run in runs(&players) {
            let select = with_rows(select, 1, run.len(), lock);
            let select = run.iter().fold(select, |select, player| select.bind(*player));
            for (player, slot, life, turn) in session.rows(select).await? {
                epochs.insert((player, slot), Epoch { life, turn });
            }
        }
        let doubtful = rows.iter().filter(|row| epochs.get(&row.key) != Some(&row.epoch));
        let doubtful = Vec::from_iter(doubtful.map(|row| &row.key.0));
        let signed_in = accounts_of(session, &doubtful).await?;
        Ok(Self { deleted: deleted_among(session, &doubtful).await?, signed_in, epochs })
    }

    /// Decides a batch, and adds the rows to write to `accepted`. The outcome has no replies yet.
    pub(crate) fn judge<'a>(
        &self,
        batch: &'a [Row],
        accepted: &mut BTreeMap<&'a Key, &'a Row>,
    ) -> Saved {
        let latest: BTreeMap<_, _> = batch.iter().map(|row| (&row.key, row)).collect();
        let rows = |status| latest.values().filter(move |row| self.status(row) == status);
        let players = |status| rows(status).map(|row| text::unescape(&row.key.0)).collect();
        let stale: Vec<String> = players(ClaimStatus::Stale);
        if !stale.is_empty() {
            return Saved::Stale { players: stale };
        }
        accepted.extend(rows(ClaimStatus::Current).map(|&row| (&row.key, row)));
        Saved::Written { deleted: players(ClaimStatus::Deleted), replies: Vec::new() }
    }

    fn status(&self, row: &Row) -> ClaimStatus {
        match self.epochs.get(&row.key) {
            Some(&epoch) if epoch == row.epoch => ClaimStatus::Current,
            Some(epoch) if epoch.life == row.epoch.life => ClaimStatus::Stale,
            _ if self.signed_in.contains_key(&row.key.0) => ClaimStatus::Stale,
            // Any successor started blank, so nothing that this character gave away can double.
            _ if self.deleted.contains(&row.key.0) => ClaimStatus::Deleted,
            Some(_) => ClaimStatus::Stale,
            // It is a new guest's, or its slot was empty and the claim has been released.
            None => ClaimStatus::Current,
        }
    }
}
