//! A room's part in parties: what it passes on, what the script may refuse, and who is told what.

use pincer_protocol::message::{PartyAction, PartyRequest, PartyTarget};
use pincer_room::{
    Asker, Command, Destination, Output, PartyCall, PartyNews, PartyView, Person, SeatId, Target,
};
use serde_json::json;

use crate::table::{ADA, BOB, Table, entrant};

const GAME: &str = r#"
    maps.main.size = [8, 8]
    parties = {}
    modes.raid = { queue.size = 2, look.label = "The raid" }
"#;

fn ask(table: &mut Table, action: PartyAction, target: Option<PartyTarget>) {
    table.apply(Command::Party { seat: ADA, request: PartyRequest::new(7, action, target) });
}

fn tell(table: &mut Table, seat: SeatId, news: PartyNews) {
    table.apply(Command::PartyNews { seat, news });
}

fn calls(table: &mut Table) -> Vec<PartyCall> {
    let call = |it| if let Output::PartyCall { call, .. } = it { Some(call) } else { None };
    table.outputs().into_iter().filter_map(call).collect()
}

#[test]
fn a_request_is_vetted_passed_on_and_answered_in_its_own_room_only() {
    let script = r#"pincer.on.before_party("invite", function(event)
        if event.target == "eve" then event.refuse = "Not her." end
    end)"#;
    let mut table = Table::with_ada(GAME, script);
    table.join(BOB, entrant("bob"));
    ask(&mut table, PartyAction::Invite, Some(PartyTarget::Name("eve".into())));
    assert_eq!(table.inbox(ADA), [json!({ "type": "reply", "id": 7, "error": "Not her." })]);

    let bob = table.hero(BOB).id;
    ask(&mut table, PartyAction::Invite, Some(PartyTarget::Hero(bob)));
    let [PartyCall::Act { action, target, request: Some(asker) }] = &calls(&mut table)[..] else {
        panic!("one call is passed on")
    };
    assert_eq!(*target, Some(Target::Player("id:bob".into())));
    let outcome = |request| PartyNews::Outcome { action: *action, request, error: None };
    tell(&mut table, ADA, outcome(Some(Asker { room: "OTHER".into(), ..asker.clone() })));
    assert!(table.inbox(ADA).is_empty());
    tell(&mut table, ADA, outcome(Some(asker.clone())));
    assert_eq!(table.inbox(ADA), [json!({ "type": "reply", "id": 7, "data": null })]);
}

#[test]
fn a_flood_and_a_game_without_parties_get_errors() {
    let mut table = Table::with_ada(GAME, "");
    (0..80).for_each(|_| ask(&mut table, PartyAction::Leave, None));
    assert_eq!((calls(&mut table).len(), table.inbox(ADA).len()), (53, 27), "50, and 1 a second");

    let mut table = Table::with_ada("maps.main.size = [8, 8]", "");
    ask(&mut table, PartyAction::Leave, None);
    assert!(table.inbox(ADA)[0]["error"].as_str().unwrap().contains("[parties]"));
}

#[test]
fn the_script_is_told_ids_and_rooms_and_a_client_is_not() {
    let script = r#"pincer.on.party(function(event)
        local party = pincer.party.get(event.hero)
        local leader, own = party.members[1], event.party.members[2]
        print(party.leader, leader.room, leader.hero, own.hero == event.hero)
    end)"#;
    let mut table = Table::with_ada(GAME, script);
    let person = |name: &str, room: &str| Person {
        player: format!("id:{name}"),
        name: name.into(),
        handle: format!("{name}#1"),
        room: Some(room.into()),
    };
    let members = vec![person("bob", "SECRET"), person("ada", "HERE")];
    let view = Box::new(PartyView { handle: "ada#1".into(), members, ..PartyView::default() });
    (0..2).for_each(|_| tell(&mut table, ADA, PartyNews::View(view.clone())));
    assert_eq!(table.printed(), ["id:bob SECRET nil true"], "only a change is an event");
    let member = |name| json!({ "handle": format!("{name}#1"), "name": name, "online": true });
    let sent = json!({
        "type": "party", "handle": "ada#1", "members": [member("bob"), member("ada")],
        "invited": [], "invitations": [], "max_size": 4,
        "queues": [{ "name": "raid", "label": "The raid", "size": 2 }],
    });
    assert_eq!(table.inbox(ADA), [sent.clone(), sent]);
}

#[test]
fn a_ready_check_gets_the_scripts_rating_or_its_refusal() {
    let failed = || Err("The game's script failed.".into());
    for (body, answer) in [
        ("", Ok(None)),
        ("event.rating = 12.5", Ok(Some(12.5))),
        ("event.refuse = 'No.'", Err("No.".into())),
        ("event.rating = math.huge", failed()),
        ("event.rating = 0 / 0", failed()),
        ("error('oops')", failed()),
    ] {
        let script = format!("pincer.on.queue('raid', function(event) {body} end)");
        let mut table = Table::with_ada(GAME, &script);
        tell(&mut table, ADA, PartyNews::ReadyCheck { ticket: 3, mode: "raid".into() });
        assert_eq!(calls(&mut table), [PartyCall::Ready { ticket: 3, answer }], "{body}");
    }
}

#[test]
fn a_scripts_calls_are_undone_with_their_listener_and_their_failures_are_heard() {
    let script = r#"
        pincer.on.message(function(event)
            pincer.party.invite(event.hero, { name = "bob" })
            pincer.party.kick(event.hero, "id:eve")
            pincer.party.queue(event.hero, event.name)
        end)
        pincer.on.party_failed("kick", function(event) print(event.error) end)
    "#;
    let mut table = Table::with_ada(GAME, script);
    table.send(ADA, "default");
    assert!(table.errors()[0].contains("no mode with a `queue` named \"default\"; try raid"));
    assert_eq!(calls(&mut table), []);
    table.send(ADA, "Raid");
    let act = |action, target| PartyCall::Act { action, target: Some(target), request: None };
    let expected = [
        act(PartyAction::Invite, Target::Name("bob".into())),
        act(PartyAction::Kick, Target::Player("id:eve".into())),
        act(PartyAction::Queue, Target::Name("raid".into())),
    ];
    assert_eq!(calls(&mut table), expected);

    table.inbox(ADA);
    for action in [PartyAction::Kick, PartyAction::Invite] {
        let error = Some(format!("No {}.", action.name()));
        tell(&mut table, ADA, PartyNews::Outcome { action, request: None, error });
    }
    assert_eq!(table.printed(), ["No kick."]);
    assert_eq!(
        table.inbox(ADA),
        [json!({ "type": "notice", "code": "party", "text": "No invite." })]
    );
}

#[test]
fn send_party_takes_a_mode_or_a_room() {
    let script =
        "pincer.on.message(function(event) pincer.send_party({ event.hero }, nil, event.data) end)";
    let mut table = Table::with_ada(GAME, script);
    for (options, error) in [
        (json!({}), "give a mode, or the option `room`"),
        (json!({ "room": 7 }), "`room`, a code"),
        (json!({ "room": "K7QF2M", "public": true }), "neither `public` nor `data`"),
    ] {
        table.tell(ADA, "go", options);
        assert!(table.errors()[0].contains(error), "{error}");
        table.run(100);
    }
    table.tell(ADA, "go", json!({ "room": "K7QF2M" }));
    let to = Destination::Room { code: "K7QF2M".into(), mode: None };
    assert_eq!(table.outputs(), [Output::Party { seats: vec![ADA], to }]);
}
