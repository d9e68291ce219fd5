//! An entity on the wire: its fields, and its moves.

use super::bytes::{unzigzag, zigzag};
use super::cell::DOT;
use super::moves::{Codes, SHORTEST_RUN, code};
use super::{Cell, Move, MoveReader, Moves, Reader, Write, bits, hash};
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

// Moves have short forms for these. The step belongs to the codec, not to `Entity`.
const STEP_X: usize = 0;
const STEP_Y: usize = 1;
const STEP: u32 = 1 << STEP_X | 1 << STEP_Y;
const FACING: usize = 2;
const KIND: usize = 6;

fields! { |entity, value|
    // bit, member: to the wire, and back.
    FACING facing: u32::from(entity.facing.turned(512).0 >> 10), Angle((value << 10) as u16);
    3 state: entity.state as u32, State::from_code(value);
    4 health: entity.health, value;
    5 target: entity.target.map_or(0, |id| id.0), (value != 0).then_some(EntityId(value));
    KIND kind: u32::from(entity.kind), value as u16;
    7 ability: entity.ability.map_or(0, |index| u32::from(index) + 1),
        value.checked_sub(1).map(|index| index as u16);
    8 effects: entity.effects.0, Effects(value);
    9 z: (entity.z.max(0) / DOT) as u32, (value as i32).saturating_mul(DOT);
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
    /// With no step.
    #[inline]
    pub(crate) fn new(entity: &Entity) -> Self {
        Self { id: entity.id, dots: entity.at / DOT, fields: pack_fields(entity) }
    }

    /// `before` is the same entity a tick ago.
    #[inline]
    pub(crate) fn step_from(&mut self, before: &Self) {
        let step = self.dots - before.dots;
        (self.fields[STEP_X], self.fields[STEP_Y]) = (zigzag(step.x), zigzag(step.y));
    }

    #[inline]
    pub(crate) fn at(&self) -> Vec2 {
        self.dots * DOT
    }

    #[inline]
    pub(crate) fn unpack(&self) -> Entity {
        unpack_fields(self.id, self.at(), &self.fields)
    }

    /// Where it is in its cell.
    #[inline]
    pub(crate) fn spot(&self) -> [u8; 2] {
        [self.dots.x as u8, self.dots.y as u8]
    }

    pub(crate) fn kind(&self) -> u16 {
        self.fields[KIND] as u16
    }

    pub(crate) fn hash(&self) -> u32 {
        hash([self.id.0, self.dots.x as u32, self.dots.y as u32].into_iter().chain(self.fields))
    }

    /// Writes one entry of an Entities record.
    pub(crate) fn write_new(&self, out: &mut Vec<u8>) {
        out.varint(self.id.0);
        out.extend(self.spot());
        self.write_fields(self.differences(&[0; FIELDS]), out);
    }

    /// Reads one entry of an Entities record.
    pub(crate) fn read_new(cell: Cell, reader: &mut Reader) -> Result<Self, DecodeError> {
        let id = EntityId(reader.varint()?);
        let mut packed = Self { id, dots: cell.point(reader.array()?) / DOT, fields: [0; FIELDS] };
        packed.read_fields(reader)?;
        Ok(packed)
    }

    /// Adds the move that makes `before` into this.
    #[inline]
    pub(crate) fn move_from(&self, before: &Self, moves: &mut Moves) -> Move {
        let turn = self.fields[FACING].wrapping_sub(before.fields[FACING]);
        let (turn, swerve) = (Codes::turn(turn), Codes::swerve(self.step() - before.step()));
        let coded = (u32::from(turn.is_some()) << FACING) | (u32::from(swerve.is_some()) * STEP);
        let listed = self.differences(&before.fields) & !coded;
        let codes = turn.unwrap_or(Codes::NONE).then(swerve.unwrap_or(Codes::SAME));
        moves
            .add(codes, (listed != 0).then_some(|out: &mut Vec<u8>| self.write_fields(listed, out)))
    }

    /// Applies a move and then the step. Returns whether the entity stays in its cell.
    #[inline]
    pub(crate) fn read_move(&mut self, moves: &mut MoveReader) -> Result<bool, DecodeError> {
        let wide = |moves: &mut MoveReader| moves.code().map(|code| i32::from(code) - 8);
        let [x, y] = loop {
            if moves.unchanged > 0 {
                moves.unchanged -= 1;
                break [0, 0];
            }
            match moves.code()? {
                code::TURN_BACK => self.turn(-1),
                code::TURN_ON => self.turn(1),
                code::TURN => self.turn(wide(moves)?),
                code::FIELDS => self.read_fields(moves.bytes)?,
                code::SWERVE => break [wide(moves)?, wide(moves)?],
                code::LEAVE => return Ok(false),
                code::RUN => moves.unchanged = SHORTEST_RUN + usize::from(moves.code()?),
                nudge => break [nudge % 3, nudge / 3].map(|part| i32::from(part) - 1),
            }
        };
        let step = self.step();
        self.fields[STEP_X] = zigzag(step.x.wrapping_add(x));
        self.fields[STEP_Y] = zigzag(step.y.wrapping_add(y));

        let (from, step) = (self.dots, self.step());
        let to = Vec2::new(from.x.wrapping_add(step.x), from.y.wrapping_add(step.y));
        if (from.x ^ to.x | from.y ^ to.y) >> 8 != 0 {
            return Err(DecodeError::Malformed("an entity steps out of its cell"));
        }
        self.dots = to;
        Ok(true)
    }

    fn turn(&mut self, by: i32) {
        self.fields[FACING] = self.fields[FACING].wrapping_add_signed(by) % 64;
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

    fn read_fields(&mut self, reader: &mut Reader) -> Result<(), DecodeError> {
        let mask = reader.varint()?;
        for bit in bits(mask) {
            let value = reader.varint()?;
            if let Some(known) = self.fields.get_mut(bit) {
                *known = value;
            }
        }
        Ok(())
    }
}
