//! What each of the script's listeners has cost, in all rooms together.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use pincer_room::{ListenerId, Usage};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::registry::Registry;
use serde::Serialize;

use super::{Seconds, add};

/// Listeners with series of their own. A script chooses the labels, and each edit may move a line.
const MAX_LISTENERS: usize = 250;
/// One that has not run for this long gives its place to a newcomer that finds none.
const STALE: Duration = Duration::from_secs(300);

type Labels = [(&'static str, String); 3];

pub(crate) struct ListenerMetrics {
    calls: Family<Labels, Counter>,
    steps: Family<Labels, Counter>,
    seconds: Family<Labels, Seconds>,
    last_runs: Mutex<BTreeMap<ListenerId, Instant>>,
}

/// One listener's sums, for the console.
#[derive(Serialize)]
pub(crate) struct ListenerTotals {
    hook: &'static str,
    name: String,
    source: String,
    calls: u64,
    steps: u64,
    seconds: f64,
}

impl ListenerMetrics {
    pub(super) fn new(registry: &mut Registry) -> Self {
        Self {
            calls: add(registry, "listener_calls", "Calls of each of the script's listeners"),
            steps: add(registry, "listener_steps", "The steps of those calls"),
            seconds: add(registry, "listener_seconds", "The time in those calls"),
            last_runs: Mutex::default(),
        }
    }

    pub(crate) fn add(&self, usage: Vec<(ListenerId, Usage)>, now: Instant) {
        for (mut id, Usage { calls, steps, time }) in usage {
            let mut last_runs = self.last_runs();
            if !last_runs.contains_key(&id) && !self.make_room(&mut last_runs, now) {
                id = ListenerId { hook: "other", name: String::new(), source: String::new() };
            }
            let labels = labels(&id);
            self.calls.get_or_create(&labels).inc_by(calls);
            self.steps.get_or_create(&labels).inc_by(steps);
            self.seconds.get_or_create(&labels).inc_by(time.as_secs_f64());
            last_runs.insert(id, now);
        }
    }

    /// The slowest first.
    pub(crate) fn totals(&self) -> Vec<ListenerTotals> {
        let total = |id: &ListenerId| {
            let (labels, ListenerId { hook, name, source }) = (labels(id), id.clone());
            let calls = self.calls.get_or_create(&labels).get();
            let steps = self.steps.get_or_create(&labels).get();
            let seconds = self.seconds.get_or_create(&labels).get();
            ListenerTotals { hook, name, source, calls, steps, seconds }
        };
        let mut totals: Vec<_> = self.last_runs().keys().map(total).collect();
        totals.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        totals
    }

    /// Says whether one more listener fits.
    fn make_room(&self, last_runs: &mut BTreeMap<ListenerId, Instant>, now: Instant) -> bool {
        if last_runs.len() >= MAX_LISTENERS {
            for (id, _) in last_runs.extract_if(.., |_, last_run| now >= *last_run + STALE) {
                let labels = labels(&id);
                self.calls.remove(&labels);
                self.steps.remove(&labels);
                self.seconds.remove(&labels);
            }
        }
        last_runs.len() < MAX_LISTENERS
    }

    fn last_runs(&self) -> MutexGuard<'_, BTreeMap<ListenerId, Instant>> {
        self.last_runs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn labels(ListenerId { hook, name, source }: &ListenerId) -> Labels {
    [("hook", (*hook).into()), ("name", name.clone()), ("source", source.clone())]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metrics::Metrics;

    fn one_call(name: impl ToString) -> (ListenerId, Usage) {
        let id = ListenerId { hook: "timer", name: name.to_string(), source: "a.luau:1".into() };
        (id, Usage { calls: 1, steps: 70, time: Duration::from_millis(250) })
    }

    #[test]
    fn series_are_bounded_and_stale_ones_make_way() {
        let (metrics, start) = (Metrics::new(), Instant::now());
        let series = || metrics.render().matches("pincer_listener_steps_total{").count();
        metrics.listeners.add((0..1000).map(one_call).collect(), start);
        assert_eq!(series(), MAX_LISTENERS + 1);
        let slowest = &metrics.listeners.totals()[0];
        assert_eq!((slowest.hook, slowest.calls, slowest.seconds), ("other", 750, 187.5));

        metrics.listeners.add(vec![one_call(7), one_call("a\"\n\\")], start + STALE);
        assert_eq!(series(), 2);
        let text = metrics.render();
        assert!(text.contains(r#"steps_total{hook="timer",name="7",source="a.luau:1"} 140"#));
        assert!(text.contains(r#"name="a\"\n\\""#), "{text}");
    }
}
