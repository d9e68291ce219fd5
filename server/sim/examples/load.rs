//! Times the simulation alone:
//!
//! ```text
//! cargo run --release -p pincer-sim --example load -- MAP [MONSTERS...] [--threads N]
//! ```
//!
//! First 500 monsters hunt a hero whom they can reach, and one who is walled in. Then 1,000
//! heroes walk the map among each number of monsters, all awake and on `surround`.
//!
//! Each of those loads is played twice, on one thread and on N, by default one for each core. The
//! two take turns, so that they meet the same noise, and they must end as the same world.

use std::error::Error;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use pincer_content::Map;
use pincer_protocol::{Angle, EntityId, Input, TILE, Tile, Vec2};
use pincer_sim::pool::Pool;
use pincer_sim::{Phase, World};
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

const USAGE: &str = "usage: load MAP [MONSTERS...] [--threads N], with N from 1 to 1024";
const HEROES: usize = 1000;
/// Long enough for the monsters to gather round the heroes.
const WARM_UP_TICKS: u32 = 400;
const TIMED_TICKS: u32 = 400;
const TICKS_IN_A_TURN: u32 = 50;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments: Vec<String> = std::env::args().skip(1).collect();
    let mut threads = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    if let Some(flag) = arguments.iter().position(|argument| argument == "--threads") {
        let count = arguments.get(flag + 1).and_then(|count| count.parse().ok());
        threads = count.filter(|count| (1..=1024).contains(count)).ok_or(USAGE)?;
        arguments.drain(flag..=flag + 1);
    }
    let (map, counts) = arguments.split_first().ok_or(USAGE)?;
    let map = PathBuf::from(map);
    let counts: Vec<u32> = counts.iter().map(|count| count.parse()).collect::<Result<_, _>>()?;

    let phases = Phase::ALL.map(Phase::name);
    println!("| Milliseconds a tick | threads | hunting | mean | p99 | {} |", phases.join(" | "));
    println!("|---|---|---|---|---|{}", "---|".repeat(phases.len()));
    let time_siege = |name, open| -> Result<f64, Box<dyn Error>> {
        let mut run = Run::new(siege(&map, open)?, Vec::new(), 1);
        run.play(TIMED_TICKS);
        Ok(run.report(name))
    };
    let reachable = time_siege("500 on a reachable hero", true)?;
    let walled_in = time_siege("500 on a walled-in hero", false)?;
    let mut ratios = vec![format!("walled in / reachable: {:.2}", walled_in / reachable)];
    for count in if counts.is_empty() { vec![5000, 15_000, 50_000, 100_000] } else { counts } {
        let mut runs = vec![swarm(&map, count, 1)?];
        if threads > 1 {
            runs.push(swarm(&map, count, threads)?);
        }
        for _ in 0..TIMED_TICKS / TICKS_IN_A_TURN {
            runs.iter_mut().for_each(|run| run.play(TICKS_IN_A_TURN));
        }
        let name = format!("{count} on {HEROES} heroes");
        if let [one, many] = runs.iter_mut().map(|run| run.report(&name)).collect::<Vec<_>>()[..] {
            if runs[0].world.state_hash() != runs[1].world.state_hash() {
                return Err(format!("{name}: the threads changed the result").into());
            }
            ratios.push(format!("{name}: {:.2} times as fast on {threads} threads", one / many));
        }
    }
    println!("\n{}", ratios.join("\n"));
    Ok(())
}

/// The hero stands in a ring of doors. The monsters never give up.
fn siege(map: &Path, open: bool) -> Result<World, Box<dyn Error>> {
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
    Ok(world)
}

fn swarm(map: &Path, monsters: u32, threads: usize) -> Result<Run, Box<dyn Error>> {
    let game = pincer_content::parse(&format!(
        "maps.main.file = {map:?}\nhero.health = 1000000\nmonsters.grunt = {{ hearing = 32 }}\n\
         spawns = [{{ kind = 'grunt', count = {monsters} }}]"
    ))?;
    let mut world = World::new(game.stage, 1);
    world.keep_awake();
    let heroes = (0..HEROES).map(|_| (world.add_hero(), Vec2::ZERO)).collect();
    let mut run = Run::new(world, heroes, threads);
    run.play(WARM_UP_TICKS);
    (run.ticks, run.phases) = Default::default();
    Ok(run)
}

/// A world, and the time that its ticks have taken.
struct Run {
    world: World,
    /// The heroes that walk, each with its course.
    heroes: Vec<(EntityId, Vec2)>,
    random: Pcg32,
    threads: usize,
    pool: Pool,
    ticks: Vec<Duration>,
    phases: [Duration; Phase::ALL.len()],
}

impl Run {
    fn new(world: World, heroes: Vec<(EntityId, Vec2)>, threads: usize) -> Self {
        let (random, pool) = (Pcg32::seed_from_u64(1), Pool::new(threads, 1));
        let (ticks, phases) = Default::default();
        Self { world, heroes, random, threads, pool, ticks, phases }
    }

    fn play(&mut self, ticks: u32) {
        self.pool.attach();
        for _ in 0..ticks {
            let start = Instant::now();
            for (hero, course) in &mut self.heroes {
                if self.random.next_u32().is_multiple_of(20) {
                    *course = Angle(self.random.next_u32() as u16).offset(TILE);
                }
                self.world.push_input(*hero, Input::new(self.world.tick(), *course));
            }
            let mut last = start;
            self.world.step(|phase| {
                let now = Instant::now();
                self.phases[phase as usize] += now - std::mem::replace(&mut last, now);
            });
            self.ticks.push(last - start);
        }
    }

    /// Prints a row, and returns the mean.
    fn report(&mut self, name: &str) -> f64 {
        let per_tick = |total: Duration| total.as_secs_f64() * 1000.0 / f64::from(TIMED_TICKS);
        let mean = per_tick(self.ticks.iter().sum());
        let phases = self.phases.map(|phase| format!("{:.2}", per_tick(phase))).join(" | ");
        self.ticks.sort_unstable();
        let p99 = self.ticks[self.ticks.len() * 99 / 100].as_secs_f64() * 1000.0;
        let hunting = self.world.entities().filter(|entity| entity.target.is_some()).count();
        println!("| {name} | {} | {hunting} | {mean:.2} | {p99:.2} | {phases} |", self.threads);
        mean
    }
}
