//! Compares the search with the `pathfinding` crate's A* on Moving AI maps:
//!
//! ```text
//! cargo run --release -p pincer-nav --example moving_ai -- MAP...
//! ```
//!
//! Each `NAME.map` needs its `NAME.map.scen` beside it. Both searches run every row, and the
//! command fails if either differs from a published length. On a large maze A* takes minutes.

#[path = "../tests/nav/baseline.rs"]
mod baseline;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use pincer_content::Map;
use pincer_content::moving_ai::{Trip, read_trips};
use pincer_nav::{Layer, Progress, Query, Search};

/// Published lengths are rounded.
const TOLERANCE: f64 = 0.01;

/// The two searches take turns by so many rows, so that a busy spell slows both.
const ROWS_PER_TURN: usize = 100;

fn main() -> ExitCode {
    let maps: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    if maps.is_empty() {
        eprintln!("usage: moving_ai MAP...");
        return ExitCode::from(2);
    }
    println!(
        "{:<22}{:>7}{:>11}{:>11}{:>8}{:>9}",
        "map", "rows", "A* µs", "ours µs", "ratio", "ns/unit"
    );
    let mut sum_of_logs = 0.0;
    for map in &maps {
        match compare(map) {
            Ok(ratio) => sum_of_logs += ratio.ln(),
            Err(error) => {
                eprintln!("{}: {error}", map.display());
                return ExitCode::FAILURE;
            }
        }
    }
    println!("{:<51}{:>8.1}", "geometric mean", (sum_of_logs / maps.len() as f64).exp());
    ExitCode::SUCCESS
}

/// Prints one map's line, and returns how many times faster our search is.
fn compare(map: &Path) -> Result<f64, Box<dyn Error>> {
    let layer = Layer::of_walls(Map::read(map)?.ground.walls().clone());
    let trips = read_trips(&map.with_added_extension("scen"))?;
    if trips.is_empty() {
        return Err("its .scen file has no rows".into());
    }
    let (layer, mut search) = (&layer, Search::default());
    let (mut theirs, mut ours, mut work) = (0.0, 0.0, 0.0);
    for trips in trips.chunks(ROWS_PER_TURN) {
        theirs += seconds("A*", trips, |trip| {
            baseline::shortest_length(trip.start, trip.goal, |node| layer.is_open(node))
        })?;
        ours += seconds("our search", trips, |trip| {
            let mut budget = u32::MAX;
            search.start(Query::new(trip.start, trip.goal));
            let progress = search.advance(layer, &mut budget);
            work += f64::from(u32::MAX - budget);
            (progress == Progress::Found).then(|| search.length())
        })?;
    }
    let micros = |seconds: f64| seconds * 1e6 / trips.len() as f64;
    println!(
        "{:<22}{:>7}{:>11.2}{:>11.2}{:>8.1}{:>9.1}",
        map.file_stem().unwrap_or_default().display().to_string(),
        trips.len(),
        micros(theirs),
        micros(ours),
        theirs / ours,
        ours * 1e9 / work,
    );
    Ok(theirs / ours)
}

/// Times a search over some rows, and checks each length.
fn seconds(
    name: &str,
    trips: &[Trip],
    mut length_of: impl FnMut(&Trip) -> Option<f64>,
) -> Result<f64, String> {
    let started = Instant::now();
    for trip in trips {
        let found = length_of(trip);
        if !found.zip(trip.length).is_some_and(|(a, b)| (a - b).abs() <= TOLERANCE) {
            return Err(format!("{name} gave {found:?} for {trip:?}"));
        }
    }
    Ok(started.elapsed().as_secs_f64())
}
