//! Hexagons, triangles and staggered diamonds.

use pincer_protocol::{Tiling, Vec2};
use pincer_sim::level::Place;

use super::*;

/// The middle of a tile of 32 x 24 pixels, as Tiled draws it with a `side` of 8 or 0.
fn pixel([column, row]: [i32; 2], axis: &str, index: &str, side: i32) -> [i32; 2] {
    let moved = |line: i32| i32::from((line.rem_euclid(2) == 1) == (index == "odd"));
    match axis {
        "x" => [column * (32 + side) / 2 + 16, row * 24 + moved(column) * 12 + 12],
        _ => [column * 32 + moved(row) * 16 + 16, row * (24 + side) / 2 + 12],
    }
}

#[test]
fn objects_stand_on_their_tiles_with_either_axis_and_index_finite_or_not() {
    let cases = ["x", "y"].into_iter().flat_map(|axis| ["odd", "even"].map(|index| (axis, index)));
    for ((axis, index), first) in cases.flat_map(|case| [0, -3, -16].map(|first| (case, first))) {
        for (orientation, side) in [("hexagonal", 8), ("staggered", 0)] {
            let places: Vec<_> = (0..20).map(|it| [first + it % 5, first + it / 5]).collect();
            let pixels: Vec<_> = places.iter().map(|&it| pixel(it, axis, index, side)).collect();
            let start = |[x, y]: &[i32; 2]| format!(r#"<object type="start" x="{x}" y="{y}"/>"#);
            let starts: String = pixels.iter().map(start).collect();
            let [x, y] = pixels[13].map(|it| it - 2);
            let data = "0,1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,0,0,0,0";
            let data = match first {
                0 => data.into(),
                _ => {
                    format!(r#"<chunk x="{first}" y="{first}" width="5" height="4">{data}</chunk>"#)
                }
            };
            let map = format!(
                r#"<map orientation="{orientation}" staggeraxis="{axis}" staggerindex="{index}"
                hexsidelength="8" width="5" height="4" tilewidth="32" tileheight="24" infinite="{}">
                <layer name="collision"><data encoding="csv">{data}</data></layer>
                <objectgroup name="walls"><object x="{x}" y="{y}" width="4" height="4"/></objectgroup>
                <objectgroup>{starts}</objectgroup></map>"#,
                first != 0
            );
            let (case, game) =
                ((orientation, axis, index, first), game(&map, "cells_per_tile = 1").unwrap());
            let (level, [a, b, c, d, e, f]) =
                (game.stage.level(), game.home().report.pixels.unwrap());
            let tiling = level.ground.tiling();
            assert_eq!((level.entries.len(), game.home().blocked()), (20, 3), "{case:?}");
            for (nth, entry) in level.entries.iter().enumerate() {
                let Place::At(at) = *entry else { panic!("{entry:?}") };
                assert!(at.is_within(tiling.centre(tiling.tile_at(at)), 3), "{case:?} {nth}");
                let is_wall = level.ground.surface_at(at) == Surface::WALL;
                assert_eq!(is_wall, [1, 7, 13].contains(&nth), "{case:?} {nth}");
                let [x, y] = at.to_tiles();
                let back = [a * x + c * y + e, b * x + d * y + f].map(|it| it.round() as i32);
                assert_eq!(back, pixels[nth], "{case:?}");
            }
        }
    }
}

#[test]
fn text_grids_come_in_every_tiling() {
    let parse = |tiling: &str, rest: &str| {
        let grid = "grid = '''\n. # .\n . . .\n'''";
        pincer_content::parse(&format!("[maps.main]\ntiling = '{tiling}'\n{grid}\n{rest}"))
    };
    let game = parse("hex", "entries = [[3.4, 1.5]]\n[[doors]]\narea = [1, 0, 1, 2]").unwrap();
    let level = game.stage.level();
    assert_eq!((level.ground.tiling(), rows(&game).as_str()), (Tiling::Hex, ".../..."));
    assert_eq!(level.entries, [Place::At(Vec2::from_tiles(3.4, 1.5))]);
    assert_eq!(rows(&parse("triangle", "entries = [[1, 2.9]]").unwrap()), ".#./...");
    assert_says(
        parse("hex", "entries = [[1, 2.9]]"),
        "x must be from 0 to 3.5, and y from 0 to 2.02",
    );
    assert_says(parse("hex", "[[doors]]\narea = [2, 0, 2, 1]"), "runs off the 3 x 2 map");
    assert_says(parse("octagon", ""), "game.toml:2: unknown tiling `octagon` (valid: square, hex,");
    assert_says(super::game(&tmx(""), "tiling = 'hex'"), "`tiling` does not apply to a Tiled map");
    for tiling in ["hex", "triangle"] {
        let wall = format!("maps.main = {{ tiling = '{tiling}', grid = '...#.' }}\n[monsters.rat]");
        let x = if tiling == "hex" { 4.5 } else { 4.33 };
        let text = format!("{wall}\n[[spawns]]\nkind = 'rat'\nat = [{x}, 0.8]");
        assert_says(pincer_content::parse(&text).unwrap().warnings, "`rat` is sealed off");
    }
}

#[test]
fn on_a_staggered_map_the_box_round_a_diamond_is_that_tile() {
    let [x, y] = pixel([2, 3], "y", "odd", 0);
    let place = format!(r#"x="{}" y="{}" width="32" height="24""#, x - 16, y - 12);
    let map = format!(
        r#"<map orientation="staggered" width="5" height="8" tilewidth="32" tileheight="24">
        <objectgroup><object type="door" {place}/><object type="zone" {place}/>
        <object type="start" x="{x}" y="{y}"/></objectgroup></map>"#
    );
    let game = game(&map, "").unwrap();
    let level = game.stage.level();
    let tile = level.doors[0].first;
    assert_eq!((level.doors[0].last, level.entries[0]), (tile, Place::At(tile.centre())));
    let (area, size) = (level.zones[0].area, Vec2::from_tiles(1.0, 1.0));
    assert_eq!((area.corner, area.size), (tile.centre() - size / 2, size));
}
