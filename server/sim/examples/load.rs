//! Times the simulation alone, on one thread:
//!
//! ```text
//! cargo run --release -p pincer-sim --example load -- MAP [MONSTERS...]
//! ```
//!
//! First 500 monsters hunt a hero whom they can reach, and one who is walled in. Then 1,000
//! heroes walk the map among each number of monsters, all awake and on `surround`.
//!
//! Each load runs three times. A tick does the same work in every run, so the p99 of each tick's
//! best time is that of the work, with most of the machine's noise taken out.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use pincer_content::Map;
use pincer_protocol::{Angle, EntityId, Input, TILE, Tile, Vec2};
use pincer_sim::{Phase, World};
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

const HEROES: usize = 1000;
/// Long enough for the monsters to gather round the heroes.
const WARM_UP_TICKS: u32 = 400;
const TIMED_TICKS: u32 = 400;
const RUNS: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let map = PathBuf::from(arguments.next().ok_or("usage: load MAP [MONSTERS...]")?);
    let counts: Vec<u32> = arguments.map(|count| count.parse()).collect::<Result<_, _>>()?;

    let phases = Phase::ALL.map(Phase::name);
    println!(
        "| Milliseconds a tick | hunting | mean | p99 | p99, best of {RUNS} | {} |",
        phases.join(" | ")
    );
    println!("|---|---|---|---|---|{}", "---|".repeat(phases.len()));
    let reachable = report("500 on a reachable hero", || siege(&map, true))?;
    let walled_in = report("500 on a walled-in hero", || siege(&map, false))?;
    for count in if counts.is_empty() { vec![5000, 15_000, 50_000] } else { counts } {
        report(&format!("{count} on {HEROES} heroes"), || swarm(&map, count))?;
    }
    println!("\nwalled in / reachable: {:.2}", walled_in / reachable);
    Ok(())
}

/// The hero stands in a ring of doors. The monsters never give up.
fn siege(map: &Path, open: bool) -> Result<Timing, Box<dyn Error>> {
    let walls = Map::read(map)?.ground.walls().clone();
    let diagonal = (walls.width() / 2..walls.width()).map(|n| Tile::new(n, n));
    let Tile { column: x, row: y } = diagonal
        .into_iter()
        .find(|tile| walls.is_open(*tile, tile.offset(4, 4)))
        .ok_or("no room for a cell")?;
    let sides = [[x, y, 5, 1], [x, y + 4, 5, 1], [x, y + 1, 1, 3], [x + 4, y + 1, 1, 3]];
    let doors = sides.map(|area| format!("{{ area = {area:?}, open = {open} }}")).join(", ");
    let game = pincer_content::parse(&format!(
        "maps.main.file = {map:?}\ndoors = [{doors}]\nhero = {{ health = 1000000, at = [{}.5, {}.5] }}\n\
         monsters.grunt = {{ hearing = 10000, memory = 86400 }}\nspawns = [{{ kind = 'grunt', count = 500 }}]",
        x + 2,
        y + 2,
    ))?;
    let mut world = World::new(game.stage, 1);
    world.add_hero();
    Ok(Timing::of(&mut world, |_| {}))
}

fn swarm(map: &Path, monsters: u32) -> Result<Timing, Box<dyn Error>> {
    let game = pincer_content::parse(&format!(
        "maps.main.file = {map:?}\nhero.health = 1000000\nmonsters.grunt = {{ hearing = 32 }}\n\
         spawns = [{{ kind = 'grunt', count = {monsters} }}]"
    ))?;
    let mut world = World::new(game.stage, 1);
    world.keep_awake();
    let mut heroes: Vec<(EntityId, Vec2)> =
        (0..HEROES).map(|_| (world.add_hero(), Vec2::ZERO)).collect();
    let mut random = Pcg32::seed_from_u64(1);
    let mut walk = |world: &mut World| {
        for (hero, course) in &mut heroes {
            if random.next_u32().is_multiple_of(20) {
                *course = Angle(random.next_u32() as u16).offset(TILE);
            }
            world.push_input(*hero, Input::new(world.tick(), *course));
        }
    };
    for _ in 0..WARM_UP_TICKS {
        walk(&mut world);
        world.step(|_| {});
    }
    Ok(Timing::of(&mut world, walk))
}

struct Timing {
    ticks: Vec<Duration>,
    phases: [Duration; Phase::ALL.len()],
    /// How many monsters had a target at the end.
    hunting: usize,
}

impl Timing {
    fn of(world: &mut World, mut give_inputs: impl FnMut(&mut World)) -> Self {
        let (mut ticks, mut phases) = (Vec::new(), [Duration::ZERO; Phase::ALL.len()]);
        for _ in 0..TIMED_TICKS {
            let start = Instant::now();
            give_inputs(world);
            let mut last = start;
            world.step(|phase| {
                let now = Instant::now();
                phases[phase as usize] += now - std::mem::replace(&mut last, now);
            });
            ticks.push(last - start);
        }
        Self {
            ticks,
            phases,
            hunting: world.entities().filter(|entity| entity.target.is_some()).count(),
        }
    }
}

/// Prints a row for the first run of a load, and returns its mean.
fn report(
    name: &str,
    run: impl Fn() -> Result<Timing, Box<dyn Error>>,
) -> Result<f64, Box<dyn Error>> {
    let first = run()?;
    let mut best = first.ticks.clone();
    for _ in 1..RUNS {
        for (best, again) in best.iter_mut().zip(run()?.ticks) {
            *best = again.min(*best);
        }
    }
    let per_tick = |total: Duration| total.as_secs_f64() * 1000.0 / f64::from(TIMED_TICKS);
    let mean = per_tick(first.ticks.iter().sum());
    let phases = first.phases.map(|phase| format!("{:.2}", per_tick(phase))).join(" | ");
    let (p99, best_p99) = (p99(first.ticks), p99(best));
    println!("| {name} | {} | {mean:.2} | {p99:.2} | {best_p99:.2} | {phases} |", first.hunting);
    Ok(mean)
}

/// In milliseconds.
fn p99(mut ticks: Vec<Duration>) -> f64 {
    ticks.sort_unstable();
    ticks[ticks.len() * 99 / 100].as_secs_f64() * 1000.0
}
