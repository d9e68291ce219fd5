//! Ground that has changed since the map was sent.

use super::{Reader, Write, cell_tag};
use crate::{DecodeError, Surface, Tile};

/// More tiles than touch one cell along a side, in any tiling.
const MAX_SIDE: u32 = 16;
const BAD_PATCH: DecodeError = DecodeError::Malformed("changed ground does not add up");

/// A rectangle of tiles as it is now, but for its doors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Patch {
    pub(crate) first: Tile,
    pub(crate) columns: i32,
    pub(crate) rows: i32,
    /// The surfaces of the ground's cells, row by row across the whole rectangle.
    pub(crate) runs: Vec<(Surface, u32)>,
}

impl Patch {
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.record(cell_tag::GROUND, |out| {
            let Self { first, columns, rows, .. } = *self;
            out.varints([first.column, first.row, columns, rows].map(|number| number as u32));
            self.runs.iter().for_each(|&(surface, length)| out.varints([surface.0.into(), length]));
        });
    }

    /// For a map of so many tiles.
    pub(crate) fn read(
        mut record: Reader,
        [width, height]: [i32; 2],
        cells_per_tile: i32,
    ) -> Result<Self, DecodeError> {
        let mut up_to = |most: u32| match record.varint()? {
            number if number <= most => Ok(number),
            _ => Err(BAD_PATCH),
        };
        let (column, row) = (up_to(width as u32)?, up_to(height as u32)?);
        let columns = up_to(MAX_SIDE.min(width as u32 - column))?;
        let rows = up_to(MAX_SIDE.min(height as u32 - row))?;
        let (mut runs, mut left) = (Vec::new(), columns * rows * cells_per_tile.pow(2) as u32);
        while left > 0 {
            let (surface, length) = (up_to(Surface::COUNT as u32 - 1)?, up_to(left)?);
            runs.push((Surface(surface as u8), length));
            left -= length;
        }
        let first = Tile::new(column as i32, row as i32);
        Ok(Self { first, columns: columns as i32, rows: rows as i32, runs })
    }

    /// The ground's cells that it covers, in the order of its runs.
    pub(crate) fn cells(&self, cells_per_tile: i32) -> impl Iterator<Item = Tile> + use<> {
        let first = Tile::new(self.first.column * cells_per_tile, self.first.row * cells_per_tile);
        let (width, height) = (self.columns * cells_per_tile, self.rows * cells_per_tile);
        (0..width * height).map(move |index| first.offset(index % width, index / width))
    }

    pub(crate) fn last(&self) -> Tile {
        self.first.offset(self.columns - 1, self.rows - 1)
    }
}
