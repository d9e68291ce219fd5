//! How much one call of a script may do.
//!
//! Work is counted in steps, so that a replay stops a script at the same place. A step is a turn of
//! a loop, a call or a return. A single step can be slow, as when it searches a million numbers, so
//! there is also a watchdog on the clock. A script that it stops or slows is the only thing that
//! does not replay.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use mlua::{Error, Lua, VmState};

use crate::limits::MAX_SCRIPT_STEPS;

/// In milliseconds. A build for tests takes many times as long over the same steps.
const WATCHDOG: u64 = if cfg!(debug_assertions) { 2000 } else { 200 };
/// The most that one step counts for, since the thread may not have been running.
const LONGEST_STEP: u64 = WATCHDOG / 8;
/// What it costs the room to make a call at all.
const STEPS_PER_CALL: u64 = 50;

/// Its times are in milliseconds.
#[derive(Default)]
pub(super) struct Budget {
    steps: Count,
    /// The server's own work for this call, which the call is not stopped for.
    overhead: Count,
    time: Count,
    /// Of the calls that have ended in this tick.
    tick_time: Count,
    last_step: Count,
}

/// A `Cell` that is `Sync`. One thread runs a room at a time, so a step takes no lock.
#[derive(Default)]
struct Count(AtomicU64);

impl Budget {
    /// Counts each step that `lua` takes from now on.
    pub(super) fn meter(self: &Arc<Self>, lua: &Lua) {
        let budget = self.clone();
        lua.set_interrupt(move |_| {
            budget.spend(1).map(|()| VmState::Continue).map_err(Error::runtime)
        });
    }

    pub(super) fn begin_tick(&self) {
        self.tick_time.set(0);
    }

    pub(super) fn begin_call(&self) {
        self.steps.set(0);
        self.overhead.set(STEPS_PER_CALL);
        self.time.set(0);
        self.last_step.set(now());
    }

    /// Once this has failed it goes on failing, so `pcall` is no way round it.
    pub(super) fn spend(&self, steps: usize) -> Result<(), String> {
        let now = now();
        self.steps.add(steps as u64);
        self.time.add(now.saturating_sub(self.last_step.get()).min(LONGEST_STEP));
        self.last_step.set(now);
        self.check()
    }

    /// Counts the time since the last step as the server's own work, worth `steps`.
    pub(super) fn add_overhead(&self, steps: usize) {
        self.overhead.add(steps as u64);
        self.last_step.set(now());
    }

    pub(super) fn is_spent(&self) -> bool {
        self.check().is_err()
    }

    /// What the call has cost. Once a tick has outlasted the watchdog, slow steps count for their
    /// time.
    pub(super) fn end_call(&self) -> u64 {
        self.tick_time.add(self.time.get());
        let time = if self.tick_time.get() > WATCHDOG { self.time.get() } else { 0 };
        let steps = self.steps.get().max(MAX_SCRIPT_STEPS * time / WATCHDOG);
        steps.min(MAX_SCRIPT_STEPS) + self.overhead.get()
    }

    fn check(&self) -> Result<(), String> {
        let limit = if self.steps.get() > MAX_SCRIPT_STEPS {
            format!("{MAX_SCRIPT_STEPS} steps")
        } else if self.time.get() > WATCHDOG {
            format!("{:?}", Duration::from_millis(WATCHDOG))
        } else {
            return Ok(());
        };
        Err(format!("stopped for running too long: {limit} in one call"))
    }
}

impl Count {
    fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }

    fn set(&self, value: u64) {
        self.0.store(value, Relaxed);
    }

    fn add(&self, amount: u64) {
        self.set(self.get() + amount);
    }
}

/// By a clock that moves every few milliseconds, since an exact one costs more than a step.
fn now() -> u64 {
    coarsetime::Duration::from_ticks(coarsetime::Instant::now().as_ticks()).as_millis()
}
