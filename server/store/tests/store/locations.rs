//! URLs, and the passwords in them.

use pincer_store::{Location, Store};

#[test]
fn no_form_of_url_shows_its_password() {
    let good = [
        "postgres://ada:hunter2@db:5432/game?sslmode=require",
        "postgresql://ada:hunter2@hunter2@db:5432/game",
        "postgres://db:5432/game?password=hunter2",
        "postgres://db:5432/game?user=ada@db&password=hunter2@hunter2",
        "postgres://ada:12#hunter2@db:5432/game",
        "postgres://ada:12?hunter2@db:5432/game\n",
        "host=db port = 5432 password='hunter2 \\' hunter2' dbname=game",
    ];
    for url in good {
        let location = Location::url(url).unwrap();
        assert_eq!(format!("{location}"), "postgres://db:5432/game");
        assert_eq!(format!("{location:?}"), "postgres://db:5432/game");
    }
    let bad = [
        "postgres://ada:12/hunter2@db/game",
        "postgres://ada:hunter2/@db/game",
        "postgres://ada:a@b?hunter2=c@db/game",
        "postgres://ada:hunter2",
        "postgres://db:5432?password=a@hunter2",
        "postgres://db/game?pasword=hunter2",
        "postgres://db/game?password=a&hunter2=b",
        "postgres://db/game?sslpassword=hunter2",
        "postgres://ada:hunter2%00@db/game",
        "mysql://ada:hunter2@db/game?a=b",
        "host=db password=a hunter2",
        "host=db password=a hunter2=b",
        "host=db password='hunter2",
        "sqlite::memory:",
        "",
    ];
    for url in bad {
        let error = Location::url(url).unwrap_err().to_string();
        assert!(error.starts_with("the database URL") && !error.contains("hunter2"), "{error}");
    }
}

#[test]
fn strings_are_read_as_hosts_hand_them_out() {
    for (url, shown) in [
        (
            "postgresql://a:b@ep-x-pooler.neon.example/db?sslmode=require&channel_binding=require",
            "postgres://ep-x-pooler.neon.example/db",
        ),
        (
            "postgres://postgres.ref:b@pooler.example:6543/postgres?pgbouncer=true&supa=base-pooler.x",
            "postgres://pooler.example:6543/postgres",
        ),
        (
            "host=rds.example dbname=db user=a sslmode=verify-full sslrootcert=global-bundle.pem",
            "postgres://rds.example/db",
        ),
        ("postgres://a:b@/db?host=/cloudsql/p:r:i", "postgres:///db?host=/cloudsql/p:r:i"),
        ("postgres://%2Frun%2Fpostgresql/db", "postgres:///db?host=/run/postgresql"),
        ("postgres://[::1]:5433/db", "postgres://[::1]:5433/db"),
        ("postgres://[::1]/db", "postgres://[::1]/db"),
    ] {
        assert_eq!(Location::url(url).unwrap().to_string(), shown);
    }
}

#[test]
fn what_cannot_be_honoured_is_named() {
    for (rest, named) in [
        ("one,two/game", "host"),
        ("one:5432,two:5432/game", "host"),
        ("db:99999/game", "port"),
        ("db/game?sslmod=require", "sslmod"),
        ("db/game?sslmode=no-verify", "sslmode"),
        ("db/game?sslcrl=revoked.pem", "sslcrl"),
        ("db/game?gssencmode=require", "gssencmode"),
        ("db/game?require_auth=scram-sha-256", "require_auth"),
        ("db/game?connect_timeout=soon", "connect_timeout"),
        ("db/game?target_session_attrs=standby", "target_session_attrs"),
        ("db/game?ssl_min_protocol_version=TLSv1.3", "ssl_min_protocol_version"),
        ("db/game?sslmode=disable&channel_binding=require", "channel_binding"),
        ("db/game?sslmode=disable&sslrootcert=system", "sslrootcert"),
    ] {
        let error = Location::url(&format!("postgres://ada:hunter2@{rest}")).unwrap_err();
        let error = error.to_string();
        assert!(error.contains(named) && !error.contains("hunter2"), "{rest}: {error}");
    }
}

#[tokio::test]
async fn connect_timeout_is_how_long_a_silent_server_is_waited_for() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("postgres://{}/game?connect_timeout=1", silent.local_addr().unwrap());
    let error = Store::open(&Location::url(&url).unwrap()).await.err().unwrap().to_string();
    assert!(error.ends_with("no answer in 1 s"), "{error}");
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_wrong_password_is_named_and_not_shown() {
    let mut url = url::Url::parse(&crate::Fixture::postgres().await.url).unwrap();
    url.set_password(Some("hunter2")).unwrap();
    let error = Store::open(&Location::url(url.as_str()).unwrap()).await.err().unwrap().to_string();
    assert!(error.contains("password authentication failed"), "{error}");
    assert!(!error.contains("hunter2"));
}
