//! Claims, fencing and batches.

use futures_util::future::join_all;
use pincer_store::{Character, Entry, Epoch, Error, MAX_DATA, Saved};
use serde_json::json;

use crate::{Calls, Fixture, ODD_TEXT, claim, entry, gold, purse, write, written};

crate::on_both!(
    a_save_outlives_the_process_and_slots_are_apart,
    odd_text_comes_back_as_it_went_in,
    a_new_guest_needs_no_claim_and_is_fenced_like_any_other,
    a_partly_stale_batch_writes_nothing_and_spares_other_rooms,
    a_claim_that_races_a_trade_sees_both_sides_or_neither,
    thousands_are_saved_in_one_batch_or_in_many,
    the_last_of_overlapping_saves_wins,
    a_bad_entry_fails_only_its_own_batch,
    an_unreadable_save_is_refused_and_fences_nobody,
    a_claim_alone_leaves_no_row_and_its_holder_may_still_save,
);

async fn a_save_outlives_the_process_and_slots_are_apart(fixture: &Fixture) {
    let store = fixture.open().await;
    let (first, second) = (store.claim("a", 0).await.unwrap(), store.claim("a", 1).await.unwrap());
    assert_eq!((first.saved, second.saved), (None, None));
    let other_slot = Entry { slot: 1, ..entry("a", second.epoch, 2) };
    write(&store, vec![entry("a", first.epoch, 1), other_slot]).await;
    store.close().await;

    let store = fixture.open().await;
    assert_eq!(store.claim("a", 0).await.unwrap().saved, Some(purse(1)));
    assert_eq!(store.claim("a", 1).await.unwrap().saved, Some(purse(2)));
    assert_eq!(store.claim("a", 2).await.unwrap().saved, None);
}

async fn odd_text_comes_back_as_it_went_in(fixture: &Fixture) {
    let store = fixture.open().await;
    let text = || ODD_TEXT.to_owned();
    let data = json!({ ODD_TEXT: [ODD_TEXT, 1e300, u64::MAX] }).to_string();
    let save = Character {
        name: text(),
        class: Some(text()),
        map: text(),
        at: [0.5, f64::NAN],
        fallbacks: vec![(text(), [1.0, 2.0])],
        data,
    };
    let epoch = claim(&store, ODD_TEXT).await;
    write(&store, vec![Entry { player: text(), save: save.clone(), ..entry("", epoch, 0) }]).await;
    assert_eq!(
        store.claim(ODD_TEXT, 0).await.unwrap().saved,
        Some(Character { at: [0.5, 0.0], ..save })
    );
    assert_eq!(store.claim("a", 0).await.unwrap().saved, None, "the id is not cut at its NUL");
    let stale = store.save(vec![entry(ODD_TEXT, epoch, 1)]).await.unwrap();
    assert_eq!(stale, Saved::Stale { players: vec![text()] });
}

async fn a_new_guest_needs_no_claim_and_is_fenced_like_any_other(fixture: &Fixture) {
    let store = fixture.open().await;
    write(&store, vec![entry("a", Epoch::NEW, 1)]).await;
    write(&store, vec![entry("a", Epoch::NEW, 2)]).await;
    assert_eq!(store.claim("a", 0).await.unwrap().saved, Some(purse(2)));
    let late = store.save(vec![entry("a", Epoch::NEW, 3)]).await.unwrap();
    assert_eq!(late, Saved::Stale { players: vec!["a".into()] });
    assert_eq!(gold(&store, "a").await, Some(2));
}

async fn a_partly_stale_batch_writes_nothing_and_spares_other_rooms(fixture: &Fixture) {
    let (old, new) = (fixture.open().await, fixture.open().await);
    let (giver, taker) = (claim(&old, "giver").await, claim(&old, "taker").await);
    write(&old, vec![entry("giver", giver, 1), entry("taker", taker, 0)]).await;
    assert_eq!(new.claim("giver", 0).await.unwrap().saved, Some(purse(1)));

    let (trade, elsewhere) = tokio::join!(
        old.save(vec![entry("giver", giver, 0), entry("taker", taker, 1)]),
        old.save(vec![entry("bystander", Epoch::NEW, 7)]),
    );
    assert_eq!(trade.unwrap(), Saved::Stale { players: vec!["giver".into()] });
    assert_eq!(elsewhere.unwrap(), written(&[]));
    assert_eq!((gold(&new, "giver").await, gold(&new, "taker").await), (Some(1), Some(0)));
    assert_eq!(gold(&new, "bystander").await, Some(7));
}

async fn a_claim_that_races_a_trade_sees_both_sides_or_neither(fixture: &Fixture) {
    let (old, new) = (fixture.open().await, fixture.open().await);
    for round in 0..60 {
        let (giver, taker) = (claim(&old, "giver").await, claim(&old, "taker").await);
        write(&old, vec![entry("giver", giver, 1), entry("taker", taker, 0)]).await;
        let rival = async {
            // Start at each stage of the save in turn.
            for _ in 0..round % 4 {
                new.get("nothing").await.unwrap();
            }
            new.claim("giver", 0).await.unwrap()
        };
        let trade = old.save(vec![entry("giver", giver, 0), entry("taker", taker, 1)]);
        let (traded, claimed) = tokio::join!(trade, rival);
        let moved = u32::from(matches!(traded.unwrap(), Saved::Written { .. }));
        assert_eq!(claimed.saved, Some(purse(1 - moved)));
        assert_eq!(gold(&new, "taker").await, Some(moved.into()));
    }
}

async fn thousands_are_saved_in_one_batch_or_in_many(fixture: &Fixture) {
    let store = fixture.open().await;
    let crowd =
        |bonus: u32| (0..2047_u32).map(move |n| entry(&format!("p{n}"), Epoch::NEW, n + bonus));
    write(&store, crowd(0).collect()).await;
    assert_eq!(gold(&store, "p2046").await, Some(2046));
    join_all(crowd(1).map(|entry| write(&store, vec![entry]))).await;
    for n in (0..2047).step_by(31) {
        assert_eq!(gold(&store, &format!("p{n}")).await, Some(n + 1));
    }
}

async fn the_last_of_overlapping_saves_wins(fixture: &Fixture) {
    let store = fixture.open().await;
    let epoch = claim(&store, "a").await;
    let twice = |n| vec![entry("a", epoch, 0), entry("a", epoch, n)];
    join_all((1..=20).map(|n| write(&store, twice(n)))).await;
    assert_eq!(gold(&store, "a").await, Some(20));

    // As if the next write had been given up on, and a later one had overtaken it.
    fixture.sql("UPDATE pincer_characters SET revision = revision + 2").await;
    write(&store, twice(21)).await;
    assert_eq!(gold(&store, "a").await, Some(20));
    write(&store, vec![entry("a", claim(&store, "a").await, 22)]).await;
    assert_eq!(gold(&store, "a").await, Some(22));
}

async fn a_bad_entry_fails_only_its_own_batch(fixture: &Fixture) {
    let store = fixture.open().await;
    let with = |data| Entry { save: Character { data, ..purse(0) }, ..entry("bad", Epoch::NEW, 0) };
    let string = |bytes: usize| format!("\"{}\"", "x".repeat(bytes - 2));
    let long_id = entry(&"x".repeat(5000), Epoch::NEW, 0);
    for bad in [with("{\0".into()), with(string(MAX_DATA + 1)), long_id] {
        let (failed, ()) = tokio::join!(
            store.save(vec![entry("roommate", Epoch::NEW, 1), bad]),
            write(&store, vec![with(string(MAX_DATA))]),
        );
        assert!(matches!(failed, Err(Error::Invalid(_))), "{failed:?}");
    }
    assert_eq!(gold(&store, "roommate").await, None);
}

async fn an_unreadable_save_is_refused_and_fences_nobody(fixture: &Fixture) {
    let store = fixture.open().await;
    let epoch = claim(&store, "a").await;
    write(&store, vec![entry("a", epoch, 1)]).await;
    fixture.sql("UPDATE pincer_characters SET data = '{\"gold\":'").await;
    assert!(matches!(store.claim("a", 0).await, Err(Error::Corrupt(_))));
    assert_eq!(store.export("a").await.unwrap().characters[0].data, "{\"gold\":");
    write(&store, vec![entry("a", epoch, 2)]).await;
    assert_eq!(store.claim("a", 0).await.unwrap().saved, Some(purse(2)));
}

async fn a_claim_alone_leaves_no_row_and_its_holder_may_still_save(fixture: &Fixture) {
    let store = fixture.open().await;
    let (older, newer) = (claim(&store, "a").await, claim(&store, "a").await);
    let saver = claim(&store, "saver").await;
    write(&store, vec![entry("saver", saver, 1)]).await;
    store.release("saver", 0, saver).await.unwrap();
    store.release("a", 0, older).await.unwrap();
    store.release_abandoned().await.unwrap();
    assert_eq!(fixture.count("SELECT count(*) FROM pincer_characters").await, 2);
    let stale = Saved::Stale { players: vec!["a".into()] };
    for epoch in [Epoch::NEW, older] {
        assert_eq!(store.save(vec![entry("a", epoch, 1)]).await.unwrap(), stale);
    }

    store.release("a", 0, newer).await.unwrap();
    let idler = claim(&store, "idler").await;
    fixture.sql("UPDATE pincer_characters SET saved_at = saved_at - 90000000").await;
    store.release_abandoned().await.unwrap();
    assert_eq!(fixture.count("SELECT count(*) FROM pincer_characters").await, 1);
    write(&store, vec![entry("idler", idler, 3)]).await;
    assert_eq!((gold(&store, "saver").await, gold(&store, "idler").await), (Some(1), Some(3)));
}
