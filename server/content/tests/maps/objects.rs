use pincer_protocol::Vec2;
use pincer_sim::level::{Area, DoorTrigger, Place};

use super::*;

fn objects(body: &str) -> String {
    tmx(&format!("<objectgroup name=\"things\">\n{body}</objectgroup>"))
}

fn at(x: f64, y: f64) -> Place {
    Place::At(Vec2::from_tiles(x, y))
}

#[test]
fn objects_become_entries_spawns_patrols_and_doors() {
    let map = objects(
        r#"<object type="PlayerStart" x="5" y="5"/>
        <object type="enemy" name="Wolves" x="20" y="0" width="90" height="20"><properties>
          <property name="count" value="3.0"/><property name="respawn" value="2"/>
        </properties></object>
        <object class="wolf" name="gate keeper" gid="1" x="0" y="30" width="10" height="10">
          <properties><property name="patrol" value="7"/></properties></object>
        <object id="7" x="5" y="25"><polyline points="0,0 30,0"/></object>
        <object type="door" name="north" x="10" y="0" width="10" height="20"/>
        <object type="portal"/><object name="trap trigger"/><object type="chest"/>
        <object type="goblin"/><object type="wolf" x="-50"/>"#,
    );
    let played = game(&map, "[monsters.wolf]").unwrap();
    let (level, rules) = (played.stage.level(), played.stage.rules());
    assert_eq!(level.entries, [at(0.5, 0.5)]);
    let [pack, guard] = level.spawns[..] else { panic!("{:?}", level.spawns) };
    let area =
        Place::Area(Area { corner: Vec2::from_tiles(2.0, 0.0), size: Vec2::from_tiles(2.0, 2.0) });
    assert_eq!(
        (pack.count, pack.respawn, pack.place, guard.place),
        (3, Some(40), area, at(0.5, 2.5))
    );
    let patrol = |kind| rules.kind(kind).brain().unwrap().patrol.clone();
    assert_eq!(patrol(pack.kind), []);
    assert_eq!(patrol(guard.kind), [0.5, 3.5].map(|x| Vec2::from_tiles(x, 2.5)));
    let [door] = &level.doors[..] else { panic!("{:?}", level.doors) };
    assert_eq!(
        (door.name.as_str(), door.first, door.last),
        ("north", Tile::new(1, 0), Tile::new(1, 1))
    );
    assert!(matches!(door.trigger, DoorTrigger::HeroWithin(_)));
    for warning in
        ["map:11: ignored a portal that leads nowhere", "`chest`", "`goblin`", "off the map"]
    {
        assert_says(&played.warnings, warning);
    }
    assert_eq!(game(&map, "[hero]\nat = [3, 1]").unwrap().stage.level().entries, [at(3.0, 1.0)]);
    assert!(game(&map, "objects = false").unwrap().stage.level().doors.is_empty());
}

#[test]
fn an_object_starts_from_its_template_in_either_format() {
    let map = objects(r#"<object template="t" x="10" y="10" height="10"/>"#);
    for template in [
        r#"<template><object type="hero" width="10" height="50"/></template>"#,
        r#"{"object":{"type":"hero","width":10,"height":50}}"#,
    ] {
        let game = load(&[("a.tmx", &map), ("t", template)]).unwrap();
        assert_eq!(game.stage.level().entries, [at(1.5, 1.5)]);
    }
}

#[test]
fn what_is_sealed_off_is_warned_of_at_its_line() {
    let walls = layer("collision", r#"encoding="csv""#, &"0,1,0,0,".repeat(3));
    let spawners = layer("spawners", r#"encoding="csv""#, "0,0,1,0,0,0,0,1,1,0,0,0");
    let zombie = r#"<objectgroup><object name="zombie" x="5" y="5"/></objectgroup>"#;
    let bare = load(&[("a.tmx", &tmx(&format!("{walls}\n{spawners}")))]).unwrap();
    assert_eq!(bare.stage.level().entries, [at(2.5, 0.5), at(3.5, 1.5), at(0.5, 2.5)]);
    assert_says(bare.warnings, "a.tmx:3: this hero entry is sealed off");
    let bare = load(&[("a.tmx", &tmx(&format!("{walls}\n{zombie}")))]).unwrap();
    assert_says(bare.warnings, "a.tmx:3: this `wolf` is sealed off");
}

#[test]
fn a_spawn_faces_as_its_property_says() {
    let wolf = |facing| {
        format!(
            r#"<object type="wolf" x="5" y="5"><properties>
            <property name="facing" value="{facing}"/></properties></object>"#
        )
    };
    let map = objects(&["-90", "West", "sideways"].map(wolf).concat());
    let played = game(&map, "[monsters.wolf]").unwrap();
    let spawns = played.stage.level().spawns.iter();
    let facings: Vec<_> = spawns.map(|spawn| spawn.facing.map(|it| it.to_degrees())).collect();
    assert_eq!(facings, [Some(270.0), Some(180.0), None]);
    assert_says(&played.warnings, "ignored the `facing` `sideways`");
}
