//! URLs, and the passwords in them.

use pincer_store::{Location, Store};

#[test]
fn no_form_of_url_shows_its_password() {
    let good = [
        "postgres://ada:hunter2@db:5432/game?sslmode=require",
        "postgresql://ada:hunter2@hunter2@db:5432/game",
        "postgres://db:5432/game?password=hunter2",
    ];
    for url in good {
        let location = Location::url(url).unwrap();
        assert_eq!(format!("{location}"), "postgres://db:5432/game");
        assert_eq!(format!("{location:?}"), "postgres://db:5432/game");
    }
    let bad = [
        "postgres://ada:12/hunter2@db/game",
        "postgres://ada:12#hunter2@db/game",
        "postgres://ada:12?hunter2@db/game",
        "postgres://ada:hunter2/@db/game",
        "postgres://db/game?pasword=hunter2",
        "mysql://ada:hunter2@db/game",
        "host=db password=hunter2",
        "sqlite::memory:",
    ];
    for url in bad {
        let error = Location::url(url).unwrap_err().to_string();
        assert!(error.starts_with("the database URL") && !error.contains("hunter2"), "{error}");
    }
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
