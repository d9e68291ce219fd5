//! Keeps Postgres's other roles out of the tables. Some hosts grant every new table to roles that
//! anyone on the web can use, and one of ours holds the signing key.

use sqlx::{AssertSqlSafe, query};

use crate::Error;
use crate::database::{Access, Database, Session, bounded};

/// For each way into a table: the statement that closes it, the table, its owner, and whether this
/// role may act as the owner. Row security with no policy also stops `pg_read_all_data`, and a
/// grant that is made while the server runs.
const GRANTS: &str = r"
    SELECT remedy, relname::text, relowner::regrole::text, pg_has_role(relowner, 'USAGE')
    FROM pg_class AS class, LATERAL (
        SELECT format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY', relname) WHERE NOT relrowsecurity
        UNION
        SELECT format('REVOKE ALL ON %I FROM %s CASCADE', relname,
            CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
        FROM (
            SELECT relacl UNION ALL SELECT attacl FROM pg_attribute WHERE attrelid = class.oid
            AND NOT attisdropped
        ) AS lists (list), aclexplode(list)
        WHERE grantee <> relowner
    ) AS remedies (remedy)
    WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
        AND relkind = 'r' AND relname LIKE 'pincer\_%'";

type Grant = (String, String, String, bool);

/// Closes whatever is open, and holds up no other server if nothing is.
pub(crate) async fn keep_private(database: &Database) -> Result<(), Error> {
    if !database.is_postgres || database.read::<Grant>(query(GRANTS)).await?.is_empty() {
        return Ok(());
    }
    bounded(async {
        let mut session = database.begin(Access::Exclusive).await?;
        revoke(database, &mut session).await?;
        session.commit().await
    })
    .await
}

/// The same, as part of an exclusive transaction.
pub(crate) async fn revoke(database: &Database, session: &mut Session) -> Result<(), Error> {
    if !database.is_postgres {
        return Ok(());
    }
    let mut remedies = Vec::new();
    for (remedy, table, owner, is_ours) in session.rows::<Grant>(query(GRANTS)).await? {
        // Postgres would only warn, and revoke nothing.
        if !is_ours {
            return Err(Error::Invalid(format!(
                "{table} is open to other roles, and only its owner can close it. Connect as \
                 {owner}, or make this role the owner of every pincer_* table."
            )));
        }
        remedies.push(remedy);
    }
    session.run(AssertSqlSafe(remedies.join("; "))).await.map(drop)
}
