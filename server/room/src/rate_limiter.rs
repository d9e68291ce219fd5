//! A rate limiter for any clock.

use std::ops::{Add, Sub};

/// The generic cell rate algorithm (GCRA): a token bucket that is kept as one point in time.
///
/// `Time` is an `Instant` for sockets, and a count of ticks inside a room.
#[derive(Clone, Copy, Debug, Default)]
pub struct RateLimiter<Time> {
    full_at: Time,
}

impl<Time: Copy + Ord> RateLimiter<Time> {
    /// One whose bucket is full.
    pub fn new(now: Time) -> Self {
        Self { full_at: now }
    }

    /// Whether it would now act as a new one does.
    pub fn is_full(&self, now: Time) -> bool {
        self.full_at <= now
    }

    /// Takes `cost` from a bucket that holds `burst`, each given as the time that it takes to
    /// refill. If too little is left, it takes nothing, and the error is how long to wait.
    pub fn spend<Span>(&mut self, cost: Span, burst: Span, now: Time) -> Result<(), Span>
    where
        Time: Add<Span, Output = Time> + Sub<Output = Span>,
    {
        let (full_at, latest) = (self.full_at.max(now) + cost, now + burst);
        if full_at > latest {
            return Err(full_at - latest);
        }
        self.full_at = full_at;
        Ok(())
    }
}
