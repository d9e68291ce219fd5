//! The records that a player has been deleted, or that a guest has signed in. They stop a server
//! from writing the data back.

use std::collections::{HashMap, HashSet};

use crate::Error;
use crate::database::Session;

/// Those of these escaped ids whose data has ever been deleted.
pub(crate) async fn deleted_among(
    session: &mut Session,
    ids: &[&String],
) -> Result<HashSet<String>, Error> {
    let by_digest: HashMap<_, _> = ids.iter().map(|&id| (digest(id), id)).collect();
    let select = "SELECT digest FROM pincer_deleted WHERE digest IN";
    let found: Vec<(String,)> =
        session.rows_among(select, &Vec::from_iter(by_digest.keys())).await?;
    Ok(found.iter().filter_map(|(digest,)| by_digest.get(digest).map(|&id| id.clone())).collect())
}

/// The accounts of those of these escaped ids that are guests who have signed in.
pub(crate) async fn accounts_of(
    session: &mut Session,
    ids: &[&String],
) -> Result<HashMap<String, String>, Error> {
    let select = "SELECT guest, account FROM pincer_guests WHERE guest IN";
    Ok(session.rows_among(select, ids).await?.into_iter().collect())
}

/// Stands for a deleted player without keeping the id.
pub(crate) fn digest(escaped_id: &str) -> String {
    hex::encode(aws_lc_rs::digest::digest(&aws_lc_rs::digest::SHA256, escaped_id.as_bytes()))
}
