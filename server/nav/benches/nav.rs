//! Searches, fields, lines and terrains on generated maps: `cargo bench -p pincer-nav`.

#[path = "../tests/nav/baseline.rs"]
mod baseline;
#[path = "../tests/nav/maps.rs"]
mod maps;

use std::hint::black_box;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput};
use maps::{Dice, Layered};
use pathfinding::prelude::dijkstra_all;
use pincer_nav::{DistanceField, Query, Search, TileRect};
use pincer_nav::{can_see, first_wall, is_clear, ray_end};
use pincer_protocol::{Grid, TILE, Tile, Vec2};

const SIDE: i32 = 256;
const REACH: i32 = 24;
const RADIUS: i32 = TILE * 35 / 100;

type Group<'a> = BenchmarkGroup<'a, WallTime>;

/// Runs a group on each kind of map, with `count` tiles that can all reach each other.
fn on_each_map(
    criterion: &mut Criterion,
    name: &str,
    count: usize,
    run: impl Fn(&mut Group, &Layered, &[Tile]),
) {
    let mut dice = Dice::new(1);
    let maps = [
        ("blocks", dice.blocks(SIDE, SIDE, 8, 10)),
        ("rooms", dice.rooms(SIDE, SIDE, 16)),
        ("rubble", dice.blocks(SIDE, SIDE, 1, 10)),
    ];
    for (kind, grid) in maps {
        let layered = Layered::new(grid, &[], 1);
        let layer = layered.layer(1);
        let tiles: Vec<Tile> = std::iter::repeat_with(|| dice.floor(layered.walls()))
            .filter(|&tile| layer.region(tile) == layer.largest_region())
            .take(count)
            .collect();
        let mut group = criterion.benchmark_group(format!("{name}/{kind}"));
        run(group.throughput(Throughput::Elements(count as u64)), &layered, &tiles);
    }
}

/// Times one pass over all the cases: enough of them that no branch is learnt by heart.
fn time<Case: Copy, Out>(
    group: &mut Group,
    name: &str,
    cases: &[Case],
    mut run: impl FnMut(Case) -> Out,
) {
    group.bench_function(name, |bencher| {
        bencher.iter(|| cases.iter().for_each(|&case| drop(black_box(run(case)))));
    });
}

fn searches(criterion: &mut Criterion) {
    on_each_map(criterion, "search", 100, |group, layered, tiles| {
        let (layer, mut search) = (layered.layer(1), Search::default());
        let trips: Vec<Query> =
            tiles.iter().zip(tiles.iter().rev()).map(|(&a, &b)| Query::new(a, b)).collect();
        time(group, "ours", &trips, |query| {
            let mut budget = u32::MAX;
            search.start(query);
            search.advance(layer, &mut budget)
        });
        time(group, "pathfinding", &trips, |query| {
            baseline::shortest_length(query.from, query.to, |node| layer.is_open(node))
        });
    });
}

fn fields(criterion: &mut Criterion) {
    on_each_map(criterion, "field", 100, |group, layered, tiles| {
        let (layer, mut field) = (layered.layer(1), DistanceField::default());
        for (name, offset) in [("near", 5), ("corner", REACH)] {
            time(group, name, tiles, |source| {
                field.reset(&[source], source, REACH);
                let ends = [source.offset(offset, offset), source.offset(-offset, -offset)];
                ends.map(|node| field.distance(layer, node, &mut 0))
            });
        }
        time(group, "pathfinding", tiles, |source| {
            let window =
                TileRect::spanning(source.offset(-REACH, -REACH), source.offset(REACH, REACH));
            let is_open = |node| window.contains(node) && layer.is_open(node);
            dijkstra_all(&source, |&node| baseline::steps(node, &is_open, [5, 7]))
        });
    });
}

fn lines(criterion: &mut Criterion) {
    on_each_map(criterion, "line", 10_000, |group, layered, tiles| {
        let (walls, mut dice) = (layered.walls(), Dice::new(2));
        let lines: Vec<(Vec2, Vec2)> =
            tiles.iter().map(|tile| (tile.centre(), tile.centre() + dice.offset(10))).collect();
        time(group, "can_see", &lines, |(from, to)| can_see(walls, from, to));
        time(group, "ray_end", &lines, |(from, to)| ray_end(walls, from, to));
        time(group, "is_clear", &lines, |(from, to)| is_clear(walls, from, to, RADIUS));
        time(group, "first_wall", &lines, |(from, to)| first_wall(walls, from, to, RADIUS));
    });
}

fn terrains(criterion: &mut Criterion) {
    for side in [SIDE, 4096] {
        let mut dice = Dice::new(3);
        let grid = dice.rooms(side, side, 16);
        let doors: Vec<Tile> = (0..100).map(|_| dice.floor(&grid)).collect();
        let build = |grid: &Grid| Layered::new(grid.clone(), &doors, 2);
        let mut layered = build(&grid);
        let mut group = criterion.benchmark_group(format!("layered/{side}"));
        time(group.sample_size(10), "build", &[&grid], build);
        time(&mut group, "shut_and_open", &[false, true], |open| {
            layered.map.set_doors([doors[0]], open)
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for group in [searches, fields, lines, terrains] {
        group(&mut criterion);
    }
    criterion.final_summary();
}
