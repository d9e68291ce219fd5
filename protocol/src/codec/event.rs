//! Events on the wire. One description of each serves both forms.

use super::{Cell, Reader, Write};
use crate::{Angle, DecodeError, EntityId, Event, EventKind};

/// The value of one of an event's fields.
#[derive(Clone, Copy)]
pub(crate) enum EventPart {
    Number(u32),
    Ability(u16),
    Angle(Angle),
}

/// A type that an event's field may have.
trait Part: Sized {
    fn part(self) -> EventPart;
    fn read(reader: &mut Reader) -> Result<Self, DecodeError>;
}

impl Part for u32 {
    fn part(self) -> EventPart {
        EventPart::Number(self)
    }
    fn read(reader: &mut Reader) -> Result<Self, DecodeError> {
        reader.varint()
    }
}

impl Part for EntityId {
    fn part(self) -> EventPart {
        EventPart::Number(self.0)
    }
    fn read(reader: &mut Reader) -> Result<Self, DecodeError> {
        reader.varint().map(Self)
    }
}

impl Part for u16 {
    fn part(self) -> EventPart {
        EventPart::Ability(self)
    }
    fn read(reader: &mut Reader) -> Result<Self, DecodeError> {
        reader.index()
    }
}

impl Part for Angle {
    fn part(self) -> EventPart {
        EventPart::Angle(self)
    }
    fn read(reader: &mut Reader) -> Result<Self, DecodeError> {
        reader.varint().map(|steps| Self(steps as u16))
    }
}

macro_rules! events {
    ($($tag:literal $name:literal $variant:ident { $($field:ident),* })*) => {
        /// Calls `write` with an event's tag, its JSON type, and its fields in wire order.
        pub(crate) fn describe_event(
            kind: EventKind,
            write: impl FnOnce(u32, &str, &[(&str, EventPart)]),
        ) {
            match kind {
                $(EventKind::$variant { $($field),* } => {
                    write($tag, $name, &[$((stringify!($field), $field.part())),*])
                })*
            }
        }

        /// Reads a cell record as an event, if its tag is that of one.
        pub(crate) fn read_event(
            tag: u32,
            cell: Cell,
            mut record: Reader,
        ) -> Result<Option<Event>, DecodeError> {
            Ok(Some(match tag {
                $($tag => Event::new(
                    cell.point(record.array()?),
                    EventKind::$variant { $($field: Part::read(&mut record)?),* },
                ),)*
                _ => return Ok(None),
            }))
        }
    };
}

events! {
    16 "attack" Attack { by, ability, aim }
    17 "hit" Hit { by, target, damage, ability }
    18 "hurt" Hurt { by, target, damage, ability }
    19 "heal" Heal { by, target, amount, ability }
    20 "death" Death { by, target }
    21 "bolt_end" BoltEnd { bolt }
}

pub(crate) fn write_event(event: &Event, out: &mut Vec<u8>) {
    describe_event(event.kind, |tag, _, fields| {
        out.record(tag, |out| {
            out.extend(Cell::spot_of(event.at));
            for &(_, part) in fields {
                out.varint(match part {
                    EventPart::Number(number) => number,
                    EventPart::Ability(index) => index.into(),
                    EventPart::Angle(angle) => angle.0.into(),
                });
            }
        });
    });
}
