//! Several maps in a room.

use pincer_room::{Command, Opening};
use serde_json::json;

use crate::table::{ADA, BOB, Table, blueprint, entrant};

const GAME: &str = r#"
    maps.main.size = [12, 12]
    maps.cave.size = [30, 12]
    hero = { at = [5.5, 5.5], pets = ["dog"] }
    monsters.dog = { team = "heroes", abilities = [] }
    monsters.bat = { wander = 5, sight = 0, hearing = 0 }
    spawns = [{ kind = "bat", map = "cave", at = [15, 6] }]
    modes.home.maps = ["main"]
    portals = [
        { name = "down", map = "main", area = [7, 5, 1, 1], to = "cave", to_at = [2.5, 5.5] },
        { name = "up", map = "cave", area = [2, 5, 1, 1], to = "main", to_at = [5.5, 5.5] },
    ]
"#;

#[test]
fn a_portal_carries_the_hero_whole() {
    let script = r#"pincer.on.join(function(it)
        pincer.set(it.hero, { max_health = 150, health = 70 })
        pincer.set_field(it.hero, "level", 3)
    end)"#;
    let mut table = Table::with_ada(GAME, script);
    table.join(BOB, entrant("bob"));
    let (ada, dog) = (table.hero(ADA).id, table.seen("dog")[0].id);
    assert_eq!(table.room.monster_count(), 2, "the cave is not built until someone goes there");

    table.walk(ADA, [1.0, 0.0], 6);
    table.run(10);
    assert_eq!((table.room.monster_count(), &*table.client(ADA).map), (3, "cave"));
    assert_eq!(
        (table.hero(ADA).id, table.hero(ADA).health, table.seen("dog")[0].id),
        (ada, 70, dog)
    );
    assert_eq!(table.details(ADA, ada), json!({ "max_health": 150, "fields": { "level": 3 } }));
    assert_eq!(table.client(ADA).replica.ack(), 6);
    assert_eq!(table.client(BOB).replica.entity(ada), None);
    assert_eq!(table.leave(ADA).map, "cave");
}

#[test]
fn a_map_with_no_hero_stands_still() {
    let script = r#"
        pincer.on.message("where", function() print(pincer.get(pincer.find({ map = "cave" })[1]).x) end)
        pincer.on.message("go", function(it) pincer.teleport(it.hero, { map = "cave", at = { 5, 5 } }) end)"#;
    let mut table = Table::with_ada(GAME, script);
    for message in ["where", "where", "go", "where"] {
        table.send(ADA, message);
        table.run(200);
    }
    let places = table.printed();
    assert!(places[0] == places[1] && places[1] != places[2], "{places:?}");
}

#[test]
fn a_portal_can_be_barred_and_leads_nowhere_outside_the_mode() {
    let script =
        "pincer.on.portal('down', function(it) print(it.from, it.to) it.cancel = true end)";
    let mut barred = Table::with_ada(GAME, script);
    barred.walk(ADA, [1.0, 0.0], 12);
    assert_eq!(
        (barred.printed(), &*barred.client(ADA).map),
        (vec!["main cave".to_owned()], "main")
    );

    let mut home =
        Table::open(blueprint(GAME, ""), Opening { mode: "home".into(), ..Opening::default() });
    home.join(ADA, entrant("ada"));
    home.walk(ADA, [1.0, 0.0], 12);
    let client = home.client(ADA);
    assert_eq!((&*client.map, client.welcome.map.portals.len()), ("main", 0));
}

#[test]
fn bolts_stop_flying_for_a_spectator_when_the_last_hero_goes() {
    let game = r#"
        maps.main.size = [40, 4]
        hero.at = [2.5, 2.5]
        abilities.strike = { shape = "bolt", range = 15, speed = 2, windup = 0 }
    "#;
    let mut table = Table::with_ada(game, "");
    table.apply(Command::Spectate { seat: BOB, spectator: None });
    table.strike(ADA);
    table.run(3);
    assert_eq!(table.client(BOB).replica.bolts().len(), 1);
    table.leave(ADA);
    table.run(1);
    assert_eq!(table.client(BOB).replica.bolts(), []);
}

#[test]
fn a_hero_who_returns_at_once_does_not_see_the_bolts_that_it_left() {
    let game = r#"
        maps = { main.size = [40, 4], cave.size = [4, 4] }
        hero.at = [2.5, 2.5]
        abilities.strike = { shape = "bolt", range = 15, speed = 2, windup = 0 }
    "#;
    let script = r#"
        pincer.on.message("blink", function(it)
            pincer.teleport(it.hero, { map = "cave" })
            pincer.after(0.2, "back", it.hero)
        end)
        pincer.on.timer("back", function(it) pincer.teleport(it.data, { map = "main" }) end)"#;
    let mut table = Table::with_ada(game, script);
    table.strike(ADA);
    table.run(3);
    assert_eq!(table.client(ADA).replica.bolts().len(), 1);
    table.send(ADA, "blink");
    table.run(10);
    let client = table.client(ADA);
    assert_eq!((&*client.map, client.replica.bolts()), ("main", &[][..]));
}
