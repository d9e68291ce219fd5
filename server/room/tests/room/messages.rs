//! Fields, messages, requests and chat.

use pincer_protocol::message::ChatReach;
use pincer_room::{Command, SeatId};
use serde_json::{Value, json};

use crate::table::{ADA, BOB, EVE, FIELD, Table, entrant};

/// Ada, Bob beside her, and Eve far off.
fn three(script: &str) -> Table {
    let apart = "pincer.on.join(function(it) if it.name == 'eve' then pincer.teleport(it.hero, { at = { 35, 5 } }) end end)";
    let mut table = Table::with_ada(FIELD, &format!("{script}\n{apart}"));
    table.join(BOB, entrant("bob"));
    table.join(EVE, entrant("eve"));
    table
}

fn heard(table: &mut Table, seat: SeatId, key: &str) -> Value {
    table.inbox(seat).iter().map(|message| message[key].clone()).collect()
}

#[test]
fn fields_reach_their_audience_and_cost_nothing_while_unchanged() {
    let mut table = three(
        r#"pincer.on.message("set", function(it)
            pincer.set_field(it.hero, "title", "Dame")
            pincer.set_field(it.hero, "gold", 7, "owner")
            pincer.set_room_field("wave", { number = 2 })
            print(pincer.field(it.hero, "gold"), pincer.room_field("wave"))
        end)
        pincer.on.message("clear", function(it)
            pincer.set_field(it.hero, "title", "secret", "owner")
            pincer.set_field(it.hero, "gold", nil, "owner")
            pincer.set_room_field("wave", nil)
        end)"#,
    );
    let ada = table.hero(ADA).id;
    let told = |table: &mut Table, seat| {
        let replica = &table.client(seat).replica;
        json!([
            replica.details(ada).map(|it| &it.fields),
            replica.own_details().fields,
            replica.room().fields
        ])
    };
    table.send(ADA, "set");
    assert_eq!(
        told(&mut table, ADA),
        json!([{ "title": "Dame" }, { "gold": 7 }, { "wave": { "number": 2 } }])
    );
    assert_eq!(
        told(&mut table, BOB),
        json!([{ "title": "Dame" }, {}, { "wave": { "number": 2 } }])
    );
    table.send(ADA, "set");
    assert!(!table.client(ADA).snapshot.contains(&b'{'));
    assert_eq!(table.printed(), [r#"7 {"number":2}"#; 2]);

    table.send(ADA, "clear");
    assert_eq!(told(&mut table, ADA), json!([null, { "title": "secret" }, {}]));
    assert_eq!(told(&mut table, BOB), json!([null, {}, {}]));
}

#[test]
fn messages_go_to_one_to_those_near_or_to_all() {
    let mut table = three(
        r#"pincer.on.join(function(it) pincer.send(it.hero, "hello") end)
        pincer.on.message(function(it)
            pincer.send(it.hero, "one", it.data)
            pincer.send_near(it.hero, 5, "near")
            pincer.send_all("all")
        end)"#,
    );
    table.apply(Command::Message {
        seat: ADA,
        name: "shout".into(),
        data: json!({ "a": [1, 2.5] }).into(),
    });
    assert_eq!(table.client(ADA).inbox[1]["data"], json!({ "a": [1, 2.5] }));
    assert_eq!(heard(&mut table, ADA, "name"), json!(["hello", "one", "near", "all"]));
    assert_eq!(heard(&mut table, BOB, "name"), json!(["hello", "near", "all"]));
    assert_eq!(heard(&mut table, EVE, "name"), json!(["hello", "all"]));
}

#[test]
fn every_request_is_answered_once() {
    let script = r#"
        pincer.on.request("double", function(it) it.reply = it.data * 2 end)
        pincer.on.request("deny", function(it) it.error = "No gold." end)
        pincer.on.request("crash", function() error("oops") end)
        pincer.on.request("forget", function(it) it.defer = true end)
        pincer.on.request("later", function(it) it.defer = true pincer.after(1, "now", it.request) end)
        pincer.on.timer(function(it) pincer.reply(it.data, "at last") pincer.reply(it.data, "again") end)"#;
    let mut table = Table::with_ada(FIELD, script);
    for (id, name) in (1..).zip(["double", "deny", "crash", "unknown", "forget", "later"]) {
        table.apply(Command::Request { seat: ADA, id, name: name.into(), data: json!(21).into() });
    }
    table.run(200);
    let replies = table.inbox(ADA).into_iter().filter(|it| it["type"] == "reply");
    let replies: Value = replies.map(|it| json!([it["id"], it["data"], it["error"]])).collect();
    let expected = json!([
        [1, 42, null],
        [2, null, "No gold."],
        [3, null, "the game's script failed"],
        [4, null, "the game has no request \"unknown\""],
        [6, "at last", null],
        [5, null, "the game did not answer"],
    ]);
    assert_eq!(replies, expected);
}

#[test]
fn chat_is_near_or_room_wide_and_can_be_filtered() {
    let mut table = three(
        r#"pincer.on.chat(function(chat)
            chat.cancel = chat.text == "/secret"
            chat.text = string.gsub(chat.text, "darn", "*\n*")
        end)"#,
    );
    for (text, to) in
        [("psst", ChatReach::Near), ("/secret", ChatReach::Room), ("darn it", ChatReach::Room)]
    {
        table.apply(Command::Chat { seat: ADA, text: text.into(), to });
    }
    assert_eq!(table.client(BOB).inbox[0]["name"], "ada");
    assert_eq!(heard(&mut table, BOB, "text"), json!(["psst", "* * it"]));
    assert_eq!(heard(&mut table, EVE, "text"), json!(["* * it"]));
}

#[test]
fn a_line_that_is_too_long_gets_a_notice_and_is_not_said() {
    let mut table = three("");
    for length in [280, 281] {
        table.apply(Command::Chat { seat: ADA, text: "蟹".repeat(length), to: ChatReach::Room });
    }
    assert_eq!(heard(&mut table, BOB, "text"), json!(["蟹".repeat(280)]));
    assert_eq!(table.inbox(ADA).iter().filter(|it| it["code"] == "chat_limited").count(), 1);
}

#[test]
fn chat_is_limited_to_a_burst_and_then_a_line_a_second() {
    let mut table = three("");
    for _ in 0..101 {
        table.apply(Command::Chat { seat: ADA, text: "hi".into(), to: ChatReach::Room });
    }
    assert_eq!(table.inbox(BOB).len(), 5 + 5);
    assert_eq!(table.inbox(ADA).iter().filter(|it| it["code"] == "chat_limited").count(), 91);
}
