//! Scripts' calls within batches.

use pincer_store::{Batch, Call, Epoch, Reply, Request, Saved, Score};
use serde_json::{Value, json};

use crate::{Calls, Fixture, call, claim, entry, gold, replies};

crate::on_both!(
    calls_run_in_order_and_a_bad_one_fails_alone,
    a_batch_that_is_sent_again_counts_once_and_gets_the_same_replies,
    a_stale_claim_keeps_its_batch_out_of_the_store,
    a_board_reads_the_same_within_a_batch_as_call_by_call,
    servers_that_write_the_same_keys_in_opposite_orders_both_get_through,
);

fn get(key: &str) -> Call {
    call(Request::Get { key: key.into() })
}

fn set(key: &str, json: &str) -> Call {
    call(Request::Set { key: key.into(), json: json.into() })
}

fn add(key: &str, amount: i64) -> Call {
    call(Request::Add { key: key.into(), amount })
}

fn only(calls: impl IntoIterator<Item = Call>) -> Batch {
    Batch { calls: calls.into_iter().collect(), ..Batch::default() }
}

async fn calls_run_in_order_and_a_bad_one_fails_alone(fixture: &Fixture) {
    let store = fixture.open().await;
    let calls = [get("k"), add("k", 2), set("k", "[]"), add("k", 1), get("k"), add("n", 1 << 60)];
    let batch = Batch { entries: vec![entry("a", Epoch::NEW, 1)], ..only(calls) };
    let found = Vec::from_iter(replies(&store, batch).await.into_iter().map(Result::ok));
    let json = |text: &str| Some(Reply::Json(text.into()));
    assert_eq!(found, [json("null"), Some(Reply::Sum(2)), json("[]"), None, json("[]"), None]);
    assert_eq!((gold(&store, "a").await, store.get("k").await), (Some(1), Ok(json!([]))));
    assert_eq!(fixture.count("SELECT count(*) FROM pincer_values").await, 1);
}

async fn a_batch_that_is_sent_again_counts_once_and_gets_the_same_replies(fixture: &Fixture) {
    let (store, other) = (fixture.open().await, fixture.open().await);
    let mut batch = only([get("n"), add("n", 5), set("k", "\"x\""), add("k", 1)]);
    let first = replies(&store, batch.clone()).await;
    other.add("n", 100).await.unwrap();
    other.set("k", &json!(7)).await.unwrap();

    batch.calls.extend([add("n", 1), get("k")]);
    let again = replies(&store, batch.clone()).await;
    assert!(again[0].is_err(), "a read does not see a later write");
    assert_eq!(again[1..4], first[1..]);
    assert_eq!(again[4..], [Ok(Reply::Sum(106)), Ok(Reply::Json("7".into()))]);
    let _ = other.save_for(store.run(), batch).await.unwrap();
    assert_eq!(store.get("n").await.unwrap(), 106);

    let last = add("n", 1);
    replies(&store, Batch { answered: last.number, ..only([last]) }).await;
    let old = "SELECT count(*) FROM pincer_receipts WHERE outcomes LIKE '%:106%'";
    assert_eq!(fixture.count(old).await, 0, "old receipts are dropped");
}

async fn a_stale_claim_keeps_its_batch_out_of_the_store(fixture: &Fixture) {
    let store = fixture.open().await;
    let (old, _) = (claim(&store, "a").await, claim(&store, "a").await);
    let deposit = Batch { entries: vec![entry("a", old, 0)], ..only([add("vault", 1)]) };
    let (deposit, elsewhere) = tokio::join!(store.save(deposit), store.add("other", 3));
    assert_eq!((deposit, elsewhere), (Ok(Saved::Stale { players: vec!["a".into()] }), Ok(3)));
    assert_eq!(store.get("vault").await.unwrap(), Value::Null);
}

async fn a_board_reads_the_same_within_a_batch_as_call_by_call(fixture: &Fixture) {
    let store = fixture.open().await;
    let requests = |board: &str| {
        Vec::from_iter((0..60_i64).flat_map(|n| {
            let (player, name) = (format!("p{}", n * 5 % 9), format!("try {n}"));
            let score = Score { player, name, score: n * 7 % 5 + n / 20 };
            let top = Request::Top { board: board.into(), count: 1 + n as u32 % 4 };
            [Request::Submit { board: board.into(), score }, top]
        }))
    };
    let (mut singly, mut together) = (Vec::new(), Vec::new());
    for request in requests("singly") {
        singly.push(store.ask(request).await);
    }
    for part in requests("together").chunks(34) {
        together.extend(replies(&store, only(part.iter().cloned().map(call))).await);
    }
    assert_eq!(singly, together);
    assert_eq!(store.top("singly", 9).await, store.top("together", 9).await);
}

async fn servers_that_write_the_same_keys_in_opposite_orders_both_get_through(fixture: &Fixture) {
    let (one, other) = (fixture.open().await, fixture.open().await);
    let adds = || (0..200).map(|n| add(&format!("k{n}"), 1));
    for _ in 0..3 {
        tokio::join!(replies(&one, only(adds())), replies(&other, only(adds().rev())));
    }
    assert_eq!(fixture.count("SELECT count(*) FROM pincer_values WHERE value = '6'").await, 200);
}
