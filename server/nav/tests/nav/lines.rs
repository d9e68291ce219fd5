use pincer_nav::{TileRect, can_see, first_wall, is_clear, ray_end};
use pincer_protocol::{Grid, TILE, Tile, Vec2};

use crate::maps::Dice;
use crate::{drawn, on_random_maps};

/// The brute force is in floating point, so it does not judge a margin smaller than this.
const DOUBT: f64 = 1e-3;

/// Half of these lie on a coarse lattice, and so run along edges and through corners.
fn random_line(grid: &Grid, dice: &mut Dice) -> (Vec2, Vec2) {
    let from = dice.floor(grid).centre() + dice.offset(1) / 2;
    let tiles = [0, 1, 3, 3, 8, 8, 20, 90][dice.between(0, 7) as usize];
    let (to, grain) = (from + dice.offset(tiles), [1, TILE / 2][dice.between(0, 1) as usize]);
    (from / grain * grain, to / grain * grain)
}

fn walls_near(grid: &Grid, from: Vec2, to: Vec2) -> impl Iterator<Item = Tile> {
    let TileRect { first, last } = TileRect::spanning(Tile::at(from), Tile::at(to));
    let first = Tile::new((first.column - 3).max(-1), (first.row - 3).max(-1));
    let last = Tile::new((last.column + 3).min(grid.width()), (last.row + 3).min(grid.height()));
    TileRect { first, last }.tiles().filter(|&tile| grid.is_wall(tile))
}

/// From a tile to the point at a share of the way. Negative inside it.
fn gap(tile: Tile, from: Vec2, to: Vec2, share: f64) -> f64 {
    let outside = |from: i32, to: i32, centre: i32| {
        (f64::from(from - centre) + f64::from(to - from) * share).abs() - f64::from(TILE / 2)
    };
    let (x, y) = (outside(from.x, to.x, tile.centre().x), outside(from.y, to.y, tile.centre().y));
    (x.max(0.0).powi(2) + y.max(0.0).powi(2)).sqrt() + x.max(y).min(0.0)
}

/// The least gap and where it is, by ternary search: the gap is convex along the line.
fn least_gap(tile: Tile, from: Vec2, to: Vec2) -> (f64, f64) {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..56 {
        let (a, b) = (low + (high - low) / 3.0, high - (high - low) / 3.0);
        if gap(tile, from, to, a) < gap(tile, from, to, b) { high = b } else { low = a }
    }
    (gap(tile, from, to, low), low)
}

/// The share of the way at which a tile first comes within `reach`, by bisection.
fn contact(tile: Tile, from: Vec2, to: Vec2, reach: f64) -> Option<f64> {
    let (least, mut high) = least_gap(tile, from, to);
    (least < reach).then(|| {
        let mut low = 0.0;
        for _ in 0..40 {
            let middle = f64::midpoint(low, high);
            if gap(tile, from, to, middle) < reach { high = middle } else { low = middle }
        }
        high
    })
}

#[test]
fn a_sweep_meets_the_wall_that_brute_force_meets_first() {
    on_random_maps(200, |grid, dice| {
        for _ in 0..60 {
            let (from, to) = random_line(&grid, dice);
            let radius = [100, 1434, 1434, TILE / 2, dice.between(65, 2 * TILE)]
                [dice.between(0, 4) as usize];
            let reach = f64::from(radius - TILE / 64);
            let found = first_wall(&grid, from, to, radius);
            assert_eq!(found.is_none(), is_clear(&grid, from, to, radius));
            assert_eq!(found.is_none(), is_clear(&grid, to, from, radius));

            let contacts = walls_near(&grid, from, to)
                .filter_map(|wall| contact(wall, from, to, reach - DOUBT));
            let earliest = contacts.fold(f64::INFINITY, f64::min);
            let met = found.map_or(f64::INFINITY, |wall| {
                assert!(grid.is_wall(wall));
                contact(wall, from, to, reach + DOUBT).expect("a wall within reach")
            });
            assert!(met <= earliest + 1e-9, "{from:?} to {to:?}, radius {radius}: {found:?}");
        }
    });
}

#[test]
fn sight_is_stopped_by_the_walls_that_it_enters() {
    on_random_maps(200, |grid, dice| {
        for _ in 0..60 {
            let (from, to) = random_line(&grid, dice);
            let seen = can_see(&grid, from, to);
            assert_eq!(seen, can_see(&grid, to, from), "{from:?} and {to:?}");
            let gaps = walls_near(&grid, from, to).map(|wall| least_gap(wall, from, to).0);
            let least = gaps.fold(f64::INFINITY, f64::min);
            assert!(least.abs() < DOUBT || seen == (least > 0.0), "{from:?} to {to:?}");
        }
    });
}

#[test]
fn a_ray_ends_on_its_line_just_before_a_wall() {
    on_random_maps(300, |grid, dice| {
        for _ in 0..100 {
            let (from, to) = random_line(&grid, dice);
            let end = ray_end(&grid, from, to);
            if grid.is_wall(Tile::at(from)) {
                assert_eq!(end, from);
                continue;
            }
            assert!(can_see(&grid, from, end));
            assert_eq!(end == to, can_see(&grid, from, to));
            let aside = (to - from).cross(end - from).abs();
            assert!(aside <= 3 * i64::from(from.distance(to)), "{from:?} to {to:?}: {end:?}");
            let near = TileRect::spanning(
                Tile::at(end - Vec2::new(1, 1)),
                Tile::at(end + Vec2::new(1, 1)),
            );
            assert!(end == to || !grid.is_open(near.first, near.last), "{from:?} to {to:?}");
        }
    });
}

#[test]
fn nothing_passes_between_walls_that_touch_at_a_corner() {
    for (rows, from, to) in [([".#", "#."], (0, 0), (1, 1)), (["#.", ".#"], (1, 0), (0, 1))] {
        let (from, to) = (Tile::new(from.0, from.1), Tile::new(to.0, to.1));
        let mut grid = drawn(&rows);
        assert!(!can_see(&grid, from.centre(), to.centre()));
        assert!(!is_clear(&grid, from.centre(), to.centre(), 0));
        assert_eq!(Tile::at(ray_end(&grid, from.centre(), to.centre())), from);
        for wall in [Tile::new(from.column, to.row), Tile::new(to.column, from.row)] {
            grid.set_wall(wall, false);
            assert!(can_see(&grid, from.centre(), to.centre()), "one corner may be grazed");
            grid.set_wall(wall, true);
        }
    }
}

#[test]
fn a_body_may_walk_along_a_wall_that_it_touches() {
    let grid = drawn(&["####", "....", "####"]);
    let (from, to) = (Tile::new(0, 1).centre(), Tile::new(3, 1).centre());
    assert!(is_clear(&grid, from, to, TILE / 2 + TILE / 64));
    assert!(!is_clear(&grid, from, to, TILE / 2 + TILE / 64 + 1));
}

#[test]
fn wild_points_are_in_the_wall() {
    let (grid, inside) = (drawn(&["...", "..."]), Tile::new(1, 1).centre());
    let extremes = [i32::MIN, i32::MAX];
    for wild in extremes.into_iter().flat_map(|x| extremes.map(|y| Vec2::new(x, y))) {
        assert!(!grid.is_wall(Tile::at(ray_end(&grid, inside, wild))));
        for (from, to) in [(inside, wild), (wild, inside), (wild, wild)] {
            assert!(!can_see(&grid, from, to));
            for radius in [i32::MIN, TILE, i32::MAX] {
                assert!(!is_clear(&grid, from, to, radius));
                assert!(first_wall(&grid, from, to, radius).is_some());
            }
        }
    }
}
