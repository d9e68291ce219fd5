//! Walls that are finer than a tile.

use pincer_protocol::Vec2;
use proptest::prelude::*;

use super::*;

/// A map of `size` tiles of 16 pixels, with these attributes.
fn small(attributes: &str, [width, height]: [u32; 2], body: &str) -> String {
    let size = format!(r#"width="{width}" height="{height}" tilewidth="16" tileheight="16""#);
    format!("<map {attributes} {size}>\n{body}</map>")
}

fn cells(map: &str) -> String {
    rows(&game(map, "[hero]\nradius = 0.05").unwrap())
}

/// A tile with an L in its top left corner: three quarters along the top, and half way down.
/// Its speck and its sensor stop nobody.
fn ell(attributes: &str, children: &str) -> String {
    let shape = r#"<object><polygon points="0,0 12,0 12,4 4,4 4,8 0,8"/></object>
        <object x="14" y="14" width="0.2" height="0.4"/><object name="sensor" width="16" height="16"/>"#;
    format!(
        r#"<tileset firstgid="1" {attributes}>{children}<tile id="0"><objectgroup>{shape}</objectgroup></tile></tileset>"#
    )
}

fn one_layer(attributes: &str, data: impl std::fmt::Display) -> String {
    format!(r#"<layer {attributes}><data encoding="csv">{data}</data></layer>"#)
}

#[test]
fn a_tile_keeps_its_shape_however_it_is_flipped() {
    for (flips, wanted) in [
        (0b000, "###./#.../..../...."),
        (0b100, ".###/...#/..../...."),
        (0b010, "..../..../#.../###."),
        (0b001, "##../#.../#.../...."),
        (0b101, "..##/...#/...#/...."),
        (0b011, "..../#.../#.../##.."),
        (0b111, "..../...#/...#/..##"),
    ] {
        let body = ell("", "") + &one_layer("", 1_u32 | flips << 29);
        assert_eq!(cells(&small("", [1, 1], &body)), wanted, "{flips:03b}");
    }
}

#[test]
fn a_shape_moves_with_its_image() {
    let tall = r#"tilewidth="16" tileheight="32""#;
    for (tileset, layer, wanted) in [
        (ell(tall, ""), "", "###./#.../..../..../..../..../..../...."),
        (ell("", r#"<tileoffset x="4" y="-4"/>"#), "", "..../..../..../.###/.#../..../..../...."),
        (ell("", ""), r#"offsety="-8""#, "..../..../###./#.../..../..../..../...."),
        (
            String::new(),
            r#"name="collision" offsety="-4""#,
            "..../..../..../####/####/####/####/....",
        ),
    ] {
        assert_eq!(cells(&small("", [1, 2], &(tileset + &one_layer(layer, "0,1")))), wanted);
    }
}

#[test]
fn a_tile_object_is_scaled_flipped_and_turned() {
    for (object, wanted) in [
        (r#"gid="1" x="0" y="16" width="32" height="16""#, "######../##....../......../........"),
        (r#"gid="2147483649" x="16" y="16""#, ".....###/.......#/......../........"),
        (r#"gid="1" x="0" y="0" rotation="90""#, "..##..../...#..../...#..../........"),
        (r#"gid="1" x="0" y="16" type="coin""#, ".."),
        (r#"gid="1" x="0" y="16" type="wolf""#, ".."),
    ] {
        let body = format!("{}<objectgroup><object {object}/></objectgroup>", ell("", ""));
        assert_eq!(cells(&small("", [2, 1], &body)), wanted, "{object}");
    }
}

#[test]
fn isometric_shapes_lie_on_the_diamond() {
    let map = |tileset: String| {
        let map = small(r#"orientation="isometric""#, [1, 1], &(tileset + &one_layer("", 1)));
        map.replacen(r#"tilewidth="16""#, r#"tilewidth="32""#, 1)
    };
    let tall = r#"tilewidth="32" tileheight="48""#;
    let grid = r#"<grid orientation="isometric" width="32" height="16"/>"#;
    assert_eq!(cells(&map(ell(tall, grid))), "###./#.../..../....");
    // The same L, drawn upright on the image.
    let upright =
        ell(tall, "").replace("0,0 12,0 12,4 4,4 4,8 0,8", "16,32 28,38 24,40 16,36 12,38 8,36");
    assert_eq!(cells(&map(upright)), "###./#.../..../....");
}

#[test]
fn a_gap_between_thin_posts_stays_open() {
    let posts = r#"<objectgroup name="Collisions"><object x="6" width="1" height="4"/>
        <object x="6" y="29" width="1" height="3"/><object x="13" y="17" width="1" height="1"/></objectgroup>"#;
    assert_eq!(cells(&small("", [1, 2], posts)), ".#../..../..../..../...#/..../..../.#..");
}

#[test]
fn cells_are_only_as_fine_as_the_shapes_and_the_heroes_need() {
    let side = |objects: &str, rest| {
        let map =
            small("", [4, 4], &format!(r#"<objectgroup name="walls">{objects}</objectgroup>"#));
        game(&map, rest).unwrap().stage.level().ground.cells_per_tile()
    };
    let half = r#"<object width="8" height="16"/>"#;
    assert_eq!(side(r#"<object x="0.7" width="31" height="16.4"/>"#, ""), 1);
    assert_eq!(side(&format!(r#"{half}<object x="8" width="8" height="16"/>"#), ""), 1);
    assert_eq!(side(half, ""), 4);
    assert_eq!(side(half, "cells_per_tile = 8"), 8);
    assert_eq!(side(half, "[classes.pawn]\ngait = 'tile'"), 1);
    assert_eq!(side(half, "cells_per_tile = 2\n[hero]\ngait = 'tile'"), 2);
}

#[test]
fn too_many_cells_are_refused_with_the_way_to_fewer() {
    let post = r#"<objectgroup name="walls"><object width="8" height="8"/></objectgroup>"#;
    let error = game(&small("", [2000, 2000], post), "").unwrap_err();
    assert_says(&error, "map:2: this does not cover whole tiles");
    assert_says(&error, "set `cells_per_tile = 2`");
    for (keys, problem) in [
        ("size = [4096, 4096], cells_per_tile = 8", "set `cells_per_tile = 1`"),
        ("size = [4096, 4096], tiling = 'hex'", "up to 512 x 512 hexagons"),
        ("size = [4, 4], cells_per_tile = 3", "must be 1, 2, 4 or 8, not 3"),
        ("size = [4, 4], cells_per_tile = 2, tiling = 'hex'", "only square tiles are cut"),
    ] {
        assert_says(pincer_content::parse(&format!("maps.main = {{ {keys} }}")), problem);
    }
}

#[test]
fn a_door_in_a_thin_fence_leaves_no_gap() {
    let body = r#"<objectgroup name="walls"><object y="20" width="26" height="2"/></objectgroup>
        <objectgroup><object type="gate" x="26" y="19" width="28" height="4"/></objectgroup>"#;
    let game = game(&small("", [4, 3], body), "").unwrap();
    let door = &game.stage.level().doors[0];
    assert_eq!(
        (door.first, door.last, game.home().blocked()),
        (Tile::new(1, 1), Tile::new(3, 1), 2)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    /// A fence right across the map, in pieces, at any angle and as thin as it likes.
    #[test]
    fn no_fence_leaks(
        degrees in -44.0..44.0_f64, middle in 60.0..68.0_f64, thickness in 0.0..6.0_f64,
        piece in 5.0..90.0_f64, form in 0..2, side in prop::sample::select(vec![1, 2, 4, 8]),
    ) {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let object = |nth: i32| {
            let (x, y) = (32.0 + f64::from(nth) * piece * cos, middle + f64::from(nth) * piece * sin);
            let forms = [format!(r#"width="{piece}" height="{thickness}">"#), format!(r#"><polyline points="0,0 {piece},0"/>"#)];
            format!(r#"<object x="{x}" y="{y}" rotation="{degrees}" {}</object>"#, forms[form as usize])
        };
        let reach = (60.0 / piece).ceil() as i32;
        let fence: String = (-reach..reach).map(object).collect();
        let map = small("", [4, 8], &format!(r#"<objectgroup name="walls">{fence}</objectgroup>"#));
        let game = game(&map, &format!("cells_per_tile = {side}")).unwrap();
        let walls = game.stage.level().ground.walls();
        let layer = pincer_nav::Layer::new(&game.stage.level().ground, &pincer_nav::Walker::new(64));
        let [above, below] = [0.4, 7.6].map(|y| Vec2::from_tiles(2.0, y));
        prop_assert_ne!(layer.region(layer.node_at(above)), layer.region(layer.node_at(below)));
        for (from, to) in (1..16).flat_map(|from| (1..16).map(move |to| (from, to))) {
            let [from, to] = [(from, 0.25), (to, 7.75)].map(|(x, y)| Vec2::from_tiles(f64::from(x) / 4.0, y));
            prop_assert!(!pincer_nav::can_see(walls, from, to), "{:?} {:?}", from, to);
        }
    }
}
