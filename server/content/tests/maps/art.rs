//! What clients are sent of a map. The browser tests check that it looks as it does in Tiled.

use serde_json::{Value, json};

use super::*;

const IMAGE: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="10"/>"#;
const TILESET: &str =
    r#"<tileset firstgid="1" tilewidth="10" tileheight="10"><image source="a.svg"/></tileset>"#;

fn drawn(body: &str, rest: &str) -> Game {
    let map = tmx(&format!("{TILESET}\n{}\n{body}", tiles("ground", "1111/1111/1122")));
    let toml = format!("[maps.main]\nfile = 'map'\n{rest}");
    load(&[
        ("game.toml", &toml),
        ("map", &map),
        ("a.svg", IMAGE),
        ("b.svg", &IMAGE.replace("40", "20")),
    ])
    .unwrap()
}

fn art(game: &Game) -> Value {
    let id = &game.home().report.art.as_ref().expect("the map has art").asset;
    serde_json::from_slice(game.files.assets().get(id).unwrap().bytes()).unwrap()
}

fn flag(name: &str, value: bool) -> String {
    format!(r#"<properties><property name="{name}" type="bool" value="{value}"/></properties>"#)
}

fn objects(each: &[&str]) -> String {
    let object = |(x, rest)| format!(r#"<object x="{x}" y="20" {rest}</object>"#);
    let all: String = each.iter().enumerate().map(object).collect();
    format!(r#"<objectgroup name="things">{all}</objectgroup>"#)
}

#[test]
fn a_layer_is_sent_as_runs_of_its_tiles() {
    let art = art(&drawn("", ""));
    assert_eq!(art["layers"][0]["grid"]["cells"], json!([1, -9, 2, -1]));
    assert_eq!(art["tiles"][1]["frames"], json!([{"image": 0, "source": [10.0, 0.0, 10.0, 10.0]}]));
}

#[test]
fn layers_that_only_mark_something_are_not_drawn() {
    let with =
        |name, more: &str| tiles(name, "3000/0000/0000").replace("<data", &format!("{more}<data"));
    let names = ["Collisions", "enemy_collision", "wolf spawns", "tree collisions", "Above Player"];
    let mut body = names.map(|name| with(name, "")).concat();
    body += &(with("collision 2", &flag("draw", true)) + &with("notes", &flag("draw", false)));
    body += &with("clouds", &flag("above", true));
    body += &with("roof", &flag("above", true).replace("true", "a note"));
    let game = drawn(&body, "");
    let report = game.home().report.art.as_ref().unwrap();
    assert_eq!(
        report.layers,
        ["ground", "tree collisions", "Above Player", "collision 2", "clouds", "roof"]
    );
    assert_eq!(report.above, ["Above Player", "clouds", "roof"]);
    assert_eq!(report.left_out, names[..3]);
}

#[test]
fn secrets_change_nothing_that_is_served() {
    let served = |body: &str| {
        let game = drawn(body, "[monsters.wolf]\n[items.gem]");
        Vec::from_iter(game.files.assets().iter().map(|asset| asset.id().to_owned()))
    };
    let secrets = [
        r#"<tileset firstgid="9" tilewidth="10" tileheight="10"><image source="b.svg"/></tileset>"#,
        &tiles("treasure", "9000/0000/0000").replace("<layer", r#"<layer visible="0""#),
        &format!(r#"<group visible="0">{}</group>"#, tiles("plans", "9000/0000/0000")),
        &tiles("wolf spawns", "0000/0900/0000"),
        &objects(&[
            r#"gid="9" name="wolf">"#,
            r#"gid="9" type="gem">"#,
            r#"gid="9" name="player">"#,
            r#"gid="9" name="ambush trigger">"#,
            r#"gid="9" name="statue" visible="0">"#,
            &format!(r#"gid="9" name="statue">{}"#, flag("draw", false)),
        ]),
    ];
    assert_eq!(served(&secrets.concat()), served(""));

    let named = format!(r#"gid="3" name="mimic">{}"#, flag("bites", true));
    assert_eq!(served(&objects(&[&named])), served(&objects(&[r#"gid="3">"#])));
    assert_ne!(served(&objects(&[&named])), served(""));
}

#[test]
fn props_stand_and_doors_know_their_ground() {
    let flat = format!(r#"gid="3">{}"#, flag("above", false));
    let art = art(&drawn(&objects(&[r#"gid="4" name="door">"#, r#"gid="3">"#, &flat]), ""));
    let part = |key| Value::from_iter((2..5).map(|tile| art["tiles"][tile][key].clone()));
    assert_eq!(part("feet"), json!([0.0, 0.0, null]));
    assert_eq!(part("door"), json!([[0.0, 1.0, 1.0, 1.0], null, null]));
}

#[test]
fn a_floor_whose_image_cannot_be_used_is_named_and_the_game_loads() {
    let huge = IMAGE.replace("40", "99999");
    for (path, why) in [("gone.png", "gone.png"), ("huge.svg", "too large"), ("map", "not a PNG")] {
        let map = tmx(&(TILESET.replace("a.svg", path) + &tiles("ground", "1111/1111/1111")));
        let game = load(&[("map", &map), ("huge.svg", &huge)]).unwrap();
        let warning = game.warnings.iter().find(|it| it.contains("the image")).unwrap();
        assert_says(warning, why);
        assert_says(warning, "drawn with the built-in art");
        assert_says(warning, "map:2");
        assert_says(warning, path);
        assert!(game.home().report.art.is_none());
    }
}

#[test]
fn a_missing_decoration_is_left_out() {
    let game = drawn(r#"<imagelayer name="mist"><image source="gone.png"/></imagelayer>"#, "");
    assert_says(&game.warnings, "the map is drawn without it");
    assert_eq!(game.home().report.art.as_ref().unwrap().layers, ["ground"]);
}

#[test]
fn a_map_that_asks_for_no_art_serves_nothing() {
    let game = drawn("", "art = false");
    assert!(game.home().report.art.is_none());
    assert_eq!(game.files.assets().iter().count(), 0);
}

#[test]
fn ldtk_sends_stacked_tiles_and_props_but_no_monsters() {
    let entity = |name| {
        let tile = json!({"tilesetUid": 7, "x": 20, "y": 0, "w": 10, "h": 10});
        json!({"__identifier": name, "px": [10, 0], "__pivot": [0, 0], "width": 10, "height": 10, "__tile": tile})
    };
    let tile = |x: u32, f: u8| json!({"px": [0, 0], "src": [x, 0], "f": f});
    let layers = json!([
        {"__identifier": "Things", "__type": "Entities", "entityInstances": [entity("Wolf"), entity("Well")]},
        {"__identifier": "Collisions", "__type": "IntGrid", "__cWid": 2, "__cHei": 1, "__gridSize": 10,
         "intGridCsv": [1, 0], "__tilesetRelPath": "a.svg", "autoLayerTiles": [tile(0, 0), tile(10, 1)]},
    ]);
    let project = json!({
        "defs": {"tilesets": [{"uid": 7, "relPath": "a.svg", "tileGridSize": 10}]},
        "levels": [{"pxWid": 20, "pxHei": 10, "layerInstances": layers}],
    });
    let art = art(&load(&[("world.ldtk", &project.to_string()), ("a.svg", IMAGE)]).unwrap());
    let cells = [0, 1].map(|layer| art["layers"][layer]["grid"]["cells"].clone());
    assert_eq!(cells, [json!([1, 0]), json!([2, 0])]);
    assert_eq!(art["tiles"][1]["size"], json!([-10.0, 10.0]));
    assert_eq!(art["layers"][2]["sprites"], json!([[3, 10.0, 0.0]]));
}
