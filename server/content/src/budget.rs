//! The work and memory that reading a game's maps may take. A small file can ask for any amount.

use std::cell::Cell;

/// Enough for 32 layers of the largest map, or to keep 128 MiB.
const TOTAL: f64 = (1 << 29) as f64;
const WORK_PER_KEPT_BYTE: f64 = 4.0;

pub(crate) struct Budget(Cell<f64>);

impl Budget {
    pub(crate) fn new() -> Self {
        Self(Cell::new(TOTAL))
    }

    /// `work` is tiles to draw, or bytes to read.
    pub(crate) fn spend(&self, work: f64) -> Result<(), String> {
        self.0.set(self.0.get() - work);
        if self.0.get() < 0.0 {
            return Err("the layers, shapes and objects of the game's maps are too large".into());
        }
        Ok(())
    }

    /// Pays for bytes that stay in memory.
    pub(crate) fn keep(&self, bytes: usize) -> Result<(), String> {
        self.spend(WORK_PER_KEPT_BYTE * bytes as f64)
    }
}
