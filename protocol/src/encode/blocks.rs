//! Encodes every cell of a frame, in jobs that may run on any threads.

use std::ops::Range;

use super::bins::{Bins, Entry};
use super::changes::{CellChange, Transition};
use super::contents::Roster;
use crate::codec::{Packed, form};

/// A job takes some 100 µs.
const ENTITIES_PER_JOB: usize = 2048;

/// Runs every job once, in any order and on any threads.
pub type Share = fn(&mut [Job]);

/// Each slot's block of changes. A cell that was not watched a tick ago has no bytes.
#[derive(Default)]
pub(super) struct Blocks {
    pub(super) bytes: Bins<u8>,
    pub(super) forms: Vec<u8>,
}

/// Some of a tick's cells, to be encoded. The bytes do not depend on how jobs are run.
pub struct Job<'a> {
    transition: &'a Transition<'a>,
    by_slot: &'a Bins<Entry>,
    slots: Range<usize>,
    /// The entities of those slots, which are still to be given their steps.
    packed: &'a mut [Packed],
    blocks: Blocks,
}

/// Returns the roster as replicas hold it, and the blocks.
pub(super) fn encode(
    transition: &Transition,
    roster: &Roster,
    share: Share,
) -> (Bins<Packed>, Blocks) {
    let mut packed = roster.by_slot.map(|entry| Packed::new(&roster.all[entry.index()]));
    let (mut rest, mut jobs) = (&mut packed.items[..], Vec::new());
    for slots in roster.by_slot.divide(transition.now.slot_count(), ENTITIES_PER_JOB) {
        let packed;
        (packed, rest) = rest.split_at_mut(roster.by_slot.range(slots.clone()).len());
        jobs.push(Job {
            transition,
            by_slot: &roster.by_slot,
            slots,
            packed,
            blocks: Blocks::default(),
        });
    }
    share(&mut jobs);
    let blocks = jobs.into_iter().map(|job| job.blocks).reduce(|mut all, more| {
        all.bytes.append(&more.bytes);
        all.forms.extend(more.forms);
        all
    });
    (packed, blocks.unwrap_or_default())
}

impl Job<'_> {
    /// Does the work.
    pub fn run(&mut self) {
        const BYTES_PER_ENTITY: usize = 4;
        let ticks @ Transition { before, now, .. } = self.transition;
        let (size, count) = (BYTES_PER_ENTITY * self.packed.len() + 256, self.slots.len());
        let (mut bytes, mut forms) = (Bins::with_capacity(size, count), Vec::with_capacity(count));
        let (mut rest, mut guess, mut arrivals) = (&mut *self.packed, self.slots.start, Vec::new());
        for slot in self.slots.clone() {
            let entities;
            (entities, rest) = rest.split_at_mut(self.by_slot.get(slot).len());
            // No client holds a cell that has no old slot, so all will ask for it whole.
            forms.push(now.slot_in(before, slot, guess).map_or(form::NOTHING, |old_slot| {
                guess = old_slot + 1;
                CellChange { ticks, old_slot, slot, entities, arrivals: &mut arrivals }
                    .write(&mut bytes.items)
            }));
            bytes.end_slot();
        }
        self.blocks = Blocks { bytes, forms };
    }
}
