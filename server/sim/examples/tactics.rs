//! Measures how soon packs on each tactic catch a hero that is as fast as they are:
//!
//! ```text
//! cargo run --release -p pincer-sim --example tactics -- MAP...
//! ```
//!
//! The hero is a body on the heroes' team that runs by the `evade` tactic. Times are simulated,
//! so they are the same on every machine.

use std::error::Error;
use std::path::{Path, PathBuf};

use pincer_content::Map;
use pincer_nav::{DistanceField, Layer};
use pincer_protocol::{EventKind, TILE, Tile};
use pincer_sim::World;
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

const TACTICS: [&str; 3] = ["chase", "surround", "pincer"];
const STARTS: u64 = 100;
const CUT_OFF_SECONDS: u32 = 60;
/// How far on foot the pack starts from the hero, in tiles.
const HEAD_START: i32 = 15;

fn main() -> Result<(), Box<dyn Error>> {
    let maps: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    if maps.is_empty() {
        return Err("usage: tactics MAP...".into());
    }
    println!("Median seconds to the first hit, and how many of {STARTS} starts had one\n");
    println!("| Map | {} | pincer / chase |\n|---|---|---|---|---|", TACTICS.join(" | "));
    for map in &maps {
        let layer = Layer::of_walls(Map::read(map)?.ground.walls().clone());
        let starts: Vec<_> = (0..STARTS)
            .map(|seed| draw_start(&layer, seed))
            .collect::<Option<_>>()
            .ok_or("the map is too small")?;
        let mut medians = Vec::new();
        print!("| {} |", map.file_stem().unwrap_or_default().display());
        for tactic in TACTICS {
            let hunts = starts
                .iter()
                .zip(0..)
                .map(|(&start, seed)| seconds_to_first_hit(map, tactic, start, seed));
            let mut times = hunts.collect::<Result<Vec<_>, _>>()?;
            times.sort_by(f64::total_cmp);
            let caught = times.iter().filter(|&&time| time < f64::from(CUT_OFF_SECONDS)).count();
            medians.push(times[times.len() / 2 - 1].midpoint(times[times.len() / 2]));
            print!(" {:.1} ({caught}) |", medians[medians.len() - 1]);
        }
        println!(" {:.2} |", medians[2] / medians[0]);
    }
    Ok(())
}

/// Tiles for the hero and for the pack.
fn draw_start(layer: &Layer, seed: u64) -> Option<(Tile, Tile)> {
    let mut field = DistanceField::default();
    let mut random = Pcg32::seed_from_u64(seed);
    let mut below = |bound: i32| (random.next_u32() % bound as u32) as i32;
    (0..1_000_000).find_map(|_| {
        let hero = Tile::new(below(layer.nodes().width()), below(layer.nodes().height()));
        let pack = hero
            .offset(below(2 * HEAD_START + 1) - HEAD_START, below(2 * HEAD_START + 1) - HEAD_START);
        field.reset(&[hero], hero, HEAD_START + 1);
        let walk = field.distance(layer, pack, &mut { u32::MAX })?;
        (layer.region(hero) == layer.largest_region() && walk / TILE == HEAD_START)
            .then_some((hero, pack))
    })
}

fn seconds_to_first_hit(
    map: &Path,
    tactic: &str,
    (hero, pack): (Tile, Tile),
    seed: u64,
) -> Result<f64, Box<dyn Error>> {
    let [hero, pack] = [hero, pack].map(|tile| tile.centre().to_tiles());

    let source = format!(
        "maps.main.file = {map:?}\n\
         monsters.runner = {{ team = 'heroes', tactic = 'evade', hearing = 100, abilities = [] }}\n\
         monsters.wolf = {{ tactic = '{tactic}', hearing = 100 }}\n\
         spawns = [{{ kind = 'runner', at = {hero:?} }}, {{ kind = 'wolf', at = {pack:?}, count = 6 }}]\n"
    );
    let game = pincer_content::parse(&source)?;
    let tick_rate = game.stage.rules().tick_rate;
    let mut world = World::new(game.stage, seed);
    world.keep_awake();
    let is_caught = |world: &World| {
        world.events().iter().any(|event| matches!(event.kind, EventKind::Hit { .. }))
    };
    while world.tick() < CUT_OFF_SECONDS * tick_rate && !is_caught(&world) {
        world.step(|_| {});
    }
    Ok(f64::from(world.tick()) / f64::from(tick_rate))
}
