//! Measures how much sooner a pack on `pincer` catches a runner than one on `chase`:
//!
//! ```text
//! cargo run --release -p pincer-sim --example tactics -- SEEDS MAP...
//! ```
//!
//! Each seed in a range, such as `0..100`, is one start. The runner is a body on the heroes' team
//! that is as fast as the pack and has the `evade` tactic. Times are simulated, so they are the same
//! on every machine.

use std::error::Error;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use pincer_nav::{DistanceField, Layer};
use pincer_protocol::{EventKind, TILE, Tile, Vec2};
use pincer_sim::level::Place;
use pincer_sim::rules::KindId;
use pincer_sim::{Stage, World};
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

const USAGE: &str = "usage: tactics FIRST..END MAP...";
const PACK: usize = 6;
const CUT_OFF_SECONDS: u32 = 90;
/// How far on foot the pack starts from the runner, in tiles.
const HEAD_START: i32 = 15;

struct Start {
    seed: u64,
    runner: Vec2,
    pack: Vec2,
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (seeds, maps) =
        arguments.split_first().filter(|(_, maps)| !maps.is_empty()).ok_or(USAGE)?;
    let seeds = parse_range(seeds).ok_or(USAGE)?;
    println!("Mean seconds to the first hit, and how many starts had one\n");
    println!("| Map | `chase` | `pincer` | Ratio |\n|---|---|---|---|");
    let mut product = 1.0;
    for map in maps.iter().map(Path::new) {
        let stage = stage(map)?;
        let walker = stage.rules().walker(stage.rules().kind(kind(&stage, "runner")));
        let layer = Layer::new(&stage.level().ground, &walker);
        let starts = seeds.clone().map(|seed| draw_start(&layer, seed));
        let starts: Vec<Start> = starts.collect::<Option<_>>().ok_or("the map is too small")?;
        print!("| `{}` |", map.file_stem().unwrap_or_default().display());
        let [chase, pincer] = ["chase", "pincer"].map(|tactic| {
            let times: Vec<f64> = starts.iter().map(|it| hunt(&stage, tactic, it)).collect();
            let caught = times.iter().filter(|&&time| time < f64::from(CUT_OFF_SECONDS)).count();
            let mean = times.iter().sum::<f64>() / times.len() as f64;
            print!(" {mean:.1} ({caught}) |");
            mean
        });
        println!(" {:.2} |", pincer / chase);
        product *= pincer / chase;
    }
    println!("\nGeometric mean: {:.3}", product.powf(1.0 / maps.len() as f64));
    Ok(())
}

fn parse_range(text: &str) -> Option<Range<u64>> {
    let (first, end) = text.split_once("..")?;
    Some(first.parse().ok()?..end.parse().ok()?).filter(|range| !range.is_empty())
}

fn stage(map: &Path) -> Result<Arc<Stage>, Box<dyn Error>> {
    let source = format!(
        "maps.main.file = {map:?}\n\
         monsters.runner = {{ team = 'heroes', tactic = 'evade', hearing = 100, abilities = [] }}\n\
         monsters.chase = {{ tactic = 'chase', hearing = 100 }}\n\
         monsters.pincer = {{ tactic = 'pincer', hearing = 100 }}\n"
    );
    Ok(pincer_content::parse(&source)?.stage)
}

fn kind(stage: &Stage, name: &str) -> KindId {
    stage.rules().kinds.iter().position(|kind| kind.name == name).expect("a kind") as KindId
}

fn draw_start(layer: &Layer, seed: u64) -> Option<Start> {
    let mut field = DistanceField::default();
    let mut random = Pcg32::seed_from_u64(seed);
    let mut below = |bound: i32| (random.next_u32() % bound as u32) as i32;
    let reach = layer.nodes_in(HEAD_START * TILE);
    (0..1_000_000).find_map(|_| {
        let runner = Tile::new(below(layer.nodes().width()), below(layer.nodes().height()));
        let pack = runner.offset(below(2 * reach + 1) - reach, below(2 * reach + 1) - reach);
        field.reset(&[runner], runner, reach + 1);
        let walk = field.distance(layer, pack, &mut { u32::MAX })?;
        (layer.region(runner) == layer.largest_region() && walk / TILE == HEAD_START)
            .then(|| Start { seed, runner: layer.point_of(runner), pack: layer.point_of(pack) })
    })
}

/// The seconds to the first hit.
fn hunt(stage: &Arc<Stage>, tactic: &str, start: &Start) -> f64 {
    let mut world = World::new(stage.clone(), start.seed);
    world.keep_awake();
    world.add(kind(stage, "runner"), Some(Place::At(start.runner)), None);
    for _ in 0..PACK {
        world.add(kind(stage, tactic), Some(Place::At(start.pack)), None);
    }
    let tick_rate = stage.rules().tick_rate;
    let is_caught = |world: &World| {
        world.events().iter().any(|event| matches!(event.kind, EventKind::Hit { .. }))
    };
    while world.tick() < CUT_OFF_SECONDS * tick_rate && !is_caught(&world) {
        world.step(|_| {});
    }
    f64::from(world.tick()) / f64::from(tick_rate)
}
