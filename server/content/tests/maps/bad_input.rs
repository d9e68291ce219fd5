use super::walls::packed;
use super::*;

#[test]
fn a_bad_map_names_its_line_and_cause() {
    let far = r#"<chunk x="0" width="1" height="1"/><chunk x="5000" width="1" height="1"/>"#;
    let fence = r#"<object><polyline points="0,0 9e9,0"/></object>"#;
    for (map, problem) in [
        (tmx("").replace("orthogonal", "Oblique"), "map:1: `oblique` maps are not supported"),
        (tmx("").replace("\"4\"", "\"4097\""), "map:1: the map is 4097 x 3"),
        (tmx(&layer("a", "", far)).replace("<map", "<map infinite=\"1\""), "the map is 5001 x 1"),
        (tmx(&layer("a", r#"encoding="csv""#, "1,2")), "map:2: layer `a`: the data has 2 tiles"),
        (tmx(&layer("a", r#"encoding="base64""#, "!!")), "map:2: layer `a`: bad base64"),
        (tmx(r#"<objectgroup><object x="NaN"/></objectgroup>"#), "map:2: `x` must be a number"),
        (tmx(&format!(r#"<objectgroup name="walls">{fence}</objectgroup>"#)), "too large"),
        (tmx(&("<group>".repeat(50_000) + &"</group>".repeat(50_000))), "nested more than 100"),
        (r#"{"layers":["#.repeat(50_000), "map:1: this is nested more than 100"),
        (format!("<!DOCTYPE map [<!ENTITY a 'b'>]>{}", tmx("")), "entity declarations"),
        (tmx("<layer>"), "map:3: bad XML"),
        ("{\n\"width\": }".into(), "map:2: bad JSON"),
    ] {
        assert_says(game(&map, "").unwrap_err(), problem);
    }
}

#[test]
fn data_may_not_inflate_past_its_stated_size() {
    for compression in ["gzip", "zlib", "zstd"] {
        let attributes = format!(r#"encoding="base64" compression="{compression}""#);
        let map = tmx(&layer("a", &attributes, &packed(&[0; 10_000], compression)));
        assert_says(game(&map, "").unwrap_err(), "past its stated size of 12 tiles");
    }
}

#[test]
fn one_run_names_a_missing_tileset_and_a_cyclic_template() {
    let map = tmx(r#"<tileset firstgid="1" source="gone.tsx"/>
        <objectgroup><object template="loop.tx"/></objectgroup>"#);
    let template = "<template>\n<object template=\"loop.tx\"/></template>";
    let error = load(&[("a.tmx", &map), ("loop.tx", template)]).unwrap_err();
    assert_says(&error, "gone.tsx` is missing");
    assert_says(&error, "loop.tx:2: this template uses the template `loop.tx`");
}
