//! Test vectors for reading and walking on terrain, fine walls, hexagons and triangles.

use pincer_protocol::encode::{Cursor, View, Viewer};
use pincer_protocol::movement::{HeroGait, Motion, Rush, fits, rush, step_on, walk};
use pincer_protocol::{Ground, Surfaces, TILE, Vec2};
use serde_json::{Value, json};

use crate::ground::{LAYOUTS, Land, WATER};
use crate::movement::GAITS;
use crate::movement_vectors::{gait_names, some_move};
use crate::vectors::lines;
use crate::{generated, hex};

const ABOUT: &str = "Generated: UPDATE_VECTORS=1 cargo test -p pincer-protocol. Each of `maps` has \
    a `welcome`, and `rounds` that follow each other. In a round, apply the `snapshot`, which may \
    change the ground and doors, and then try its `walks`. All of a walk is in units, 4096 to a \
    tile. It starts at rest at `from`. Each of its `legs` is a number of inputs, their move x and \
    y, the x and y at which they leave the hero, and the x and y of the centre that it is then \
    bound for, if any. Its `dash` is the x and y of a rush of 4 ticks after those, and its end.";

/// Radius, step, and whether it swims: the default hero, a quick small swimmer, and a wide one.
const BODIES: [(i32, i32, bool); 3] = [(1434, 1024, false), (700, 2731, true), (2048, 1365, false)];

#[test]
fn the_sdks_ground_vectors_are_current() {
    let maps = LAYOUTS.map(|layout| {
        let (mut land, mut cursor) = (Land::new(layout, 12, 16 * TILE), Cursor::default());
        let rounds = [0, 12].map(|changes| {
            (0..changes).for_each(|_| land.change());
            let mut snapshot = Vec::new();
            let viewer = Viewer::new(View::default());
            cursor.write(&land.encode(&[Vec2::ZERO]), &viewer, &mut snapshot).unwrap();
            let walks = BODIES.map(|body| walks(&mut land, body)).concat();
            format!(r#"{{"snapshot":"{}","walks":{}}}"#, hex(&snapshot), lines(&walks))
        });
        let welcome = serde_json::to_string(&land.welcome).unwrap();
        format!(r#"{{"welcome":{welcome},"rounds":{}}}"#, lines(&rounds))
    });
    let text = format!("{{\n\"about\":{},\n\"maps\":{}\n}}\n", json!(ABOUT), lines(&maps));
    generated::check("web/test/vectors/ground.json", &text);
}

fn walks(land: &mut Land, (radius, step, swims): (i32, i32, bool)) -> Vec<String> {
    let crosses = if swims { Surfaces::NONE.with(WATER) } else { Surfaces::NONE };
    let ground = land.ground();
    let plane = ground.plane(land.blocking().without(crosses), radius);
    let speeds = Vec::from_iter(land.welcome.terrains.iter().map(|it| (it.speed * 1000.0).round()));
    let step_at = |at: Vec2| {
        let surface = Some(ground.surface_at(at)).filter(|&it| !crosses.contains(it));
        surface
            .and_then(|it| it.terrain_index())
            .map_or(step, |it| step_on(step, speeds[it] as u32))
    };
    let one = |gait: HeroGait| {
        let mut starts = std::iter::repeat_with(|| centre_near(&ground, land.point()));
        let from = starts.find(|&at| fits(&plane, at, radius)).unwrap();
        let mut motion = Motion::new(from);
        let legs = Value::from_iter((0..10).map(|_| {
            let (inputs, movement) = (1 + land.below(24), some_move(&mut land.random));
            for _ in 0..inputs {
                motion = walk(&plane, motion, gait, radius, step_at(motion.at), movement);
            }
            let points = [movement, motion.at].into_iter().chain(motion.bound_for);
            Value::from_iter([inputs].into_iter().chain(points.flat_map(|it| [it.x, it.y])))
        }));
        let way = some_move(&mut land.random) * 3;
        let mut dash = Rush::new(way, 4);
        let end = (0..4).fold(motion.at, |at, _| rush(&plane, at, radius, &mut dash));
        let (gait, diagonals) = gait_names(gait);
        let mut case = json!({
            "gait": gait, "diagonals": diagonals, "radius": radius, "step": step,
            "crosses": Vec::from_iter(swims.then_some("water")),
            "from": [from.x, from.y], "legs": legs, "dash": [way.x, way.y, end.x, end.y],
        });
        case.sort_all_objects();
        case.to_string()
    };
    GAITS.map(one).into()
}

fn centre_near(ground: &Ground, point: Vec2) -> Vec2 {
    ground.tiling().centre(ground.tiling().tile_at(point))
}
