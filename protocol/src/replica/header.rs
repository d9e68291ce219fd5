//! The start of a snapshot.

use crate::DecodeError;
use crate::codec::{Reader, frame_type};

/// The start of a binary snapshot, which can be read with no [`Replica`](super::Replica).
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
    pub(super) fn take(
        reader: &mut Reader,
        last: Self,
    ) -> Result<Option<(Self, bool)>, DecodeError> {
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
