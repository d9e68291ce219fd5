//! One tick, ready to be sent.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::bins::Bins;
use super::labels::{DetailsById, Names, Statuses};
use super::secrets::Variant;
use super::{Unwatched, View, Viewer};
use crate::codec::{self, Cell, CellRect, Packed, Patch, Write, cell_tag};
use crate::{Area, Bolt, DoorTile, Entity, EntityId, Event, Vec2, json};

/// What stays the same from frame to frame.
pub(super) struct Setup {
    /// Tells one encoder's frames from another's, and is never 0.
    pub(super) serial: u64,
    pub(super) map: CellRect,
    pub(super) reach: i32,
    pub(super) json: json::Writer,
}

impl Setup {
    pub(super) fn new(map: CellRect, reach: i32, json: json::Writer) -> Self {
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
}

/// What the watched cells hold in one tick, by slot.
#[derive(Default)]
pub(super) struct Contents {
    pub(super) tick: u32,
    /// Whether `changes` lead here from a frame of the tick before.
    pub(super) follows: bool,
    pub(super) cells: Vec<Cell>,
    /// Their slots follow those of `cells`.
    pub(super) variants: Vec<Variant>,
    pub(super) entities: Bins<Entity>,
    /// The same entities in the same order, as replicas hold them.
    pub(super) packed: Vec<Packed>,
    pub(super) names: Names,
    pub(super) details: DetailsById,
    pub(super) statuses: Statuses,
    pub(super) events: Bins<Event>,
    pub(super) bolts: Bins<Bolt>,
    pub(super) doors: Bins<DoorTile>,
    /// Empty while the ground is as the map says.
    pub(super) patches: Vec<Option<Arc<Patch>>>,
    pub(super) areas: Bins<Area>,
    /// Each cell's block of changes. A cell that was not watched a tick ago has no bytes.
    pub(super) changes: Bins<u8>,
    /// The form of each of those blocks.
    pub(super) forms: Vec<u8>,
}

impl Contents {
    pub(super) fn slot_count(&self) -> usize {
        self.cells.len() + self.variants.len()
    }

    pub(super) fn cell(&self, slot: usize) -> Cell {
        *self.cells.get(slot).unwrap_or_else(|| &self.variants[slot - self.cells.len()].cell)
    }

    pub(super) fn slot_of(&self, variant: Variant) -> Option<usize> {
        Some(self.cells.len() + self.variants.binary_search(&variant).ok()?)
    }

    /// The cells that have a variant for a hero's player, in order.
    pub(super) fn varied_cells(&self, hero: Option<EntityId>) -> impl Iterator<Item = Cell> {
        let first = self.variants.partition_point(|it| Some(it.hero) < hero);
        self.variants[first..].iter().take_while(move |it| Some(it.hero) == hero).map(|it| it.cell)
    }

    /// What a hero's player is sent in place of a watched cell's slot.
    pub(super) fn slot_for(&self, hero: Option<EntityId>, slot: usize) -> usize {
        hero.and_then(|hero| self.slot_of(Variant { hero, cell: self.cells[slot] })).unwrap_or(slot)
    }

    pub(super) fn packed(&self, slot: usize) -> &[Packed] {
        &self.packed[self.entities.range(slot..slot + 1)]
    }

    #[inline]
    pub(super) fn patch(&self, slot: usize) -> Option<&Arc<Patch>> {
        self.patches.get(slot)?.as_ref()
    }

    /// Asks the kind first, which spares most entities a search.
    fn name_of(&self, entity: &Entity, json: &json::Writer) -> Option<&str> {
        json.is_hero(entity.kind).then(|| self.names.of(entity.id))?
    }

    /// Writes the block that gives a cell whole.
    pub(super) fn write_whole(&self, json: &json::Writer, slot: usize, out: &mut Vec<u8>) {
        out.sized(|out| {
            self.write_arrivals(json, self.entities.range(slot..slot + 1), out);
            self.patch(slot).inspect(|patch| patch.write(out));
            self.doors.get(slot).iter().for_each(|it| codec::write_door(self.cell(slot), it, out));
            self.bolts.get(slot).iter().for_each(|bolt| codec::write_bolt(bolt, self.tick, out));
            self.areas.get(slot).iter().for_each(|area| codec::write_area(area, self.tick, out));
            self.events.get(slot).iter().for_each(|event| codec::write_event(event, out));
        });
    }

    /// Writes the records that add entities, given as indexes into `packed`, with their names,
    /// details and named effects.
    pub(super) fn write_arrivals(
        &self,
        json: &json::Writer,
        arrivals: impl ExactSizeIterator<Item = usize> + Clone,
        out: &mut Vec<u8>,
    ) {
        if arrivals.len() == 0 {
            return;
        }
        out.record(cell_tag::ENTITIES, |out| {
            arrivals.clone().for_each(|index| self.packed[index].write_new(out));
        });
        for entity in arrivals.map(|index| &self.entities.items[index]) {
            if let Some(name) = self.name_of(entity, json) {
                codec::write_name(entity.id, name, out);
            }
            if let details @ Some(_) = self.details.of(entity.id) {
                codec::write_details(entity.id, details, out);
            }
            if let statuses @ [_, ..] = self.statuses.of(entity.id) {
                codec::write_statuses(entity.id, statuses, self.tick, out);
            }
        }
    }
}

/// The forms of a cell that few ticks need, each made by whoever first asks.
#[derive(Default)]
struct OnDemand {
    whole: OnceLock<Box<[u8]>>,
    checksum: OnceLock<u32>,
    /// The items of each of [`JSON_LISTS`] and then the areas, with commas between them.
    json: OnceLock<Box<[String; 5]>>,
}

const JSON_LISTS: [&str; 4] = [r#","entities":"#, r#","events":"#, r#","bolts":"#, r#","doors":"#];

/// One tick's watched cells, for any number of connections on any threads.
pub struct Frame {
    pub(super) setup: Arc<Setup>,
    contents: Contents,
    on_demand: Vec<OnDemand>,
}

impl Frame {
    pub(super) fn new(setup: Arc<Setup>, contents: Contents) -> Self {
        let on_demand = (0..contents.slot_count()).map(|_| OnDemand::default()).collect();
        Self { setup, contents, on_demand }
    }

    /// The tick that it shows.
    pub fn tick(&self) -> u32 {
        self.contents.tick
    }

    /// Whether a point is in a view.
    pub fn sees(&self, view: View, point: Vec2) -> bool {
        self.setup.cells(view).index_of(Cell::at(point)).is_some()
    }

    /// Replaces what `out` holds with a snapshot in the JSON form, which needs no cursor.
    pub fn write_json(&self, viewer: &Viewer, out: &mut String) -> Result<(), Unwatched> {
        let view = self.setup.cells(viewer.view);
        let rows = view.row_starts().map(|start| self.row(start, view.columns));
        let rows = rows.collect::<Result<Vec<_>, _>>()?;
        let slots = rows.into_iter().flatten().map(|it| self.contents.slot_for(viewer.hero, it));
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

    pub(super) fn contents(&self) -> &Contents {
        &self.contents
    }

    pub(super) fn into_contents(self) -> Contents {
        self.contents
    }

    /// The slots of so many cells of one row.
    #[inline]
    pub(super) fn row(&self, start: Cell, columns: i32) -> Result<Range<usize>, Unwatched> {
        let cells = &self.contents.cells;
        let first = cells.binary_search(&start).map_err(|_| Unwatched)?;
        let end = first + columns as usize;
        let last = Cell { column: start.column + columns - 1, ..start };
        if cells.get(end - 1) == Some(&last) { Ok(first..end) } else { Err(Unwatched) }
    }

    /// The block that gives a cell whole.
    pub(super) fn whole(&self, slot: usize) -> &[u8] {
        self.on_demand[slot].whole.get_or_init(|| {
            const BYTES_PER_ENTITY: usize = 12;
            let now = &self.contents;
            let entities = now.entities.range(slot..slot + 1);
            let mut out = Vec::with_capacity(8 + BYTES_PER_ENTITY * entities.len());
            now.write_whole(&self.setup.json, slot, &mut out);
            out.into()
        })
    }

    pub(super) fn checksum(&self, slot: usize) -> u32 {
        let now = &self.contents;
        let sum = || codec::cell_checksum(now.packed(slot), now.doors.get(slot));
        *self.on_demand[slot].checksum.get_or_init(sum)
    }

    fn json(&self, slot: usize) -> &[String; 5] {
        self.on_demand[slot].json.get_or_init(|| {
            let (now, writer) = (&self.contents, &self.setup.json);
            let mut lists: Box<[String; 5]> = Box::default();
            let [entities, events, bolts, doors, areas] = &mut *lists;
            json::separated(entities, now.entities.get(slot), |out, entity| {
                writer.entity(out, entity, now.name_of(entity, writer), now.details.of(entity.id));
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
