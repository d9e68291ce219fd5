//! Mail to players.

use futures_util::future::join_all;
use pincer_store::{
    Batch, Entry, Error, Letter, MAX_WAITING_MAIL, Mail, Mailbox, Reply, Request, Saved, Store,
    journal,
};
use serde_json::json;

use crate::{Calls, Fixture, ODD_TEXT, call, claim, entry, gold, on_both, replies};

on_both!(
    a_key_counts_once_for_each_player_whoever_sends_it,
    a_letter_is_taken_with_its_save_and_only_once,
    a_stale_batch_neither_takes_nor_sends,
    a_full_mailbox_refuses_only_new_mail_from_that_sender,
    export_and_deletion_cover_mail,
);

pub(crate) fn mail(player: &str, key: Option<&str>) -> Mail {
    Mail { player: player.into(), name: "gift".into(), json: "5".into(), key: key.map(Into::into) }
}

pub(crate) async fn waiting(store: &Store, player: &str) -> Vec<Letter> {
    let read = Request::ReadMail(vec![Mailbox { player: player.into(), skip: Vec::new() }]);
    let Ok(Reply::Mail(letters)) = store.ask(read).await else { panic!() };
    letters
}

fn taking(letter: &Letter, entry: Entry) -> Batch {
    let take = Request::TakeMail { player: letter.mail.player.clone(), id: letter.id.clone() };
    Batch { entries: vec![entry], calls: vec![call(take)], ..Batch::default() }
}

fn sending(mail: impl IntoIterator<Item = Mail>) -> Batch {
    let calls = mail.into_iter().map(|mail| call(Request::SendMail(mail)));
    Batch { calls: calls.collect(), ..Batch::default() }
}

async fn a_key_counts_once_for_each_player_whoever_sends_it(fixture: &Fixture) {
    let stores = [fixture.open().await, fixture.open().await];
    let odd = Mail { name: ODD_TEXT.into(), ..mail(ODD_TEXT, Some(ODD_TEXT)) };
    let posts = join_all((0..8).map(|n| stores[n % 2].post(&odd))).await;
    assert_eq!(posts.into_iter().filter(|it| !it.as_ref().unwrap().is_duplicate).count(), 1);

    let (keyless, others) = (mail(ODD_TEXT, None), mail("bob", Some(ODD_TEXT)));
    let batch = sending([odd.clone(), others.clone(), others, keyless.clone(), keyless.clone()]);
    for _ in 0..2 {
        assert!(replies(&stores[0], batch.clone()).await.iter().all(Result::is_ok));
    }
    let mut letters =
        Vec::from_iter(waiting(&stores[1], ODD_TEXT).await.into_iter().map(|it| it.mail));
    letters.sort_by_key(|it| it.key.is_none());
    assert_eq!(letters, [odd, keyless.clone(), keyless]);
    assert_eq!(waiting(&stores[1], "bob").await.len(), 1);
}

async fn a_letter_is_taken_with_its_save_and_only_once(fixture: &Fixture) {
    let (store, rival) = (fixture.open().await, fixture.open().await);
    store.post(&mail("ada", Some("k"))).await.unwrap();
    let letter = waiting(&store, "ada").await.remove(0);
    let batch = taking(&letter, entry("ada", claim(&store, "ada").await, 5));
    // The second is as after a commit whose answer was lost.
    for _ in 0..2 {
        assert!(replies(&store, batch.clone()).await[0].is_ok());
    }
    let other_slot = rival.claim("ada", 1).await.unwrap().epoch;
    let late = taking(&letter, Entry { slot: 1, ..entry("ada", other_slot, 5) });
    assert_eq!(rival.save(late).await, Ok(Saved::Stale { players: vec!["ada".into()] }));

    store.forget_taken_mail().await.unwrap();
    let again = store.post(&mail("ada", Some("k"))).await.unwrap();
    assert!(again.is_duplicate && again.is_delivered && waiting(&store, "ada").await.is_empty());
    assert_eq!(store.export("ada").await.unwrap().characters.len(), 1);
}

async fn a_stale_batch_neither_takes_nor_sends(fixture: &Fixture) {
    let store = fixture.open().await;
    store.post(&mail("ada", Some("k"))).await.unwrap();
    let (letter, epoch) = (waiting(&store, "ada").await.remove(0), claim(&store, "ada").await);
    let mut batch = taking(&letter, Entry { may_have_traded: false, ..entry("ada", epoch, 5) });
    batch.calls.extend(sending([mail("bob", None)]).calls);
    claim(&store, "ada").await;
    assert!(matches!(store.save(batch.clone()).await, Ok(Saved::Stale { .. })));
    journal::keep(fixture.scratch.path(), &store, &[batch]).unwrap();
    journal::replay(fixture.scratch.path(), &store).await.unwrap();
    assert_eq!(
        (waiting(&store, "ada").await, waiting(&store, "bob").await),
        (vec![letter], vec![])
    );
}

async fn a_full_mailbox_refuses_only_new_mail_from_that_sender(fixture: &Fixture) {
    let store = fixture.open().await;
    let keys = (0..=MAX_WAITING_MAIL).chain([0]).map(|n| n.to_string());
    let batch = sending(keys.map(|key| mail("ada", Some(&key))));
    let refused = replies(&store, batch).await.into_iter().enumerate().filter(|it| it.1.is_err());
    assert_eq!(Vec::from_iter(refused.map(|(index, _)| index)), [MAX_WAITING_MAIL]);
    let oldest = waiting(&store, "ada").await.into_iter().map(|it| it.mail.key.unwrap());
    assert!(oldest.eq((0..64).map(|n| n.to_string())));
    assert!(!store.post(&mail("ada", Some("purchase"))).await.unwrap().is_duplicate);

    fixture.sql("UPDATE pincer_mail SET sender = 'admin'").await;
    assert!(matches!(store.post(&mail("ada", Some("more"))).await, Err(Error::Refused(_))));
    assert!(store.post(&mail("ada", Some("purchase"))).await.unwrap().is_duplicate);
}

async fn export_and_deletion_cover_mail(fixture: &Fixture) {
    let store = fixture.open().await;
    for key in ["first", "second"] {
        store.post(&mail("ada", Some(key))).await.unwrap();
    }
    let (letters, epoch) = (waiting(&store, "ada").await, claim(&store, "ada").await);
    replies(&store, taking(&letters[0], entry("ada", epoch, 5))).await;
    let exported = store.export("ada").await.unwrap().mail;
    let exported = exported.iter().map(|it| json!([it.key, it.data, it.delivered_at.is_some()]));
    assert!(exported.eq([json!(["first", null, true]), json!(["second", 5, false])]));

    assert!(store.delete("ada").await.unwrap() && store.export("ada").await.unwrap().is_empty());
    // The hero that is still in a room spoils neither that room, nor mail for its successor.
    store.post(&mail("ada", Some("third"))).await.unwrap();
    let third = waiting(&store, "ada").await;
    for letter in [&letters[1], &third[0]] {
        replies(&store, taking(letter, entry("ada", epoch, 10))).await;
    }
    assert_eq!((gold(&store, "ada").await, waiting(&store, "ada").await), (None, third));
}
