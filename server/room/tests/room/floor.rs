//! A hero is never put on a map that it does not fit.

use pincer_protocol::message::ErrorCode;
use pincer_protocol::{Tile, Vec2};
use pincer_room::{Character, Entrant, Output};

use crate::table::{ADA, Table, blueprint, entrant};

/// The burrow is one tile wide, and an ogre is two.
const GAME: &str = r######"
    maps.main.size = [12, 12]
    maps.burrow.grid = "#####\n#...#\n#####"
    hero = { at = [5.5, 5.5], keep_position = true }
    classes.ogre = { radius = 0.9, health = 500 }
    portals = [{ map = "main", area = [7, 5, 1, 1], to = "burrow" }]
"######;

const SCRIPT: &str = r#"
    pincer.on.message("dig", function(it) print(pincer.teleport(it.hero, { map = "burrow" })) end)
    pincer.on.message("grow", function(it)
        print(pincer.set(it.hero, { class = "ogre", speed = 1 }), pincer.get(it.hero).max_health)
    end)"#;

fn ogre() -> Entrant {
    Entrant { class: Some("ogre".into()), ..entrant("ada") }
}

#[test]
fn neither_a_portal_nor_a_teleport_takes_it_there() {
    let mut table = Table::new(GAME, SCRIPT);
    table.join(ADA, ogre());
    table.walk(ADA, [1.0, 0.0], 16);
    table.send(ADA, "dig");
    assert_eq!(table.printed(), ["false"]);
    assert_eq!(table.hero(ADA).at, Vec2::from_tiles(9.5, 5.5));
    assert_eq!(table.client(ADA).map, "main");
}

#[test]
fn a_saved_place_there_is_passed_over() {
    let saved = Character {
        map: "burrow".into(),
        at: [2.5, 1.5],
        data: "{}".into(),
        ..Character::default()
    };
    let mut table = Table::new(GAME, "");
    table.join(ADA, Entrant { saved: Some(saved), ..ogre() });
    assert_eq!(table.hero(ADA).at, Vec2::from_tiles(5.5, 5.5));
    assert_eq!(table.client(ADA).map, "main");
}

#[test]
fn a_change_to_such_a_class_changes_nothing() {
    let mut table = Table::with_ada(GAME, SCRIPT);
    table.send(ADA, "dig");
    table.send(ADA, "grow");
    assert_eq!(table.printed(), ["true", "false 100"]);
}

#[test]
fn a_reload_that_outgrows_the_map_sends_it_to_the_first() {
    let mut table = Table::with_ada(GAME, SCRIPT);
    table.send(ADA, "dig");
    assert_eq!(table.client(ADA).map, "burrow");
    let grown = GAME.replace("keep_position = true", "radius = 0.9");
    table.room.reload(blueprint(&grown, SCRIPT)).unwrap();
    table.run(1);
    assert_eq!(table.client(ADA).map, "main");
}

#[test]
fn shut_doors_that_cover_all_the_floor_refuse_a_join_and_survive_a_reload() {
    let open = r#"maps.main.grid = "111\n101\n111""#;
    let shut = format!("{open}\ndoors = [{{ area = [1, 1, 1, 1], open = false }}]");
    let outputs = Table::with_ada(&shut, "").outputs();
    let [Output::Gone { why: Some(why), .. }] = &outputs[..] else { panic!("{outputs:?}") };
    assert_eq!(why.code, ErrorCode::Refused);

    let mut table = Table::with_ada(open, "");
    table.room.reload(blueprint(&shut, "")).unwrap();
    table.run(1);
    assert_eq!(Tile::at(table.hero(ADA).at), Tile::new(1, 1));
}
