//! Whether a run held, and whether its figures can be trusted.

use super::{Run, text};
use crate::options::{Options, Thresholds};

/// The share of its cores above which this process counts as saturated.
const BUSY: f64 = 0.9;

pub(super) fn bottleneck(run: &Run, cores: usize) -> Option<String> {
    let half_a_tick = 500.0 / f64::from(run.tick_rate?);
    let share = run.cpu_cores / cores as f64;
    // A run that ends at once has spent its moment leaving.
    if share >= BUSY && run.seconds >= 0.5 {
        return Some(format!("it used {:.0}% of the CPU that it has", share * 100.0));
    }
    let lag = run.send_lag_ms.p99.filter(|&lag| lag > half_a_tick)?;
    Some(format!("it sent 1 input in 100 at least {lag:.0} ms late"))
}

pub(super) fn faults(run: &Run, options: &Options) -> Vec<String> {
    let mut faults = Vec::new();
    let count = &run.count;
    for (bots, what) in
        [(count.failed, "failed to join"), (count.dropped, "dropped"), (count.desyncs, "lost sync")]
    {
        if bots > 0 {
            faults.push(format!("{} {what}", text::bots(bots)));
        }
    }
    if count.changed_players > 0 {
        faults.push(format!(
            "a token was taken for another player's {} times",
            count.changed_players
        ));
    }
    let Some(tick_rate) = run.tick_rate else { return faults };

    let Thresholds { min_snapshots, max_ack_p99, max_bytes } = thresholds(options, tick_rate);
    let (snapshots, bytes) = (run.snapshots_per_second, run.bytes_per_second);
    let time_for_one = 2.0 / f64::from(tick_rate) + options.network.most_added().as_secs_f64();
    if snapshots == 0.0 && run.seconds > time_for_one {
        faults.push("no snapshot came".into());
    }
    if let Some(least) = min_snapshots.filter(|&least| snapshots < least) {
        faults.push(format!("{snapshots:.2} snapshots a second is below {least:.2}"));
    }
    match (run.input_ack_ms.p99, max_ack_p99) {
        (Some(p99), Some(most)) if p99 > most => {
            faults.push(format!("an ack p99 of {p99:.1} ms is above {most:.1} ms"));
        }
        (None, Some(_)) => faults.push("no input was acked".into()),
        _ => {}
    }
    if let Some(most) = max_bytes.filter(|&most| bytes > most) {
        faults.push(format!("{bytes:.0} bytes a second is above {most:.0}"));
    }
    faults
}

/// A search needs to know what "holds" means, so it has defaults.
fn thresholds(options: &Options, tick_rate: u32) -> Thresholds {
    let mut thresholds = options.thresholds;
    if options.find_max {
        let (rate, added) = (f64::from(tick_rate), options.network.most_added().as_secs_f64());
        // A tick may fall just outside either end of the run.
        let slack = f64::max(0.01 * rate, 2.0 / options.duration.as_secs_f64());
        thresholds.min_snapshots.get_or_insert(rate - slack);
        thresholds.max_ack_p99.get_or_insert(1000.0 * (3.0 / rate + added));
    }
    thresholds
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use clap::Parser;

    use super::*;
    use crate::roster::Roster;
    use crate::tally::Span;

    /// Ten seconds of one bot on one thread, with times in milliseconds.
    fn run(flags: &str, snapshots: u64, ack: u64, lag: u64, cpu_seconds: f64) -> Run {
        let line = format!("pincer-bot ws://localhost --threads 1 {flags}");
        let mut span = Span { seconds: 10.0, bot_seconds: 10.0, cpu_seconds, ..Span::default() };
        (span.tally.snapshots, span.tally.bytes) = (snapshots, 50_000);
        span.tally.ack.record(Duration::from_millis(ack));
        span.tally.lag.record(Duration::from_millis(lag));
        let roster = Roster::new(tokio::time::Instant::now());
        Run::new(&Options::parse_from(line.split_whitespace()), 1, Some(20), &roster, &span)
    }

    #[test]
    fn thresholds_apply_when_given_or_in_a_search() {
        let missed = |flags, snapshots, ack| run(flags, snapshots, ack, 1, 1.0).faults.len();
        assert_eq!(missed("", 10, 900), 0);
        assert_eq!(missed("--min-snapshots 19 --max-ack-p99 80 --max-bytes 5000", 190, 79), 0);
        assert_eq!(missed("--min-snapshots 19 --max-ack-p99 80 --max-bytes 4999", 189, 81), 3);
        assert_eq!(missed("--find-max", 198, 148), 0);
        assert_eq!(missed("--find-max", 197, 151), 2);
        assert_eq!(missed("--find-max --duration 2", 190, 148), 0);
        assert_eq!(missed("--find-max --latency 100 --min-snapshots 15", 150, 240), 0);
    }

    #[test]
    fn a_server_that_sends_nothing_does_not_hold() {
        assert_eq!(run("", 0, 900, 1, 1.0).faults, ["no snapshot came"]);
    }

    #[test]
    fn it_owns_up_when_it_is_busy_or_late() {
        let bottleneck = |lag, cpu_seconds| run("", 200, 30, lag, cpu_seconds).bottleneck;
        assert_eq!(bottleneck(20, 8.0), None);
        assert!(bottleneck(20, 9.5).unwrap().contains("95% of the CPU"));
        assert!(bottleneck(40, 1.0).unwrap().contains("40 ms late"));
    }
}
