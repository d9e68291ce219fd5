use super::*;

const WATER: &str = "[terrain.water]\nblocks = ['walk']\n";

/// What `check` would suggest, by what it is for.
fn advice(game: &Game, what: &str) -> String {
    let unused = &game.home().report.unused;
    let found = unused.iter().find(|it| it.what.contains(what));
    found.unwrap_or_else(|| panic!("no {what} in {unused:?}")).lines.join("\n")
}

#[test]
fn a_legend_adds_characters_to_a_grid() {
    let text = "[terrain]\nmud = { speed = 0.25, look.color = 'tan' }\nwater.blocks = ['walk']\n\
        [monsters.bat]\ncrosses = ['Water']\n[hero]\ncrosses = ['mud']\n[classes.monk]\n\
        [maps.main]\nlegend = { '≈' = 'water', m = 'mud', M = 'wall' }\ngrid = '.≈mM'";
    let game = pincer_content::parse(text).unwrap();
    assert_eq!((rows(&game).as_str(), game.home().blocked()), (".wm#", 2));
    assert_eq!(
        (game.rules.terrains[0].speed, &game.terrains[0].look["color"]),
        (250, &"tan".into())
    );
    let crossed = game.rules.kinds.iter().map(|kind| Vec::from_iter(kind.crosses.iter()));
    assert_eq!(Vec::from_iter(crossed), [0, 0, 1].map(|index| [Surface::terrain(index)]));

    for (from, to, problem) in [
        ("['Water']", "['air']", "game.toml:5: unknown terrain `air` (valid: mud, water)"),
        ("m = 'mud'", "m = 'tar'", ":10: unknown terrain `tar` (valid: floor, wall, mud, water)"),
        ("m = 'mud'", "mm = 'mud'", ":10: `mm` must be one visible character"),
        (
            ".≈mM",
            ".x",
            ":11: `x` at tile [1, 0] is neither floor (. 0) nor wall (# 1), nor in the `legend` (≈ for water, m for mud",
        ),
        ("0.25", "0", ":2: `speed` must be a number from 0.05 to 4"),
        ("['walk']", "['fly']", ":3: unknown thing to block `fly` (valid: walk, sight, shots)"),
        ("water.blocks", "wall.blocks", ":3: `wall` is reserved"),
        (".≈mM", "≈", "`hero` fits nowhere on the map"),
    ] {
        assert_says(pincer_content::parse(&text.replace(from, to)).unwrap_err(), problem);
    }
}

#[test]
fn a_terrain_is_whatever_has_its_name_unless_the_game_names_others() {
    let tileset = r#"<tileset firstgid="1"><tile id="1" type="Water"/>
        <tile id="2"><properties><property name="isWater" value="true"/></properties></tile>
        <tile id="3"><properties><property name="terrain" value="water"/></properties></tile>
        <tile id="4"><properties><property name="water" value="false"/></properties></tile>
        <tile id="5"><properties><property name="collides" value="true"/></properties></tile>
        </tileset>"#;
    let map = tmx(&[
        tileset.into(),
        tiles("ground", "2345/0006/0000"),
        tiles("Water 2", "0000/1600/0000"),
        tiles("waterfall", "0000/0000/1000"),
        r#"<objectgroup><object type="water" x="30" y="20" width="10" height="10"/></objectgroup>"#
            .into(),
    ]
    .concat());
    let drawn = |rest: &str| rows(&game(&map, &format!("{WATER}{rest}")).unwrap());
    assert_eq!(drawn(""), "www./ww.#/...w");
    assert_eq!(drawn("layers = 'waterfall'"), "..../.#.#/w...");
    assert_eq!(drawn("classes = ['water']\nproperties = 'terrain=water'"), "w.w./.#.#/...w");
    let missed = game(&map, &format!("{WATER}layers = 'sea'")).unwrap();
    assert_says(missed.warnings, "no map has what the terrain `water` names");
    // A rock on slow ground is still a rock.
    assert_eq!(rows(&game(&map, "[terrain.water]\nspeed = 0.5").unwrap()), "www./w#.#/...w");
}

#[test]
fn the_upper_terrain_shows_but_no_collision_is_lost() {
    let layers = [
        tiles("collision", "1000/0000/0000"),
        tiles("enemy collision", "0000/0110/0000"),
        tiles("water", "1111/1100/0000"),
        tiles("bridge", "1010/0010/0000"),
    ];
    let game = game(&tmx(&layers.concat()), &format!("{WATER}[terrain.bridge]")).unwrap();
    assert_eq!(rows(&game), "#wbw/wwm./....");
}

#[test]
fn collision_may_be_for_one_side_or_for_nobody() {
    for (name, cell) in [
        ("enemy_collision", 'm'),
        ("NPCCollisions", 'm'),
        ("Only_AI_Collision", 'm'),
        ("collision (players only)", 'h'),
        ("no collision", '.'),
        ("nocollision", '.'),
        ("Non-Collision 2", '.'),
        ("bullet collision", '.'),
        ("trees-collisions-over-player", '#'),
        ("player and enemy collision", '#'),
        ("Colliders", '#'),
    ] {
        let map = tmx(&tiles(name, "1000/0000/0000"));
        for game in [game(&map, "").unwrap(), load(&[("bare.tmx", &map)]).unwrap()] {
            assert!(rows(&game).starts_with(cell), "{name}: {}", rows(&game));
            assert_eq!(game.home().blocked(), usize::from("h#".contains(cell)), "{name}");
            assert_eq!(game.terrains.len(), usize::from("hm".contains(cell)), "{name}");
        }
    }
    let map = tmx(
        r#"<objectgroup name="enemy obstacles"><object name="door" width="10" height="10"/></objectgroup>"#,
    );
    let rules =
        game(&map, "[hero]\npets = ['dog']\n[monsters.dog]\n[monsters.wolf]").unwrap().rules;
    let crosses = rules.kinds.iter().map(|kind| kind.crosses.contains(Surface::terrain(0)));
    assert_eq!(Vec::from_iter(crosses), [true, true, false]);
}

#[test]
fn the_lines_that_are_suggested_use_what_was_left_and_keep_the_rest() {
    let tileset = r#"<tileset firstgid="1">
        <tile id="1"><objectgroup><object width="10" height="10"/></objectgroup></tile>
        <tile id="2"><properties><property name="walkable" value="false"/></properties></tile>
        <tile id="3" type="Wall"/>
        <tile id="4"><properties><property name="collides" value="10"/></properties></tile></tileset>"#;
    let layers = [
        tiles("ground", "0234/5000/0000"),
        tiles("collision", "1000/0000/0000"),
        tiles("Deep Water", "0000/0100/0000"),
        tiles("Obstacles", "0000/0010/0000"),
        tiles("wall shadows", "0000/0001/0000"),
        tiles("Lava", "0000/0000/0000"),
    ];
    let map = tmx(&format!("{tileset}{}", layers.concat()));
    let plain = game(&map, "").unwrap();
    assert_eq!((rows(&plain).as_str(), plain.home().report.unused.len()), ("##../..../....", 5));
    for (what, wanted) in [
        ("tile layer `Deep Water`", "##../.d../...."),
        ("tile layer `Obstacles`", "##../..#./...."),
        ("tiles with `walkable=false`", "###./..../...."),
        ("tiles with `class=Wall`", "##.#/..../...."),
        ("tiles with `collides`", "##../#.../...."),
    ] {
        let advised = game(&map, &advice(&plain, what)).unwrap();
        assert_eq!((rows(&advised).as_str(), advised.home().report.unused.len()), (wanted, 4));
    }
    let named = game(&map, "wall_layer = ['Obstacles', 'deep water']").unwrap();
    assert_eq!(rows(&named), "..../.##./....");
    assert_eq!(rows(&game(&map, &advice(&named, "tile shapes")).unwrap()), ".#../.##./....");
}

#[test]
fn ldtk_has_terrain_in_values_groups_tiles_and_entities() {
    let map = r#"{"defs": {
      "layers": [{"identifier": "Collisions", "intGridValuesGroups": [{"uid": 1, "identifier": "Mud"}],
        "intGridValues": [{"value": 1, "identifier": "walls"}, {"value": 2, "identifier": "water"},
          {"value": 3, "identifier": "Only_AI_Collision"}, {"value": 4, "groupUid": 1}, {"value": 5}]}],
      "tilesets": [{"uid": 7, "enumTags": [{"enumValueId": "Water", "tileIds": [9]}]}]},
    "levels": [{"identifier": "Yard", "layerInstances": [
      {"__identifier": "Things", "__type": "Entities", "entityInstances": [
        {"__identifier": "Water", "px": [0, 8], "__pivot": [0, 0], "width": 16, "height": 8},
        {"__identifier": "Obstacle", "px": [16, 8], "__pivot": [0, 0], "width": 8, "height": 8}]},
      {"__identifier": "Art", "__type": "Tiles", "__gridSize": 8, "__tilesetDefUid": 7,
        "gridTiles": [{"px": [24, 8], "t": 9}, {"px": [32, 8], "t": 1}]},
      {"__identifier": "Collisions", "__type": "IntGrid", "__cWid": 5, "__cHei": 2, "__gridSize": 8,
        "intGridCsv": [1, 2, 3, 4, 5, 0, 0, 0, 0, 0]}]}]}"#;
    let plain = game(map, "").unwrap();
    assert_eq!((rows(&plain).as_str(), plain.home().blocked()), ("#.m../.....", 1));
    for (lines, wanted) in [
        (advice(&plain, "value 2 (`water`)"), "#wm../ww.w."),
        (advice(&plain, "value 5"), "#.m.c/....."),
        (advice(&plain, "class=Obstacle"), "#.m../..#.."),
        ("[terrain.mud]\n[terrain.pit]\nvalues = [5, 'water']".into(), "#pmmp/....."),
    ] {
        assert_eq!(rows(&game(map, &lines).unwrap()), wanted, "{lines}");
    }
    let lawn = map.replace("Collisions", "Land").replace("walls", "grass");
    assert_eq!(rows(&game(&lawn, "").unwrap()), "..m../.....", "grass is not guessed to be wall");
}

#[test]
fn land_and_bridges_hide_the_water_that_they_are_drawn_over() {
    let layers = [
        tiles("Water", "1111/1111/1111"),
        tiles("Ground", "1100/1100/0000"),
        tiles("Bridges", "0011/0000/0000"),
        tiles("lilies", "0000/0000/1111"),
    ];
    assert_eq!(rows(&game(&tmx(&layers.concat()), WATER).unwrap()), "..../..ww/wwww");
}

#[test]
fn a_river_that_is_wall_is_offered_as_terrain() {
    let map = tmx(&tiles("river-collisions", "1000/0000/0000"));
    let lines = advice(&game(&map, "").unwrap(), "`river-collisions` (now plain wall)");
    for lines in [&*lines, "[terrain.river]\nblocks = ['walk']"] {
        assert_eq!(rows(&game(&map, lines).unwrap()), "r.../..../....");
    }
}

#[test]
fn land_that_is_drawn_over_the_sea_is_floor() {
    for (name, cell) in [("Grass", '.'), ("Wooden bridges", '.'), ("above ground", 'w')] {
        let map = tmx(&[tiles("Water", "1111/1111/0000"), tiles(name, "1000/0000/0000")].concat());
        assert_eq!(rows(&game(&map, WATER).unwrap()), format!("{cell}www/wwww/...."), "{name}");
    }
}

#[test]
fn a_river_under_collision_is_warned_of() {
    for (walls, is_warned) in [("1110/0000/0000", true), ("1000/1111/0000", false)] {
        let mut layers = [tiles("Water", "1111/0000/0000"), tiles("collision", walls)];
        for _ in 0..2 {
            let warnings = format!("{:?}", game(&tmx(&layers.concat()), WATER).unwrap().warnings);
            assert_eq!(warnings.contains("walls cover most of the terrain `water`"), is_warned);
            layers.reverse();
        }
    }
}

#[test]
fn a_terrain_set_is_offered_and_counts_once_it_is_named() {
    let new = r#"<wangsets><wangset type="corner"><wangcolor name="Grass"/><wangcolor name="Water"/>
        <wangtile tileid="0" wangid="0,2,0,2,0,2,0,2"/><wangtile tileid="1" wangid="0,1,0,2,0,2,0,1"/>
        <wangtile tileid="2" wangid="0,0,0,2,0,0,0,0"/></wangset></wangsets>"#;
    let old = r#"<terraintypes><terrain name="Grass"/><terrain name="Water"/></terraintypes>
        <tile id="0" terrain="1,1,1,1"/><tile id="1" terrain="0,0,1,1"/><tile id="2" terrain=",,,1"/>"#;
    let xml = |set| {
        tmx(&format!(r#"<tileset firstgid="1">{set}</tileset>{}"#, tiles("a", "1230/0000/0000")))
    };
    let json = r#"{"width":4,"height":3,"tilewidth":8,"tileheight":8,
        "layers":[{"type":"tilelayer","data":[1,2,3,0,0,0,0,0,0,0,0,0]}],
        "tilesets":[{"firstgid":1,"wangsets":[{"type":"mixed","colors":[{"name":"Water"}],"wangtiles":[
        {"tileid":0,"wangid":[1,1,1,1,1,1,1,1]},{"tileid":1,"wangid":[1,1,0,0,0,1,1,1]},
        {"tileid":2,"wangid":[1,1,1,0,0,0,0,0]}]}]}]}"#;
    for map in [xml(new), xml(old), json.into()] {
        let unnamed = game(&map, "[terrain.grass]").unwrap();
        assert_eq!(rows(&unnamed), "..../..../....");
        assert_eq!(
            rows(&game(&map, &advice(&unnamed, "painted water")).unwrap()),
            "pp../..../...."
        );
        let named = game(&map, &format!("{WATER}properties = 'painted water'")).unwrap();
        assert_eq!(rows(&named), "ww../..../....");
    }
}

#[test]
fn what_says_that_it_is_no_wall_is_not_offered_as_one() {
    let game = game(&tmx(&tiles("NonCollidable", "1000/0000/0000")), "").unwrap();
    assert_eq!(game.home().report.unused, []);
}

#[test]
fn a_property_of_zero_makes_no_terrain_unless_the_game_names_it() {
    let tile = |(id, (sort, value))| {
        let property = format!(r#"<property name="water" type="{sort}" value="{value}"/>"#);
        format!(r#"<tile id="{id}"><properties>{property}</properties></tile>"#)
    };
    let values = [("int", "0"), ("float", "0.0"), ("string", "0"), ("int", "2")];
    let types = String::from_iter((0..).zip(values).map(tile));
    let map =
        tmx(&format!(r#"<tileset firstgid="1">{types}</tileset>{}"#, tiles("a", "1234/0000/0000")));
    assert_eq!(rows(&game(&map, WATER).unwrap()), "...w/..../....");
    let named = format!("{WATER}properties = 'water'");
    assert_eq!(rows(&game(&map, &named).unwrap()), "wwww/..../....");
}

#[test]
fn a_tilesets_properties_are_those_of_each_tile_that_has_no_other() {
    let map = |name: &str| {
        let property = |value| {
            format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#)
        };
        let (all, but) = (property("true"), property("false"));
        let sets = format!(
            r#"<tileset firstgid="1"/><tileset firstgid="3">{all}<tile id="1">{but}</tile></tileset>
            <tileset firstgid="6"/>"#
        );
        let object =
            r#"<objectgroup><object gid="5" x="0" y="30" width="10" height="10"/></objectgroup>"#;
        tmx(&format!("{sets}{}{object}", tiles("a", "2345/6000/0000")))
    };
    assert_eq!(rows(&game(&map("collides"), "").unwrap()), ".#.#/..../#...");
    assert_eq!(rows(&game(&map("water"), WATER).unwrap()), ".w.w/..../w...");
    let unused = game(&map("impassable"), "").unwrap();
    assert_eq!(advice(&unused, "impassable"), r#"wall_property = ["impassable"]"#);
}
