//! Times one tick and its phases.

use std::time::Instant;

use pincer_room::Phase;

use crate::metrics::Metrics;

pub(super) struct Stopwatch<'a> {
    metrics: &'a Metrics,
    pub(super) began: Instant,
    last_lap: Instant,
}

impl<'a> Stopwatch<'a> {
    pub(super) fn start(metrics: &'a Metrics, due: Instant) -> Self {
        let began = Instant::now();
        metrics.tick_delay_seconds.observe((began - due).as_secs_f64());
        Self { metrics, began, last_lap: began }
    }

    pub(super) fn lap(&mut self, phase: Phase) {
        let now = Instant::now();
        self.metrics.add_phase_time(phase, (now - self.last_lap).as_secs_f64());
        self.last_lap = now;
    }

    /// Says when the tick ended.
    pub(super) fn stop(self) -> Instant {
        self.metrics.ticks.inc();
        self.metrics.time_tick(self.last_lap - self.began);
        self.last_lap
    }
}
