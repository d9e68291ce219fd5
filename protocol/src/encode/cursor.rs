//! One connection's messages, assembled from shared frames.

use std::ops::Range;
use std::sync::Arc;

use super::blocks::Blocks;
use super::crop::{Crop, Window};
use super::frame::Frame;
use crate::codec::{self, Cell, CellRect, OwnTrack, ReadyAt, Write, frame_type, private_tag};
use crate::{EntityId, Mana, Outlook, OwnHero, Vec2};

/// The part of a map that one client sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// All that is within the encoder's reach of a point, each way.
    Around(Vec2),
    /// The views from two opposite corners of a box, and all between.
    Spanning(Vec2, Vec2),
}

impl Default for View {
    fn default() -> Self {
        Self::Around(Vec2::ZERO)
    }
}

/// What is particular to one client in one tick.
#[derive(Clone, Debug, Default)]
pub struct Viewer {
    /// One of the views given to [`Encoder::begin`](super::Encoder::begin).
    pub view: View,
    /// The last `seq` dealt with.
    pub ack: u32,
    /// The id by which [secrets](super::Tick::confide) find it.
    pub hero: Option<EntityId>,
    /// Its hero, unless it only watches.
    pub own: Option<OwnHero>,
    /// A [`RoomDetails`](crate::RoomDetails) as JSON, unless there is nothing to tell.
    pub room: Option<Arc<str>>,
    /// An [`OwnDetails`](crate::OwnDetails) as JSON, unless there is nothing to tell.
    pub own_details: Option<Arc<str>>,
}

impl Viewer {
    /// One who only watches.
    pub fn new(view: View) -> Self {
        Self { view, ..Self::default() }
    }
}

/// A view covers cells that its frame lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the view was not watched when its frame was encoded")]
pub struct Unwatched;

/// What a client of the binary form was last sent. A frame of another encoder than the last
/// gives it a whole view.
#[derive(Clone, Debug, Default)]
pub struct Cursor {
    serial: u64,
    tick: u32,
    ack: u32,
    window: Window,
    /// The cells of which it holds a variant, in order.
    varied: Vec<Cell>,
    own: Option<OwnTrack>,
    ready_at: ReadyAt,
    mana: Mana,
    outlook: Outlook,
    room: HeldObject,
    own_details: HeldObject,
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
        let (tick, window) = (frame.tick(), frame.window(viewer.view));
        let (now, view) = (&*frame.contents, window.cells);
        let follows = self.tick.wrapping_add(1) == tick && self.serial == frame.setup.serial;
        let changes = frame.changes.as_ref().filter(|_| follows);
        let held = changes.map(|_| self.window).unwrap_or_default();
        out.clear();
        out.push(frame_type::SNAPSHOT);
        match viewer.ack.checked_sub(self.ack).and_then(|rise| rise.checked_add(1)) {
            Some(lead) if view == held.cells => out.varint(lead),
            _ => {
                let CellRect { first, columns, rows } = view;
                out.varints([0, tick, viewer.ack]);
                out.varints([first.column, first.row, columns, rows].map(|n| n as u32));
            }
        }

        let varied = Vec::from_iter(now.varied_cells(viewer.hero));
        let is_plain = held == window && varied.is_empty() && self.varied.is_empty();
        let any_kept = match changes.filter(|_| is_plain) {
            Some(changes) => write_rows(frame, changes, &window, out).map(|()| true)?,
            None => {
                // A cell that goes from shared to varied, or back, is sent whole.
                let is_kept = |cell| {
                    varied.binary_search(&cell).is_ok() == self.varied.binary_search(&cell).is_ok()
                };
                let held = |cell| held.crop(cell).filter(|_| is_kept(cell));
                write_cells(frame, &window, viewer.hero, held, out)?
            }
        };
        self.write_own_hero(viewer, !any_kept, out);
        if let Some(rush) = viewer.own.as_ref().and_then(|own| own.rush) {
            codec::write_rush(rush, out);
        }
        self.write_ready(viewer, !any_kept, out);
        let (mana, outlook) =
            viewer.own.as_ref().map(|it| (it.mana, it.outlook)).unwrap_or_default();
        if is_due(&mut self.mana, mana, !any_kept) {
            codec::write_mana(&mana, out);
        }
        if is_due(&mut self.outlook, outlook, !any_kept) {
            codec::write_outlook(&outlook, out);
        }
        self.room.write(private_tag::ROOM, viewer.room.as_ref(), !any_kept, out);
        self.own_details.write(
            private_tag::OWN_DETAILS,
            viewer.own_details.as_ref(),
            !any_kept,
            out,
        );
        if !any_kept || tick % frame.setup.json.tick_rate == 0 {
            let mut sum = 0_u32;
            visit_cells(frame, &window, viewer.hero, |_, slot, crop| {
                sum = sum.wrapping_add(frame.checksum(slot, crop));
            })?;
            out.record(private_tag::CHECKSUM, |out| out.extend(sum.to_le_bytes()));
        }
        (self.serial, self.varied) = (frame.setup.serial, varied);
        (self.tick, self.ack, self.window) = (tick, viewer.ack, window);
        Ok(())
    }

    fn write_own_hero(&mut self, viewer: &Viewer, is_whole: bool, out: &mut Vec<u8>) {
        let inputs = viewer.ack.wrapping_sub(self.ack);
        match (self.own.map(|own| own.after(inputs)), viewer.own.as_ref()) {
            (None, None) => {}
            (Some(Some(guess)), Some(own)) if guess.matches(own) && !is_whole => {
                self.own = Some(guess);
            }
            (_, own) => {
                self.own = own.map(|own| OwnTrack::new(own, self.own, inputs));
                OwnTrack::write(self.own, out);
            }
        }
    }

    fn write_ready(&mut self, viewer: &Viewer, is_whole: bool, out: &mut Vec<u8>) {
        let ready_at = viewer.own.as_ref().map_or(&[0; _], |own| &own.ready_at);
        if *ready_at == self.ready_at && !is_whole {
            return;
        }
        let due =
            self.ready_at.iter_mut().zip(ready_at).map(|(held, &now)| is_due(held, now, is_whole));
        let mask = due.rfold(0, |mask, bit| mask << 1 | u32::from(bit));
        if mask != 0 {
            codec::write_ready(ready_at, mask, out);
        }
    }
}

/// Takes note of a value, and says whether it must be sent: if it has changed, and with a whole
/// view unless it is the default.
#[inline]
fn is_due<T: Copy + Default + PartialEq>(held: &mut T, now: T, is_whole: bool) -> bool {
    std::mem::replace(held, now) != now || is_whole && now != T::default()
}

/// A private object as the client holds it.
#[derive(Clone, Debug, Default)]
struct HeldObject(Option<Arc<str>>);

impl HeldObject {
    /// Writes the object if it has changed, and with a whole view unless there is none.
    #[inline]
    fn write(&mut self, tag: u32, now: Option<&Arc<str>>, is_whole: bool, out: &mut Vec<u8>) {
        let is_repeated = is_whole && now.is_some();
        if is_repeated || self.0.as_ref().map(Arc::as_ptr) != now.map(Arc::as_ptr) {
            self.renew(tag, now, is_repeated, out);
        }
    }

    /// It keeps the new allocation even for the same text, so that the next test is of pointers.
    #[cold]
    fn renew(&mut self, tag: u32, now: Option<&Arc<str>>, is_repeated: bool, out: &mut Vec<u8>) {
        if is_repeated || self.0.as_ref() != now {
            out.record(tag, |out| codec::write_object(now.map(|json| &**json), out));
        }
        self.0 = now.cloned();
    }
}

/// Writes the forms and the blocks of a window that has not moved, many cells at a time.
fn write_rows(
    frame: &Frame,
    changes: &[Blocks],
    window: &Window,
    out: &mut Vec<u8>,
) -> Result<(), Unwatched> {
    let mut push_form = reserve_forms(window.cells, out);
    for row in frame.rows(window.cells) {
        let (row, Range { start: mut first, .. }) = row?;
        for (count, crop) in window.runs(row).into_iter().filter(|&(count, _)| count > 0) {
            let (Blocks { bytes, forms }, slots) = (&changes[crop as usize], first..first + count);
            forms[slots.clone()].iter().for_each(|&form| push_form(form, out));
            out.extend_from_slice(&bytes.items[bytes.range(slots)]);
            first += count;
        }
    }
    Ok(())
}

/// Likewise cell by cell, for any window. Returns whether the client keeps any cell that it `held`.
fn write_cells(
    frame: &Frame,
    window: &Window,
    hero: Option<EntityId>,
    held: impl Fn(Cell) -> Option<Crop>,
    out: &mut Vec<u8>,
) -> Result<bool, Unwatched> {
    let (mut push_form, mut any_kept) = (reserve_forms(window.cells, out), false);
    visit_cells(frame, window, hero, |cell, slot, crop| {
        let held = held(cell);
        any_kept |= held.is_some();
        let form = frame.write_block(slot, held, crop, out);
        push_form(form, out);
    })?;
    Ok(any_kept)
}

/// Visits each cell of a window in order, with the slot and the crop that a hero's player is sent.
#[inline]
fn visit_cells(
    frame: &Frame,
    window: &Window,
    hero: Option<EntityId>,
    mut visit: impl FnMut(Cell, usize, Crop),
) -> Result<(), Unwatched> {
    let now = &frame.contents;
    for row in frame.rows(window.cells) {
        let (row, mut slots) = row?;
        for (count, crop) in window.runs(row) {
            for shared in slots.by_ref().take(count) {
                visit(now.cells[shared], now.slot_for(hero, shared), crop);
            }
        }
    }
    Ok(())
}

/// Makes room for a view's forms, and returns what fills in the next.
#[inline]
fn reserve_forms(view: CellRect, out: &mut Vec<u8>) -> impl FnMut(u8, &mut [u8]) + use<> {
    // The next form's place in `out`, counted in pairs of bits.
    let mut place = 4 * out.len();
    out.resize(out.len() + ((view.columns * view.rows) as usize).div_ceil(4), 0);
    move |form, out| {
        out[place / 4] |= form << (place % 4 * 2);
        place += 1;
    }
}
