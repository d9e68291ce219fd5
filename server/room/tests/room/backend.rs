//! The date, endpoints, topics and tells.

use pincer_room::limits::{PUBLISHES_PER_SECOND, TELLS_PER_SECOND};
use pincer_room::{Command, Envelope, HttpAnswer, HttpCall, Opening, Output};
use serde_json::{Value, json};

use crate::table::{ADA, FIELD, Table, blueprint};

fn envelope(name: &str, data: Value) -> Envelope {
    Envelope { name: name.into(), data: data.into(), room: Some("ELSE".into()) }
}

#[test]
fn the_date_is_known_at_the_start_and_runs_exactly_even_in_a_pause() {
    let script = r#"
        pincer.on.start(function() print(pincer.now()) pincer.pause(true) end)
        pincer.on.topic(function() print(pincer.now()) end)
    "#;
    let game = blueprint(&format!("tick_rate = 30\n{FIELD}"), script);
    let mut table = Table::open(game, Opening { date: 1_800_000_000_500, ..Opening::default() });
    table.run(90);
    table.apply(Command::Topic(envelope("tick", Value::Null)));
    table.room.apply(Command::Date(5000));
    table.apply(Command::Topic(envelope("tick", Value::Null)));
    assert_eq!(table.printed(), ["1800000000.5", "1800000003.5", "5"]);
}

#[test]
fn each_answer_comes_once_with_what_its_call_kept() {
    let script = r#"
        pincer.on.message("buy", function(event) pincer.http("shop", { sku = 7 }, "paid", event.data) end)
        pincer.on.http("paid", function(event) print(event.data, event.status, event.value, event.error) end)
    "#;
    let mut table = Table::with_ada(FIELD, script);
    let with = |body: &str| HttpAnswer { status: Some(200), body: body.into(), error: None };
    let answers = [
        (with(r#"{"order":12345678901234567890}"#), r#"200 {"order":"12345678901234567890"} nil"#),
        (with("ok"), "200 ok nil"),
        (with(""), "200 nil nil"),
        (HttpAnswer::failed("slow"), "nil nil slow"),
    ];
    for (kept, (answer, heard)) in answers.into_iter().enumerate() {
        table.tell(ADA, "buy", kept.into());
        let [Output::Http(HttpCall { ticket, endpoint, body })] = &table.outputs()[..] else {
            panic!("no call");
        };
        assert_eq!((endpoint.as_str(), body.as_str()), ("shop", r#"{"sku":7}"#));
        table.apply(Command::HttpAnswer { ticket: *ticket, answer: answer.clone() });
        table.apply(Command::HttpAnswer { ticket: *ticket, answer });
        assert_eq!(table.printed(), [format!("{kept} {heard}")]);
    }
}

#[test]
fn a_url_or_a_hero_in_place_of_a_name_is_an_error() {
    let script = r#"
        pincer.on.message("url", function() pincer.http("http://127.0.0.1/hunter2", {}) end)
        pincer.on.message("hero", function(event) pincer.mail(event.hero, "gift") end)
        pincer.on.message("large", function() pincer.publish("news", string.rep("x", 5000)) end)
    "#;
    let mut table = Table::with_ada(FIELD, script);
    for (name, cause) in [("url", "never a URL"), ("hero", "a player's id"), ("large", "4096")] {
        table.send(ADA, name);
        let error = table.errors().concat();
        assert!(error.contains(cause) && !error.contains("hunter2"), "{error}");
    }
    assert_eq!(table.outputs(), []);
}

#[test]
fn a_listener_that_is_undone_sends_nothing() {
    let script = r#"
        pincer.on.message(function()
            pincer.http("shop", {})
            pincer.publish("news")
            pincer.tell("id:bob", "hello")
            pincer.mail("id:bob", "gift")
            error("no")
        end)
    "#;
    let mut table = Table::with_ada(FIELD, script);
    table.send(ADA, "go");
    assert_eq!((table.outputs(), table.errors().len()), (vec![], 1));
}

#[test]
fn publishes_and_tells_past_their_rates_say_so_and_come_back() {
    let script = r#"
        pincer.on.message(function()
            local published, told = 0, 0
            while pincer.publish("news") do published += 1 end
            while pincer.tell("id:bob", "hello") do told += 1 end
            print(published, told)
        end)
    "#;
    let mut table = Table::with_ada(FIELD, script);
    for seconds in [10, 1] {
        table.send(ADA, "flood");
        let (published, told) = (seconds * PUBLISHES_PER_SECOND, seconds * TELLS_PER_SECOND);
        assert_eq!(table.printed(), [format!("{published} {told}")]);
        assert_eq!(table.outputs().len() as u32, published + told);
        table.run(19);
    }
}

#[test]
fn a_tell_goes_to_its_listener_or_else_to_the_client() {
    let script = r#"pincer.on.tell("invite", function(event) print(event.data, event.room) end)"#;
    let mut table = Table::with_ada(FIELD, script);
    for name in ["invite", "whisper"] {
        table.apply(Command::Tell { seat: ADA, envelope: envelope(name, json!("hi")) });
    }
    assert_eq!(table.printed(), ["hi ELSE"]);
    assert_eq!(table.inbox(ADA), [json!({"type": "message", "name": "whisper", "data": "hi"})]);
}
