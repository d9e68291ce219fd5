//! The small records, each written beside where it is read.

use serde::de::DeserializeOwned;

use super::{Cell, Reader, Write, cell_tag};
use crate::limits::MAX_MAP_SIDE;
use crate::{Bolt, DecodeError, Details, DoorTile, EntityId, Tile};

/// Far more than a name needs today, so that a later release may allow longer ones.
const MAX_NAME_BYTES: usize = 1024;

pub(crate) fn write_name(id: EntityId, name: &str, out: &mut Vec<u8>) {
    out.record(cell_tag::NAME, |out| {
        out.varints([id.0, name.len() as u32]);
        out.extend(name.as_bytes());
    });
}

pub(crate) fn read_name(mut record: Reader<'_>) -> Result<(EntityId, &str), DecodeError> {
    let (id, length) = (EntityId(record.varint()?), record.varint()? as usize);
    match str::from_utf8(record.bytes(length)?) {
        Ok(name) if length <= MAX_NAME_BYTES => Ok((id, name)),
        _ => Err(DecodeError::Malformed("a name is too long, or not UTF-8")),
    }
}

/// An object's length and its text, so that a later release may add bytes after it.
pub(crate) fn write_object(json: Option<&str>, out: &mut Vec<u8>) {
    let json = json.unwrap_or("{}");
    out.varint(json.len() as u32);
    out.extend(json.as_bytes());
}

pub(crate) fn read_object<T: DeserializeOwned>(record: &mut Reader) -> Result<T, DecodeError> {
    let Reader(json) = record.sized()?;
    // serde would also take an array of the fields.
    if !json.starts_with(b"{") {
        return Err(DecodeError::Malformed("details are not a JSON object"));
    }
    serde_json::from_slice(json).map_err(|error| DecodeError::Json(error.to_string()))
}

pub(crate) fn write_details(id: EntityId, json: Option<&str>, out: &mut Vec<u8>) {
    out.record(cell_tag::DETAILS, |out| {
        out.varint(id.0);
        write_object(json, out);
    });
}

pub(crate) fn read_details(mut record: Reader) -> Result<(EntityId, Details), DecodeError> {
    Ok((EntityId(record.varint()?), read_object(&mut record)?))
}

/// A byte can name only the 64 squares of the cell. Hexagons and triangles drift away from those.
pub(crate) fn write_door(cell: Cell, &DoorTile { tile, open }: &DoorTile, out: &mut Vec<u8>) {
    if Cell::at(tile.centre()) == cell {
        out.record(cell_tag::DOOR, |out| out.extend([Cell::number_of(tile), open.into()]));
    } else {
        let numbers = [tile.column as u32, tile.row as u32, open.into()];
        out.record(cell_tag::FAR_DOOR, |out| out.varints(numbers));
    }
}

pub(crate) fn read_far_door(mut record: Reader) -> Result<DoorTile, DecodeError> {
    match [record.varint()?, record.varint()?].map(i32::try_from) {
        [Ok(column @ ..MAX_MAP_SIDE), Ok(row @ ..MAX_MAP_SIDE)] => {
            Ok(DoorTile::new(Tile::new(column, row), record.varint()? == 1))
        }
        _ => Err(DecodeError::Malformed("a door is in no tile")),
    }
}

pub(crate) fn read_door(cell: Cell, mut record: Reader) -> Result<DoorTile, DecodeError> {
    let tile = cell.tile(record.byte()?).ok_or(DecodeError::Malformed("a door is in no tile"))?;
    Ok(DoorTile::new(tile, record.varint()? == 1))
}

pub(crate) fn write_bolt(bolt: &Bolt, tick: u32, out: &mut Vec<u8>) {
    out.record(cell_tag::BOLT, |out| {
        let age = tick.saturating_sub(bolt.launched);
        out.varints([bolt.id.0, bolt.by.0, bolt.ability.into(), age, bolt.ticks]);
        out.signed_pair(bolt.from);
        out.signed_pair(bolt.step);
    });
}

pub(crate) fn read_bolt(tick: u32, mut record: Reader) -> Result<Bolt, DecodeError> {
    Ok(Bolt {
        id: EntityId(record.varint()?),
        by: EntityId(record.varint()?),
        ability: record.index()?,
        launched: tick.saturating_sub(record.varint()?),
        ticks: record.varint()?,
        from: record.signed_pair()?,
        step: record.signed_pair()?,
    })
}
