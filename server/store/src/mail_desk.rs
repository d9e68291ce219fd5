//! What a server does with mail outside any room's batch.

use pincer_records::{Mail, Sender};
use sqlx::query;

use crate::database::{Access, bounded, now};
use crate::mail::{Posted, post};
use crate::{Error, Store};

/// How long a letter with no key is remembered after it was taken, in milliseconds. A save that is
/// sent again in that time is known for the same one.
const TAKEN_LIFE: i64 = 30 * 24 * 3600 * 1000;

impl Store {
    /// Posts mail for the admin API. [`Error::Refused`] if too much of that is waiting already.
    pub async fn post(&self, mail: &Mail) -> Result<Posted, Error> {
        bounded(async {
            let mut session = self.database.begin(Access::Write).await?;
            let posted = post(&mut session, mail, Sender::Admin).await;
            if let Ok(_) | Err(Error::Refused(_)) = posted {
                session.commit().await?;
            }
            posted
        })
        .await
    }

    /// Removes the rows of letters that were taken long ago, and have no key to be remembered by.
    pub async fn forget_taken_mail(&self) -> Result<(), Error> {
        let delete = query(
            "DELETE FROM pincer_mail WHERE taken_by <> '' AND mail_key = id AND taken_at < $1",
        );
        self.database.write(delete.bind(now() - TAKEN_LIFE)).await.map(drop)
    }
}
