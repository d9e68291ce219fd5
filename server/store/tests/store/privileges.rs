//! No other role of Postgres gets at the tables.

use pincer_store::{Location, Store, backup, restore};
use sqlx::{AssertSqlSafe, Executor, query_scalar};

use crate::{Fixture, claim, connect, entry, gold, write};

const FIRST_RELEASE: &str = "../../tests/compat/releases/0.1.0/postgres.sql";

/// A database that grants each new table as Supabase's does, and to `PUBLIC` too. Its roles
/// belong to the whole server, so their names begin with the database's.
struct Hosted {
    fixture: Fixture,
    prefix: String,
    /// For an owner who is no superuser.
    location: Location,
}

impl Hosted {
    async fn new() -> Self {
        let fixture = Fixture::postgres().await;
        let prefix = fixture.url.rsplit('/').next().unwrap().to_owned();
        let location = Self::login(&fixture, &format!("{prefix}_owner"));
        let hosted = Self { fixture, prefix, location };
        let roles = r#"
            CREATE ROLE @owner LOGIN PASSWORD 'a+b'; CREATE ROLE @anon LOGIN PASSWORD 'a+b';
            CREATE ROLE "@Signed in"; CREATE ROLE @service BYPASSRLS;
            CREATE ROLE @analyst IN ROLE pg_read_all_data; GRANT ALL ON SCHEMA public TO @owner;
            ALTER DEFAULT PRIVILEGES FOR ROLE @owner IN SCHEMA public
                GRANT ALL ON TABLES TO @anon, "@Signed in", @service, PUBLIC"#;
        hosted.sql(roles).await.unwrap();
        hosted
    }

    fn login(fixture: &Fixture, role: &str) -> Location {
        Location::url(&format!("{}?user={role}&password=a+b", fixture.url)).unwrap()
    }

    /// Runs statements as a superuser, with `@` before each role, and counts their rows.
    async fn sql(&self, sql: &str) -> sqlx::Result<usize> {
        let sql = AssertSqlSafe(sql.replace('@', &format!("{}_", self.prefix)));
        Ok(connect(&self.fixture.url).await.fetch_all(sql).await?.len())
    }

    async fn as_first_release_left_it(&self) {
        let dump = std::fs::read_to_string(FIRST_RELEASE).unwrap();
        let sql = format!("SET ROLE {}_owner; {dump}", self.prefix);
        connect(&self.fixture.url).await.execute(AssertSqlSafe(sql)).await.unwrap();
        assert_eq!(self.sql("SET ROLE @anon; SELECT 1 FROM pincer_meta").await.unwrap(), 2);
    }

    async fn assert_private(&self) {
        let open = "SELECT relname || ' to ' || rolname FROM pg_class, pg_roles \
            WHERE relkind = 'r' AND relname LIKE 'pincer%' AND rolname LIKE $1 || '\\_%' \
            AND pg_roles.oid <> relowner AND rolname NOT LIKE '%analyst' \
            AND (has_table_privilege(rolname, pg_class.oid, 'DELETE, TRUNCATE, TRIGGER') \
            OR has_any_column_privilege(rolname, pg_class.oid, 'SELECT, INSERT, UPDATE'))";
        let mut connection = connect(&self.fixture.url).await;
        let open = query_scalar(open).bind(&self.prefix).fetch_all(&mut connection);
        let open: Vec<String> = open.await.unwrap();
        assert!(open.is_empty(), "{open:?}");
        let refusal = self.sql("SET ROLE @service; SELECT 1 FROM pincer_meta").await.unwrap_err();
        assert!(refusal.to_string().contains("permission denied"), "{refusal}");
        assert_eq!(self.sql("SET ROLE @analyst; SELECT 1 FROM pincer_meta").await.unwrap(), 0);
    }
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_new_database_and_a_restored_one_are_private() {
    let (first, second) = (Hosted::new().await, Hosted::new().await);
    let store = Store::open(&first.location).await.unwrap();
    write(&store, vec![entry("a", claim(&store, "a").await, 7)]).await;
    first.assert_private().await;

    let file = first.fixture.scratch.path().join("backup.db");
    backup(&first.location, &file).await.unwrap();
    restore(&file, &second.location).await.unwrap();
    second.assert_private().await;
    assert_eq!(gold(&Store::open(&second.location).await.unwrap(), "a").await, Some(7));
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn the_first_releases_database_is_made_private_by_servers_that_start_together() {
    let hosted = Hosted::new().await;
    hosted.as_first_release_left_it().await;
    let servers = (0..4).map(|_| Store::open(&hosted.location));
    futures_util::future::try_join_all(servers).await.unwrap();
    hosted.assert_private().await;
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn later_tables_and_grants_are_closed_and_other_tables_are_left() {
    let hosted = Hosted::new().await;
    Store::open(&hosted.location).await.unwrap();
    let later = r#"
        SET ROLE @owner; CREATE TABLE pincer_later (a TEXT); CREATE TABLE pincers AS SELECT 1 AS a;
        GRANT SELECT (value) ON pincer_values TO @service;
        GRANT ALL ON pincer_meta TO @anon WITH GRANT OPTION;
        SET ROLE @anon; GRANT SELECT ON pincer_meta TO "@Signed in"; SELECT 1 FROM pincer_meta"#;
    assert_eq!(hosted.sql(later).await.unwrap(), 0, "a grant alone shows no row");
    Store::open(&hosted.location).await.unwrap();
    hosted
        .sql("SET ROLE @anon; SELECT 1 FROM pincers; RESET ROLE; DROP TABLE pincers")
        .await
        .unwrap();
    hosted.assert_private().await;
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_role_that_cannot_close_the_tables_is_told_who_can() {
    let hosted = Hosted::new().await;
    hosted.as_first_release_left_it().await;
    let stranger = Hosted::login(&hosted.fixture, &format!("{}_anon", hosted.prefix));
    let error = Store::open(&stranger).await.err().unwrap().to_string();
    assert!(error.contains(&format!("Connect as {}_owner", hosted.prefix)), "{error}");
}
