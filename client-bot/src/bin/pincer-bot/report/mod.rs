//! The result of a test. These types, serialised, are what `--json` prints.

mod html;
mod plot;
pub(crate) mod text;
mod thresholds;

use std::time::{Duration, SystemTime};

use serde::Serialize;

use crate::connection_stats::{ConnectionStats, Counters};
use crate::metrics::{Interval, Latencies, ratio};
use crate::options::{Options, Style, Thresholds};

#[derive(Serialize)]
pub(crate) struct Report {
    /// Of a search: the largest run that held, or the last if none did.
    #[serde(flatten)]
    pub(crate) run: Run,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) find_max: Option<Search>,
}

#[derive(Serialize)]
pub(crate) struct Search {
    pub(crate) largest: u32,
    pub(crate) limited_by: Limit,
    pub(crate) steps: Vec<Run>,
}

/// What kept a search from going higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Limit {
    Server,
    Bots,
    MaxBots,
    Interrupt,
}

#[derive(Clone, Serialize)]
pub(crate) struct Run {
    url: String,
    started_at: String,
    pub(crate) bots: u32,
    style: Style,
    decoding: u32,
    network: AddedFaults,
    tick_rate: Option<u32>,
    seconds: f64,
    #[serde(flatten)]
    pub(crate) count: Counters,
    rooms: usize,
    snapshots_per_second: f64,
    bytes_per_second: f64,
    inputs_per_second: f64,
    input_ack_ms: Percentiles,
    snapshot_gap_ms: Percentiles,
    join_ms: Percentiles,
    pause_ms: Percentiles,
    longest_wait_ms: f64,
    skipped_ticks: u64,
    checksums: u64,
    hits: u64,
    kills: u64,
    deaths: u64,
    cpu_cores: f64,
    send_lag_ms: Percentiles,
    /// Why the figures may say more about this process than about the server.
    pub(crate) bottleneck: Option<String>,
    /// As given, or by default.
    thresholds: Thresholds,
    /// Why the run did not hold.
    pub(crate) faults: Vec<String>,
    /// The time on the timeline at which measuring began.
    pub(crate) measured_from: f64,
    pub(crate) timeline: Vec<Sample>,
}

impl Run {
    pub(crate) fn new(
        options: &Options,
        date: SystemTime,
        bots: u32,
        tick_rate: Option<u32>,
        stats: &ConnectionStats,
        interval: &Interval,
    ) -> Self {
        let (metrics, network) = (&interval.metrics, &options.network);
        Self {
            url: options.url.to_string(),
            started_at: humantime::format_rfc3339_seconds(date).to_string(),
            bots,
            style: options.style,
            decoding: options.decoding(bots),
            network: AddedFaults {
                latency_ms: milliseconds(network.latency),
                jitter_ms: milliseconds(network.jitter),
                stall_ms: milliseconds(network.stall),
                stall_every: (!network.stall.is_zero())
                    .then_some(network.stall_every.as_secs_f64()),
                churn: network.churn.map(|time| time.as_secs_f64()),
                churn_stall: network.churn.map(|_| network.churn_stall.as_secs_f64()),
            },
            tick_rate,
            seconds: ratio(interval.seconds, 1.0),
            count: stats.count.clone(),
            rooms: stats.rooms.len(),
            snapshots_per_second: interval.rate(metrics.snapshots),
            bytes_per_second: interval.rate(metrics.bytes),
            inputs_per_second: interval.rate(metrics.inputs),
            input_ack_ms: Percentiles::of(&metrics.ack),
            snapshot_gap_ms: Percentiles::of(&metrics.gap),
            join_ms: Percentiles::of(&stats.join_times),
            pause_ms: Percentiles::of(&stats.pauses),
            longest_wait_ms: milliseconds(metrics.longest_wait),
            skipped_ticks: metrics.skipped_ticks,
            checksums: metrics.checksums,
            hits: metrics.hits,
            kills: metrics.kills,
            deaths: metrics.deaths,
            cpu_cores: interval.cores(),
            send_lag_ms: Percentiles::of(&metrics.lag),
            bottleneck: None,
            thresholds: options.thresholds,
            faults: Vec::new(),
            measured_from: 0.0,
            timeline: Vec::new(),
        }
    }
}

fn milliseconds(time: Duration) -> f64 {
    ratio(time.as_secs_f64(), 0.001)
}

/// What the bots did to their own connections.
#[derive(Clone, Serialize)]
struct AddedFaults {
    latency_ms: f64,
    jitter_ms: f64,
    stall_ms: f64,
    stall_every: Option<f64>,
    churn: Option<f64>,
    churn_stall: Option<f64>,
}

/// In milliseconds. All are `None` if nothing was timed.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Percentiles {
    p50: Option<f64>,
    p90: Option<f64>,
    pub(crate) p99: Option<f64>,
    max: Option<f64>,
}

impl Percentiles {
    fn of(times: &Latencies) -> Self {
        let [p50, p90, p99, max] = [50.0, 90.0, 99.0, 100.0].map(|at| times.percentile(at));
        Self { p50, p90, p99, max }
    }
}

/// About one second of a run.
#[derive(Clone, Serialize)]
pub(crate) struct Sample {
    /// Seconds from the first join to the sample's end.
    time: f64,
    pub(crate) online: u32,
    pub(crate) snapshots_per_second: f64,
    pub(crate) bytes_per_second: f64,
    pub(crate) input_ack_ms: Percentiles,
    longest_wait_ms: f64,
    pub(crate) cpu_cores: f64,
    send_lag_ms: Percentiles,
}

impl Sample {
    pub(crate) fn new(time: Duration, online: u32, interval: &Interval) -> Self {
        Self {
            time: ratio(time.as_secs_f64(), 1.0),
            online,
            snapshots_per_second: interval.rate(interval.metrics.snapshots),
            bytes_per_second: interval.rate(interval.metrics.bytes),
            input_ack_ms: Percentiles::of(&interval.metrics.ack),
            longest_wait_ms: milliseconds(interval.metrics.longest_wait),
            cpu_cores: interval.cores(),
            send_lag_ms: Percentiles::of(&interval.metrics.lag),
        }
    }
}
