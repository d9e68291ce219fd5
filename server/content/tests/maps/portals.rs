use pincer_protocol::Vec2;
use pincer_sim::level::Place;
use serde_json::json;

use super::*;

const MAPS: &str = "maps.main.size = [9, 9]\nmaps.cave.size = [5, 5]
    zones = [{ name = 'pool', map = 'cave', area = [1, 1, 2, 2] }]";

/// Each portal of each map, with where it leads.
fn portals(game: &Game) -> Vec<String> {
    let all = game.maps.iter().flat_map(|map| &map.stage.level().portals);
    all.map(|portal| {
        let arrival = match portal.arrival {
            Some(Place::At(point)) => format!(" at {:?}", point.to_tiles()),
            Some(Place::Area(area)) => format!(" in {:?}", area.corner.to_tiles()),
            _ => String::new(),
        };
        format!("{} to {}{arrival}", portal.name, game.maps[portal.to].stage.level().name)
    })
    .collect()
}

fn object(attributes: &str, properties: &[(&str, &str)]) -> String {
    let property = |(name, value): &(_, _)| format!(r#"<property name="{name}" value="{value}"/>"#);
    let properties: String = properties.iter().map(property).collect();
    format!("<object {attributes}><properties>{properties}</properties></object>\n")
}

/// A game whose `main` has a portal with these properties.
fn tiled(properties: &[(&str, &str)]) -> Result<Game, Error> {
    let objects = |body: String| tmx(&format!("<objectgroup>\n{body}</objectgroup>"));
    let portal = object(r#"id="1" class="Portal" name="up" x="15" y="15""#, properties);
    let main = objects(portal + &object(r#"id="2" class="start" x="35" y="5""#, &[]));
    let back = object(r#"id="2" class="exit" name="up" width="20" height="10""#, &[("to", "main")]);
    let toml = "maps.main.file = 'a.tmx'\nmaps.cave.file = 'maps/deep.tmx'";
    load(&[("game.toml", toml), ("a.tmx", &main), ("maps/deep.tmx", &objects(back))])
}

#[test]
fn a_table_leads_to_an_entry_a_point_a_zone_or_a_portal() {
    let portal = |keys| format!("[[portals]]\narea = [0, 0, 1, 1]\n{keys}\n");
    let tables = [
        "to = 'cave'",
        "name = 'a'\nto = 'cave'\nto_at = [5, 1]",
        "name = 'b'\nto_zone = 'Pool'",
        "name = 'c'\nto_at = [7, 7]",
        "name = 'b'\nmap = 'cave'\nto_portal = 'b'",
    ];
    let game = pincer_content::parse(&format!("{MAPS}\n{}", tables.map(portal).concat())).unwrap();
    let found = portals(&game);
    assert!(found[1].starts_with("a to cave at [4.99"), "{found:?}");
    let rest = ["b to cave in [1.0, 1.0]", "c to main at [7.0, 7.0]", "b to main at [0.5, 0.5]"];
    assert_eq!((found[0].as_str(), &found[2..]), ("cave to cave", &rest.map(String::from)[..]));
}

#[test]
fn a_table_that_leads_nowhere_is_one_error_on_its_line() {
    for (keys, cause) in [
        ("to = 'moon'\nto_zone = 'pool'", "6: unknown map `moon` (valid: main, cave)"),
        ("to = 'cave'\nto_at = [6, 1]", "7: [6, 1] is off the 5 x 5 map `cave`"),
        ("to = 'main'\nto_zone = 'pool'", "7: there is no zone `pool` on `main`"),
        ("name = 'a'\nto_portal = 'a'", "7: there is no other portal `a` on any map"),
        ("", "4: a portal needs `to`, `to_at`, `to_zone` or `to_portal`"),
    ] {
        let text = format!("{MAPS}\n[[portals]]\narea = [0, 0, 1, 1]\n{keys}");
        let problems = pincer_content::parse(&text).unwrap_err().problems;
        let found: Vec<_> = problems.iter().map(|problem| problem.headline()).collect();
        assert_eq!(found, [format!("game.toml:{cause}")]);
    }
}

#[test]
fn a_tiled_object_leads_where_its_properties_say() {
    for (properties, wanted) in [
        (&[("To", "Cave")][..], "up to cave"),
        (&[("destination", "maps\\deep.tmx")], "up to cave"),
        (&[("to", "cave"), ("to_at", "1.5, 2")], "up to cave at [1.5, 2.0]"),
        (&[("to_portal", "up")], "up to cave at [1.0, 0.5]"),
        (&[("to", "2")], "up to main at [3.5, 0.5]"),
        (&[("to", "cave"), ("to_portal", "2")], "up to cave in [0.0, 0.0]"),
    ] {
        let game = tiled(properties).unwrap();
        assert_eq!(portals(&game), [wanted, "up to main"], "{properties:?}");
        let area = game.stage.level().portals[0].area;
        assert_eq!([area.corner, area.size], [Vec2::from_tiles(1.0, 1.0); 2]);
    }
}

#[test]
fn an_object_that_dangles_is_an_error_unless_it_was_made_for_another_engine() {
    assert_says(
        tiled(&[("to", "moon")]).unwrap_err(),
        "a.tmx:3: this portal leads nowhere: `moon`",
    );
    assert_says(tiled(&[("to_zone", "x")]).unwrap_err(), "no zone `x` on any map");
    assert_says(
        tiled(&[("target", "moon")]).unwrap().warnings,
        "a.tmx:3: ignored a portal: `moon`",
    );
    assert_says(tiled(&[("to_at", "here")]).unwrap().warnings, "`to_at` must be two numbers");
    let lone = object(r#"class="portal""#, &[("to", "moon")]);
    let bare = load(&[("a.tmx", &tmx(&format!("<objectgroup>{lone}</objectgroup>")))]).unwrap();
    assert_says(bare.warnings, "ignored a portal: `moon`");
}

#[test]
fn objects_give_zones_with_their_properties_and_items() {
    let properties = [("Damage", "3"), ("hot", "true"), ("text", "Ouch"), ("look.color", "red")];
    let zone =
        object(r#"class="zone" name="boss lava" x="10" width="90" height="15""#, &properties);
    let coins = object(r#"class="item" name="Coins" x="5" y="5""#, &[("count", "2")]);
    let game = game(&tmx(&format!("<objectgroup>{zone}{coins}</objectgroup>")), "[items.coin]");
    let game = game.unwrap();
    let (level, extra) = (game.stage.level(), &game.maps[0].zones[0]);
    assert_eq!(
        (&*level.zones[0].name, level.zones[0].area.size.to_tiles()),
        ("boss lava", [3.0, 1.5])
    );
    assert_eq!(extra.data, json!({ "damage": 3, "hot": true, "text": "Ouch" }));
    assert_eq!(extra.look["color"], "red");
    assert_eq!((&*game.rules.kind(level.spawns[0].kind).name, level.spawns[0].count), ("coin", 2));
}

#[test]
fn levels_of_one_ldtk_file_are_joined_by_its_references() {
    let level = |name: &str, field: &str| {
        format!(
            r#"{{"identifier": "{name}", "layerInstances": [{{"__identifier": "Things",
            "__type": "Entities", "__gridSize": 8, "__cWid": 4, "__cHei": 4, "entityInstances": [
            {{"__identifier": "Teleporter", "iid": "{name}-1", "px": [8, 16], "__pivot": [0, 0],
            "width": 8, "height": 8, "fieldInstances": [{field}]}}]}}]}}"#
        )
    };
    let yard =
        level("Yard", r#"{"__identifier": "destination", "__value": {"entityIid": "Deep-1"}}"#);
    let deep = level(
        "Deep",
        r#"{"__identifier": "to", "__value": "Yard"},
           {"__identifier": "to_at", "__value": {"cx": 3, "cy": 0}}"#,
    );
    let toml = "[maps]\nmain = { file = 'w.ldtk', level = 'Yard' }
        cave = { file = './w.ldtk', level = 'Deep' }";
    let project = format!(r#"{{"levels": [{yard}, {deep}]}}"#);
    let game = load(&[("game.toml", toml), ("w.ldtk", &project)]).unwrap();
    assert_eq!(portals(&game), ["cave to cave at [1.5, 2.5]", "main to main at [3.5, 0.5]"]);
    assert_eq!(game.files.paths().len(), 2);
}

#[test]
fn what_a_portal_leads_to_is_not_sealed_off() {
    let text = "maps.main.grid = '...#.'\nmonsters.rat = {}
        spawns = [{ kind = 'rat', at = [4.5, 0.5] }]
        portals = [{ area = [0, 0, 1, 1], to_at = [4.5, 0.5] }]";
    assert_eq!(pincer_content::parse(text).unwrap().warnings, [""; 0]);
}

#[test]
fn a_zones_large_integers_keep_every_digit() {
    let properties = [("owner", "76561190000000001"), ("guests", "[7, 76561190000000000]")];
    let zone = object(r#"class="zone" x="10" width="10" height="10""#, &properties);
    let game = game(&tmx(&format!("<objectgroup>{zone}</objectgroup>")), "").unwrap();
    let expected = json!({ "owner": "76561190000000001", "guests": [7, "76561190000000000"] });
    assert_eq!(game.maps[0].zones[0].data, expected);
}
