//! The codes of half a byte from which moves are made.
//!
//! No processor can guess how the next entity of a crowd has moved, so the common moves are made and
//! copied with no branch.

use std::hint::select_unpredictable;

use super::Reader;
use crate::{DecodeError, Vec2};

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

/// Up to eight codes, the first in the lowest bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Codes {
    word: u32,
    count: u32,
}

impl Codes {
    pub(super) const NONE: Self = Self { word: 0, count: 0 };
    pub(super) const SAME: Self = Self::one(code::SAME as u32);

    const fn one(code: u32) -> Self {
        Self { word: code, count: 1 }
    }

    #[inline]
    pub(super) const fn then(self, more: Self) -> Self {
        Self { word: self.word | more.word << (4 * self.count), count: self.count + more.count }
    }

    /// For a turn of so many 64ths, unless it takes a field list.
    #[inline]
    pub(super) fn turn(by: u32) -> Option<Self> {
        const TURNS: [Codes; 16] = {
            let (mut turns, mut index) = ([Codes::NONE; 16], 0);
            while index < 16 {
                turns[index] = match index {
                    7 => Codes::one(code::TURN_BACK as u32),
                    8 => Codes::NONE,
                    9 => Codes::one(code::TURN_ON as u32),
                    _ => Codes::one(code::TURN as u32).then(Codes::one(index as u32)),
                };
                index += 1;
            }
            turns
        };
        TURNS.get(by.wrapping_add(8) as usize % 64).copied()
    }

    /// For a change of step, unless it takes a field list.
    #[inline]
    pub(super) fn swerve(by: Vec2) -> Option<Self> {
        let [x, y] = [(by.x + 8) as u32, (by.y + 8) as u32];
        (x | y < 16).then(|| {
            let nudge = Self::one((3 * y + x).wrapping_sub(28));
            let swerve = Self::one(code::SWERVE.into()).then(Self::one(x)).then(Self::one(y));
            select_unpredictable((7..=9).contains(&x) & (7..=9).contains(&y), nudge, swerve)
        })
    }
}

/// One entity's move, among its cell's [`Moves`].
#[derive(Clone, Copy)]
pub(crate) struct Move {
    /// Where its bytes start, for when it begins in the low half of a byte and in the high half.
    starts: [u32; 2],
    /// Its length in half bytes.
    halves: u16,
    is_same: bool,
}

impl Move {
    /// That of an entity that is no longer in the cell.
    pub(crate) const LEAVE: Self = Self { starts: [0, 1], halves: 1, is_same: false };
    /// That of an entity that the client does not hold, which is not written at all.
    pub(crate) const UNSEEN: Self = Self { starts: [0, 1], halves: 0, is_same: false };
}

/// The bytes of one cell's moves, each made once and then copied into any number of blocks.
#[derive(Default)]
pub(crate) struct Moves(Vec<u8>);

/// Most moves are copied as so many bytes, whatever their length.
const STRIDE: usize = 16;

impl Moves {
    /// Starts afresh, with room for about so many.
    #[inline]
    pub(crate) fn begin(&mut self, count: usize) {
        self.0.clear();
        self.0.reserve(STRIDE * (count + 2));
        self.0.extend([code::LEAVE, code::LEAVE << 4]);
    }

    /// Adds a move, of these codes and whatever field list `write_list` writes.
    #[inline]
    pub(super) fn add(
        &mut self,
        Codes { word, count }: Codes,
        write_list: Option<impl FnOnce(&mut Vec<u8>)>,
    ) -> Move {
        let (start, bytes) = (self.0.len(), &mut self.0);
        let Some(write_list) = write_list else {
            bytes.extend_from_slice(&(u64::from(word) << 36 | u64::from(word)).to_le_bytes());
            let starts = [start, start + 4].map(|it| it as u32);
            return Move { starts, halves: count as u16, is_same: word == Codes::SAME.word };
        };
        // A reader takes a whole byte at a time, so a code beside `FIELDS` comes before the list.
        bytes.push(code::FIELDS | (word as u8) << 4);
        write_list(bytes);
        let list = start + 1..bytes.len();
        bytes.extend_from_slice(&(word >> 4).to_le_bytes());
        let starts = [start, bytes.len()].map(|it| it as u32);
        bytes.push(code::FIELDS << 4);
        bytes.extend_from_within(list.clone());
        bytes.extend_from_slice(&word.to_le_bytes());
        Move { starts, halves: (1 + 2 * list.len()) as u16 + count as u16, is_same: false }
    }

    /// Adds the move of an entity that has left the cell.
    #[inline]
    pub(crate) fn leave(&mut self) -> Move {
        self.add(Codes::one(code::LEAVE.into()), None::<fn(&mut Vec<u8>)>)
    }

    /// Call after the last is added.
    #[inline]
    pub(crate) fn end(&mut self) {
        self.0.extend_from_slice(&[0; STRIDE]);
    }

    /// Writes one move for each entity that a client holds. Returns whether any has changed.
    #[inline]
    pub(crate) fn write(&self, moves: impl Iterator<Item = Move>, out: &mut Vec<u8>) -> bool {
        // The next place in `out`, in half bytes. Whatever lies beyond it is rubbish.
        let mut place = 2 * out.len();
        // They are longer than any block made of them, and so make room for it.
        out.extend_from_slice(&self.0);
        let (mut unchanged, mut any_changed) = (0, false);
        for Move { starts, halves, is_same } in moves {
            any_changed |= !is_same & (halves > 0);
            unchanged =
                select_unpredictable(halves > 0, (unchanged + 1) * usize::from(is_same), unchanged);
            if is_same & (unchanged >= SHORTEST_RUN) {
                // It takes the place of two codes: those of the first two, or the shorter run.
                let run = Codes::one(code::RUN.into())
                    .then(Codes::one((unchanged - SHORTEST_RUN) as u32));
                put(&(run.word << (place % 2 * 4)).to_le_bytes()[..2], place - 2, out);
                unchanged %= LONGEST_RUN;
                continue;
            }
            let (bytes, halves) = (&self.0[starts[place % 2] as usize..], usize::from(halves));
            if halves < 2 * STRIDE {
                put(&bytes[..STRIDE], place, out);
            } else {
                put(&bytes[..halves / 2 + 1], place, out);
            }
            place += halves;
        }
        put(&[0], place, out);
        out.truncate(place.div_ceil(2));
        any_changed
    }
}

/// Copies bytes to a place that is counted in half bytes, and keeps the half before it.
#[inline(always)]
fn put(bytes: &[u8], place: usize, out: &mut [u8]) {
    let out = &mut out[place / 2..][..bytes.len()];
    let kept = out[0] & (place % 2 * 15) as u8;
    out.copy_from_slice(bytes);
    out[0] = bytes[0] | kept;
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
