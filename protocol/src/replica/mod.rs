//! A client's copy of what it sees.

mod cell;
mod ground;
mod header;

use std::sync::Arc;

use self::cell::{Held, HeldCell};
use self::ground::HeldGround;
pub use self::header::SnapshotHeader;
use crate::codec::{self, Cell, CellRect, OwnTrack, Reader, ReadyAt, cell_tag, form, private_tag};
use crate::limits::{MAX_AREAS, MAX_BOLTS, MAX_ENTITIES_IN_VIEW};
use crate::message::{Map, Welcome};
use crate::movement::Rush;
use crate::{Area, Ground, Mana, Outlook, OwnDetails, OwnHero, RoomDetails, Status, Vec2};
use crate::{Bolt, DecodeError, Details, DoorTile, Entity, EntityId, Event, EventKind, Grid};

/// The world as one client sees it, kept up by binary snapshots.
///
/// Positions, of areas too, and heights are rounded down to 1/32 of a tile, and facings to the nearest 64th of a
/// turn. [`own_hero`](Self::own_hero) and bolts are exact.
///
/// A `welcome` or a `map` message ends a replica: make a new one from the map that it gives.
#[derive(Clone, Debug)]
pub struct Replica {
    grid: Arc<Grid>,
    ground: Option<HeldGround>,
    hero: Option<EntityId>,
    header: SnapshotHeader,
    view: CellRect,
    /// One for each cell of `view`, row by row.
    cells: Vec<HeldCell>,
    entity_count: usize,
    events: Vec<Event>,
    bolts: Vec<Bolt>,
    own: Option<OwnTrack>,
    rush: Option<Rush>,
    ready_at: ReadyAt,
    mana: Mana,
    outlook: Outlook,
    own_details: OwnDetails,
    room: RoomDetails,
    verified: bool,
}

impl Replica {
    /// An empty view of a map with these walls. Replicas that are given the same `Arc` share one
    /// grid until they see a door shut. It knows nothing of terrain, fine walls, other tilings or
    /// changes to the ground, for which there is [`for_map`](Self::for_map).
    pub fn new(grid: impl Into<Arc<Grid>>) -> Self {
        Self {
            grid: grid.into(),
            ground: None,
            hero: None,
            header: SnapshotHeader::default(),
            view: CellRect::default(),
            cells: Vec::new(),
            entity_count: 0,
            events: Vec::new(),
            bolts: Vec::new(),
            own: None,
            rush: None,
            ready_at: ReadyAt::default(),
            mana: Mana::default(),
            outlook: Outlook::default(),
            own_details: OwnDetails::default(),
            room: RoomDetails::default(),
            verified: false,
        }
    }

    /// An empty view of the welcome's map, or of one that a later `map` message gave.
    ///
    /// # Errors
    /// If the map does not add up.
    pub fn for_map(welcome: &Welcome, map: &Map) -> Result<Self, DecodeError> {
        let parts = map.grid().zip(HeldGround::new(welcome, map));
        let (grid, ground) = parts.ok_or(DecodeError::Malformed("the map does not add up"))?;
        Ok(Self { ground: Some(ground), hero: welcome.hero, ..Self::new(grid) })
    }

    /// An empty view of the same ground, for the client of another hero or of none. The two share
    /// the ground's memory until they see it change.
    pub fn empty_for(&self, hero: Option<EntityId>) -> Self {
        Self { ground: self.ground.clone(), hero, ..Self::new(Arc::clone(&self.grid)) }
    }

    /// Applies a snapshot, and checks its checksum if it has one.
    ///
    /// # Errors
    /// After any error the view is empty, and only a snapshot of a whole view can be applied.
    pub fn apply(&mut self, frame: &[u8]) -> Result<(), DecodeError> {
        self.read(Reader(frame)).inspect_err(|_| *self = self.empty_for(self.hero))
    }

    /// The tick of the last snapshot.
    pub fn tick(&self) -> u32 {
        self.header.tick
    }

    /// The last `seq` that the server has dealt with, or 0.
    pub fn ack(&self) -> u32 {
        self.header.ack
    }

    /// Whether the last snapshot had a checksum. It matched, or there would have been an error.
    pub fn is_verified(&self) -> bool {
        self.verified
    }

    /// The map's `walls`, a whole tile each, with doors and changes as they were when last seen.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The ground as it was when last seen, with shut doors as walls. `None` for a replica that
    /// was made from a grid.
    pub fn ground(&self) -> Option<&Ground> {
        self.ground.as_ref().map(|held| &*held.ground)
    }

    /// What stops the own hero now, to give to [`walk`](crate::movement::walk).
    pub fn plane(&self) -> &Grid {
        self.ground.as_ref().map_or(&self.grid, |held| &held.plane)
    }

    /// How far one input takes the own hero from a point, if on floor that would be `step`.
    pub fn step_at(&self, point: Vec2, step: i32) -> i32 {
        self.ground.as_ref().map_or(step, |held| held.step_at(step, point))
    }

    /// The exact state of the client's own hero.
    pub fn own_hero(&self) -> Option<OwnHero> {
        let Self { rush, ready_at, mana, outlook, .. } = *self;
        self.own.map(|own| OwnHero {
            motion: own.motion,
            step: own.step,
            rush,
            ready_at,
            mana,
            outlook,
        })
    }

    /// The own hero's private fields, and its abilities if a script has changed them.
    pub fn own_details(&self) -> &OwnDetails {
        &self.own_details
    }

    /// The room's fields, and whether it is paused.
    pub fn room(&self) -> &RoomDetails {
        &self.room
    }

    /// The entities in view, cell by cell.
    pub fn entities(&self) -> impl Iterator<Item = Entity> + '_ {
        self.cells.iter().flat_map(|cell| &cell.entities).map(|held| held.packed.unpack())
    }

    /// The same, each with its details if it has any.
    pub fn entities_with_details(&self) -> impl Iterator<Item = (Entity, Option<&Details>)> {
        let held = self.cells.iter().flat_map(|cell| &cell.entities);
        held.map(|held| (held.packed.unpack(), held.details.as_deref()))
    }

    /// One entity, if it is in view.
    pub fn entity(&self, id: EntityId) -> Option<Entity> {
        self.find(id).map(|held| held.packed.unpack())
    }

    /// A hero's name, if it is in view.
    pub fn name(&self, id: EntityId) -> Option<&str> {
        self.find(id)?.name.as_deref()
    }

    /// How an entity differs from its kind, if it is in view and does.
    pub fn details(&self, id: EntityId) -> Option<&Details> {
        self.find(id)?.details.as_deref()
    }

    /// The named effects on an entity, if it is in view.
    pub fn statuses(&self, id: EntityId) -> &[Status] {
        self.find(id).map_or(&[], |held| &held.statuses)
    }

    /// The areas in view, cell by cell.
    pub fn areas(&self) -> impl Iterator<Item = Area> + '_ {
        self.cells.iter().flat_map(|cell| cell.areas.values()).copied()
    }

    /// The events of the last snapshot.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The bolts in view, by rising id.
    pub fn bolts(&self) -> &[Bolt] {
        &self.bolts
    }

    /// The door tiles in view.
    pub fn doors(&self) -> impl Iterator<Item = DoorTile> + '_ {
        self.cells.iter().flat_map(|cell| &cell.doors).copied()
    }

    fn find(&self, id: EntityId) -> Option<&Held> {
        self.cells.iter().find_map(|cell| cell.index_of(id).map(|index| &cell.entities[index]))
    }

    fn read(&mut self, mut reader: Reader) -> Result<(), DecodeError> {
        let (header, has_view) = SnapshotHeader::take(&mut reader, self.header)?
            .ok_or(DecodeError::Malformed("the frame is not a snapshot"))?;
        let inputs = header.ack.wrapping_sub(self.header.ack);
        self.header = header;
        if has_view {
            self.read_view(&mut reader)?;
        } else if self.cells.is_empty() {
            return Err(DecodeError::Malformed("a view is kept before it was sent"));
        }
        let forms = reader.bytes(self.cells.len().div_ceil(4))?;
        self.events.clear();
        self.entity_count = 0;
        let (old_bolts, mut area_count) = (self.bolts.len(), 0);
        for (index, cell) in self.view.cells().enumerate() {
            let form = forms[index / 4] >> (index % 4 * 2) & 3;
            self.cells[index].begin_block(form, &mut reader)?;
            self.entity_count += self.cells[index].entities.len();
            let has_records = matches!(form, form::MOVES_AND_RECORDS | form::WHOLE);
            let mut records = if has_records { reader.sized()? } else { Reader(&[]) };
            while !records.is_empty() {
                let (tag, record) = records.record()?;
                self.read_cell_record(index, cell, tag, record)?;
            }
            area_count += self.cells[index].areas.len();
        }
        if self.entity_count > MAX_ENTITIES_IN_VIEW || area_count > MAX_AREAS {
            return Err(TOO_MANY);
        }
        self.settle_bolts(old_bolts);
        self.read_private_records(reader, inputs)?;
        if let Some(hero) = self.hero.and_then(|id| self.entity(id))
            && let Some(ground) = &mut self.ground
        {
            ground.fit(hero.kind, self.own_details.crosses.as_deref());
        }
        Ok(())
    }

    /// Moves the view, and forgets the cells that it leaves.
    fn read_view(&mut self, reader: &mut Reader) -> Result<(), DecodeError> {
        let map = CellRect::covering(self.ground().map_or(self.grid.extent(), Ground::extent));
        let mut up_to = |most: i32| match i32::try_from(reader.varint()?) {
            Ok(number) if number <= most => Ok(number),
            _ => Err(DecodeError::Malformed("the view is not on the map")),
        };
        let first = Cell { column: up_to(map.columns)?, row: up_to(map.rows)? };
        let (columns, rows) = (up_to(map.columns - first.column)?, up_to(map.rows - first.row)?);
        let view = CellRect { first, columns, rows };
        if view != self.view {
            if reader.0.len() < (columns * rows) as usize / 4 {
                return Err(DecodeError::Truncated);
            }
            let kept = |cell| Some(std::mem::take(&mut self.cells[self.view.index_of(cell)?]));
            self.cells = view.cells().map(kept).map(Option::unwrap_or_default).collect();
            self.view = view;
        }
        Ok(())
    }

    fn read_cell_record(
        &mut self,
        index: usize,
        cell: Cell,
        tag: u32,
        mut record: Reader,
    ) -> Result<(), DecodeError> {
        let held = &mut self.cells[index];
        match tag {
            cell_tag::ENTITIES => held.add_entities(cell, record, &mut self.entity_count)?,
            cell_tag::NAME => {
                let (id, name) = codec::read_name(record)?;
                held.subject(id)?.name = Some(name.into());
            }
            cell_tag::DETAILS => {
                let (id, details) = codec::read_details(record)?;
                held.subject(id)?.details = (details != Details::default()).then(|| details.into());
            }
            cell_tag::GROUND => {
                if let Some(ground) = &mut self.ground {
                    ground.read_patch(record, &mut self.grid)?;
                }
            }
            cell_tag::DOOR | cell_tag::FAR_DOOR if held.doors.len() > MAX_DOORS_IN_CELL => {
                return Err(TOO_MANY);
            }
            cell_tag::DOOR | cell_tag::FAR_DOOR => {
                let door = match tag {
                    cell_tag::DOOR => codec::read_door(cell, record)?,
                    _ => codec::read_far_door(record)?,
                };
                if let Some(ground) = &mut self.ground {
                    ground.set_door(door);
                }
                match held.doors.iter_mut().find(|known| known.tile == door.tile) {
                    Some(known) => *known = door,
                    None => held.doors.push(door),
                }
                if self.grid.is_wall(door.tile) == door.open {
                    Arc::make_mut(&mut self.grid).set_wall(door.tile, !door.open);
                }
            }
            cell_tag::STATUSES => {
                let (id, statuses) = codec::read_statuses(self.header.tick, record)?;
                held.subject(id)?.statuses = statuses;
            }
            cell_tag::AREA => {
                let area = codec::read_area(cell, self.header.tick, record)?;
                held.areas.insert(area.id, area);
            }
            cell_tag::AREA_GONE => drop(held.areas.remove(&EntityId(record.varint()?))),
            // Until they are settled, each bolt may be there twice: from before, and from now.
            cell_tag::BOLT if self.bolts.len() >= 4 * MAX_BOLTS => return Err(TOO_MANY),
            cell_tag::BOLT => self.bolts.push(codec::read_bolt(self.header.tick, record)?),
            _ => self.events.extend(codec::read_event(tag, cell, record)?),
        }
        Ok(())
    }

    /// Forgets the bolts that are over or out of sight. The first `old` are from earlier snapshots.
    fn settle_bolts(&mut self, old: usize) {
        if self.bolts.is_empty() {
            return;
        }
        let stopped = |event: &Event| match event.kind {
            EventKind::BoltEnd { bolt } => Some(bolt),
            _ => None,
        };
        let mut ended: Vec<_> = self.events.iter().filter_map(stopped).collect();
        ended.sort_unstable();
        let (tick, mut seen) = (self.header.tick, 0);
        self.bolts.retain(|bolt| {
            seen += 1;
            let [before, now] = [tick.saturating_sub(1), tick].map(|at| Cell::at(bolt.at(at)));
            let cell = self.view.index_of(now).map(|index| &self.cells[index]);
            // One that enters a cell is sent again, unless it was stopped in the cell that it left.
            cell.is_some_and(|cell| seen > old || (before == now && !cell.renewed))
                && tick.saturating_sub(bolt.launched) < bolt.ticks
                && ended.binary_search(&bolt.id).is_err()
        });
        // Of two with one id, the newer is kept.
        self.bolts.reverse();
        self.bolts.sort_by_key(|bolt| bolt.id);
        self.bolts.dedup_by_key(|bolt| bolt.id);
    }

    /// `inputs` is how far the ack has risen.
    fn read_private_records(&mut self, mut reader: Reader, inputs: u32) -> Result<(), DecodeError> {
        let mut own = self.own.map(|own| own.after(inputs).ok_or(codec::ON_NO_MAP)).transpose();
        (self.verified, self.rush) = (false, None);
        while !reader.is_empty() {
            match reader.record()? {
                (private_tag::OWN_HERO, record) => own = Ok(OwnTrack::read(record)?),
                (private_tag::RUSH, record) => self.rush = Some(codec::read_rush(record)?),
                (private_tag::READY, record) => codec::read_ready(record, &mut self.ready_at)?,
                (private_tag::MANA, record) => self.mana = codec::read_mana(record)?,
                (private_tag::OUTLOOK, record) => self.outlook = codec::read_outlook(record)?,
                (private_tag::ROOM, mut record) => self.room = codec::read_object(&mut record)?,
                (private_tag::OWN_DETAILS, mut record) => {
                    self.own_details = codec::read_object(&mut record)?;
                }
                (private_tag::CHECKSUM, mut record) if !self.verified => {
                    let expected = u32::from_le_bytes(record.array()?);
                    let actual =
                        self.cells.iter().map(HeldCell::checksum).fold(0, u32::wrapping_add);
                    if actual != expected {
                        return Err(DecodeError::Checksum { expected, actual });
                    }
                    self.verified = true;
                }
                _ => {}
            }
        }
        self.own = own?;
        Ok(())
    }
}

const MAX_DOORS_IN_CELL: usize = 256;
const TOO_MANY: DecodeError = DecodeError::Malformed("the view holds more than any server sends");
