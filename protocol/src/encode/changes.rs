//! What changed in a cell since the tick before.

use super::contents::Contents;
use crate::codec::{self, Cell, MoveWriter, Packed, Write, form};
use crate::{Bolt, EntityId, Event, EventKind, json};

/// Two ticks running.
#[derive(Clone, Copy)]
pub(super) struct Transition<'a> {
    pub(super) before: &'a Contents,
    pub(super) now: &'a Contents,
    /// The entities, in any cell, whose details have changed.
    pub(super) new_details: &'a [EntityId],
    pub(super) json: &'a json::Writer,
}

/// A cell that is watched in both.
pub(super) struct CellChange<'a> {
    pub(super) ticks: &'a Transition<'a>,
    pub(super) old_slot: usize,
    pub(super) slot: usize,
    /// Those that it has now, which are still to be given their steps.
    pub(super) entities: &'a mut [Packed],
    /// Room for the indexes of those that are new to it.
    pub(super) arrivals: &'a mut Vec<usize>,
}

impl CellChange<'_> {
    /// Writes the cell's block, and returns its form.
    #[inline]
    pub(super) fn write(mut self, out: &mut Vec<u8>) -> u8 {
        let start = out.len();
        let mut moves = MoveWriter::new(out);
        self.write_moves(&mut moves);
        let any_changed = moves.finish();
        if self.has_lost_a_bolt() {
            out.truncate(start);
            self.ticks.now.write_whole(self.ticks.json, self.slot, self.entities, out);
            return form::WHOLE;
        }
        let moves_end = out.len();
        out.sized(|out| self.write_records(out));
        if out.len() > moves_end + 1 {
            return form::MOVES_AND_RECORDS;
        }
        let (end, form) =
            if any_changed { (moves_end, form::MOVES) } else { (start, form::NOTHING) };
        out.truncate(end);
        form
    }

    /// Whether a bolt has gone from sight, or its shooter has, in a way that no record can tell.
    fn has_lost_a_bolt(&self) -> bool {
        let Transition { before, now, .. } = *self.ticks;
        let (old_bolts, bolts) = (before.bolts.get(self.old_slot), now.bolts.get(self.slot));
        if old_bolts.is_empty() || old_bolts == bolts {
            return false;
        }
        let stopped = |event: &Event| match event.kind {
            EventKind::BoltEnd { bolt } => Some(bolt),
            _ => None,
        };
        let mut ended = Vec::from_iter(now.events.get(self.slot).iter().filter_map(stopped));
        ended.sort_unstable();
        old_bolts.iter().any(|old| match bolts.binary_search_by_key(&old.id, |it| it.id) {
            Ok(index) => bolts[index].by != old.by,
            Err(_) => {
                now.tick.saturating_sub(old.launched) < old.ticks
                    && Cell::at(old.at(now.tick)) == Cell::at(old.at(before.tick))
                    && ended.binary_search(&old.id).is_err()
            }
        })
    }

    fn write_records(&self, out: &mut Vec<u8>) {
        let Transition { before, now, new_details, json } = *self.ticks;
        now.write_arrivals(json, self.arrivals.iter().map(|&index| &self.entities[index]), out);
        // An arrival's details and named effects have come with it.
        let was_here = |index: usize| self.arrivals.binary_search(&index).is_err();
        if !new_details.is_empty() {
            for (index, &Packed { id, .. }) in self.entities.iter().enumerate() {
                if new_details.binary_search(&id).is_ok() && was_here(index) {
                    codec::write_details(id, now.details.get(id), out);
                }
            }
        }
        if !(now.statuses.is_empty() && before.statuses.is_empty()) {
            for (index, &Packed { id, .. }) in self.entities.iter().enumerate() {
                if now.statuses.of(id) != before.statuses.of(id) && was_here(index) {
                    codec::write_statuses(id, now.statuses.of(id), now.tick, out);
                }
            }
        }

        if let Some(patch) = now.patch(self.slot)
            && before.patch(self.old_slot) != Some(patch)
        {
            patch.write(out);
        }
        let old_doors = before.doors.get(self.old_slot);
        for (index, door) in now.doors.get(self.slot).iter().enumerate() {
            if old_doors.get(index) != Some(door) {
                codec::write_door(now.cell(self.slot), door, out);
            }
        }
        let old_bolts = before.bolts.get(self.old_slot);
        for bolt in now.bolts.get(self.slot) {
            let held = old_bolts.binary_search_by_key(&bolt.id, |old| old.id);
            if !held.is_ok_and(|index| flies_as(&old_bolts[index], bolt, now.tick)) {
                codec::write_bolt(bolt, now.tick, out);
            }
        }
        self.write_areas(out);
        now.events.get(self.slot).iter().for_each(|event| codec::write_event(event, out));
    }

    fn write_areas(&self, out: &mut Vec<u8>) {
        let Transition { before, now, .. } = *self.ticks;
        let mut old = before.areas.get(self.old_slot).iter().peekable();
        for area in now.areas.get(self.slot) {
            while let Some(gone) = old.next_if(|old| old.id < area.id) {
                codec::write_area_gone(gone.id, out);
            }
            if old.next_if(|old| old.id == area.id) != Some(area) {
                codec::write_area(area, now.tick, out);
            }
        }
        old.for_each(|gone| codec::write_area_gone(gone.id, out));
    }

    /// Walks the old and the new entities together, by rising id.
    #[inline]
    fn write_moves(&mut self, moves: &mut MoveWriter) {
        let before = self.ticks.before;
        let mut old = before.entities.get(self.old_slot).iter().peekable();
        self.arrivals.clear();
        for (index, entity) in self.entities.iter_mut().enumerate() {
            while old.next_if(|old| old.id < entity.id).is_some() {
                moves.leave();
            }
            if let Some(old) = old.next_if(|old| old.id == entity.id) {
                entity.step_from(old);
                entity.write_move(old, moves);
            } else {
                next_door(before, entity).inspect(|old| entity.step_from(old));
                self.arrivals.push(index);
            }
        }
        old.for_each(|_| moves.leave());
    }
}

/// Whether a client that holds `old` needs no word of `new`. A bolt whose start is a secret is told
/// as starting afresh in every tick, with more ticks than it will use.
fn flies_as(old: &Bolt, new: &Bolt, tick: u32) -> bool {
    old == new || (old.at(tick), old.step, old.ticks) == (new.at(tick), new.step, new.ticks)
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
