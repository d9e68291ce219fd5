//! The parts of the binary form that writing and reading share.

// Without the encoder, the writing half of each pair has no caller.
#![cfg_attr(not(feature = "encode"), allow(dead_code, unused_imports))]

mod bytes;
mod cell;
mod entity;
mod event;
mod input;
mod moves;
mod names;
mod own;
mod patch;
mod record;
mod spell;

pub(crate) use bytes::{Reader, Write};
pub(crate) use cell::{Cell, CellRect};
pub(crate) use entity::Packed;
pub(crate) use event::{EventPart, describe_event, read_event, write_event};
pub(crate) use input::{input_frame, read_input};
pub(crate) use moves::{Move, MoveReader, Moves};
pub(crate) use own::{
    ON_NO_MAP, OwnTrack, ReadyAt, read_ready, read_rush, write_ready, write_rush,
};
pub(crate) use patch::Patch;
pub(crate) use record::*;
pub(crate) use spell::*;

/// The first byte of a frame.
pub(crate) mod frame_type {
    pub(crate) const INPUT: u8 = 0x01;
    pub(crate) const SNAPSHOT: u8 = 0x02;
    pub(crate) const JSON: u8 = b'{';
}

/// The two bits that say what a snapshot holds for a cell.
pub(crate) mod form {
    pub(crate) const NOTHING: u8 = 0;
    pub(crate) const MOVES: u8 = 1;
    pub(crate) const MOVES_AND_RECORDS: u8 = 2;
    pub(crate) const WHOLE: u8 = 3;
}

/// The tags of a cell's records. Those of events are in [`event`].
pub(crate) mod cell_tag {
    pub(crate) const ENTITIES: u32 = 1;
    pub(crate) const NAME: u32 = 2;
    pub(crate) const DOOR: u32 = 3;
    pub(crate) const BOLT: u32 = 4;
    pub(crate) const DETAILS: u32 = 5;
    pub(crate) const GROUND: u32 = 6;
    pub(crate) const FAR_DOOR: u32 = 7;
    pub(crate) const AREA: u32 = 8;
    pub(crate) const AREA_GONE: u32 = 9;
    pub(crate) const STATUSES: u32 = 10;
}

/// The tags of the records that end a snapshot.
pub(crate) mod private_tag {
    pub(crate) const OWN_HERO: u32 = 1;
    pub(crate) const CHECKSUM: u32 = 2;
    pub(crate) const RUSH: u32 = 3;
    pub(crate) const READY: u32 = 4;
    pub(crate) const ROOM: u32 = 5;
    pub(crate) const OWN_DETAILS: u32 = 6;
    pub(crate) const MANA: u32 = 7;
    pub(crate) const OUTLOOK: u32 = 8;
}

/// One thing's share of a checksum.
fn hash(words: impl IntoIterator<Item = u32>) -> u32 {
    words.into_iter().fold(0x811C_9DC5, |hash, word| {
        let mixed = (hash ^ word).wrapping_mul(0x0100_0193);
        mixed ^ mixed >> 15
    })
}

/// One cell's share of a checksum.
pub(crate) fn cell_checksum<'a>(
    entities: impl IntoIterator<Item = &'a Packed>,
    doors: &[crate::DoorTile],
) -> u32 {
    let shut = doors.iter().filter(|door| !door.open);
    let doors = shut.map(|door| hash([door.tile.column as u32, door.tile.row as u32]));
    entities.into_iter().map(Packed::hash).chain(doors).fold(0, u32::wrapping_add)
}

/// The numbers of the bits that are set, lowest first.
#[inline]
pub(crate) fn bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(bit)
    })
}
