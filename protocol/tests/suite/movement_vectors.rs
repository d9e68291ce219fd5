//! Test vectors for the JavaScript movement step.

use pincer_protocol::message::Map;
use pincer_protocol::movement::{HeroGait, Motion, Rush, rush, walk};
use pincer_protocol::{Angle, Grid, TILE, Tile, Vec2};
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};

use crate::generated;
use crate::movement::{GAITS, map};
use crate::vectors::lines;

const ABOUT: &str = "Generated: UPDATE_VECTORS=1 cargo test -p pincer-protocol. All is in units, \
    4096 to a tile, and `map` is an index into `maps`. A walk starts at rest at `from`. Each of \
    its `steps` is an input's move x and y, the x and y that `walk` then gives, and the x and y \
    of the centre that it is then bound for, if any. A rush starts at `from` with `left` and \
    `ticks`, and each of its `steps` is the x and y that `rush` gives and the x and y then left.";

/// Each has room at `START` for the largest of `BODIES`.
const MAPS: [&[&str]; 2] = [
    &[
        "#.....#.", "..#.....", "......##", ".#......", "#.....#.", "..#....#", "..#.#...",
        "....#.#.",
    ],
    &[
        "########", "#.....##", "#.#...#.", "#.......", "..#...##", ".#.#.##.", "#.......",
        "..##.#..",
    ],
];
const START: Tile = Tile::new(4, 3);
/// Radius and step: the default hero, a crawler, a runner, one that just fits a corridor, one
/// that does not, a tiny one that leaps several tiles, and one that cannot walk.
const BODIES: [(i32, i32); 7] =
    [(1434, 1024), (1229, 307), (1434, 2731), (2048, 1365), (3686, 1638), (205, 9000), (1434, 0)];

#[test]
fn the_sdks_movement_vectors_are_current() {
    let random = &mut Pcg32::seed_from_u64(1);
    let grids = MAPS.map(map);
    let (mut walks, mut rushes) = (Vec::new(), Vec::new());
    for (index, grid) in grids.iter().enumerate() {
        for body in BODIES {
            walks.extend(GAITS.map(|gait| line(index, walk_case(grid, gait, body, random))));
            rushes.extend([(); 6].map(|()| line(index, rush_case(grid, body.0, random))));
        }
    }
    let maps = grids.map(|grid| {
        let Map { width, height, walls, .. } = Map::new("", &grid);
        format!(r#"{{"width":{width},"height":{height},"walls":{}}}"#, json!(walls))
    });
    let [maps, walks, rushes] = [&maps[..], &walks, &rushes].map(lines);
    let about = json!(ABOUT);
    let text = format!(
        "{{\n\"about\":{about},\n\"maps\":{maps},\n\"walks\":{walks},\n\"rushes\":{rushes}\n}}\n"
    );
    generated::check("web/test/vectors/movement.json", &text);
}

fn line(map: usize, mut case: Value) -> String {
    let from = START.centre();
    (case["map"], case["from"]) = (json!(map), json!([from.x, from.y]));
    case.sort_all_objects();
    case.to_string()
}

fn walk_case(grid: &Grid, gait: HeroGait, (radius, step): (i32, i32), random: &mut Pcg32) -> Value {
    let inputs = if step == 0 { 8 } else { 90 };
    let (mut motion, mut movement) = (Motion::new(START.centre()), Vec2::ZERO);
    let steps = Value::from_iter((0..inputs).map(|index| {
        if index == 0 || random.next_u32().is_multiple_of(7) {
            movement = some_move(random);
        }
        motion = walk(grid, motion, gait, radius, step, movement);
        let points = [movement, motion.at].into_iter().chain(motion.bound_for);
        Value::from_iter(points.flat_map(|point| [point.x, point.y]))
    }));
    let (name, diagonals) = gait_names(gait);
    json!({"gait": name, "diagonals": diagonals, "radius": radius, "step": step, "steps": steps})
}

/// As a welcome's `gait` and `diagonals`.
pub(crate) fn gait_names(gait: HeroGait) -> (&'static str, Option<bool>) {
    match gait {
        HeroGait::Free => ("free", None),
        HeroGait::FourWay => ("four_way", None),
        _ => ("tile", Some(gait == HeroGait::Tile)),
    }
}

/// As from keys, or from a stick that is pushed fully, partly, or too far.
pub(crate) fn some_move(random: &mut Pcg32) -> Vec2 {
    let angle = Angle(random.next_u32() as u16);
    let mut below = |limit: i32| (random.next_u32() % limit as u32) as i32;
    match below(4) {
        0 | 1 => Vec2::new(below(3) - 1, below(3) - 1) * TILE,
        2 => angle.offset(TILE),
        _ => angle.offset(below(3 * TILE / 2)),
    }
}

fn rush_case(grid: &Grid, radius: i32, random: &mut Pcg32) -> Value {
    let length = (random.next_u32() % (7 * TILE) as u32) as i32;
    let start = Rush::new(some_move(random).with_length(length), random.next_u32() % 9);
    let (mut at, mut going) = (START.centre(), start);
    // One step more than it lasts, which must change nothing.
    let steps = Value::from_iter((0..=start.ticks).map(|_| {
        at = rush(grid, at, radius, &mut going);
        json!([at.x, at.y, going.left.x, going.left.y])
    }));
    let left = [start.left.x, start.left.y];
    json!({"radius": radius, "left": left, "ticks": start.ticks, "steps": steps})
}
