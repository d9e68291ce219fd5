use std::io::Read;

use base64::Engine;
use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use super::*;

const TILES: [u32; 12] = [1, 0, 0, 0x8000_0002, 0, 0, 0, 0, 0, 0x6000_0001, 0, 0];
const CSV: &str = "1,0,0,2147483650,\n0,0,0,0,\n0,1610612737,0,0";
const WALLS: &str = "#..#/..../.#..";

pub(super) fn packed(tiles: &[u32], compression: &str) -> String {
    let bytes: Vec<_> = tiles.iter().flat_map(|tile| tile.to_le_bytes()).collect();
    let mut out = Vec::new();
    match compression {
        "gzip" => _ = GzEncoder::new(&bytes[..], Compression::fast()).read_to_end(&mut out),
        "zlib" => _ = ZlibEncoder::new(&bytes[..], Compression::fast()).read_to_end(&mut out),
        "zstd" => out = compress_to_vec(&bytes[..], CompressionLevel::Fastest),
        _ => out = bytes,
    }
    base64::engine::general_purpose::STANDARD.encode(out)
}

fn tmj(rest: &str) -> String {
    format!(r#"{{"width":4, "height":3.0, "tilewidth":10, "tileheight":10, {rest}}}"#)
}

#[test]
fn every_encoding_reads_as_the_tiled_crate_reads_it() {
    let elements = TILES.map(|tile| format!(r#"<tile gid="{tile}"/>"#)).concat();
    assert_eq!(rows(&game(&tmx(&layer("collision", "", &elements)), "").unwrap()), WALLS);

    let mut layers = vec![layer("Collisions", r#"encoding="csv""#, CSV)];
    let mut members = vec![format!(r#""data":{TILES:?}"#)];
    for compression in ["", "gzip", "zlib", "zstd"] {
        let data = packed(&TILES, compression);
        let attributes = format!(r#"encoding="base64" compression="{compression}""#);
        layers.push(layer("collision", &attributes.replace(r#" compression="""#, ""), &data));
        let data = data.replace('/', "\\/");
        members
            .push(format!(r#""encoding":"base64","compression":"{compression}","data":"{data}""#));
    }
    for member in members {
        let map = tmj(&format!(r#""layers":[{{"type":"tilelayer","name":"collision",{member}}}]"#));
        assert_eq!(rows(&game(&map, "").unwrap()), WALLS, "{member}");
    }
    let tileset = r#"<tileset firstgid="1" name="t" tilewidth="10" tileheight="10" tilecount="2"
        columns="2"><image source="absent.png" width="20" height="10"/></tileset>"#;
    for layer in layers {
        let map = tmx(&format!("{tileset}{layer}"));
        let ours = game(&format!("\u{feff}{}", map.replace('\n', "\r\n")), "").unwrap();
        assert_eq!(rows(&ours), WALLS, "{layer}");

        // The oracle reads Zstandard only through a C library, which it is built without.
        if layer.contains("zstd") {
            continue;
        }
        let bytes = map.into_bytes();
        let reader =
            move |_: &std::path::Path| std::io::Result::Ok(std::io::Cursor::new(bytes.clone()));
        let oracle = tiled::Loader::with_reader(reader).load_tmx_map("map.tmx").unwrap();
        let theirs = oracle.get_layer(0).unwrap().as_tile_layer().unwrap();
        for (x, y) in (0..12).map(|index| (index % 4, index / 4)) {
            let is_wall = ours.stage.level().ground.walls().is_wall(Tile::new(x, y));
            assert_eq!(is_wall, theirs.get_tile(x, y).is_some(), "{layer}");
        }
    }
}

#[test]
fn tilesets_in_either_format_mark_walls_however_their_path_was_written() {
    let map = tmx(&format!(
        r#"<tileset firstgid="1" source="ART\Set"/>{}"#,
        layer("ground", r#"encoding="csv""#, CSV)
    ));
    for (tileset, walls) in [
        (
            r#"<tileset><tile id="1"><objectgroup><object/></objectgroup></tile></tileset>"#,
            "...#/..../....",
        ),
        (r#"{"tiles":[{"id":0,"properties":[{"name":"Solid","value":true}]}]}"#, "#.../..../.#.."),
        (r#"{"tileproperties":{"0":{"collides":false},"1":{"collides":true}}}"#, "...#/..../...."),
    ] {
        assert_eq!(rows(&load(&[("a.tmx", &map), ("art/set", tileset)]).unwrap()), walls);
    }
}

#[test]
fn a_group_passes_on_its_offset_and_properties() {
    let solid = r#"<properties><property name="solid" value="true"/></properties>"#;
    let inner = layer("a", r#"encoding="csv""#, CSV);
    let map = tmx(&format!(r#"<group offsetx="10">{solid}<group>{inner}</group></group>"#));
    assert_eq!(rows(&game(&map, "").unwrap()), ".#../..../..#.");
}

#[test]
fn an_infinite_map_starts_at_its_first_chunk() {
    let chunk = |x| format!(r#"{{"x":{x},"y":-2,"width":2,"height":2,"data":[1,0,0,0]}}"#);
    let chunks = [chunk(-4), chunk(0)].join(",");
    let layers = format!(r#"[{{"type":"tilelayer","name":"collision","chunks":[{chunks}]}}]"#);
    let game = game(&tmj(&format!(r#""infinite":true,"layers":{layers}"#)), "").unwrap();
    assert_eq!((rows(&game).as_str(), game.home().report.origin), ("#...#./......", [-4, -2]));
}

#[test]
fn on_whole_tiles_shapes_close_the_centres_inside_them_and_fences_have_no_gaps() {
    for (object, walls) in [
        (r#"x="8" y="0" width="20" height="12">"#, ".##./..../...."),
        (r#"x="0" y="10" width="40" height="2">"#, "..../####/...."),
        (r#"x="20" y="0" width="30" height="10" rotation="90">"#, ".#../.#../.#.."),
        (r#"x="0" y="0" width="40" height="30"><ellipse/>"#, ".##./####/.##."),
        (r#"x="0" y="0"><polygon points="0,0 32,0 0,32"/>"#, "###./##../#..."),
        (r#"x="1" y="1"><polyline points="0,0 20,0 20,20"/>"#, "###./..#./..#."),
        (r#"x="10" y="20" width="10" height="10" gid="1">"#, "..../.#../...."),
        (r#"x="15" y="15"><point/>"#, "..../..../...."),
    ] {
        let map = tmx(&format!(
            r#"<objectgroup name="Obstacles"><object {object}</object></objectgroup>"#
        ));
        assert_eq!(rows(&game(&map, "cells_per_tile = 1").unwrap()), walls, "{object}");
    }
}

#[test]
fn isometric_objects_are_measured_in_tile_heights() {
    let object = r#"<object x="10" y="0" width="10" height="10"/>"#;
    let map = tmx(&format!(r#"<objectgroup name="collision" offsety="10">{object}</objectgroup>"#));
    let map =
        map.replace("orthogonal", "isometric").replace(r#"tilewidth="10""#, r#"tilewidth="20""#);
    assert_eq!(rows(&game(&map, "").unwrap()), "..../..#./....");
}

#[test]
fn a_layer_named_walls_is_a_last_resort_and_the_game_file_has_the_last_word() {
    let art = layer("Walls", r#"encoding="csv""#, CSV);
    let guessed = game(&tmx(&art), "").unwrap();
    assert_eq!(rows(&guessed), WALLS);
    assert_says(guessed.warnings, "map:2: nothing else marks walls");

    let other = layer("collision", r#"encoding="csv""#, "0,1,0,0,0,0,0,0,0,0,0,0");
    let tileset = r#"<tileset firstgid="1"><tile id="1"><properties>
        <property name="hard" value="true"/></properties></tile></tileset>"#;
    let map = tmx(&format!("{tileset}{art}{other}"));
    assert_eq!(rows(&game(&map, "").unwrap()), ".#../..../....");
    assert_eq!(rows(&game(&map, "wall_layer = 'walls'").unwrap()), WALLS);
    assert_eq!(rows(&game(&map, "wall_property = 'Hard'").unwrap()), "...#/..../....");
    assert_says(game(&map, "wall_layer = 'x'"), "no layer `x` (valid: Walls, collision)");
    assert_says(game(&tmx(""), "").unwrap().warnings, "the map has no walls");
}

#[test]
fn csv_is_read_as_spreadsheets_and_exporters_write_it() {
    for text in [
        "1,0\n0,0",
        "10\n00",
        "2,0,\n0,0,\n",
        "sep=;\n\"1\";0.0\n;\n0; 0",
        "0\t-1\n-1\t-1",
        "#,.\n.,.",
    ] {
        assert_eq!(rows(&load(&[("a.csv", text)]).unwrap()), "#./..", "{text}");
    }
    let warnings = |text| load(&[("a.csv", text)]).unwrap().warnings;
    assert_says(warnings("1,0,\n0,0,\n"), "a.csv: the last column is blank, so the map is 2 wide");
    assert!(warnings("1,0,\n0,0\n").is_empty(), "an editor ends all rows but the last so");
    assert_says(load(&[("a.csv", "1,0\n0,x")]), "a.csv:2: `x` at tile [1, 1]");
    assert_says(load(&[("a.csv", "1,0\n0")]), "a.csv:2: this row has 1 tiles");
}
