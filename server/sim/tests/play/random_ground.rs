//! Monsters and heroes on random terrain and shapes, in every tiling.
//!
//! `PINCER_TEST_SEEDS=16` runs more maps than the few that are the default.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::sync::Arc;

use pincer_nav::{Layer, TileRect};
use pincer_protocol::movement::fits;
use pincer_protocol::{
    Angle, EntityId, EventKind, Ground, Input, Surface, Surfaces, TILE, Tile, Tiling, Vec2,
};
use pincer_sim::level::{Level, Place};
use pincer_sim::rules::{Blocks, HERO, Rules, Terrain};
use pincer_sim::{MonsterOrder, Stage, World};
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

const SHAPES: [(Tiling, i32); 5] = [
    (Tiling::Square, 1),
    (Tiling::Square, 4),
    (Tiling::Hex, 1),
    (Tiling::FlatHexEven, 1),
    (Tiling::Triangle, 1),
];
const GAITS: [&str; 5] =
    ["'free'", "'four_way'", "'tile'", "{ type = 'tile', diagonals = false }", "'hop'"];
const WATER: Surface = Surface::terrain(0);
const BEAST: u16 = 1;

struct Draw(Pcg32);

impl Draw {
    fn below(&mut self, bound: i32) -> i32 {
        (self.0.next_u32() % bound as u32) as i32
    }

    /// Bars of any slant, and blots.
    fn shape(&mut self, ground: &Ground) -> Vec<(Tile, Surface)> {
        let surface = Surface([1, 1, 1, 2, 3, 3, 4, 5][self.below(8) as usize]);
        let from = Vec2::new(self.below(ground.extent().x), self.below(ground.extent().y));
        let to = from + Angle(self.below(1 << 16) as u16).offset(self.below(6 * TILE));
        let width = TILE / 5 + self.below(if surface > WATER { 2 * TILE } else { TILE * 2 / 3 });
        let covers = |at: Vec2| at.is_within(at.nearest_between(from, to), width);
        let cells = TileRect::of(ground.walls()).tiles().filter(|&it| covers(ground.centre(it)));
        cells.map(|cell| (cell, surface)).collect()
    }

    fn node(&mut self, layer: &Layer) -> Tile {
        loop {
            let node =
                Tile::new(self.below(layer.nodes().width()), self.below(layer.nodes().height()));
            if layer.region(node) == layer.largest_region() {
                return node;
            }
        }
    }
}

struct Field {
    draw: Draw,
    world: World,
    /// The beast's.
    layer: Layer,
}

impl Field {
    fn new(seed: u64, (tiling, cells): (Tiling, i32), beast: &str) -> Self {
        let mut draw = Draw(Pcg32::seed_from_u64(seed));
        let radius = [0.2, 0.35, 0.35, 0.45][draw.below(4) as usize];
        let source = format!(
            "maps.main.size = [4, 4]\nhero.health = 1000000\n\
             abilities.shove = {{ knockback = 2 }}\nabilities.arrow = {{ shape = 'bolt', range = 9 }}\n\
             [monsters.beast]\nhearing = 100\nradius = {radius}\n{beast}"
        );
        let game = pincer_content::parse(&source).unwrap_or_else(|error| panic!("{error}"));
        let blocks = |walk, sight| Blocks { walk, sight, shots: false };
        let terrains = vec![
            Terrain { blocks: blocks(true, false), ..Terrain::new("water") },
            Terrain { speed: 250, ..Terrain::new("mud") },
            Terrain { speed: 700, blocks: blocks(false, true), ..Terrain::new("grass") },
            Terrain {
                speed: if seed.is_multiple_of(3) { 1500 } else { 500 },
                ..Terrain::new("track")
            },
        ];
        let mut rules = Rules { terrains, ..Rules::clone(&game.rules) };
        if draw.below(4) == 0 {
            rules.kinds[usize::from(BEAST)].crosses = Surfaces::NONE.with(WATER);
        }
        let mut ground = Ground::new(tiling, 22, 20, cells).unwrap();
        for _ in 0..10 + draw.below(14) {
            draw.shape(&ground).into_iter().for_each(|(cell, surface)| ground.set(cell, surface));
        }
        let layer = Layer::new(&ground, &rules.walker(rules.kind(BEAST)));
        let stage = Stage::new(rules, Level { ground, ..game.stage.level().clone() });
        let mut world = World::new(Arc::new(stage), seed);
        world.keep_awake();
        Self { draw, world, layer }
    }

    fn add(&mut self, kind: u16) -> EntityId {
        let at = self.layer.point_of(self.draw.node(&self.layer));
        self.world.add(kind, Some(Place::At(at)), None).unwrap()
    }

    fn at(&self, id: EntityId) -> Vec2 {
        self.world.entity(id).unwrap().at
    }

    fn step(&mut self, case: &str) {
        self.world.step(|_| {});
        for entity in self.world.entities() {
            let kind = self.world.kind_of(entity.id).unwrap();
            let surface = self.world.ground().surface_at(entity.at);
            let is_allowed =
                surface != Surface::WALL && (surface != WATER || kind.crosses.contains(WATER));
            let fits = fits(self.world.walls_for(entity.id).unwrap(), entity.at, kind.radius);
            assert!(is_allowed && fits, "{case}: {entity:?} is where it may not be");
        }
    }

    /// In ticks, by a plain Dijkstra over the layer's open nodes.
    fn least_time(&self, from: Tile, to: Tile, diagonals: bool) -> f64 {
        let (layer, rules) = (&self.layer, self.world.stage().rules());
        let slowness = |point| {
            let terrain = rules.terrain(self.world.ground().surface_at(point));
            1000.0 / f64::from(terrain.map_or(1000, |it| it.speed))
        };
        let (mut times, mut queue) = (BTreeMap::new(), BinaryHeap::from([Reverse((0, from))]));
        while let Some(Reverse((time, node))) = queue.pop() {
            if times.contains_key(&node) {
                continue;
            }
            times.insert(node, time);
            for (next, _) in layer.neighbours(node).filter(|it| !times.contains_key(&it.0)) {
                let (start, end) = (layer.point_of(node), layer.point_of(next));
                let (length, quarter) = (start.distance(end), (end - start) / 4);
                if diagonals || length < layer.pitch() * 9 / 8 {
                    let step = f64::from(length)
                        * (slowness(start + quarter) + slowness(end - quarter))
                        / 2.0;
                    queue.push(Reverse((time + step as i64, next)));
                }
            }
        }
        times[&to] as f64 / f64::from(rules.kind(BEAST).step)
    }
}

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("PINCER_TEST_SEEDS").map_or(4, |seeds| seeds.parse().unwrap()) / 4
}

#[test]
fn a_monster_takes_at_most_a_twentieth_longer_than_dijkstra() {
    let mut faults = Vec::new();
    // These have a straight line along the edge of a slow hexagon.
    let along_edges = [21, 56, 218].map(|seed| (seed, (Tiling::FlatHexEven, 1)));
    let cases = seeds(16).flat_map(|seed| SHAPES.map(|shape| (seed, shape)));
    for (seed, shape) in cases.chain(along_edges) {
        let gaits = [(GAITS[0], true), (GAITS[2], true), (GAITS[3], false)];
        // Between tiles' centres, fine ground may be slower than Dijkstra takes it to be.
        for (gait, diagonals) in gaits.into_iter().take(if shape.1 > 1 { 1 } else { 3 }) {
            let case = format!("seed {seed}, {shape:?}, {gait}");
            let mut field = Field::new(seed, shape, &format!("gait = {gait}"));
            let (beast, goal) = (field.add(BEAST), field.draw.node(&field.layer));
            let least = field.least_time(field.layer.node_at(field.at(beast)), goal, diagonals);
            let goal = field.layer.point_of(goal);
            field.world.order(beast, Some(MonsterOrder::Go(goal)));
            let mut ticks = 0.0;
            while !field.at(beast).is_within(goal, TILE / 8) && ticks < 2.0 * least + 40.0 {
                field.step(&case);
                ticks += 1.0;
            }
            // It takes a tick to find its way, and feels the ground only once a tick.
            if ticks > least * 1.05 + 4.0 {
                faults.push(format!("{case}: {ticks} ticks for {least:.0}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Three beasts hunt a hero who wanders, and then stands somewhere new. Returns what went wrong.
fn hunt(seed: u64, shape: (Tiling, i32), gait: &str, tactic: &str) -> Option<String> {
    let route = ["shortest", "survey", "shortest", "survey", "direct"][seed as usize % 5];
    let case = format!("seed {seed}, {shape:?}, {tactic} {route} {gait}");
    let weapon = if tactic == "kite" { "arrow" } else { "shove" };
    let beast = format!(
        "abilities = ['{weapon}']\ntactic = '{tactic}'\nroute = '{route}'\ngait = {gait}\nmemory = 100"
    );
    let mut field = Field::new(seed, shape, &beast);
    let hero = field.add(HERO);
    let beasts = [(); 3].map(|()| field.add(BEAST));
    let mut course = Vec2::ZERO;
    for tick in 0..160 {
        if tick % 16 == 0 {
            course = Angle(field.draw.below(1 << 16) as u16).offset(TILE);
        }
        field.world.push_input(hero, Input::new(tick + 1, course));
        field.step(&case);
    }
    let at = field.layer.point_of(field.draw.node(&field.layer));
    field.world.teleport(hero, Some(Place::At(at)));
    let must_strike =
        route != "direct" && tactic != "evade" && field.at(hero).is_within(at, TILE / 2);
    let strikes = |_| {
        field.step(&case);
        field.world.events().iter().any(|it| matches!(it.kind, EventKind::Hit { .. }))
    };
    (must_strike && !(0..1600).any(strikes)).then(|| {
        let beasts = beasts.map(|it| field.at(it).to_tiles());
        format!("{case}: the hero at {:?} is never struck: {beasts:?}", at.to_tiles())
    })
}

#[test]
fn every_tactic_route_and_gait_keeps_to_its_ground_and_strikes() {
    let tactics = ["chase", "sidestep", "surround", "pincer", "kite", "evade"];
    let (mut faults, mut seed) = (Vec::new(), 0);
    for (shape, gait) in SHAPES.into_iter().flat_map(|shape| GAITS.map(|gait| (shape, gait))) {
        for tactic in tactics.into_iter().flat_map(|it| seeds(1).map(move |_| it)) {
            seed += 1;
            faults.extend(hunt(seed, shape, gait, tactic));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn one_on_tiles_follows_a_trail_that_runs_off_centre() {
    assert_eq!(hunt(560, (Tiling::Triangle, 1), GAITS[3], "sidestep"), None);
}

#[test]
fn nobody_is_left_in_ground_that_changes_under_them() {
    for (seed, shape) in seeds(4).flat_map(|seed| SHAPES.map(|shape| (seed, shape))) {
        let mut field = Field::new(seed, shape, &format!("gait = {}", GAITS[seed as usize % 5]));
        [HERO, BEAST, BEAST, BEAST, BEAST, BEAST].into_iter().for_each(|it| _ = field.add(it));
        for tick in 0..100 {
            if tick % 5 == 0 {
                let cells = field.draw.shape(field.world.ground());
                field.world.set_ground(cells);
            }
            field.step(&format!("seed {seed}, {shape:?}"));
        }
    }
}
