//! Events on the wire. One description of each serves both forms.

use super::{Cell, Reader, Write};
use crate::{Angle, DecodeError, EntityId, Event, EventKind};

/// The value of one of an event's fields, named for the way in which it is written.
#[derive(Clone, Copy)]
pub(crate) enum EventPart {
    Number(u32),
    Id(EntityId),
    MaybeId(Option<EntityId>),
    Ability(u16),
    MaybeAbility(Option<u16>),
    Kind(u16),
    Angle(Angle),
}

impl EventPart {
    fn varint(self) -> u32 {
        match self {
            Self::Number(number) | Self::Id(EntityId(number)) => number,
            Self::MaybeId(id) => id.map_or(0, |id| id.0),
            Self::Ability(index) | Self::Kind(index) => index.into(),
            Self::MaybeAbility(index) => index.map_or(0, |index| u32::from(index) + 1),
            Self::Angle(angle) => angle.0.into(),
        }
    }
}

/// Reads the value that this variant of [`EventPart`] holds.
macro_rules! read_part {
    (Number, $record:ident) => {
        $record.varint()?
    };
    (Id, $record:ident) => {
        EntityId($record.varint()?)
    };
    (MaybeId, $record:ident) => {
        Some(EntityId($record.varint()?)).filter(|id| id.0 != 0)
    };
    (Ability, $record:ident) => {
        $record.index()?
    };
    (MaybeAbility, $record:ident) => {
        $record.index()?.checked_sub(1)
    };
    (Kind, $record:ident) => {
        $record.index()?
    };
    (Angle, $record:ident) => {
        Angle($record.varint()? as u16)
    };
}

macro_rules! events {
    ($($tag:literal $name:literal $variant:ident { $($field:ident: $part:ident),* })*) => {
        /// Calls `write` with an event's tag, its JSON type, and its fields in wire order.
        pub(crate) fn describe_event(
            kind: EventKind,
            write: impl FnOnce(u32, &str, &[(&str, EventPart)]),
        ) {
            match kind {
                $(EventKind::$variant { $($field),* } => {
                    write($tag, $name, &[$((stringify!($field), EventPart::$part($field))),*])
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
                    EventKind::$variant { $($field: read_part!($part, record)),* },
                ),)*
                _ => return Ok(None),
            }))
        }
    };
}

events! {
    16 "attack" Attack { by: Id, ability: Ability, aim: Angle }
    17 "hit" Hit { by: Id, target: Id, damage: Number, ability: Ability }
    18 "hurt" Hurt { by: MaybeId, target: Id, damage: Number, ability: MaybeAbility }
    19 "heal" Heal { by: MaybeId, target: Id, amount: Number, ability: MaybeAbility }
    20 "death" Death { by: MaybeId, target: Id }
    21 "bolt_end" BoltEnd { bolt: Id }
    22 "pickup" Pickup { by: Id, target: Id, kind: Kind }
}

pub(crate) fn write_event(event: &Event, out: &mut Vec<u8>) {
    describe_event(event.kind, |tag, _, fields| {
        out.record(tag, |out| {
            out.extend(Cell::spot_of(event.at));
            fields.iter().for_each(|(_, part)| out.varint(part.varint()));
        });
    });
}
