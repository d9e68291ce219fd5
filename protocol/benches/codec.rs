//! What one tick costs at each stage of the codec: `cargo bench -p pincer-protocol`.

#![expect(missing_docs, reason = "criterion's macros write the public items")]

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use criterion::{Criterion, criterion_group, criterion_main};
use pincer_protocol::encode::{Cursor, Encoder, Frame, Texts, View, Viewer};
use pincer_protocol::{Angle, Entity, EntityId, Grid, Replica, TILE, Vec2, json};
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

/// A name, the map's side, the side of the part that is walked, heroes, and monsters.
const LOADS: [(&str, i32, i32, usize, usize); 4] = [
    ("2000 viewers of 22000", 256, 256, 2000, 20_000),
    ("horde of 5000", 256, 20, 1, 5000),
    ("small room", 64, 64, 4, 100),
    ("small room on the largest map", 4096, 64, 4, 100),
];

/// The parts of a tick. All that one needs is run, and it alone is timed.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Encode,
    Assemble,
    AssembleJson,
    Decode,
}

/// Everything walks, and turns about once a second.
struct Room {
    tick: u32,
    side: i32,
    walkers: Vec<(Entity, Vec2)>,
    clients: Vec<(Cursor, Vec<u8>, Replica)>,
    encoder: Encoder,
    random: Pcg32,
}

impl Room {
    fn new(map: i32, side: i32, heroes: usize, monsters: usize) -> Self {
        let grid = Arc::new(Grid::new(map, map).expect("the size is in range"));
        let mut random = Pcg32::seed_from_u64(1);
        let walker = |index: usize| {
            let mut entity = Entity::default();
            let mut part = || (random.next_u32() % (side * TILE) as u32) as i32;
            (entity.id, entity.kind) = (EntityId(index as u32 + 1), (index >= heroes).into());
            (entity.at, entity.health) = (Vec2::new(part(), part()), 30);
            (entity, Vec2::ZERO)
        };
        let json = json::Writer::new(20, ["hero", "grunt"], ["strike"]);
        Self {
            tick: 0,
            side: side * TILE,
            walkers: (0..heroes + monsters).map(walker).collect(),
            clients: vec![(Cursor::default(), Vec::new(), Replica::new(grid.clone())); heroes],
            encoder: Encoder::new(&grid, 16 * TILE, json),
            random,
        }
    }

    fn tick(&mut self, timed: Stage) -> Duration {
        self.walk();
        let (frame, encode) = time(|| self.encode());
        match timed {
            Stage::Encode => encode,
            Stage::Assemble => time(|| self.assemble(&frame)).1,
            Stage::AssembleJson => time(|| self.assemble_json(&frame)).1,
            Stage::Decode => {
                self.assemble(&frame);
                time(|| self.decode()).1
            }
        }
    }

    fn walk(&mut self) {
        self.tick += 1;
        for (entity, step) in &mut self.walkers {
            if self.random.next_u32().is_multiple_of(20) {
                entity.facing = Angle(self.random.next_u32() as u16);
                *step = entity.facing.offset(if entity.kind == 0 { 1024 } else { 614 });
            }
            let Vec2 { x, y } = entity.at + *step;
            entity.at = Vec2::new(x.clamp(0, self.side - 1), y.clamp(0, self.side - 1));
        }
    }

    fn encode(&mut self) -> Arc<Frame> {
        let heroes = self.walkers[..self.clients.len()].iter().map(|(hero, _)| hero);
        let tick = self.encoder.begin(self.tick, heroes.clone().map(|hero| View::Around(hero.at)));
        let watched = tick.watched();
        let entities = self.walkers.iter().map(|it| it.0).filter(|it| watched.contains(it.at));
        tick.names(Texts::from_iter(heroes.map(|hero| (hero.id, "bot-1234")))).finish(
            entities,
            &[],
            [],
            [],
        )
    }

    fn assemble(&mut self, frame: &Frame) {
        for ((cursor, message, _), (hero, _)) in self.clients.iter_mut().zip(&self.walkers) {
            cursor.write(frame, &viewer(hero), message).expect("the view is watched");
        }
    }

    fn assemble_json(&self, frame: &Frame) {
        let mut message = String::new();
        for (hero, _) in &self.walkers[..self.clients.len()] {
            frame.write_json(&viewer(hero), black_box(&mut message)).expect("the view is watched");
        }
    }

    fn decode(&mut self) {
        for (_, message, replica) in &mut self.clients {
            replica.apply(message).expect("the replica is in step");
        }
    }
}

fn viewer(hero: &Entity) -> Viewer {
    Viewer::new(View::Around(hero.at))
}

fn time<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (black_box(work()), start.elapsed())
}

fn codec(criterion: &mut Criterion) {
    for (name, map, side, heroes, monsters) in LOADS {
        let mut group = criterion.benchmark_group(name);
        group.sample_size(20);
        for stage in [Stage::Encode, Stage::Assemble, Stage::AssembleJson, Stage::Decode] {
            let mut room = Room::new(map, side, heroes, monsters);
            group.bench_function(format!("{stage:?}"), |bencher| {
                bencher.iter_custom(|ticks| (0..ticks).map(|_| room.tick(stage)).sum());
            });
        }
        group.finish();
    }
}

criterion_group!(benches, codec);
criterion_main!(benches);
