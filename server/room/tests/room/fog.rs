//! Fog: what a team is sent, and when.

use std::sync::Arc;

use pincer_protocol::message::{ChatReach, Look};
use pincer_protocol::{Angle, EntityId, EventKind, Vec2};
use pincer_room::{Command, Spectator};
use serde_json::json;

use crate::table::{ADA, BOB, EVE, Table, entrant};

/// A wall with a door and a way round it.
const GAME: &str = r#"
    rooms.fog = true
    maps.main.grid = """
    ..........#.........
    ..........#.........
    ..........#.........
    ..........#.........
    ..........#.........
    ..........#.........
    ..........#.........
    ..........#.........
    ....................
    ....................
    ....................
    ....................
    """
    hero = { at = [5.5, 2.5], abilities = ["arrow"] }
    teams.red.hostile = ["heroes"]
    teams.wild.hostile = ["wild"]
    teams.traders.hostile = []
    abilities.arrow = { shape = "bolt", range = 30, speed = 10, windup = 0, damage = 1 }
    monsters.ward = { team = "heroes", speed = 0, abilities = [] }
    monsters.trader = { team = "traders", speed = 0, abilities = [] }
    items.coin = {}
"#;
const SCRIPT: &str = r#"
    pincer.on.message("go", function(it) pincer.teleport(it.hero, { at = it.data }) end)
    pincer.on.message("set", function(it) pincer.set(it.hero, it.data) end)
    pincer.on.message("spawn", function(it) pincer.spawn(it.data[1], { at = it.data[2] }) end)
    pincer.on.message("lead", function(it) pincer.follow(it.data, it.hero) end)
    pincer.on.message("die", function(it) pincer.damage(it.hero, 1000) end)
    pincer.on.message("pause", function(it) pincer.pause(true) end)
    pincer.on.spectate(function(it) it.sees = it.data end)
"#;
/// Longer than a sighting is held.
const SETTLE: u32 = 10;

/// Ada, and Bob of the red team behind the wall. Returns their heroes too.
fn apart(more: &str) -> (Table, EntityId, EntityId) {
    let mut table = Table::with_ada(&format!("{GAME}\n{more}"), SCRIPT);
    table.join(BOB, entrant("bob"));
    table.tell(BOB, "set", json!({ "team": "red" }));
    table.tell(BOB, "go", json!([14.5, 2.5]));
    table.run(SETTLE);
    let (ada, bob) = (table.hero(ADA).id, table.hero(BOB).id);
    (table, ada, bob)
}

fn watch(table: &mut Table, sees: Option<&str>) {
    let spectator = Some(Box::new(Spectator { data: json!(sees), ..Spectator::default() }));
    table.apply(Command::Spectate { seat: EVE, spectator });
}

#[test]
fn an_enemy_is_sent_only_while_a_member_has_a_line_to_it() {
    let (mut table, ada, bob) = apart("");
    assert!(table.client(ADA).welcome.fog);
    assert!(!table.is_sent(ADA, bob) && !table.is_sent(BOB, ada));

    table.join(EVE, entrant("eve"));
    table.tell(EVE, "go", json!([14.5, 10.5]));
    assert!(table.is_sent(ADA, bob) && !table.is_sent(BOB, ada));
    assert_eq!(table.client(ADA).replica.name(bob), Some("bob"));
    table.send(EVE, "die");
    table.run(SETTLE);
    assert!(!table.is_sent(ADA, bob));

    table.tell(ADA, "spawn", json!(["ward", [18.5, 2.5]]));
    assert!(table.is_sent(ADA, bob));
}

#[test]
fn items_and_an_enemys_followers_need_a_line_but_other_neutrals_do_not() {
    let (mut table, ..) = apart("");
    table.tell(ADA, "spawn", json!(["trader", [18.5, 0.5]]));
    table.tell(ADA, "spawn", json!(["coin", [18.5, 4.5]]));
    assert_eq!([table.seen("trader").len(), table.seen("coin").len()], [1, 0]);
    let trader = table.seen("trader")[0].id;
    table.tell(BOB, "lead", json!(trader.0));
    assert!(!table.is_sent(ADA, trader) && table.is_sent(BOB, trader));
    table.tell(ADA, "go", json!([12.5, 4.5]));
    assert_eq!([table.seen("trader").len(), table.seen("coin").len()], [1, 1]);
}

#[test]
fn an_enemy_is_sent_a_little_before_it_rounds_a_corner_and_does_not_flicker() {
    let (mut table, _, bob) = apart("");
    table.tell(ADA, "go", json!([5.5, 8.0]));
    table.tell(BOB, "go", json!([14.5, 4.5]));
    table.run(SETTLE);
    while !table.is_sent(ADA, bob) {
        table.walk(BOB, [0.0, 0.25], 1);
    }
    // The straight line passes the corner once Bob is level with it, at 8.
    let [_, y] = table.hero(BOB).at.to_tiles();
    assert!((6.0..7.2).contains(&y), "{y}");
    for way in [-1.0, 1.0].repeat(10) {
        for _ in 0..2 {
            table.walk(BOB, [0.0, way], 1);
            assert!(table.is_sent(ADA, bob));
        }
    }
}

#[test]
fn a_teleport_is_not_followed_into_the_fog_even_in_a_pause() {
    let (mut table, _, bob) = apart("");
    table.send(ADA, "pause");
    table.tell(BOB, "go", json!([5.5, 5.5]));
    assert!(table.is_sent(ADA, bob));
    table.tell(BOB, "go", json!([14.5, 2.5]));
    assert!(!table.is_sent(ADA, bob));
}

#[test]
fn each_hero_of_a_team_that_fights_itself_sees_alone() {
    let (mut table, ada, bob) = apart("");
    for seat in [ADA, BOB] {
        table.tell(seat, "set", json!({ "team": "wild" }));
    }
    assert!(!table.is_sent(ADA, bob) && !table.is_sent(BOB, ada) && table.is_sent(ADA, ada));
    table.tell(BOB, "go", json!([5.5, 5.5]));
    assert!(table.is_sent(ADA, bob) && table.is_sent(BOB, ada));
}

#[test]
fn aiming_at_a_guessed_id_tells_nothing() {
    let (mut table, _, bob) = apart("");
    let aim = |table: &mut Table| {
        table.queue_input(ADA, |it| (it.target, it.aim) = (Some(bob), Some(Angle(1 << 15))));
        table.run(1);
        table.hero(ADA).facing
    };
    assert_eq!(aim(&mut table), Angle(1 << 15));
    table.tell(BOB, "go", json!([5.5, 7.5]));
    assert_eq!(aim(&mut table), Angle(1 << 14));
}

#[test]
fn a_bolt_from_out_of_sight_has_no_owner_and_no_past() {
    let (mut table, ada, bob) = apart("view = 6");
    let arrow = table.ability("arrow");
    table.tell(ADA, "go", json!([1.5, 10.5]));
    table.tell(BOB, "go", json!([15.5, 10.5]));
    table.run(SETTLE);
    table.queue_input(BOB, |it| (it.ability, it.aim) = (Some(arrow), Some(Angle(1 << 15))));
    let (mut starts, mut hits) = (Vec::new(), Vec::new());
    for _ in 0..40 {
        table.run(1);
        let replica = &table.client(ADA).replica;
        starts.extend(replica.bolts().iter().map(|bolt| (bolt.by, bolt.from.to_tiles()[0])));
        hits.extend(replica.events().iter().filter_map(|event| match event.kind {
            EventKind::Hit { by, target, .. } => Some((by, target)),
            EventKind::Attack { .. } => panic!("{bob:?} was heard"),
            _ => None,
        }));
    }
    assert!(starts.len() > 10 && starts.iter().all(|&(by, x)| by.0 == 0 && x < 8.5), "{starts:?}");
    assert_eq!(hits, [(EntityId(0), ada)]);
}

#[test]
fn a_door_that_opens_for_an_unseen_hero_is_seen_to_when_it_is_looked_at() {
    let (mut table, ..) = apart("doors = [{ area = [17, 1, 1, 1], opens_within = 3 }]");
    let is_open = |table: &mut Table, seat| table.client(seat).replica.doors().any(|it| it.open);
    assert!(is_open(&mut table, BOB) && !is_open(&mut table, ADA));
    table.tell(ADA, "go", json!([17.5, 10.5]));
    assert!(is_open(&mut table, ADA));
}

#[test]
fn nearby_chat_reaches_only_those_who_see_the_speaker() {
    let (mut table, ..) = apart("");
    let say = || Command::Chat { seat: BOB, text: "hush".into(), to: ChatReach::Near };
    table.apply(say());
    assert_eq!([table.inbox(ADA).len(), table.inbox(BOB).len()], [0, 1]);
    table.tell(BOB, "go", json!([5.5, 5.5]));
    table.apply(say());
    assert_eq!(table.inbox(ADA).len(), 1);
}

#[test]
fn a_spectator_sees_what_every_team_does_unless_the_script_allows_more() {
    for (sees, expected) in [
        (None, [false, false]),
        (Some("red"), [false, true]),
        (Some("purple"), [false, false]),
        (Some("all"), [true, true]),
    ] {
        let (mut table, ada, bob) = apart("");
        watch(&mut table, sees);
        assert_eq!([ada, bob].map(|id| table.is_sent(EVE, id)), expected, "{sees:?}");
        assert_eq!(table.errors().len(), usize::from(sees == Some("purple")));
        table.tell(BOB, "go", json!([5.5, 5.5]));
        assert_eq!([ada, bob].map(|id| table.is_sent(EVE, id)), [true; 2]);
    }
    let (mut table, ada, bob) = apart("");
    table.apply(Command::Spectate { seat: EVE, spectator: None });
    assert!(table.is_sent(EVE, ada) && table.is_sent(EVE, bob));
}

#[test]
fn a_spectators_view_does_not_follow_a_hidden_hero() {
    let game = "rooms.fog = true\nmaps.main.size = [200, 20]\nhero.at = [5.5, 5.5]\n\
                teams.red.hostile = ['heroes']";
    let mut table = Table::with_ada(game, SCRIPT);
    table.join(BOB, entrant("bob"));
    table.tell(BOB, "set", json!({ "team": "red" }));
    watch(&mut table, None);
    let mut look = Look::default();
    look.follow = Some(table.hero(BOB).id);
    table.apply(Command::Look { seat: EVE, look });
    table.tell(BOB, "go", json!([190.5, 5.5]));
    let tick = table.room.step(|_| {});
    let view = tick.seat(EVE).unwrap();
    assert!(view.frame.sees(view.viewer.view, Vec2::from_tiles(5.5, 5.5)));
}

#[test]
fn a_team_shares_one_frame() {
    let (mut table, ..) = apart("");
    table.join(EVE, entrant("eve"));
    let tick = table.room.step(|_| {});
    let [ada, bob, eve] = [ADA, BOB, EVE].map(|seat| &tick.seat(seat).unwrap().frame);
    assert!(Arc::ptr_eq(ada, eve) && !Arc::ptr_eq(ada, bob));
}
