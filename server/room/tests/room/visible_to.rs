//! `visible_to`: entities that a script hides.

use std::sync::Arc;

use pincer_protocol::{EntityId, EventKind};
use pincer_room::{Command, SeatId};
use serde_json::{Value, json};

use crate::table::{ADA, BOB, EVE, Table, blueprint, entrant};

const GAME: &str = r#"
    maps.main.size = [40, 20]
    maps.cave.size = [10, 10]
    hero = { at = [5.5, 5.5], health = 10000, abilities = ["stab", "arrow"] }
    teams.red.hostile = ["heroes"]
    abilities.stab = { shape = "circle", range = 3, windup = 0, damage = 1 }
    abilities.arrow = { shape = "bolt", range = 12, speed = 10, windup = 0 }
    abilities.aura = { shape = "bolt", range = 8, auto = true }
    monsters.wolf = { sight = 20, hearing = 20, health = 1000, memory = 60 }
    items.coin = {}
"#;
const SCRIPT: &str = r#"
    pincer.on.message("set", function(it) pincer.set(it.hero, it.data) end)
    pincer.on.message("go", function(it) pincer.teleport(it.hero, it.data) end)
    pincer.on.message("wolf", function(it) pincer.spawn("wolf", { at = it.data }) end)
    pincer.on.message("follow", function(it) pincer.follow(it.data, it.hero) end)
    pincer.on.message("show", function(it) pincer.set(it.data[1], { visible_to = it.data[2] }) end)
    pincer.on.message("loot", function(it)
        pincer.set(pincer.spawn("coin", { at = { 10.5, 5.5 } }), { visible_to = { it.hero } })
    end)
    pincer.on.message("fumble", function(it)
        pincer.set(it.hero, { visible_to = "all" })
        if it.data then pincer.remove(it.data) end
        error("oops")
    end)
    pincer.on.message("ask", function(it) pincer.send(it.hero, "is", pincer.get(it.hero).visible_to) end)
    pincer.on.interact(function() print("touched") end)
"#;

/// Ada and Eve of one team, and Bob of another.
fn table() -> (Table, EntityId) {
    let mut table = Table::with_ada(GAME, SCRIPT);
    table.join(BOB, entrant("bob"));
    table.join(EVE, entrant("eve"));
    table.tell(BOB, "set", json!({ "team": "red" }));
    let ada = table.hero(ADA).id;
    (table, ada)
}

fn hide(table: &mut Table, visible_to: Value) {
    table.tell(ADA, "set", json!({ "visible_to": visible_to }));
}

fn sent_to(table: &mut Table, id: EntityId) -> [bool; 3] {
    [ADA, BOB, EVE].map(|seat| table.is_sent(seat, id))
}

fn loot(table: &mut Table) -> EntityId {
    table.send(ADA, "loot");
    table.seen("coin")[0].id
}

fn events(table: &mut Table, seat: SeatId) -> Vec<EventKind> {
    table.client(seat).replica.events().iter().map(|event| event.kind).collect()
}

#[test]
fn a_hero_is_sent_to_all_to_its_team_or_to_a_list_and_always_to_itself() {
    let (mut table, ada) = table();
    let bob = table.hero(BOB).id.0;
    for (visible_to, expected) in [
        (json!("team"), [true, false, true]),
        (json!([bob]), [true, true, false]),
        (json!([]), [true, false, false]),
        (json!("all"), [true, true, true]),
    ] {
        hide(&mut table, visible_to.clone());
        assert_eq!(sent_to(&mut table, ada), expected, "{visible_to}");
        assert_eq!(table.client(ADA).replica.name(ada), Some("ada"));
        table.send(ADA, "ask");
        assert_eq!(table.inbox(ADA)[0]["data"], visible_to);
    }
    hide(&mut table, json!("team"));
    table.tell(ADA, "set", json!({ "team": "red" }));
    assert_eq!(sent_to(&mut table, ada), [true, true, false]);
}

#[test]
fn bad_values_are_refused_by_name() {
    let (mut table, ada) = table();
    let coin = loot(&mut table).0;
    for (id, value, expected) in [
        (ada.0, json!("friends"), r#"must be "all", "team" or a list of heroes"#),
        (ada.0, json!([-1]), "a list of heroes"),
        (ada.0, json!([coin]), "is not a hero"),
        (coin, json!("team"), "an item has no team"),
    ] {
        table.tell(ADA, "show", json!([id, value]));
        table.run(100);
        let errors = table.errors();
        assert!(errors.len() == 1 && errors[0].contains(expected), "{errors:?}");
    }
}

#[test]
fn loot_is_seen_and_taken_by_its_owner_alone_who_shares_the_teams_frame() {
    let (mut table, ada) = table();
    let coin = loot(&mut table);
    assert_eq!(sent_to(&mut table, coin), [true, false, false]);
    table.tell(EVE, "go", json!({ "at": [10.5, 5.5] }));
    table.apply(Command::Interact { seat: EVE, target: coin });
    assert!(table.is_sent(ADA, coin));

    table.tell(EVE, "go", json!({ "at": [20.5, 5.5] }));
    table.tell(ADA, "go", json!({ "at": [10.5, 5.5] }));
    assert!(matches!(events(&mut table, ADA)[..], [EventKind::Pickup { by, .. }] if by == ada));
    assert_eq!(events(&mut table, EVE), []);
    assert!(!table.is_sent(ADA, coin));

    let tick = table.room.step(|_| {});
    assert!(Arc::ptr_eq(&tick.seat(ADA).unwrap().frame, &tick.seat(EVE).unwrap().frame));
}

#[test]
fn only_a_hidden_hero_itself_is_told_who_struck() {
    let (mut table, ada) = table();
    let (bob, stab) = (table.hero(BOB).id, table.ability("stab"));
    hide(&mut table, json!([]));
    table.queue_input(ADA, |input| input.ability = Some(stab));
    table.run(1);
    let hit = |by| EventKind::Hit { by, target: bob, damage: 1, ability: stab };
    assert!(matches!(events(&mut table, ADA)[..], [a, b] if [a, b].contains(&hit(ada))));
    assert_eq!(events(&mut table, BOB), [hit(EntityId(0))]);
    assert_eq!(events(&mut table, EVE), [hit(EntityId(0))]);
}

#[test]
fn a_bolt_loses_its_owner_when_the_owner_vanishes() {
    let (mut table, ada) = table();
    table.tell(ADA, "go", json!({ "at": [9.5, 9.5] }));
    let arrow = table.ability("arrow");
    table.queue_input(ADA, |input| input.ability = Some(arrow));
    table.run(10);
    let owners = |table: &mut Table| [ADA, BOB].map(|it| table.client(it).replica.bolts()[0].by);
    assert_eq!(owners(&mut table), [ada, ada]);
    hide(&mut table, json!([]));
    assert_eq!(owners(&mut table), [ada, EntityId(0)]);
}

#[test]
fn nobody_interacts_with_a_hidden_hero_or_aims_at_it_unasked() {
    let (mut table, ada) = table();
    table.tell(EVE, "go", json!({ "map": "cave" }));
    hide(&mut table, json!("team"));
    table.tell(BOB, "set", json!({ "abilities": ["aura"] }));
    table.apply(Command::Interact { seat: BOB, target: ada });
    table.run(40);
    assert_eq!((table.printed().len(), table.hero(ADA).health), (0, 10000));

    hide(&mut table, json!("all"));
    table.apply(Command::Interact { seat: BOB, target: ada });
    table.run(40);
    assert!(table.printed() == ["touched"] && table.hero(ADA).health < 10000);
}

#[test]
fn monsters_neither_sense_nor_keep_nor_follow_a_hidden_hero() {
    let mut table = Table::with_ada(GAME, SCRIPT);
    let ada = table.hero(ADA).id;
    table.tell(ADA, "wolf", json!([18.5, 5.5]));
    table.run(10);
    let wolf = |table: &mut Table| table.seen("wolf")[0];
    assert_eq!(wolf(&mut table).target, Some(ada));
    let is_hunted = |table: &Table| {
        table.room.worlds().any(|(_, it)| it.entities().any(|it| it.target.is_some()))
    };

    hide(&mut table, json!("team"));
    assert!(!is_hunted(&table));
    table.run(200);
    let (id, rest) = (wolf(&mut table).id, wolf(&mut table).at);
    table.tell(ADA, "follow", json!(id.0));
    table.tell(ADA, "go", json!({ "at": [rest.to_tiles()[0], 18.5] }));
    table.run(100);
    assert!(!is_hunted(&table) && wolf(&mut table).at.to_tiles()[1] < 8.0);

    table.tell(ADA, "go", json!({ "near": id.0 }));
    let stab = table.ability("stab");
    table.queue_input(ADA, |input| input.ability = Some(stab));
    table.run(10);
    assert!(!is_hunted(&table) && wolf(&mut table).health < 1000);
    hide(&mut table, json!("all"));
    table.run(10);
    assert!(is_hunted(&table));
}

#[test]
fn it_outlasts_a_failed_listener_a_journey_and_a_reload() {
    let (mut table, ada) = table();
    let coin = loot(&mut table);
    hide(&mut table, json!("team"));
    let check = |table: &mut Table| {
        assert_eq!(sent_to(table, ada), [true, false, true]);
        assert_eq!(sent_to(table, coin), [true, false, false]);
    };
    table.tell(ADA, "fumble", json!(coin.0));
    assert_eq!(table.errors().len(), 1);
    check(&mut table);

    table.tell(BOB, "go", json!({ "map": "cave" }));
    table.tell(ADA, "go", json!({ "map": "cave" }));
    assert!(!table.is_sent(BOB, ada));
    table.run(300);
    for seat in [ADA, BOB] {
        table.tell(seat, "go", json!({ "map": "main", "at": [5.5, 5.5] }));
    }
    check(&mut table);

    table.room.reload(blueprint(&format!("{GAME}\ntick_rate = 30"), SCRIPT)).unwrap();
    table.run(1);
    check(&mut table);
}

#[test]
fn loot_waits_for_a_player_who_joins_again() {
    let (mut table, _) = table();
    let coin = loot(&mut table);
    table.leave(ADA);
    table.run(300);
    table.join(ADA, entrant("ada"));
    assert_eq!(sent_to(&mut table, coin), [true, false, false]);
}

#[test]
fn a_door_opens_for_a_hidden_hero_only_at_a_touch() {
    let game = format!("{GAME}\ndoors = [{{ area = [8, 5, 1, 1], opens_within = 4 }}]");
    let mut table = Table::with_ada(&game, SCRIPT);
    let is_open = |table: &mut Table| table.client(ADA).replica.doors().any(|door| door.open);
    assert!(is_open(&mut table));
    hide(&mut table, json!("team"));
    assert!(!is_open(&mut table));
    table.walk(ADA, [1.0, 0.0], 20);
    assert!(table.hero(ADA).at.to_tiles()[0] > 10.0);
}

#[test]
fn a_homing_bolt_passes_a_hidden_hero_by() {
    for (visible_to, is_hit) in [("all", true), ("team", false)] {
        let game =
            format!("{GAME}\nabilities.seeker = {{ shape = 'bolt', range = 20, homing = 360 }}");
        let mut table = Table::with_ada(&game, SCRIPT);
        table.join(BOB, entrant("bob"));
        table.tell(BOB, "set", json!({ "team": "red", "abilities": ["seeker"] }));
        table.tell(ADA, "go", json!({ "at": [13.5, 9.5] }));
        hide(&mut table, json!(visible_to));
        let ability = Some(table.ability("seeker"));
        table.queue_input(BOB, |input| input.ability = ability);
        table.run(60);
        assert_eq!(table.hero(ADA).health < 10000, is_hit);
    }
}

#[test]
fn a_hidden_heros_beam_and_burst_do_not_say_where_it_stands() {
    let game = format!(
        "{GAME}\nabilities.ray = {{ shape = 'line', range = 8, windup = 0, channel = 1, every = 0.5 }}\n\
         abilities.nova = {{ shape = 'circle', radius = 2, windup = 0, delay = 1 }}"
    );
    let mut table = Table::with_ada(&game, SCRIPT);
    table.join(BOB, entrant("bob"));
    table.tell(ADA, "set", json!({ "abilities": ["ray", "nova"], "visible_to": [] }));
    for name in ["nova", "ray"] {
        let ability = Some(table.ability(name));
        table.queue_input(ADA, |input| input.ability = ability);
        table.run(2);
    }
    let ada = table.hero(ADA);
    let [own, others] = [ADA, BOB].map(|seat| {
        let areas = table.client(seat).replica.areas();
        Vec::from_iter(areas.map(|area| (area.by, area.at.distance(ada.at) / 4000)))
    });
    assert_eq!((own, others), (vec![(Some(ada.id), 0); 2], vec![(None, 2)]));
}

#[test]
fn what_a_hidden_hero_leaves_behind_does_not_name_it_however_long_it_lasts() {
    let game = format!(
        "{GAME}\nabilities.pool = {{ shape = 'circle', radius = 3, windup = 0, damage = 1, \
         linger = 60, every = 1 }}\n\
         abilities.venom = {{ shape = 'circle', range = 3, windup = 0, \
         effects = [{{ type = 'damage', amount = 600, seconds = 60 }}] }}"
    );
    for (ability, way_out) in
        [("pool", "stays"), ("venom", "stays"), ("venom", "travels"), ("venom", "rejoins")]
    {
        let mut table = Table::with_ada(&game, SCRIPT);
        table.join(BOB, entrant("bob"));
        table.tell(BOB, "set", json!({ "team": "red" }));
        table.tell(ADA, "set", json!({ "abilities": [ability], "visible_to": [] }));
        let (ada, id) = (table.hero(ADA).id, Some(table.ability(ability)));
        table.queue_input(ADA, |input| input.ability = id);
        table.run(5);
        table.leave(ADA);
        if way_out == "travels" {
            table.tell(BOB, "go", json!({ "map": "cave" }));
        } else if way_out == "rejoins" {
            table.join(EVE, entrant("eve"));
            table.leave(BOB);
            table.run(300);
            table.join(BOB, entrant("bob"));
        }
        table.run(300);
        let mut names = Vec::new();
        for _ in 0..40 {
            table.run(1);
            names.extend(events(&mut table, BOB).into_iter().filter_map(|event| match event {
                EventKind::Hit { by, .. } => Some(Some(by)),
                EventKind::Hurt { by, .. } => Some(by),
                _ => None,
            }));
        }
        assert!(!names.is_empty(), "{ability}: Bob {way_out}, and is not hurt");
        names.extend(table.client(BOB).replica.areas().map(|area| area.by));
        assert!(!names.contains(&Some(ada)), "{ability}: Bob {way_out}, and is told {names:?}");
    }
}
