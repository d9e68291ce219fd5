//! Every tactic, route and gait together, on random maps with moving heroes.
//!
//! `PINCER_TEST_SEEDS=16` runs more maps than the few that are the default.

use pincer_nav::Layer;
use pincer_protocol::{Grid, State, TILE, Tile};
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

use crate::trace::{HERO, Trace, about_turns, play};

const TACTICS: [&str; 9] = [
    "'chase'",
    "{ type = 'chase', lead = true }",
    "'sidestep'",
    "'surround'",
    "'pincer'",
    "'kite'",
    "'kite'\nabilities = ['arrow']",
    "'evade'",
    "'support'",
];
const ROUTES: [&str; 3] = ["direct", "survey", "shortest"];
const GAITS: [&str; 5] =
    ["'free'", "'four_way'", "'tile'", "{ type = 'tile', diagonals = false }", "'hop'"];
const SIDE: i32 = 24;

struct Draw(Pcg32);

impl Draw {
    fn below(&mut self, bound: i32) -> i32 {
        (self.0.next_u32() % bound as u32) as i32
    }

    fn walls(&mut self) -> Grid {
        let mut walls = Grid::new(SIDE, SIDE).unwrap();
        for _ in 0..8 + self.below(30) {
            let corner = Tile::new(self.below(SIDE), self.below(SIDE));
            let (long, short) = (1 + self.below(7), 1 + self.below(4) / 3);
            let (width, height) = if self.below(2) == 0 { (long, short) } else { (short, long) };
            (0..width * height)
                .for_each(|n| walls.set_wall(corner.offset(n % width, n / width), true));
        }
        walls
    }

    /// A point of the largest region, not always at a tile's centre.
    fn floor(&mut self, layer: &Layer) -> String {
        loop {
            let tile = Tile::new(self.below(SIDE), self.below(SIDE));
            if layer.region(tile) == layer.largest_region() {
                let [x, y] = [tile.column, tile.row]
                    .map(|part| f64::from(part) + 0.4 + f64::from(self.below(3)) / 10.0);
                return format!("[{x}, {y}]");
            }
        }
    }
}

/// One hero walks, and comes to rest at the last point or against a wall. Another leaves.
fn scenario(seed: u64, tactic: &str, route: &str, gait: &str, count: usize) -> String {
    let mut draw = Draw(Pcg32::seed_from_u64(seed));
    let walls = draw.walls();
    let tile = |column, row| if walls.is_wall(Tile::new(column, row)) { '#' } else { '.' };
    let grid: Vec<String> =
        (0..SIDE).map(|row| (0..SIDE).map(|column| tile(column, row)).collect()).collect();
    let layer = Layer::of_walls(walls.clone());
    let radius = [0.2, 0.35, 0.35, 0.45][draw.below(4) as usize];
    let [home, a, b, c, d, e, f] = [(); 7].map(|()| draw.floor(&layer));
    format!(
        "maps.main.grid = '''\n{}\n'''\nhero.health = 1000000\nabilities.arrow = {{ shape = 'bolt', range = 9 }}\n\
         spawns = [{{ kind = 'beast', at = {home}, count = {count} }}]\n\
         [monsters.beast]\nhearing = 100\nradius = {radius}\ntactic = {tactic}\nroute = '{route}'\ngait = {gait}\n\
         [scenario]\nseconds = 60\nseed = {seed}\n\
         heroes = [{{ at = {a}, walk = [{b}, {c}, {d}] }}, {{ at = {e}, walk = [{f}, {e}], loop = true, leave = 8 }}]\n",
        grid.join("\n")
    )
}

fn fault(trace: &Trace, must_strike: bool) -> Option<String> {
    let hero = trace.track(HERO);
    let settled =
        hero.windows(2).rposition(|pair| pair[0].at.distance(pair[1].at) > TILE / 200).unwrap_or(0);
    let strikers: Vec<_> =
        trace.hits().into_iter().filter(|hit| hit.tick > settled && hit.target == HERO).collect();
    if must_strike && strikers.is_empty() {
        return Some("the hero is never struck".into());
    }
    trace.ids("beast").into_iter().find_map(|id| {
        let track = trace.track(id);
        let limit = trace.stage.rules().kinds[1].step * 3 / 2;
        let is_jump = |pair: &[pincer_protocol::Entity]| pair[0].at.distance(pair[1].at) > limit;
        let moves_in_wind_up = |pair: &[pincer_protocol::Entity]| {
            pair[1].state == State::Attack && pair[0].at != pair[1].at
        };
        let turns = about_turns(&track);
        (track.windows(2).any(is_jump).then(|| format!("{id:?} jumps")))
            .or(track
                .windows(2)
                .any(moves_in_wind_up)
                .then(|| format!("{id:?} walks while it winds up")))
            .or((turns > 1.0).then(|| format!("{id:?} turns about {turns:.1} times a second")))
    })
}

fn check_every_combination(count: usize) {
    let seeds = std::env::var("PINCER_TEST_SEEDS").map_or(4, |seeds| seeds.parse().unwrap());
    let combinations = TACTICS.iter().flat_map(|tactic| {
        ROUTES.iter().flat_map(move |route| GAITS.map(|gait| (*tactic, *route, gait)))
    });
    let mut faults = Vec::new();
    for (nth, (tactic, route, gait)) in combinations.enumerate() {
        for seed in (0..seeds).map(|seed| seed * 1000 + nth as u64) {
            let trace = play(&scenario(seed, tactic, route, gait, count));
            let fault = fault(&trace, route != "direct" && tactic != "'evade'");
            faults.extend(fault.map(|fault| {
                (format!("seed {seed}, {tactic:?} {route} {gait}: {fault}"), trace.source)
            }));
        }
    }
    let summary: Vec<&str> = faults.iter().map(|(fault, _)| fault.as_str()).collect();
    assert!(
        faults.is_empty(),
        "{}\n\nThe first, for `pincer sim`:\n{}",
        summary.join("\n"),
        faults[0].1
    );
}

#[test]
fn a_lone_monster_is_steady_and_strikes() {
    check_every_combination(1);
}

#[test]
fn a_pack_is_steady_and_strikes() {
    check_every_combination(5);
}

#[test]
fn a_seed_decides_everything() {
    let run = |seed| {
        play(
            &scenario(7, "'pincer'", "shortest", "'hop'", 6)
                .replace("seed = 7", &format!("seed = {seed}")),
        )
        .frames
    };
    assert!(run(1) == run(1));
    assert!(run(1) != run(2));
}
