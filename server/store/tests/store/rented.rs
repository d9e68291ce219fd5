//! Postgres as hosts offer it: behind a pooler, over TLS, and on a socket.

use std::sync::atomic::{AtomicU32, Ordering};

use futures_util::future::try_join_all;
use pincer_store::{Error, Location, Store};
use url::Url;

use crate::{Fixture, claim, connect, entry, gold, service, write};

/// A URL with another host and a query, in which `FILES` is the services' folder.
fn at(url: &str, host: &str, query: &str) -> String {
    let query = query.replace("FILES", &service("POSTGRES_FILES"));
    format!("{}?{query}", url.replace("127.0.0.1", host))
}

async fn open(url: &str) -> Result<Store, Error> {
    Store::open(&Location::url(url)?).await
}

/// Saves through the URL, and says whether that was over TLS.
async fn is_encrypted(fixture: &Fixture, url: &str) -> bool {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let count = COUNT.fetch_add(1, Ordering::Relaxed);
    let name = format!("rented-{count}");
    let store = open(&format!("{url}&application_name={name}")).await.expect(url);
    write(&store, vec![entry("a", claim(&store, "a").await, count)]).await;
    assert_eq!(gold(&store, "a").await, Some(count.into()));
    let ask = "SELECT bool_and(ssl) FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) \
               WHERE application_name = $1";
    let ask = sqlx::query_scalar(ask).bind(name);
    let is_encrypted = ask.fetch_one(&mut connect(&fixture.url).await).await.unwrap();
    store.close().await;
    is_encrypted
}

#[tokio::test]
#[ignore = "needs PgBouncer"]
async fn pgbouncer_works_in_session_mode_and_in_transaction_mode() {
    for mode in ["PGBOUNCER_SESSION", "PGBOUNCER_TRANSACTION"] {
        let fixture = Fixture::on(mode).await;
        let (one, other) = tokio::join!(fixture.open(), fixture.open());
        let play = async |n: u32| {
            let (store, player) = (if n.is_multiple_of(2) { &one } else { &other }, n.to_string());
            write(store, vec![entry(&player, claim(store, &player).await, n)]).await;
            assert_eq!(gold(store, &player).await, Some(n.into()), "{mode}");
            store.ban_of(&player).await
        };
        try_join_all((0..24).map(play)).await.expect(mode);
    }
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn tls_is_used_as_the_url_asks() {
    let fixture = Fixture::postgres().await;
    // The certificate is for `localhost` alone.
    for (host, query) in [
        ("127.0.0.1", "channel_binding=prefer&connect_timeout=10&keepalives=1&gssencmode=disable"),
        ("127.0.0.1", "sslmode=allow&target_session_attrs=read-write"),
        ("127.0.0.1", "sslmode=require"),
        ("127.0.0.1", "ssl=true"),
        ("localhost", "sslmode=verify-ca&sslrootcert=FILES/ca.crt"),
        ("localhost", "sslmode=verify-full&sslrootcert=FILES/ca.crt&hostaddr=127.0.0.1"),
        ("localhost", "sslmode=require&channel_binding=require&sslrootcert=FILES/ca.crt"),
    ] {
        assert!(is_encrypted(&fixture, &at(&fixture.url, host, query)).await, "{query}");
    }
    assert!(!is_encrypted(&fixture, &at(&fixture.url, "127.0.0.1", "sslmode=disable")).await);
}

#[tokio::test]
#[ignore = "needs Postgres and PgBouncer"]
async fn a_server_that_cannot_prove_itself_is_refused_and_the_parameter_is_named() {
    let (direct, plain) = (service("POSTGRES"), service("PGBOUNCER_SESSION"));
    for (server, host, query, named) in [
        (&direct, "localhost", "sslmode=require&channel_binding=require", "channel_binding"),
        (&direct, "localhost", "sslrootcert=system", "sslrootcert=system"),
        (&direct, "localhost", "sslmode=verify-full", "UnknownIssuer"),
        (&direct, "localhost", "sslmode=require&sslrootcert=FILES/other-ca.crt", "UnknownIssuer"),
        (&direct, "127.0.0.1", "sslmode=verify-full&sslrootcert=FILES/ca.crt", "not valid for"),
        (&direct, "127.0.0.1", "sslmode=verify-ca&sslrootcert=FILES/ca.crt", "verify-ca"),
        (&direct, "localhost", "sslmode=verify-full&sslrootcert=FILES/no.crt", "no.crt"),
        (&plain, "127.0.0.1", "sslmode=require", "does not support TLS"),
        (&plain, "127.0.0.1", "channel_binding=require", "channel_binding"),
    ] {
        let error = open(&at(server, host, query)).await.err().expect(query).to_string();
        assert!(error.contains(named), "{query}: {error}");
        assert!(!error.contains(Url::parse(server).unwrap().password().unwrap()));
    }
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn the_systems_authorities_are_trusted() {
    let authority = format!("{}/ca.crt", service("POSTGRES_FILES"));
    if std::env::var("SSL_CERT_FILE").as_ref() != Ok(&authority) {
        // Only a new process can be given the variable.
        let again = std::process::Command::new(std::env::current_exe().unwrap())
            .args(["--ignored", "the_systems_authorities_are_trusted"])
            .env("SSL_CERT_FILE", authority)
            .output();
        let printed = String::from_utf8(again.unwrap().stdout).unwrap();
        return assert!(printed.contains("ok. 1 passed"), "{printed}");
    }
    let fixture = Fixture::postgres().await;
    for query in ["sslrootcert=system", "sslmode=require&channel_binding=require"] {
        assert!(is_encrypted(&fixture, &at(&fixture.url, "localhost", query)).await);
        assert!(open(&at(&fixture.url, "127.0.0.1", query)).await.is_err(), "{query}");
    }
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_client_certificate_logs_in() {
    let fixture = Fixture::postgres().await;
    fixture.sql("CREATE ROLE certified LOGIN; GRANT ALL ON SCHEMA public TO certified").await;
    assert!(open(&at(&fixture.url, "localhost", "user=certified")).await.is_err());
    let query = "user=certified&sslcert=FILES/client.crt&sslkey=FILES/client.key";
    assert!(is_encrypted(&fixture, &at(&fixture.url, "localhost", query)).await);
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_socket_is_reached_in_each_way_that_psql_takes() {
    let fixture = Fixture::postgres().await;
    let key = *fixture.open().await.signing_key();
    let (url, folder) = (Url::parse(&fixture.url).unwrap(), service("POSTGRES_FILES"));
    let (password, port, name) = (url.password().unwrap(), url.port().unwrap(), &url.path()[1..]);
    for url in [
        format!("postgres://pincer:{password}@/{name}?host={folder}&port={port}&sslmode=require"),
        format!("postgres://pincer:{password}@{}:{port}/{name}", folder.replace('/', "%2F")),
        format!("postgres:///{name}?host={folder}&port={port}&user=pincer&password={password}"),
        format!("host={folder} port={port} user=pincer password='{password}' dbname={name}"),
    ] {
        assert_eq!(*open(&url).await.expect(&url).signing_key(), key);
    }
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_read_only_server_is_refused_if_the_url_says_so() {
    let fixture = Fixture::postgres().await;
    fixture.open().await;
    let standby = at(&fixture.url, "127.0.0.1", "options=-c%20default_transaction_read_only%3Don");
    open(&standby).await.unwrap();
    let error = open(&format!("{standby}&target_session_attrs=read-write")).await.err().unwrap();
    assert!(error.to_string().contains("target_session_attrs"), "{error}");
}
