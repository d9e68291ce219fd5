//! Terrain, fine cells, hexagons and triangles, against a plain Dijkstra.

use std::collections::{HashMap, HashSet};

use pathfinding::prelude::{bfs_reach, dijkstra_all};
use pincer_nav::{
    CoarseMap, DistanceField, Flood, Layer, NavMap, Progress, Query, Reached, Search, TileRect,
    Walker,
};
use pincer_protocol::movement::advance;
use pincer_protocol::{Ground, Surface, TILE, Tile, Tiling, Vec2};

use crate::baseline::steps;
use crate::maps::Dice;

const WATER: Surface = Surface::terrain(0);
const SPEEDS: [(Surface, u32); 3] =
    [(Surface::terrain(1), 250), (Surface::terrain(2), 700), (Surface::terrain(3), 1500)];
const SHAPES: [(Tiling, i32); 8] = [
    (Tiling::Square, 1),
    (Tiling::Square, 2),
    (Tiling::Square, 4),
    (Tiling::Hex, 1),
    (Tiling::HexEven, 1),
    (Tiling::FlatHex, 1),
    (Tiling::FlatHexEven, 1),
    (Tiling::Triangle, 1),
];

fn patch(ground: &Ground, dice: &mut Dice) -> Vec<(Tile, Surface)> {
    let surface = Surface(dice.between(0, 5) as u8);
    let first = dice.tile(ground.walls());
    let longest = 3 * ground.cells_per_tile();
    let last = first.offset(dice.between(0, longest), dice.between(0, longest));
    TileRect { first, last }.tiles().map(|cell| (cell, surface)).collect()
}

fn on_random_ground(count: u64, check: impl Fn(u64, Ground, Walker, &mut Dice)) {
    for seed in 0..count {
        let (mut dice, (tiling, cells)) = (Dice::new(seed), SHAPES[seed as usize % SHAPES.len()]);
        let (columns, rows) = (dice.between(6, 18), dice.between(6, 18));
        let mut ground = Ground::new(tiling, columns, rows, cells).unwrap();
        for _ in 0..columns * rows / 12 {
            patch(&ground, &mut dice).into_iter().for_each(|(cell, it)| ground.set(cell, it));
        }
        let mut walker = Walker::new([800, 1434, 2048, 3000][dice.between(0, 3) as usize]);
        (walker.on_tiles, walker.blocked_by) = (seed % 5 == 0, walker.blocked_by.with(WATER));
        for (surface, speed) in SPEEDS {
            walker.weights.set_speed(surface, speed);
        }
        check(seed, ground, walker, &mut dice);
    }
}

/// In units, from a node to all that it reaches.
fn times_from(start: Tile, layer: &Layer, ground: &Ground) -> HashMap<Tile, i64> {
    // One that keeps to whole tiles knows one cell of each.
    let slowness = |Vec2 { x, y }| {
        let (pitch, first) = (layer.pitch(), layer.point_of(Tile::new(0, 0)));
        let snap = |part: i32| part / pitch * pitch + first.x % pitch;
        let is_square = ground.tiling() == Tiling::Square;
        let surface = ground.surface_at(if is_square {
            Vec2::new(snap(x), snap(y))
        } else {
            Vec2::new(x, y)
        });
        SPEEDS.iter().find(|it| it.0 == surface).map_or(1.0, |it| 1000.0 / f64::from(it.1))
    };
    let is_open = |node| layer.is_open(node);
    let successors = |&node: &Tile| {
        let next: Vec<Tile> = match ground.tiling() {
            Tiling::Square => steps(node, &is_open, [(); 2]).map(|step| step.0).collect(),
            tiling => tiling.neighbours(node).filter(|&it| is_open(it)).collect(),
        };
        next.into_iter().map(move |next| {
            let (from, to) = (layer.point_of(node), layer.point_of(next));
            let (length, quarter) = (f64::from(from.distance(to)), (to - from) / 4);
            (next, (length * (slowness(from + quarter) + slowness(to - quarter)) / 2.0) as i64)
        })
    };
    let reached = dijkstra_all(&start, successors).into_iter();
    reached.map(|(node, (_, time))| (node, time)).chain([(start, 0)]).collect()
}

#[test]
fn searches_fields_and_regions_agree_with_dijkstra() {
    on_random_ground(160, |seed, ground, walker, dice| {
        let layer = Layer::new(&ground, &walker);
        let from = dice.floor(layer.nodes());
        if !layer.is_open(from) {
            return;
        }
        let times = times_from(from, &layer, &ground);
        let (mut search, mut field) = (Search::default(), DistanceField::default());
        field.reset(&[from], from, DistanceField::MAX_REACH);
        for to in (0..8).map(|_| dice.floor(layer.nodes())) {
            let best = times.get(&to).map(|&time| time as f64);
            assert_eq!(layer.region(to) == layer.region(from), best.is_some(), "seed {seed}");
            search.start(Query::new(from, to));
            while search.advance(&layer, &mut 50) == Progress::Pending {}
            let searched = search.path().last().map(|_| search.length() * f64::from(TILE));
            for found in [searched, field.distance(&layer, to, &mut 0).map(f64::from)] {
                let error = found.zip(best).map(|(found, best)| (found - best).abs() - best * 0.04);
                assert_eq!(found.is_some(), best.is_some(), "seed {seed}");
                assert!(error.is_none_or(|it| it <= 256.0), "seed {seed}: {found:?} for {best:?}");
            }
        }
    });
}

#[test]
fn a_body_can_take_every_step_between_open_nodes() {
    on_random_ground(64, |seed, ground, walker, _| {
        let (layer, walls) =
            (Layer::new(&ground, &walker), ground.plane(walker.blocked_by, walker.radius));
        for node in TileRect::of(layer.nodes()).tiles().filter(|&node| layer.is_open(node)) {
            for (next, _) in layer.neighbours(node) {
                let (from, to) = (layer.point_of(node), layer.point_of(next));
                assert_eq!(advance(&walls, from, walker.radius, to - from), to, "seed {seed}");
            }
        }
    });
}

#[test]
fn painting_and_doors_give_what_a_rebuild_would() {
    on_random_ground(48, |seed, ground, walker, dice| {
        let doors = [(); 4].map(|()| Tile::new(dice.between(0, 5), dice.between(0, 5)));
        let mut map = NavMap::new(ground, &doors);
        let id = map.add_layer(&walker);
        for _ in 0..4 {
            map.set_doors(doors.into_iter().skip(dice.between(0, 3) as usize), false);
            map.paint(patch(map.ground(), dice));
            map.set_doors(doors.into_iter().take(dice.between(0, 4) as usize), true);

            let (layer, fresh) = (map.layer(id), Layer::new(map.ground(), &walker));
            assert!(*map.walls(id) == map.ground().plane(walker.blocked_by, walker.radius));
            assert!(layer.nodes() == fresh.nodes(), "seed {seed}");
            let (mut ours, mut theirs) = (HashMap::new(), HashMap::new());
            for node in TileRect::of(fresh.nodes()).tiles().filter(|&node| fresh.is_open(node)) {
                let (own, other) = (layer.region(node), fresh.region(node));
                assert_eq!(*ours.entry(own).or_insert(other), other, "seed {seed}");
                assert_eq!(*theirs.entry(other).or_insert(own), own, "seed {seed}");
                assert!(layer.neighbours(node).eq(fresh.neighbours(node)), "seed {seed}");
            }
        }
    });
}

#[test]
fn regions_of_a_tall_map_follow_paint_and_doors() {
    for seed in 0..16 {
        let (mut dice, (tiling, cells)) = (Dice::new(seed), SHAPES[seed as usize % SHAPES.len()]);
        let (ground, rows) = (Ground::new(tiling, 4, 140 / cells, cells).unwrap(), 64 / cells);
        let doors = Vec::from_iter(
            (0..4).flat_map(|it| [Tile::new(it, rows), Tile::new(it, 2 * rows - 1)]),
        );
        let mut map = NavMap::new(ground, &doors);
        let id = map.add_layer(&Walker::new(800));
        for _ in 0..12 {
            let cells = Vec::from_iter((0..12 * cells).map(|_| dice.tile(map.ground().walls())));
            map.paint(cells.into_iter().map(|cell| (cell, Surface(dice.between(0, 1) as u8))));
            doors.iter().for_each(|&door| map.set_doors([door], dice.between(0, 2) == 0));

            let layer = map.layer(id);
            let (mut seen, mut regions) = (HashSet::new(), HashSet::new());
            for start in TileRect::of(layer.nodes()).tiles().filter(|&node| layer.is_open(node)) {
                if !seen.contains(&start) {
                    assert!(regions.insert(layer.region(start)), "seed {seed}");
                    for node in bfs_reach(start, |&at| layer.neighbours(at).map(|step| step.0)) {
                        assert_eq!(layer.region(node), layer.region(start), "seed {seed}");
                        seen.insert(node);
                    }
                }
            }
        }
    }
}

fn flood(map: &mut CoarseMap, layer: &Layer, start: Tile, mut budget: u32) -> Vec<Reached> {
    let mut flood = Flood::default();
    flood.spread(map, layer, (start, layer.point_of(start)), usize::MAX, &mut budget);
    flood.reached().to_vec()
}

#[test]
fn a_flood_covers_what_dijkstra_does_in_about_its_times() {
    on_random_ground(96, |seed, ground, walker, dice| {
        let layer = Layer::new(&ground, &walker);
        let start = dice.tile(layer.nodes());
        let reached = flood(&mut CoarseMap::default(), &layer, start, u32::MAX);
        if !layer.is_open(start) {
            return assert!(reached.is_empty(), "seed {seed}");
        }
        let times = times_from(start, &layer, &ground);
        let nodes: u32 = reached.iter().map(|patch| patch.nodes).sum();
        assert_eq!(nodes as usize, times.len(), "seed {seed}");
        let error =
            |patch: &Reached| (i64::from(patch.time) - times[&layer.node_at(patch.at)]).abs();
        let mean = reached.iter().map(error).sum::<i64>() / reached.len() as i64;
        assert!(mean < i64::from(5 * TILE), "seed {seed}: out by {mean}");
    });
}

#[test]
fn a_coarse_map_grows_within_its_budget_and_follows_changes() {
    let mut ground = Ground::new(Tiling::Square, 60, 60, 2).unwrap();
    let (mut map, start) = (CoarseMap::default(), Tile::new(10, 10));
    let nodes = |reached: Vec<Reached>| reached.iter().map(|patch| patch.nodes).sum::<u32>();
    let layer = Layer::new(&ground, &Walker::new(800));
    let whole = nodes(flood(&mut CoarseMap::default(), &layer, start, u32::MAX));
    let [first, second] = [(); 2].map(|()| nodes(flood(&mut map, &layer, start, 5000)));
    assert!(first < second && second < whole / 2, "{first} {second} {whole}");
    assert_eq!(nodes(flood(&mut map, &layer, start, u32::MAX)), whole);

    let pen =
        TileRect::around(start, 6).tiles().filter(|&it| !TileRect::around(start, 5).contains(it));
    let pen: Vec<Tile> = pen.collect();
    for surface in [Surface::WALL, Surface::FLOOR] {
        pen.iter().for_each(|&cell| ground.set(cell, surface));
        let layer = Layer::new(&ground, &Walker::new(800));
        map.forget_around(&layer, layer.point_of(start), 4 * TILE);
        let reached = nodes(flood(&mut map, &layer, start, u32::MAX));
        assert_eq!(reached as usize, times_from(start, &layer, &ground).len());
    }
}
