//! What bots count as they play.

use std::time::Duration;

use hdrhistogram::Histogram;

/// A histogram of times, kept to within 1%.
#[derive(Clone)]
pub(crate) struct Latencies(Histogram<u64>);

impl Default for Latencies {
    fn default() -> Self {
        const WEEK_IN_MICROSECONDS: u64 = 7 * 86_400_000_000;
        Self(Histogram::new_with_max(WEEK_IN_MICROSECONDS, 2).expect("the bounds are in range"))
    }
}

impl Latencies {
    pub(crate) fn record(&mut self, time: Duration) {
        self.0.saturating_record(time.as_micros() as u64);
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.0.add(&other.0).expect("all have the same bounds");
    }

    /// In milliseconds, or `None` if nothing was recorded.
    pub(crate) fn percentile(&self, percent: f64) -> Option<f64> {
        (!self.0.is_empty()).then(|| self.0.value_at_percentile(percent) as f64 / 1000.0)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Metrics {
    pub(crate) snapshots: u64,
    /// The ticks for which a bot was listening: not stalled, and not just joined.
    pub(crate) snapshots_due: u64,
    pub(crate) bytes: u64,
    pub(crate) inputs: u64,
    pub(crate) skipped_ticks: u64,
    pub(crate) checksums: u64,
    pub(crate) hits: u64,
    pub(crate) kills: u64,
    pub(crate) deaths: u64,
    /// From when an input was due to the snapshot that acked it.
    pub(crate) ack: Latencies,
    /// From one snapshot to the next.
    pub(crate) gap: Latencies,
    /// From when an input was due to when its bot got to it.
    pub(crate) lag: Latencies,
    /// The longest that the server had kept a bot waiting, whether or not it answered in the end.
    pub(crate) longest_wait: Duration,
}

impl Metrics {
    pub(crate) fn add(&mut self, other: &Self) {
        self.snapshots += other.snapshots;
        self.snapshots_due += other.snapshots_due;
        self.bytes += other.bytes;
        self.inputs += other.inputs;
        self.skipped_ticks += other.skipped_ticks;
        self.checksums += other.checksums;
        self.hits += other.hits;
        self.kills += other.kills;
        self.deaths += other.deaths;
        self.ack.add(&other.ack);
        self.gap.add(&other.gap);
        self.lag.add(&other.lag);
        self.waited(other.longest_wait);
    }

    pub(crate) fn waited(&mut self, time: Duration) {
        self.longest_wait = self.longest_wait.max(time);
    }
}

/// All that was counted in a stretch of time.
#[derive(Clone, Default)]
pub(crate) struct Interval {
    pub(crate) metrics: Metrics,
    pub(crate) seconds: f64,
    /// The time that each bot was connected, summed.
    pub(crate) bot_seconds: f64,
    pub(crate) cpu_seconds: f64,
}

impl Interval {
    pub(crate) fn add(&mut self, other: &Self) {
        self.metrics.add(&other.metrics);
        self.seconds += other.seconds;
        self.bot_seconds += other.bot_seconds;
        self.cpu_seconds += other.cpu_seconds;
    }

    /// A count, as so many a second for each connected bot.
    pub(crate) fn rate(&self, count: u64) -> f64 {
        ratio(count as f64, self.bot_seconds)
    }

    /// How many cores this process kept busy.
    pub(crate) fn cores(&self) -> f64 {
        ratio(self.cpu_seconds, self.seconds)
    }
}

/// To three decimals, and zero where there is nothing to divide by.
pub(crate) fn ratio(amount: f64, per: f64) -> f64 {
    if per > 0.0 { (amount / per * 1000.0).round() / 1000.0 } else { 0.0 }
}
