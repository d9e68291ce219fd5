//! What changed in a cell since the tick before.

use std::hint::select_unpredictable;

use super::contents::Contents;
use super::crop::{Crop, Quarter};
use crate::codec::{self, Cell, Move, Moves, Packed, Write, form};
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

/// The changes of one cell at a time. They are found once, and then written for each crop.
pub(super) struct CellChange<'a> {
    ticks: Transition<'a>,
    old_slot: usize,
    slot: usize,
    entities: &'a [Packed],
    /// One for each entity that the cell held.
    moves: Vec<(Passage, Move)>,
    move_bytes: Moves,
    /// One for each of `entities`.
    passages: Vec<Passage>,
    /// Whether any is new to its quarter.
    has_crossings: bool,
    /// Room for the indexes of those that one block adds.
    arrivals: Vec<u32>,
    /// The records of the ground, doors, bolts and areas, which are never cropped.
    uncropped: Vec<u8>,
    has_lost_a_bolt: bool,
}

/// Where in a cell an entity was, and is.
#[derive(Clone, Copy)]
struct Passage {
    from: Quarter,
    to: Quarter,
}

impl<'a> CellChange<'a> {
    pub(super) fn new(ticks: &Transition<'a>) -> Self {
        Self {
            ticks: *ticks,
            old_slot: 0,
            slot: 0,
            entities: &[],
            moves: Vec::new(),
            move_bytes: Moves::default(),
            passages: Vec::new(),
            has_crossings: false,
            arrivals: Vec::new(),
            uncropped: Vec::new(),
            has_lost_a_bolt: false,
        }
    }

    /// Turns to a cell that is watched in both ticks, and now has these entities.
    #[inline]
    pub(super) fn compare(&mut self, old_slot: usize, slot: usize, entities: &'a [Packed]) {
        (self.old_slot, self.slot, self.entities) = (old_slot, slot, entities);
        self.find_moves();
        self.has_lost_a_bolt = self.find_lost_bolt();
        let mut uncropped = std::mem::take(&mut self.uncropped);
        uncropped.clear();
        self.write_uncropped(&mut uncropped);
        self.uncropped = uncropped;
    }

    /// Writes the block for a client that held one crop and is to hold another. Returns its form.
    #[inline]
    pub(super) fn write(&mut self, [held, shown]: [Crop; 2], out: &mut Vec<u8>) -> u8 {
        let Transition { now, json, .. } = self.ticks;
        if self.has_lost_a_bolt {
            now.write_whole(json, self.slot, self.entities, shown, out);
            return form::WHOLE;
        }
        let start = out.len();
        let moves = self.moves.iter().map(|(Passage { from, to }, change)| {
            let change = select_unpredictable(shown.shows(*to), change, &Move::LEAVE);
            *select_unpredictable(held.shows(*from), change, &Move::UNSEEN)
        });
        let any_changed = !self.moves.is_empty() && self.move_bytes.write(moves, out);
        let moves_end = out.len();
        out.sized(|out| self.write_records([held, shown], out));
        if out.len() > moves_end + 1 {
            return form::MOVES_AND_RECORDS;
        }
        let (end, form) =
            if any_changed { (moves_end, form::MOVES) } else { (start, form::NOTHING) };
        out.truncate(end);
        form
    }

    /// Walks the old and the new entities together, by rising id.
    #[inline]
    fn find_moves(&mut self) {
        let Self { moves, move_bytes: bytes, passages, has_crossings, .. } = self;
        moves.clear();
        passages.clear();
        *has_crossings = false;
        bytes.begin(self.entities.len());
        moves.reserve(self.entities.len());
        passages.reserve(self.entities.len());
        let quarter = |entity: &Packed| Quarter::at(entity.spot());
        let leaving = |old| Passage { from: quarter(old), to: Quarter::NONE };
        let mut old = self.ticks.before.entities.get(self.old_slot).iter().peekable();
        for entity in self.entities {
            while let Some(gone) = old.next_if(|old| old.id < entity.id) {
                moves.push((leaving(gone), bytes.leave()));
            }
            let mut passage = Passage { from: Quarter::NONE, to: quarter(entity) };
            if let Some(old) = old.next_if(|old| old.id == entity.id) {
                passage.from = quarter(old);
                moves.push((passage, entity.move_from(old, bytes)));
            }
            *has_crossings |= passage.from != passage.to;
            passages.push(passage);
        }
        old.for_each(|gone| moves.push((leaving(gone), bytes.leave())));
        bytes.end();
    }

    #[inline]
    fn write_records(&mut self, [held, shown]: [Crop; 2], out: &mut Vec<u8>) {
        let Transition { before, now, new_details, json } = self.ticks;
        if self.has_crossings || held != shown {
            self.arrivals.resize(self.passages.len(), 0);
            let mut count = 0;
            for (index, passage) in (0..).zip(&self.passages) {
                self.arrivals[count] = index;
                count += usize::from(shown.shows(passage.to) & !held.shows(passage.from));
            }
            let arrivals = self.arrivals[..count].iter().map(|&it| &self.entities[it as usize]);
            now.write_arrivals(json, arrivals, out);
        }
        // An arrival's details and named effects have come with it.
        let kept = || {
            let all = self.entities.iter().zip(&self.passages);
            all.filter(|(_, it)| held.shows(it.from) && shown.shows(it.to)).map(|(it, _)| it.id)
        };
        if !new_details.is_empty() {
            for id in kept().filter(|id| new_details.binary_search(id).is_ok()) {
                codec::write_details(id, now.details.get(id), out);
            }
        }
        if !(now.statuses.is_empty() && before.statuses.is_empty()) {
            for id in kept().filter(|&id| now.statuses.of(id) != before.statuses.of(id)) {
                codec::write_statuses(id, now.statuses.of(id), now.tick, out);
            }
        }
        if !self.uncropped.is_empty() {
            out.extend_from_slice(&self.uncropped);
        }
        now.write_events(self.slot, shown, out);
    }

    /// Whether a bolt has gone from sight, or its shooter has, in a way that no record can tell.
    fn find_lost_bolt(&self) -> bool {
        let Transition { before, now, .. } = self.ticks;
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

    fn write_uncropped(&self, out: &mut Vec<u8>) {
        let Transition { before, now, .. } = self.ticks;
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
}

/// Whether a client that holds `old` needs no word of `new`. A bolt whose start is a secret is told
/// as starting afresh in every tick, with more ticks than it will use.
fn flies_as(old: &Bolt, new: &Bolt, tick: u32) -> bool {
    old == new || (old.at(tick), old.step, old.ticks) == (new.at(tick), new.step, new.ticks)
}
