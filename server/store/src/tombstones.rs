//! The record that a player has been deleted, which stops a server from writing the data back.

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

/// Stands for a deleted player without keeping the id.
pub(crate) fn digest(escaped_id: &str) -> String {
    hex::encode(aws_lc_rs::digest::digest(&aws_lc_rs::digest::SHA256, escaped_id.as_bytes()))
}
