//! Heroes on fine cells, hexagons and triangles.

use pincer_protocol::movement::{HeroGait, Motion, fits, walk};
use pincer_protocol::{Angle, Grid, Ground, Surface, Surfaces, TILE, Tile, Tiling, Vec2};

const STEP: i32 = TILE / 4;

/// All is wall to the right of one who walks along `course` through the map's middle.
fn slanted(course: Vec2, cells_per_tile: i32) -> Grid {
    let side = 40 * cells_per_tile;
    let mut grid = Grid::of_cells(side, side, cells_per_tile).unwrap();
    for cell in (0..side * side).map(|n| Tile::new(n % side, n / side)) {
        grid.set_wall(cell, course.cross(grid.centre(cell) - grid.extent() / 2) > 0);
    }
    grid
}

#[test]
fn a_hero_who_leans_on_a_slanted_wall_slides_along_it() {
    for (degrees, cells) in (0..360).step_by(7).flat_map(|it| [(it, 4), (it, 8)]) {
        let course = Angle::from_degrees(degrees.into()).offset(TILE);
        let grid = slanted(course, cells);
        for (radius, lean) in
            [(800, 30.0_f64), (1434, 20.0), (1434, 45.0), (1434, 60.0), (3000, 45.0)]
        {
            let start =
                grid.extent() / 2 - course * 12 - course.perpendicular().with_length(radius + 800);
            let movement = Angle::from_degrees(f64::from(degrees) + lean).offset(TILE);
            let (mut motion, mut gains) = (Motion::new(start), Vec::new());
            for _ in 0..80 {
                let from = motion.at;
                motion = walk(&grid, motion, HeroGait::Free, radius, STEP, movement);
                assert!(fits(&grid, motion.at, radius) && from.distance(motion.at) <= STEP);
                gains.push((motion.at - from).dot(course) as f64 / f64::from(TILE));
            }
            let ideal = f64::from(STEP) * lean.to_radians().cos();
            let case =
                format!("{degrees}°, {cells} cells, radius {radius}, leaning {lean}°: {gains:.0?}");
            assert!(gains.iter().sum::<f64>() >= 80.0 * ideal * 0.85, "slow at {case}");
            assert!(gains.iter().all(|&gain| gain >= ideal / 4.0), "it catches at {case}");
        }
    }
}

fn hold(grid: &Grid, gait: HeroGait, from: Tile, way: Vec2, inputs: usize) -> Vec<Tile> {
    let mut motion = Motion::new(grid.tiling().centre(from));
    let step = |_| {
        motion = walk(grid, motion, gait, 1434, STEP, way);
        grid.tiling().tile_at(motion.at)
    };
    let mut tiles: Vec<Tile> = [from].into_iter().chain((0..inputs).map(step)).collect();
    tiles.dedup();
    tiles
}

#[test]
fn the_tile_gait_keeps_its_course_on_every_tiling() {
    for tiling in [Tiling::Hex, Tiling::HexEven, Tiling::FlatHex, Tiling::Triangle] {
        let grid = Ground::new(tiling, 30, 30, 1).unwrap().plane(Surfaces::WALL, 1434);
        for way in [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(x, y)| Vec2::new(x, y) * TILE) {
            let tiles = hold(&grid, HeroGait::Tile, Tile::new(15, 15), way, 40);
            assert!(tiles.len() >= 10, "{tiling:?} {way:?}: {tiles:?}");
            for pair in tiles.windows(2) {
                assert!(tiling.neighbours(pair[0]).any(|it| it == pair[1]), "{tiling:?}");
                let aside = way.cross(tiling.centre(pair[1]) - tiling.centre(tiles[0]));
                assert!(aside.abs() <= i64::from(TILE * TILE), "{tiling:?} drifts: {tiles:?}");
            }
        }
    }
}

#[test]
fn a_passage_one_hexagon_wide_lets_every_gait_through_to_its_end() {
    let mut ground = Ground::new(Tiling::Hex, 8, 3, 1).unwrap();
    for cell in (0..24).map(|n| Tile::new(n % 8, n / 8)).filter(|it| it.row != 1 || it.column == 6)
    {
        ground.set(cell, Surface::WALL);
    }
    let grid = ground.plane(Surfaces::WALL, 1434);
    for gait in [HeroGait::Free, HeroGait::FourWay, HeroGait::Tile] {
        let tiles = hold(&grid, gait, Tile::new(0, 1), Vec2::new(TILE, 0), 60);
        assert_eq!(tiles, (0..6).map(|column| Tile::new(column, 1)).collect::<Vec<_>>());
    }
}

#[test]
fn ground_that_is_too_large_or_too_fine_is_refused() {
    assert!(Ground::new(Tiling::Square, 1024, 1024, 4).is_some());
    assert!(Ground::new(Tiling::Square, 4096, 16, 8).is_some());
    let refused =
        [(1025, 1024, 4), (4097, 1, 1), (8, 8, 3), (0, 8, 1), (i32::MAX, 8, 4), (-1, -1, 1)];
    for (columns, rows, cells) in refused {
        assert_eq!(Ground::new(Tiling::Square, columns, rows, cells), None);
        assert_eq!(Ground::new(Tiling::Hex, columns, rows, cells), None);
    }
}
