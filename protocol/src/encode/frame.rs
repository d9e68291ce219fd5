//! One tick, ready to be sent.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::blocks::Blocks;
use super::changes::{CellChange, Transition};
use super::contents::{Contents, Roster};
use super::crop::{Crop, Quarter, Window};
use super::{Unwatched, View, Viewer};
use crate::codec::{self, Cell, CellRect, form};
use crate::{EntityId, Vec2, json};

/// What stays the same from frame to frame.
pub(super) struct Setup {
    /// Tells one encoder's frames from another's, and is never 0.
    pub(super) serial: u64,
    pub(super) map: CellRect,
    pub(super) reach: i32,
    pub(super) json: Arc<json::Writer>,
}

impl Setup {
    pub(super) fn new(map: CellRect, reach: i32, json: Arc<json::Writer>) -> Self {
        static SERIALS: AtomicU64 = AtomicU64::new(1);
        Self { serial: SERIALS.fetch_add(1, Ordering::Relaxed), map, reach, json }
    }

    #[inline]
    pub(super) fn cells(&self, view: View) -> CellRect {
        match view {
            View::Around(centre) => self.map.around(centre, self.reach),
            View::Spanning(one, other) => {
                self.map.around(one, self.reach).spanning(self.map.around(other, self.reach))
            }
        }
    }

    /// What a view shows of a frame that is cropped.
    #[inline]
    pub(super) fn cropped(&self, view: View) -> Window {
        match view {
            View::Around(centre) => Window::around(self.map, centre, self.reach),
            View::Spanning(..) => Window::uncropped(self.cells(view)),
        }
    }
}

/// What a cursor needs to encode a cell whose crop has changed.
pub(super) struct Cropping {
    pub(super) before: Arc<Contents>,
    pub(super) new_details: Vec<EntityId>,
}

/// A form of each cell that few ticks need, made by whoever first asks.
struct OnDemand<T>(OnceLock<Box<[OnceLock<T>]>>);

impl<T> Default for OnDemand<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> OnDemand<T> {
    #[inline]
    fn get(&self, contents: &Contents, slot: usize, make: impl FnOnce() -> T) -> &T {
        let table = || (0..contents.slot_count()).map(|_| OnceLock::new()).collect();
        self.0.get_or_init(table)[slot].get_or_init(make)
    }
}

const JSON_LISTS: [&str; 4] = [r#","entities":"#, r#","events":"#, r#","bolts":"#, r#","doors":"#];

/// One tick's watched cells, for any number of connections on any threads.
pub struct Frame {
    pub(super) setup: Arc<Setup>,
    pub(super) contents: Arc<Contents>,
    roster: Roster,
    /// By crop, the blocks that lead here from the tick before, if that was encoded.
    pub(super) changes: Option<Vec<Blocks>>,
    cropping: Option<Cropping>,
    wholes: OnDemand<Box<[u8]>>,
    /// By crop.
    checksums: OnDemand<[u32; Crop::EACH.len()]>,
    /// The items of each of [`JSON_LISTS`] and then the areas, with commas between them.
    json: OnDemand<Box<[String; 5]>>,
}

impl Frame {
    pub(super) fn new(
        setup: Arc<Setup>,
        contents: Arc<Contents>,
        roster: Roster,
        changes: Option<Vec<Blocks>>,
        cropping: Option<Cropping>,
    ) -> Self {
        let (wholes, checksums, json) = Default::default();
        Self { setup, contents, roster, changes, cropping, wholes, checksums, json }
    }

    /// The tick that it shows.
    pub fn tick(&self) -> u32 {
        self.contents.tick
    }

    /// Whether a point is in a view.
    pub fn sees(&self, view: View, point: Vec2) -> bool {
        let crop = self.window(view).crop(Cell::at(point));
        crop.is_some_and(|crop| crop.shows(Quarter::at(Cell::spot_of(point))))
    }

    /// Replaces what `out` holds with a snapshot in the JSON form, which needs no cursor and is
    /// never cropped.
    pub fn write_json(&self, viewer: &Viewer, out: &mut String) -> Result<(), Unwatched> {
        let view = self.setup.cells(viewer.view);
        let rows = self.rows(view).collect::<Result<Vec<_>, _>>()?;
        let slots = rows
            .into_iter()
            .flat_map(|(_, slots)| slots)
            .map(|it| self.contents.slot_for(viewer.hero, it));
        let slots = Vec::from_iter(slots);
        out.clear();
        json::integer(out, r#"{"type":"snapshot","tick":"#, self.tick());
        json::integer(out, r#","ack":"#, viewer.ack);
        for (list, key) in JSON_LISTS.into_iter().enumerate() {
            let cells = slots.iter().map(|&slot| self.json(slot)[list].as_str());
            json::list(out, key, cells.filter(|items| !items.is_empty()), String::push_str);
        }
        if !self.contents.areas.items.is_empty() {
            let cells = slots.iter().map(|&slot| self.json(slot)[4].as_str());
            let mut areas = cells.filter(|items| !items.is_empty()).peekable();
            if areas.peek().is_some() {
                json::list(out, r#","areas":"#, areas, String::push_str);
            }
        }
        let patches = slots.iter().filter_map(|&slot| self.contents.patch(slot));
        if patches.clone().next().is_some() {
            json::list(out, r#","ground":"#, patches, |out, patch| json::patch(out, patch));
        }
        if let Some(own) = viewer.own.as_ref().filter(|own| own.mana.max > 0) {
            self.setup.json.mana(out, &own.mana, self.tick());
        }
        for (key, object) in [(r#","room":"#, &viewer.room), (r#","own":"#, &viewer.own_details)] {
            if let Some(object) = object {
                out.extend([key, object]);
            }
        }
        out.push('}');
        Ok(())
    }

    pub(super) fn into_roster(self) -> Roster {
        self.roster
    }

    #[inline]
    pub(super) fn window(&self, view: View) -> Window {
        match self.cropping {
            Some(_) => self.setup.cropped(view),
            None => Window::uncropped(self.setup.cells(view)),
        }
    }

    /// The number and the slots of each row of a view.
    #[inline]
    pub(super) fn rows(
        &self,
        view: CellRect,
    ) -> impl Iterator<Item = Result<(i32, Range<usize>), Unwatched>> {
        // Where most of the map is watched, a row's slots are a map's width after the last one's.
        let mut guess = 0;
        view.row_starts().map(move |start| {
            let first = self.contents.slot_near(start, guess).ok_or(Unwatched)?;
            guess = first + self.setup.map.columns as usize;
            let end = first + view.columns as usize;
            let last = Cell { column: start.column + view.columns - 1, ..start };
            (self.contents.cells.get(end - 1) == Some(&last))
                .then_some((start.row, first..end))
                .ok_or(Unwatched)
        })
    }

    /// Writes a cell's block for a client that held one crop of it, or none, and is to hold another.
    /// Returns its form.
    pub(super) fn write_block(
        &self,
        slot: usize,
        held: Option<Crop>,
        shown: Crop,
        out: &mut Vec<u8>,
    ) -> u8 {
        if let Some(changes) = self.changes.as_ref().filter(|_| held == Some(shown)) {
            out.extend_from_slice(changes[shown as usize].bytes.get(slot));
            return changes[shown as usize].forms[slot];
        }
        let (now, json) = (&*self.contents, &*self.setup.json);
        if let Some((held, Cropping { before, new_details })) = held.zip(self.cropping.as_ref())
            && let Some(old_slot) = now.slot_in(before, slot, slot)
        {
            let mut change = CellChange::new(&Transition { before, now, new_details, json });
            change.compare(old_slot, slot, now.entities.get(slot));
            return change.write([held, shown], out);
        }
        match shown {
            Crop::All => out.extend_from_slice(self.whole(slot)),
            _ => now.write_whole(json, slot, now.entities.get(slot), shown, out),
        }
        form::WHOLE
    }

    /// The block that gives all of a cell whole.
    fn whole(&self, slot: usize) -> &[u8] {
        self.wholes.get(&self.contents, slot, || {
            const BYTES_PER_ENTITY: usize = 12;
            let entities = self.contents.entities.get(slot);
            let mut out = Vec::with_capacity(8 + BYTES_PER_ENTITY * entities.len());
            self.contents.write_whole(&self.setup.json, slot, entities, Crop::All, &mut out);
            out.into()
        })
    }

    pub(super) fn checksum(&self, slot: usize, crop: Crop) -> u32 {
        self.checksums.get(&self.contents, slot, || {
            let mut sums = [codec::cell_checksum([], self.contents.doors.get(slot)); _];
            for entity in self.contents.entities.get(slot) {
                let (hash, quarter) = (entity.hash(), Quarter::at(entity.spot()));
                for (sum, crop) in sums.iter_mut().zip(Crop::EACH) {
                    *sum = sum.wrapping_add(hash * u32::from(crop.shows(quarter)));
                }
            }
            sums
        })[crop as usize]
    }

    fn json(&self, slot: usize) -> &[String; 5] {
        self.json.get(&self.contents, slot, || {
            let (now, writer) = (&self.contents, &self.setup.json);
            let mut lists: Box<[String; 5]> = Box::default();
            let [entities, events, bolts, doors, areas] = &mut *lists;
            json::separated(entities, self.roster.of(slot), |out, entity| {
                let name = now.name_of(entity.id, entity.kind, writer);
                writer.entity(out, entity, name, now.details.get(entity.id));
                writer.close_entity(out, now.statuses.of(entity.id), now.tick);
            });
            json::separated(events, now.events.get(slot), |out, it| writer.event(out, it));
            json::separated(bolts, now.bolts.get(slot), |out, it| writer.bolt(out, it, now.tick));
            json::separated(doors, now.doors.get(slot), json::door);
            json::separated(areas, now.areas.get(slot), |out, it| writer.area(out, it, now.tick));
            lists
        })
    }
}

impl std::fmt::Debug for Frame {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Frame").field("tick", &self.tick()).finish_non_exhaustive()
    }
}
