//! Seeded random numbers (PCG) that are the same in every release and on every platform.

use pincer_protocol::Vec2;
use rand_core::RngCore;
use rand_pcg::Pcg32;

use crate::rules::Permille;

/// One stream of random numbers. Each monster has its own, so that none disturbs another's luck.
#[derive(Clone)]
pub(crate) struct Rng(Pcg32);

impl Rng {
    pub(crate) fn new(seed: u64, stream: u32) -> Self {
        // PCG streams that start from like states begin alike, and seeds are often 1, 2, 3.
        let mut mixer = Pcg32::new(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15), u64::from(stream));
        mixer.advance(u64::from(stream) + 2);
        Self(Pcg32::new(mixer.next_u64(), u64::from(stream)))
    }

    /// From 0 up to, but not including, `bound`.
    pub(crate) fn below(&mut self, bound: u32) -> u32 {
        ((u64::from(self.0.next_u32()) * u64::from(bound)) >> 32) as u32
    }

    /// From `least` to `most`, both included.
    pub(crate) fn between(&mut self, least: u32, most: u32) -> u32 {
        least + self.below(most.saturating_sub(least) + 1)
    }

    /// A number that differs between streams that have been drawn on differently.
    pub(crate) fn fingerprint(&self) -> u32 {
        self.0.clone().next_u32()
    }

    pub(crate) fn chance(&mut self, odds: Permille) -> bool {
        self.below(1000) < odds
    }

    /// A point in the rectangle from the origin to `size`.
    pub(crate) fn point(&mut self, size: Vec2) -> Vec2 {
        Vec2::new(self.below(size.x as u32) as i32, self.below(size.y as u32) as i32)
    }
}
