//! Whether a run held, and whether its figures can be trusted.

use super::{Run, text};
use crate::metrics::Interval;
use crate::options::{Options, Thresholds};

/// The share of its cores above which this process counts as saturated.
const BUSY: f64 = 0.9;
/// The defaults, which only a server that players would call broken misses.
const MOST_SNAPSHOTS_MISSED: f64 = 0.1;
const MAX_ACK_P99_MS: f64 = 1000.0;
const MAX_WAIT_MS: f64 = 2000.0;
/// A search looks for the edge, and is stricter.
const MOST_SNAPSHOTS_MISSED_IN_SEARCH: f64 = 0.01;

impl Run {
    pub(crate) fn judge(&mut self, options: &Options, interval: &Interval) {
        self.thresholds =
            self.tick_rate.map_or(self.thresholds, |rate| thresholds(options, rate, interval));
        self.bottleneck = bottleneck(self, options.usable_cores());
        self.faults = faults(self, options);
    }
}

fn bottleneck(run: &Run, cores: usize) -> Option<String> {
    let half_a_tick = 500.0 / f64::from(run.tick_rate?);
    let share = run.cpu_cores / cores as f64;
    // A run that ends at once has spent its moment leaving.
    if share >= BUSY && run.seconds >= 0.5 {
        return Some(format!("it used {:.0}% of the CPU that it has", share * 100.0));
    }
    let lag = run.send_lag_ms.p99.filter(|&lag| lag > half_a_tick)?;
    Some(format!("it sent 1 input in 100 at least {lag:.0} ms late"))
}

fn faults(run: &Run, options: &Options) -> Vec<String> {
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

    let Thresholds { min_snapshots, max_ack_p99, max_wait, max_bytes } = run.thresholds;
    let (snapshots, bytes) = (run.snapshots_per_second, run.bytes_per_second);
    let added = options.network.delay() + options.network.longest_stall();
    let time_for_one = 2.0 / f64::from(tick_rate) + added.as_secs_f64();
    if snapshots == 0.0 && run.seconds > time_for_one {
        faults.push("no snapshot came".into());
    } else if let Some(least) = min_snapshots.filter(|&least| snapshots < least) {
        faults.push(format!("{snapshots:.2} snapshots a second is below {least:.2}"));
    }
    match (run.input_ack_ms.p99, max_ack_p99) {
        (Some(p99), Some(most)) if p99 > most => {
            faults.push(format!("an ack p99 of {p99:.1} ms is above {most:.1} ms"));
        }
        (None, _) if options.find_max || options.thresholds.max_ack_p99.is_some() => {
            faults.push("no input was acked".into());
        }
        _ => {}
    }
    if let Some(most) = max_wait.filter(|&most| run.longest_wait_ms > most) {
        let wait = run.longest_wait_ms;
        faults.push(format!("the server stalled: a wait of {wait:.0} ms is above {most:.0} ms"));
    }
    if let Some(most) = max_bytes.filter(|&most| bytes > most) {
        faults.push(format!("{bytes:.0} bytes a second is above {most:.0}"));
    }
    faults
}

/// Fills in the defaults, which allow for all that the bots do to their own connections.
fn thresholds(options: &Options, tick_rate: u32, interval: &Interval) -> Thresholds {
    let (mut thresholds, network) = (options.thresholds, &options.network);
    let (tick, stall) = (1.0 / f64::from(tick_rate), network.longest_stall().as_secs_f64());
    let ordinary_ms = (1000.0 * (3.0 * tick + network.delay().as_secs_f64())).round();

    let due = interval.rate(interval.metrics.snapshots_due);
    // A tick may fall just outside either end of the run, and jitter moves more across them.
    let at_the_ends = 2.0 + network.jitter.as_secs_f64() / tick;
    let at_the_ends = at_the_ends / interval.seconds.min(options.duration.as_secs_f64());
    let slack = if options.find_max {
        thresholds.max_ack_p99.get_or_insert(ordinary_ms + 1000.0 * stall);
        at_the_ends.max(MOST_SNAPSHOTS_MISSED_IN_SEARCH * due)
    } else {
        // A bot's own stalls count in its ack times, but not in its waits.
        if stall == 0.0 {
            thresholds.max_ack_p99.get_or_insert(ordinary_ms + MAX_ACK_P99_MS);
        }
        at_the_ends + MOST_SNAPSHOTS_MISSED * due
    };
    thresholds.min_snapshots.get_or_insert((10.0 * (due - slack).max(0.0)).round() / 10.0);
    let given_p99 = options.thresholds.max_ack_p99.unwrap_or(0.0);
    thresholds.max_wait.get_or_insert(given_p99.max(ordinary_ms + MAX_WAIT_MS));
    thresholds
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, UNIX_EPOCH};

    use clap::Parser;

    use super::*;
    use crate::connection_stats::ConnectionStats;

    /// Ten seconds of one bot on one thread, with times in milliseconds.
    fn run(flags: &str, snapshots: u64, ack: u64, lag: u64, cpu_seconds: f64) -> Run {
        let line = format!("pincer-bot ws://localhost --threads 1 {flags}");
        let mut interval =
            Interval { seconds: 10.0, bot_seconds: 10.0, cpu_seconds, ..Interval::default() };
        (interval.metrics.snapshots, interval.metrics.snapshots_due, interval.metrics.bytes) =
            (snapshots, 200, 50_000);
        interval.metrics.waited(Duration::from_millis(ack));
        interval.metrics.ack.record(Duration::from_millis(ack));
        interval.metrics.lag.record(Duration::from_millis(lag));
        let stats = ConnectionStats::new(tokio::time::Instant::now());
        let options = Options::parse_from(line.split_whitespace());
        let mut run = Run::new(&options, UNIX_EPOCH, 1, Some(20), &stats, &interval);
        run.judge(&options, &interval);
        run
    }

    #[test]
    fn thresholds_are_loose_by_default_and_tight_in_a_search() {
        let missed = |flags, snapshots, ack| run(flags, snapshots, ack, 1, 1.0).faults.len();
        assert_eq!(missed("", 178, 1100), 0);
        assert_eq!(missed("", 177, 1200), 2);
        assert_eq!(missed("", 200, 2200), 2);
        assert_eq!(missed("--latency 900 --jitter 200", 174, 2200), 0);
        assert_eq!(missed("--churn 5", 200, 2100), 0);
        assert_eq!(missed("--churn 5 --churn-stall 45", 200, 2200), 1);
        assert_eq!(missed("--max-wait 500", 200, 501), 1);
        assert_eq!(missed("--min-snapshots 0 --max-ack-p99 60000", 10, 9000), 0);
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
