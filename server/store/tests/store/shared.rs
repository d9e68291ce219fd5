//! Values, leaderboards and bans.

use std::time::Duration;

use futures_util::future::join_all;
use pincer_store::{Ban, BanTerms, MAX_KEY, Score};
use serde_json::{Value, json};

use crate::{Calls, Fixture, ODD_TEXT};

crate::on_both!(
    values_are_set_read_and_deleted,
    adds_from_two_servers_all_count,
    an_add_that_makes_no_sense_changes_nothing,
    a_board_keeps_each_players_best,
    bans_hold_until_they_end_or_are_lifted,
    a_ban_keeps_its_name_and_is_shortened_only_on_purpose,
);

async fn values_are_set_read_and_deleted(fixture: &Fixture) {
    let store = fixture.open().await;
    for key in ["", ODD_TEXT, &"\0".repeat(MAX_KEY)] {
        for value in [json!({ ODD_TEXT: [1, 2.5, ODD_TEXT] }), json!(false), Value::Null] {
            store.set(key, &value).await.unwrap();
            assert_eq!(store.get(key).await.unwrap(), value);
            assert_eq!(store.get("a").await.unwrap(), Value::Null);
        }
    }
    assert!(store.set(&"k".repeat(MAX_KEY + 1), &json!(1)).await.is_err());
}

async fn adds_from_two_servers_all_count(fixture: &Fixture) {
    let stores = [fixture.open().await, fixture.open().await];
    let sums = join_all((0..24).map(|n| stores[n % 2].add("kills", 1))).await;
    let mut sums: Vec<i64> = sums.into_iter().map(Result::unwrap).collect();
    sums.sort_unstable();
    assert_eq!(sums, Vec::from_iter(1..=24));
    assert_eq!(stores[0].get("kills").await.unwrap(), 24);
}

async fn an_add_that_makes_no_sense_changes_nothing(fixture: &Fixture) {
    let store = fixture.open().await;
    for value in [json!("7"), json!(1.5), json!(1_i64 << 53), json!(1e300)] {
        store.set("n", &value).await.unwrap();
        assert!(store.add("n", 1).await.is_err(), "{value}");
        assert_eq!(store.get("n").await.unwrap(), value);
    }
    store.set("n", &json!(5.0)).await.unwrap();
    assert_eq!(store.add("n", -7).await.unwrap(), -2);
    assert!(store.add("n", 1 - (1 << 53)).await.unwrap_err().contains("2^53"));
    assert_eq!(store.add("n", 2 - (1 << 53)).await, Ok(-1 << 53));
    store.set("n", &json!((1_i64 << 53) + 1)).await.unwrap();
    assert!(store.get("n").await.unwrap_err().contains("9007199254740993"));
}

async fn a_board_keeps_each_players_best(fixture: &Fixture) {
    let store = fixture.open().await;
    let row = |id: &str, name: &str, score| Score { player: id.into(), name: name.into(), score };
    let (first, second) = (row(ODD_TEXT, ODD_TEXT, i64::MAX), row("a", "better", 9));
    let (low, worse) = (row("b", "low", -3), row("a", "worse", 1));
    for score in [&row("a", "early", 5), &low, &second, &worse, &first] {
        store.submit(ODD_TEXT, score).await.unwrap();
    }
    store.submit("other", &worse).await.unwrap();
    assert_eq!(store.top(ODD_TEXT, 2).await.unwrap(), [first.clone(), second.clone()]);
    assert_eq!(store.top(ODD_TEXT, u32::MAX).await.unwrap(), [first, second, low]);
    assert_eq!(store.top("other", 9).await.unwrap(), [worse]);
    assert_eq!(store.top("none", 9).await.unwrap(), []);
}

fn terms(reason: &str, seconds: Option<u64>) -> BanTerms {
    let length = seconds.map(Duration::from_secs);
    BanTerms { reason: reason.into(), length, ..BanTerms::default() }
}

async fn a_ban_keeps_its_name_and_is_shortened_only_on_purpose(fixture: &Fixture) {
    let store = fixture.open().await;
    let ban = async |terms| store.ban("ada", &terms).await.unwrap();
    let day = ban(BanTerms { name: Some(ODD_TEXT.into()), ..terms("day", Some(86_400)) }).await;
    assert_eq!(ban(terms("hour", Some(3600))).await, None);
    assert_eq!(store.ban_of("ada").await.unwrap(), day);
    for reason in ["for good", "again"] {
        assert_eq!(ban(terms(reason, None)).await.unwrap().reason, reason);
    }
    let hour = ban(BanTerms { may_shorten: true, ..terms("hour", Some(3600)) }).await.unwrap();
    assert_eq!((hour.name.as_deref(), hour.ends_at), (Some(ODD_TEXT), Some(hour.banned_at + 3600)));

    store.delete("ada").await.unwrap();
    assert_eq!(store.bans().await.unwrap(), [Ban { name: None, ..hour }]);
}

async fn bans_hold_until_they_end_or_are_lifted(fixture: &Fixture) {
    let store = fixture.open().await;
    store.ban(ODD_TEXT, &terms(ODD_TEXT, None)).await.unwrap();
    store.ban("hour", &terms("spam", Some(3600))).await.unwrap();
    store.ban("over", &terms("spam", Some(0))).await.unwrap();
    let lasting = store.ban_of(ODD_TEXT).await.unwrap().unwrap();
    assert_eq!((&*lasting.player, &*lasting.reason, lasting.ends_at), (ODD_TEXT, ODD_TEXT, None));
    let hour = store.ban_of("hour").await.unwrap().unwrap();
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64;
    assert!((now - 600..=now).contains(&hour.banned_at), "times are in seconds: {hour:?}");
    assert_eq!(hour.ends_at, Some(hour.banned_at + 3600));
    assert_eq!(store.ban_of("over").await.unwrap(), None);
    assert_eq!(store.bans().await.unwrap().len(), 2);
    assert!(store.unban("hour").await.unwrap());
    assert!(!store.unban("hour").await.unwrap());
    assert_eq!(store.bans().await.unwrap(), [lasting]);
}
