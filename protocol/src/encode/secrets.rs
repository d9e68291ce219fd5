//! What one player alone is told.
//!
//! A cell in which that differs from what the others are told gets a *variant*: one more slot,
//! after those of the watched cells. The player's cursor copies it in place of the shared one, so
//! a client needs no more than the usual records, and only those few cells are encoded twice.

use super::InterestSet;
use super::bins::{Bins, Entry};
use super::contents::{Contents, Roster, Variant};
use crate::codec::{Cell, CellRect};
use crate::{Area, Bolt, Entity, EntityId, Event, Vec2};

/// One player's secrets. Each pair is what the others are told, if anything, and what it is told
/// instead.
#[derive(Clone, Debug, Default)]
pub struct Secrets {
    /// Entities that the others are not sent.
    pub entities: Vec<Entity>,
    /// In order.
    pub events: Vec<(Option<Event>, Event)>,
    /// In any order.
    pub bolts: Vec<(Option<Bolt>, Bolt)>,
    /// In any order.
    pub areas: Vec<(Option<Area>, Area)>,
}

/// The player of a hero, the cells that it sees, and its secrets.
pub(super) type Confidant = (EntityId, CellRect, Secrets);

/// Adds the variants to contents whose watched cells have been filled.
pub(super) fn add_variants(
    now: &mut Contents,
    roster: &mut Roster,
    mut confidants: Vec<Confidant>,
    watched: &InterestSet,
    map: CellRect,
) {
    confidants.sort_unstable_by_key(|(hero, ..)| *hero);
    for (hero, view, secrets) in confidants {
        let tick = now.tick;
        let first = roster.all.len();
        roster.all.extend(secrets.entities.iter().map(|it| Entity { at: map.clamp(it.at), ..*it }));
        let entities =
            (first..).zip(&secrets.entities).map(|(index, it)| (None, Entry::new(it.id.0, index)));
        let entities = Changes::new(entities, view, |it| roster.all[it.index()].at);
        let events = Changes::new(secrets.events, view, |it| map.move_in(&mut it.at));
        let bolts = Changes::new(secrets.bolts, view, |it| it.at(tick));
        let areas = Changes::new(secrets.areas, view, |it| map.move_in(&mut it.at));

        let cells = entities.cells().chain(events.cells()).chain(bolts.cells());
        let mut cells = Vec::from_iter(cells.chain(areas.cells()));
        cells.sort_unstable();
        cells.dedup();
        for cell in cells {
            let Some(original) = watched.slot(cell.corner()) else { continue };
            let slots = [original as usize, now.slot_count()];
            entities.apply(cell, &mut roster.by_slot, slots).sort_unstable();
            events.apply(cell, &mut now.events, slots);
            bolts.apply(cell, &mut now.bolts, slots).sort_by_key(|it| it.id);
            areas.apply(cell, &mut now.areas, slots).sort_by_key(|it| it.id);
            now.doors.copy_slot(slots, |_, _| {});
            if !now.patches.is_empty() {
                now.patches.push(now.patches[original as usize].clone());
            }
            now.variants.push(Variant { hero, cell });
        }
    }
}

/// For a cell, what to take out of its list and what to put in that one's place.
struct Changes<T>(Vec<(Cell, Option<T>, Option<T>)>);

impl<T: Copy + PartialEq> Changes<T> {
    fn new(
        pairs: impl IntoIterator<Item = (Option<T>, T)>,
        view: CellRect,
        place: impl Fn(&mut T) -> Vec2,
    ) -> Self {
        let mut changes = Vec::new();
        for (mut old, mut new) in pairs {
            let cell = Cell::at(place(&mut new));
            match old.as_mut().map(|old| Cell::at(place(old))) {
                Some(other) if other != cell => {
                    changes.extend([(other, old, None), (cell, None, Some(new))]);
                }
                _ => changes.push((cell, old, Some(new))),
            }
        }
        changes.retain(|&(cell, ..)| view.index_of(cell).is_some());
        Self(changes)
    }

    fn cells(&self) -> impl Iterator<Item = Cell> {
        self.0.iter().map(|&(cell, ..)| cell)
    }

    /// Copies the first slot's list to the second, with the changes, and returns the copy.
    fn apply<'a>(&self, cell: Cell, bins: &'a mut Bins<T>, slots: [usize; 2]) -> &'a mut [T] {
        bins.copy_slot(slots, |items, start| {
            for &(_, old, new) in self.0.iter().filter(|(other, ..)| *other == cell) {
                let found = old.and_then(|old| items[start..].iter().position(|it| *it == old));
                match found.map(|offset| start + offset) {
                    Some(index) => drop(items.splice(index..=index, new)),
                    None => items.extend(new),
                }
            }
        })
    }
}
