//! Joining, leaving, being away, and watching.

use pincer_protocol::Input;
use pincer_protocol::message::{ErrorCode, Look};
use pincer_room::{Command, Entrant, Output, SeatId, Spectator};
use serde_json::json;

use crate::table::{ADA, BOB, EVE, FIELD, Table, entrant};

fn refusal(output: &Output) -> (ErrorCode, &str) {
    let Output::Gone { why: Some(why), .. } = output else { panic!("{output:?}") };
    (why.code, &why.message)
}

#[test]
fn commands_for_an_empty_seat_change_nothing() {
    let mut table = Table::with_ada(FIELD, "");
    table.join(BOB, entrant("bob"));
    table.leave(BOB);
    for seat in [BOB, SeatId(99)] {
        table.room.apply(Command::Input { seat, input: Input::default() });
        table.room.apply(Command::Inspect { seat, on: true });
        table.room.apply(Command::Resume { seat });
        table.apply(Command::Leave { seat });
    }
    table.join(ADA, entrant("a second ada"));
    assert_eq!((table.outputs(), table.room.hero_count()), (vec![], 1));
    assert!(table.room.step(|_| {}).seat(BOB).is_none());
}

#[test]
fn inspections_go_to_those_who_ask() {
    let mut table =
        Table::with_ada(&format!("{FIELD}spawns = [{{ kind = 'wolf', at = [9, 5] }}]"), "");
    table.join(BOB, entrant("bob"));
    table.room.apply(Command::Inspect { seat: ADA, on: true });
    let tick = table.room.step(|_| {});
    assert!(tick.seat(ADA).unwrap().inspection.as_ref().unwrap().contains(r#""state":"idle""#));
    assert_eq!(tick.seat(BOB).unwrap().inspection, None);
}

#[test]
fn the_script_sees_who_joins_and_may_refuse() {
    let script = r#"pincer.on.join(function(join)
        local player = pincer.player(join.hero)
        print(join.name, join.class, join.new, player.id, player.claims.rank)
        if join.data ~= "open sesame" then join.refuse = "Say the word.\n" end
    end)
    pincer.on.leave(function() print("left") end)"#;
    let mut table = Table::new(&format!("{FIELD}classes.mage = {{}}"), script);
    let (data, claims) = (json!("open sesame"), json!({ "rank": 3 }));
    table.join(ADA, Entrant { data, claims, class: Some("Mage".into()), ..entrant("ada") });
    table.join(BOB, entrant("bob"));
    table.join(EVE, Entrant { class: Some("thief".into()), ..entrant("eve") });
    assert_eq!(table.printed(), ["ada mage true id:ada 3", "bob nil true id:bob nil"]);
    let outputs = table.outputs();
    assert_eq!(refusal(&outputs[0]), (ErrorCode::Refused, "Say the word."));
    assert!(matches!(outputs[0], Output::Gone { character: None, .. }));
    assert_eq!(refusal(&outputs[1]).0, ErrorCode::UnknownClass);
    assert_eq!(table.seen("hero").len(), 1);
}

#[test]
fn a_resumed_player_has_the_same_hero_and_the_messages_that_it_missed() {
    let script = r#"
        pincer.on.away(function(event)
            print("away", pincer.player(event.hero).away)
            for n = 1, 300 do pincer.send(event.hero, "news", n) end
        end)
        pincer.on.resume(function() print("back") end)"#;
    let mut table = Table::with_ada(FIELD, script);
    table.walk(ADA, [1.0, 0.0], 5);
    let before = table.hero(ADA);
    table.apply(Command::Away { seat: ADA });
    assert!(table.room.step(|_| {}).seat(ADA).is_none());
    table.apply(Command::Resume { seat: ADA });
    assert_eq!((table.hero(ADA), table.client(ADA).replica.ack()), (before, 0));
    let news = table.inbox(ADA);
    assert_eq!((news.len(), &news[255]["data"]), (256, &json!(300)));
    table.apply(Command::Resume { seat: ADA });
    assert_eq!(table.printed(), ["away true", "back"]);
}

#[test]
fn a_script_can_lock_kick_send_on_and_close() {
    let script = r#"
        pincer.on.message("lock", function() pincer.lock(true) end)
        pincer.on.message("kick", function(event) pincer.send(event.hero, "why") pincer.kick(event.hero, "Out.") end)
        pincer.on.message("go", function()
            pincer.send_party(pincer.heroes(), "arena", { data = { [7] = "seven" } })
            pincer.send_party(pincer.heroes(), "arena")
        end)
        pincer.on.message("close", function() pincer.close("Over.") end)
        pincer.on.leave(function(event) pincer.saved(event.hero).left = true end)"#;
    let mut table = Table::with_ada(&format!("{FIELD}modes.arena = {{}}"), script);
    table.join(BOB, entrant("bob"));
    for (seat, message) in
        [(ADA, "lock"), (ADA, "lock"), (ADA, "go"), (BOB, "kick"), (ADA, "close")]
    {
        table.send(seat, message);
    }
    assert_eq!(table.inbox(BOB)[0]["name"], "why");
    table.join(EVE, entrant("eve"));
    assert_eq!(table.room.hero_count(), 1, "the host has a second to move the party");
    table.run(20);
    let outputs = table.outputs();
    let [Output::Locked(true), party, kicked, Output::Closed, late, last] = &outputs[..] else {
        panic!("{outputs:?}")
    };
    let data = json!({ "#7": "seven" });
    let to = pincer_room::Destination::Mode { mode: "arena".into(), is_public: false, data };
    assert_eq!(*party, Output::Party { seats: vec![ADA, BOB], to });
    assert_eq!(refusal(kicked), (ErrorCode::Kicked, "Out."));
    assert!(
        matches!(last, Output::Gone { character: Some(it), .. } if it.data == r#"{"left":true}"#)
    );
    assert_eq!([refusal(last), refusal(late)], [(ErrorCode::RoomClosed, "Over."); 2]);
}

#[test]
fn a_spectator_follows_a_hero_or_looks_where_it_likes_and_starts_no_map() {
    let game =
        format!("{FIELD}maps.cave.size = [9, 9]\nspawns = [{{ kind = 'wolf', map = 'cave' }}]");
    let mut table = Table::with_ada(&game, "pincer.on.map_start(function(it) print(it.map) end)");
    table.apply(Command::Spectate { seat: EVE, spectator: None });
    let ada = table.hero(ADA).id;
    assert_eq!(table.client(EVE).welcome.hero, None);
    assert_eq!(table.client(EVE).replica.name(ada), Some("ada"));

    let mut look = Look::default();
    look.map = Some("cave".into());
    table.apply(Command::Look { seat: EVE, look });
    let eve = table.client(EVE);
    assert_eq!((&*eve.map, eve.replica.entities().count()), ("cave", 1));
    assert_eq!((table.printed(), table.room.hero_count()), (vec!["main".to_owned()], 1));
}

#[test]
fn the_script_may_refuse_any_spectator_but_the_operator() {
    let script = r#"pincer.on.spectate(function(it)
        print(it.player, it.name, it.guest, it.claims.rank)
        if it.data ~= "open sesame" then it.refuse = "Say the word." end
    end)"#;
    let mut table = Table::with_ada(FIELD, script);
    let mut watch = |seat, spectator: Option<Spectator>| {
        table.outputs();
        table.room.apply(Command::Spectate { seat, spectator: spectator.map(Box::new) });
        let is_shown = table.room.step(|_| {}).seat(seat).is_some();
        (is_shown, table.room.take_outputs())
    };
    let (player, name, claims) = ("id:bob".into(), "bob".into(), json!({ "rank": 3 }));
    let bob = Spectator { player, name, claims, is_guest: true, data: json!(null) };

    let (is_shown, outputs) = watch(BOB, Some(bob.clone()));
    assert!(
        matches!(&outputs[0], Output::Log { text, .. } if text.split_whitespace().eq(["id:bob", "bob", "true", "3"]))
    );
    assert_eq!((is_shown, refusal(&outputs[1])), (false, (ErrorCode::Refused, "Say the word.")));

    // With no claims, the listener fails.
    let (is_shown, outputs) = watch(BOB, Some(Spectator::default()));
    assert_eq!((is_shown, refusal(outputs.last().unwrap()).0), (false, ErrorCode::Refused));

    assert!(watch(BOB, Some(Spectator { data: json!("open sesame"), ..bob })).0);
    assert_eq!(watch(EVE, None), (true, vec![]));
}

#[test]
fn a_recorded_spectator_of_whom_nothing_is_known_is_still_read() {
    let command: Command = serde_json::from_str(r#"{"spectate":{"seat":3}}"#).unwrap();
    assert_eq!(command, Command::Spectate { seat: EVE, spectator: None });
}
