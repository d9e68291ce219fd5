//! The hero's step, and bodies against walls.

use pincer_protocol::movement::{HeroGait, Motion, Rush, advance, fits, rush, slide, walk};
use pincer_protocol::{Grid, TILE, Tile, Vec2, to_units};
use proptest::prelude::*;

use crate::seeded;

pub(crate) const GAITS: [HeroGait; 4] =
    [HeroGait::Free, HeroGait::FourWay, HeroGait::Tile, HeroGait::TileFourWay];
const RADIUS: i32 = TILE * 35 / 100;
const STEP: i32 = TILE / 4;
const SIDE: i32 = 12;

pub(crate) fn map(rows: &[&str]) -> Grid {
    let mut grid = Grid::new(rows[0].len() as i32, rows.len() as i32).unwrap();
    for (row, text) in (0..).zip(rows) {
        for (column, tile) in (0..).zip(text.chars()) {
            grid.set_wall(Tile::new(column, row), tile == '#');
        }
    }
    grid
}

/// Where a hero is after each of so many inputs that are all the same.
fn hold(grid: &Grid, gait: HeroGait, from: [f64; 2], way: [f64; 2], inputs: usize) -> Vec<Vec2> {
    let mut motion = Motion::new(Vec2::from_tiles(from[0], from[1]));
    let step = |_| {
        motion = walk(grid, motion, gait, RADIUS, STEP, Vec2::from_tiles(way[0], way[1]));
        motion.at
    };
    (0..inputs).map(step).collect()
}

/// Worked out apart from `fits`: against every tile, in floating point.
fn clearance(grid: &Grid, at: Vec2) -> f64 {
    let gap = |at: i32, tile: i32| f64::from((tile * TILE - at).max(at - (tile + 1) * TILE).max(0));
    (-1..=SIDE)
        .flat_map(|row| (-1..=SIDE).map(move |column| Tile::new(column, row)))
        .filter(|&tile| grid.is_wall(tile))
        .map(|tile| gap(at.x, tile.column).hypot(gap(at.y, tile.row)))
        .fold(f64::INFINITY, f64::min)
}

/// Moves of any length, each held for a while.
fn controls() -> impl Strategy<Value = Vec<Vec2>> {
    let part = || prop_oneof![Just(0), Just(TILE), Just(-TILE), -2 * TILE..2 * TILE];
    let held = (part(), part(), 1..12_usize).prop_map(|(x, y, ticks)| vec![Vec2::new(x, y); ticks]);
    prop::collection::vec(held, 25).prop_map(|runs| runs.concat())
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_hero_is_never_in_a_wall_and_never_too_fast(
        walls in prop::collection::vec((0..SIDE, 0..SIDE), 0..50),
        gait in prop::sample::select(&GAITS),
        radius in TILE / 20..=TILE * 3 / 2,
        step in prop_oneof![0..TILE / 2, 0..3 * TILE],
        controls in controls(),
    ) {
        let mut grid = Grid::new(SIDE, SIDE).unwrap();
        let start = Tile::new(5, 5).centre();
        for (column, row) in walls {
            grid.set_wall(Tile::new(column, row), true);
            grid.set_wall(Tile::new(column, row), fits(&grid, start, radius));
        }
        let mut motion = Motion::new(start);
        for movement in controls {
            let from = motion.at;
            motion = walk(&grid, motion, gait, radius, step, movement);
            let moved = motion.at - from;
            prop_assert!(clearance(&grid, motion.at) >= f64::from(radius), "{motion:?} is in a wall");
            prop_assert!(moved.length() <= step, "{moved:?} from {from:?} is over {step}");
            if matches!(gait, HeroGait::FourWay | HeroGait::TileFourWay) {
                prop_assert!(moved.x == 0 || moved.y == 0, "{moved:?} is on two axes");
            }
        }
    }

    #[test]
    fn nothing_passes_between_walls_that_touch_at_a_corner(
        gait in prop::sample::select(&GAITS),
        radius in 16..TILE / 2,
        step in 1..4 * TILE,
        controls in controls(),
    ) {
        let grid = map(&["...#", "..#.", ".#..", "#..."]);
        let mut motion = Motion::new(Tile::new(1, 1).centre());
        for movement in [Vec2::new(TILE, TILE); 20].into_iter().chain(controls) {
            let thrown = [slide, advance].map(|throw| throw(&grid, motion.at, radius, movement * 3));
            motion = walk(&grid, motion, gait, radius, step, movement);
            for tile in [motion.at, thrown[0], thrown[1]].map(Tile::at) {
                prop_assert!(grid.contains(tile) && tile.column + tile.row < 3, "reached {tile:?}");
            }
        }
    }
}

#[test]
fn a_move_is_cut_to_full_speed_but_may_be_less() {
    let open = Grid::new(9, 9).unwrap();
    let after =
        |way| hold(&open, HeroGait::Free, [4.0, 4.0], way, 1)[0] - Vec2::from_tiles(4.0, 4.0);
    assert_eq!(after([100.0, 0.0]), Vec2::new(STEP, 0));
    assert_eq!(after([0.0, -0.5]), Vec2::new(0, -STEP / 2));
    assert_eq!(after([1.0, 1.0]), Vec2::new(724, 724));
    assert_eq!(after([0.0, 0.0]), Vec2::ZERO);
}

#[test]
fn a_hero_slides_along_a_wall_and_does_not_catch_on_its_seams() {
    let grid = map(&["########", "........", "........"]);
    let trail = hold(&grid, HeroGait::Free, [0.5, 1.5], [1.0, -1.0], 60);
    assert!(trail[..35].windows(2).all(|pair| pair[1] - pair[0] == Vec2::new(724, 0)), "{trail:?}");
    assert_eq!(trail[59], Vec2::new(8 * TILE - RADIUS, TILE + RADIUS), "it rests in the corner");
}

#[test]
fn a_hero_that_clips_a_doorpost_slips_through() {
    let grid = map(&["..#..", ".....", "..#.."]);
    let trail = hold(&grid, HeroGait::Free, [0.5, 1.15], [1.0, 0.0], 25);
    assert_eq!(trail[24].x, 5 * TILE - RADIUS);
}

#[test]
fn a_throw_stops_at_the_first_wall() {
    let grid = map(&["...#..."]);
    let end = advance(&grid, Vec2::from_tiles(0.5, 0.5), RADIUS, Vec2::new(6 * TILE, 0));
    assert!((0..8).contains(&(3 * TILE - RADIUS - end.x)) && end.y == TILE / 2, "{end:?}");
}

#[test]
fn a_rush_goes_its_whole_length_in_its_ticks_unless_a_wall_stops_it() {
    let (grid, from) = (map(&["....#.."]), Tile::new(0, 0).centre());
    let trail = |length| {
        let (mut at, mut going) = (from, Rush::new(Vec2::new(length, 0), 3));
        [(); 4].map(|()| {
            at = rush(&grid, at, RADIUS, &mut going);
            (at.x - from.x, going.ticks)
        })
    };
    assert_eq!(trail(1001), [(333, 2), (667, 1), (1001, 0), (1001, 0)]);
    let (far, ticks) = trail(6 * TILE)[2];
    assert!(ticks == 0 && (0..8).contains(&(4 * TILE - RADIUS - from.x - far)), "{far}");
}

#[test]
fn four_way_takes_the_larger_part_and_the_other_at_a_wall() {
    let grid = map(&["..#", "..#", "..#", "..#"]);
    let trail = hold(&grid, HeroGait::FourWay, [0.5, 0.5], [0.8, 0.6], 30);
    assert_eq!(trail[3].y, TILE / 2);
    assert!(trail[29].is_within(Vec2::new(2 * TILE - RADIUS, 4 * TILE - RADIUS), 16), "{trail:?}");
}

#[test]
fn a_step_between_tiles_is_finished_once_begun() {
    let open = Grid::new(5, 5).unwrap();
    let mut motion = Motion::new(Tile::new(1, 1).centre());
    for movement in [Vec2::new(TILE, TILE)].into_iter().chain([Vec2::ZERO; 10]) {
        motion = walk(&open, motion, HeroGait::Tile, RADIUS, STEP, movement);
    }
    assert_eq!(motion, Motion::new(Tile::new(2, 2).centre()));
}

#[test]
fn tile_gaits_cut_no_corner() {
    let grid = map(&["..", "#."]);
    for gait in [HeroGait::Tile, HeroGait::TileFourWay] {
        let trail = hold(&grid, gait, [0.5, 0.5], [1.0, 1.0], 8);
        assert_eq!([trail[3], trail[7]], [Tile::new(1, 0), Tile::new(1, 1)].map(Tile::centre));
    }
}

#[test]
fn a_hero_that_cannot_walk_stays_put() {
    let open = Grid::new(5, 5).unwrap();
    let from = Motion::new(Vec2::new(to_units(2.5), to_units(2.5)));
    for gait in GAITS {
        assert_eq!(walk(&open, from, gait, RADIUS, 0, Vec2::new(TILE, 0)).at, from.at);
    }
}

#[test]
fn the_longest_step_that_a_replica_takes_ends_at_the_wall() {
    let (grid, from) = (Grid::new(8, 1).unwrap(), Motion::new(Tile::new(0, 0).centre()));
    let step = pincer_protocol::limits::MAX_MAP_SIDE * TILE;
    let to = walk(&grid, from, HeroGait::FourWay, TILE / 4, step, Vec2::new(TILE, 0));
    assert_eq!(Tile::at(to.at), Tile::new(7, 0));
}
