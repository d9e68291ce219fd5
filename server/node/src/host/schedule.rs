//! When a room's ticks are due.

use std::time::{Duration, Instant};

const NANOS_PER_SECOND: u128 = 1_000_000_000;
/// Rooms tick at this many moments of a period. Those that share one cost a single wake-up, and
/// find each other's code in the cache.
const PHASES: u64 = 8;

/// A room's ticks, each timed from the server's start so that errors do not add up.
pub(super) struct Schedule {
    origin: Instant,
    /// What it was made from, for when a reload changes the tick rate.
    seed: (Instant, u64),
    tick_rate: u32,
    /// Periods from the origin to the next tick.
    next: u64,
}

impl Schedule {
    /// The schedule of the server's `ordinal`th room, whose first tick is due within one period.
    pub(super) fn new(server_start: Instant, ordinal: u64, tick_rate: u32, now: Instant) -> Self {
        // Reversed bits give 0, 1/2, 1/4, 3/4, …: an even spread for any number of rooms.
        let share = f64::from(((ordinal % PHASES) as u8).reverse_bits()) / 256.0;
        let origin = server_start + (Duration::from_secs(1) / tick_rate).mul_f64(share);
        let mut schedule = Self { origin, seed: (server_start, ordinal), tick_rate, next: 0 };
        schedule.next = schedule.periods_until(now) + u64::from(now > origin);
        schedule
    }

    /// When the next tick should run.
    pub(super) fn due(&self) -> Instant {
        let rate = u64::from(self.tick_rate);
        let fraction = Duration::from_secs(self.next % rate) / self.tick_rate;
        self.origin + Duration::from_secs(self.next / rate) + fraction
    }

    /// Moves past a tick that ended at `now`. Returns how many ticks were given up for being more
    /// than a second late.
    pub(super) fn advance(&mut self, tick_rate: u32, now: Instant) -> u64 {
        if tick_rate != self.tick_rate {
            *self = Self::new(self.seed.0, self.seed.1, tick_rate, now);
            return 0;
        }
        self.next += 1;
        let oldest_kept = (self.periods_until(now) + 1).saturating_sub(self.tick_rate.into());
        let skipped = oldest_kept.saturating_sub(self.next);
        self.next += skipped;
        skipped
    }

    fn periods_until(&self, now: Instant) -> u64 {
        let elapsed = now.saturating_duration_since(self.origin);
        (elapsed.as_nanos() * u128::from(self.tick_rate) / NANOS_PER_SECOND) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn late_ticks_and_uneven_periods_cause_no_drift() {
        let start = Instant::now();
        let mut schedule = Schedule::new(start, 0, 60, start);
        for _ in 0..60 * 3600 {
            assert_eq!(schedule.advance(60, schedule.due() + Duration::from_millis(40)), 0);
        }
        assert_eq!(schedule.due(), start + Duration::from_secs(3600));
    }

    #[test]
    fn a_stall_is_made_up_by_one_second_of_ticks() {
        let start = Instant::now();
        let mut schedule = Schedule::new(start, 0, 20, start);
        let now = start + Duration::from_secs(5);
        assert_eq!(schedule.advance(20, now), 80);
        let mut made_up = 0;
        while schedule.due() <= now {
            assert_eq!(schedule.advance(20, now), 0);
            made_up += 1;
        }
        assert_eq!(made_up, 20);
    }

    #[test]
    fn rooms_are_spread_over_the_period_whenever_they_open() {
        let start = Instant::now();
        let now = start + Duration::from_millis(7_001);
        let mut waits: Vec<_> =
            (0..8).map(|room| Schedule::new(start, room, 20, now).due() - now).collect();
        waits.sort();
        assert!(waits[7] <= Duration::from_millis(50));
        assert!(waits.windows(2).all(|pair| pair[1] - pair[0] == Duration::from_micros(6_250)));
        assert!(
            (8..200).all(|it| waits.contains(&(Schedule::new(start, it, 20, now).due() - now)))
        );
    }
}
