//! The parties, which the node that keeps them leaves here for the next.

use sqlx::query;

use crate::{Error, Store};

impl Store {
    /// The JSON that was last kept, if any was.
    pub async fn parties(&self) -> Result<Option<String>, Error> {
        let rows = self.database.read(query("SELECT state FROM pincer_parties")).await?;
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
}
