//! What changed in each cell since the tick before.

use super::frame::Contents;
use crate::Entity;
use crate::codec::{self, Cell, Packed, Write, move_code};

/// Fills in `now.packed` and `now.changes`. `before` is the tick before, if it was encoded.
pub(super) fn encode(before: Option<&Contents>, now: &mut Contents) {
    let nothing = Contents::default();
    let before = before.unwrap_or(&nothing);
    let mut changes = std::mem::take(&mut now.changes);
    changes.clear();
    now.packed.clear();
    let mut arrivals = Vec::new();
    let mut old_cells = before.cells.iter().copied().enumerate().peekable();
    for slot in 0..now.cells.len() {
        let cell = now.cells[slot];
        while old_cells.next_if(|&(_, old)| old < cell).is_some() {}
        match old_cells.next_if(|&(_, old)| old == cell) {
            Some((old_slot, _)) => changes.items.block(false, |out| {
                let cell = CellChange { before, old_slot, slot };
                cell.write(now, &mut arrivals, out);
            }),
            // No client holds this cell, so all will ask for it whole.
            None => {
                now.packed.extend(now.entities.get(slot).iter().map(|it| Packed::new(it, None)))
            }
        }
        changes.end_slot();
    }
    now.changes = changes;
}

/// A cell that is watched in two ticks running.
struct CellChange<'a> {
    before: &'a Contents,
    old_slot: usize,
    slot: usize,
}

impl CellChange<'_> {
    fn write(&self, now: &mut Contents, arrivals: &mut Vec<usize>, out: &mut Vec<u8>) {
        let start = out.len();
        self.write_moves(now, arrivals, out);
        now.write_arrivals(arrivals.iter().copied(), out);

        let old_doors = self.before.doors.get(self.old_slot);
        for (index, door) in now.doors.get(self.slot).iter().enumerate() {
            if old_doors.get(index) != Some(door) {
                codec::write_door(door, out);
            }
        }
        let old_bolts = self.before.bolts.get(self.old_slot);
        for bolt in now.bolts.get(self.slot) {
            if old_bolts.binary_search_by_key(&bolt.id, |old| old.id).is_err() {
                codec::write_bolt(bolt, now.tick, out);
            }
        }
        now.events.get(self.slot).iter().for_each(|event| codec::write_event(event, out));

        // Every move but the first kind has data, so a block this short says nothing.
        if out.len() == start + self.before.packed(self.old_slot).len().div_ceil(4) {
            out.truncate(start);
        }
    }

    /// Walks the old and the new entities together, by rising id. Those that are new are left in
    /// `arrivals`, as indexes into `now.packed`.
    fn write_moves(&self, now: &mut Contents, arrivals: &mut Vec<usize>, out: &mut Vec<u8>) {
        let old = self.before.packed(self.old_slot);
        let mut entities = now.entities.get(self.slot).iter().peekable();
        let packed = &mut now.packed;
        arrivals.clear();
        let mut add = |entity: &Entity, packed: &mut Vec<Packed>| {
            arrivals.push(packed.len());
            packed.push(arrive(self.before, entity));
        };

        let codes = out.len();
        out.resize(codes + old.len().div_ceil(4), move_code::SAME);
        for (index, old) in old.iter().enumerate() {
            while let Some(entity) = entities.next_if(|entity| entity.id < old.id) {
                add(entity, packed);
            }
            let code = match entities.next_if(|entity| entity.id == old.id) {
                Some(entity) => {
                    let new = Packed::new(entity, Some(old));
                    packed.push(new);
                    new.write_move(old, out)
                }
                None => Packed::write_removal(out),
            };
            out[codes + index / 4] |= code << (index % 4 * 2);
        }
        entities.for_each(|entity| add(entity, packed));
    }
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
