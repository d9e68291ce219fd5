//! What the watched cells hold in one tick.

use std::sync::Arc;

use super::bins::{Bins, Entry};
use super::crop::{Crop, Quarter};
use super::labels::{Statuses, Texts};
use crate::codec::{self, Cell, Packed, Patch, Write, cell_tag};
use crate::{Area, Bolt, DoorTile, Entity, EntityId, Event, EventKind, json};

/// One cell as one hero's player is sent it. Variants are kept in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Variant {
    pub(super) hero: EntityId,
    pub(super) cell: Cell,
}

/// The watched cells, by slot. It is all that an encoder keeps of a tick.
#[derive(Default)]
pub(super) struct Contents {
    pub(super) tick: u32,
    pub(super) cells: Vec<Cell>,
    /// Their slots follow those of `cells`.
    pub(super) variants: Vec<Variant>,
    /// By rising id in each slot, as replicas hold them.
    pub(super) entities: Bins<Packed>,
    pub(super) names: Texts,
    pub(super) details: Texts,
    pub(super) statuses: Statuses,
    pub(super) events: Bins<Event>,
    pub(super) bolts: Bins<Bolt>,
    pub(super) doors: Bins<DoorTile>,
    /// Empty while the ground is as the map says.
    pub(super) patches: Vec<Option<Arc<Patch>>>,
    pub(super) areas: Bins<Area>,
}

/// A tick's entities as they were given, for the JSON form.
pub(super) struct Roster {
    pub(super) all: Vec<Entity>,
    /// Those of each slot, with their ids as keys.
    pub(super) by_slot: Bins<Entry>,
}

impl Roster {
    #[inline]
    pub(super) fn of(&self, slot: usize) -> impl Iterator<Item = &Entity> {
        self.by_slot.get(slot).iter().map(|entry| &self.all[entry.index()])
    }
}

impl Contents {
    pub(super) fn slot_count(&self) -> usize {
        self.cells.len() + self.variants.len()
    }

    pub(super) fn cell(&self, slot: usize) -> Cell {
        *self.cells.get(slot).unwrap_or_else(|| &self.variants[slot - self.cells.len()].cell)
    }

    #[inline]
    pub(super) fn slot_of(&self, cell: Cell) -> Option<usize> {
        self.cells.binary_search_by_key(&cell.rank(), |it| it.rank()).ok()
    }

    /// The same, but `guess` is tried first.
    #[inline]
    pub(super) fn slot_near(&self, cell: Cell, guess: usize) -> Option<usize> {
        if self.cells.get(guess) == Some(&cell) { Some(guess) } else { self.slot_of(cell) }
    }

    fn slot_of_variant(&self, variant: Variant) -> Option<usize> {
        Some(self.cells.len() + self.variants.binary_search(&variant).ok()?)
    }

    /// The slot that the cell or variant in `slot` had in another tick. `guess` is tried first.
    #[inline]
    pub(super) fn slot_in(&self, other: &Self, slot: usize, guess: usize) -> Option<usize> {
        match self.cells.get(slot) {
            Some(&cell) => other.slot_near(cell, guess),
            None => other.slot_of_variant(self.variants[slot - self.cells.len()]),
        }
    }

    /// The cells that have a variant for a hero's player, in order.
    pub(super) fn varied_cells(&self, hero: Option<EntityId>) -> impl Iterator<Item = Cell> {
        let first = self.variants.partition_point(|it| Some(it.hero) < hero);
        self.variants[first..].iter().take_while(move |it| Some(it.hero) == hero).map(|it| it.cell)
    }

    /// What a hero's player is sent in place of a watched cell's slot.
    #[inline]
    pub(super) fn slot_for(&self, hero: Option<EntityId>, slot: usize) -> usize {
        let variant = |hero| self.slot_of_variant(Variant { hero, cell: self.cells[slot] });
        hero.filter(|_| !self.variants.is_empty()).and_then(variant).unwrap_or(slot)
    }

    #[inline]
    pub(super) fn patch(&self, slot: usize) -> Option<&Arc<Patch>> {
        self.patches.get(slot)?.as_ref()
    }

    /// Asks the kind first, which spares most entities a search.
    pub(super) fn name_of(&self, id: EntityId, kind: u16, json: &json::Writer) -> Option<&str> {
        json.is_hero(kind).then(|| self.names.get(id))?
    }

    /// Writes the block that gives a cell whole. `entities` are those of its slot.
    pub(super) fn write_whole(
        &self,
        json: &json::Writer,
        slot: usize,
        entities: &[Packed],
        crop: Crop,
        out: &mut Vec<u8>,
    ) {
        out.sized(|out| {
            let shown = entities.iter().filter(|it| crop.shows(Quarter::at(it.spot())));
            self.write_arrivals(json, shown, out);
            self.patch(slot).inspect(|patch| patch.write(out));
            self.doors.get(slot).iter().for_each(|it| codec::write_door(self.cell(slot), it, out));
            self.bolts.get(slot).iter().for_each(|bolt| codec::write_bolt(bolt, self.tick, out));
            self.areas.get(slot).iter().for_each(|area| codec::write_area(area, self.tick, out));
            self.write_events(slot, crop, out);
        });
    }

    /// Writes the records that add entities, with their names, details and named effects.
    #[inline]
    pub(super) fn write_arrivals<'a>(
        &self,
        json: &json::Writer,
        arrivals: impl Iterator<Item = &'a Packed> + Clone,
        out: &mut Vec<u8>,
    ) {
        let mut arrivals = arrivals.peekable();
        if arrivals.peek().is_none() {
            return;
        }
        out.record(cell_tag::ENTITIES, |out| arrivals.clone().for_each(|it| it.write_new(out)));
        for entity in arrivals {
            if let Some(name) = self.name_of(entity.id, entity.kind(), json) {
                codec::write_name(entity.id, name, out);
            }
            if let details @ Some(_) = self.details.get(entity.id) {
                codec::write_details(entity.id, details, out);
            }
            if let statuses @ [_, ..] = self.statuses.of(entity.id) {
                codec::write_statuses(entity.id, statuses, self.tick, out);
            }
        }
    }

    /// Bolts are not cropped, so neither are their ends.
    #[inline]
    pub(super) fn write_events(&self, slot: usize, crop: Crop, out: &mut Vec<u8>) {
        for event in self.events.get(slot) {
            if crop.shows(Quarter::at(Cell::spot_of(event.at)))
                || matches!(event.kind, EventKind::BoltEnd { .. })
            {
                codec::write_event(event, out);
            }
        }
    }
}
