//! A name is taken only where it is clear.

use pincer_content::Role::{self, *};
use pincer_protocol::Vec2;
use pincer_sim::level::Area;
use serde_json::json;

use super::*;

#[test]
fn an_object_has_a_role_only_if_its_name_is_clear() {
    let cases: &[(&str, &str, Option<Role>)] = &[
        ("Events", "First Fight - Start", None),
        ("Events", "Door locked", None),
        ("Events", "Start", None),
        ("Events", "Player Spawn", Some(Entry)),
        ("things", "First Fight - Start", None),
        ("things", "boss room", None),
        ("things", "bat cave", None),
        ("things", "gate keeper", None),
        ("things", "door key", None),
        ("things", "door_cellar", Some(Door)),
        ("things", "player_start_cave", Some(Entry)),
        ("things", "cave entrance", None),
        ("things", "chest spawn", None),
        ("above player", "", None),
        ("zones", "boss room", Some(Zone)),
        ("things", "boss zone", Some(Zone)),
        ("things", "wolf zone", Some(Zone)),
        ("things", "boss door", Some(Door)),
        ("things", "Door_North_2", Some(Door)),
        ("things", "door to cellar", Some(Door)),
        ("things", "exit_forest", Some(Portal)),
        ("things", "mainPlayer", Some(Entry)),
        ("things", "Spawn Point B", Some(Entry)),
        ("things", "spawn zone", Some(Entry)),
        ("things", "Final Boss", Some(Monster)),
        ("things", "enemy_archer", Some(Monster)),
        ("things", "wolf spawn zone", Some(Monster)),
        ("respawn-area-monsters-lvl-1-2", "", Some(Monster)),
    ];
    for &(layer, name, role) in cases {
        let object = format!(r#"<object name="{name}" width="20" height="20"/>"#);
        let map = tmx(&format!(r#"<objectgroup name="{layer}">{object}</objectgroup>"#));
        let game = game(&map, "[monsters.wolf]\n[monsters.boss]").unwrap();
        assert_eq!(game.home().report.markers[0].1, role, "{name} on {layer}");
    }
}

#[test]
fn a_property_is_found_however_its_words_are_joined() {
    let property = |name, value| {
        format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#)
    };
    let map = tmx(&format!(
        r#"<objectgroup><object type="portal">{}</object><object type="door" x="25">{}</object></objectgroup>"#,
        property("toMap", "cellar"),
        property("Opens Within", "3"),
    ));
    let game = game(&map, "[maps.cellar]\nsize = [4, 4]").unwrap();
    assert_eq!(game.stage.level().portals[0].to, 1);
    assert_says(game.stage.level().doors[0].trigger, "HeroWithin(12288)");
}

#[test]
fn a_property_that_the_game_names_counts_unless_it_is_false() {
    let tile = |(id, value)| {
        format!(
            r#"<tile id="{id}"><properties><property name="c" value="{value}"/></properties></tile>"#
        )
    };
    let tileset: String = ["10", "0", "false"].into_iter().enumerate().map(tile).collect();
    let map = tmx(&format!(
        r#"<tileset firstgid="1">{tileset}</tileset>{}"#,
        tiles("a", "1234/0000/0000")
    ));
    assert_eq!(rows(&game(&map, "wall_property = ['x', 'c']").unwrap()), "##../..../....");
}

#[test]
fn a_zone_has_the_same_data_from_xml_and_from_json() {
    let xml = tmx(r##"<objectgroup><object type="zone"><properties><property name="text">Beware.
Wolves.</property><property name="look.color" type="color" value="#ff0000ff"/>
        <property name="loot" type="class"><properties><property name="gold" type="int" value="5"/>
          <property name="glow" type="color" value="#80112233"/></properties></property>
        <property name="lines" type="list"><item value="a"/><item type="int" value="2"/></property>
        </properties></object></objectgroup>"##);
    let json = r##"{"width":1, "height":1, "tilewidth":8, "tileheight":8, "layers":[{"type":"objectgroup",
        "objects":[{"type":"zone", "properties":[{"name":"text", "value":"Beware.\nWolves."},
        {"name":"look.color", "type":"color", "value":"#ff0000ff"},
        {"name":"loot", "type":"class", "value":{"gold":5, "glow":"#80112233"}},
        {"name":"lines", "type":"list", "value":[{"type":"string","value":"a"},{"type":"int","value":2}]}]}]}]}"##;
    for map in [&xml, json] {
        let game = game(map, "").unwrap();
        let zone = &game.home().zones[0];
        let loot = json!({ "gold": 5, "glow": "#11223380" });
        assert_eq!(
            zone.data,
            json!({ "text": "Beware.\nWolves.", "loot": loot, "lines": ["a", 2] })
        );
        assert_eq!(zone.look["color"], "#0000ff");
    }
}

#[test]
fn classes_have_the_defaults_of_the_nearest_project_in_a_recording_too() {
    let project = r#"{"propertyTypes":[
        {"name":"Rock","members":[{"name":"collides","type":"bool","value":true}]},
        {"name":"wolf","members":[{"name":"count","type":"int","value":4}]},
        {"name":"zone","members":[{"name":"loot","type":"class","propertyType":"Loot","value":{"gold":2}}]},
        {"name":"Loot","members":[{"name":"gold","type":"int","value":1},{"name":"gems","type":"int","value":3}]}]}"#;
    let map = tmx(&format!(
        r#"<tileset firstgid="1"><tile id="0" type="Rock"/></tileset>{}<objectgroup>
        <object gid="1" x="10" y="10"/><object type="Rock" x="20" width="10" height="10"/>
        <object gid="1" x="30" y="10"><properties><property name="collides" value="false"/></properties></object>
        <object type="wolf" x="15" y="15"/><object type="zone"/></objectgroup>
        <objectgroup name="Layer 3" class="Collision"><object y="20" width="10" height="10"/></objectgroup>"#,
        tiles("ground", "1222/2222/2222")
    ));
    let toml = "maps.main.file = 'maps/a.tmx'\n[monsters.wolf]";
    let with = |project| {
        load(&[("game/game.toml", toml), ("game/maps/a.tmx", &map), ("a.tiled-project", project)])
    };
    let game = with(project).unwrap();
    for game in [&pincer_content::load_recorded(&game.files).unwrap(), &game] {
        assert_eq!(
            (rows(game).as_str(), game.stage.level().spawns[0].count),
            ("###./..../#...", 4)
        );
        assert_eq!(game.home().zones[0].data, json!({ "loot": { "gold": 2, "gems": 3 } }));
    }
    assert_says(with("{").unwrap().warnings, "a.tiled-project:1: no class has its defaults");
}

#[test]
fn nothing_appears_in_the_emptiness_round_the_drawn_room() {
    let map = |layers: &str| {
        let room = r#"<layer><data encoding="csv">0,0,0,0,0, 0,1,1,1,0, 0,1,1,1,0, 0,0,0,0,0</data></layer>"#;
        format!(r#"<map width="5" height="4" tilewidth="8" tileheight="8">{room}{layers}</map>"#)
    };
    let anywhere = |layers| game(&map(layers), "").unwrap().stage.level().anywhere.clone();
    assert_eq!(
        anywhere(""),
        [Area { corner: Vec2::from_tiles(1.0, 1.0), size: Vec2::from_tiles(3.0, 2.0) }]
    );
    assert_eq!(anywhere("<imagelayer/>"), [], "the image may be the floor");
    assert_eq!(anywhere(r#"<objectgroup><object type="start"/></objectgroup>"#), []);

    let rats = "[monsters.rat]\n[[spawns]]\nkind = 'rat'\ncount = 3\n[scenario]";
    let game = game(&map(""), rats).unwrap();
    let scenario = game.scenario.clone().unwrap();
    for seed in 0..8 {
        let playback =
            pincer_sim::scenario::Playback::new(game.stage.clone(), scenario.clone(), seed);
        let places: Vec<_> = playback.world().entities().map(|it| it.at).collect();
        assert!(
            places.len() == 3 && places.iter().all(|&at| anywhere("")[0].contains(at)),
            "{places:?}"
        );
    }
}

#[test]
fn a_spawn_that_names_a_monster_is_no_entry() {
    for (key, spawns) in [("enemyType", 1), ("monster_id", 0)] {
        let property = format!(r#"<properties><property name="{key}" value="wolf"/></properties>"#);
        let map =
            tmx(&format!(r#"<objectgroup><object type="spawn">{property}</object></objectgroup>"#));
        let stage = game(&map, "[monsters.wolf]").unwrap().stage;
        assert_eq!((stage.level().entries.len(), stage.level().spawns.len()), (0, spawns));
    }
}

#[test]
fn a_field_with_no_floor_tiles_is_not_taken_for_emptiness() {
    let hut = "000000/011110/010010/010010/011110/000000";
    let flowers = "110011/110011/000000/000000/110011/110011";
    for layer in [tiles("collision", hut), tiles("flowers", flowers)] {
        let map = tmx(&layer).replace(r#"width="4" height="3""#, r#"width="6" height="6""#);
        assert_eq!(game(&map, "").unwrap().stage.level().anywhere, [], "{layer}");
    }
}

#[test]
fn emptiness_may_be_painted_with_one_tile() {
    let ground = "99999999/99999999/99111199/99121199/99111199/99111199/99999999/99999999";
    let walls = "00000000/01111110/01000010/01000010/01000010/01000010/01111110/00000000";
    let anywhere = |ground: &str, walls: &str, rest| {
        let map = tmx(&[tiles("ground", ground), tiles("collision", walls)].concat());
        let map = map.replace(r#"width="4" height="3""#, r#"width="8" height="8""#);
        game(&map, rest).unwrap().stage.level().anywhere.clone()
    };
    let room = Area { corner: Vec2::from_tiles(2.0, 2.0), size: Vec2::from_tiles(4.0, 4.0) };
    assert_eq!(anywhere(ground, walls, ""), [room]);
    // In each of these it is a lawn.
    assert_eq!(anywhere(ground, &walls.replacen("01000010", "00000010", 1), ""), []);
    assert_eq!(anywhere(&ground.replacen("99/", "93/", 1), walls, ""), []);
    assert_eq!(
        anywhere(ground, walls, "[monsters.rat]\n[[spawns]]\nkind = 'rat'\nat = [0.5, 0.5]"),
        []
    );
}
