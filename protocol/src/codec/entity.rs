//! An entity on the wire: its fields, and its moves.

use super::bytes::{unzigzag, zigzag};
use super::cell::DOT;
use super::{Cell, Reader, Write, bits, hash};
use crate::{Angle, DecodeError, Effects, Entity, EntityId, State, Vec2};

/// Declares the fields. All else goes by their bits, so a new field is a new row.
macro_rules! fields {
    (|$entity:ident, $value:ident| $($bit:tt $member:ident: $pack:expr, $unpack:expr;)*) => {
        const FIELDS: usize = [STEP_X, STEP_Y, $($bit),*].len();

        #[inline]
        fn pack_fields($entity: &Entity) -> [u32; FIELDS] {
            let mut fields = [0; FIELDS];
            $(fields[$bit] = $pack;)*
            fields
        }

        #[inline]
        fn unpack_fields(id: EntityId, at: Vec2, fields: &[u32; FIELDS]) -> Entity {
            Entity { id, at, $($member: { let $value = fields[$bit]; $unpack }),* }
        }
    };
}

// Moves have short forms for these three. The step belongs to the codec, not to `Entity`.
const STEP_X: usize = 0;
const STEP_Y: usize = 1;
const FACING: usize = 2;

fields! { |entity, value|
    // bit, member: to the wire, and back.
    FACING facing: u32::from(entity.facing.turned(512).0 >> 10), Angle((value << 10) as u16);
    3 state: entity.state as u32, State::from_code(value);
    4 health: entity.health, value;
    5 target: entity.target.map_or(0, |id| id.0), (value != 0).then_some(EntityId(value));
    6 z: (entity.z.max(0) / DOT) as u32, (value as i32).saturating_mul(DOT);
    7 ability: entity.ability.map_or(0, |index| u32::from(index) + 1),
        value.checked_sub(1).map(|index| index as u16);
    8 effects: entity.effects.0, Effects(value);
    9 kind: u32::from(entity.kind), value as u16;
}

/// The two bits that say how an entity changed.
pub(crate) mod move_code {
    pub(crate) const SAME: u8 = 0;
    pub(crate) const NUDGE: u8 = 1;
    pub(crate) const NUDGE_AND_TURN: u8 = 2;
    pub(crate) const FIELDS: u8 = 3;
}

/// An entity as both ends of a connection hold it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Packed {
    pub(crate) id: EntityId,
    /// From the map's corner.
    dots: Vec2,
    fields: [u32; FIELDS],
}

impl Packed {
    /// `before` is the same entity a tick ago, where that is known.
    #[inline]
    pub(crate) fn new(entity: &Entity, before: Option<&Self>) -> Self {
        let dots = entity.at / DOT;
        let step = before.map_or(Vec2::ZERO, |before| dots - before.dots);
        let mut fields = pack_fields(entity);
        (fields[STEP_X], fields[STEP_Y]) = (zigzag(step.x), zigzag(step.y));
        Self { id: entity.id, dots, fields }
    }

    #[inline]
    pub(crate) fn unpack(&self) -> Entity {
        unpack_fields(self.id, self.dots * DOT, &self.fields)
    }

    pub(super) fn hash(&self) -> u32 {
        hash([self.id.0, self.dots.x as u32, self.dots.y as u32].into_iter().chain(self.fields))
    }

    /// Writes one entry of an Entities record.
    pub(crate) fn write_new(&self, out: &mut Vec<u8>) {
        out.varint(self.id.0);
        out.extend(Cell::spot_of(self.dots * DOT));
        self.write_fields(self.differences(&[0; FIELDS]), out);
    }

    /// Reads one entry of an Entities record.
    pub(crate) fn read_new(cell: Cell, reader: &mut Reader) -> Result<Self, DecodeError> {
        let id = EntityId(reader.varint()?);
        let mut packed = Self { id, dots: cell.point(reader.array()?) / DOT, fields: [0; FIELDS] };
        packed.read_fields(reader)?;
        Ok(packed)
    }

    /// Writes the data of the shortest move that makes `before` into this, and returns its code.
    #[inline]
    pub(crate) fn write_move(&self, before: &Self, out: &mut Vec<u8>) -> u8 {
        const STEP: u32 = 1 << STEP_X | 1 << STEP_Y;
        let changed = self.differences(&before.fields);
        if changed == 0 {
            return move_code::SAME;
        }
        let Vec2 { x, y } = self.step() - before.step() + Vec2::new(8, 8);
        if changed & !(STEP | 1 << FACING) != 0 || !(0..16).contains(&(x | y)) {
            self.write_fields(changed, out);
            return move_code::FIELDS;
        }
        out.push((x << 4 | y) as u8);
        if changed & !STEP == 0 {
            return move_code::NUDGE;
        }
        out.push(self.fields[FACING] as u8);
        move_code::NUDGE_AND_TURN
    }

    /// Writes the data of the move that takes an entity out of its cell, and returns its code.
    pub(crate) fn write_removal(out: &mut Vec<u8>) -> u8 {
        out.varint(0);
        move_code::FIELDS
    }

    /// Applies a move and then the step. Returns whether the entity stays in its cell.
    #[inline]
    pub(crate) fn read_move(&mut self, code: u8, data: &mut Reader) -> Result<bool, DecodeError> {
        if code == move_code::FIELDS {
            if self.read_fields(data)? == 0 {
                return Ok(false);
            }
        } else if code != move_code::SAME {
            let (nudge, step) = (i32::from(data.byte()?), self.step());
            self.fields[STEP_X] = zigzag(step.x.wrapping_add((nudge >> 4) - 8));
            self.fields[STEP_Y] = zigzag(step.y.wrapping_add((nudge & 15) - 8));
            if code == move_code::NUDGE_AND_TURN {
                self.fields[FACING] = data.byte()?.into();
            }
        }
        let (from, step) = (self.dots, self.step());
        let to = Vec2::new(from.x.wrapping_add(step.x), from.y.wrapping_add(step.y));
        if (from.x ^ to.x | from.y ^ to.y) >> 8 != 0 {
            return Err(DecodeError::Malformed("an entity steps out of its cell"));
        }
        self.dots = to;
        Ok(true)
    }

    #[inline]
    fn step(&self) -> Vec2 {
        Vec2::new(unzigzag(self.fields[STEP_X]), unzigzag(self.fields[STEP_Y]))
    }

    /// A mask of the fields that differ.
    #[inline]
    fn differences(&self, other: &[u32; FIELDS]) -> u32 {
        (0..FIELDS).fold(0, |mask, bit| mask | u32::from(self.fields[bit] != other[bit]) << bit)
    }

    fn write_fields(&self, mask: u32, out: &mut Vec<u8>) {
        out.varint(mask);
        bits(mask).for_each(|bit| out.varint(self.fields[bit]));
    }

    /// Returns the list's mask.
    fn read_fields(&mut self, reader: &mut Reader) -> Result<u32, DecodeError> {
        let mask = reader.varint()?;
        for bit in bits(mask) {
            let value = reader.varint()?;
            if let Some(known) = self.fields.get_mut(bit) {
                *known = value;
            }
        }
        Ok(mask)
    }
}
