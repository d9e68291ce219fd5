//! A few lines on how a scenario went. While it runs, only events are looked at.

use std::collections::BTreeMap;
use std::io::{self, Write};

use pincer_protocol::{EntityId, EventKind};
use pincer_sim::World;
use pincer_sim::rules::HERO;

use crate::cli::offline::counted;

pub(super) struct Summary {
    /// In rising order.
    hero_ids: Vec<EntityId>,
    heroes: Toll,
    monsters: Toll,
}

/// What one side suffered.
#[derive(Default)]
struct Toll {
    at_start: usize,
    first_hit: Option<u32>,
    hits: u64,
    damage: u64,
    deaths: u64,
}

impl Summary {
    pub(super) fn new(world: &World) -> Self {
        let heroes = world.entities().filter(|entity| entity.kind == HERO);
        let mut hero_ids: Vec<_> = heroes.map(|hero| hero.id).collect();
        hero_ids.sort_unstable();
        let toll = |at_start| Toll { at_start, ..Toll::default() };
        Self { heroes: toll(hero_ids.len()), monsters: toll(world.monster_count()), hero_ids }
    }

    pub(super) fn record(&mut self, world: &World) {
        for event in world.events() {
            match event.kind {
                EventKind::Hit { target, damage, .. } => {
                    let toll = self.side_of(target);
                    toll.first_hit.get_or_insert(world.tick());
                    toll.hits += 1;
                    toll.damage += u64::from(damage);
                }
                EventKind::Hurt { target, damage, .. } => {
                    self.side_of(target).damage += u64::from(damage);
                }
                EventKind::Death { target, .. } => self.side_of(target).deaths += 1,
                _ => {}
            }
        }
    }

    fn side_of(&mut self, id: EntityId) -> &mut Toll {
        if self.hero_ids.binary_search(&id).is_ok() { &mut self.heroes } else { &mut self.monsters }
    }

    pub(super) fn write(
        &self,
        name: &str,
        seed: u64,
        world: &World,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let ticks = counted(world.tick(), "tick", "ticks");
        writeln!(out, "{name}: {} s, {ticks}, seed {seed}", seconds(world, world.tick()))?;
        let sides = [("hero", "heroes", &self.heroes), ("monster", "monsters", &self.monsters)];
        for (one, many, toll) in sides {
            let (side, hits) =
                (counted(toll.at_start, one, many), counted(toll.hits, "hit", "hits"));
            write!(out, "{side} took {hits}")?;
            if let Some(first) = toll.first_hit {
                let (first, deaths) =
                    (seconds(world, first), counted(toll.deaths, "death", "deaths"));
                write!(out, ", the first at {first} s: {} damage, {deaths}", toll.damage)?;
            }
            writeln!(out)?;
        }

        let mut states = BTreeMap::new();
        let rules = world.stage().rules();
        for monster in world.entities().filter(|it| rules.kind(it.kind).brain().is_some()) {
            *states.entry(monster.state.name()).or_insert(0) += 1;
        }
        let states: Vec<_> =
            states.iter().map(|(state, count)| format!("{count} {state}")).collect();
        let states = if states.is_empty() { "none".into() } else { states.join(", ") };
        writeln!(out, "monsters at the end: {states}")
    }
}

/// The time of a tick, to a hundredth of a second.
pub(super) fn seconds(world: &World, tick: u32) -> f64 {
    (f64::from(tick) * 100.0 / f64::from(world.stage().rules().tick_rate)).round() / 100.0
}
