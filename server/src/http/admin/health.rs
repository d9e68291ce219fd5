//! What is wrong with a server that still answers, judged from how its counters move.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;

use crate::node::Node;

/// These are in readings, which are a second apart. Work that waits this long is stuck,
const STUCK: usize = 3;
/// a fault that may pass is shown for this long,
const RECENT: usize = 10;
/// and a loss for this long.
const KEPT: usize = 300;

#[derive(Debug, Serialize)]
pub(super) struct Problem {
    code: &'static str,
    message: String,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Reading {
    /// The save queue's two counts.
    added: u64,
    settled: u64,
    waiting: i64,
    save_failures: u64,
    rollbacks: u64,
    load_failures: u64,
    room_failures: u64,
    ticks: u64,
    skipped_ticks: u64,
    should_tick: bool,
    is_memory_full: bool,
    is_cut_off: bool,
}

impl Reading {
    pub(super) fn of(node: &Node, is_in_cluster: bool) -> Self {
        let (added, settled) = node.read(|it| (it.save_queue().added(), it.save_queue().settled()));
        let (metrics, is_serving) = (&node.metrics, !node.tasks.is_stopping());
        Self {
            added,
            settled,
            waiting: metrics.unsaved.get() + metrics.unwritten.get(),
            save_failures: metrics.save_failures.get(),
            rollbacks: metrics.rollbacks.get(),
            load_failures: metrics.load_failures.get(),
            room_failures: metrics.room_failures.get(),
            ticks: metrics.ticks.get(),
            skipped_ticks: metrics.skipped_ticks.get(),
            should_tick: is_serving && metrics.heroes.get() > 0,
            is_memory_full: metrics.memory.is_full.get() > 0,
            is_cut_off: is_serving && is_in_cluster && metrics.cluster_nodes.get() == 0,
        }
    }
}

/// The latest readings, the newest first.
#[derive(Default)]
pub(super) struct Health(Mutex<VecDeque<Reading>>);

impl Health {
    pub(super) fn add(&self, reading: Reading) {
        let mut readings = self.readings();
        readings.truncate(KEPT);
        readings.push_front(reading);
    }

    /// The worst first.
    pub(super) fn problems(&self) -> Vec<Problem> {
        let readings = self.readings();
        let ago = |seconds| readings.get(seconds).copied().unwrap_or_default();
        let (now, mut problems) = (ago(0), Vec::new());
        let mut check = |code, is_so: bool, message: &str| {
            problems.extend(is_so.then(|| Problem { code, message: message.into() }));
        };

        let is_refused = now.save_failures > ago(STUCK).save_failures;
        let is_stuck = now.waiting > 0 && now.settled < ago(STUCK).added;
        let message = format!(
            "The database is not taking saves. Writes that wait, which a crash would lose: {}.",
            now.waiting
        );
        check("saves_failing", is_refused || is_stuck, &message);
        let rooms = now.rollbacks - ago(KEPT).rollbacks;
        let message = format!("Rooms put back to their last save in the last 5 minutes: {rooms}.");
        check("saves_lost", rooms > 0, &message);
        check(
            "stalled",
            now.should_tick && ago(STUCK).should_tick && now.ticks == ago(STUCK).ticks,
            "No room is running its ticks.",
        );
        check(
            "loads_failing",
            now.load_failures > ago(RECENT).load_failures,
            "Players are refused because their characters cannot be read.",
        );
        let rooms = now.room_failures - ago(KEPT).room_failures;
        let message = format!("Rooms ended by a server fault in the last 5 minutes: {rooms}.");
        check("rooms_failing", rooms > 0, &message);
        check("cut_off", now.is_cut_off, "This node cannot reach Redis, or the other nodes.");
        check("memory_full", now.is_memory_full, "New rooms are refused for lack of memory.");
        check(
            "overloaded",
            now.skipped_ticks > ago(RECENT).skipped_ticks,
            "Rooms are over a second behind, and are skipping ticks.",
        );
        problems
    }

    fn readings(&self) -> MutexGuard<'_, VecDeque<Reading>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Which of 20 seconds have this problem. None may have another.
    fn seconds_with(code: &str, reading: impl Fn(u64) -> Reading) -> Vec<u64> {
        let health = Health::default();
        let has_it = |&second: &u64| {
            health.add(reading(second));
            let problems = health.problems();
            assert!(problems.iter().all(|it| it.code == code), "{problems:?}");
            !problems.is_empty()
        };
        (0..20).filter(has_it).collect()
    }

    fn busy(second: u64) -> Reading {
        let (added, settled) = (second + 1, second);
        Reading {
            added,
            settled,
            waiting: 1,
            ticks: second,
            should_tick: true,
            ..Default::default()
        }
    }

    #[test]
    fn a_problem_shows_while_it_lasts() {
        assert_eq!(seconds_with("", busy), [0; 0]);
        let frozen = |second| if (5..10).contains(&second) { 5 } else { second };
        let hung = |second| Reading { settled: frozen(second), ..busy(second) };
        assert_eq!(seconds_with("saves_failing", hung), [8, 9]);
        let refused =
            |second: u64| Reading { save_failures: second.clamp(4, 6) - 4, ..busy(second) };
        assert_eq!(seconds_with("saves_failing", refused), [5, 6, 7, 8]);
        let stalled = |second| Reading { ticks: frozen(second), ..busy(second) };
        assert_eq!(seconds_with("stalled", stalled), [8, 9]);
        let lost = |second| Reading { rollbacks: (second >= 2).into(), ..busy(second) };
        assert_eq!(seconds_with("saves_lost", lost), Vec::from_iter(2..20));
    }
}
