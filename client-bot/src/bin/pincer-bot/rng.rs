//! Seeded random numbers.

use std::time::Duration;

use pincer_protocol::Angle;
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

pub(crate) struct Rng(Pcg32);

impl Rng {
    pub(crate) fn new(seed: u64, bot: u32) -> Self {
        Self(Pcg32::seed_from_u64(seed.rotate_left(32) ^ u64::from(bot)))
    }

    /// Another stream, so that one part's draws do not disturb another's.
    pub(crate) fn split(&mut self) -> Self {
        Self(Pcg32::from_rng(&mut self.0))
    }

    pub(crate) fn angle(&mut self) -> Angle {
        Angle(self.0.next_u32() as u16)
    }

    /// One of so many, counted from 0; and 0 if there are none.
    pub(crate) fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count.max(1)
    }

    /// From half of `mean` to half as much again, and at least 1.
    pub(crate) fn about(&mut self, mean: u32) -> u32 {
        (mean / 2 + self.0.next_u32() % (mean + 1)).max(1)
    }

    /// From half of `mean` to half as much again.
    pub(crate) fn time_about(&mut self, mean: Duration) -> Duration {
        mean / 2 + self.time_up_to(mean)
    }

    pub(crate) fn time_up_to(&mut self, most: Duration) -> Duration {
        most.mul_f64(self.fraction())
    }

    /// From 0 to 1.
    pub(crate) fn fraction(&mut self) -> f64 {
        f64::from(self.0.next_u32()) / f64::from(u32::MAX)
    }
}
