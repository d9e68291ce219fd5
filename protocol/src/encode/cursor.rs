//! One connection's messages, assembled from shared frames.

use std::ops::Range;

use super::Frame;
use crate::codec::{self, Cell, CellRect, Write, frame_type, private_tag};
use crate::{OwnHero, Vec2};

/// What is particular to one client in one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Viewer {
    /// The centre of its view: one of those given to [`Encoder::begin`](super::Encoder::begin).
    pub centre: Vec2,
    /// The last `seq` dealt with.
    pub ack: u32,
    /// Its hero, unless it only watches.
    pub own: Option<OwnHero>,
}

/// A view covers cells that its frame lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the view was not watched when its frame was encoded")]
pub struct Unwatched;

/// What a client of the binary form was last sent. It follows the frames of one encoder.
#[derive(Clone, Debug, Default)]
pub struct Cursor {
    tick: u32,
    view: CellRect,
}

impl Cursor {
    /// Replaces what `out` holds with a snapshot, which the client must be sent. To skip a tick,
    /// do not call this: the next snapshot then holds the whole view.
    pub fn write(
        &mut self,
        frame: &Frame,
        viewer: &Viewer,
        out: &mut Vec<u8>,
    ) -> Result<(), Unwatched> {
        let (tick, view) = (frame.tick(), frame.setup.view(viewer.centre));
        let held = if self.tick.wrapping_add(1) == tick { self.view } else { CellRect::default() };
        out.clear();
        out.push(frame_type::SNAPSHOT);
        out.varints([tick, viewer.ack]);
        out.varints([view.first.column, view.first.row, view.columns, view.rows].map(|n| n as u32));

        let mut any_kept = false;
        let changes = &frame.contents().changes;
        for start in view.row_starts() {
            let slots = frame.row(start, view.columns)?;
            let kept = kept_slots(start, slots.clone(), held);
            any_kept |= !kept.is_empty();
            (slots.start..kept.start).for_each(|slot| out.extend_from_slice(frame.whole(slot)));
            out.extend_from_slice(&changes.items[changes.range(kept.clone())]);
            (kept.end..slots.end).for_each(|slot| out.extend_from_slice(frame.whole(slot)));
        }

        if let Some(own) = &viewer.own {
            codec::write_own_hero(own, out);
        }
        if !any_kept || tick % frame.setup.json.tick_rate == 0 {
            let mut sum = 0;
            for start in view.row_starts() {
                let cells = frame.row(start, view.columns)?.map(|slot| frame.checksum(slot));
                sum = cells.fold(sum, u32::wrapping_add);
            }
            out.record(private_tag::CHECKSUM, |out| out.extend(sum.to_le_bytes()));
        }
        *self = Self { tick, view };
        Ok(())
    }
}

/// Of the slots of a row that begins at `start`, those of the cells that the client holds.
fn kept_slots(start: Cell, slots: Range<usize>, held: CellRect) -> Range<usize> {
    if !(held.first.row..held.first.row + held.rows).contains(&start.row) {
        return slots.start..slots.start;
    }
    let slot = |column: i32| (slots.start + (column - start.column).max(0) as usize).min(slots.end);
    slot(held.first.column)..slot(held.first.column + held.columns)
}
