//! Each call has a budget of its own, and what does not fit in a tick waits for the next.

use pincer_protocol::message::ErrorCode;
use pincer_room::{Command, Output, SeatId};
use serde_json::{Value, json};

use crate::table::{ADA, BOB, FIELD, Table, entrant};

/// `spend` takes the share of a call's budget that it is given.
const SCRIPT: &str = r#"
    local function spend(share) for _ = 1, 500000 * share do end end
    pincer.on.message(function(it) spend(it.data) print(it.name) end)
    pincer.on.request(function(it) spend(it.data) it.reply = it.name end)"#;

fn with_ada_and_bob(script: &str) -> Table {
    let mut table = Table::with_ada(FIELD, script);
    table.join(BOB, entrant("bob"));
    table
}

fn tell(table: &mut Table, seat: SeatId, name: &str, share: f64) {
    table.room.apply(Command::Message { seat, name: name.into(), data: json!(share).into() });
}

fn ask(table: &mut Table, seat: SeatId, share: f64) {
    let (name, data) = ("done".into(), json!(share).into());
    table.room.apply(Command::Request { seat, id: 1, name, data });
}

fn replies(table: &mut Table, seat: SeatId) -> Vec<Value> {
    table.inbox(seat).into_iter().filter(|it| it["type"] == "reply").collect()
}

#[test]
fn a_listener_is_not_cut_short_for_what_other_calls_have_spent() {
    let mut table = with_ada_and_bob(SCRIPT);
    (0..14).for_each(|_| tell(&mut table, ADA, "search", 0.07));
    tell(&mut table, ADA, "give", 0.9);
    table.run(1);
    assert_eq!(table.printed().last().unwrap(), "give");
}

#[test]
fn a_cheap_listener_runs_after_one_that_takes_nearly_a_whole_budget() {
    let script = format!("{SCRIPT} pincer.on.message(function() spend(0.05) print('cheap') end)");
    let mut table = with_ada_and_bob(&script);
    tell(&mut table, ADA, "costly", 0.99);
    assert_eq!(table.printed(), ["costly", "cheap"]);
}

#[test]
fn messages_that_do_not_fit_wait_in_order_and_a_cheap_player_is_served_first() {
    let mut table = with_ada_and_bob(SCRIPT);
    (0..6).for_each(|n| tell(&mut table, ADA, &format!("ada{n}"), 0.6));
    (0..3).for_each(|n| tell(&mut table, BOB, &format!("bob{n}"), 0.001));
    table.run(1);
    assert_eq!(table.printed(), ["ada0", "ada1"]);
    table.run(1);
    assert_eq!(table.printed(), ["ada2", "bob0", "bob1", "bob2", "ada3"]);
    table.run(2);
    assert_eq!(table.printed(), ["ada4", "ada5"]);
}

#[test]
fn what_waits_is_heard_before_its_sender_leaves() {
    let mut table =
        with_ada_and_bob(&format!("{SCRIPT} pincer.on.leave(function() print('bye') end)"));
    (0..4).for_each(|n| tell(&mut table, ADA, &n.to_string(), 0.6));
    table.leave(ADA);
    assert_eq!(table.printed(), ["0", "1", "2", "3", "bye"]);
}

#[test]
fn a_request_that_waits_is_not_answered_to_a_later_connection() {
    let mut table = with_ada_and_bob(SCRIPT);
    (0..2).for_each(|_| tell(&mut table, BOB, "busy", 0.6));
    ask(&mut table, ADA, 0.0);
    table.apply(Command::Resume { seat: ADA });
    table.run(3);
    assert_eq!(replies(&mut table, ADA), [Value::Null; 0]);
}

#[test]
fn a_player_whose_calls_overrun_is_slowed_and_then_dropped_and_nobody_else_is() {
    let mut table = with_ada_and_bob(SCRIPT);
    (0..10).for_each(|_| ask(&mut table, ADA, 2.0));
    for _ in 0..20 {
        ask(&mut table, BOB, 0.001);
        table.run(1);
    }
    assert!(replies(&mut table, BOB).iter().map(|it| &it["data"]).eq([&json!("done"); 20]));
    let failed = replies(&mut table, ADA);
    assert!(failed.len() == 5 && failed.iter().all(|it| it["error"].is_string()), "{failed:?}");

    (0..1024).for_each(|_| ask(&mut table, ADA, 2.0));
    table.run(1);
    let outputs = table.outputs();
    let [Output::Gone { seat: ADA, character: Some(_), why: Some(why) }] = &outputs[..] else {
        panic!("{outputs:?}");
    };
    assert_eq!(why.code, ErrorCode::RateLimited);
}

#[test]
fn timers_that_do_not_fit_ring_later_in_order() {
    let script = format!(
        "{SCRIPT} pincer.on.start(function() for n = 1, 4 do pincer.after(0, 'work', n) end end)
         pincer.on.timer(function(it) spend(0.6) print(it.data) end)"
    );
    let mut table = Table::new(FIELD, &script);
    table.run(1);
    assert_eq!(table.printed(), ["1", "2"]);
    table.run(1);
    assert_eq!(table.printed(), ["3", "4"]);
}

#[test]
fn every_leave_runs_however_many_come_at_once_or_have_overrun() {
    let script = format!(
        "{SCRIPT} pincer.on.leave(function(it)
            spend(if pincer.player(it.hero).name == 'bad' then 2 else 0.2)
            pincer.saved(it.hero).banked = true
        end)"
    );
    let mut table = Table::new(FIELD, &script);
    let seats = || (10..60).map(SeatId);
    seats().for_each(|seat| table.join(seat, entrant(if seat.0 < 15 { "bad" } else { "good" })));
    seats().for_each(|seat| table.room.apply(Command::Leave { seat }));
    assert!(table.room.is_busy() && table.room.is_heavy());
    table.run(1);
    let is_banked = |it: &&Output| matches!(it, Output::Gone { character: Some(it), .. } if it.data == r#"{"banked":true}"#);
    assert_eq!(table.outputs().iter().filter(is_banked).count(), 45);
    table.run(8);
    assert!(!table.room.is_busy());
}
