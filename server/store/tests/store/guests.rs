//! Guests who sign in.

use pincer_store::{Entry, Epoch, Error, MovedSlot, Saved, Score, Store};

use crate::mail::{mail, waiting};
use crate::{Calls, Fixture, entry, on_both, write};

on_both!(
    an_account_gets_all_that_the_guest_had_and_loses_nothing,
    a_sign_in_that_cannot_finish_changes_nothing,
    a_guest_goes_to_one_account_and_is_never_written_again,
);

async fn save(store: &Store, player: &str, slot: u8, gold: u32) -> Epoch {
    let epoch = store.claim(player, slot).await.unwrap().epoch;
    write(store, vec![Entry { slot, ..entry(player, epoch, gold) }]).await;
    epoch
}

/// Each character's slot and gold.
async fn purses(store: &Store, player: &str) -> Vec<(i64, u64)> {
    let characters = store.export(player).await.unwrap().characters;
    characters.iter().map(|it| (it.slot, it.data["gold"].as_u64().unwrap())).collect()
}

async fn an_account_gets_all_that_the_guest_had_and_loses_nothing(fixture: &Fixture) {
    let store = fixture.open().await;
    for (player, slot, gold) in [("guest", 0, 1), ("guest", 1, 2), ("user", 0, 3)] {
        save(&store, player, slot, gold).await;
        store.post(&mail(player, Some("welcome"))).await.unwrap();
        let score = Score { player: player.into(), name: "ada".into(), score: (10 - gold).into() };
        store.submit("best", &score).await.unwrap();
    }
    for _ in 0..2 {
        let moved = store.sign_in("guest", "user", 16).await.unwrap().unwrap();
        assert_eq!(moved, [MovedSlot { from: 0, to: 2 }, MovedSlot { from: 1, to: 1 }]);
    }
    assert_eq!(purses(&store, "user").await, [(0, 3), (1, 2), (2, 1)]);
    let top = store.top("best", 5).await.unwrap();
    assert_eq!(top, [Score { player: "user".into(), name: "ada".into(), score: 9 }]);
    assert!(store.export("guest").await.unwrap().is_empty());

    assert!(store.post(&mail("guest", Some("welcome"))).await.unwrap().is_duplicate);
    assert_eq!(store.post(&mail("guest", Some("late"))).await.unwrap().player, "user");
    let names = waiting(&store, "user").await.into_iter().map(|it| it.mail.name);
    assert_eq!(Vec::from_iter(names), ["gift", "gift", "signed_in", "gift"]);
    assert_eq!(store.export("user").await.unwrap().guests, ["guest"]);
    assert!(store.delete("user").await.unwrap() && store.export("user").await.unwrap().is_empty());
}

async fn a_sign_in_that_cannot_finish_changes_nothing(fixture: &Fixture) {
    let store = fixture.open().await;
    for (player, slot) in [("guest", 0), ("guest", 1), ("user", 1)] {
        save(&store, player, slot, 1).await;
    }
    assert!(matches!(store.sign_in("guest", "user", 2).await, Err(Error::Refused(_))));
    // It fails after the characters have moved.
    fixture.sql("ALTER TABLE pincer_scores RENAME TO aside").await;
    assert!(store.sign_in("guest", "user", 16).await.is_err());
    fixture.sql("ALTER TABLE aside RENAME TO pincer_scores").await;
    assert_eq!((purses(&store, "guest").await.len(), purses(&store, "user").await.len()), (2, 1));
    assert!(store.claim("guest", 0).await.is_ok());
}

async fn a_guest_goes_to_one_account_and_is_never_written_again(fixture: &Fixture) {
    let (store, rival) = (fixture.open().await, fixture.open().await);
    let epoch = save(&store, "guest", 0, 7).await;
    let race = tokio::join!(store.sign_in("guest", "one", 16), rival.sign_in("guest", "two", 16));
    assert!(matches!(race, (Ok(Some(_)), Ok(None)) | (Ok(None), Ok(Some(_)))));
    assert_eq!([purses(&store, "one").await, purses(&store, "two").await].concat(), [(0, 7)]);

    for epoch in [epoch, Epoch::NEW] {
        let late = store.save(vec![entry("guest", epoch, 7)]).await;
        assert_eq!(late, Ok(Saved::Stale { players: vec!["guest".into()] }));
    }
    assert!(matches!(store.claim("guest", 0).await, Err(Error::Refused(_))));
}
