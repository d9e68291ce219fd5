//! The codes of half a byte from which moves are made.

use super::Reader;
use crate::DecodeError;

/// Those below `TURN_BACK` change the step by at most a dot each way.
pub(super) mod code {
    pub(crate) const SAME: u8 = 4;
    pub(crate) const TURN_BACK: u8 = 9;
    pub(crate) const TURN_ON: u8 = 10;
    pub(crate) const TURN: u8 = 11;
    pub(crate) const FIELDS: u8 = 12;
    pub(crate) const SWERVE: u8 = 13;
    pub(crate) const LEAVE: u8 = 14;
    pub(crate) const RUN: u8 = 15;
}

/// A run takes two codes, so a shorter one would save nothing.
pub(super) const SHORTEST_RUN: usize = 3;
const LONGEST_RUN: usize = SHORTEST_RUN + 15;

/// Writes the moves of one cell.
pub(crate) struct MoveWriter<'a> {
    pub(super) out: &'a mut Vec<u8>,
    /// The byte whose high half is free.
    half_full: Option<usize>,
    /// Entities with no change whose moves are still to be written.
    unchanged: usize,
    any_changed: bool,
}

impl<'a> MoveWriter<'a> {
    pub(crate) fn new(out: &'a mut Vec<u8>) -> Self {
        Self { out, half_full: None, unchanged: 0, any_changed: false }
    }

    /// The move of an entity that is no longer in the cell.
    pub(crate) fn leave(&mut self) {
        self.begin_change();
        self.code(code::LEAVE);
    }

    #[inline]
    pub(super) fn same(&mut self) {
        self.unchanged += 1;
    }

    /// Comes before the codes of an entity that changed.
    #[inline]
    pub(super) fn begin_change(&mut self) {
        self.flush();
        self.any_changed = true;
    }

    /// Returns whether any entity changed.
    #[inline]
    pub(crate) fn finish(mut self) -> bool {
        self.flush();
        self.any_changed
    }

    #[inline]
    fn flush(&mut self) {
        while self.unchanged >= SHORTEST_RUN {
            let run = self.unchanged.min(LONGEST_RUN);
            self.code(code::RUN);
            self.code((run - SHORTEST_RUN) as u8);
            self.unchanged -= run;
        }
        for _ in 0..std::mem::take(&mut self.unchanged) {
            self.code(code::SAME);
        }
    }

    #[inline]
    pub(super) fn code(&mut self, code: u8) {
        if let Some(index) = self.half_full.take() {
            self.out[index] |= code << 4;
        } else {
            self.half_full = Some(self.out.len());
            self.out.push(code);
        }
    }
}

/// Reads the moves of one cell.
pub(crate) struct MoveReader<'r, 'a> {
    pub(super) bytes: &'r mut Reader<'a>,
    high_half: Option<u8>,
    /// Entities to come that have no change, and no codes of their own.
    pub(super) unchanged: usize,
}

impl<'r, 'a> MoveReader<'r, 'a> {
    /// Without `has_moves` nothing is read, and no entity changes.
    pub(crate) fn new(bytes: &'r mut Reader<'a>, has_moves: bool) -> Self {
        Self { bytes, high_half: None, unchanged: if has_moves { 0 } else { usize::MAX } }
    }

    #[inline]
    pub(super) fn code(&mut self) -> Result<u8, DecodeError> {
        if let Some(code) = self.high_half.take() {
            return Ok(code);
        }
        let byte = self.bytes.byte()?;
        self.high_half = Some(byte >> 4);
        Ok(byte & 15)
    }
}
