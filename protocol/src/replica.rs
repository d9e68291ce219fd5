//! A client's copy of what it sees.

use std::sync::Arc;

use crate::codec::{self, Cell, CellRect, MoveReader, OwnTrack, Packed, Reader};
use crate::codec::{cell_tag, form, frame_type, private_tag};
use crate::limits::{MAX_BOLTS, MAX_ENTITIES_IN_VIEW};
use crate::{Bolt, DecodeError, DoorTile, Entity, EntityId, Event, EventKind, Grid, OwnHero};

/// The start of a binary snapshot, which can be read with no [`Replica`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SnapshotHeader {
    /// The tick that it shows.
    pub tick: u32,
    /// The last `seq` dealt with, or 0.
    pub ack: u32,
}

impl SnapshotHeader {
    /// Reads the start of a frame of the binary form. Gives `None` if it is not a snapshot.
    /// `last` is the header of the snapshot before, or the default for the first.
    pub fn read(frame: &[u8], last: Self) -> Result<Option<Self>, DecodeError> {
        Ok(Self::take(&mut Reader(frame), last)?.map(|(header, _)| header))
    }

    /// Also says whether a view follows.
    fn take(reader: &mut Reader, last: Self) -> Result<Option<(Self, bool)>, DecodeError> {
        if reader.byte()? != frame_type::SNAPSHOT {
            return Ok(None);
        }
        Ok(Some(match reader.varint()? {
            0 => (Self { tick: reader.varint()?, ack: reader.varint()? }, true),
            lead => {
                let (tick, ack) = (last.tick.wrapping_add(1), last.ack.wrapping_add(lead - 1));
                (Self { tick, ack }, false)
            }
        }))
    }
}

/// The world as one client sees it, kept up by binary snapshots.
///
/// Positions and heights are rounded down to 1/32 of a tile, and facings to the nearest 64th of a
/// turn. [`own_hero`](Self::own_hero) and bolts are exact.
#[derive(Clone, Debug)]
pub struct Replica {
    grid: Arc<Grid>,
    header: SnapshotHeader,
    view: CellRect,
    /// One for each cell of `view`, row by row.
    cells: Vec<HeldCell>,
    entity_count: usize,
    events: Vec<Event>,
    bolts: Vec<Bolt>,
    own: Option<OwnTrack>,
    verified: bool,
}

#[derive(Clone, Debug, Default)]
struct HeldCell {
    /// By rising id.
    entities: Vec<Held>,
    doors: Vec<DoorTile>,
    /// Whether it has been sent whole since it came into view.
    known: bool,
    /// Whether the last snapshot sent it whole.
    renewed: bool,
}

#[derive(Clone, Debug)]
struct Held {
    packed: Packed,
    name: Option<Box<str>>,
}

impl Replica {
    /// An empty view of a map with these walls. Replicas that are given the same `Arc` share one
    /// grid until they see a door shut.
    pub fn new(grid: impl Into<Arc<Grid>>) -> Self {
        Self {
            grid: grid.into(),
            header: SnapshotHeader::default(),
            view: CellRect::default(),
            cells: Vec::new(),
            entity_count: 0,
            events: Vec::new(),
            bolts: Vec::new(),
            own: None,
            verified: false,
        }
    }

    /// Applies a snapshot, and checks its checksum if it has one.
    ///
    /// # Errors
    /// After any error the view is empty, and only a snapshot of a whole view can be applied.
    pub fn apply(&mut self, frame: &[u8]) -> Result<(), DecodeError> {
        self.read(Reader(frame)).inspect_err(|_| *self = Self::new(Arc::clone(&self.grid)))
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

    /// The walls, with each door as it was when last seen.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The exact state of the client's own hero.
    pub fn own_hero(&self) -> Option<OwnHero> {
        self.own.map(|own| own.hero)
    }

    /// The entities in view, cell by cell.
    pub fn entities(&self) -> impl Iterator<Item = Entity> + '_ {
        self.cells.iter().flat_map(|cell| &cell.entities).map(|held| held.packed.unpack())
    }

    /// One entity, if it is in view.
    pub fn entity(&self, id: EntityId) -> Option<Entity> {
        self.find(id).map(|held| held.packed.unpack())
    }

    /// A hero's name, if it is in view.
    pub fn name(&self, id: EntityId) -> Option<&str> {
        self.find(id)?.name.as_deref()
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
        let old_bolts = self.bolts.len();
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
        }
        if self.entity_count > MAX_ENTITIES_IN_VIEW {
            return Err(TOO_MANY);
        }
        self.settle_bolts(old_bolts);
        self.read_private_records(reader, inputs)
    }

    /// Moves the view, and forgets the cells that it leaves.
    fn read_view(&mut self, reader: &mut Reader) -> Result<(), DecodeError> {
        let map = CellRect::covering(&self.grid);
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
        record: Reader,
    ) -> Result<(), DecodeError> {
        let held = &mut self.cells[index];
        match tag {
            cell_tag::ENTITIES => held.add_entities(cell, record, &mut self.entity_count)?,
            cell_tag::NAME => {
                let (id, name) = codec::read_name(record)?;
                let index =
                    held.index_of(id).ok_or(DecodeError::Malformed("a name is nobody's"))?;
                held.entities[index].name = Some(name.into());
            }
            cell_tag::DOOR => {
                let door = codec::read_door(cell, record)?;
                match held.doors.iter_mut().find(|known| known.tile == door.tile) {
                    Some(known) => *known = door,
                    None => held.doors.push(door),
                }
                if self.grid.is_wall(door.tile) == door.open {
                    Arc::make_mut(&mut self.grid).set_wall(door.tile, !door.open);
                }
            }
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
            let cell = self.view.index_of(Cell::at(bolt.at(tick))).map(|index| &self.cells[index]);
            cell.is_some_and(|cell| seen > old || !cell.renewed)
                && tick.saturating_sub(bolt.launched) < bolt.ticks
                && ended.binary_search(&bolt.id).is_err()
        });
        self.bolts.sort_by_key(|bolt| bolt.id);
        self.bolts.dedup_by_key(|bolt| bolt.id);
    }

    /// `inputs` is how far the ack has risen.
    fn read_private_records(&mut self, mut reader: Reader, inputs: u32) -> Result<(), DecodeError> {
        let mut own = self.own.map(|own| own.after(inputs).ok_or(codec::ON_NO_MAP)).transpose();
        self.verified = false;
        while !reader.is_empty() {
            match reader.record()? {
                (private_tag::OWN_HERO, record) => own = Ok(OwnTrack::read(record)?),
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

const TOO_MANY: DecodeError = DecodeError::Malformed("the view holds more than any server sends");

impl HeldCell {
    /// Does all that comes before a block's records.
    fn begin_block(&mut self, form: u8, reader: &mut Reader) -> Result<(), DecodeError> {
        self.renewed = form == form::WHOLE;
        if self.renewed {
            self.known = true;
            self.entities.clear();
            self.doors.clear();
        } else if self.known {
            self.read_moves(MoveReader::new(reader, form != form::NOTHING))?;
        } else {
            return Err(DecodeError::Malformed("a cell changes before it was sent whole"));
        }
        // Or a crowd would leave its memory behind in every cell that it passed through.
        if self.entities.capacity() > 4 * self.entities.len() + 64 {
            self.entities.shrink_to(2 * self.entities.len());
        }
        Ok(())
    }

    fn read_moves(&mut self, mut moves: MoveReader) -> Result<(), DecodeError> {
        let mut kept = 0;
        for index in 0..self.entities.len() {
            if self.entities[index].packed.read_move(&mut moves)? {
                if kept != index {
                    self.entities.swap(kept, index);
                }
                kept += 1;
            }
        }
        self.entities.truncate(kept);
        Ok(())
    }

    fn add_entities(
        &mut self,
        cell: Cell,
        mut record: Reader,
        count: &mut usize,
    ) -> Result<(), DecodeError> {
        let mut in_order = true;
        while !record.is_empty() {
            *count += 1;
            if *count > MAX_ENTITIES_IN_VIEW {
                return Err(TOO_MANY);
            }
            let packed = Packed::read_new(cell, &mut record)?;
            in_order &= self.entities.last().is_none_or(|last| last.packed.id < packed.id);
            self.entities.push(Held { packed, name: None });
        }
        if !in_order {
            self.entities.sort_by_key(|held| held.packed.id);
            if self.entities.windows(2).any(|pair| pair[0].packed.id == pair[1].packed.id) {
                return Err(DecodeError::Malformed("an entity is added to its cell twice"));
            }
        }
        Ok(())
    }

    fn index_of(&self, id: EntityId) -> Option<usize> {
        self.entities.binary_search_by_key(&id, |held| held.packed.id).ok()
    }

    fn checksum(&self) -> u32 {
        codec::cell_checksum(self.entities.iter().map(|held| &held.packed), &self.doors)
    }
}
