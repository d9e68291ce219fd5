//! The last few minutes of the server's figures, so that the plots are full when the console opens.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use serde::Serialize;

use super::health::Reading;
use crate::http::App;
use crate::metrics::Totals;

const PERIOD: Duration = Duration::from_secs(1);
const SAMPLES: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Sample {
    /// Seconds since the server started.
    at: f64,
    heroes: i64,
    mean_tick: f64,
    slowest_tick: f64,
    /// Bytes a second.
    sent: f64,
    received: f64,
}

#[derive(Default)]
pub(super) struct History(Mutex<VecDeque<Sample>>);

impl History {
    pub(super) fn after(&self, time: f64) -> Vec<Sample> {
        self.samples().iter().filter(|sample| sample.at > time).copied().collect()
    }

    fn add(&self, sample: Sample) {
        let mut samples = self.samples();
        if samples.len() == SAMPLES {
            samples.pop_front();
        }
        samples.push_back(sample);
    }

    fn samples(&self) -> MutexGuard<'_, VecDeque<Sample>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Takes samples for as long as there is a server.
pub(super) async fn keep(app: Weak<App>) {
    let (mut then, mut before) = (Duration::ZERO, Totals::default());
    loop {
        tokio::time::sleep(PERIOD).await;
        let Some(app) = app.upgrade() else { return };
        let (now, totals) = (app.started.elapsed(), app.node.metrics.totals());
        let rate = |total: u64, before: u64| (total - before) as f64 / (now - then).as_secs_f64();
        let ticks = (totals.ticks - before.ticks).max(1);
        app.admin.history.add(Sample {
            // Short enough to come back from a client as exactly the same number.
            at: now.as_millis() as f64 / 1000.0,
            heroes: app.node.metrics.heroes.get(),
            mean_tick: (totals.tick_seconds - before.tick_seconds) / ticks as f64,
            slowest_tick: app.node.metrics.take_slowest_tick().as_secs_f64(),
            sent: rate(totals.sent_bytes, before.sent_bytes).round(),
            received: rate(totals.received_bytes, before.received_bytes).round(),
        });
        app.admin.health.add(Reading::of(&app.node, app.admission.cluster.is_some()));
        (then, before) = (now, totals);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_newest_are_kept() {
        let history = History::default();
        for at in (1..=1000).map(f64::from) {
            history.add(Sample {
                at,
                heroes: 0,
                mean_tick: 0.0,
                slowest_tick: 0.0,
                sent: 0.0,
                received: 0.0,
            });
        }
        assert_eq!((history.after(0.0).len(), history.after(0.0)[0].at), (SAMPLES, 701.0));
        assert_eq!(history.after(998.0).len(), 2);
    }
}
