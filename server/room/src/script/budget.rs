//! How much one call of a script may do.
//!
//! Work is counted in steps, so that a replay stops a script at the same place. A step is a turn of
//! a loop, a call or a return. A single step can be slow, as when it searches a million numbers, so
//! there is also a watchdog on the clock. It is the only clock in this crate, and a script that it
//! stops or slows is the only thing that does not replay.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use mlua::{Error, Lua, VmState};

use crate::limits::MAX_SCRIPT_STEPS;

/// A build for tests takes many times as long over the same steps.
const WATCHDOG: Duration = Duration::from_millis(if cfg!(debug_assertions) { 2000 } else { 200 });
/// The most that one step counts for, since the thread may not have been running.
const LONGEST_STEP: Duration = WATCHDOG.checked_div(8).unwrap();
/// What it costs the room to make a call at all.
const STEPS_PER_CALL: u64 = 50;

pub(super) struct Budget(Mutex<Spent>);

struct Spent {
    steps: u64,
    /// The server's own work for this call, which the call is not stopped for.
    overhead: u64,
    time: Duration,
    /// Of the calls that have ended in this tick.
    tick_time: Duration,
    began: Instant,
    last_step: Instant,
}

impl Default for Budget {
    fn default() -> Self {
        let (time, tick_time, last_step) = (Duration::ZERO, Duration::ZERO, Instant::now());
        Self(Mutex::new(Spent {
            steps: 0,
            overhead: 0,
            time,
            tick_time,
            began: last_step,
            last_step,
        }))
    }
}

impl Budget {
    /// Counts each step that `lua` takes from now on.
    pub(super) fn meter(self: &Arc<Self>, lua: &Lua) {
        let budget = self.clone();
        lua.set_interrupt(move |_| {
            budget.spend(1).map(|()| VmState::Continue).map_err(Error::runtime)
        });
    }

    pub(super) fn begin_tick(&self) {
        self.spent().tick_time = Duration::ZERO;
    }

    pub(super) fn begin_call(&self) {
        let mut spent = self.spent();
        (spent.steps, spent.overhead) = (0, STEPS_PER_CALL);
        (spent.time, spent.last_step) = (Duration::ZERO, Instant::now());
        spent.began = spent.last_step;
    }

    /// Once this has failed it goes on failing, so `pcall` is no way round it.
    pub(super) fn spend(&self, steps: usize) -> Result<(), String> {
        let (mut spent, now) = (self.spent(), Instant::now());
        let elapsed = now - std::mem::replace(&mut spent.last_step, now);
        spent.steps += steps as u64;
        spent.time += elapsed.min(LONGEST_STEP);
        spent.check()
    }

    /// Counts the time since the last step as the server's own work, worth `steps`.
    pub(super) fn add_overhead(&self, steps: usize) {
        let mut spent = self.spent();
        spent.overhead += steps as u64;
        spent.last_step = Instant::now();
    }

    pub(super) fn is_spent(&self) -> bool {
        self.spent().check().is_err()
    }

    /// What the call has cost, in steps and by the clock. Once a tick has outlasted the watchdog,
    /// slow steps count for their time.
    pub(super) fn end_call(&self) -> (u64, Duration) {
        let spent = &mut *self.spent();
        spent.tick_time += spent.time;
        let share =
            if spent.tick_time > WATCHDOG { spent.time.div_duration_f64(WATCHDOG) } else { 0.0 };
        let steps = spent.steps.max((share * MAX_SCRIPT_STEPS as f64) as u64);
        (steps.min(MAX_SCRIPT_STEPS) + spent.overhead, spent.last_step - spent.began)
    }

    fn spent(&self) -> MutexGuard<'_, Spent> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Spent {
    fn check(&self) -> Result<(), String> {
        if self.steps > MAX_SCRIPT_STEPS {
            return Err(format!(
                "stopped for running too long: {MAX_SCRIPT_STEPS} steps in one call"
            ));
        }
        if self.time > WATCHDOG {
            return Err(format!("stopped for running too long: {WATCHDOG:?} in one call"));
        }
        Ok(())
    }
}
