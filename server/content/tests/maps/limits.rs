//! Small files that would take gigabytes or minutes, were they not refused.

use super::walls::packed;
use super::*;

#[test]
fn a_game_file_has_a_limit_on_its_parts_as_well_as_its_size() {
    let text = format!("maps.main.size = [1, 1]\ndata.a = [{}]", "{a.a=1},".repeat(125_000));
    assert_says(pincer_content::parse(&text), "game.toml:2: the file may have 1000000 words");
}

#[test]
fn a_mistake_that_is_repeated_is_not_looked_at_for_ever() {
    let text = format!("maps.main.size = [1, 1]\ndata.a = [{}]\nvew = 1", "nan,".repeat(3000));
    let error = pincer_content::parse(&text).unwrap_err();
    assert_eq!(error.problems.len(), 1, "{error}");
}

#[test]
fn data_is_not_copied_without_end() {
    let data = format!("data.a = '{}'", "a".repeat(1 << 20));
    let classes = |count| (0..count).map(|it| format!("[classes.c{it}]\n")).collect::<String>();
    assert!(game("..", &format!("[hero]\n{data}\n{}", classes(31))).is_ok());
    assert_says(game("..", &format!("[hero]\n{data}\n{}", classes(32))), "classes take may total");

    let wolves = r#"<object type="wolf"><polyline points="1,1 2,2"/></object>"#.repeat(32);
    let map = tmx(&format!("<objectgroup>{wolves}</objectgroup>"));
    assert_says(game(&map, &format!("[monsters.wolf]\n{data}")), "patrols take may total 32 MiB");
}

#[test]
fn too_many_layers_are_refused_before_any_is_read() {
    let layers = r#"<layer width="4096" height="4096"><data/></layer>"#;
    assert_says(game(&tmx(&layers.repeat(32)), ""), "the data has 0 tiles");
    assert_says(game(&tmx(&layers.repeat(33)), ""), "of the game's maps are too large");
}

#[test]
fn the_maps_of_a_game_share_one_budget() {
    // Each block of a spawn layer takes a copy of the layer's properties.
    let data = packed(&[1, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 0], "");
    let property = format!(r#"<property name="a" value="{}"/>"#, "{".repeat(20_000));
    let map = tmx(&layer("spawns", r#"encoding="base64""#, &data))
        .replace("<data", &format!("<properties>{property}</properties><data"));
    assert!(game(&map, "").is_ok());
    assert_says(game(&map, "[maps.again]\nfile = 'map'"), "of the game's maps are too large");
}

#[test]
fn a_map_has_limits_on_its_parts() {
    let json =
        |rest: String| format!(r#"{{"width":1,"height":1,"tilewidth":1,"tileheight":1,{rest}}}"#);
    for (map, problem) in [
        (tmx(&"=".repeat(4_000_000)), "map:2: a file may have 4000000 tags and attributes"),
        (json(":".repeat(4_000_000)), "map:1: a file may have 4000000 keys"),
        (json(format!(r#""layers":[{{}}{}]"#, ",0".repeat(200_000))), "may list 200000 objects"),
    ] {
        assert_says(game(&map, "").unwrap_err(), problem);
    }
}

#[test]
fn a_recorded_game_keeps_the_limits_of_one_on_a_disk() {
    let recorded = |game: String, main: &str, script: String| {
        let files = serde_json::json!({
            "name": "a", "first": "game.toml", "texts": { "game.toml": game },
            "scripts": { "main": main, "sources": { "main.luau": script } },
        });
        pincer_content::load_recorded(&serde_json::from_value(files).unwrap())
    };
    let (small, over) =
        (|| "maps.main.size = [1, 1]".into(), |mib: usize| " ".repeat((mib << 20) + 1));
    assert!(recorded(small(), "main.luau", String::new()).is_ok());
    assert_says(recorded(over(8), "main.luau", String::new()), "game.toml: the file is over 8 MiB");
    assert_says(recorded(small(), "main.luau", over(4)), "main.luau: the file is over 4 MiB");
    assert_says(recorded(small(), "other.luau", String::new()), "other.luau: no such script");
}
