//! Encodes every cell of a frame, in jobs that may run on any threads.

use std::ops::Range;

use super::bins::{Bins, Entry};
use super::changes::{CellChange, Transition};
use super::contents::{Contents, Roster};
use super::crop::Crop;
use crate::codec::{Cell, Packed, form};

/// A job takes some 100 µs.
const ENTITIES_PER_JOB: usize = 2048;

/// Runs every job once, in any order and on any threads.
pub type Share = fn(&mut [Job]);

/// Each slot's block of changes, for one crop. A cell that was not watched a tick ago has no bytes.
pub(super) struct Blocks {
    pub(super) bytes: Bins<u8>,
    pub(super) forms: Vec<u8>,
}

/// Some of a tick's cells, to be encoded. The bytes do not depend on how jobs are run.
pub struct Job<'a> {
    transition: &'a Transition<'a>,
    by_slot: &'a Bins<Entry>,
    crops: &'a [Crop],
    slots: Range<usize>,
    /// The entities of those slots, which are still to be given their steps.
    packed: &'a mut [Packed],
    blocks: Vec<Blocks>,
}

/// Returns the roster as replicas hold it, and the blocks of each of `crops`.
pub(super) fn encode(
    transition: &Transition,
    roster: &Roster,
    crops: &[Crop],
    share: Share,
) -> (Bins<Packed>, Vec<Blocks>) {
    let mut packed = roster.by_slot.map(|entry| Packed::new(&roster.all[entry.index()]));
    let (mut rest, mut jobs) = (&mut packed.items[..], Vec::new());
    for slots in roster.by_slot.divide(transition.now.slot_count(), ENTITIES_PER_JOB) {
        let packed;
        (packed, rest) = rest.split_at_mut(roster.by_slot.range(slots.clone()).len());
        jobs.push(Job {
            transition,
            by_slot: &roster.by_slot,
            crops,
            slots,
            packed,
            blocks: Vec::new(),
        });
    }
    share(&mut jobs);
    let blocks = jobs.into_iter().map(|job| job.blocks).reduce(|mut all, more| {
        for (all, more) in all.iter_mut().zip(more) {
            all.bytes.append(&more.bytes);
            all.forms.extend(more.forms);
        }
        all
    });
    (packed, blocks.unwrap_or_default())
}

impl Job<'_> {
    /// Does the work.
    pub fn run(&mut self) {
        const BYTES_PER_ENTITY: usize = 4;
        let Transition { before, now, .. } = *self.transition;
        let (size, count) = (BYTES_PER_ENTITY * self.packed.len() + 256, self.slots.len());
        let empty = |_| Blocks {
            bytes: Bins::with_capacity(size, count),
            forms: Vec::with_capacity(count),
        };
        self.blocks = self.crops.iter().map(empty).collect();

        let mut change = CellChange::new(self.transition);
        let (mut rest, mut guess) = (&mut *self.packed, self.slots.start);
        for slot in self.slots.clone() {
            let packed;
            (packed, rest) = rest.split_at_mut(self.by_slot.get(slot).len());
            let old_slot = now.slot_in(before, slot, guess);
            let old = old_slot.map_or(&[][..], |old_slot| before.entities.get(old_slot));
            find_steps(packed, old, before);
            if let Some(old_slot) = old_slot {
                change.compare(old_slot, slot, packed);
                guess = old_slot + 1;
            }
            for (&crop, Blocks { bytes, forms }) in self.crops.iter().zip(&mut self.blocks) {
                // No client holds a cell that has no old slot, so all will ask for it whole.
                let form = old_slot.map(|_| change.write([crop; 2], &mut bytes.items));
                forms.push(form.unwrap_or(form::NOTHING));
                bytes.end_slot();
            }
        }
    }
}

/// Gives each of a cell's entities its step from where it was.
#[inline]
fn find_steps(entities: &mut [Packed], old: &[Packed], before: &Contents) {
    let mut old = old.iter().peekable();
    for entity in entities {
        while old.next_if(|old| old.id < entity.id).is_some() {}
        let old = old.next_if(|old| old.id == entity.id).or_else(|| next_door(before, entity));
        old.inspect(|old| entity.step_from(old));
    }
}

/// An entity that is new to its cell, as it was in a watched cell beside it. It keeps its step, so
/// that its next move is as short as the others'.
#[cold]
fn next_door<'a>(before: &'a Contents, entity: &Packed) -> Option<&'a Packed> {
    Cell::beside(entity.at()).into_iter().find_map(|cell| {
        let held = before.entities.get(before.slot_of(cell)?);
        held.binary_search_by_key(&entity.id, |old| old.id).ok().map(|index| &held[index])
    })
}
