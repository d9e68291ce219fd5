//! What changed in each cell since the tick before.

use super::frame::Contents;
use crate::codec::{self, Cell, MoveWriter, Packed, Write, form};
use crate::{Bolt, Entity, EntityId, Event, EventKind, json};

/// Fills in `now.packed`, `changes` and `forms`. `before` is the tick before, if it was encoded.
pub(super) fn encode(before: Option<&Contents>, now: &mut Contents, json: &json::Writer) {
    now.follows = before.is_some();
    let nothing = Contents::default();
    let before = before.unwrap_or(&nothing);
    let mut changes = std::mem::take(&mut now.changes);
    changes.clear();
    now.packed.clear();
    now.forms.clear();
    let mut arrivals = Vec::new();
    let new_details = &now.details.changed_since(&before.details);
    let mut old_cells = before.cells.iter().copied().enumerate().peekable();
    for slot in 0..now.slot_count() {
        let old_slot = match now.cells.get(slot) {
            Some(&cell) => {
                while old_cells.next_if(|&(_, old)| old < cell).is_some() {}
                old_cells.next_if(|&(_, old)| old == cell).map(|(old_slot, _)| old_slot)
            }
            None => before.slot_of(now.variants[slot - now.cells.len()]),
        };
        let form = match old_slot {
            Some(old_slot) => {
                let change = CellChange { before, old_slot, slot, new_details, json };
                change.write(now, &mut arrivals, &mut changes.items)
            }
            // No client holds this cell, so all will ask for it whole.
            None => {
                now.packed.extend(now.entities.get(slot).iter().map(|it| Packed::new(it, None)));
                form::NOTHING
            }
        };
        now.forms.push(form);
        changes.end_slot();
    }
    now.changes = changes;
}

/// A cell that is watched in two ticks running.
struct CellChange<'a> {
    before: &'a Contents,
    old_slot: usize,
    slot: usize,
    /// The entities, in any cell, whose details have changed.
    new_details: &'a [EntityId],
    json: &'a json::Writer,
}

impl CellChange<'_> {
    /// Writes the cell's block, and returns its form.
    fn write(&self, now: &mut Contents, arrivals: &mut Vec<usize>, out: &mut Vec<u8>) -> u8 {
        let start = out.len();
        let mut moves = MoveWriter::new(out);
        self.write_moves(now, arrivals, &mut moves);
        let any_changed = moves.finish();
        if self.has_lost_a_bolt(now) {
            out.truncate(start);
            now.write_whole(self.json, self.slot, out);
            return form::WHOLE;
        }
        let moves_end = out.len();
        out.sized(|out| self.write_records(now, arrivals, out));
        if out.len() > moves_end + 1 {
            return form::MOVES_AND_RECORDS;
        }
        let (end, form) =
            if any_changed { (moves_end, form::MOVES) } else { (start, form::NOTHING) };
        out.truncate(end);
        form
    }

    /// Whether a bolt has gone from sight, or its shooter has, in a way that no record can tell.
    fn has_lost_a_bolt(&self, now: &Contents) -> bool {
        let (old_bolts, bolts) = (self.before.bolts.get(self.old_slot), now.bolts.get(self.slot));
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
                    && Cell::at(old.at(now.tick)) == Cell::at(old.at(self.before.tick))
                    && ended.binary_search(&old.id).is_err()
            }
        })
    }

    fn write_records(&self, now: &Contents, arrivals: &[usize], out: &mut Vec<u8>) {
        now.write_arrivals(self.json, arrivals.iter().copied(), out);
        if !self.new_details.is_empty() {
            self.write_new_details(now, arrivals, out);
        }
        if !(now.statuses.is_empty() && self.before.statuses.is_empty()) {
            self.write_new_statuses(now, arrivals, out);
        }

        if let Some(patch) = now.patch(self.slot)
            && self.before.patch(self.old_slot) != Some(patch)
        {
            patch.write(out);
        }
        let old_doors = self.before.doors.get(self.old_slot);
        for (index, door) in now.doors.get(self.slot).iter().enumerate() {
            if old_doors.get(index) != Some(door) {
                codec::write_door(now.cell(self.slot), door, out);
            }
        }
        let old_bolts = self.before.bolts.get(self.old_slot);
        for bolt in now.bolts.get(self.slot) {
            let held = old_bolts.binary_search_by_key(&bolt.id, |old| old.id);
            if !held.is_ok_and(|index| flies_as(&old_bolts[index], bolt, now.tick)) {
                codec::write_bolt(bolt, now.tick, out);
            }
        }
        self.write_areas(now, out);
        now.events.get(self.slot).iter().for_each(|event| codec::write_event(event, out));
    }

    /// For those that were here already. An arrival's details come with it.
    fn write_new_details(&self, now: &Contents, arrivals: &[usize], out: &mut Vec<u8>) {
        for index in now.entities.range(self.slot..self.slot + 1) {
            let id = now.packed[index].id;
            if self.new_details.binary_search(&id).is_ok()
                && arrivals.binary_search(&index).is_err()
            {
                codec::write_details(id, now.details.of(id), out);
            }
        }
    }

    /// Likewise only for those that were here already.
    fn write_new_statuses(&self, now: &Contents, arrivals: &[usize], out: &mut Vec<u8>) {
        for index in now.entities.range(self.slot..self.slot + 1) {
            let id = now.packed[index].id;
            let statuses = now.statuses.of(id);
            if statuses != self.before.statuses.of(id) && arrivals.binary_search(&index).is_err() {
                codec::write_statuses(id, statuses, now.tick, out);
            }
        }
    }

    fn write_areas(&self, now: &Contents, out: &mut Vec<u8>) {
        let mut old = self.before.areas.get(self.old_slot).iter().peekable();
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

    /// Walks the old and the new entities together, by rising id. Those that are new are left in
    /// `arrivals`, as indexes into `now.packed`.
    fn write_moves(&self, now: &mut Contents, arrivals: &mut Vec<usize>, moves: &mut MoveWriter) {
        let old = self.before.packed(self.old_slot);
        let mut entities = now.entities.get(self.slot).iter().peekable();
        let packed = &mut now.packed;
        arrivals.clear();
        let mut add = |entity: &Entity, packed: &mut Vec<Packed>| {
            arrivals.push(packed.len());
            packed.push(arrive(self.before, entity));
        };

        for old in old {
            while let Some(entity) = entities.next_if(|entity| entity.id < old.id) {
                add(entity, packed);
            }
            match entities.next_if(|entity| entity.id == old.id) {
                Some(entity) => {
                    let new = Packed::new(entity, Some(old));
                    packed.push(new);
                    new.write_move(old, moves);
                }
                None => moves.leave(),
            }
        }
        entities.for_each(|entity| add(entity, packed));
    }
}

/// Whether a client that holds `old` needs no word of `new`. A bolt whose start is a secret is told
/// as starting afresh in every tick, with more ticks than it will use.
fn flies_as(old: &Bolt, new: &Bolt, tick: u32) -> bool {
    old == new || (old.at(tick), old.step, old.ticks) == (new.at(tick), new.step, new.ticks)
}

/// Packs an entity that is new to its cell. If it walked in from a watched cell it keeps its
/// step, so that its next move is as short as the others'.
fn arrive(before: &Contents, entity: &Entity) -> Packed {
    let old = Cell::beside(entity.at).into_iter().find_map(|cell| {
        let held = before.packed(before.cells.binary_search(&cell).ok()?);
        held.binary_search_by_key(&entity.id, |old| old.id).ok().map(|index| &held[index])
    });
    Packed::new(entity, old)
}
