//! Samples the metrics once a second, for the progress bar and the timeline.

use std::time::Duration;

use cpu_time::ProcessTime;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

use crate::metrics::Interval;
use crate::progress::Progress;
use crate::report::Sample;
use crate::swarm::Swarm;

const SAMPLE_EVERY: Duration = Duration::from_secs(1);

pub(crate) struct Sampler<'a> {
    swarm: &'a Swarm,
    interrupt: &'a CancellationToken,
    pub(crate) progress: Progress,
    pub(crate) timeline: Vec<Sample>,
    start: Instant,
    sampled_at: Instant,
    cpu_at: ProcessTime,
}

impl<'a> Sampler<'a> {
    pub(crate) fn new(swarm: &'a Swarm, start: Instant, interrupt: &'a CancellationToken) -> Self {
        let (progress, timeline, cpu_at) = (Progress::new(), Vec::new(), ProcessTime::now());
        Self { swarm, interrupt, progress, timeline, start, sampled_at: start, cpu_at }
    }

    /// From the start to the last sample.
    pub(crate) fn elapsed(&self) -> Duration {
        self.sampled_at - self.start
    }

    pub(crate) async fn until_all_have_joined(&mut self) {
        self.progress.begin("joining", self.swarm.size_with_spectators().into());
        self.until(None).await;
    }

    pub(crate) async fn for_time(&mut self, phase: &'static str, time: Duration) -> Interval {
        if time.is_zero() {
            return Interval::default();
        }
        self.progress.begin(phase, time.as_secs_f64().ceil() as u64);
        self.until(Some(self.sampled_at + time)).await
    }

    /// Samples until `end`, or with none until all have joined. It stops early if no bot is left.
    async fn until(&mut self, end: Option<Instant>) -> Interval {
        let (swarm, begun) = (self.swarm, self.sampled_at);
        let everyone = swarm.size_with_spectators();
        let mut next_sample = begun + SAMPLE_EVERY;
        let mut total = Interval::default();
        loop {
            let (settled, ended) = {
                let stats = swarm.stats();
                (stats.settled, stats.count.ended())
            };
            let now = Instant::now();
            let is_done = end.map_or(settled >= everyone, |end| now >= end)
                || ended >= everyone
                || self.interrupt.is_cancelled();
            self.progress.advance(end.map_or(settled.into(), |_| (now - begun).as_secs()));
            if is_done || now >= next_sample {
                total.add(&self.sample(ended));
                while next_sample <= now {
                    next_sample += SAMPLE_EVERY;
                }
            }
            if is_done {
                return total;
            }
            tokio::select! {
                () = sleep_until(end.map_or(next_sample, |end| end.min(next_sample))) => {}
                () = swarm.stats_changed.notified() => {}
                () = self.interrupt.cancelled() => {}
            }
        }
    }

    fn sample(&mut self, ended: u32) -> Interval {
        let interval = self.take_interval();
        // The rates of a shorter span say only whether a tick happened to fall in it.
        if interval.seconds >= SAMPLE_EVERY.as_secs_f64() / 2.0 {
            let online = self.swarm.stats().online;
            let sample = Sample::new(self.elapsed(), online, &interval);
            self.progress.show(&sample, ended);
            self.timeline.push(sample);
        }
        interval
    }

    /// All that has been counted since the last call.
    pub(crate) fn take_interval(&mut self) -> Interval {
        let (now, cpu) = (Instant::now(), ProcessTime::now());
        let interval = Interval {
            metrics: self.swarm.take_metrics(),
            seconds: (now - self.sampled_at).as_secs_f64(),
            bot_seconds: self.swarm.stats().take_bot_seconds(now),
            cpu_seconds: cpu.duration_since(self.cpu_at).as_secs_f64(),
        };
        (self.sampled_at, self.cpu_at) = (now, cpu);
        interval
    }
}
