//! The crowd pass alone: `cargo bench -p pincer-sim`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, Throughput};
use pincer_sim::{Phase, World};

const MONSTERS: u64 = 5000;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("crowd");
    group.throughput(Throughput::Elements(MONSTERS));
    for (name, side, monster) in
        [("strolling", 180, "wander = 8"), ("packed round a hero", 80, "hearing = 1000")]
    {
        let source = format!(
            "maps.main.size = [{side}, {side}]\nhero = {{ health = 1000000, respawn = 0 }}\nabilities.strike.damage = 0\n\
             monsters.grunt = {{ {monster} }}\nspawns = [{{ kind = 'grunt', count = {MONSTERS} }}]"
        );
        let mut world = World::new(pincer_content::parse(&source).expect("a valid game").stage, 1);
        world.keep_awake();
        world.add_hero();
        (0..600).for_each(|_| world.step(|_| {}));
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|ticks| (0..ticks).map(|_| time_crowd(black_box(&mut world))).sum())
        });
    }
    group.finish();
    criterion.final_summary();
}

fn time_crowd(world: &mut World) -> Duration {
    let (mut start, mut taken) = (Instant::now(), Duration::ZERO);
    world.step(|finished| {
        if finished == Phase::Crowd {
            taken = start.elapsed();
        }
        start = Instant::now();
    });
    taken
}
