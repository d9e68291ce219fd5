//! Holds back a listener, or a player, whose calls of the script keep running away.

use crate::limits::MAX_SCRIPT_STEPS;

/// What one may spend in a tick. It is what ends hooks that set each other off.
const MAX_STEPS_PER_TICK: u64 = 8 * MAX_SCRIPT_STEPS;
/// Overruns that only fail their own call.
const FREE_STRIKES: u32 = 2;
const SHORTEST_REST_MS: u32 = 250;
const LONGEST_REST_MS: u32 = 8000;
/// Strikes are forgotten after this long without one.
const MEMORY_SECONDS: u32 = 60;

#[derive(Default)]
pub(crate) struct Throttle {
    /// The steps spent in the latest tick that had any.
    spent: (u32, u64),
    strikes: u32,
    last_strike: u32,
    rests_until: u32,
}

impl Throttle {
    pub(crate) fn is_resting(&self, tick: u32) -> bool {
        tick < self.rests_until
    }

    /// Counts a call. If that begins a rest, says why and for how long.
    pub(crate) fn charge(
        &mut self,
        steps: u64,
        has_overrun: bool,
        tick: u32,
        tick_rate: u32,
    ) -> Option<String> {
        let before = if self.spent.0 == tick { self.spent.1 } else { 0 };
        self.spent = (tick, before + steps);
        let is_excessive = self.spent.1 > MAX_STEPS_PER_TICK;
        if self.is_resting(tick) || !(has_overrun || is_excessive) {
            return None;
        }
        let is_forgotten = tick - self.last_strike > MEMORY_SECONDS * tick_rate;
        (self.strikes, self.last_strike) = (if is_forgotten { 1 } else { self.strikes + 1 }, tick);
        let milliseconds = match self.strikes.checked_sub(FREE_STRIKES + 1) {
            Some(doublings) => (SHORTEST_REST_MS << doublings.min(8)).min(LONGEST_REST_MS),
            None if is_excessive => 1,
            None => return None,
        };
        let ticks = (milliseconds * tick_rate).div_ceil(1000);
        self.rests_until = tick + ticks;
        let cause = match is_excessive {
            true => format!("has taken over {MAX_STEPS_PER_TICK} steps in one tick"),
            false => format!("has run away {} times", self.strikes),
        };
        Some(format!("{cause}, so it rests for {} s", f64::from(ticks) / f64::from(tick_rate)))
    }
}
