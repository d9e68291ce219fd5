//! What a client holds of one cell.

use std::collections::BTreeMap;

use super::TOO_MANY;
use crate::codec::{self, Cell, MoveReader, Packed, Reader, form};
use crate::limits::MAX_ENTITIES_IN_VIEW;
use crate::{Area, DecodeError, Details, DoorTile, EntityId, Status};

#[derive(Clone, Debug, Default)]
pub(super) struct HeldCell {
    /// By rising id.
    pub(super) entities: Vec<Held>,
    pub(super) doors: Vec<DoorTile>,
    pub(super) areas: BTreeMap<EntityId, Area>,
    /// Whether it has been sent whole since it came into view.
    known: bool,
    /// Whether the last snapshot sent it whole.
    pub(super) renewed: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Held {
    pub(super) packed: Packed,
    pub(super) name: Option<Box<str>>,
    pub(super) details: Option<Box<Details>>,
    pub(super) statuses: Box<[Status]>,
}

impl HeldCell {
    /// Does all that comes before a block's records.
    pub(super) fn begin_block(&mut self, form: u8, reader: &mut Reader) -> Result<(), DecodeError> {
        self.renewed = form == form::WHOLE;
        if self.renewed {
            self.known = true;
            self.entities.clear();
            self.doors.clear();
            self.areas.clear();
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

    pub(super) fn add_entities(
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
            self.entities.push(Held {
                packed,
                name: None,
                details: None,
                statuses: Box::default(),
            });
        }
        if !in_order {
            self.entities.sort_by_key(|held| held.packed.id);
            if self.entities.windows(2).any(|pair| pair[0].packed.id == pair[1].packed.id) {
                return Err(DecodeError::Malformed("an entity is added to its cell twice"));
            }
        }
        Ok(())
    }

    /// The entity that a record is about.
    pub(super) fn subject(&mut self, id: EntityId) -> Result<&mut Held, DecodeError> {
        let nobody = DecodeError::Malformed("a name or details are nobody's");
        self.index_of(id).map(|index| &mut self.entities[index]).ok_or(nobody)
    }

    pub(super) fn index_of(&self, id: EntityId) -> Option<usize> {
        self.entities.binary_search_by_key(&id, |held| held.packed.id).ok()
    }

    pub(super) fn checksum(&self) -> u32 {
        codec::cell_checksum(self.entities.iter().map(|held| &held.packed), &self.doors)
    }
}
