//! How much a room's script may do in one tick.
//!
//! Work is counted in steps, so that a replay stops a script at the same place. A step is a turn of
//! a loop, a call or a return. A single step can be slow, as when it searches a million numbers, so
//! there is also a watchdog on the clock. It is the only clock in this crate, and a script that it
//! stops is the only thing that does not replay.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::limits::MAX_SCRIPT_STEPS;

/// Each hook brings some steps of its own, so that a large room has more than a small one.
const STEPS_PER_HOOK: u64 = 100;
const MOST_HOOKS_PAID: u64 = 20_000;
/// A build for tests takes many times as long over the same steps.
const WATCHDOG: Duration = Duration::from_millis(if cfg!(debug_assertions) { 2000 } else { 200 });
/// The most that one step counts for, since the thread may not have been running.
const LONGEST_STEP: Duration = WATCHDOG.checked_div(8).unwrap();

pub(super) struct Budget(Mutex<Spent>);

struct Spent {
    steps: u64,
    hooks: u64,
    time: Duration,
    last_step: Instant,
}

impl Default for Budget {
    fn default() -> Self {
        Self(Mutex::new(Spent::nothing()))
    }
}

impl Budget {
    pub(super) fn refill(&self) {
        *self.spent() = Spent::nothing();
    }

    pub(super) fn begin_call(&self) {
        let mut spent = self.spent();
        spent.hooks = (spent.hooks + 1).min(MOST_HOOKS_PAID);
        spent.last_step = Instant::now();
    }

    /// Once this has failed it goes on failing, so `pcall` is no way round it.
    pub(super) fn spend(&self, steps: usize) -> Result<(), String> {
        let (mut spent, now) = (self.spent(), Instant::now());
        let elapsed = now - std::mem::replace(&mut spent.last_step, now);
        spent.steps += steps as u64;
        spent.time += elapsed.min(LONGEST_STEP);
        spent.check()
    }

    pub(super) fn is_spent(&self) -> bool {
        self.spent().check().is_err()
    }

    fn spent(&self) -> MutexGuard<'_, Spent> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Spent {
    fn nothing() -> Self {
        Self { steps: 0, hooks: 0, time: Duration::ZERO, last_step: Instant::now() }
    }

    fn check(&self) -> Result<(), String> {
        if self.steps > MAX_SCRIPT_STEPS + self.hooks * STEPS_PER_HOOK {
            return Err(format!(
                "stopped for running too long: {MAX_SCRIPT_STEPS} steps in one tick"
            ));
        }
        if self.time > WATCHDOG {
            return Err(format!("stopped for running too long: {WATCHDOG:?} in one tick"));
        }
        Ok(())
    }
}
