//! A hasher that gives the same numbers everywhere.

use std::hash::Hasher;

/// Unlike the standard library's hasher, this has no random key and no licence to change.
#[derive(Default)]
pub struct StableHasher(u64);

impl Hasher for StableHasher {
    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            self.write_u64(chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    #[inline]
    fn write_u32(&mut self, word: u32) {
        self.write_u64(word.into());
    }

    // The defaults would hash the machine's own width and order of bytes.
    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    fn write_u16(&mut self, word: u16) {
        self.write_u64(word.into());
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        // Each step can be undone, so a difference in one word always shows.
        self.0 =
            (self.0 ^ word).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
    }
}

#[cfg(test)]
mod tests {
    use std::hash::Hash;

    use super::*;

    #[test]
    fn a_hash_is_the_same_with_every_toolchain() {
        let mut hasher = StableHasher::default();
        (7_u32, "wolf", 2_usize, Some(3_u16), -1_i32).hash(&mut hasher);
        assert_eq!(hasher.finish(), 0x6EADC0862F2AA925);
    }
}
